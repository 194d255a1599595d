//! Where a ticket can play, and what the operator says about each region.

use std::hash::BuildHasher;

use evenmatch_terms::{MAX_MAGNITUDE, Name, Points};
use foldhash::quality::FixedState;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::Player;

/// Whether matches may be placed in a region.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RegionState {
    /// In use.
    #[default]
    Open,
    /// In use, but a match there costs each player this many more points.
    Cost(Points),
    /// Not in use.
    Closed,
}

/// A hash of a region's name. Tickets may name any region, so there is no table to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RegionId(u64);

impl RegionId {
    pub(crate) fn of(name: &str) -> Self {
        Self(FixedState::default().hash_one(name))
    }

    pub(crate) fn number(self) -> u64 {
        self.0
    }
}

/// A ticket's latencies to one region.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    pub(crate) region: RegionId,
    pub(crate) total_ms: f64,
    pub(crate) worst_ms: f64,
}

/// The regions that are not plainly open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(Name, RegionState)>", into = "Vec<(Name, RegionState)>")]
pub(crate) struct Regions(Vec<(RegionId, Name, RegionState)>);

impl Regions {
    pub(crate) fn set(&mut self, region: Name, state: RegionState) {
        self.0.retain(|(_, name, _)| *name != region);
        let state = match state {
            RegionState::Cost(cost) if cost > 0.0 => RegionState::Cost(cost.min(MAX_MAGNITUDE)),
            RegionState::Closed => RegionState::Closed,
            _ => return,
        };
        self.0.push((RegionId::of(&region), region, state));
    }

    /// The extra cost for each player, or `None` if the region is closed.
    pub(crate) fn surcharge(&self, region: RegionId) -> Option<Points> {
        match self.0.iter().find(|(id, ..)| *id == region) {
            Some((.., RegionState::Closed)) => None,
            Some((.., RegionState::Cost(cost))) => Some(*cost),
            _ => Some(0.0),
        }
    }
}

impl From<Vec<(Name, RegionState)>> for Regions {
    fn from(states: Vec<(Name, RegionState)>) -> Self {
        Self(states.into_iter().map(|(name, state)| (RegionId::of(&name), name, state)).collect())
    }
}

impl From<Regions> for Vec<(Name, RegionState)> {
    fn from(regions: Regions) -> Self {
        regions.0.into_iter().map(|(_, name, state)| (name, state)).collect()
    }
}

impl Player {
    /// The regions that they can play in. None at all means any.
    pub(crate) fn regions(&self) -> impl Iterator<Item = &Name> {
        let home = self.region.as_ref().filter(|_| self.latency.is_empty());
        self.latency.iter().map(|(region, _)| region).chain(home)
    }

    /// `None` if they cannot play there.
    pub(crate) fn latency_to(&self, region: &Name) -> Option<f64> {
        if self.latency.is_empty() {
            self.region.as_ref().is_none_or(|home| home == region).then_some(0.0)
        } else {
            self.latency.get(region).copied()
        }
    }
}

/// The regions within `max_ms` of every player, nearest first. `None` if they can play anywhere.
pub(crate) fn routes_of(players: &[Player], max_ms: f64) -> Option<SmallVec<[Route; 3]>> {
    let located = players.iter().find(|player| player.regions().next().is_some())?;
    let route = |region: &Name| {
        let mut route = Route { region: RegionId::of(region), total_ms: 0.0, worst_ms: 0.0 };
        for player in players {
            let ms = player.latency_to(region).filter(|ms| *ms <= max_ms)?;
            route.total_ms += ms;
            route.worst_ms = route.worst_ms.max(ms);
        }
        Some(route)
    };
    let mut routes: SmallVec<[Route; 3]> = located.regions().filter_map(route).collect();
    routes.sort_by(|a, b| a.total_ms.total_cmp(&b.total_ms));
    Some(routes)
}
