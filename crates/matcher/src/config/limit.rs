//! Bounds that change as tickets wait.

use std::fmt;

use evenmatch_terms::Span;
use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// The most that a measure may be: one number, a line with a cap, or steps.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Limit {
    /// The same however long tickets wait.
    Constant(f64),
    /// Grows with every second of waiting.
    Linear(LinearLimit),
    /// Grows at stated waits. The first step is at `0s`.
    Steps(Vec<LimitStep>),
}

/// A limit that grows with every second of waiting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LinearLimit {
    /// The limit before any wait.
    pub start: f64,
    /// Its growth for each second.
    pub per_second: f64,
    /// Where it stops growing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
}

/// One step of a limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LimitStep {
    /// The wait from which this step holds.
    pub after: Span,
    /// The limit from then on.
    pub max: f64,
}

/// The fewest players or teams with which a match may start: one number, or steps.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Minimum {
    /// Holds once `start_short_after` has passed.
    Constant(u32),
    /// Falls at stated waits. Before the first step, only a full match starts.
    Steps(Vec<MinimumStep>),
}

/// One step of a minimum.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MinimumStep {
    /// The wait from which this step holds.
    pub after: Span,
    /// The minimum from then on.
    pub min: u32,
}

impl Limit {
    /// The limit after this wait.
    pub fn at(&self, waited: Span) -> f64 {
        match self {
            Self::Constant(max) => *max,
            Self::Linear(line) => {
                let grown = line.start + line.per_second * waited.secs_f64();
                line.max.map_or(grown, |max| grown.min(max))
            }
            Self::Steps(steps) => {
                let reached = steps.iter().rfind(|step| step.after <= waited);
                reached.or(steps.first()).map_or(f64::INFINITY, |step| step.max)
            }
        }
    }
}

/// A mean that is exactly at its limit must not fail on its last binary digit.
pub(crate) const ROUNDING: f64 = 1e-9;

/// The most that a measure may be after this wait.
pub(crate) fn ceiling(limit: &Option<Limit>, waited: Span) -> f64 {
    limit.as_ref().map_or(f64::INFINITY, |limit| limit.at(waited) + ROUNDING)
}

impl Minimum {
    /// The minimum after this wait, or `None` while only a full match may start.
    pub fn at(&self, waited: Span, start_short_after: Span) -> Option<u32> {
        match self {
            Self::Constant(min) => (waited >= start_short_after).then_some(*min),
            Self::Steps(steps) => steps.iter().rfind(|s| s.after <= waited).map(|step| step.min),
        }
    }
}

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(LimitVisitor)
    }
}

struct LimitVisitor;

impl<'de> Visitor<'de> for LimitVisitor {
    type Value = Limit;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a number, `{ start, per_second, max }`, or a list of `{ after, max }`")
    }

    fn visit_f64<E>(self, max: f64) -> Result<Limit, E> {
        Ok(Limit::Constant(max))
    }

    fn visit_i64<E>(self, max: i64) -> Result<Limit, E> {
        Ok(Limit::Constant(max as f64))
    }

    fn visit_u64<E>(self, max: u64) -> Result<Limit, E> {
        Ok(Limit::Constant(max as f64))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Limit, A::Error> {
        LinearLimit::deserialize(MapAccessDeserializer::new(table)).map(Limit::Linear)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, steps: A) -> Result<Limit, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(steps)).map(Limit::Steps)
    }
}

impl<'de> Deserialize<'de> for Minimum {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(MinimumVisitor)
    }
}

struct MinimumVisitor;

impl<'de> Visitor<'de> for MinimumVisitor {
    type Value = Minimum;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a whole number, or a list of `{ after, min }`")
    }

    fn visit_i64<E: de::Error>(self, min: i64) -> Result<Minimum, E> {
        let refused = |_| E::invalid_value(Unexpected::Signed(min), &self);
        u32::try_from(min).map(Minimum::Constant).map_err(refused)
    }

    fn visit_u64<E: de::Error>(self, min: u64) -> Result<Minimum, E> {
        self.visit_i64(i64::try_from(min).unwrap_or(i64::MAX))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, steps: A) -> Result<Minimum, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(steps)).map(Minimum::Steps)
    }
}
