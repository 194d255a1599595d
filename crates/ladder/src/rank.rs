//! What players see of a standing.

use std::fmt;

use evenmatch_terms::Name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A visible rank.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rank {
    /// The tier's name.
    pub tier: Name,
    /// The tier's place, from 0 for the lowest.
    pub tier_index: usize,
    /// The division, of which 1 is the highest. Absent in a tier of one division.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub division: Option<u32>,
    /// Points within the division.
    pub points: i32,
    /// Points from the very bottom of the ladder. Leaderboards compare these.
    pub total: i32,
}

/// How far a player is through placement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Placement {
    /// The games played.
    pub played: u32,
    /// The games that it takes. Where a low deviation ends it, the most that it can take.
    pub of: u32,
}

/// A promotion series under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Series {
    /// Games won.
    pub wins: u32,
    /// Games lost.
    pub losses: u32,
    /// Its length. Winning more than half promotes.
    pub best_of: u32,
}

impl Rank {
    /// A key that orders ranks by tier and division, and ignores points.
    pub(crate) fn step(&self) -> (usize, i64) {
        (self.tier_index, -i64::from(self.division.unwrap_or(1)))
    }
}

/// As `Gold 2`, or `Master`.
impl fmt::Display for Rank {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.division {
            Some(division) => write!(out, "{} {division}", self.tier),
            None => write!(out, "{}", self.tier),
        }
    }
}

/// As `3 of 5`.
impl fmt::Display for Placement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} of {}", self.played, self.of)
    }
}
