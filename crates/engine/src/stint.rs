//! When players joined or left a running match, and so what share of it they played.

use evenmatch_terms::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The time in a match of a player who joined it late, or left it early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Stint {
    /// Their team, counted from 0.
    pub team: usize,
    /// Their place among that team's players, counted from 0.
    pub seat: usize,
    /// When a backfill seated them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joined: Option<Time>,
    /// When they left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left: Option<Time>,
}

impl Stint {
    /// The share that it covers of a match between these times, in hundredths. It is never 0,
    /// which would mean that the player took no part.
    pub(crate) fn share(self, started: Time, ended: Time) -> f64 {
        let own = self.left.unwrap_or(ended) - self.joined.unwrap_or(started);
        match (ended - started).millis() {
            ..=0 => 1.0,
            whole => (100.0 * own.millis() as f64 / whole as f64).round().clamp(1.0, 100.0) / 100.0,
        }
    }
}
