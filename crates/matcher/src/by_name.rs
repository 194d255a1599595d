//! A small map that costs one allocation, since every waiting player holds several.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use evenmatch_terms::Name;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Values by name, in alphabetical order. Written as a JSON object.
///
/// ```
/// use evenmatch_matcher::ByName;
/// use evenmatch_terms::Name;
///
/// let latency: ByName<f64> = [(Name::literal("seoul"), 12.0)].into_iter().collect();
/// assert_eq!(latency.get("seoul"), Some(&12.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ByName<T>(Box<[(Name, T)]>);

impl<T> ByName<T> {
    /// The value under this name.
    pub fn get(&self, name: &str) -> Option<&T> {
        let place = self.0.binary_search_by(|(key, _)| key.as_str().cmp(name)).ok()?;
        Some(&self.0[place].1)
    }

    /// Sets the value under this name.
    pub fn insert(&mut self, name: Name, value: T) {
        *self = std::mem::take(&mut self.0).into_iter().chain([(name, value)]).collect();
    }

    /// Every name and its value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Name, &T)> + Clone {
        self.0.iter().map(|(name, value)| (name, value))
    }

    /// How many names there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for ByName<T> {
    fn default() -> Self {
        Self(Box::default())
    }
}

/// Of two values under one name, the later stays.
impl<T> FromIterator<(Name, T)> for ByName<T> {
    fn from_iter<I: IntoIterator<Item = (Name, T)>>(pairs: I) -> Self {
        let mut pairs: Vec<(Name, T)> = pairs.into_iter().collect();
        if !pairs.is_sorted_by(|a, b| a.0 < b.0) {
            pairs.reverse();
            pairs.sort_by(|a, b| a.0.cmp(&b.0));
            pairs.dedup_by(|a, b| a.0 == b.0);
        }
        Self(pairs.into())
    }
}

impl<T: Serialize> Serialize for ByName<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ByName<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(PairsVisitor(PhantomData))
    }
}

struct PairsVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for PairsVisitor<T> {
    type Value = ByName<T>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object of names and their values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<ByName<T>, A::Error> {
        let mut pairs: Vec<(Name, T)> = Vec::new();
        while let Some(pair) = object.next_entry()? {
            pairs.push(pair);
        }
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        match pairs.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(de::Error::custom(format!("`{}` is given twice", pair[0].0))),
            None => Ok(ByName(pairs.into())),
        }
    }
}

impl<T: JsonSchema> JsonSchema for ByName<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        BTreeMap::<String, T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        BTreeMap::<String, T>::json_schema(generator)
    }
}
