//! The tickets that still wait, which both a report and an alert state.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The tickets whose wait has not ended. Their waits so far also count among all waits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct StillWaiting {
    /// How many there are.
    pub tickets: u64,
    /// How many players they hold.
    pub players: u64,
    /// The seconds that half of those players have waited.
    pub p50: f64,
    /// The seconds that one in ten has waited.
    pub p90: f64,
    /// The longest wait, in seconds.
    pub longest: f64,
}
