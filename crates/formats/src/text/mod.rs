//! Bytes into lines of text, whatever their encoding and line ends.

mod guess;

use std::io::Read;
use std::sync::Arc;

use encoding_rs::{Decoder, DecoderResult, EUC_KR, Encoding, WINDOWS_1252};

use crate::ReadError;
use crate::source::{too_large, unreadable};

/// The most bytes in one line.
pub const MAX_LINE_BYTES: usize = 16 << 20;

const CHUNK_BYTES: u64 = 64 << 10;
const NAME_THE_ENCODING: &str = "save it as UTF-8, or name its encoding with --encoding";

/// The lines of a [`Source`](crate::Source), one at a time, in constant memory.
pub struct Lines {
    name: Arc<str>,
    input: Box<dyn Read + Send>,
    limit: u64,
    bytes_read: u64,
    chunk: Vec<u8>,
    stated: Option<&'static Encoding>,
    /// `None` while all has been ASCII, which reads the same in every encoding that we guess.
    decoder: Option<Decoder>,
    text: String,
    unread_from: usize,
    number: u64,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Reading,
    Ended,
    /// The bytes after `text` do not decode. That is reported when their line is reached.
    Damaged(&'static str),
}

impl Lines {
    pub(crate) fn new(
        name: Arc<str>,
        input: Box<dyn Read + Send>,
        limit: u64,
        stated: Option<&'static Encoding>,
    ) -> Self {
        Self {
            name,
            input,
            limit,
            bytes_read: 0,
            chunk: Vec::new(),
            stated,
            decoder: stated.map(Encoding::new_decoder),
            text: String::new(),
            unread_from: 0,
            number: 0,
            state: State::Reading,
        }
    }

    /// The next line, without its `\n`, `\r\n` or `\r`.
    pub fn next_line(&mut self) -> Result<Option<&str>, ReadError> {
        let (length, line_end) = loop {
            let unread = &self.text.as_bytes()[self.unread_from..];
            let more_to_come = self.state == State::Reading;
            match memchr::memchr2(b'\n', b'\r', unread).map(|at| (at, &unread[at..])) {
                Some((at, [b'\r', b'\n', ..])) => break (at, 2),
                Some((_, [b'\r'])) if more_to_come => {}
                Some((at, _)) => break (at, 1),
                None if self.state != State::Ended => {}
                None if unread.is_empty() => return Ok(None),
                None => break (unread.len(), 0),
            }
            if unread.len() > MAX_LINE_BYTES {
                return Err(self.ahead(format!("a line has at most {MAX_LINE_BYTES} bytes")));
            }
            self.decode_more()?;
        };
        let start = self.unread_from;
        self.unread_from += length + line_end;
        self.number += 1;
        Ok(Some(&self.text[start..start + length]))
    }

    /// The number of the last line read, counted from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The encoding's name, if it was guessed and a person should know.
    pub(crate) fn guessed_encoding(&self) -> Option<&'static str> {
        let encoding = self.decoder.as_ref().filter(|_| self.stated.is_none())?.encoding();
        [EUC_KR, WINDOWS_1252].contains(&encoding).then(|| usual_name(encoding))
    }

    /// An error of the last line read.
    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> ReadError {
        ReadError::new(&self.name, cause).at_line(self.number)
    }

    pub(crate) fn into_text(mut self) -> Result<String, ReadError> {
        while self.state == State::Reading {
            self.decode_more()?;
        }
        let text = self.text.replace("\r\n", "\n").replace('\r', "\n");
        if let State::Damaged(encoding) = self.state {
            self.number = text.matches('\n').count() as u64;
            return Err(self.damage(encoding));
        }
        Ok(text)
    }

    fn ahead(&self, cause: impl std::fmt::Display) -> ReadError {
        self.error(cause).at_line(self.number + 1)
    }

    fn damage(&self, encoding: &str) -> ReadError {
        self.ahead(format!("this is not {encoding} text")).help(NAME_THE_ENCODING)
    }

    fn decode_more(&mut self) -> Result<(), ReadError> {
        if let State::Damaged(encoding) = self.state {
            return Err(self.damage(encoding));
        }
        self.text.drain(..std::mem::take(&mut self.unread_from));
        self.chunk.clear();
        let is_opening = self.bytes_read == 0;
        self.read_chunk()?;
        if is_opening && self.decoder.is_none() {
            self.decoder = guess::from_opening(&self.chunk).map(Encoding::new_decoder);
        }
        if self.decoder.is_none() && !self.chunk.is_ascii() {
            // The first such byte may be the chunk's last, so the guess gets a second chunk.
            self.read_chunk()?;
            let encoding = guess::from_sample(&self.chunk, self.state == State::Ended);
            self.decoder = encoding.map(Encoding::new_decoder_without_bom_handling);
        }
        self.decode_chunk();
        Ok(())
    }

    fn read_chunk(&mut self) -> Result<(), ReadError> {
        let read = self.input.by_ref().take(CHUNK_BYTES).read_to_end(&mut self.chunk);
        let count = read.map_err(|error| unreadable(&self.name, error))? as u64;
        self.bytes_read += count;
        if count < CHUNK_BYTES {
            self.state = State::Ended;
        }
        if self.bytes_read > self.limit { Err(too_large(&self.name, self.limit)) } else { Ok(()) }
    }

    fn decode_chunk(&mut self) {
        let Some(decoder) = &mut self.decoder else {
            let ascii = &self.chunk[..Encoding::ascii_valid_up_to(&self.chunk)];
            self.text.push_str(str::from_utf8(ascii).unwrap_or_default());
            if ascii.len() < self.chunk.len() {
                self.state = State::Damaged("UTF-8, UTF-16, CP949 or Windows-1252");
            }
            return;
        };
        // No byte becomes more than three, and a decoder carries over at most one character.
        self.text.reserve(3 * self.chunk.len() + 16);
        let ended = self.state == State::Ended;
        let (result, _) =
            decoder.decode_to_string_without_replacement(&self.chunk, &mut self.text, ended);
        if result != DecoderResult::InputEmpty {
            self.state = State::Damaged(usual_name(decoder.encoding()));
        }
    }
}

fn usual_name(encoding: &'static Encoding) -> &'static str {
    if encoding == EUC_KR { "CP949" } else { encoding.name() }
}
