//! The teams of a match, and their seats.

use std::collections::BTreeMap;

use evenmatch_terms::Name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Minimum, QueueConfig};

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

impl QueueConfig {
    /// The kinds of team in a match, however the config states them, each with its roles.
    pub fn shape(&self) -> Vec<Side> {
        if self.sides.is_empty() {
            return vec![Side {
                teams: self.teams,
                team_size: self.team_size,
                min_teams: self.min_teams.clone(),
                min_team_size: self.min_team_size.clone(),
                roles: self.roles.clone(),
                ..Side::default()
            }];
        }
        let mut sides = self.sides.clone();
        for side in sides.iter_mut().filter(|side| side.roles.is_empty()) {
            side.roles.insert(side.name.clone(), side.team_size);
        }
        sides
    }

    /// Every role that a player may ask for, in alphabetical order.
    pub fn role_names(&self) -> Vec<Name> {
        let roles = self.shape().into_iter().flat_map(|side| side.roles.into_keys());
        let mut names: Vec<Name> = roles.collect();
        names.sort();
        names.dedup();
        names
    }

    /// Teams in a full match.
    pub fn team_count(&self) -> usize {
        self.shape().iter().map(|side| side.teams as usize).sum()
    }

    /// Players in a full match.
    pub fn match_size(&self) -> usize {
        let seats = |side: &Side| (side.teams as usize).saturating_mul(side.team_size as usize);
        self.shape().iter().map(seats).fold(0, usize::saturating_add)
    }

    /// Players in the largest team.
    pub fn largest_team(&self) -> usize {
        self.shape().iter().map(|side| side.team_size as usize).max().unwrap_or(0)
    }
}
