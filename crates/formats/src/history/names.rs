//! Cells into players' ids: teammates who share a cell, and names that are merged.

use std::collections::BTreeMap;

use evenmatch_terms::PlayerId;
use foldhash::{HashMap, HashSet};

use super::columns::Columns;
use super::look_alikes::plain;
use super::options::HistoryOptions;
use super::partial_match::no_value;
use super::sample::is_numeric;
use crate::error::quoted;
use crate::{ReadError, Row, heading_key};

/// What people put between teammates. The last two are as usual within one name.
const MARKS: [&str; 7] = ["&", "+", "/", "|", ";", " and ", ","];
/// What stands between the items of a JSON list in its cell.
const LIST_MARK: &str = "|";

pub(super) struct Names {
    /// What stands between teammates. Empty if each cell is one name.
    marks: Vec<String>,
    decoration: Decoration,
    /// The first spelling of each name, by what its spellings have in common.
    merged: Option<HashMap<String, PlayerId>>,
    /// Names that stand for other names.
    pub(super) aliases: BTreeMap<String, String>,
}

/// What stands around a name in its cell.
#[derive(Clone, Copy, PartialEq)]
enum Decoration {
    None,
    /// A list as Python or JSON prints one, such as `['ana', 'bo']`.
    PrintedList,
    /// A score or a rating, as in `Ana (10)`.
    Number,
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
        let marks = match &options.teammates_by {
            None if is_printed_list => vec![","],
            Some(mark) if mark.is_empty() => Vec::new(),
            Some(mark) => vec![mark.as_str()],
            None if of_players.iter().any(|at| columns.table.holds_lists(*at)) => vec![LIST_MARK],
            None => find_marks(columns, of_players, notes),
        };
        let cells = of_players.iter().flat_map(|at| columns.sample.cells(*at));
        let decoration = if is_printed_list {
            Decoration::PrintedList
        } else if let Some(example) = numbered_example(cells) {
            notes.push(format!("the number in a name such as {} is not read", quoted(example)));
            Decoration::Number
        } else {
            Decoration::None
        };
        Self {
            marks: marks.into_iter().map(String::from).collect(),
            decoration,
            merged: options.merge_alike.then(HashMap::default),
            aliases: BTreeMap::new(),
        }
    }

    /// The names in a cell.
    pub(super) fn split<'a>(&'a self, cell: &'a str) -> impl Iterator<Item = &'a str> {
        split(cell, &self.marks).map(|name| self.decoration.strip(name))
    }

    /// Gives `seat` each player in a cell, which must hold one.
    #[inline]
    pub(super) fn each(
        &mut self,
        row: Row<'_>,
        column: usize,
        mut seat: impl FnMut(PlayerId) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let Self { marks, decoration, merged, aliases } = self;
        let mut one = |name: &str| {
            let name = aliases.get(name).map_or(name, String::as_str);
            let id = PlayerId::new(name).map_err(|cause| row.error(column, cause))?;
            seat(match merged {
                Some(first) => first.entry(plain(name)).or_insert(id).clone(),
                None => id,
            })
        };
        match row.text(column) {
            "" => Err(no_value(row, column)),
            cell if marks.is_empty() && *decoration == Decoration::None => one(cell),
            cell => split(cell, marks).try_for_each(|name| one(decoration.strip(name))),
        }
    }
}

impl Decoration {
    fn strip(self, name: &str) -> &str {
        match self {
            Self::None => name.trim(),
            Self::PrintedList => name.trim_matches(['[', ']', '(', ')', '\'', '"', ' ']),
            Self::Number => without_number(name.trim()).unwrap_or(name.trim()),
        }
    }
}

fn split<'a>(cell: &'a str, marks: &'a [String]) -> impl Iterator<Item = &'a str> {
    let mut rest = Some(cell);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let cuts = marks.iter().filter_map(|mark| text.split_once(mark.as_str()));
        let first = cuts.min_by_key(|(name, _)| name.len());
        rest = first.map(|(_, others)| others);
        Some(first.map_or(text, |(name, _)| name))
    })
}

/// `Ana` of `Ana (10)`.
pub(super) fn without_number(cell: &str) -> Option<&str> {
    let (name, number) = cell.strip_suffix(')')?.rsplit_once('(')?;
    Some(name.trim_end()).filter(|name| !name.is_empty() && is_numeric(number))
}

/// A cell such as `Ana (10)`, if most have a number, and most names have several different ones.
/// Otherwise the numbers may tell namesakes apart.
fn numbered_example<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let mut spellings: HashMap<&str, HashSet<&str>> = HashMap::default();
    let numbered = cells.clone().filter_map(|cell| Some((without_number(cell)?, cell)));
    numbered.clone().for_each(|(name, cell)| _ = spellings.entry(name).or_default().insert(cell));
    let changing = spellings.values().filter(|spellings| spellings.len() > 1).count();
    let is_usual = numbered.clone().count() * 2 > cells.count();
    let example = numbered.map(|(_, cell)| cell).next();
    example.filter(|_| is_usual && changing >= 2 && changing * 2 >= spellings.len())
}

/// `Trinidad & Tobago` is one name, so a mark counts only if it is in many cells, and someone is
/// seen with different partners. Anything less gets a note.
fn find_marks(
    columns: &Columns<'_>,
    of_players: &[usize],
    notes: &mut Vec<String>,
) -> Vec<&'static str> {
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
            // Another mark counts too if it stands between players who are known by now.
            let others = cells.iter().filter(|cell| !cell.contains(mark));
            let joins_players = |other: &&str| {
                let is_known = |part: &str| count.contains_key(part.trim());
                others.clone().any(|cell| cell.contains(other) && cell.split(other).all(is_known))
            };
            return [mark].into_iter().chain(MARKS.into_iter().filter(joins_players)).collect();
        }
        // `Ash, Pat` is the usual way to write one name, and so is `Trinidad and Tobago`.
        let is_usual = mark == "," || (mark == " and " && shared.len() * 4 < cells.len());
        let is_chess = of_players.iter().any(|at| heading_key(columns.heading(*at)) == "white");
        let is_plural = mark == "," && has_plural_headings(columns, of_players);
        if !is_usual || (mixed > 0 && !is_chess) || is_plural {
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
        return vec![" "];
    }
    notes.extend(doubt);
    Vec::new()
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
