//! Columns that nothing read, but that could change the answer. Each stops the reading.

use foldhash::{HashMap, HashSet};

use super::columns::{Columns, is_name_of};
use super::heading::{Content, Family, Heading, OWN};
use super::match_rows::MatchRows;
use super::names::Names;
use super::outcome::{self, LOST, WON};
use super::player_rows::{PlayerRows, RankForm};
use super::sample::is_numeric;
use crate::error::quoted;
use crate::table::{Record, flag, is_missing};
use crate::{ReadError, heading_key};

/// A heading with one of these may name a player who was not in the match, or a country.
const ONLOOKERS: &str = "referee umpire judge arbiter report record submit creat enter author admin \
    scorer witness host country venue city location stadium next 심판 기록";
const PARTNERS: &str = "partner teammate 파트너";

/// Checks a table with one row for each match.
pub(super) fn check_match_rows(
    columns: &Columns<'_>,
    sides: &MatchRows,
    names: &Names,
) -> Result<(), ReadError> {
    let (sample, players) = (columns.sample, sides.player_columns());
    let cells = players.iter().flat_map(|at| sample.cells(*at));
    let everyone: HashSet<&str> = cells.flat_map(|cell| names.split(cell)).collect();
    let labels: Vec<usize> = sides.sides.iter().flat_map(|side| side.labels.clone()).collect();
    for at in columns.free().into_iter().filter(|at| !labels.contains(at)) {
        let key = heading_key(columns.heading(at));
        if sides.is_in_order
            && sample.cells(at).any(|cell| cell.len() > 1 && outcome::is_draw(&heading_key(cell)))
        {
            return Err(stop(columns, at, "it says that some matches were drawn", "result"));
        }
        let is_in_row = |row: &Record| {
            let mut own = players.iter().chain(&labels).map(|player| row.get(*player));
            own.any(|cell| cell == row.get(at) || names.split(cell).any(|name| name == row.get(at)))
        };
        let filled = || sample.rows().iter().filter(|row| !is_missing(row.get(at)));
        let is_word = |cell: &str| !is_numeric(cell) && flag(cell).is_none();
        let is_named_so = Heading::of(&key).is_some_and(|part| {
            let is_of_a_side = part.side != OWN && part.side.0 != Family::Outcome;
            part.content == Content::Name && !part.is_vague && !part.is_team && is_of_a_side
        });
        let holds_players = sample.mostly(at, is_word)
            && !has_any(ONLOOKERS, &key)
            && (is_named_so
                || is_partners(&key)
                || sample.mostly(at, |cell| everyone.contains(cell)));
        if holds_players && filled().filter(|row| !is_in_row(row)).count() * 2 > filled().count() {
            let field = if sides.is_in_order { "winner" } else { "player_a" };
            let fix = format!("give each of that side's columns with --column {field}=HEADING");
            return Err(refusal(columns, at, "it seems to hold more players", &fix));
        }
    }
    Ok(())
}

/// Checks a table with one row for each player. `key` tells its matches apart.
pub(super) fn check_player_rows(
    columns: &Columns<'_>,
    seats: &PlayerRows,
    key: &[usize],
) -> Result<(), ReadError> {
    let sample = columns.sample;
    for at in columns.free() {
        let heading = columns.heading(at);
        let is_listed =
            |rows: &[Record], name: &str| rows.iter().any(|row| row.get(seats.player) == name);
        if is_partners(&heading_key(heading))
            && sample.mostly(at, |cell| !is_numeric(cell) && flag(cell).is_none())
        {
            let is_seated = |rows: &[Record]| {
                rows.iter().all(|row| is_missing(row.get(at)) || is_listed(rows, row.get(at)))
            };
            if seats.team.is_none() || !sample.runs(key).all(is_seated) {
                let fix = "give each player a row, and partners the same `team`";
                return Err(refusal(columns, at, "it seems to hold partners", fix));
            }
        }
        let Some((rank, form)) = seats.rank else { continue };
        let says_who_won = is_name_of("result", heading) || is_name_of("winner", heading);
        if says_who_won
            && form == RankForm::Place
            && !columns.is_mapped("rank")
            && sample.runs(key).any(|rows| opposes(rows, at, rank))
        {
            return Err(stop(columns, at, "its winners are ranked behind its losers", "result"));
        }
        if seats.team.is_none() && !says_who_won && marks_teams(sample.runs(key), at, rank) {
            return Err(stop(columns, at, "it seems to say who played together", "team"));
        }
    }
    Ok(())
}

/// Whether someone who lost, by the column `result`, has a better place than someone who won.
fn opposes(rows: &[Record], result: usize, rank: usize) -> bool {
    let places = |wanted| {
        let own =
            rows.iter().filter(move |row| outcome::of_result(row.get(result)) == Some(wanted));
        own.filter_map(|row| row.get(rank).parse::<u32>().ok())
    };
    places(LOST).min().zip(places(WON).max()).is_some_and(|(loser, winner)| loser < winner)
}

/// Whether the column always divides a match into groups that share a rank, mostly of several players.
fn marks_teams<'a>(
    matches: impl Iterator<Item = &'a [Record]>,
    column: usize,
    rank: usize,
) -> bool {
    let mut lead = 0;
    for rows in matches {
        let mut groups: HashMap<&str, (&str, usize)> = HashMap::default();
        for row in rows {
            let group = groups.entry(row.get(column)).or_insert((row.get(rank), 0));
            if group.0 != row.get(rank) || row.get(column).is_empty() {
                return false;
            }
            group.1 += 1;
        }
        let teams = groups.values().filter(|(_, size)| *size > 1).count();
        lead += if teams > 1 { 1 } else { -1 };
    }
    lead > 0
}

fn is_partners(key: &str) -> bool {
    has_any(PARTNERS, key) && Heading::of(key).is_some_and(|part| part.content == Content::Name)
}

fn has_any(words: &str, key: &str) -> bool {
    words.split(' ').any(|word| key.contains(word))
}

fn stop(columns: &Columns<'_>, at: usize, cause: &str, field: &str) -> ReadError {
    refusal(columns, at, cause, &format!("pass {}", choice(columns, field, at)))
}

fn refusal(columns: &Columns<'_>, at: usize, cause: &str, fix: &str) -> ReadError {
    let error = columns.table.error(format!("this column is not read, but {cause}"));
    let help = format!("{fix}; to leave it out, pass {}", choice(columns, "ignore", at));
    error.in_column(columns.heading(at)).help(help)
}

fn choice(columns: &Columns<'_>, field: &str, at: usize) -> String {
    format!("--column {}", quoted(&format!("{field}={}", columns.heading(at))).replace('`', "'"))
}
