//! Cells into players' ids: teammates who share a cell, and names that are merged.

use std::collections::BTreeMap;

use evenmatch_terms::PlayerId;
use foldhash::{HashMap, HashSet};

use super::columns::Columns;
use super::look_alikes::plain;
use super::options::HistoryOptions;
use super::partial_match::no_value;
use crate::error::quoted;
use crate::{ReadError, Row};

/// What people put between teammates. The last two are as usual within one name.
const MARKS: [&str; 7] = ["&", "+", "/", "|", ";", " and ", ","];
/// What stands between the items of a JSON list in its cell.
const LIST_MARK: &str = "|";

pub(super) struct Names {
    mark: Option<String>,
    /// Whether a cell is a list as Python or JSON prints one, such as `['ana', 'bo']`.
    is_printed_list: bool,
    /// The first spelling of each name, by what its spellings have in common.
    merged: Option<HashMap<String, PlayerId>>,
    /// Names that stand for other names.
    pub(super) aliases: BTreeMap<String, String>,
}

impl Names {
    /// Finds whether the cells of these columns hold teammates.
    pub(super) fn new(
        columns: &Columns<'_>,
        of_players: &[usize],
        options: &HistoryOptions,
        notes: &mut Vec<String>,
    ) -> Self {
        let is_printed = |cell: &str| {
            ["['", "[\"", "('"].iter().any(|start| cell.starts_with(start))
                && cell.ends_with([']', ')'])
        };
        let is_printed_list = options.teammates_by.is_none()
            && of_players.iter().any(|at| columns.sample.mostly(*at, is_printed));
        let mark = match &options.teammates_by {
            None if is_printed_list => Some(",".into()),
            Some(mark) => Some(mark.clone()).filter(|mark| !mark.is_empty()),
            None if of_players.iter().any(|at| columns.table.holds_lists(*at)) => {
                Some(LIST_MARK.into())
            }
            None => find_mark(columns, of_players, notes).map(String::from),
        };
        Self {
            mark,
            is_printed_list,
            merged: options.merge_alike.then(HashMap::default),
            aliases: BTreeMap::new(),
        }
    }

    /// The names in a cell.
    pub(super) fn split<'a>(&'a self, cell: &'a str) -> impl Iterator<Item = &'a str> {
        let mut rest = Some(cell);
        std::iter::from_fn(move || {
            let text = rest.take()?;
            let parts = self.mark.as_deref().and_then(|mark| text.split_once(mark));
            rest = parts.map(|(_, others)| others);
            Some(bare(parts.map_or(text, |(name, _)| name), self.is_printed_list))
        })
    }

    /// Gives `seat` each player in a cell, which must hold one.
    #[inline]
    pub(super) fn each(
        &mut self,
        row: Row<'_>,
        column: usize,
        mut seat: impl FnMut(PlayerId) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let Self { mark, is_printed_list, merged, aliases } = self;
        let mut one = |name: &str| {
            let name = aliases.get(name).map_or(name, String::as_str);
            let id = PlayerId::new(name).map_err(|cause| row.error(column, cause))?;
            seat(match merged {
                Some(first) => first.entry(plain(name)).or_insert(id).clone(),
                None => id,
            })
        };
        match (row.text(column), mark) {
            ("", _) => Err(no_value(row, column)),
            (cell, None) => one(cell),
            (cell, Some(mark)) => {
                cell.split(mark.as_str()).try_for_each(|name| one(bare(name, *is_printed_list)))
            }
        }
    }
}

fn bare(name: &str, is_in_printed_list: bool) -> &str {
    match is_in_printed_list {
        true => name.trim_matches(['[', ']', '(', ')', '\'', '"', ' ']),
        false => name.trim(),
    }
}

/// `Trinidad & Tobago` is one name, so a mark counts only if it is in many cells, and someone is
/// seen with different partners. Anything less gets a note.
fn find_mark(
    columns: &Columns<'_>,
    of_players: &[usize],
    notes: &mut Vec<String>,
) -> Option<&'static str> {
    let mut seen = HashSet::default();
    let cells = of_players.iter().flat_map(|column| columns.sample.cells(*column));
    let cells: Vec<&str> = cells.filter(|cell| seen.insert(*cell)).collect();
    let mut doubt = None;
    for mark in MARKS {
        let parts = |cell| str::split(cell, mark).map(str::trim);
        let shared = cells.iter().copied().filter(|cell| cell.contains(mark));
        let shared: Vec<&str> =
            shared.filter(|cell| parts(cell).all(|part| !part.is_empty())).collect();
        let Some(example) = shared.first().map(|cell| quoted(cell)) else { continue };
        let mut count: HashMap<&str, usize> = HashMap::default();
        cells
            .iter()
            .flat_map(|cell| parts(cell))
            .for_each(|part| *count.entry(part).or_default() += 1);
        let mixed = shared.iter().filter(|cell| parts(cell).all(|part| count[part] > 1)).count();
        let is_certain = shared.len() * 4 >= cells.len()
            && mixed * 2 >= shared.len()
            && (mark != "," || has_plural_headings(columns, of_players));
        if is_certain {
            notes.push(format!(
                "a cell such as {example} is read as teammates (--teammates-by '' keeps it one name)"
            ));
            return Some(mark);
        }
        // `Ash, Pat` is the usual way to write one name, and so is `Trinidad and Tobago`.
        let is_usual = mark == "," || (mark == " and " && shared.len() * 4 < cells.len());
        if !is_usual || mixed > 0 || (mark == "," && has_plural_headings(columns, of_players)) {
            doubt = doubt.or(Some(format!(
                "{example} is read as one player (for teammates, pass --teammates-by '{mark}')"
            )));
        }
    }
    if has_plural_headings(columns, of_players) && are_spaced_teams(&cells) {
        let example = quoted(cells[0]);
        notes.push(format!(
            "a cell such as {example} is read as teammates (--teammates-by '' keeps it one name)"
        ));
        return Some(" ");
    }
    notes.extend(doubt);
    None
}

/// Clubs' names share a word now and then. In line-ups, every word is in several of them.
fn are_spaced_teams(cells: &[&str]) -> bool {
    let mut count: HashMap<&str, usize> = HashMap::default();
    let words = cells.iter().flat_map(|cell| cell.split(' '));
    words.for_each(|word| *count.entry(word).or_default() += 1);
    cells.len() >= 4
        && cells.iter().all(|cell| cell.contains(' '))
        && count.iter().all(|(word, cells)| word.len() > 1 && *cells > 1)
}

fn has_plural_headings(columns: &Columns<'_>, of_players: &[usize]) -> bool {
    of_players.iter().all(|column| {
        let heading = columns.heading(*column).to_lowercase();
        ["team", "ers", "팀"].iter().any(|word| heading.contains(word))
    })
}
