//! Where a file's content comes from. A source can be read more than once.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use flate2::read::MultiGzDecoder;

use crate::error::{ReadError, too_large, unreadable};
use crate::grid::Grid;
use crate::text::{self, Bytes, Decoded, Lines, MAX_LINE_BYTES};

/// The most bytes that a file may unpack to, unless [`Source::with_limit`] says otherwise.
const MAX_UNPACKED_BYTES: u64 = 64 << 30;

/// The most bytes that are held in memory at once: a pipe, a workbook, or a whole text.
const MAX_HELD_BYTES: u64 = 1 << 30;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// A file, an upload, or rows in memory. Cloning one is cheap.
///
/// ```
/// use evenmatch_formats::Source;
///
/// let saved_by_notepad = b"\xff\xfeh\0i\0".to_vec();
/// assert_eq!(Source::bytes("note.txt", saved_by_notepad).text()?, "hi");
/// # Ok::<(), evenmatch_formats::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Source {
    name: Arc<str>,
    content: Content,
    limit: u64,
    encoding: Option<&'static Encoding>,
    detected: Arc<OnceLock<&'static Encoding>>,
}

#[derive(Clone, Debug)]
enum Content {
    File(PathBuf),
    Bytes(Arc<[u8]>),
    Rows(Grid),
}

impl Source {
    /// A file, or standard input for `-`. A pipe is read into memory now; a file, when needed.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Self::drain("standard input", io::stdin().lock());
        }
        let name = path.display().to_string();
        let failed = |error| ReadError::new(&name, error);
        let file = File::open(path).map_err(failed)?;
        match file.metadata().map_err(failed)? {
            about if about.is_dir() => Err(ReadError::new(&name, "this is a folder, not a file")),
            about if about.is_file() => Ok(Self::new(&name, Content::File(path.into()))),
            _ => Self::drain(&name, file),
        }
    }

    /// A file's bytes. `name` stands for it in messages.
    pub fn bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(name, Content::Bytes(bytes.into().into()))
    }

    /// A table that is already in cells, with its header as the first row.
    pub fn rows(name: &str, rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self::new(name, Content::Rows(Grid::from_rows(rows)))
    }

    /// Refuses content that unpacks to more than `bytes`.
    #[must_use]
    pub fn with_limit(self, bytes: u64) -> Self {
        Self { limit: bytes, ..self }
    }

    /// Reads text in the encoding of this name, such as `cp949` or `shift_jis`, without guessing.
    pub fn with_encoding(self, label: &str) -> Result<Self, ReadError> {
        // The WHATWG labels, which encoding_rs knows, lack the names that Windows users know.
        let standard = match label.to_ascii_lowercase().as_str() {
            "cp949" | "ms949" => "euc-kr",
            "cp932" => "shift_jis",
            "cp936" => "gbk",
            "cp950" => "big5",
            _ => label,
        };
        match Encoding::for_label_no_replacement(standard.as_bytes()) {
            None => Err(self
                .error(format!("`{label}` is not an encoding"))
                .help("try utf-8, utf-16le, cp949, shift_jis, gbk or windows-1252")),
            encoding => Ok(Self { encoding, ..self }),
        }
    }

    /// What stands for it in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text line by line, unpacked and decoded as it is read.
    pub fn lines(&self) -> Result<Lines, ReadError> {
        Ok(Lines::new(self.decoded()?, MAX_LINE_BYTES))
    }

    /// The whole text, unpacked and decoded, with `\n` between its lines.
    pub fn text(&self) -> Result<String, ReadError> {
        let held = self.clone().with_limit(self.held_limit());
        Lines::new(held.decoded()?, MAX_HELD_BYTES as usize).into_text()
    }

    /// Whether it is a spreadsheet program's own file, and so has no text.
    pub(crate) fn is_workbook(&self) -> Result<bool, ReadError> {
        Ok(self.grid().is_none() && self.first_bytes(4, self.unpacked()?)? == b"PK\x03\x04")
    }

    pub(crate) fn decoded(&self) -> Result<Decoded, ReadError> {
        let encoding = match self.encoding.or(self.detected.get().copied()) {
            Some(known) => known,
            None => {
                let found =
                    text::detect(self.unpacked()?).map_err(|e| unreadable(&self.name, e))?;
                self.detected.get_or_init(|| found)
            }
        };
        Ok(Decoded::new(self.name.clone(), self.unpacked()?, encoding))
    }

    /// The encoding's name, once it has been guessed, unless the file itself left no doubt.
    pub(crate) fn guessed_encoding(&self) -> Option<&'static str> {
        let guess = *self.detected.get().filter(|_| self.encoding.is_none())?;
        (![UTF_8, UTF_16LE, UTF_16BE].contains(&guess)).then(|| text::usual_name(guess))
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        match &self.content {
            Content::Rows(grid) => Some(grid),
            _ => None,
        }
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> ReadError {
        ReadError::new(&self.name, cause)
    }

    pub(crate) fn held_limit(&self) -> u64 {
        self.limit.min(MAX_HELD_BYTES)
    }

    pub(crate) fn all_bytes(&self) -> Result<Vec<u8>, ReadError> {
        read_within(&self.name, self.unpacked()?, self.held_limit())
    }

    fn new(name: &str, content: Content) -> Self {
        let (limit, detected) = (MAX_UNPACKED_BYTES, Arc::default());
        Self { name: name.into(), content, limit, encoding: None, detected }
    }

    fn drain(name: &str, pipe: impl Read) -> Result<Self, ReadError> {
        Ok(Self::bytes(name, read_within(name, pipe, MAX_HELD_BYTES)?))
    }

    fn unpacked(&self) -> Result<Bytes, ReadError> {
        let mut stored: Bytes = match &self.content {
            Content::File(path) => Box::new(File::open(path).map_err(|error| self.error(error))?),
            Content::Bytes(bytes) => Box::new(Cursor::new(bytes.clone())),
            Content::Rows(_) => return Err(self.error("expected text, not rows")),
        };
        let magic = self.first_bytes(2, &mut stored)?;
        let is_gzip = magic == GZIP_MAGIC;
        let whole = Cursor::new(magic).chain(stored);
        Ok(match is_gzip {
            true => Box::new(Limited::new(MultiGzDecoder::new(whole), self.limit)),
            false => Box::new(Limited::new(whole, self.limit)),
        })
    }

    fn first_bytes(&self, count: u64, input: impl Read) -> Result<Vec<u8>, ReadError> {
        let mut bytes = Vec::new();
        input.take(count).read_to_end(&mut bytes).map_err(|error| unreadable(&self.name, error))?;
        Ok(bytes)
    }
}

fn read_within(name: &str, input: impl Read, limit: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    Limited::new(input, limit).read_to_end(&mut bytes).map_err(|error| unreadable(name, error))?;
    Ok(bytes)
}

/// Fails past its limit, where [`io::Take`] would end as if that were all.
struct Limited<R> {
    input: io::Take<R>,
    limit: u64,
}

impl<R: Read> Limited<R> {
    fn new(input: R, limit: u64) -> Self {
        Self { input: input.take(limit.saturating_add(1)), limit }
    }
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        if self.input.limit() == 0 {
            Err(io::Error::other(too_large(self.limit)))
        } else {
            Ok(count)
        }
    }
}
