//! JSON objects as rows: one a line, or all in one list. Their keys are the headings.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::MAX_COLUMNS;
use super::grid::{Grid, GridRow};
use super::record::Record;
use crate::{Lines, ReadError, Source};

pub(super) struct JsonLines {
    pub(super) lines: Lines,
    pub(super) headings: Vec<String>,
}

impl JsonLines {
    /// Every key of the file, sorted. It takes a pass, since any line may bring a new one.
    pub(super) fn headings(source: &Source) -> Result<Vec<String>, ReadError> {
        let mut lines = source.lines()?;
        let mut headings = BTreeSet::new();
        while let Some(cells) = next_object(&mut lines)? {
            headings.extend(cells.into_iter().map(|(key, _)| key));
            if headings.len() > MAX_COLUMNS {
                break;
            }
        }
        Ok(headings.into_iter().collect())
    }

    pub(super) fn read(&mut self, record: &mut Record) -> Result<bool, ReadError> {
        let Some(cells) = next_object(&mut self.lines)? else { return Ok(false) };
        record.start(self.lines.number());
        in_columns(cells, &self.headings).iter().for_each(|(at, cell)| record.place(*at, cell));
        Ok(true)
    }
}

/// A list of objects, under a row of their keys. An object's place in the list stands for its line.
pub(super) fn list(source: &Source) -> Result<Grid, ReadError> {
    let objects: Vec<Map<String, Value>> = serde_json::from_str(&source.text()?)
        .map_err(|error| source.error(format!("this is not a list of JSON objects: {error}")))?;
    let objects: Vec<_> = objects.into_iter().map(cells).collect();
    let keys: BTreeSet<&String> = objects.iter().flatten().map(|(key, _)| key).collect();
    let headings: Vec<String> = keys.into_iter().cloned().collect();
    let header = GridRow { line: 0, cells: headings.iter().cloned().enumerate().collect() };
    let rows = (1..)
        .zip(objects)
        .map(|(line, cells)| GridRow { line, cells: in_columns(cells, &headings) });
    Ok(Grid::new([header].into_iter().chain(rows).collect()))
}

/// Whether a trimmed line is empty, a comment, or the fence of a block copied from a chat.
pub(super) fn holds_no_data(line: &str) -> bool {
    line.is_empty() || ["```", "//", "#"].iter().any(|mark| line.starts_with(mark))
}

fn next_object(lines: &mut Lines) -> Result<Option<Vec<(String, String)>>, ReadError> {
    while let Some(line) = lines.next_line()? {
        let line = line.trim().trim_start_matches('\u{FEFF}');
        if holds_no_data(line) {
            continue;
        }
        return match serde_json::from_str(line) {
            Ok(object) => Ok(Some(cells(object))),
            Err(error) => {
                let cause = error.to_string().replace("line 1 column", "character");
                Err(lines.error(format!("this is not one JSON object: {cause}")))
            }
        };
    }
    Ok(None)
}

/// `{"stats": {"kills": 3}}` gives the cell `stats_kills`.
fn cells(object: Map<String, Value>) -> Vec<(String, String)> {
    let mut flat = Vec::with_capacity(object.len());
    for (key, value) in object {
        match value {
            Value::Object(inner) => {
                flat.extend(
                    inner.into_iter().map(|(sub, value)| (format!("{key}_{sub}"), text(value))),
                );
            }
            value => flat.push((key, text(value))),
        }
    }
    flat
}

fn text(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        Value::Array(items) => items.into_iter().map(text).collect::<Vec<_>>().join("|"),
        other => other.to_string(),
    }
}

fn in_columns(cells: Vec<(String, String)>, headings: &[String]) -> Vec<(usize, String)> {
    let placed = |(key, cell)| Some((headings.binary_search(&key).ok()?, cell));
    let mut cells: Vec<_> = cells.into_iter().filter_map(placed).collect();
    cells.sort_by_key(|(column, _)| *column);
    cells
}
