//! Cells between commas, semicolons or tabs.
//!
//! The csv crate is not used here: it lets an unclosed quote swallow the rest of a file without an
//! error, keeps quotes that follow a space, and miscounts lines after an empty one.

use super::record::Record;
use crate::{Lines, MAX_LINE_BYTES, ReadError};

pub(super) const SEPARATORS: [u8; 3] = *b",;\t";

pub(super) struct Separated {
    pub(super) lines: Lines,
    pub(super) separator: u8,
}

impl Separated {
    pub(super) fn read(&mut self, record: &mut Record) -> Result<bool, ReadError> {
        record.start(self.lines.number() + 1);
        let Some(line) = self.lines.next_line()? else { return Ok(false) };
        if record.take_plain(line, self.separator) {
            return Ok(true);
        }
        let mut open = split(line, self.separator, None, record);
        while let Some(cell) = open {
            let line = self.lines.next_line()?.filter(|_| cell.len() < MAX_LINE_BYTES);
            let Some(line) = line else {
                let error = self.lines.error("a quote opens here and never closes");
                return Err(error.at_line(record.line));
            };
            open = split(line, self.separator, Some(cell + "\n"), record);
        }
        Ok(true)
    }
}

/// Adds a line's cells to `record`. `open` and the result are a quoted cell that a line ends in.
pub(super) fn split(
    mut rest: &str,
    separator: u8,
    mut open: Option<String>,
    record: &mut Record,
) -> Option<String> {
    loop {
        if let (None, Some(inside)) = (&open, rest.trim_start_matches(' ').strip_prefix('"')) {
            (open, rest) = (Some(String::new()), inside);
        }
        if let Some(cell) = &mut open {
            match unquote(rest, cell) {
                Some(after) => rest = after,
                None => return open,
            }
        }
        let end = rest.bytes().position(|byte| byte == separator);
        let bare = &rest[..end.unwrap_or(rest.len())];
        match open.take() {
            Some(cell) => record.push(&(cell + bare)),
            None => record.push(bare),
        }
        rest = &rest[end? + 1..];
    }
}

/// Moves quoted text into `cell`, and gives what follows the closing quote if there is one.
fn unquote<'a>(mut rest: &'a str, cell: &mut String) -> Option<&'a str> {
    while let Some((text, after)) = rest.split_once('"') {
        cell.push_str(text);
        let Some(after_pair) = after.strip_prefix('"') else { return Some(after) };
        cell.push('"');
        rest = after_pair;
    }
    cell.push_str(rest);
    None
}
