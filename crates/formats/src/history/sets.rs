//! A match's sets or games, where each has columns of its own.

use std::collections::BTreeMap;

use super::columns::Columns;
use super::heading::{Family, Heading, Side};
use super::score;
use super::side_columns::SideColumns;
use crate::table::is_missing;
use crate::{Row, heading_key};

const WORDS: [&str; 10] =
    ["games", "game", "set", "leg", "frame", "map", "final", "ft", "세트", "게임"];

/// For each set, the one column with both scores, or a column for each of the two sides.
#[derive(Default)]
pub(super) struct Sets(Vec<Vec<usize>>);

impl Sets {
    /// Takes columns such as `Set 1` with cells such as `11-7`, or else such as `P1 Game 2`.
    pub(super) fn take(columns: &mut Columns<'_>, sides: &[SideColumns]) -> Self {
        let (mut whole, mut by_number) = (Vec::new(), BTreeMap::<u32, [Option<usize>; 2]>::new());
        for at in columns.free() {
            let key = heading_key(columns.heading(at)).replace("score", "");
            let Some((before, after)) = WORDS.iter().find_map(|word| key.split_once(word)) else {
                continue;
            };
            let rest = after.trim_start_matches(char::is_numeric);
            let (number, owner) = (&after[..after.len() - rest.len()], format!("{before}{rest}"));
            if owner.is_empty() && columns.sample.mostly(at, |cell| score::pair(cell).is_some()) {
                whole.push(vec![at]);
            } else if let (Ok(number), Some(place)) = (number.parse(), place_of(&owner, sides)) {
                by_number.entry(number).or_default()[place] = Some(at);
            }
        }
        let halves: Option<Vec<Vec<usize>>> =
            by_number.into_values().map(|set| set.into_iter().collect()).collect();
        let sets = if whole.is_empty() { halves.unwrap_or_default() } else { whole };
        sets.iter().flatten().for_each(|at| columns.read_as(*at, "score"));
        Self(sets)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn first_column(&self) -> Option<usize> {
        self.0.first().map(|set| set[0])
    }

    /// The sets that each side won, or the points of the only set.
    pub(super) fn scores(&self, row: Row<'_>) -> Option<[f64; 2]> {
        let played = self.0.iter().filter(|set| !set.iter().all(|at| is_missing(row.text(*at))));
        let text = |set: &Vec<usize>| Vec::from_iter(set.iter().map(|at| row.text(*at))).join("-");
        score::pair(&played.map(text).collect::<Vec<_>>().join(" "))
    }
}

/// Which of the first two sides a part of a heading, such as `p2` or `home`, names.
fn place_of(owner: &str, sides: &[SideColumns]) -> Option<usize> {
    let side = Heading::of(owner)?.side;
    (0..2).find(|&at| [sides[at].side, Side(Family::Numbered, at as u32 + 1)].contains(&side))
}
