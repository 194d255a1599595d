//! JSON as rule sets are written: with comments, and sometimes with a key twice.

use std::fmt;

use evenmatch_terms::{Fault, is_sane};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::error::quoted;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Json {
    Null,
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub(super) fn parse(text: &str) -> serde_json::Result<Self> {
        serde_json::from_slice(&without_comments(text))
    }

    pub(super) fn entries(&self) -> &[(String, Json)] {
        if let Self::Object(entries) = self { entries } else { &[] }
    }

    /// The last value under `key`, as most JSON readers have it.
    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        let found = self.entries().iter().rfind(|(name, _)| name == key);
        found.map(|(_, value)| value).filter(|value| **value != Self::Null)
    }

    /// A number, quoted or not.
    pub(super) fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok(),
            _ => None,
        }
        .filter(|number| is_sane(*number))
    }

    pub(super) fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items under `key`. One value counts as a list of one.
    pub(super) fn list(&self, key: &str) -> &[Self] {
        match self.get(key) {
            None => &[],
            Some(Self::List(items)) => items,
            Some(one) => std::slice::from_ref(one),
        }
    }

    pub(super) fn number(&self, key: &str) -> Result<Option<f64>, Fault> {
        let number = |value: &Self| {
            value.as_number().ok_or_else(|| Fault::at(key, "expected a number within ±1000000000"))
        };
        self.get(key).map(number).transpose()
    }

    pub(super) fn text(&self, key: &str) -> Result<Option<&str>, Fault> {
        self.get(key)
            .map(|value| value.as_text().ok_or_else(|| Fault::at(key, "expected a string")))
            .transpose()
    }

    /// The text under `key`, which must be one of `choices`.
    pub(super) fn choice(&self, key: &str, choices: &[&str]) -> Result<Option<&str>, Fault> {
        match self.text(key)? {
            Some(word) if !choices.contains(&word) => {
                Err(Fault::at(key, format!("{} is not a choice here", quoted(word)))
                    .suggest(word, choices.iter().copied()))
            }
            word => Ok(word),
        }
    }
}

/// The value of a key that the format requires.
pub(super) fn required<T>(key: &str, value: Result<Option<T>, Fault>) -> Result<T, Fault> {
    value?.ok_or_else(|| Fault::new(format!("`{key}` is missing")))
}

/// Blanks comments, Markdown fences and trailing commas, so that all else keeps its line and column.
fn without_comments(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut last_comma) = (0, None);
    while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
        let comment = match rest.as_bytes() {
            [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            _ => 0,
        };
        bytes[at..at + comment]
            .iter_mut()
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
        let first = rest.chars().next().unwrap_or_default();
        if comment == 0 && !first.is_whitespace() {
            if let (Some(comma), '}' | ']') = (last_comma, first) {
                bytes[comma] = b' ';
            }
            last_comma = (first == ',').then_some(at);
        }
        at += if first == '"' { string_length(rest) } else { comment.max(first.len_utf8()) };
    }
    bytes
}

fn string_length(text: &str) -> usize {
    let mut escaped = true;
    let closes = |byte: u8| {
        let was_escaped = escaped;
        escaped = !was_escaped && byte == b'\\';
        !was_escaped && byte == b'"'
    };
    text.bytes().position(closes).map_or(text.len(), |end| end + 1)
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Json;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json, E> {
        Ok(Json::Text(flag.to_string()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        Ok(Json::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Json::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Json::Object)
    }
}
