//! Rows into matches, whichever shape the table has.

use evenmatch_terms::{Fault, MatchId, MatchResult, PlayedMatch, Time};

use super::HistoryOptions;
use super::columns::Columns;
use super::seats::Seats;
use super::sides::{SHAPES, Sides};
use crate::error::quoted;
use crate::{ReadError, Row, Table};

pub(super) struct Shape {
    id: Option<usize>,
    when: When,
    body: Body,
    lower_wins: bool,
}

enum Body {
    Seats(Box<Seats>),
    Sides(Sides),
}

/// The columns of a match's time, and the last time read, since the next row mostly repeats it.
#[derive(Default)]
struct When {
    date: Option<usize>,
    time: Option<usize>,
    last_cells: [String; 2],
    last: Option<Time>,
}

/// A match whose rows are being gathered.
pub(super) struct Draft {
    pub(super) played: PlayedMatch,
    pub(super) line: u64,
}

impl Shape {
    pub(super) fn of(
        table: &Table,
        options: &HistoryOptions,
        notes: &mut Vec<String>,
    ) -> Result<Self, ReadError> {
        let mut columns = Columns::new(table, &options.columns)?;
        let sides = SHAPES.into_iter().find(|[a, b, ..]| columns.has(a) && columns.has(b));
        let half = SHAPES.into_iter().find(|[a, b, ..]| columns.has(a) || columns.has(b));
        let sides = sides.or(half.filter(|_| !columns.has("player") && !columns.has("team")));
        let (id, body) = match sides.filter(|_| !columns.is_mapped("player")) {
            Some(fields) => {
                let sides = Sides::new(&mut columns, fields, options.teammates_by.clone())?;
                (columns.take("match")?, Body::Sides(sides))
            }
            None => {
                let seats = Seats::new(&mut columns, notes)?;
                (Some(columns.require("match")?), Body::Seats(Box::new(seats)))
            }
        };
        let date = if columns.is_mapped("time") && !columns.is_mapped("date") {
            None
        } else {
            columns.take("date")?
        };
        let when = When { date, time: columns.take("time")?, ..When::default() };
        notes.extend(columns.unread());
        Ok(Self { id, when, body, lower_wins: options.lower_wins })
    }

    pub(super) fn has_ids(&self) -> bool {
        self.id.is_some()
    }

    pub(super) fn has_times(&self) -> bool {
        self.when.date.or(self.when.time).is_some()
    }

    /// Whether `row` has the id of the match that is being gathered.
    pub(super) fn continues(&self, row: Row<'_>, draft: &Draft) -> bool {
        self.id.is_some_and(|column| row.text(column) == draft.played.id.as_str())
    }

    /// The id of the row's match. Without ids, the matches are counted.
    pub(super) fn id(&self, row: Row<'_>, rows_before: u64) -> Result<MatchId, ReadError> {
        match self.id {
            Some(column) => required(row, column, Row::parse),
            None => Ok(MatchId::numbered("", rows_before + 1)),
        }
    }

    /// Makes `draft` an empty match, keeping its memory.
    pub(super) fn reuse(&mut self, draft: &mut Draft, id: MatchId, line: u64) {
        (draft.played.id, draft.played.time, draft.line) = (id, None, line);
        match &mut self.body {
            Body::Seats(seats) => seats.empty(&mut draft.played.result),
            Body::Sides(_) => draft.played.result.teams.clear(),
        }
    }

    pub(super) fn add(&mut self, row: Row<'_>, draft: &mut Draft) -> Result<(), ReadError> {
        let Draft { played, line } = draft;
        let again = |what: &str| {
            let cause = format!("match {} is also on line {line}{what}", quoted(&played.id));
            row.error(self.id.unwrap_or_default(), cause)
        };
        match (played.time, self.when.read(row)?) {
            (Some(known), Some(said)) if known != said => {
                return Err(again(", at another time")
                    .help("give each match one time and an id of its own"));
            }
            (known, said) => played.time = known.or(said),
        }
        match &mut self.body {
            Body::Seats(seats) => seats.add(row, &mut played.result),
            Body::Sides(sides) if played.result.teams.is_empty() => {
                sides.read(row, &mut played.result)
            }
            Body::Sides(_) => {
                Err(again("").help("remove one, or pass --column match= to number the rows"))
            }
        }
    }

    /// Checks a match whose rows are all in, and ranks its teams if their scores decide.
    pub(super) fn finish(&self, played: &mut PlayedMatch) -> Result<(), Fault> {
        let fault = |cause: &str| Fault::new(format!("match {} {cause}", quoted(&played.id)));
        if played.result.teams.len() < 2 {
            return Err(fault("has only one team"));
        }
        if self.has_times() && played.time.is_none() {
            return Err(fault("has no time"));
        }
        let ranks_by_score = match &self.body {
            Body::Seats(seats) => seats.ranks_by_score(),
            Body::Sides(sides) => sides.ranks_by_score(),
        };
        if ranks_by_score {
            rank_by_score(&mut played.result, self.lower_wins)
                .ok_or_else(|| fault("has a team with neither a rank nor a score"))?;
        }
        played.result.check().map_err(|wrong| fault(&format!("is not sound: {}", wrong.message)))
    }
}

impl Draft {
    pub(super) fn new(id: MatchId, line: u64) -> Self {
        Self { played: PlayedMatch::new(id, None, MatchResult::default()), line }
    }
}

impl When {
    fn read(&mut self, row: Row<'_>) -> Result<Option<Time>, ReadError> {
        let cells = [self.date, self.time].map(|column| column.map_or("", |at| row.text(at)));
        if self.last_cells != cells {
            self.last = match (self.date, self.time) {
                (Some(date), Some(time)) => row.time(date, Some(time)).or_else(|error| {
                    // The second column may hold the whole time, and not just the time of day.
                    row.time(time, None).map_err(|_| error)
                })?,
                (Some(only), None) | (None, Some(only)) => row.time(only, None)?,
                (None, None) => None,
            };
            self.last_cells.iter_mut().zip(cells).for_each(|(last, cell)| cell.clone_into(last));
        }
        Ok(self.last)
    }
}

fn rank_by_score(result: &mut MatchResult, lower_wins: bool) -> Option<()> {
    for place in 0..result.teams.len() {
        let own = result.teams[place].score?;
        let beats = |score: &f64| if lower_wins { *score < own } else { *score > own };
        let ahead = result.teams.iter().filter_map(|team| team.score).filter(beats).count();
        result.teams[place].rank = ahead as u32 + 1;
    }
    Some(())
}

type Cell<T> = Result<Option<T>, ReadError>;

/// Reads a cell of a column that the table may lack.
#[inline]
pub(super) fn optional<'a, T>(
    row: Row<'a>,
    column: Option<usize>,
    read: impl Fn(Row<'a>, usize) -> Cell<T>,
) -> Cell<T> {
    column.map_or(Ok(None), |column| read(row, column))
}

/// Reads a cell that must hold something.
#[inline]
pub(super) fn required<'a, T>(
    row: Row<'a>,
    column: usize,
    read: impl Fn(Row<'a>, usize) -> Cell<T>,
) -> Result<T, ReadError> {
    read(row, column)?.ok_or_else(|| row.error(column, "the cell has no value"))
}
