//! A table's cells, held whole, so that each column can be judged by all that it holds.

use std::collections::BTreeSet;

use super::description::Description;
use super::listing::BadLine;
use super::scale::grade_rating;
use super::vocabulary::{Level, Vocabulary};
use super::words::visible;
use crate::{ReadError, Table, heading_key};

/// A column is judged by this many of its first cells that hold something.
const CELLS_JUDGED: usize = 40;
const MOST_COLUMNS: usize = 200;
const SIDES: [&[&str]; 2] = [&["blue", "블루"], &["red", "레드"]];
const EMPTY_CELLS: [&str; 7] = ["", "-", "n/a", "na", "null", "none", "없음"];
const YES: &str = "1 true t yes y o v in going attending active confirmed 예 네 참 ㅇ ㅇㅇ 참석 참가 참여 가능 ✓ ✔ ✅ ○ ⭕";
const NO: &str = "0 false f no n x out not nope sorry can't cant absent inactive injured declined 아니오 아니요 거짓 ㄴ ㄴㄴ 불참 불가 ✗ ❌";

pub(super) struct Sheet {
    /// No two are the same. A column with no heading goes by its number.
    pub(super) headings: Vec<String>,
    pub(super) has_header: bool,
    pub(super) rows: Vec<Row>,
    /// The rows that could not be cut into cells.
    pub(super) problems: Vec<BadLine>,
    pub(super) notes: Vec<String>,
}

pub(super) struct Row {
    pub(super) line: u64,
    pub(super) cells: Vec<Cell>,
}

pub(super) struct Cell {
    pub(super) text: String,
    /// The table reads numbers, since it knows the file's decimal mark.
    pub(super) number: Result<Option<f64>, String>,
}

/// What a column's first cells are. Each count is out of `filled`.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) filled: usize,
    pub(super) distinct: usize,
    pub(super) numbers: Vec<f64>,
    pub(super) tiers: usize,
    pub(super) roles: usize,
    pub(super) flags: usize,
    pub(super) divisions: usize,
    pub(super) words: usize,
    pub(super) team_numbers: usize,
}

impl Contents {
    pub(super) fn mostly(&self, count: usize) -> bool {
        2 * count > self.filled
    }

    pub(super) fn is_numbers(&self) -> bool {
        self.mostly(self.numbers.len())
    }

    pub(super) fn highest(&self) -> f64 {
        self.numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }

    /// Row numbers.
    pub(super) fn counts_up(&self) -> bool {
        self.is_numbers()
            && self.numbers.len() > 2
            && self.numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
    }

    pub(super) fn may_be_names(&self) -> bool {
        self.mostly(self.words)
            && self.mostly(self.distinct)
            && !self.mostly(self.tiers)
            && !self.mostly(self.roles)
    }
}

impl Cell {
    pub(super) fn is_filled(&self) -> bool {
        !EMPTY_CELLS.iter().any(|word| word.eq_ignore_ascii_case(&self.text))
    }

    /// The number, also of a form's answer such as `4 - Advanced` or `3 (okay)`.
    pub(super) fn mark(&self) -> Option<f64> {
        let labelled = || {
            let (mark, label) = self.text.split_once([' ', '-', ':', '('])?;
            let is_label = label.contains(char::is_alphabetic) && !label.contains(char::is_numeric);
            mark.trim_end_matches('.')
                .parse::<u8>()
                .ok()
                .filter(|mark| *mark <= 10 && is_label)
                .map(f64::from)
        };
        self.number.clone().ok().flatten().or_else(labelled)
    }

    pub(super) fn flag(&self) -> Option<bool> {
        if ["not sure", "not certain"]
            .iter()
            .any(|start| self.text.to_lowercase().starts_with(start))
        {
            return None;
        }
        let word = self.text.split([',', ' ', '!', '.']).next().unwrap_or_default();
        let is_in = |list: &str| list.split(' ').any(|known| known.eq_ignore_ascii_case(word));
        is_in(YES).then_some(true).or(is_in(NO).then_some(false))
    }
}

impl Sheet {
    /// Takes rows until there are more than `most_rows`.
    pub(super) fn load(
        mut table: Table,
        has_header: bool,
        most_rows: usize,
    ) -> Result<Self, ReadError> {
        if table.headings().len() > MOST_COLUMNS {
            return Err(table.error(format!("a roster has at most {MOST_COLUMNS} columns")));
        }
        let mut headings: Vec<String> = Vec::new();
        for (number, heading) in (1..).zip(table.headings()) {
            let heading = visible(&heading.split_whitespace().collect::<Vec<_>>().join(" "));
            headings.push(match heading.is_empty() {
                true => number.to_string(),
                false if headings.contains(&heading) => format!("{heading} ({number})"),
                false => heading,
            });
        }
        let (mut rows, mut problems): (_, Vec<BadLine>) = (Vec::new(), Vec::new());
        while rows.len() + problems.len() <= most_rows {
            match table.next_row() {
                Ok(None) => break,
                Ok(Some(row)) => {
                    let cell = |column| Cell {
                        text: visible(row.text(column)),
                        number: row.number(column).map_err(|error| error.fault().message.clone()),
                    };
                    rows.push(Row {
                        line: row.line(),
                        cells: (0..headings.len()).map(cell).collect(),
                    });
                }
                Err(error) => {
                    let line = error
                        .line()
                        .filter(|line| problems.last().is_none_or(|last| last.line < *line));
                    let message = error.fault().message.clone();
                    problems.push(BadLine {
                        line: line.ok_or(error)?,
                        text: String::new(),
                        message,
                    });
                }
            }
        }
        // A roster's summary names the encoding, and its notes name no flags of the command.
        let notes = table.notes().into_iter().filter(|note| !note.contains("--encoding")).collect();
        Ok(Self { headings, has_header, rows, problems, notes })
    }

    /// The column under this heading, or else with this number.
    pub(super) fn column(&self, heading: &str) -> Option<usize> {
        let place = |is_same: &dyn Fn(&String) -> bool| self.headings.iter().position(is_same);
        place(&|known| known == heading)
            .or_else(|| place(&|known| heading_key(known) == heading_key(heading)))
            .or_else(|| {
                heading.parse::<usize>().ok()?.checked_sub(1).filter(|at| *at < self.headings.len())
            })
    }

    pub(super) fn filled(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().map(move |row| &row.cells[column]).filter(|cell| cell.is_filled())
    }

    pub(super) fn contents(&self, column: usize, vocabularies: &[Vocabulary]) -> Contents {
        let (mut contents, mut seen) = (Contents::default(), BTreeSet::new());
        for cell in self.filled(column).take(CELLS_JUDGED) {
            let text = cell.text.as_str();
            let level =
                || vocabularies.iter().find_map(|vocabulary| vocabulary.try_level(text)?.ok());
            let number = cell
                .mark()
                .or_else(|| level().filter(|level| !matches!(level, Level::Tier(..)))?.rating());
            let is_read = |is_roles| {
                let is_read = |vocabulary| {
                    Description::of_cell(text, vocabulary, is_roles)
                        .is_ok_and(|read| !read.is_empty())
                };
                number.is_none() && vocabularies.iter().any(is_read)
            };
            let is_numeral = ["I", "II", "III", "IV", "V"].contains(&text);
            contents.filled += 1;
            contents.distinct += usize::from(seen.insert(text));
            contents.numbers.extend(number);
            // `M` and `F` alone are more often a sex than a tier or a role.
            contents.tiers += usize::from(
                text != "M" && is_read(false) || text != "F" && grade_rating(text).is_some(),
            );
            contents.team_numbers += usize::from(team_number(text).is_some());
            contents.roles += usize::from(text != "M" && is_read(true));
            contents.flags += usize::from(cell.flag().is_some());
            contents.divisions +=
                usize::from(is_numeral || number.is_some_and(|n| (1.0..=5.0).contains(&n)));
            let is_address = text.contains('@') && text.contains('.') || text.contains("://");
            let is_time = text.contains(':') && text.starts_with(char::is_numeric);
            contents.words += usize::from(
                number.is_none() && text.contains(char::is_alphabetic) && !is_address && !is_time,
            );
        }
        contents
    }
}

/// `2`, `team 2`, `2팀`, `B` or `red`.
pub(super) fn team_number(text: &str) -> Option<usize> {
    let key = heading_key(text.trim_end_matches(".0"));
    let word = key.trim_start_matches("team").trim_end_matches('팀');
    let letter = match word.as_bytes() {
        [letter @ b'a'..=b'z'] => Some(usize::from(letter - b'a')),
        _ => SIDES.iter().position(|side| side.contains(&word)),
    };
    letter
        .map(|place| place + 1)
        .or(word.parse().ok().filter(|_| !text.trim_end_matches(".0").contains(['.', ',', '-'])))
}
