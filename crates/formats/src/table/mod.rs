//! The one reader of tables: separated text, xlsx, JSON, PGN and rows in memory.

mod date;
mod heading_key;
mod json;
mod layout;
mod limits;
mod number;
mod objects;
mod options;
mod pgn;
mod record;
mod row;
mod separated;
mod workbook;

use std::cell::OnceCell;
use std::fmt::Display;

pub use date::DateStyle;
pub(crate) use date::{is_date, time_of_day};
use evenmatch_terms::Fault;
pub(crate) use heading_key::heading_key;
use layout::{Layout, Rows};
use limits::MAX_COLUMNS;
pub use number::DecimalMark;
pub use options::TableOptions;
pub(crate) use record::Record;
pub use row::Row;
pub(crate) use row::{flag, is_missing};

use crate::error::quoted;
use crate::grid::{Grid, GridRow};
use crate::{ReadError, Source};

/// A table's header, and its rows one at a time.
///
/// ```
/// use evenmatch_formats::{Source, Table, TableOptions};
///
/// let source = Source::bytes("club.csv", "Friday's club\n\nName;Rating\nana;1.520,5\n");
/// let known = |key: &str| ["name", "rating"].contains(&key);
/// let mut table = Table::open(&source, &TableOptions::default(), known)?;
/// let rating = table.column(["rating", "레이팅"])?.unwrap();
/// assert_eq!(table.next_row()?.unwrap().number(rating)?, Some(1520.5));
/// # Ok::<(), evenmatch_formats::ReadError>(())
/// ```
pub struct Table {
    source: Source,
    options: TableOptions,
    layout: Layout,
    keys: Vec<String>,
    rows: Rows,
    record: Record,
    decimal_marks: OnceCell<Vec<Option<DecimalMark>>>,
    date_orders: Vec<OnceCell<[bool; 3]>>,
}

impl Table {
    /// Finds the header: the opening row with the most cells that are `known`, which gets each
    /// in lower case and with only its letters and digits.
    pub fn open(
        source: &Source,
        options: &TableOptions,
        known: impl Fn(&str) -> bool,
    ) -> Result<Self, ReadError> {
        Self::new(source, options, Layout::find(source, options, &known)?)
    }

    fn new(source: &Source, options: &TableOptions, layout: Layout) -> Result<Self, ReadError> {
        let headings = &layout.header.headings;
        if headings.is_empty() {
            return Err(source.error("the file is empty"));
        }
        if headings.len() > MAX_COLUMNS {
            return Err(source.error(format!("a table has at most {MAX_COLUMNS} columns")));
        }
        Ok(Self {
            source: source.clone(),
            options: options.clone(),
            keys: headings.iter().map(|heading| heading_key(heading)).collect(),
            rows: layout.rows(source)?,
            record: Record::default(),
            decimal_marks: OnceCell::new(),
            date_orders: vec![OnceCell::new(); headings.len()],
            layout,
        })
    }

    /// Reads the same table again as one with no header: every row is data, and the columns are
    /// headed `1`, `2` and so on. JSON and PGN always have headings, and stay as they are.
    pub fn without_header(mut self) -> Result<Self, ReadError> {
        self.layout.drop_header(&self.source)?;
        self.keys = self.headings().iter().map(|heading| heading_key(heading)).collect();
        self.date_orders = vec![OnceCell::new(); self.keys.len()];
        self.decimal_marks.take();
        self.rewind()?;
        Ok(self)
    }

    /// A table of the same file and notes, with these headings, and these rows under their lines.
    pub(crate) fn with_rows(
        &self,
        headings: Vec<String>,
        rows: Vec<(u64, Vec<String>)>,
    ) -> Result<Self, ReadError> {
        let row = |(line, cells): (u64, Vec<String>)| GridRow {
            line,
            cells: cells.into_iter().enumerate().collect(),
        };
        let grid = Grid::new(rows.into_iter().map(row).collect());
        Self::new(&self.source, &self.options, self.layout.with_grid(headings, grid))
    }

    /// False once [`Table::without_header`] has numbered the columns.
    pub(crate) fn has_header(&self) -> bool {
        self.layout.header.rows > 0 || self.headings().first().is_none_or(|first| first != "1")
    }

    /// Whether the column's cells are JSON lists, which a cell shows with `|` between the items.
    pub(crate) fn holds_lists(&self, column: usize) -> bool {
        self.headings().get(column).is_some_and(|heading| self.layout.lists.contains(heading))
    }

    /// The headings, as the file spells them.
    pub fn headings(&self) -> &[String] {
        &self.layout.header.headings
    }

    /// The column under the first of `names` that the header has, in any case and spacing.
    /// Two columns under that name are an error.
    pub fn column<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Option<usize>, ReadError> {
        for key in names.into_iter().map(heading_key) {
            let mut found = (0..self.keys.len()).filter(|column| self.keys[*column] == key);
            let Some(column) = found.next() else { continue };
            return match found.next() {
                None => Ok(Some(column)),
                Some(_) => Err(self
                    .error(format!("two columns are named {}", quoted(&self.headings()[column])))
                    .help("rename or remove one")),
            };
        }
        Ok(None)
    }

    /// The next row that holds something, other than the header again.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, ReadError> {
        while self.rows.read(&mut self.record)? {
            if self.holds_no_data(&self.record) {
                continue;
            }
            let mut extra = (self.keys.len()..self.record.len()).map(|at| self.record.get(at));
            return match extra.find(|cell| !cell.is_empty()) {
                None => Ok(Some(Row(self))),
                Some(cell) => Err(self
                    .error(format!("the cell {} has no heading above it", quoted(cell)))
                    .at_line(self.record.line)
                    .help("if a cell holds the separator, put it in double quotes")),
            };
        }
        Ok(None)
    }

    /// Goes back to the first row.
    pub(crate) fn rewind(&mut self) -> Result<(), ReadError> {
        self.rows = self.layout.rows(&self.source)?;
        Ok(())
    }

    /// What was guessed or passed over so far. Show these to the user.
    pub fn notes(&self) -> Vec<String> {
        let encoding = self.source.guessed_encoding();
        let guess = encoding.map(|name| format!("read as {name}; --encoding names another"));
        self.layout.notes.iter().cloned().chain(guess).collect()
    }

    /// An error of the whole table.
    pub fn error(&self, cause: impl Display) -> ReadError {
        self.source.error(cause)
    }

    /// An error of the whole table, with the cause and the fix of `fault`.
    pub fn fault(&self, fault: Fault) -> ReadError {
        ReadError::from_fault(self.source.name(), fault)
    }

    /// The row that [`Table::next_row`] last gave.
    pub(crate) fn row(&self) -> Row<'_> {
        Row(self)
    }

    /// Whether a row is blank, or is the header again, as in files that were joined end to end.
    fn holds_no_data(&self, record: &Record) -> bool {
        let mut cells = self.headings().iter().enumerate();
        record.is_blank()
            || (self.layout.header.rows > 0
                && self.keys.len() > 1
                && cells.all(|(column, heading)| record.get(column) == heading))
    }

    /// Calls `look` with each row until it returns false. An error ends this early, and is reported
    /// when the rows are read with [`Table::next_row`].
    pub(crate) fn scan(&self, mut look: impl FnMut(&Record) -> bool) {
        let Ok(mut rows) = self.layout.rows(&self.source) else { return };
        let mut record = Record::default();
        while rows.read(&mut record) == Ok(true) && (self.holds_no_data(&record) || look(&record)) {
        }
    }
}
