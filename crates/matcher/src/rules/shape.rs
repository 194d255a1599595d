//! The teams and seats of a match, by number instead of by name.

use evenmatch_terms::Name;
use smallvec::SmallVec;

use super::role_set::{RoleCounts, RoleSet};
use crate::{MAX_ROLES, Minimum, QueueConfig};

/// A queue without roles has one role here, which has no name.
#[derive(Debug)]
pub(crate) struct MatchShape {
    pub(crate) roles: Vec<Name>,
    pub(crate) weights: [f64; MAX_ROLES],
    pub(crate) any_role: RoleSet,
    pub(crate) sides: Vec<SideShape>,
    /// The seats of a full match, by role.
    pub(crate) seats: RoleCounts,
    pub(crate) size: usize,
    pub(crate) teams: usize,
    pub(crate) largest_team: usize,
    /// With several teams of one player, the spread and the team gap are the same number.
    pub(crate) spread_is_gap: bool,
    pub(super) full: Layout,
}

#[derive(Debug)]
pub(crate) struct SideShape {
    pub(crate) name: Option<Name>,
    pub(crate) teams: usize,
    pub(crate) size: usize,
    /// The seats of one team, by role.
    pub(crate) seats: RoleCounts,
    pub(crate) roles: RoleSet,
    /// The sum of its seats' role weights.
    pub(crate) weight: f64,
    pub(super) min_teams: Option<Minimum>,
    pub(super) min_size: Option<Minimum>,
}

/// The teams that one match will have.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) teams: SmallVec<[TeamPlan; 8]>,
    /// Whether bots take the seats that are left empty.
    pub(crate) bots: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TeamPlan {
    pub(crate) side: u8,
    pub(crate) fewest: u8,
}

impl MatchShape {
    pub(super) fn new(config: &QueueConfig) -> Self {
        let roles = config.role_names();
        let mut weights = [1.0; MAX_ROLES];
        for (weight, role) in weights.iter_mut().zip(&roles) {
            *weight = config.role_weights.get(role).copied().unwrap_or(1.0);
        }
        let compile = |side: crate::Side| {
            let mut seats = RoleCounts::default();
            seats[0] = side.team_size as u8;
            for (count, role) in seats.iter_mut().zip(&roles) {
                *count = side.roles.get(role).map_or(0, |count| *count as u8);
            }
            SideShape {
                name: (!config.sides.is_empty()).then_some(side.name),
                teams: side.teams as usize,
                size: side.team_size as usize,
                seats,
                roles: (0..MAX_ROLES).filter(|role| seats[*role] > 0).map(|role| 1 << role).sum(),
                weight: seats.iter().zip(weights).map(|(n, weight)| f64::from(*n) * weight).sum(),
                min_teams: side.min_teams,
                min_size: side.min_team_size,
            }
        };
        let sides: Vec<SideShape> = config.shape().into_iter().map(compile).collect();
        let in_role = |role| sides.iter().map(|s| s.seats[role] * s.teams as u8).sum();
        Self {
            roles,
            weights,
            any_role: sides.iter().fold(0, |all, side| all | side.roles),
            seats: std::array::from_fn(in_role),
            size: config.match_size(),
            teams: config.team_count(),
            largest_team: config.largest_team(),
            spread_is_gap: config.largest_team() == 1 && config.team_count() > 1,
            full: Layout::of(sides.iter().map(|side| (side.teams, side.size))),
            sides,
        }
    }

    pub(crate) fn role_count(&self) -> usize {
        self.roles.len().max(1)
    }

    pub(crate) fn role(&self, name: &str) -> Option<usize> {
        self.roles.iter().position(|role| *role == name)
    }

    pub(crate) fn side_of(&self, layout: &Layout, team: usize) -> &SideShape {
        &self.sides[usize::from(layout.teams[team].side)]
    }

    /// The side of this name, or else the first.
    pub(crate) fn side_named(&self, name: Option<&Name>) -> &SideShape {
        self.sides.iter().find(|side| side.name.as_ref() == name).unwrap_or(&self.sides[0])
    }

    /// How many groups of `size` players the teams could hold.
    pub(crate) fn room_for(&self, size: usize) -> usize {
        self.sides.iter().map(|side| side.teams * (side.size / size)).sum()
    }
}

impl Layout {
    /// From each side's number of teams, and the fewest players in each.
    pub(super) fn of(sides: impl Iterator<Item = (usize, usize)>) -> Self {
        let plans = sides.enumerate().flat_map(|(side, (teams, fewest))| {
            std::iter::repeat_n(TeamPlan { side: side as u8, fewest: fewest as u8 }, teams)
        });
        Self { teams: plans.collect(), bots: false }
    }
}
