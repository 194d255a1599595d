//! JSON as rule sets are written: with comments, and sometimes with a key twice.

use evenmatch_terms::{Fault, is_sane};
use jsonc_parser::errors::ParseError;
use jsonc_parser::{ast, parse_to_ast};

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
    pub(super) fn parse(text: &str) -> Result<Self, ParseError> {
        // A block that is copied from a chat keeps its fences.
        let lines = text.lines().map(|line| if line.trim().starts_with("```") { "" } else { line });
        let text = lines.collect::<Vec<_>>().join("\n");
        let parsed = parse_to_ast(&text, &Default::default(), &Default::default())?;
        Ok(parsed.value.map_or(Self::Null, Self::from))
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

impl From<ast::Value<'_>> for Json {
    fn from(value: ast::Value<'_>) -> Self {
        match value {
            ast::Value::NullKeyword(_) => Self::Null,
            ast::Value::BooleanLit(flag) => Self::Text(flag.value.to_string()),
            ast::Value::NumberLit(number) => {
                number.value.parse().map_or_else(|_| Self::Text(number.value.into()), Self::Number)
            }
            ast::Value::StringLit(text) => Self::Text(text.value.into()),
            ast::Value::Array(list) => {
                Self::List(list.elements.into_iter().map(Self::from).collect())
            }
            ast::Value::Object(object) => {
                let entries = object.properties.into_iter();
                Self::Object(
                    entries.map(|own| (own.name.into_string(), own.value.into())).collect(),
                )
            }
        }
    }
}
