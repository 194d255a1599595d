//! Why a file cannot be read, and where.

use std::{fmt, io};

use evenmatch_terms::Fault;

/// What is wrong with a file: its name, the line and column if one is at fault, the cause, and
/// perhaps a fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    file: String,
    line: Option<u64>,
    column: Option<String>,
    fault: Fault,
}

impl ReadError {
    /// An error of the whole file.
    pub fn new(file: &str, cause: impl fmt::Display) -> Self {
        Self::from_fault(file, Fault::new(cause.to_string()))
    }

    /// An error of the whole file, with the cause and the fix of `fault`.
    pub fn from_fault(file: &str, fault: Fault) -> Self {
        Self(Box::new(Details { file: file.into(), line: None, column: None, fault }))
    }

    /// Names the line, counted from 1.
    #[must_use]
    pub fn at_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Names the column, by its heading.
    #[must_use]
    pub fn in_column(mut self, heading: &str) -> Self {
        self.0.column = Some(heading.into());
        self
    }

    /// Adds the fix.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.fault.help = Some(help.into());
        self
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The heading of the column at fault.
    pub fn column(&self) -> Option<&str> {
        self.0.column.as_deref()
    }

    /// The cause and the fix, without the place.
    pub fn fault(&self) -> &Fault {
        &self.0.fault
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.file)?;
        if let Some(line) = self.0.line {
            write!(out, ", line {line}")?;
        }
        if let Some(column) = &self.0.column {
            write!(out, ", column {}", quoted(column))?;
        }
        write!(out, ": {}", self.0.fault)
    }
}

impl std::error::Error for ReadError {}

pub(crate) fn too_large(limit: u64) -> String {
    format!("the content is over the limit of {limit} bytes")
}

pub(crate) fn unreadable(name: &str, error: io::Error) -> ReadError {
    use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    match error.kind() {
        InvalidData | InvalidInput | UnexpectedEof => {
            ReadError::new(name, format!("the gzip data is damaged or cut short: {error}"))
        }
        _ => ReadError::new(name, error),
    }
}

/// A file's own text for a message: in backticks, cut short, and harmless in a terminal.
pub(crate) fn quoted(text: &str) -> String {
    const MOST_SHOWN: usize = 60;
    let mut shown = String::from("`");
    for letter in text.chars().take(MOST_SHOWN) {
        if letter.is_control() {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    if text.chars().nth(MOST_SHOWN).is_some() {
        shown.push('…');
    }
    shown + "`"
}

/// Several texts for a message, each [`quoted`].
pub(crate) fn listed<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 20;
    let mut texts = texts.into_iter();
    let mut shown: Vec<String> = texts.by_ref().take(MOST_LISTED).map(quoted).collect();
    match texts.count() {
        0 => {}
        more => shown.push(format!("and {more} more")),
    }
    shown.join(", ")
}
