//! One row's cells, in buffers that the next row reuses.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

#[derive(Default)]
pub(super) struct Record {
    pub(super) line: u64,
    text: String,
    cells: Vec<Range<usize>>,
}

impl Record {
    pub(super) fn start(&mut self, line: u64) {
        self.line = line;
        self.text.clear();
        self.cells.clear();
    }

    /// Adds a cell, without its padding, and with its accents and Hangul composed.
    pub(super) fn push(&mut self, cell: &str) {
        let cell = without_guard(cell.trim_matches(is_padding));
        let start = self.text.len();
        if cell.is_ascii() {
            self.text.push_str(cell);
        } else {
            self.text.extend(cell.nfc());
        }
        self.cells.push(start..self.text.len());
    }

    /// Takes a whole line at once, if nothing in it needs more than cutting. Most lines don't.
    pub(super) fn take_plain(&mut self, line: &str, separator: u8) -> bool {
        let mut start = 0;
        for (at, byte) in line.bytes().enumerate() {
            if byte == separator {
                self.cells.push(start..at);
                start = at + 1;
            } else if !(b'('..=b'~').contains(&byte) {
                self.cells.clear();
                return false;
            }
        }
        self.cells.push(start..line.len());
        self.text.push_str(line);
        true
    }

    /// Adds a cell at `column`, after as many empty ones as that takes.
    pub(super) fn place(&mut self, column: usize, cell: &str) {
        self.cells.resize(column, 0..0);
        self.push(cell);
    }

    #[inline]
    pub(super) fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |range| &self.text[range.clone()])
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|column| self.get(column))
    }

    /// Whether it holds nothing, or only the fence of a block copied from a chat.
    pub(super) fn is_blank(&self) -> bool {
        self.cells.iter().all(Range::is_empty) || (self.len() == 1 && self.text.starts_with("```"))
    }
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(letter, '\0' | '\u{1A}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
        || matches!(letter, '\u{2066}'..='\u{2069}')
}

/// Undoes what [`CsvWriter`](crate::CsvWriter) does to text that looks like a formula.
fn without_guard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| crate::writer::needs_guard(rest)).unwrap_or(cell)
}
