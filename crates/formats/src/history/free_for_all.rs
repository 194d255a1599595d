//! Logs of games in which everyone plays alone and has no numbered column.
//!
//! Such a table is rewritten in memory with the columns `player1`, `score1`, `player2` and so on.

use super::columns::Columns;
use super::heading::{Content, Family, Heading, LOSER, PARTNER, Side, WINNER};
use super::look_alikes::look_alike;
use super::names::without_number;
use super::options::HistoryOptions;
use super::sample::{Sample, is_numeric};
use super::side_columns::SideHeadings;
use crate::error::{listed, quoted};
use crate::table::{Record, is_missing};
use crate::{ReadError, Row, Table, heading_key};

const LIST_HEADINGS: [&str; 5] = ["players", "participants", "playernames", "참가자", "플레이어"];
const LOSERS_HEADINGS: [&str; 5] = ["losers", "opponents", "others", "otherplayers", "나머지"];
const TIE_MARKS: [char; 4] = [',', '&', '/', '='];
const LIST_MARKS: [char; 4] = [',', ';', '|', '/'];

/// Where a row has its players.
enum Players {
    /// One cell lists them all.
    Listed(usize),
    /// They are the winner, and those in the other cells.
    Losers { winner: usize, losers: Vec<usize> },
    /// Each has a column under their name, with a `score` or a `place` where they played.
    Headings { columns: Vec<usize>, figure: &'static str },
    /// These cells hold them in their order of finishing, and those who tied share one.
    Places(Vec<usize>),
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
    let Some(players) = Players::find(&columns) else { return Ok(None) };

    let headings = table.headings().to_vec();
    let kept = Vec::from_iter((0..headings.len()).filter(|at| !players.columns().contains(at)));
    let (mut rows, mut most_players) = (Vec::new(), 2);
    while let Some(row) = table.next_row()? {
        let mut cells: Vec<String> = kept.iter().map(|at| row.text(*at).into()).collect();
        let seats = players.seats(row, &headings);
        most_players = most_players.max(seats.len());
        for (name, figure) in seats {
            cells.push(name.into());
            cells.extend(figure);
        }
        rows.push((row.line(), cells));
    }
    let mut header: Vec<String> = kept.iter().map(|at| headings[*at].clone()).collect();
    for number in 1..=most_players {
        header.push(format!("player{number}"));
        header.extend(players.figure().map(|figure| format!("{figure}{number}")));
    }
    let names = listed(players.columns().iter().map(|at| &*headings[*at]));
    let reading = match players {
        Players::Listed(_) => format!("the players in {names}"),
        Players::Losers { winner, .. } => {
            format!("{} and the players in {names}", quoted(&headings[winner]))
        }
        Players::Headings { figure, .. } => format!("those of {names} who have a {figure}"),
        Players::Places(_) => format!("the players in {names}, with a tie where they share a cell"),
    };
    let reading = format!("each row is a match of {reading}, who each play alone");
    Ok(Some((table.with_rows(header, rows)?, reading)))
}

impl Players {
    /// The columns that the numbered ones replace.
    fn columns(&self) -> &[usize] {
        match self {
            Self::Listed(at) => std::slice::from_ref(at),
            Self::Losers { losers: columns, .. }
            | Self::Headings { columns, .. }
            | Self::Places(columns) => columns,
        }
    }

    /// The field that each player has beside their name.
    fn figure(&self) -> Option<&'static str> {
        match self {
            Self::Listed(_) | Self::Losers { .. } => None,
            Self::Headings { figure, .. } => Some(figure),
            Self::Places(_) => Some("place"),
        }
    }

    /// Each player of a row, with their figure.
    fn seats<'a>(&self, row: Row<'a>, headings: &'a [String]) -> Vec<(&'a str, Option<String>)> {
        let filled = self.columns().iter().copied().filter(|at| !is_missing(row.text(*at)));
        let listed = filled.clone().flat_map(|at| row.text(at).split(LIST_MARKS));
        match self {
            Self::Listed(_) => listed.map(|name| (name, None)).collect(),
            Self::Losers { winner, .. } => {
                [row.text(*winner)].into_iter().chain(listed).map(|name| (name, None)).collect()
            }
            Self::Headings { .. } => {
                filled.map(|at| (&*headings[at], Some(row.text(at).into()))).collect()
            }
            Self::Places(_) => {
                let mut seats = Vec::new();
                for at in filled {
                    let place = (seats.len() + 1).to_string();
                    seats.extend(tied(row.text(at)).map(|name| (name, Some(place.clone()))));
                }
                seats
            }
        }
    }

    fn find(columns: &Columns<'_>) -> Option<Self> {
        match (SideHeadings::of(columns).family(), columns.find("winner").ok()?) {
            (Some(Family::Placed), _) => Self::in_places(columns),
            (family, Some(winner)) => Self::beside_winner(columns, family, winner),
            (None, None) => Self::in_headings_alone(columns),
            (Some(_), None) => None,
        }
    }

    /// `1st`, `2nd` and `3rd`, if a cell now and then holds several who are elsewhere alone.
    fn in_places(columns: &Columns<'_>) -> Option<Self> {
        let mut places = Vec::new();
        for at in columns.free() {
            let Some(heading) = Heading::of(&heading_key(columns.heading(at))) else { continue };
            match (heading.side, heading.seat) {
                (WINNER, None) => places.push((1, at)),
                (Side(Family::Placed, place), None) => places.push((place, at)),
                (WINNER | Side(Family::Placed, _), Some(_)) => return None,
                _ => {}
            }
        }
        places.sort_unstable();
        let is_one_each = places.is_sorted_by(|a, b| a.0 < b.0) && places.len() > 2;
        let cells = places.iter().flat_map(|(_, at)| columns.sample.cells(*at));
        let (shared, alone): (Vec<_>, Vec<_>) = cells.partition(|cell| tied(cell).count() > 1);
        let alone: Vec<&str> = alone.into_iter().flat_map(tied).collect();
        let are_ties = (1..alone.len()).contains(&(shared.len() * 2))
            && shared.iter().all(|cell| tied(cell).any(|name| alone.contains(&name)));
        (is_one_each && are_ties).then(|| Self::Places(places.iter().map(|(_, at)| *at).collect()))
    }

    /// `Date,Game,Ann,Bo,Cy`. Any table of figures looks like this, so each row must name its game,
    /// or else hold the places from the first on.
    fn in_headings_alone(columns: &Columns<'_>) -> Option<Self> {
        let sample = columns.sample;
        let is_player = |at: &usize| {
            let heading = columns.heading(*at);
            !is_field(heading)
                && heading.chars().all(|letter| letter.is_alphabetic() || " .-'".contains(letter))
                && sample.cells(*at).all(is_numeric)
                && !sample.is_empty(*at)
        };
        let players: Vec<usize> = columns.free().into_iter().filter(is_player).collect();
        if players.len() < 2 || columns.has("player") || columns.has("team") {
            return None;
        }
        let holds_places = |row: &Record| {
            let places = players.iter().filter_map(|at| row.get(*at).parse::<f64>().ok());
            let count = places.clone().count() as f64;
            places.clone().all(|place| (1.0..=count).contains(&place))
                && places.clone().any(|place| place == 1.0)
        };
        let are_places = players.len() > 2 && sample.rows().iter().all(holds_places);
        let names_game = matches!(columns.find("match"), Ok(Some(_)));
        let figure = if are_places { "place" } else { "score" };
        (are_places || names_game).then_some(Self::Headings { columns: players, figure })
    }

    fn beside_winner(columns: &Columns<'_>, family: Option<Family>, winner: usize) -> Option<Self> {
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
        let lists_losers = |at: usize| LOSERS_HEADINGS.contains(&&*key(at)) && is_list(at);
        match family {
            Some(Family::Outcome) => {
                let of_sides = headings.iter().filter_map(|(at, heading)| Some((*at, (*heading)?)));
                let of_sides: Vec<_> =
                    of_sides.filter(|(_, own)| [WINNER, LOSER].contains(&own.side)).collect();
                let are_losers = of_sides.iter().all(|(at, own)| {
                    let is_listing = lists_losers(*at);
                    let is_numbered = of_sides.len() > 1
                        && own.seat.is_some_and(|seat| seat < PARTNER)
                        && !is_list(*at);
                    own.side == LOSER && own.content == Content::Name && (is_listing || is_numbered)
                });
                let losers = of_sides.iter().map(|(at, _)| *at).collect();
                (are_losers && !of_sides.is_empty()).then_some(Self::Losers { winner, losers })
            }
            Some(_) => None,
            None => {
                let free = || headings.iter().map(|(at, _)| *at);
                let list = free().find(|at| LIST_HEADINGS.contains(&&*key(*at)) && is_list(*at));
                let losers = free().find(|at| lists_losers(*at));
                let losers = losers.map(|at| Self::Losers { winner, losers: vec![at] });
                let listed = list.map(Self::Listed).or(losers);
                listed.or_else(|| Self::in_headings(columns, winner, free()))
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
        let columns = run.iter().copied().filter(is_player).collect();
        Some(Self::Headings { columns, figure: "score" })
    }
}

/// The players in a place's cell, without a remark such as `(tie)` or `(10)`.
fn tied(cell: &str) -> impl Iterator<Item = &str> {
    let remarks = ["(tie)", "(tied)", "(공동)"];
    let names = remarks.iter().find_map(|remark| cell.strip_suffix(remark)).unwrap_or(cell);
    names.split(TIE_MARKS).map(str::trim).map(|name| without_number(name).unwrap_or(name))
}

/// Whether a heading is a usual one, and so no player's name.
fn is_field(heading: &str) -> bool {
    const COUNTS: [&str; 8] = ["", "id", "no", "round", "rounds", "turns", "minutes", "duration"];
    let key = heading_key(heading);
    COUNTS.contains(&&*key) || super::columns::known(&[])(&key)
}
