//! Taking one player out of the records and events that name them.

use std::collections::BTreeSet;

use evenmatch_terms::PlayerId;
use serde_json::{Map, Value};

/// The fields of records and events that hold a player's id, or a list of them.
const PLAYER_FIELDS: [&str; 9] = [
    "player",
    "players",
    "leader",
    "invited",
    "accepted",
    "left",
    "joined",
    "avoid",
    "avoid_as_teammate",
];
/// The lists whose items are each about the player that their `id` names.
const LISTS_OF_PLAYERS: [&str; 2] = ["players", "changes"];
/// What a player said of themselves.
const OWN_WORDS: [&str; 6] =
    ["attributes", "avoid", "avoid_as_teammate", "latency", "region", "platform"];

/// Rewrites JSON so that an alias stands in a player's place. Their seats and results stay, since
/// they are part of others' matches. The ids of their tickets go too: callers often make those from
/// the player's own.
#[derive(Clone)]
pub struct Erasure {
    player: PlayerId,
    alias: PlayerId,
    tickets: BTreeSet<String>,
}

impl Erasure {
    /// An erasure that leaves `alias` behind.
    pub fn new(player: PlayerId, alias: PlayerId) -> Self {
        Self { player, alias, tickets: BTreeSet::new() }
    }

    /// Notes the player's tickets that a record names. Do this for every record before any rewriting.
    pub fn learn(&mut self, record: &Value) {
        let is_theirs = |item: &Value| item["id"] == self.player.as_str();
        let ticket = match record.get("players").and_then(Value::as_array) {
            Some(players) if players.iter().any(is_theirs) => record.get("id"),
            _ => record.get("ticket").filter(|_| is_theirs(record)),
        };
        self.tickets.extend(ticket.and_then(Value::as_str).map(str::to_owned));
        match record {
            Value::Object(fields) => fields.values().for_each(|field| self.learn(field)),
            Value::Array(items) => items.iter().for_each(|item| self.learn(item)),
            _ => {}
        }
    }

    /// Rewrites a record or an event.
    pub fn apply(&self, record: &mut Value) {
        self.rewrite("", record);
    }

    fn rewrite(&self, field: &str, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.rewrite(field, item)),
            Value::Object(fields) => self.rewrite_object(field, fields),
            Value::String(text)
                if PLAYER_FIELDS.contains(&field) && self.player == text.as_str() =>
            {
                *text = self.alias.to_string();
            }
            Value::String(text) if matches!(field, "ticket" | "tickets" | "ticket_id") => {
                self.rename_ticket(text)
            }
            Value::String(text) if field == "reason" && text.contains(self.player.as_str()) => {
                *text = "(erased)".into();
            }
            _ => {}
        }
    }

    fn rewrite_object(&self, field: &str, fields: &mut Map<String, Value>) {
        let is_ticket = fields.contains_key("since");
        if field == "host" && fields.get("player").is_some_and(|id| *id == self.player.as_str()) {
            fields.retain(|key, _| key == "player");
        }
        match fields.get_mut("id") {
            Some(id) if LISTS_OF_PLAYERS.contains(&field) && *id == self.player.as_str() => {
                *id = self.alias.as_str().into();
                fields.retain(|key, _| !OWN_WORDS.contains(&key.as_str()));
            }
            Some(Value::String(id)) if is_ticket && self.tickets.contains(id) => {
                self.rename_ticket(id);
                fields.remove("attributes");
            }
            _ => {}
        }
        // Names of the game's own choosing may be spelled like our fields.
        let ours = fields
            .iter_mut()
            .filter(|(key, _)| !matches!(key.as_str(), "attributes" | "stats" | "data"));
        ours.for_each(|(key, value)| self.rewrite(key, value));
    }

    fn rename_ticket(&self, id: &mut String) {
        if let Some(place) = self.tickets.iter().position(|ticket| ticket == id) {
            *id = format!("{}-{place}", self.alias);
        }
    }
}
