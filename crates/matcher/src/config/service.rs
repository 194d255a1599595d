//! A queue's choices that only the running service reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Who may report a match's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ResultsFrom {
    /// A game server or a backend, with a key.
    #[default]
    Server,
    /// Also the match's players, with their tokens.
    Players,
}

/// Where a match runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum HostedBy {
    /// On a game server, from the allocator if there is one.
    #[default]
    Server,
    /// On the device of the player with the lowest latency.
    Player,
}
