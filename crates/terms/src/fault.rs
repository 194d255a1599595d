//! What is wrong with an input, and where.

use std::fmt;

use crate::translations::MESSAGES;
use crate::{Language, Message, message};

/// One thing that is wrong with an input: its place, its cause, and perhaps a fix.
///
/// ```
/// use evenmatch_terms::Fault;
///
/// let fault = Fault::new("must be at least 1").within("teams").within("duel");
/// assert_eq!(fault.to_string(), "duel.teams: must be at least 1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// Keys and list positions from the outside in. Empty when the whole input is at fault.
    pub path: Vec<String>,
    /// The cause, as a clause.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The message and the help in Korean, if the message has been translated.
    korean: Option<Box<(String, Option<String>)>>,
}

impl Fault {
    /// A fault of the whole input.
    pub fn new(message: impl Into<Message>) -> Self {
        let Message { english, korean } = message.into();
        let korean = korean.map(|message| Box::new((message, None)));
        Self { path: Vec::new(), message: english, help: None, korean }
    }

    /// A fault of one key.
    pub fn at(key: impl ToString, message: impl Into<Message>) -> Self {
        Self::new(message).within(key)
    }

    /// The same fault, seen from the table or list that holds its place under `key`.
    #[must_use]
    pub fn within(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }

    /// Adds the fix.
    #[must_use]
    pub fn help(mut self, help: impl Into<Message>) -> Self {
        let help = help.into();
        if let Some(korean) = &mut self.korean {
            korean.1 = help.korean;
        }
        self.help = Some(help.english);
        self
    }

    /// The same fault in this language. `None` if it has not been translated.
    pub fn in_language(&self, language: Language) -> Option<Self> {
        if language == Language::English {
            return Some(self.clone());
        }
        let (message, help) = self.korean.as_deref()?.clone();
        Some(Self { message, help: help.or_else(|| self.help.clone()), ..self.clone() })
    }

    /// Offers the known word that `given` most likely meant, or else lists the known words.
    #[must_use]
    pub fn suggest<'a>(self, given: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MOST_LISTED: usize = 30;
        let known: Vec<&str> = known.into_iter().collect();
        match closest(given, known.iter().copied()) {
            Some(word) => self.help(message!("did-you-mean", word)),
            None if known.is_empty() || known.len() > MOST_LISTED => self,
            None => self.help(message!("use-one-of", words = known.join(", "))),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(out, "{}: ", self.path.join("."))?;
        }
        out.write_str(&self.message)?;
        match &self.help {
            Some(help) => write!(out, " ({help})"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Fault {}

/// The known word that `given` is most likely a misspelling of, if any is near enough.
///
/// ```
/// assert_eq!(evenmatch_terms::closest("sprad", ["spread", "latency"]), Some("spread"));
/// assert_eq!(evenmatch_terms::closest("colour", ["spread", "latency"]), None);
/// ```
pub fn closest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const NEAR_ENOUGH: f64 = 0.8;
    let given = given.to_lowercase();
    known
        .into_iter()
        .map(|word| (strsim::jaro_winkler(&given, &word.to_lowercase()), word))
        .filter(|(likeness, _)| *likeness >= NEAR_ENOUGH)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| word)
}
