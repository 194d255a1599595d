//! The parameters of every model.

use evenmatch_terms::{Fault, Points};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The parameters of every model. A ladder uses those of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct RatingConfig {
    /// Elo's parameters.
    pub elo: EloConfig,
}

/// Elo's parameters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct EloConfig {
    /// One K for every game, in place of K by games played.
    pub k: Option<Points>,
}

impl RatingConfig {
    /// Everything that is wrong with these parameters.
    pub fn check(&self) -> Vec<Fault> {
        let is_bad = |k: &Points| !(0.0..=1000.0).contains(k);
        let bad = self.elo.k.filter(is_bad);
        bad.map(|_| Fault::at("k", "must be from 0 to 1000").within("elo")).into_iter().collect()
    }
}
