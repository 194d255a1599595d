//! A table's first rows, which show what its columns hold where their headings leave that open.

use crate::Table;
use crate::table::{Record, is_missing};

pub(super) const MOST_ROWS: usize = 1000;
const MOST_BYTES: usize = 1 << 20;

pub(super) struct Sample(Vec<Record>);

impl Sample {
    pub(super) fn of(table: &Table) -> Self {
        let (mut rows, mut bytes) = (Vec::new(), 0);
        table.scan(|record| {
            bytes += record.iter().map(|cell| cell.len() + 1).sum::<usize>();
            rows.push(record.clone());
            rows.len() < MOST_ROWS && bytes < MOST_BYTES
        });
        Self(rows)
    }

    pub(super) fn rows(&self) -> &[Record] {
        &self.0
    }

    /// The column's cells that hold something.
    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(move |row| row.get(column)).filter(|cell| !is_missing(cell))
    }

    pub(super) fn is_empty(&self, column: usize) -> bool {
        self.cells(column).next().is_none()
    }

    /// Whether over half of the column's filled cells pass the test.
    pub(super) fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        self.cells(column).map(|cell| if test(cell) { 1 } else { -1 }).sum::<i32>() > 0
    }

    /// The runs of rows that agree in all of these columns.
    pub(super) fn runs<'a>(&'a self, key: &'a [usize]) -> impl Iterator<Item = &'a [Record]> {
        self.0.chunk_by(|a, b| key.iter().all(|at| a.get(*at) == b.get(*at)))
    }

    /// Whether two rows share a value in this column.
    pub(super) fn repeats(&self, column: usize) -> bool {
        let mut cells: Vec<&str> = self.cells(column).collect();
        cells.sort_unstable();
        !cells.is_sorted_by(|a, b| a != b)
    }
}

/// Whether a cell holds only digits and the punctuation of numbers and dates.
pub(super) fn is_numeric(cell: &str) -> bool {
    cell.contains(char::is_numeric)
        && cell.chars().all(|letter| letter.is_numeric() || "+-.,:/% ".contains(letter))
}
