//! Bytes into text. chardetng names the encoding, and encoding_rs_io decodes.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::error::{ReadError, unreadable};

/// The most bytes in one line.
pub(crate) const MAX_LINE_BYTES: usize = 16 << 20;

const CHUNK_BYTES: u64 = 4 << 10;
/// The detector skims ASCII, and is shown at most this many chunks of it.
const MOST_CHUNKS: usize = 256;
/// It is slow on anything else, and this many chunks of that are enough.
const NON_ASCII_CHUNKS: usize = 2;

pub(crate) type Bytes = Box<dyn Read + Send>;

/// The encoding of a file that starts with these bytes.
pub(crate) fn detect(mut input: Bytes) -> io::Result<&'static Encoding> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let (mut chunk, mut non_ascii) = (Vec::new(), 0);
    for index in 0..MOST_CHUNKS {
        chunk.clear();
        let is_last = input.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? == 0;
        if let (0, Some((marked, _))) = (index, Encoding::for_bom(&chunk)) {
            return Ok(marked);
        }
        non_ascii += usize::from(detector.feed(&chunk, is_last));
        if is_last || non_ascii == NON_ASCII_CHUNKS {
            break;
        }
    }
    Ok(detector.guess(None, Utf8Detection::Allow))
}

/// The name by which Windows users know an encoding.
pub(crate) fn usual_name(encoding: &'static Encoding) -> &'static str {
    if encoding == EUC_KR { "CP949" } else { encoding.name() }
}

/// A file's text as UTF-8, with the means to report a fault in it.
pub(crate) struct Decoded {
    pub(crate) input: DecodeReaderBytes<Bytes, Vec<u8>>,
    pub(crate) origin: Origin,
}

pub(crate) struct Origin {
    pub(crate) name: Arc<str>,
    encoding: &'static Encoding,
}

impl Decoded {
    pub(crate) fn new(name: Arc<str>, input: Bytes, encoding: &'static Encoding) -> Self {
        // UTF-8 passes through as it is, so that whoever reads it finds any damage.
        let input = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding).filter(|encoding| *encoding != UTF_8))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input);
        Self { input, origin: Origin { name, encoding } }
    }
}

impl Origin {
    /// Whether the decoder met bytes that stand for no character.
    pub(crate) fn was_damaged(&self, text: &str) -> bool {
        self.encoding != UTF_8 && text.contains(char::REPLACEMENT_CHARACTER)
    }

    pub(crate) fn damage(&self, line: u64) -> ReadError {
        self.error(line, format!("this is not {} text", usual_name(self.encoding)))
            .help("save it as UTF-8, or name its encoding with --encoding")
    }

    pub(crate) fn too_long(&self, line: u64) -> ReadError {
        self.error(line, format!("a line has at most {MAX_LINE_BYTES} bytes"))
    }

    pub(crate) fn error(&self, line: u64, cause: impl std::fmt::Display) -> ReadError {
        ReadError::new(&self.name, cause).at_line(line)
    }
}

/// The lines of a [`Source`](crate::Source), one at a time, in constant memory.
pub struct Lines {
    input: BufReader<DecodeReaderBytes<Bytes, Vec<u8>>>,
    origin: Origin,
    longest: usize,
    line: Vec<u8>,
    number: u64,
}

impl Lines {
    pub(crate) fn new(Decoded { input, origin }: Decoded, longest: usize) -> Self {
        let input = BufReader::with_capacity(64 << 10, input);
        Self { input, origin, longest, line: Vec::new(), number: 0 }
    }

    /// The next line, without its `\n` or `\r\n`.
    pub fn next_line(&mut self) -> Result<Option<&str>, ReadError> {
        self.line.clear();
        let read =
            (&mut self.input).take(self.longest as u64 + 1).read_until(b'\n', &mut self.line);
        if read.map_err(|error| unreadable(&self.origin.name, error))? == 0 {
            return Ok(None);
        }
        self.number += 1;
        if self.line.len() > self.longest {
            return Err(self.origin.too_long(self.number));
        }
        // Files that were joined end to end keep a byte order mark at each seam.
        match UTF_8.decode_with_bom_removal(&self.line) {
            (Cow::Borrowed(line), false) if !self.origin.was_damaged(line) => {
                Ok(line.lines().next().or(Some("")))
            }
            _ => Err(self.origin.damage(self.number)),
        }
    }

    /// The number of the last line read, counted from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// An error of the last line read.
    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> ReadError {
        self.origin.error(self.number, cause)
    }

    pub(crate) fn into_text(mut self) -> Result<String, ReadError> {
        let mut text = String::new();
        while let Some(line) = self.next_line()? {
            text.push_str(line);
            if self.line.ends_with(b"\n") {
                text.push('\n');
            }
        }
        Ok(text.replace('\r', "\n"))
    }
}
