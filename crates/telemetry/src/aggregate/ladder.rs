//! Adds up the facts of one ladder.

use evenmatch_terms::{Name, Points, Time, is_sane};

use super::placement::Placements;
use super::timeline::{Merge, Timeline};
use crate::report::{rounded, share};
use crate::{Census, Drift, LadderReport, Rated, TierShare};

#[derive(Clone, Debug, Default)]
pub(super) struct LadderTotals {
    results: u64,
    placements: Placements,
    latest: Option<Census>,
    first_mean: Mean,
    means: Timeline<Mean>,
}

type Mean = Option<(Time, Points)>;

impl Merge for Mean {
    fn merge(&mut self, later: Self) {
        *self = later.or(*self);
    }
}

impl LadderTotals {
    /// Notes in `just_placed`, for each player, whether this was among their first games after
    /// placement.
    pub(super) fn rated(&mut self, rated: &Rated, just_placed: &mut Vec<bool>) {
        self.results += 1;
        just_placed.clear();
        let players = rated.players.iter();
        just_placed.extend(players.map(|player| self.placements.follow(player, rated.teams)));
    }

    pub(super) fn census_taken(&mut self, census: &Census) {
        if census.players > 0 && is_sane(census.mean_rating) {
            let mean = Some((census.at, rounded(census.mean_rating)));
            self.first_mean = self.first_mean.or(mean);
            *self.means.at(census.at) = mean;
        }
        self.latest = Some(census.clone());
    }

    pub(super) fn report(&self, ladder: &Name, struggling_below: f64) -> LadderReport {
        let week = |census: &Census| ((census.at - census.season_opened).days_f64() / 7.0).ceil();
        LadderReport {
            ladder: ladder.clone(),
            results: self.results,
            week: self.latest.as_ref().map(|census| (week(census) as u32).max(1)),
            tiers: self.latest.as_ref().map(tier_shares).unwrap_or_default(),
            drift: self.drift(),
            after_placement: self.placements.report(struggling_below),
        }
    }

    fn drift(&self) -> Option<Drift> {
        let first = self.first_mean?;
        let mut means = vec![first];
        means.extend(self.means.iter().filter_map(|(_, mean)| *mean));
        means.dedup();
        Some(Drift { change: rounded(means.last()?.1 - first.1), means })
    }
}

fn tier_shares(census: &Census) -> Vec<TierShare> {
    let ranked = census.tiers.iter().fold(0, |sum: u64, tier| sum.saturating_add(tier.players));
    let shares = census.tiers.iter().map(|tier| TierShare {
        name: tier.name.clone(),
        players: tier.players,
        share: share(tier.players, ranked).unwrap_or(0.0),
        target: rounded(super::tally::clamp_chance(tier.target)),
    });
    shares.collect()
}
