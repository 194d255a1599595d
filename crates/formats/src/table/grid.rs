//! A table that is held in memory.

use std::sync::Arc;

use super::record::Record;

/// Only cells that hold something are kept, since a sheet may have one in its far corner.
#[derive(Clone, Debug)]
pub(crate) struct Grid(Arc<[GridRow]>);

#[derive(Debug)]
pub(super) struct GridRow {
    pub(super) line: u64,
    pub(super) cells: Vec<(usize, String)>,
}

impl Grid {
    pub(super) fn new(rows: Vec<GridRow>) -> Self {
        Self(rows.into())
    }

    pub(crate) fn from_rows(rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let numbered = (1..).zip(rows).map(|(line, cells)| GridRow {
            line,
            cells: cells.into_iter().enumerate().filter(|(_, cell)| !cell.is_empty()).collect(),
        });
        Self(numbered.collect())
    }

    pub(super) fn read(&self, index: usize, record: &mut Record) -> bool {
        let Some(row) = self.0.get(index) else { return false };
        record.start(row.line);
        row.cells.iter().for_each(|(column, cell)| record.place(*column, cell));
        true
    }
}
