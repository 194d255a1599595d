//! When a match was played.

use evenmatch_terms::{PlayedMatch, Span, Time};
use jiff::civil::DateTime;
use jiff::{SignedDuration, ToSpan};

use super::columns::Columns;
use crate::table::{is_date, time_of_day};
use crate::{ReadError, Row};

/// A date with no year that runs against the file's order by more than this is in another year.
const NEW_YEAR_GAP: Span = Span::from_days(90);

/// The columns of a match's time, and the last time read, since the next row mostly repeats it.
#[derive(Default)]
pub(super) struct TimeColumns {
    date: Option<usize>,
    time: Option<usize>,
    last_cells: [String; 2],
    last: Option<Time>,
    /// The start of the last time's day, once a second row of that day has needed it.
    midnight: Option<Time>,
    /// Whether the dates have years, once one has been read.
    has_years: Option<bool>,
}

impl TimeColumns {
    pub(super) fn new(columns: &mut Columns<'_>) -> Result<Self, ReadError> {
        let is_replaced = columns.is_mapped("time") && !columns.is_mapped("date");
        let date = if is_replaced { None } else { columns.take("date")? };
        // `time` may be how long the match took, or a time of day in words such as `evening`.
        let time = columns.take_if("time", |cell| match date {
            Some(_) => is_date("2000-01-01", cell) || is_date(cell, ""),
            None => !is_clock(cell),
        })?;
        Ok(Self { date, time, ..Self::default() })
    }

    pub(super) fn columns(&self) -> Vec<usize> {
        self.date.into_iter().chain(self.time).collect()
    }

    pub(super) fn is_given(&self) -> bool {
        self.date.or(self.time).is_some()
    }

    pub(super) fn lacks_years(&self) -> bool {
        self.has_years == Some(false)
    }

    pub(super) fn read(&mut self, row: Row<'_>) -> Result<Option<Time>, ReadError> {
        let cells = [self.date, self.time].map(|column| column.map_or("", |at| row.text(at)));
        // Comparing two empty strings calls `memcmp` on no memory, which is very slow on some CPUs.
        let is_same = |(last, cell): (&String, &str)| {
            last.len() == cell.len() && (cell.is_empty() || last == cell)
        };
        if !self.last_cells.iter().zip(cells).all(is_same) {
            self.last = match self.on_the_same_day(cells) {
                Some(time) => Some(time),
                None => self.parse(row)?,
            };
            self.last_cells.iter_mut().zip(cells).for_each(|(last, cell)| cell.clone_into(last));
        }
        Ok(self.last)
    }

    /// The time, if only the clock differs from the last row's. To find a date's format is slow.
    fn on_the_same_day(&mut self, cells: [&str; 2]) -> Option<Time> {
        let (day, clock) = day_and_clock(cells)?;
        let (last_day, last_clock) = day_and_clock(self.last_cells.each_ref().map(|cell| &**cell))?;
        // In `3월 14일 오후 12:05`, the word before the clock is a part of it.
        if day != last_day || !day.ends_with(|last: char| last.is_ascii_digit()) {
            return None;
        }
        self.midnight = self.midnight.or_else(|| Some(self.last? - time_of_day(last_clock)?));
        Some(self.midnight? + time_of_day(clock)?)
    }

    fn parse(&mut self, row: Row<'_>) -> Result<Option<Time>, ReadError> {
        let parsed = match (self.date, self.time) {
            (Some(date), Some(time)) => row.moment(date, Some(time)).or_else(|error| {
                // The second column may hold the whole time, and not just the time of day.
                row.moment(time, None).map_err(|_| error)
            })?,
            (Some(only), None) | (None, Some(only)) => row.moment(only, None)?,
            (None, None) => None,
        };
        if parsed.is_some_and(|own| *self.has_years.get_or_insert(own.has_year) != own.has_year) {
            let column = self.date.or(self.time).unwrap_or_default();
            let error = row.error(column, "some of the dates have a year, and some have none");
            return Err(error.help("give each its year"));
        }
        self.midnight = None;
        Ok(parsed.map(|parsed| parsed.time))
    }
}

fn day_and_clock(cells: [&str; 2]) -> Option<(&str, &str)> {
    match cells {
        [both, ""] | ["", both] => both.split_once(' '),
        [day, clock] => Some((day, clock)),
    }
}

/// Whether a cell is a time of day or a duration, with no date.
fn is_clock(cell: &str) -> bool {
    cell.split_once(':').is_some_and(|(first, _)| first.parse::<u8>().is_ok()) && !is_date(cell, "")
}

/// Gives years to matches whose dates had none, taking the file to run one way in time.
pub(super) fn add_years(matches: &mut [PlayedMatch], first_year: i16) {
    let times: Vec<i64> = matches.iter().filter_map(|played| Some(played.time?.millis())).collect();
    let steps = times.windows(2).map(|pair| pair[1] - pair[0]);
    // The file runs backward if that makes it far shorter.
    let year = Span::from_days(366).millis();
    let length = |way: i64| steps.clone().map(|step| (step * way).rem_euclid(year)).sum::<i64>();
    let direction = if length(-1) * 2 < length(1) { -1 } else { 1 };
    let mut years = vec![0];
    for step in steps {
        let turns = step * direction < -NEW_YEAR_GAP.millis();
        years.push(years[years.len() - 1] + direction * i64::from(turns));
    }
    let earliest = years.iter().copied().min().unwrap_or_default();
    for (played, year) in matches.iter_mut().zip(years) {
        let year = i64::from(first_year) + year - earliest;
        played.time = played.time.map(|time| in_year(time, year).unwrap_or(time));
    }
}

fn in_year(time: Time, year: i64) -> Option<Time> {
    const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
    let day = EPOCH.checked_add(SignedDuration::from_millis(time.millis())).ok()?;
    let moved = day.checked_add((year.clamp(1, 9998) - i64::from(day.year())).years()).ok()?;
    Some(Time::from_millis(moved.duration_since(EPOCH).as_millis() as i64))
}
