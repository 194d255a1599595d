//! Finding the table in a file: its format, its sheet, its separator and its header.

use super::grid::Grid;
use super::json::{self, JsonLines};
use super::record::Record;
use super::separated::{self, SEPARATORS, Separated};
use super::{TableOptions, heading_key, workbook};
use crate::error::{listed, quoted};
use crate::{ReadError, Source};

/// The header is looked for in this many rows.
const OPENING_ROWS: usize = 50;

type Known<'a> = &'a dyn Fn(&str) -> bool;

/// Where the table is, so that its rows can be read more than once.
pub(super) struct Layout {
    pub(super) format: Format,
    pub(super) header: Header,
    pub(super) notes: Vec<String>,
}

pub(super) enum Format {
    Separated(u8),
    JsonLines,
    Grid(Grid),
}

#[derive(Default)]
pub(super) struct Header {
    pub(super) headings: Vec<String>,
    pub(super) line: u64,
    /// How many headings the caller knows, and then how many there are.
    fit: (usize, usize),
    rows_before: usize,
    filled_rows_before: usize,
}

pub(super) enum Rows {
    Separated(Separated),
    JsonLines(JsonLines),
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
            let line = layout.header.line;
            layout
                .notes
                .push(format!("the header is on line {line}; what is above it is not read"));
        }
        Ok(layout)
    }

    /// The rows below the header.
    pub(super) fn rows(&self, source: &Source) -> Result<Rows, ReadError> {
        let skipped = self.header.rows_before + 1;
        Ok(match &self.format {
            Format::Grid(grid) => Rows::Grid(grid.clone(), skipped),
            Format::JsonLines => {
                let headings = self.header.headings.clone();
                Rows::JsonLines(JsonLines { lines: source.lines()?, headings })
            }
            Format::Separated(separator) => {
                let mut rows = Separated { lines: source.lines()?, separator: *separator };
                for _ in 0..self.header.rows_before {
                    rows.lines.next_line()?;
                }
                rows.read(&mut Record::default())?;
                Rows::Separated(rows)
            }
        })
    }

    fn new(format: Format, header: Header) -> Self {
        Self { format, header, notes: Vec::new() }
    }

    fn of_grid(grid: Grid, known: Known<'_>) -> Self {
        let header = Header::best(known, |index, record| grid.read(index, record));
        Self::new(Format::Grid(grid), header)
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
        let opening = opening_lines(source)?;
        let mut filled = opening.iter().map(|line| line.trim());
        let first = filled.find(|line| !json::holds_no_data(line)).unwrap_or_default();
        if first.starts_with('{') {
            let headings = JsonLines::headings(source)?;
            return Ok(Self::new(Format::JsonLines, Header { headings, ..Header::default() }));
        }
        // A title such as `[March] results` starts with a bracket too.
        let listed = first.strip_prefix('[').map(str::trim_start);
        if listed.is_some_and(|rest| rest.is_empty() || rest.starts_with(['{', ']'])) {
            return Ok(Self::of_grid(json::list(source)?, known));
        }
        let layouts = SEPARATORS.map(|separator| {
            let header = Header::best(known, |index, record| {
                record.start(index as u64 + 1);
                let line = opening.get(index);
                line.map(|line| separated::split(line, separator, None, record)).is_some()
            });
            Self::new(Format::Separated(separator), header)
        });
        let [first, rest @ ..] = layouts;
        let better =
            |best: Self, next: Self| if next.header.fit > best.header.fit { next } else { best };
        Ok(rest.into_iter().fold(first, better))
    }
}

fn opening_lines(source: &Source) -> Result<Vec<String>, ReadError> {
    let mut lines = source.lines()?;
    let mut opening = Vec::new();
    while opening.len() < OPENING_ROWS {
        let Some(line) = lines.next_line()? else { break };
        opening.push(line.to_owned());
    }
    Ok(opening)
}

impl Header {
    /// The first of the opening rows with the most known headings, or else the fullest.
    fn best(known: Known<'_>, mut read: impl FnMut(usize, &mut Record) -> bool) -> Self {
        let (mut best, mut record, mut filled_rows) = (Self::default(), Record::default(), 0);
        for index in 0..OPENING_ROWS {
            if !read(index, &mut record) {
                break;
            }
            if record.is_blank() {
                continue;
            }
            let filled = || record.iter().filter(|cell| !cell.is_empty());
            let mut keys: Vec<String> =
                filled().map(heading_key).filter(|key| known(key)).collect();
            keys.sort_unstable();
            keys.dedup();
            let fit = (keys.len(), filled().count());
            // Only a wider row displaces a header with the same fit, and only a title's lone cell.
            if fit.0 > best.fit.0 || (fit.0 == best.fit.0 && best.fit.1 <= 1 && fit.1 > best.fit.1)
            {
                best = Self {
                    headings: record.iter().map(String::from).collect(),
                    line: record.line,
                    fit,
                    rows_before: index,
                    filled_rows_before: filled_rows,
                };
            }
            filled_rows += 1;
        }
        best
    }
}

impl Rows {
    pub(super) fn read(&mut self, record: &mut Record) -> Result<bool, ReadError> {
        match self {
            Self::Separated(rows) => rows.read(record),
            Self::JsonLines(rows) => rows.read(record),
            Self::Grid(grid, next) => {
                *next += 1;
                Ok(grid.read(*next - 1, record))
            }
        }
    }

    pub(super) fn guessed_encoding(&self) -> Option<&'static str> {
        match self {
            Self::Separated(Separated { lines, .. }) | Self::JsonLines(JsonLines { lines, .. }) => {
                lines.guessed_encoding()
            }
            Self::Grid(..) => None,
        }
    }
}
