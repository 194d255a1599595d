//! A row's cells as text, numbers, flags and times.

use std::fmt::Display;
use std::str::FromStr;

use evenmatch_terms::{MAX_MAGNITUDE, Time, is_sane};

use super::date::{self, DateStyle, ORDERS, ParsedTime};
use super::layout::Format;
use super::number::{self, DecimalMark};
use super::separated::Dialect;
use super::{Table, heading_key};
use crate::ReadError;
use crate::error::quoted;

const NOTHING: [&str; 6] = ["", "-", "na", "n/a", "null", "none"];
const YES: [&str; 8] = ["true", "t", "yes", "y", "o", "예", "네", "참"];
const NO: [&str; 7] = ["false", "f", "no", "n", "아니오", "아니요", "거짓"];

/// One row of a [`Table`]. Every error names its file, line and column.
#[derive(Clone, Copy)]
pub struct Row<'a>(pub(super) &'a Table);

impl<'a> Row<'a> {
    /// The line that it starts on, counted from 1.
    pub fn line(self) -> u64 {
        self.0.record.line
    }

    /// A cell, trimmed and in Unicode's composed form. Empty past the row's end.
    #[inline]
    pub fn text(self, column: usize) -> &'a str {
        self.0.record.get(column)
    }

    /// A cell as an id, a name, or anything else that parses. `None` if it is empty.
    #[inline]
    pub fn parse<T: FromStr<Err: Display>>(self, column: usize) -> Result<Option<T>, ReadError> {
        match self.text(column) {
            "" => Ok(None),
            text => text.parse().map(Some).map_err(|cause| self.error(column, cause)),
        }
    }

    /// A cell as a number within [`MAX_MAGNITUDE`]. `None` if it is empty, or says `n/a`.
    ///
    /// Whether `1,234` is over a thousand is settled by the table's other numbers.
    #[inline]
    pub fn number(self, column: usize) -> Result<Option<f64>, ReadError> {
        match number::small_whole(self.text(column)) {
            Some(whole) => Ok(Some(whole.into())),
            None => self.spelled_number(column),
        }
    }

    /// A cell as yes or no, in English or Korean. `None` if it is empty.
    pub fn flag(self, column: usize) -> Result<Option<bool>, ReadError> {
        match self.text(column) {
            text if is_missing(text) => Ok(None),
            text => flag(text)
                .map(Some)
                .ok_or_else(|| self.not_a(column, "yes or no").help("write 1 or 0")),
        }
    }

    /// A cell as a time, with the time of day from the cell `clock` if that is apart.
    ///
    /// Whether `01/02/2024` is in January is settled by the column's other dates.
    pub fn time(self, column: usize, clock: Option<usize>) -> Result<Option<Time>, ReadError> {
        match self.moment(column, clock)? {
            Some(ParsedTime { has_year: false, .. }) => {
                Err(self.not_a(column, "a date with a year"))
            }
            moment => Ok(moment.map(|moment| moment.time)),
        }
    }

    /// As [`Row::time`], but the date may lack its year.
    pub(crate) fn moment(
        self,
        column: usize,
        clock: Option<usize>,
    ) -> Result<Option<ParsedTime>, ReadError> {
        let (date, clock) = (self.text(column), clock.map_or("", |clock| self.text(clock)));
        if is_missing(date) {
            return Ok(None);
        }
        let unit = self.0.options.dates.filter(|style| !ORDERS.contains(style));
        match date::readings(date, if is_missing(clock) { "" } else { clock }, unit) {
            [None, None, None] => Err(self
                .not_a(column, "a date")
                .help("write it as 2026-03-01 or 2026-03-01 18:00; for a count, pass --dates seconds or --dates days")),
            [a, b, c] if a == b && b == c => Ok(a),
            readings => self.in_the_columns_order(column, readings).map(Some),
        }
    }

    /// An error of one of its cells.
    pub fn error(self, column: usize, cause: impl Display) -> ReadError {
        self.0.error(cause).at_line(self.line()).in_column(self.heading(column))
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = &'a str> {
        self.0.record.iter()
    }

    pub(crate) fn heading(self, column: usize) -> &'a str {
        self.0.headings().get(column).map_or("", String::as_str)
    }

    fn not_a(self, column: usize, expected: &str) -> ReadError {
        self.error(column, format!("{} is not {expected}", quoted(self.text(column))))
    }

    fn in_the_columns_order(
        self,
        column: usize,
        readings: [Option<ParsedTime>; 3],
    ) -> Result<ParsedTime, ReadError> {
        let orders = self.0.date_orders(column);
        let mut times = (0..3).filter(|at| orders[*at]).filter_map(|at| readings[at]);
        let fix = "say which with --dates dmy, mdy or ymd";
        match times.next() {
            None => Err(self.not_a(column, "a date in the same order as the others").help(fix)),
            Some(time) if times.all(|other| other == time) => Ok(time),
            Some(_) => {
                let text = quoted(self.text(column));
                Err(self.error(column, format!("{text} could be more than one date")).help(fix))
            }
        }
    }

    fn spelled_number(self, column: usize) -> Result<Option<f64>, ReadError> {
        let text = self.text(column);
        if is_missing(text) {
            return Ok(None);
        }
        let with = |mark| number::parse(text, mark);
        let is_plain = !text.contains(',') && !self.0.may_use_decimal_commas();
        let number = match self.0.options.decimal {
            Some(mark) => with(mark),
            None if is_plain => with(DecimalMark::Point),
            None => match (with(DecimalMark::Point), with(DecimalMark::Comma)) {
                (Some(a), Some(b)) if a != b => with(self.decimal_mark(column, a, b)?),
                (point, comma) => point.or(comma),
            },
        };
        match number {
            Some(number) if is_sane(number) => Ok(Some(number)),
            Some(_) => Err(self.not_a(column, &format!("within ±{MAX_MAGNITUDE}"))),
            None => Err(self.not_a(column, "a number")),
        }
    }

    fn decimal_mark(self, column: usize, a: f64, b: f64) -> Result<DecimalMark, ReadError> {
        // Semicolons are what spreadsheets write where the comma is decimal, but not only there.
        let usual =
            !matches!(self.0.layout.format, Format::Separated(Dialect { separator: b';', .. }));
        self.0.proven_mark(column).or(usual.then_some(DecimalMark::Point)).ok_or_else(|| {
            self.error(column, format!("{} could be {a} or {b}", quoted(self.text(column))))
                .help("say which with --decimal point or --decimal comma")
        })
    }
}

impl Table {
    fn may_use_decimal_commas(&self) -> bool {
        matches!(self.layout.format, Format::Separated(Dialect { separator: b';' | b'\t', .. }))
    }

    /// The decimal mark that this column's numbers prove, or else that another column's do.
    fn proven_mark(&self, column: usize) -> Option<DecimalMark> {
        let marks = self.decimal_marks.get_or_init(|| {
            let mut marks = vec![None; self.headings().len()];
            self.scan(|record| {
                for (mark, cell) in marks.iter_mut().zip(record.iter()) {
                    *mark = mark.or_else(|| number::proven_mark(cell));
                }
                true
            });
            marks
        });
        marks.get(column).copied().flatten().or_else(|| marks.iter().find_map(|mark| *mark))
    }

    /// For each of [`ORDERS`], whether the column's dates allow it.
    fn date_orders(&self, column: usize) -> [bool; 3] {
        if let Some(style) = self.options.dates.filter(|style| ORDERS.contains(style)) {
            return ORDERS.map(|order: DateStyle| order == style);
        }
        *self.date_orders[column].get_or_init(|| {
            let mut allowed = [true; 3];
            self.scan(|record| {
                let readings = date::readings(record.get(column), "", None);
                let left = [0, 1, 2].map(|at| allowed[at] && readings[at].is_some());
                // A date that fits no order left is reported when its row is read.
                if left.contains(&true) {
                    allowed = left;
                }
                allowed.iter().filter(|is_allowed| **is_allowed).count() > 1
            });
            allowed
        })
    }
}

/// Whether a cell is empty, or holds a word such as `n/a`.
pub(crate) fn is_missing(text: &str) -> bool {
    NOTHING.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// A text as yes or no.
#[inline]
pub(crate) fn flag(text: &str) -> Option<bool> {
    match text {
        "1" | "1.0" | "1,0" | "✓" | "✔" | "✅" => Some(true),
        "0" | "0.0" | "0,0" => Some(false),
        _ => {
            let word = heading_key(text);
            let is_among = |words: &[&str]| words.contains(&word.as_str());
            is_among(&YES).then_some(true).or(is_among(&NO).then_some(false))
        }
    }
}
