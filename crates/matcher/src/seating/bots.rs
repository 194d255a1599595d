//! The ratings of the bots that fill a line-up's empty seats.

use evenmatch_terms::Points;

use super::line_up::LineUp;
use super::totals::{TeamTotals, mean_of};
use crate::view::View;

impl LineUp {
    /// Rates the bots so that their teams come as level with the teams that have none as the
    /// players' own ranges, the limit on spread and the game's bots allow.
    pub(super) fn add_bots(&self, view: &View, totals: &mut [TeamTotals]) {
        let side = |team| view.rules.shape.side_of(&self.layout, team);
        let full = totals.iter().enumerate().filter(|(team, t)| t.players == side(*team).size);
        let level = mean_of(full.map(|(_, sums)| sums)).or(mean_of(totals.iter()));
        let level = level.unwrap_or_default();
        let bots = view.rules.config.bots.clone().unwrap_or_default();
        let (asked, max_spread) = (self.range_asked(view), self.max_spread(view));
        let mut lowest = self.party_ratings(view).fold(f64::MAX, f64::min);
        let mut highest = self.party_ratings(view).fold(f64::MIN, f64::max);
        for (team, sums) in totals.iter_mut().enumerate() {
            let side = side(team);
            sums.bots = side.size - sums.players;
            if sums.bots > 0 {
                let weight = side.weight - sums.weight;
                let wanted = (level * side.weight - sums.weighted_sum) / weight;
                let bounds = [
                    (highest - max_spread, lowest + max_spread),
                    asked,
                    (bots.min_rating.unwrap_or(f64::MIN), bots.max_rating.unwrap_or(f64::MAX)),
                ];
                let rating = bounds.iter().fold(wanted, |x, (low, high)| x.max(*low).min(*high));
                (lowest, highest) = (lowest.min(rating), highest.max(rating));
                sums.bot_rating = rating;
                sums.weight = side.weight;
                sums.weighted_sum += weight * rating;
                sums.largest_party = sums.largest_party.max(1);
            }
        }
    }

    /// Counts the teams whose bots are outside some player's own range.
    pub(super) fn unwanted_bots(&self, view: &View, totals: &[TeamTotals]) -> usize {
        if !self.layout.bots {
            return 0;
        }
        let (low, high) = self.range_asked(view);
        totals.iter().filter(|t| t.bots > 0 && !(low..=high).contains(&t.bot_rating)).count()
    }

    fn range_asked(&self, view: &View) -> (Points, Points) {
        let ranges = self.entries(view).map(|entry| view.rules.range_asked(entry, view.now));
        ranges.fold((f64::MIN, f64::MAX), |all, own| (all.0.max(own.0), all.1.min(own.1)))
    }
}
