//! A `winner` or `result` cell: a name, a side, a side's number, a word or a score.

use std::collections::BTreeSet;

use super::columns::Columns;
use super::heading::{AWAY, Content, Family, HOME, Heading, Side};
use super::look_alikes::look_alike;
use super::names::Names;
use super::outcome::{self, WON};
use super::side_columns::{SideColumns, unknown_teams};
use super::{sample, score};
use crate::table::{flag, is_missing};
use crate::{ReadError, heading_key};

/// What may stand between the winners' names in a cell.
const JOINERS: [char; 4] = ['&', '+', '/', ','];
const MOST_WORDS_KEPT: usize = 8;

/// What one cell says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ResultCell {
    Empty,
    Unplayed,
    Draw,
    /// The side at this place won.
    Winner(usize),
    Scores([f64; 2]),
    Unknown,
}

pub(super) struct VerdictColumn {
    pub(super) at: usize,
    /// Whether `win` and `yes` speak of the first side. Under `winner` they could of either.
    is_first_sides: bool,
    pub(super) numbers: Numbers,
    /// The column's usual words, such as `H` and `draw`, so that each is worked out only once.
    words: Vec<(String, ResultCell)>,
}

/// What a bare number means in the column.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbers {
    /// A player's id, or 0 for a draw.
    Ids,
    /// The winning side, from 1. Between two sides, 0 is a draw.
    Sides,
    /// The first side's share: 1, 0.5 or 0.
    Share,
    /// The first side's result: 1, 0 or -1.
    Sign,
    /// They could be read in ways that disagree.
    Ambiguous,
}

impl VerdictColumn {
    pub(super) fn new(
        columns: &Columns<'_>,
        at: usize,
        is_first_sides: bool,
        sides: &[SideColumns],
    ) -> Result<Self, ReadError> {
        let mut column = Self { at, is_first_sides, numbers: Numbers::Ids, words: Vec::new() };
        let cells: BTreeSet<&str> = columns.sample.cells(at).collect();
        let words = cells.into_iter().map(|cell| (cell.to_owned(), column.of_word(cell, sides)));
        let words = words.filter(|(_, verdict)| *verdict != ResultCell::Unknown);
        column.words = words.take(MOST_WORDS_KEPT).collect();
        if !columns.sample.cells(at).any(|cell| whole(cell).is_some()) {
            column.numbers = if is_first_sides { Numbers::Share } else { Numbers::Ids };
            return Ok(column);
        }
        // One late 0 or 2 can change what all the others mean, so this reads on while that is so.
        // Once the meaning is settled, a number that does not fit it is refused on its own row.
        let mut rows = 0;
        let (mut seen, mut ids, mut others) = (BTreeSet::new(), 0_u64, 0_u64);
        columns.table.scan(|row| {
            if let Some(number) = whole(row.get(at)) {
                seen.insert(number.clamp(-2, 1000));
                let mut names = sides.iter().flat_map(SideColumns::names);
                let is_id = names.any(|name| whole(row.get(name)) == Some(number));
                *(if is_id { &mut ids } else { &mut others }) += u64::from(is_id || number != 0);
            }
            rows += 1;
            let has_ids = ids > 0 && seen.last() > Some(&(sides.len() as i64));
            let has_both_results = seen.len() > 1 && (!is_first_sides || seen.first() < Some(&1));
            !(has_ids || (rows >= sample::MOST_ROWS && sides.len() == 2 && has_both_results))
        });
        let (lowest, highest) = (seen.first().copied(), seen.last().copied());
        let (lowest, highest) = (lowest.unwrap_or(1), highest.unwrap_or(1));
        column.numbers = match (lowest, highest) {
            _ if ids > 0
                && (others == 0 || highest > sides.len() as i64)
                && !(is_first_sides && highest <= 1) =>
            {
                Numbers::Ids
            }
            (1.., ..=2) if sides.len() >= 4 && highest == 2 => {
                return Err(unknown_teams(sides, columns));
            }
            (-1, ..=1) if is_first_sides => Numbers::Sign,
            (0.., ..=1) if is_first_sides => Numbers::Share,
            (1.., _) => Numbers::Sides,
            (0, 2) if !is_first_sides && sides.len() == 2 => Numbers::Sides,
            _ => Numbers::Ambiguous,
        };
        Ok(column)
    }

    /// What its numbers mean, in words for the user.
    pub(super) fn convention(&self, columns: &Columns<'_>) -> &'static str {
        match self.numbers {
            _ if !columns.sample.cells(self.at).any(|cell| whole(cell).is_some()) => "",
            Numbers::Sides => " (the winning side's number)",
            Numbers::Share => " (1 if the first side won, 0 if it lost)",
            Numbers::Sign => " (1 if the first side won, -1 if it lost)",
            Numbers::Ids => " (the winner's id, or 0 for a draw)",
            Numbers::Ambiguous => "",
        }
    }

    /// What the row's cell says. `cell` gives the row's text in a column.
    pub(super) fn read<'a>(
        &self,
        cell: impl Fn(usize) -> &'a str,
        sides: &[SideColumns],
        names: &Names,
    ) -> ResultCell {
        let text = cell(self.at);
        if let Some(number) = whole(text) {
            return self.of_number(number, sides, cell);
        }
        let only = |is_named: &dyn Fn(&SideColumns) -> bool| {
            let mut named = (0..sides.len()).filter(|place| is_named(&sides[*place]));
            named.next().filter(|_| named.next().is_none()).map(ResultCell::Winner)
        };
        if text.is_empty() {
            return ResultCell::Empty;
        }
        if let Some(winner) = only(&|side| side.names().any(|at| cell(at) == text)) {
            return winner;
        }
        if is_missing(text) {
            return ResultCell::Empty;
        }
        if let Some(scores) = score::pair(text).filter(|_| sides.len() == 2) {
            return ResultCell::Scores(scores);
        }
        let has_all = |side: &SideColumns| {
            let has = |name: &str| {
                side.names().any(|at| names.split(cell(at)).any(|own| look_alike(own, name)))
            };
            let has_each = |name: &str| name.contains(JOINERS) && name.split(JOINERS).all(has);
            names.split(text).all(|name| has(name) || has_each(name))
        };
        only(&has_all).unwrap_or_else(|| match self.words.iter().find(|(word, _)| word == text) {
            Some((_, verdict)) => *verdict,
            None => self.of_word(text, sides),
        })
    }

    fn of_number<'a>(
        &self,
        number: i64,
        sides: &[SideColumns],
        cell: impl Fn(usize) -> &'a str,
    ) -> ResultCell {
        let has_id = |side: &SideColumns| side.names().any(|at| whole(cell(at)) == Some(number));
        match (self.numbers, number, sides.len()) {
            (Numbers::Ids, ..) => {
                let nobody = if number == 0 { ResultCell::Draw } else { ResultCell::Unknown };
                sides.iter().position(has_id).map_or(nobody, ResultCell::Winner)
            }
            (Numbers::Sides, 0, 2) | (Numbers::Sign, 0, 2) => ResultCell::Draw,
            (Numbers::Sides, 1.., count) if number as usize <= count => {
                ResultCell::Winner(number as usize - 1)
            }
            (Numbers::Share | Numbers::Sign, 1, 2) => ResultCell::Winner(0),
            (Numbers::Share, 0, 2) | (Numbers::Sign, -1, 2) => ResultCell::Winner(1),
            _ => ResultCell::Unknown,
        }
    }

    fn of_word(&self, text: &str, sides: &[SideColumns]) -> ResultCell {
        let word = heading_key(text);
        let (family, is_two) = (sides[0].side.0, sides.len() == 2);
        let place_of = |side| sides.iter().position(|own| own.side == side);
        let named = match (family, word.as_str()) {
            (Family::HomeAway, "h") => place_of(HOME),
            (Family::HomeAway, "a") => place_of(AWAY),
            // In a game of white and black, `B` is black, and `W` is white as much as a win.
            (Family::Colour, "w") => place_of(Side(Family::Colour, 1)),
            (Family::Colour, "b") => {
                place_of(Side(Family::Colour, 2)).or(place_of(Side(Family::Colour, 4)))
            }
            (Family::Colour, "r") => place_of(Side(Family::Colour, 3)),
            (Family::OwnAndOpponent, "opponent") => Some(1),
            (Family::Outcome | Family::OwnAndOpponent, _) => None,
            _ => Heading::of(word.strip_suffix("wins").unwrap_or(&word))
                .filter(|part| matches!(part.content, Content::Name | Content::Won))
                .filter(|part| is_two || !part.is_team)
                .and_then(|part| place_of(part.side)),
        };
        // In `W 3-1`, the word says who won.
        let lead = text.split_once(' ').filter(|(_, rest)| score::pair(rest).is_some());
        let text = lead.map_or(text, |(word, _)| word.trim_end_matches(','));
        let is_draw = outcome::is_tie(text) || matches!(text, "x" | "X" | "=");
        match (named, outcome::of_result(text)) {
            (Some(place), _) => ResultCell::Winner(place),
            _ if is_draw => ResultCell::Draw,
            (_, Some(rank)) if self.is_first_sides && is_two => {
                ResultCell::Winner(usize::from(rank != WON))
            }
            _ if flag(text).is_none() && outcome::is_unplayed(text) => ResultCell::Unplayed,
            _ => ResultCell::Unknown,
        }
    }
}

impl SideColumns {
    /// The columns by which the side may be called.
    fn names(&self) -> impl Iterator<Item = usize> {
        self.players.iter().map(|(at, _)| *at).chain(self.labels.iter().copied())
    }
}

/// Data frames write whole numbers as `2.0`.
fn whole(text: &str) -> Option<i64> {
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}
