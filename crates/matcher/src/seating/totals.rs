//! The sums that a team's measures are worked out from.

use evenmatch_terms::Points;
use smallvec::SmallVec;

use crate::TeamSummary;

/// One team's sums.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TeamTotals {
    pub(super) players: usize,
    pub(super) bots: usize,
    pub(super) bot_rating: Points,
    pub(super) weight: f64,
    pub(super) weighted_sum: f64,
    pub(super) variance: f64,
    pub(super) largest_party: usize,
    pub(super) bad_run: bool,
}

pub(super) type AllTotals = SmallVec<[TeamTotals; 2]>;

impl TeamTotals {
    pub(super) fn mean(&self) -> Points {
        self.weighted_sum / self.weight
    }

    pub(super) fn summary(&self) -> TeamSummary {
        TeamSummary::new(self.mean(), self.variance, self.players + self.bots)
    }
}

pub(super) fn mean_of<'a>(totals: impl Iterator<Item = &'a TeamTotals>) -> Option<Points> {
    let (sum, weight) = totals.fold((0.0, 0.0), |(s, w), t| (s + t.weighted_sum, w + t.weight));
    (weight > 0.0).then(|| sum / weight)
}
