//! What a fit found.

use std::collections::BTreeMap;

use evenmatch_terms::Name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ModelKind, RatingConfig};

/// Parameters fitted to a history, and what was measured on the way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fit {
    /// The model that was fitted.
    pub model: ModelKind,
    /// The given parameters, with the fitted ones replaced.
    pub config: RatingConfig,
    /// How many matches were used. A very long history is cut short.
    pub matches: usize,
    /// The log loss on those matches with the given parameters. Absent if none had a winner.
    pub log_loss_before: Option<f64>,
    /// The same with the fitted ones. It flatters them a little; `compare` holds matches back.
    pub log_loss_after: Option<f64>,
    /// The points that each member of a party gains, for each size seen.
    pub party_bonus: BTreeMap<usize, Estimate>,
    /// How much each role counts towards its team's strength. They average 1.
    pub role_weights: BTreeMap<Name, Estimate>,
}

/// A measured number with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Estimate {
    /// The likeliest value.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Estimate {
    pub(crate) fn new(value: f64, standard_error: f64) -> Self {
        Self { value, low: value - 1.96 * standard_error, high: value + 1.96 * standard_error }
    }
}
