//! Cells between commas, semicolons, tabs or bars, as the csv crate cuts them.

use std::io::{Chain, Read, Take};

use csv::{ErrorKind, ReaderBuilder, StringRecord, Terminator};
use encoding_rs_io::DecodeReaderBytes;

use super::record::Record;
use crate::ReadError;
use crate::error::unreadable;
use crate::text::{Bytes, Decoded, MAX_LINE_BYTES, Origin};

/// Follows every file, as a blank row. The crate takes an unclosed quote to run to the end, and
/// this is then found in its cell.
const END: &str = "\n\u{1A}\n";

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub(super) separator: u8,
    /// False if rows end in a lone `\r`, as Excel for Mac can save them.
    has_line_feeds: bool,
}

type Input = Take<Chain<DecodeReaderBytes<Bytes, Vec<u8>>, &'static [u8]>>;

pub(super) struct Separated {
    reader: csv::Reader<Input>,
    dialect: Dialect,
    origin: Origin,
    raw: StringRecord,
    last_cell: String,
}

impl Dialect {
    /// Those that a file with this opening may be in. Its header decides between them.
    pub(super) fn candidates(opening: &str) -> impl Iterator<Item = Self> {
        let has_line_feeds = opening.contains('\n') || !opening.contains('\r');
        let used =
            b",;\t|".iter().filter(|mark| **mark == b',' || opening.contains(**mark as char));
        used.map(move |separator| Self { separator: *separator, has_line_feeds })
    }
}

impl Separated {
    pub(super) fn new(Decoded { input, origin }: Decoded, dialect: Dialect) -> Self {
        let reader = ReaderBuilder::new()
            .delimiter(dialect.separator)
            .terminator(if dialect.has_line_feeds {
                Terminator::Any(b'\n')
            } else {
                Terminator::CRLF
            })
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(32 << 10)
            .from_reader(input.chain(END.as_bytes()).take(0));
        Self { reader, dialect, origin, raw: StringRecord::new(), last_cell: String::new() }
    }

    pub(super) fn read(&mut self, record: &mut Record) -> Result<bool, ReadError> {
        let line_before = self.reader.position().line();
        self.reader.get_mut().set_limit(MAX_LINE_BYTES as u64);
        let read = self.reader.read_record(&mut record.cells);
        if self.reader.get_ref().limit() == 0 {
            return Err(self
                .origin
                .too_long(line_before)
                .help("look for a quote that never closes"));
        }
        // A record's own position is that of any empty lines before it, so count back from its end.
        let end = self.reader.position();
        record.line = if self.dialect.has_line_feeds { end.line() - 1 } else { end.record() };
        match read.map_err(csv::Error::into_kind) {
            Ok(true) => {}
            Ok(false) => return Ok(false),
            Err(ErrorKind::Io(error)) => return Err(unreadable(&self.origin.name, error)),
            Err(_) => return Err(self.origin.damage(record.line)),
        }
        let text = record.cells.as_slice();
        if is_tidy(&record.cells, text) {
            return Ok(true);
        }
        // A row from Windows usually needs only its last cell trimmed.
        if let Some(last) = record.cells.iter().next_back().and_then(|cell| cell.strip_suffix('\r'))
            && is_tidy(&record.cells, &text[..text.len() - 1])
        {
            last.clone_into(&mut self.last_cell);
            record.cells.truncate(record.len() - 1);
            record.push(&self.last_cell);
            return Ok(true);
        }
        let is_unclosed = text.ends_with(END);
        if self.dialect.has_line_feeds {
            let breaks = text.bytes().filter(|byte| *byte == b'\n').count() as u64;
            record.line = record.line + u64::from(is_unclosed) - breaks;
        }
        if is_unclosed {
            return Err(self.origin.error(record.line, "a quote opens here and never closes"));
        }
        if self.origin.was_damaged(text) {
            return Err(self.origin.damage(record.line));
        }
        std::mem::swap(&mut self.raw, &mut record.cells);
        self.tidy(record);
        Ok(true)
    }

    /// Trims the cells. To the crate, a quote after a space is text, so such a cell is unquoted here.
    fn tidy(&self, record: &mut Record) {
        record.cells.clear();
        let mut cells = self.raw.iter();
        while let Some(cell) = cells.next() {
            let opened =
                cell.strip_prefix(' ').and_then(|rest| rest.trim_start().strip_prefix('"'));
            let Some(inside) = opened else {
                record.push(cell);
                continue;
            };
            let mut whole = inside.to_owned();
            let mut is_open = inside.matches('"').count() % 2 == 0;
            while is_open && let Some(more) = cells.next() {
                whole.extend([self.dialect.separator as char].into_iter().chain(more.chars()));
                is_open = more.matches('"').count() % 2 == 0;
            }
            match whole.trim_end().strip_suffix('"') {
                Some(text) => record.push(&text.replace("\"\"", "\"")),
                None => record.push(&format!("\"{whole}")),
            }
        }
    }
}

/// Whether `text`, which is the cells run together, is ASCII that needs no trimming or unquoting.
#[inline]
fn is_tidy(cells: &StringRecord, text: &str) -> bool {
    let (lowest, highest) =
        text.bytes().fold((u8::MAX, 0), |(low, high), byte| (low.min(byte), high.max(byte)));
    let is_bare = |cell: &str| !cell.starts_with([' ', '\'']) && !cell.ends_with(' ');
    highest <= b'~' && (lowest > b'\'' || (lowest >= b' ' && cells.iter().all(is_bare)))
}
