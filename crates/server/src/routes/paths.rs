//! The parts of a path that the routes of several subjects share.

use evenmatch_terms::{MatchId, Name, PlayerId};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
pub(super) struct PlayerPath {
    /// The player's id.
    pub(super) id: PlayerId,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct MatchPath {
    /// The match's id.
    pub(super) id: MatchId,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct QueuePath {
    /// The queue's name.
    pub(super) queue: Name,
}
