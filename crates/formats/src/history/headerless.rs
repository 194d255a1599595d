//! A history with no header, whose columns are known by their numbers.

use foldhash::HashSet;

use super::sample::{Sample, is_numeric};
use super::score;
use crate::Table;
use crate::table::{Record, is_date};

/// A larger number is more likely a rating or an id than a score.
const HIGHEST_SCORE: u32 = 200;

/// Whether the user names columns only by numbers that are not headings.
pub(super) fn is_asked(table: &Table, choices: &[(String, String)]) -> bool {
    let mut named = choices.iter().map(|(_, heading)| heading).filter(|name| !name.is_empty());
    named.clone().all(|heading| heading.parse::<usize>().is_ok())
        && named.any(|heading| !table.headings().contains(heading))
}

/// Each field with its column's number, if the cells leave only one reading: two players, and
/// either their scores or a third name that is always one of theirs.
pub(super) fn fields(table: &Table) -> Option<Vec<(String, String)>> {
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
            // `3-1` is also a day of March, so such a column is a score only if some cell is no date.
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
