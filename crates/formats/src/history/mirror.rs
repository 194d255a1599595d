//! A table of `player` and `opponent` that has each match twice, once from each side.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::outcome::{self, LOST};
use crate::Table;

/// A name is another's spelling only if so many matches, and most of its own, say so.
const LEAST_EVIDENCE: usize = 2;

#[derive(Default)]
pub(super) struct Mirror {
    /// The lines that give an earlier row's match again.
    pub(super) lines: HashSet<u64>,
    /// Each name that is found only among the opponents, and that side's name in its own rows.
    pub(super) aliases: BTreeMap<String, String>,
}

/// One side's account of a match.
struct Account {
    line: u64,
    time: String,
    own: String,
    opponent: String,
    /// `Greater` for a win, and `Equal` for a draw or no result.
    outcome: Ordering,
}

impl Mirror {
    /// The table has each match twice if nearly every row, whose opponent has rows too, pairs off
    /// with one of the same time that has the sides the other way round.
    pub(super) fn find(
        table: &Table,
        [own, opponent]: [usize; 2],
        when: &[usize],
        result: Option<usize>,
    ) -> Self {
        let mut accounts = Vec::new();
        table.scan(|row| {
            let result = result.map(|at| row.get(at)).filter(|cell| !outcome::is_tie(cell));
            let outcome = result.and_then(outcome::of_result).map(|rank| match rank {
                LOST => Ordering::Less,
                _ => Ordering::Greater,
            });
            accounts.push(Account {
                line: row.line,
                time: when.iter().map(|at| row.get(*at)).collect(),
                own: row.get(own).into(),
                opponent: row.get(opponent).into(),
                outcome: outcome.unwrap_or(Ordering::Equal),
            });
            true
        });
        let with_rows: HashSet<&str> = accounts.iter().map(|account| &*account.own).collect();
        let aliases = aliases(&accounts, &with_rows);
        let (mut unpaired, mut lines) = (HashMap::<_, u32>::default(), HashSet::default());
        let mut pairable = 0;
        for Account { line, time, own, opponent, outcome } in &accounts {
            let opponent = aliases.get(opponent).unwrap_or(opponent);
            pairable += usize::from(with_rows.contains(&**opponent));
            match unpaired.get_mut(&(time, opponent, own, outcome.reverse())) {
                Some(count @ 1..) => {
                    *count -= 1;
                    lines.insert(*line);
                }
                _ => *unpaired.entry((time, own, opponent, *outcome)).or_default() += 1,
            }
        }
        if lines.len() * 2 * 10 < pairable * 9 { Self::default() } else { Self { lines, aliases } }
    }
}

/// If `A` met `Wolves` whenever `Wolverhampton` met `A`, those are one side.
fn aliases(accounts: &[Account], with_rows: &HashSet<&str>) -> BTreeMap<String, String> {
    let opponents: HashSet<&str> = accounts.iter().map(|account| &*account.opponent).collect();
    let never_opponents = accounts.iter().filter(|account| !opponents.contains(&*account.own));
    let who_met: HashMap<_, &str> = never_opponents
        .map(|other| ((&other.time, &other.opponent, other.outcome.reverse()), &*other.own))
        .collect();
    let mut votes: BTreeMap<&str, BTreeMap<&str, usize>> = BTreeMap::new();
    let mut chances: HashMap<&str, usize> = HashMap::default();
    for Account { time, own, opponent, outcome, .. } in accounts {
        if with_rows.contains(&**opponent) || !opponents.contains(&**own) {
            continue;
        }
        *chances.entry(opponent).or_default() += 1;
        if let Some(name) = who_met.get(&(time, own, *outcome)) {
            *votes.entry(opponent).or_default().entry(name).or_default() += 1;
        }
    }
    let agreed = votes.into_iter().filter_map(|(alias, names)| {
        let (name, count) = names.into_iter().min_by_key(|(_, count)| Reverse(*count))?;
        (count >= LEAST_EVIDENCE && count * 10 >= chances[alias] * 9)
            .then(|| (alias.into(), name.into()))
    });
    agreed.collect()
}
