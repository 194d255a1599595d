//! Columns that are known by their cells, where there is no header or its words are unknown.

use foldhash::HashSet;

use super::columns::Columns;
use super::sample::{Sample, is_numeric};
use super::score;
use crate::Table;
use crate::table::{Record, is_date};

/// A larger number is more likely a rating or an id than a score.
const HIGHEST_SCORE: u32 = 200;

/// Whether the user names columns only by numbers that are not headings.
pub(super) fn are_numbered(table: &Table, choices: &[(String, String)]) -> bool {
    let mut named = choices.iter().map(|(_, heading)| heading).filter(|name| !name.is_empty());
    named.clone().all(|heading| heading.parse::<usize>().is_ok())
        && named.any(|heading| !table.headings().contains(heading))
}

/// Each field with its column's number, if the cells leave only one reading: two players, and
/// either their scores or a third name that is always one of theirs.
pub(super) fn without_header(table: &Table) -> Option<Vec<(String, String)>> {
    let sample = Sample::of(table);
    let filled = (0..table.headings().len()).filter(|at| !sample.is_empty(*at));
    let (mut dates, mut clocks, mut pairs, mut scores, mut names) =
        <(Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>)>::default();
    for at in filled {
        let all = |test: &dyn Fn(&str) -> bool| sample.cells(at).all(test);
        let counts_rows = sample.rows().len() > 2
            && (1..).zip(sample.cells(at)).all(|(number, cell)| cell.parse() == Ok(number));
        let is_pair = |cell: &str| score::pair(cell).is_some();
        let kind = match () {
            () if counts_rows => continue,
            () if all(&|cell| cell.parse().is_ok_and(|n: u32| n <= HIGHEST_SCORE)) => &mut scores,
            () if dates.len() == 1 && all(&|cell| is_date("2000-01-01", cell)) => &mut clocks,
            // `3-1` is also a date, so such a column is a score only if some cell is no date.
            () if all(&|cell| is_date(cell, "")) => &mut dates,
            () if all(&is_pair) => &mut pairs,
            () if all(&|cell| !is_numeric(cell)) => &mut names,
            () => return None,
        };
        kind.push(at);
    }
    let result = match (&names[..], &scores[..], &pairs[..]) {
        ([_, _], [a, b], []) => vec![("score_a", *a), ("score_b", *b)],
        ([_, _], [], [both]) => vec![("score", *both)],
        (&[a, b, winner], [], []) => {
            let names_one = |row: &Record| [row.get(a), row.get(b)].contains(&row.get(winner));
            sample.rows().iter().all(names_one).then(|| vec![("winner", winner)])?
        }
        _ => return None,
    };
    // Two columns of players share some names. A player and their club or their deck do not.
    let first: HashSet<&str> = sample.cells(names[0]).collect();
    if dates.len() > 1 || !sample.cells(names[1]).any(|name| first.contains(name)) {
        return None;
    }
    let players = [("player_a", names[0]), ("player_b", names[1])];
    let when = ["date", "time"].into_iter().zip(dates.into_iter().chain(clocks));
    let fields = players.into_iter().chain(result).chain(when);
    Some(fields.map(|(field, at)| (field.into(), (at + 1).to_string())).collect())
}

/// The fields `player_a` and `player_b`, if the winner is nearly always in one of two columns.
pub(super) fn around_winner(table: &Table) -> Option<Vec<(String, String)>> {
    let sample = Sample::of(table);
    let winner = Columns::new(table, &sample, &[]).ok()?.find("winner").ok()??;
    let decided = || sample.rows().iter().filter(|row| !row.get(winner).is_empty());
    let wins = |at: usize| decided().filter(|row| row.get(at) == row.get(winner)).count();
    let others = (0..table.headings().len()).filter(|at| *at != winner && wins(*at) > 0);
    let [a, b] = others.collect::<Vec<_>>()[..] else { return None };
    let are_names = !sample.mostly(winner, is_numeric);
    let fields = [("player_a", a), ("player_b", b)];
    (are_names && (wins(a) + wins(b)) * 2 > decided().count())
        .then(|| fields.map(|(field, at)| (field.into(), table.headings()[at].clone())).into())
}
