//! Taking everyone else out of one player's export.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_terms::PlayerId;
use serde_json::Value;

use super::fields::{self, Field};
use super::words::{replace_word, words};

const SOMEONE: &str = "(someone)";

/// Rewrites JSON so that it names one player only.
pub struct Redaction {
    player: PlayerId,
    /// The other players, under the first word of their id.
    others: BTreeMap<String, BTreeSet<String>>,
}

impl Redaction {
    /// A redaction that knows of nobody else yet.
    pub fn new(player: PlayerId) -> Self {
        Self { player, others: BTreeMap::new() }
    }

    /// Notes another player, so that they are found in free text too.
    pub fn add(&mut self, other: &str) {
        if let Some(first) = words(other).next().filter(|_| self.player != other) {
            self.others.entry(first.into()).or_default().insert(other.into());
        }
    }

    /// Notes each player that a record names.
    pub fn learn(&mut self, mut record: Value) {
        fields::visit(&mut record, &mut |field, id| {
            if field == Field::Player {
                self.add(id);
            }
        });
    }

    /// The parts of a record's free text that may be the ids of players whom it does not list.
    pub fn possible_ids(record: &mut Value) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        fields::visit(record, &mut |_, text| {
            let is_mark = |c: char| !c.is_alphanumeric();
            let spaced = text.split(|c: char| c.is_whitespace() || ",;'’\"()".contains(c));
            let spaced = spaced.flat_map(|part| [part, part.trim_matches(is_mark)]);
            found.extend(spaced.chain(words(text)).chain([text.as_str()]).map(str::to_owned));
        });
        found
    }

    /// Rewrites a record.
    pub fn apply(&self, record: &mut Value) {
        fields::visit(record, &mut |field, text| {
            if self.player == text.as_str() {
                return;
            }
            *text = if field == Field::Player { SOMEONE.into() } else { self.of_text(text) };
        });
    }

    fn of_text(&self, text: &str) -> String {
        let named: BTreeSet<&String> =
            words(text).filter_map(|word| self.others.get(word)).flatten().collect();
        // In this order, `bo-2` goes before the `bo` in it.
        named.iter().rev().fold(text.into(), |text, other| replace_word(&text, other, SOMEONE))
    }
}
