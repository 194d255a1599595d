//! When a match may start short, or with bots or stored opponents, and what teams it then has.

use evenmatch_terms::Span;
use smallvec::{SmallVec, smallvec};

use super::Rules;
use super::role_set::RoleCounts;
use super::shape::{Layout, SideShape};
use crate::Minimum;

/// The most ways to share a short match out among its sides that are tried.
const MOST_LAYOUTS: usize = 4;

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
    pub(crate) fn may_start_incomplete(&self, waited: Span) -> bool {
        self.may_meet_stored(waited) || self.fewest_players(waited) < self.shape.size
    }

    /// The wait from which a ticket may take an incomplete match, if that is within `longest`.
    pub(crate) fn incomplete_after(&self, longest: Span) -> Option<Span> {
        let (mut too_soon, mut soon_enough) =
            (-1, self.may_start_incomplete(longest).then_some(longest)?.millis());
        while soon_enough - too_soon > 1 {
            let middle = too_soon.midpoint(soon_enough);
            if self.may_start_incomplete(Span::from_millis(middle)) {
                soon_enough = middle;
            } else {
                too_soon = middle;
            }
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
