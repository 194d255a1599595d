//! What a player gives for an attribute.

use std::fmt;

use evenmatch_terms::{Fault, MAX_MAGNITUDE, Name, is_sane};
use schemars::JsonSchema;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

const MAX_LIST: usize = 100;

/// The value of an attribute.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "AttributeValue")]
#[non_exhaustive]
pub enum Value {
    /// Yes or no.
    Flag(bool),
    /// A level, a gear score or any other number.
    Number(f64),
    /// A mode, a version or any other word.
    Text(Name),
    /// Several words in order of preference, such as the maps that a player accepts.
    List(Vec<Name>),
}

impl Value {
    pub(crate) fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub(crate) fn check(&self, must_be_number: bool) -> Result<(), Fault> {
        match self {
            Self::Number(number) if is_sane(*number) => Ok(()),
            Self::Number(_) => {
                Err(Fault::new(format!("must be a finite number within ±{MAX_MAGNITUDE}")))
            }
            _ if must_be_number => Err(Fault::new("must be a number")),
            Self::List(words) if words.len() > MAX_LIST => {
                Err(Fault::new(format!("a list holds at most {MAX_LIST} values")))
            }
            _ => Ok(()),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a number, a text, a list of texts, true or false")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Flag(flag))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        Name::new(text).map(Value::Text).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, words: A) -> Result<Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(words)).map(Value::List)
    }
}
