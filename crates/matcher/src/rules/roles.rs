//! Which roles a player wants, and the best way to give a group theirs.

use std::cmp::Reverse;

use evenmatch_balance::RoleAssignment;
use smallvec::SmallVec;

use super::role_set::{RoleCounts, RoleSet, each_role};
use super::shape::MatchShape;
use crate::{MAX_ROLES, Player};

/// A favourite role takes this many games to show.
const GAMES_FOR_A_FAVOURITE: u32 = 3;

/// A player's roles, in order of preference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RolePreferences {
    /// Four bits for each role: 0 for a first choice, 1 for a second, and so on.
    ranks: u64,
    pub(crate) first: RoleSet,
    pub(crate) accepted: RoleSet,
}

impl RolePreferences {
    /// What the player asks for. A history only orders the roles, and excludes none.
    pub(crate) fn of(player: &Player, shape: &MatchShape) -> Self {
        if !player.roles.is_empty() {
            let named = |name: &str| shape.role(name).map_or(shape.any_role, |role| 1 << role);
            return Self::in_order(player.roles.iter().map(|name| named(name)));
        }
        let known = player.role_games.iter().filter(|(_, games)| **games >= GAMES_FOR_A_FAVOURITE);
        let mut played: SmallVec<[_; MAX_ROLES]> =
            known.filter_map(|(name, games)| Some((Reverse(*games), shape.role(name)?))).collect();
        played.sort_unstable();
        let favourites = played.chunk_by(|a, b| a.0 == b.0);
        let favourites = favourites.map(|tied| tied.iter().map(|(_, role)| 1 << role).sum());
        Self::in_order(favourites.chain([shape.any_role]))
    }

    fn in_order(choices: impl Iterator<Item = RoleSet>) -> Self {
        let mut preferences = Self::default();
        for (rank, roles) in choices.enumerate() {
            for role in each_role(roles & !preferences.accepted) {
                preferences.ranks |= (rank.min(MAX_ROLES - 1) as u64) << (4 * role);
            }
            preferences.first = if rank == 0 { roles } else { preferences.first };
            preferences.accepted |= roles;
        }
        preferences
    }

    pub(crate) fn is_first(&self, role: usize) -> bool {
        self.first & (1 << role) != 0
    }

    pub(crate) fn accepts(&self, role: usize) -> bool {
        self.accepted & (1 << role) != 0
    }

    /// What the player minds about a role, when any later choice costs `off_role`.
    pub(crate) fn cost(&self, role: usize, off_role: f64) -> f64 {
        /// Too little to trade against anything, but it puts a second choice before a third.
        const PER_RANK: f64 = 0.05;
        if self.is_first(role) {
            0.0
        } else if self.accepts(role) {
            off_role + PER_RANK * ((self.ranks >> (4 * role)) & 15) as f64
        } else {
            2.0 * off_role + PER_RANK * MAX_ROLES as f64
        }
    }
}

/// The cheapest role for each player, out of the roles open to them. `None` if they do not fit.
pub(crate) fn assign_roles(
    players: &[(RolePreferences, RoleSet)],
    seats: RoleCounts,
    off_role: f64,
) -> Option<SmallVec<[u8; 16]>> {
    let choices = |player: usize| {
        let (preferences, open) = players[player];
        each_role(open).map(move |role| (role, preferences.cost(role, off_role)))
    };
    let wanted = players.iter().fold(0, |all: RoleSet, (_, open)| all | open);
    let roles_in_use = (RoleSet::BITS - wanted.leading_zeros()) as usize;
    let mut roles = RoleAssignment::new(seats[..roles_in_use].iter().map(|seats| *seats as usize));
    (0..players.len()).all(|player| roles.add(player, choices)).then_some(())?;
    (0..players.len()).map(|player| Some(roles.role_of(player)? as u8)).collect()
}
