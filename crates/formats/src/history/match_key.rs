//! What tells one match from another.

use foldhash::HashMap;

use super::columns::Columns;
use super::look_alikes::plain;
use super::sample::is_numeric;
use crate::{ReadError, Row, heading_key};

/// Headings that may stand over a game's title, or over a number that starts again each day.
const VAGUE: &str =
    "game race matchno gameno matchnumber gamenumber 경기 게임 매치 경기번호 게임번호 매치번호";
/// Headings that set apart the matches of one day.
const OF_A_DAY: &str =
    "event tournament session round table court board heat hanchan title gamename 대회 회차 라운드";

pub(super) enum MatchKey {
    /// The file's own ids.
    Id(usize),
    /// Each row is a match.
    Row,
    /// The rows that agree in these columns are one match.
    Cells(Vec<usize>),
}

impl MatchKey {
    /// For a table with one row for each match.
    pub(super) fn of_matches(columns: &mut Columns<'_>) -> Result<Self, ReadError> {
        if let Some(key) = Self::chosen(columns) {
            return Ok(key);
        }
        let is_id = |at: &usize| {
            !is_among(VAGUE, columns, *at)
                || !(is_title(columns, *at) || columns.sample.repeats(*at))
        };
        Ok(match columns.find("match")?.filter(is_id) {
            Some(_) => Self::Id(columns.require("match")?),
            None => Self::Row,
        })
    }

    /// For a table with one row for each player, whose time is in the columns `when`.
    pub(super) fn of_players(columns: &mut Columns<'_>, when: &[usize]) -> Result<Self, ReadError> {
        if let Some(key) = Self::chosen(columns) {
            return Ok(key);
        }
        let shared_id = columns
            .free()
            .into_iter()
            .find(|at| is_among("id", columns, *at) && columns.sample.repeats(*at));
        let found = columns.find("match")?;
        let is_id = |at: &usize| {
            !is_among(VAGUE, columns, *at)
                || (when.is_empty() && shared_id.is_none())
                || !(is_title(columns, *at) || spans_times(columns, *at, when))
        };
        if let Some(at) = found.filter(is_id).or(shared_id) {
            columns.read_as(at, "match");
            return Ok(Self::Id(at));
        }
        if when.is_empty() {
            return Err(columns.missing("match"));
        }
        let others = columns.free().into_iter().filter(|at| is_among(OF_A_DAY, columns, *at));
        let own: Vec<usize> = found.into_iter().chain(others).collect();
        own.iter().for_each(|at| columns.read_as(*at, ""));
        Ok(Self::Cells([when, &own].concat()))
    }

    /// Whether the column's heading leaves open that it holds no ids.
    pub(super) fn is_vague(columns: &Columns<'_>, column: usize) -> bool {
        is_among(VAGUE, columns, column) && is_title(columns, column)
    }

    fn chosen(columns: &mut Columns<'_>) -> Option<Self> {
        match columns.mapped_to("match")[..] {
            [] => None,
            [at] => {
                columns.read_as(at, "match");
                Some(Self::Id(at))
            }
            ref several => {
                several.iter().for_each(|at| columns.read_as(*at, "match"));
                Some(Self::Cells(several.into()))
            }
        }
    }

    /// Makes `key` what the rows of this row's match share. `Azul` and `azul` are one title.
    pub(super) fn write(&self, row: Row<'_>, key: &mut String) {
        key.clear();
        for cell in self.columns().iter().map(|at| row.text(*at)) {
            match self {
                Self::Cells(_) if !is_numeric(cell) => key.push_str(&plain(cell)),
                _ => key.push_str(cell),
            }
            key.push('\0');
        }
    }

    pub(super) fn columns(&self) -> &[usize] {
        match self {
            Self::Id(column) => std::slice::from_ref(column),
            Self::Row => &[],
            Self::Cells(columns) => columns,
        }
    }
}

fn is_among(keys: &str, columns: &Columns<'_>, column: usize) -> bool {
    let own = heading_key(columns.heading(column));
    keys.split(' ').any(|key| key == own)
}

fn is_title(columns: &Columns<'_>, column: usize) -> bool {
    columns.sample.mostly(column, |cell| !cell.contains(char::is_numeric))
}

/// Whether one of the column's values is found at two times.
fn spans_times(columns: &Columns<'_>, column: usize, when: &[usize]) -> bool {
    let mut first = HashMap::default();
    columns.sample.rows().iter().any(|row| {
        let first = *first.entry(row.get(column)).or_insert(row);
        when.iter().any(|at| !row.get(*at).is_empty() && row.get(*at) != first.get(*at))
    })
}
