//! Logs of games with one winner, in which everyone plays alone and has no numbered column.
//!
//! Such a table is rewritten in memory with the columns `player1`, `score1`, `player2` and so on.

use super::columns::Columns;
use super::heading::{Content, Family, Heading, LOSER, PARTNER, WINNER};
use super::look_alikes::look_alike;
use super::options::HistoryOptions;
use super::sample::{Sample, is_numeric};
use super::side_columns::SideHeadings;
use crate::error::{listed, quoted};
use crate::table::{Record, is_missing};
use crate::{ReadError, Table, heading_key};

const LIST_HEADINGS: [&str; 5] = ["players", "participants", "playernames", "참가자", "플레이어"];
const LIST_MARKS: [char; 4] = [',', ';', '|', '/'];

/// Where a row has its players.
enum Players {
    /// One cell lists them all.
    Listed(usize),
    /// They are the winner, and those in these cells.
    Losers(Vec<usize>),
    /// Each has a column under their name, with a score where they played.
    Headings(Vec<usize>),
}

/// The rewritten table and how it is read, or `None` for a table of another kind.
pub(super) fn rewrite(
    table: &mut Table,
    options: &HistoryOptions,
) -> Result<Option<(Table, String)>, ReadError> {
    let names_a_side = options.columns.iter().any(|(field, _)| {
        Heading::of(&heading_key(field)).is_some_and(|heading| heading.content == Content::Name)
    });
    if names_a_side || options.teammates_by.is_some() {
        return Ok(None);
    }
    let sample = Sample::of(table);
    let Ok(columns) = Columns::new(table, &sample, &options.columns) else { return Ok(None) };
    let Ok(Some(winner)) = columns.find("winner") else { return Ok(None) };
    let Some(players) = Players::find(&columns, winner) else { return Ok(None) };

    let headings = table.headings().to_vec();
    let replaced = match &players {
        Players::Listed(at) => std::slice::from_ref(at),
        Players::Losers(all) | Players::Headings(all) => all,
    };
    let kept: Vec<usize> = (0..headings.len()).filter(|at| !replaced.contains(at)).collect();
    let has_scores = matches!(players, Players::Headings(_));
    let (mut rows, mut most_players) = (Vec::new(), 2);
    while let Some(row) = table.next_row()? {
        let mut cells: Vec<String> = kept.iter().map(|at| row.text(*at).into()).collect();
        let filled = replaced.iter().copied().filter(|at| !is_missing(row.text(*at)));
        let seats: Vec<[&str; 2]> = if has_scores {
            filled.map(|at| [&*headings[at], row.text(at)]).collect()
        } else {
            let winner = matches!(players, Players::Losers(_)).then(|| row.text(winner));
            let names = filled.flat_map(|at| row.text(at).split(LIST_MARKS));
            winner.into_iter().chain(names).map(|name| [name, ""]).collect()
        };
        most_players = most_players.max(seats.len());
        let width = 1 + usize::from(has_scores);
        cells.extend(seats.iter().flat_map(|seat| &seat[..width]).map(|cell| cell.to_string()));
        rows.push((row.line(), cells));
    }
    let mut header: Vec<String> = kept.iter().map(|at| headings[*at].clone()).collect();
    for number in 1..=most_players {
        header.push(format!("player{number}"));
        header.extend(has_scores.then(|| format!("score{number}")));
    }
    let names = listed(replaced.iter().map(|at| &*headings[*at]));
    let reading = match players {
        Players::Listed(_) => format!("the players in {names}"),
        Players::Losers(_) => format!("{} and the players in {names}", quoted(&headings[winner])),
        Players::Headings(_) => format!("those of {names} who have a score"),
    };
    let reading = format!("each row is a match of {reading}, who each play alone");
    Ok(Some((table.with_rows(header, rows)?, reading)))
}

impl Players {
    fn find(columns: &Columns<'_>, winner: usize) -> Option<Self> {
        let sample = columns.sample;
        let key = |at: usize| heading_key(columns.heading(at));
        let is_list = |at: usize| sample.cells(at).any(|cell| cell.contains(LIST_MARKS));
        let has_teams = key(winner).ends_with('s')
            || columns.table.holds_lists(winner)
            || sample.mostly(winner, |cell| cell.contains(LIST_MARKS) || cell.contains(['&', '+']));
        if has_teams {
            return None;
        }
        let headings = columns.free().into_iter().filter(|at| *at != winner);
        let headings: Vec<_> = headings.map(|at| (at, Heading::of(&key(at)))).collect();
        match SideHeadings::of(columns).family() {
            Some(Family::Outcome) => {
                let of_sides = headings.iter().filter_map(|(at, heading)| Some((*at, (*heading)?)));
                let of_sides: Vec<_> =
                    of_sides.filter(|(_, own)| [WINNER, LOSER].contains(&own.side)).collect();
                let are_losers = of_sides.iter().all(|(at, own)| {
                    let is_listing = key(*at) == "losers" && is_list(*at);
                    let is_numbered = of_sides.len() > 1
                        && own.seat.is_some_and(|seat| seat < PARTNER)
                        && !is_list(*at);
                    own.side == LOSER && own.content == Content::Name && (is_listing || is_numbered)
                });
                (are_losers && !of_sides.is_empty())
                    .then(|| Self::Losers(of_sides.iter().map(|(at, _)| *at).collect()))
            }
            Some(_) => None,
            None => {
                let free = || headings.iter().map(|(at, _)| *at);
                let list = free().find(|at| LIST_HEADINGS.contains(&&*key(*at)) && is_list(*at));
                list.map(Self::Listed).or_else(|| Self::in_headings(columns, winner, free()))
            }
        }
    }

    /// The run of numeric columns that has the winners' names among its headings.
    fn in_headings(
        columns: &Columns<'_>,
        winner: usize,
        free: impl Iterator<Item = usize>,
    ) -> Option<Self> {
        let sample = columns.sample;
        let numeric: Vec<usize> = free.filter(|at| sample.cells(*at).all(is_numeric)).collect();
        let column_of = |row: &Record| {
            numeric.iter().copied().find(|at| look_alike(columns.heading(*at), row.get(winner)))
        };
        let won: Vec<(&Record, usize)> =
            sample.rows().iter().filter_map(|row| Some((row, column_of(row)?))).collect();
        if won.len() * 2 <= sample.cells(winner).count() {
            return None;
        }
        // A column that mostly beats the winner, and never wins, is a total or a duration.
        let is_player = |at: &usize| {
            let score = |row: &Record, at| row.get(at).parse::<f64>().ok();
            let ahead = won.iter().filter(|(row, own)| score(row, *at) > score(row, *own));
            let has_lower_wins = || won.iter().all(|(row, own)| score(row, *own) == Some(1.0));
            let heading = columns.heading(*at);
            won.iter().any(|(_, own)| own == at)
                || (!is_field(heading) && (has_lower_wins() || ahead.count() * 2 < won.len()))
        };
        let mut runs = numeric.chunk_by(|a, b| a + 1 == *b);
        let run = runs.find(|run| run.contains(&won[0].1))?;
        Some(Self::Headings(run.iter().copied().filter(is_player).collect()))
    }
}

/// Whether a heading is a usual one, and so no player's name.
fn is_field(heading: &str) -> bool {
    const COUNTS: [&str; 8] = ["", "id", "no", "round", "rounds", "turns", "minutes", "duration"];
    let key = heading_key(heading);
    COUNTS.contains(&&*key) || super::columns::known(&[])(&key)
}
