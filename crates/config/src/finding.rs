//! What is wrong or unwise in a config, and on which line.

use std::fmt::{self, Display};
use std::ops::Range;
use std::sync::Arc;

use evenmatch_terms::{Fault, Language};
use miette::{Diagnostic, LabeledSpan, NamedSource, Severity, SourceCode};
use schemars::JsonSchema;
use serde::Serialize;

use crate::origin::Origin;

/// A line is shown only up to this length, which also keeps clear of miette's limit on padding.
const LONGEST_SHOWN_LINE: usize = 2000;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Level {
    /// The config cannot be used.
    Error,
    /// It runs, but players will feel this.
    Warning,
    /// It may well be meant, but deserves a look.
    Advice,
}

impl Level {
    /// The word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Advice => "advice",
        }
    }
}

/// One thing that is wrong or unwise. As a miette diagnostic it shows its line.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Finding {
    level: Level,
    path: String,
    line: Option<usize>,
    message: String,
    help: Option<String>,
    #[serde(skip)]
    fault: Fault,
    #[serde(skip)]
    span: Option<Range<usize>>,
    #[serde(skip)]
    source: NamedSource<Arc<String>>,
}

impl Finding {
    pub(crate) fn new(
        level: Level,
        fault: Fault,
        span: Option<Range<usize>>,
        origin: &Origin,
    ) -> Self {
        let breaks_before = |at| origin.text.bytes().take(at).filter(|byte| *byte == b'\n').count();
        let line = span.as_ref().map(|span| breaks_before(span.start) + 1);
        let can_show = origin.text.lines().all(|line| line.len() <= LONGEST_SHOWN_LINE);
        let span = span.filter(|span| can_show && origin.text.get(span.clone()).is_some());
        let shown = if span.is_some() { printable(&origin.text, "\n\r\t") } else { String::new() };
        Self {
            level,
            path: printable(&fault.path.join("."), ""),
            line,
            message: printable(&fault.message, ""),
            help: fault.help.as_ref().map(|help| printable(help, "")),
            fault,
            span,
            source: NamedSource::new(&origin.name, shown.into()),
        }
    }

    /// The same finding in this language. `None` if it has not been translated.
    pub fn in_language(&self, language: Language) -> Option<Self> {
        let fault = self.fault.in_language(language)?;
        let help = fault.help.map(|help| printable(&help, ""));
        Some(Self { message: printable(&fault.message, ""), help, ..self.clone() })
    }

    /// How much it matters.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Its keys from the outside in, joined by dots. Empty if it is about the whole text.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Its line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// How to mend it, if that is known.
    pub fn fix(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The file, the line, the path, the cause and the fix, in one line of plain text.
    pub fn in_full(&self) -> String {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        let help = self.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        format!("{}{line}: {self}{help}", self.source.name())
    }

    /// Whether a miette report of it can show its line.
    pub fn is_shown_in_place(&self) -> bool {
        self.span.is_some()
    }
}

/// The text with `?` for each byte of a control character, so that every span still fits.
fn printable(text: &str, allowed: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() && !allowed.contains(letter) {
            shown.push_str(&"?".repeat(letter.len_utf8()));
        } else {
            shown.push(letter);
        }
    }
    shown
}

impl Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.path.is_empty() { "" } else { ": " };
        write!(out, "{}{colon}{}", self.path, self.message)
    }
}

impl std::error::Error for Finding {}

impl Diagnostic for Finding {
    fn severity(&self) -> Option<Severity> {
        Some(match self.level {
            Level::Error => Severity::Error,
            Level::Warning => Severity::Warning,
            Level::Advice => Severity::Advice,
        })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.source)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new([LabeledSpan::underline(self.span.clone()?)].into_iter()))
    }
}

/// Every fault of a config. Its text has one line for each.
#[derive(Clone, Debug)]
pub struct ConfigError(Vec<Finding>);

impl ConfigError {
    pub(crate) fn new(mut findings: Vec<Finding>) -> Self {
        findings.sort_by_key(Finding::line);
        Self(findings)
    }

    /// The faults, from the top of the file down.
    pub fn findings(&self) -> &[Finding] {
        &self.0
    }
}

impl Display for ConfigError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(Finding::in_full).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for ConfigError {}

impl Diagnostic for ConfigError {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.0.iter().find(|finding| finding.span.is_some())?.source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.0.iter().filter_map(Finding::labels).flatten()))
    }
}
