//! The ratings of the bots that fill a line-up's empty seats.

use evenmatch_terms::Points;

use super::LineUp;
use super::measure::{Tally, mean_of};
use crate::view::View;

impl LineUp {
    /// Rates the bots so that their teams come as level with the teams that have none as the
    /// players' own ranges, the limit on spread and the game's bots allow.
    pub(super) fn add_bots(&self, view: &View, tallies: &mut [Tally]) {
        let side = |team| view.rules.shape.side_of(&self.layout, team);
        let full = tallies.iter().enumerate().filter(|(team, t)| t.players == side(*team).size);
        let level = mean_of(full.map(|(_, tally)| tally)).or(mean_of(tallies.iter()));
        let level = level.unwrap_or_default();
        let bots = view.rules.config.bots.clone().unwrap_or_default();
        let (asked, max_spread) = (self.range_asked(view), self.max_spread(view));
        let mut lowest = self.party_ratings(view).fold(f64::MAX, f64::min);
        let mut highest = self.party_ratings(view).fold(f64::MIN, f64::max);
        for (team, tally) in tallies.iter_mut().enumerate() {
            let side = side(team);
            tally.bots = side.size - tally.players;
            if tally.bots > 0 {
                let weight = side.weight - tally.weight;
                let wanted = (level * side.weight - tally.weighted_sum) / weight;
                let bounds = [
                    (highest - max_spread, lowest + max_spread),
                    asked,
                    (bots.min_rating.unwrap_or(f64::MIN), bots.max_rating.unwrap_or(f64::MAX)),
                ];
                let rating = bounds.iter().fold(wanted, |x, (low, high)| x.max(*low).min(*high));
                (lowest, highest) = (lowest.min(rating), highest.max(rating));
                tally.bot_rating = rating;
                tally.weight = side.weight;
                tally.weighted_sum += weight * rating;
                tally.largest_party = tally.largest_party.max(1);
            }
        }
    }

    /// Counts the teams whose bots are outside some player's own range.
    pub(super) fn unwanted_bots(&self, view: &View, tallies: &[Tally]) -> usize {
        if !self.layout.bots {
            return 0;
        }
        let (low, high) = self.range_asked(view);
        tallies.iter().filter(|t| t.bots > 0 && !(low..=high).contains(&t.bot_rating)).count()
    }

    fn range_asked(&self, view: &View) -> (Points, Points) {
        let ranges = self.entries(view).map(|entry| view.rules.range_asked(entry, view.now));
        ranges.fold((f64::MIN, f64::MAX), |all, own| (all.0.max(own.0), all.1.min(own.1)))
    }
}
