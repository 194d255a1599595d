//! What an operator can change while the service runs.

use evenmatch_terms::Points;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Whether a queue takes tickets and forms matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum QueueState {
    /// It does both.
    #[default]
    Open,
    /// It takes tickets, and forms no matches.
    Paused,
    /// It takes no tickets, and goes on matching those that it has.
    Draining,
}

/// How far matches are kept away from a region.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct RegionTerms {
    /// What playing there costs each player, in rating points.
    #[schemars(range(min = 0, max = 100_000))]
    pub cost: Points,
    /// Whether no match is placed there.
    pub closed: bool,
}
