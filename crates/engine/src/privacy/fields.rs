//! The fields of records and events that can name a player.

use serde_json::{Map, Value};

/// The fields that hold a player's id, or a list of them.
const PLAYERS: &[&str] = &[
    "abandoned",
    "accepted",
    "avoid",
    "avoid_as_teammate",
    "barred",
    "culprits",
    "invited",
    "joined",
    "leader",
    "left",
    "members",
    "player",
    "players",
    "turned_away",
];
/// The fields whose objects are each about the player that their `id` names.
const ABOUT_A_PLAYER: &[&str] = &["changes", "invited", "members", "player", "players", "refunds"];
const TICKETS: &[&str] = &["ticket", "ticket_id", "tickets"];
/// The fields that hold a player's, an admin's or the game's own words.
const TEXTS: &[&str] = &["activity", "evidence", "note", "party", "title"];
/// The fields whose objects have a `name` of the caller's choice.
const NAMED: &[&str] = &["server", "teams"];
/// The fields whose objects have the game's own keys, and text at any depth.
const FREE_FORM: &[&str] = &["attributes", "data"];

/// What a string is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Player,
    Ticket,
    Match,
    Text,
}

/// Visits each string that can name a player.
pub(super) fn visit(record: &mut Value, each: &mut dyn FnMut(Field, &mut String)) {
    visit_under("", None, record, each);
}

fn visit_under(
    key: &str,
    field: Option<Field>,
    value: &mut Value,
    each: &mut dyn FnMut(Field, &mut String),
) {
    match (value, field) {
        (Value::String(text), Some(field)) if field == Field::Player || !is_generated(text) => {
            each(field, text);
        }
        (Value::Array(items), _) => {
            items.iter_mut().for_each(|item| visit_under(key, field, item, each));
        }
        (Value::Object(object), Some(Field::Text)) => {
            object.values_mut().for_each(|item| visit_under(key, field, item, each));
        }
        (Value::Object(object), _) => {
            let fields: Vec<_> = object.keys().map(|inner| field_of(key, inner, object)).collect();
            for ((inner, item), field) in object.iter_mut().zip(fields) {
                visit_under(inner, field, item, each);
            }
        }
        _ => {}
    }
}

fn field_of(parent: &str, key: &str, object: &Map<String, Value>) -> Option<Field> {
    match key {
        "id" if ABOUT_A_PLAYER.contains(&parent) => Some(Field::Player),
        "id" if is_ticket(object) => Some(Field::Ticket),
        "id" if object.contains_key("posted_at") => Some(Field::Text),
        "group_id" => Some(Field::Text),
        "match_id" => Some(Field::Match),
        "name" if NAMED.contains(&parent) => Some(Field::Text),
        // The other reasons are our own fixed sentences.
        "reason" => (object.get("reason_code"))
            .is_none_or(|code| code == "aborted" || code == "not_admitted")
            .then_some(Field::Text),
        _ if PLAYERS.contains(&key) => Some(Field::Player),
        _ if TICKETS.contains(&key) => Some(Field::Ticket),
        _ if TEXTS.contains(&key) || FREE_FORM.contains(&key) => Some(Field::Text),
        _ => None,
    }
}

pub(super) fn is_ticket(object: &Map<String, Value>) -> bool {
    object.contains_key("since") && object.contains_key("players")
}

/// Whether the service made this id. It names nobody, though a player may be called `17`.
pub(crate) fn is_generated(id: &str) -> bool {
    id.rsplit_once('-').is_some_and(|(kind, number)| match kind {
        "ticket" | "em-ticket" | "em" | "result" | "group" => number.parse::<u64>().is_ok(),
        "em-group" => number.len() == 24 && u128::from_str_radix(number, 16).is_ok(),
        _ => false,
    })
}
