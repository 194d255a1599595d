//! The teams and seats of a match, by number instead of by name.

use evenmatch_terms::{Name, Span};
use smallvec::{SmallVec, smallvec};

use super::{RoleCounts, RoleSet, Rules};
use crate::{MAX_ROLES, Minimum, QueueConfig};

/// The most ways to share a short match out among its sides that are tried.
const MOST_LAYOUTS: usize = 4;

/// A queue without roles has one role here, which has no name.
#[derive(Debug)]
pub(crate) struct Shape {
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
    full: Layout,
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
    min_teams: Option<Minimum>,
    min_size: Option<Minimum>,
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

impl Shape {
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
    fn of(sides: impl Iterator<Item = (usize, usize)>) -> Self {
        let plans = sides.enumerate().flat_map(|(side, (teams, fewest))| {
            std::iter::repeat_n(TeamPlan { side: side as u8, fewest: fewest as u8 }, teams)
        });
        Self { teams: plans.collect(), bots: false }
    }
}

impl Rules {
    /// The fewest teams of a side, and players in each, after this wait.
    pub(crate) fn minimum(&self, side: &SideShape, waited: Span) -> (usize, usize) {
        let at = |minimum: &Option<Minimum>, full: usize| {
            let reached =
                minimum.as_ref().and_then(|min| min.at(waited, self.config.short_after()));
            reached.map_or(full, |min| min as usize)
        };
        (at(&side.min_teams, side.teams), at(&side.min_size, side.size))
    }

    fn most_bots(&self, waited: Span) -> usize {
        let bots = self.config.bots.as_ref().filter(|bots| waited >= bots.after);
        let most = bots.map_or(0, |bots| bots.max.map_or(usize::MAX, |max| max as usize));
        most.min(self.shape.size - 1)
    }

    /// The fewest players with whom a match may start after this wait.
    pub(crate) fn fewest_players(&self, waited: Span) -> usize {
        let minima = self.shape.sides.iter().map(|side| self.minimum(side, waited));
        let short: usize = minima.map(|(teams, size)| teams * size).sum();
        short.min(self.shape.size - self.most_bots(waited))
    }

    /// The fewest players that each role must have after this wait.
    pub(crate) fn fewest_by_role(&self, waited: Span) -> RoleCounts {
        let mut fewest = RoleCounts::default();
        for side in &self.shape.sides {
            let (teams, size) = self.minimum(side, waited);
            for (fewest, seats) in fewest.iter_mut().zip(side.seats) {
                *fewest += seats.saturating_sub((side.size - size) as u8) * teams as u8;
            }
        }
        let bots = self.most_bots(waited) as u8;
        std::array::from_fn(|role| fewest[role].min(self.shape.seats[role].saturating_sub(bots)))
    }

    /// Whether a ticket that has waited so long may do without a full match of live players.
    pub(crate) fn may_make_do(&self, waited: Span) -> bool {
        self.may_meet_stored(waited) || self.fewest_players(waited) < self.shape.size
    }

    /// The wait from which a ticket may make do, if that is within `longest`.
    pub(crate) fn make_do_after(&self, longest: Span) -> Option<Span> {
        let (mut too_soon, mut soon_enough) =
            (-1, self.may_make_do(longest).then_some(longest)?.millis());
        while soon_enough - too_soon > 1 {
            let middle = too_soon.midpoint(soon_enough);
            *if self.may_make_do(Span::from_millis(middle)) {
                &mut soon_enough
            } else {
                &mut too_soon
            } = middle;
        }
        Some(Span::from_millis(soon_enough))
    }

    pub(crate) fn may_meet_stored(&self, waited: Span) -> bool {
        self.config.asynchronous.as_ref().is_some_and(|stored| waited >= stored.after)
    }

    /// The ways to seat so many players after this wait, fullest teams first.
    pub(crate) fn layouts(&self, players: usize, waited: Span) -> SmallVec<[Layout; 1]> {
        let shape = &self.shape;
        if players == shape.size {
            return smallvec![shape.full.clone()];
        }
        if shape.size - players <= self.most_bots(waited) {
            let teams = Layout::of(shape.sides.iter().map(|side| (side.teams, 0))).teams;
            return smallvec![Layout { teams, bots: true }];
        }
        let minima: Vec<_> = shape.sides.iter().map(|side| self.minimum(side, waited)).collect();
        let mut layouts = SmallVec::new();
        let mut counts = minima.clone();
        for _ in 0..shape.size {
            let fewest: usize = counts.iter().map(|(teams, size)| teams * size).sum();
            let most = counts.iter().zip(&shape.sides).map(|(count, side)| count.0 * side.size);
            if (fewest..=most.sum()).contains(&players) {
                layouts.push(Layout::of(counts.iter().copied()));
            }
            // Counts up like an odometer, each side from its fewest teams to its most.
            let turning = counts.iter().zip(&shape.sides).position(|(n, side)| n.0 < side.teams);
            let Some(turning) = turning.filter(|_| layouts.len() < MOST_LAYOUTS) else { break };
            counts[turning].0 += 1;
            counts[..turning].copy_from_slice(&minima[..turning]);
        }
        layouts
    }
}
