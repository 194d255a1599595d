//! When an account is flagged.

use evenmatch_terms::{Fault, Points};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::range::{SPREADS, outside};

/// When an account is flagged for review.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct FlagsConfig {
    /// Whether to look for smurfs, boosting and thrown games at all.
    pub enabled: bool,
    /// An account is new for this many games. Only a new one is called a smurf.
    pub new_games: u32,
    /// A new account is a smurf once its rating is this far above the ladder's average, with about
    /// 300 more to spare for its error. Both figures follow the ladder's own spread.
    pub smurf_margin: Points,
    /// The sudden jump or slump, in points, that is looked for in a settled account.
    pub jump: Points,
    /// How many times likelier the games must be with that jump than without it. Higher means
    /// fewer false alarms, and later true ones.
    pub odds: f64,
}

impl Default for FlagsConfig {
    fn default() -> Self {
        Self { enabled: true, new_games: 30, smurf_margin: 365.0, jump: 400.0, odds: 3000.0 }
    }
}

impl FlagsConfig {
    pub(crate) fn check(&self) -> Vec<Fault> {
        outside([
            ("smurf_margin", self.smurf_margin, SPREADS),
            ("jump", self.jump, SPREADS),
            ("odds", self.odds, 2.0..=1e12),
        ])
    }
}
