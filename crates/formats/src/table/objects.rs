//! Rows that name their own cells, as JSON objects and PGN games do. Their keys are the headings.

use std::collections::BTreeSet;

use super::MAX_COLUMNS;
use super::record::Record;
use crate::{Lines, ReadError, Source};

#[derive(Default)]
pub(super) struct Object {
    pub(super) line: u64,
    pub(super) cells: Vec<(String, String)>,
    /// The keys whose cells were lists.
    pub(super) lists: Vec<String>,
}

/// Reads a file's next object.
pub(super) type NextObject = fn(&mut Lines) -> Result<Option<Object>, ReadError>;

/// The keys of some objects. Past the limit on columns, no more are kept.
#[derive(Default)]
pub(super) struct Keys {
    pub(super) all: BTreeSet<String>,
    pub(super) lists: BTreeSet<String>,
}

pub(super) struct Objects {
    pub(super) lines: Lines,
    pub(super) next: NextObject,
    /// Sorted.
    pub(super) headings: Vec<String>,
}

impl Keys {
    /// Every key of the file. It takes a pass, since any object may bring a new one.
    pub(super) fn of(source: &Source, next: NextObject) -> Result<Self, ReadError> {
        let (mut lines, mut keys) = (source.lines()?, Self::default());
        while let Some(object) = next(&mut lines)? {
            keys.add(&object);
        }
        Ok(keys)
    }

    pub(super) fn add(&mut self, object: &Object) {
        let all = object.cells.iter().map(|(key, _)| key);
        all.for_each(|key| keep(&mut self.all, key));
        object.lists.iter().for_each(|key| keep(&mut self.lists, key));
    }
}

fn keep(keys: &mut BTreeSet<String>, key: &str) {
    if keys.len() <= MAX_COLUMNS && !keys.contains(key) {
        keys.insert(key.into());
    }
}

impl Object {
    /// Its cells by their places among the sorted `headings`.
    pub(super) fn in_columns(self, headings: &[String]) -> Vec<(usize, String)> {
        let placed = |(key, cell)| Some((headings.binary_search(&key).ok()?, cell));
        let mut cells: Vec<_> = self.cells.into_iter().filter_map(placed).collect();
        cells.sort_by_key(|(column, _)| *column);
        cells
    }
}

impl Objects {
    pub(super) fn read(&mut self, record: &mut Record) -> Result<bool, ReadError> {
        let Some(object) = (self.next)(&mut self.lines)? else { return Ok(false) };
        record.fill(object.line, &object.in_columns(&self.headings));
        Ok(true)
    }
}
