//! A table that is held in memory.

use std::sync::Arc;

/// Only cells that hold something are kept, since a sheet may have one in its far corner.
#[derive(Clone, Debug)]
pub(crate) struct Grid(Arc<[GridRow]>);

#[derive(Debug)]
pub(crate) struct GridRow {
    pub(crate) line: u64,
    pub(crate) cells: Vec<(usize, String)>,
}

impl Grid {
    pub(crate) fn new(rows: Vec<GridRow>) -> Self {
        Self(rows.into())
    }

    pub(crate) fn from_rows(rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let numbered = (1..).zip(rows).map(|(line, cells)| GridRow {
            line,
            cells: cells.into_iter().enumerate().filter(|(_, cell)| !cell.is_empty()).collect(),
        });
        Self(numbered.collect())
    }

    pub(crate) fn row(&self, index: usize) -> Option<&GridRow> {
        self.0.get(index)
    }
}
