//! What a conversion could not carry over exactly.

use std::fmt;

use serde::Serialize;

use super::json::Json;
use crate::error::quoted;

/// One part of a rule set that did not carry over as it was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// The part, as the rule set names it: `rules[FairTeamSkill]`.
    pub subject: String,
    /// What became of it.
    pub fate: Fate,
    /// Why, or what to do.
    pub detail: String,
}

/// What became of a part of a rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fate {
    /// It has no effect in the config.
    Dropped,
    /// It has an effect, but not quite the same one.
    Changed,
    /// It has the same effect, once tickets or the config are set up as the remark says.
    Note,
}

impl Fate {
    /// The words above a list of such remarks.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Dropped => "Not carried over",
            Self::Changed => "Carried over with a difference",
            Self::Note => "Notes",
        }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.subject, self.detail)
    }
}

#[derive(Default)]
pub(super) struct Remarks(pub(super) Vec<Remark>);

impl Remarks {
    pub(super) fn dropped(&mut self, subject: impl AsRef<str>, detail: impl AsRef<str>) {
        self.add(Fate::Dropped, subject.as_ref(), detail.as_ref());
    }

    pub(super) fn changed(&mut self, subject: impl AsRef<str>, detail: impl AsRef<str>) {
        self.add(Fate::Changed, subject.as_ref(), detail.as_ref());
    }

    pub(super) fn note(&mut self, subject: impl AsRef<str>, detail: impl AsRef<str>) {
        self.add(Fate::Note, subject.as_ref(), detail.as_ref());
    }

    /// Names each key of `object` that is given twice, or is not among the space-separated `known`.
    pub(super) fn other_keys(&mut self, subject: &str, object: &Json, known: &str) {
        let mut keys: Vec<&str> = object.entries().iter().map(|(key, _)| key.as_str()).collect();
        keys.sort_unstable();
        for same in keys.chunk_by(|a, b| a == b).filter(|same| same[0] != "description") {
            if !known.split(' ').any(|key| key == same[0]) {
                self.dropped(
                    subject,
                    format!("{} is not a FlexMatch property here", quoted(same[0])),
                );
            } else if same.len() > 1 {
                self.dropped(
                    subject,
                    format!(
                        "{} is given {} times, and only the last counts",
                        quoted(same[0]),
                        same.len()
                    ),
                );
            }
        }
    }

    fn add(&mut self, fate: Fate, subject: &str, detail: &str) {
        // A remark becomes a comment, and a line break in it would become config.
        let one_line = |text: &str| text.replace(char::is_control, " ");
        let remark = Remark { subject: one_line(subject), fate, detail: one_line(detail) };
        if !self.0.contains(&remark) {
            self.0.push(remark);
        }
    }
}
