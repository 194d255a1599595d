//! Taking one player out of the records and events that name them.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_terms::{MatchId, Name, PlayerId, TicketId};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::fields::{self, Field};
use super::words::replace_word;
use crate::rulebook::Rulebook;

/// The most characters in an id or a name, which a longer alias must not push it past.
const LONGEST_NAME: usize = 128;

/// Rewrites JSON so that an alias stands in a player's place. Their seats and results stay, since
/// they are part of others' matches. So does what they were matched by, which a replay needs.
#[derive(Clone)]
pub struct Erasure {
    player: PlayerId,
    alias: PlayerId,
    /// New ids for their tickets, since callers often make a ticket's id from its player's.
    tickets: BTreeMap<TicketId, String>,
    /// The attributes that some queue has a rule for.
    matched_by: BTreeSet<Name>,
}

impl Erasure {
    /// An erasure of a player who had these tickets.
    pub fn new(
        book: &Rulebook,
        player: PlayerId,
        alias: PlayerId,
        tickets: impl IntoIterator<Item = TicketId>,
    ) -> Self {
        let renamed = |(place, ticket)| (ticket, format!("{alias}-{place}"));
        let rules = book.config().queues.values().flat_map(|queue| &queue.attributes);
        Self {
            tickets: tickets.into_iter().enumerate().map(renamed).collect(),
            matched_by: rules.map(|rule| rule.name.clone()).collect(),
            player,
            alias,
        }
    }

    /// The player.
    pub fn player(&self) -> &PlayerId {
        &self.player
    }

    /// A record or an event without the player. `None` if it does not name them.
    pub fn of_record(&self, record: &Value) -> Option<Value> {
        let mut erased = record.clone();
        self.drop_own_statements(&mut erased);
        fields::visit(&mut erased, &mut |field, text| match field {
            Field::Player if self.player == text.as_str() => *text = self.alias.to_string(),
            Field::Ticket => {
                if let Some(renamed) = self.tickets.get(text.as_str()) {
                    text.clone_from(renamed);
                }
            }
            Field::Text => *text = self.of_text(text),
            Field::Match if is_made_from(text, &self.player) => {
                *text = erased_match_id(text).to_string();
            }
            Field::Player | Field::Match => {}
        });
        (erased != *record).then_some(erased)
    }

    /// Free text without the player.
    pub fn of_text(&self, text: &str) -> String {
        let most = text.chars().count().max(LONGEST_NAME);
        replace_word(text, &self.player, &self.alias).chars().take(most).collect()
    }

    fn drop_own_statements(&self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.drop_own_statements(item)),
            Value::Object(object) => {
                if self.is_own(object) {
                    object.retain(|key, _| !matches!(key.as_str(), "avoid" | "avoid_as_teammate"));
                    if let Some(Value::Object(attributes)) = object.get_mut("attributes") {
                        attributes.retain(|name, _| self.matched_by.contains(name.as_str()));
                    }
                }
                if let Some(Value::Object(host)) = object.get_mut("host")
                    && host.get("player").is_some_and(|id| *id == self.player.as_str())
                {
                    host.retain(|key, _| key == "player");
                }
                object.values_mut().for_each(|item| self.drop_own_statements(item));
            }
            _ => {}
        }
    }

    fn is_own(&self, object: &Map<String, Value>) -> bool {
        object.get("id").and_then(Value::as_str).is_some_and(|id| {
            if fields::is_ticket(object) {
                self.tickets.contains_key(id)
            } else {
                self.player == id
            }
        })
    }
}

/// Whether a caller has built this id from a player's.
pub fn is_made_from(id: &str, player: &PlayerId) -> bool {
    !fields::is_generated(id) && replace_word(id, player, "") != id
}

/// What becomes of a match's id that names an erased player. It is a digest, so that the match is
/// still known when it is reported or imported again.
pub fn erased_match_id(id: &str) -> MatchId {
    let digest = Sha256::digest(id);
    let number = digest.iter().take(8).fold(0, |number, byte| number << 8 | u64::from(*byte));
    MatchId::numbered("erased-", number)
}
