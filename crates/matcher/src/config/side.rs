//! One kind of team in a match, and its seats.

use std::collections::BTreeMap;

use evenmatch_terms::Name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Minimum;

/// One kind of team in an asymmetric match.
///
/// A side without `roles` has one role, named after the side. So a player asks for a side as for
/// a role, and their rating in that role is their rating on that side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Side {
    /// The side's name.
    pub name: Name,
    /// How many teams of this kind play.
    pub teams: u32,
    /// Players in a full team.
    pub team_size: u32,
    /// The fewest teams of this kind with which a match may start short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_teams: Option<Minimum>,
    /// The fewest players with which such a team may start short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_team_size: Option<Minimum>,
    /// The seats of each such team, by role. They add up to `team_size`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub roles: BTreeMap<Name, u32>,
}

impl Default for Side {
    fn default() -> Self {
        Self::new(Name::literal("team"), 1)
    }
}

impl Side {
    /// One team of this size.
    pub fn new(name: Name, team_size: u32) -> Self {
        let roles = BTreeMap::new();
        Self { name, teams: 1, team_size, min_teams: None, min_team_size: None, roles }
    }
}
