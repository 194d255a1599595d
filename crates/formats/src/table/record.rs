//! One row's cells, in buffers that the next row reuses.

use csv::StringRecord;
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Default)]
pub(crate) struct Record {
    pub(crate) line: u64,
    pub(super) cells: StringRecord,
}

impl Record {
    pub(super) fn start(&mut self, line: u64) {
        self.line = line;
        self.cells.clear();
    }

    /// Adds a cell, without its padding, and with its accents and Hangul composed.
    pub(super) fn push(&mut self, cell: &str) {
        let cell = without_guard(cell.trim_matches(is_padding));
        if cell.is_ascii() || unicode_normalization::is_nfc(cell) {
            self.cells.push_field(cell);
        } else {
            self.cells.push_field(&cell.nfc().collect::<String>());
        }
    }

    /// Takes a row's filled cells, which come in the order of their columns.
    pub(super) fn fill(&mut self, line: u64, cells: &[(usize, String)]) {
        self.start(line);
        for (column, cell) in cells {
            if *column >= self.len() {
                (self.len()..*column).for_each(|_| self.cells.push_field(""));
                self.push(cell);
            }
        }
    }

    #[inline]
    pub(crate) fn get(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.cells.iter()
    }

    /// Whether it holds nothing, or only Markdown: a block's fence, or the rule under a header.
    pub(super) fn is_blank(&self) -> bool {
        let text = self.cells.as_slice();
        text.bytes().all(|byte| matches!(byte, b'-' | b':'))
            || (self.len() == 1 && text.starts_with("```"))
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
