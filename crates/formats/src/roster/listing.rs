//! What a reader found: its players, the lines that it could not read, and all that it passed over.

use std::collections::BTreeMap;

use evenmatch_terms::say;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entry::RosterEntry;
use super::translations::MESSAGES;
use super::vocabulary::{Level, Vocabulary};
use super::words::visible;
use crate::error::quoted;

const MOST_LINES_QUOTED: usize = 30;
/// Beside tiers, a number up to this is no rating.
const HIGHEST_MARK: f64 = 100.0;

/// A line that could not be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RosterProblem")]
#[non_exhaustive]
pub struct BadLine {
    /// Counted from 1. For players given as a list, the place in the list.
    pub line: u64,
    /// The line, or the player's name. It may be empty.
    pub text: String,
    /// The cause.
    pub message: String,
}

/// Why some text is shown to the user, although it stops nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NoteKind {
    NotAPlayer,
    SmallTalk,
    Remark,
    LooseName,
    Corrected,
    Absent,
    LoneLabel,
}

#[derive(Clone, Default)]
pub(super) struct Listing {
    pub(super) entries: Vec<RosterEntry>,
    pub(super) problems: Vec<BadLine>,
    pub(super) noted: Vec<(NoteKind, u64, String)>,
}

impl Listing {
    pub(super) fn refuse(&mut self, line: u64, text: &str, message: String) {
        self.problems.push(BadLine { line, text: text.into(), message });
    }

    pub(super) fn note(&mut self, why: NoteKind, line: u64, text: &str) {
        self.noted.push((why, line, text.into()));
    }

    /// Turns each entry for which `cause` gives one into a problem.
    pub(super) fn refuse_entries(&mut self, mut cause: impl FnMut(&RosterEntry) -> Option<String>) {
        self.entries.retain(|entry| {
            let Some(message) = cause(entry) else { return true };
            let line = entry.line.unwrap_or_default();
            self.problems.push(BadLine { line, text: entry.name.clone(), message });
            false
        });
    }

    /// How many lines could not be read, and then how many have no skill.
    pub(super) fn failures(&self) -> (usize, usize) {
        (self.problems.len(), self.entries.iter().filter(|entry| !entry.is_rated()).count())
    }

    /// Refuses each entry whose words mean nothing in this game, whose name is taken, or whose
    /// skill is not on the scale of the others.
    pub(super) fn resolved(mut self, vocabulary: &Vocabulary) -> Self {
        self.entries.iter_mut().for_each(|entry| entry.name = visible(&entry.name));
        let mut levels = BTreeMap::new();
        let mut lines = BTreeMap::new();
        self.refuse_entries(|entry| {
            let resolved = match (entry.resolve(vocabulary), lines.get(&entry.name)) {
                (Err(cause), _) => return Some(cause),
                (_, Some(first)) => {
                    return Some(say!(vocabulary.language, "name-repeated", first));
                }
                (Ok(resolved), None) => resolved,
            };
            lines.insert(entry.name.clone(), entry.line.unwrap_or_default());
            levels.insert(entry.name.clone(), resolved.level);
            None
        });
        let has_tiers = levels.values().any(|level| matches!(level, Level::Tier(..)));
        let top_of =
            |level: &Level| if let Level::Mark(_, top) = level { Some(*top) } else { None };
        let top = levels.values().filter_map(top_of).reduce(f64::max);
        self.refuse_entries(|entry| {
            let level = levels.get(&entry.name)?;
            let number = level.rating().filter(|_| !matches!(level, Level::Tier(..)))?;
            let is_odd = has_tiers && number <= HIGHEST_MARK && vocabulary.game.title.is_some()
                || top
                    .is_some_and(|top| number > top || top_of(level).is_some_and(|own| own != top));
            is_odd.then(|| say!(vocabulary.language, "off-the-scale", number))
        });
        self.refuse_school_grades(vocabulary);
        self.problems.sort_by_key(|problem| problem.line);
        self
    }

    /// Among `S`, `B` and `D`, a `C` is more likely a grade than Challenger.
    fn refuse_school_grades(&mut self, vocabulary: &Vocabulary) {
        let skills = || self.entries.iter().filter_map(|entry| entry.rating.as_ref()?.text());
        let is_grade = |text: &str| ["S", "B", "C", "D", "E"].contains(&text);
        if vocabulary.game.title.is_none()
            || skills().count() < 2
            || !skills().all(is_grade)
            || !skills().any(|text| text == "C")
        {
            return;
        }
        self.refuse_entries(|entry| {
            let letter = quoted(entry.rating.as_ref()?.text()?);
            Some(say!(vocabulary.language, "letter-may-be-grade", letter))
        });
    }

    /// One note for each kind of thing that is shown.
    pub(super) fn notes(&self, vocabulary: &Vocabulary) -> Vec<String> {
        let mut noted: Vec<_> = self.noted.iter().collect();
        noted.sort_by_key(|(why, line, _)| (*why, *line));
        let note = |group: &[&(NoteKind, u64, String)]| {
            let named = group.iter().enumerate().map(|(place, (_, line, text))| match place {
                ..MOST_LINES_QUOTED => format!("{line} {}", quoted(text)),
                _ => line.to_string(),
            });
            let (lines, language) = (named.collect::<Vec<_>>().join(", "), vocabulary.language);
            match group[0].0 {
                NoteKind::NotAPlayer => say!(language, "lines-not-players", lines),
                NoteKind::SmallTalk => say!(language, "small-talk", lines),
                NoteKind::Remark => say!(language, "words-passed-over", lines),
                NoteKind::LooseName => say!(language, "names-to-check", lines),
                NoteKind::Corrected => say!(language, "lines-correcting", lines),
                NoteKind::Absent => say!(language, "lines-not-playing", lines),
                NoteKind::LoneLabel => say!(language, "labels-unshared", lines),
            }
        };
        noted.chunk_by(|a, b| a.0 == b.0).map(note).collect()
    }
}
