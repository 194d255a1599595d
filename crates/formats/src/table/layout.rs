//! Finding the table in a file: its format, its sheet and its header.

use std::collections::BTreeSet;
use std::io::Read;

use super::objects::{Keys, NextObject, Objects};
use super::record::Record;
use super::separated::{Dialect, Separated};
use super::{MAX_COLUMNS, TableOptions, heading_key, json, pgn, workbook};
use crate::error::{listed, quoted, unreadable};
use crate::grid::Grid;
use crate::{ReadError, Source};

/// The header is looked for in this many rows.
const OPENING_ROWS: usize = 50;
/// The format is told from this many bytes.
const OPENING_BYTES: u64 = 32 << 10;

type Known<'a> = &'a dyn Fn(&str) -> bool;

/// Where the table is, so that its rows can be read more than once.
pub(super) struct Layout {
    pub(super) format: Format,
    pub(super) header: Header,
    /// The headings under which JSON has lists.
    pub(super) lists: BTreeSet<String>,
    pub(super) notes: Vec<String>,
}

pub(super) enum Format {
    Separated(Dialect),
    Objects(NextObject),
    Grid(Grid),
}

#[derive(Default)]
pub(super) struct Header {
    pub(super) headings: Vec<String>,
    line: u64,
    /// How many headings the caller knows, and then how many there are.
    fit: (usize, usize),
    /// The rows down to the header, itself included. Keys of objects take none.
    pub(super) rows: usize,
    filled_rows_before: usize,
}

pub(super) enum Rows {
    Separated(Box<Separated>),
    Objects(Box<Objects>),
    Grid(Grid, usize),
}

impl Layout {
    pub(super) fn find(
        source: &Source,
        options: &TableOptions,
        known: Known<'_>,
    ) -> Result<Self, ReadError> {
        let mut layout = match source.grid() {
            Some(grid) => Self::of_grid(grid.clone(), known),
            None if source.is_workbook()? => Self::of_workbook(source, options, known)?,
            None => Self::of_text(source, known)?,
        };
        if layout.header.filled_rows_before > 0 {
            layout.notes.push(layout.header.note());
        }
        Ok(layout)
    }

    /// The rows below the header.
    pub(super) fn rows(&self, source: &Source) -> Result<Rows, ReadError> {
        let mut rows = match &self.format {
            Format::Grid(grid) => Rows::Grid(grid.clone(), 0),
            Format::Separated(dialect) => Rows::separated(source, *dialect)?,
            Format::Objects(next) => {
                let headings = self.header.headings.clone();
                Rows::Objects(Box::new(Objects { lines: source.lines()?, next: *next, headings }))
            }
        };
        for _ in 0..self.header.rows {
            rows.read(&mut Record::default())?;
        }
        Ok(rows)
    }

    /// Makes the header a row like any other, and numbers the columns.
    pub(super) fn drop_header(&mut self, source: &Source) -> Result<(), ReadError> {
        if self.header.rows == 0 {
            return Ok(());
        }
        let header = std::mem::take(&mut self.header);
        self.notes.retain(|note| *note != header.note());
        let (mut rows, mut record, mut width) = (self.rows(source)?, Record::default(), 1);
        while rows.read(&mut record) == Ok(true) {
            width = record.len().clamp(width, MAX_COLUMNS);
        }
        self.header.headings = (1..=width).map(|number| number.to_string()).collect();
        Ok(())
    }

    /// Other headings and rows, with the same notes.
    pub(super) fn with_grid(&self, headings: Vec<String>, grid: Grid) -> Self {
        let header = Header { headings, ..Header::default() };
        Self { notes: self.notes.clone(), ..Self::new(Format::Grid(grid), header) }
    }

    fn new(format: Format, header: Header) -> Self {
        Self { format, header, lists: BTreeSet::new(), notes: Vec::new() }
    }

    fn of_grid(grid: Grid, known: Known<'_>) -> Self {
        let (header, _) = Header::best(known, Rows::Grid(grid.clone(), 0));
        Self::new(Format::Grid(grid), header)
    }

    fn of_keys(format: Format, keys: Keys) -> Self {
        let header = Header { headings: keys.all.into_iter().collect(), ..Header::default() };
        Self { lists: keys.lists, ..Self::new(format, header) }
    }

    fn of_workbook(
        source: &Source,
        options: &TableOptions,
        known: Known<'_>,
    ) -> Result<Self, ReadError> {
        let sheets = workbook::sheets(source)?;
        let names = listed(sheets.iter().map(|(name, _)| name.as_str()));
        let is_asked = |name: &str| {
            options.sheet.as_ref().is_none_or(|sheet| sheet.to_lowercase() == name.to_lowercase())
        };
        let several = sheets.len() > 1;
        let asked = sheets.into_iter().filter(|(name, _)| is_asked(name));
        let best = asked
            .map(|(name, grid)| (name, Self::of_grid(grid, known)))
            .min_by_key(|(_, layout)| std::cmp::Reverse(layout.header.fit.0));
        match (best, &options.sheet) {
            (Some((name, mut layout)), asked) => {
                if several && asked.is_none() {
                    let name = quoted(&name);
                    layout.notes.push(format!("of the sheets {names}, only {name} is read"));
                }
                Ok(layout)
            }
            (None, Some(sheet)) => Err(source
                .error(format!("there is no sheet {}", quoted(sheet)))
                .help(format!("use one of: {names}"))),
            (None, None) => Err(source.error("the file is empty")),
        }
    }

    fn of_text(source: &Source, known: Known<'_>) -> Result<Self, ReadError> {
        let mut opening = Vec::new();
        let read = source.decoded()?.input.take(OPENING_BYTES).read_to_end(&mut opening);
        read.map_err(|error| unreadable(source.name(), error))?;
        let opening = String::from_utf8_lossy(&opening);
        if opening.bytes().take(16).filter(|byte| *byte == 0).count() > 2 {
            let help = "save it as xlsx or UTF-8 CSV; if it is UTF-16, pass --encoding utf-16le";
            return Err(source.error("this is not text: it has zero bytes").help(help));
        }
        let mut filled = opening.lines().map(str::trim).filter(|line| !json::holds_no_data(line));
        let first = filled.next().unwrap_or_default();
        let in_lines = |next| Ok(Self::of_keys(Format::Objects(next), Keys::of(source, next)?));
        if pgn::starts_with_tag(first) {
            return in_lines(pgn::next_game);
        }
        if json::is_whole_object(first) && filled.next().is_some() {
            return in_lines(json::next_object);
        }
        if json::starts_document(first) {
            let (grid, keys, note) = json::document(source, &|key| known(&heading_key(key)))?;
            let notes = Vec::from_iter(note);
            return Ok(Self { notes, ..Self::of_keys(Format::Grid(grid), keys) });
        }
        let mut best: Option<(Self, Option<ReadError>)> = None;
        for dialect in Dialect::candidates(&opening) {
            let (header, error) = Header::best(known, Rows::separated(source, dialect)?);
            if best.as_ref().is_none_or(|(best, _)| header.fit > best.header.fit) {
                best = Some((Self::new(Format::Separated(dialect), header), error));
            }
        }
        match best {
            // The header may lie beyond what could be read.
            Some((layout, Some(error))) if layout.header.fit.0 == 0 => Err(error),
            best => best.map(|(layout, _)| layout).ok_or_else(|| source.error("the file is empty")),
        }
    }
}

impl Header {
    /// The first of the opening rows with the most known headings, or else the fullest, and any
    /// error that cut the search short.
    fn best(known: Known<'_>, mut rows: Rows) -> (Self, Option<ReadError>) {
        let (mut best, mut record, mut filled_rows) = (Self::default(), Record::default(), 0);
        for index in 0..OPENING_ROWS {
            match rows.read(&mut record) {
                Ok(true) if record.is_blank() => continue,
                Ok(true) => {}
                end => return (best, end.err()),
            }
            let filled = || record.iter().filter(|cell| !cell.is_empty());
            let keys = filled().take(MAX_COLUMNS).map(heading_key).filter(|key| known(key));
            let fit = (keys.collect::<BTreeSet<_>>().len(), filled().count());
            // Only a wider row displaces a header with the same fit, and only a title's lone cell.
            if fit.0 > best.fit.0 || (fit.0 == best.fit.0 && best.fit.1 <= 1 && fit.1 > best.fit.1)
            {
                best = Self {
                    headings: record.iter().map(String::from).collect(),
                    line: record.line,
                    fit,
                    rows: index + 1,
                    filled_rows_before: filled_rows,
                };
            }
            filled_rows += 1;
        }
        (best, None)
    }

    fn note(&self) -> String {
        format!("the header is on line {}; what is above it is not read", self.line)
    }
}

impl Rows {
    fn separated(source: &Source, dialect: Dialect) -> Result<Self, ReadError> {
        Ok(Self::Separated(Box::new(Separated::new(source.decoded()?, dialect))))
    }

    pub(super) fn read(&mut self, record: &mut Record) -> Result<bool, ReadError> {
        match self {
            Self::Separated(rows) => rows.read(record),
            Self::Objects(rows) => rows.read(record),
            Self::Grid(grid, next) => {
                *next += 1;
                Ok(grid.row(*next - 1).map(|row| record.fill(row.line, &row.cells)).is_some())
            }
        }
    }
}
