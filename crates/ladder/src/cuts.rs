//! Cuts between tiers, from the ratings of real players.

use evenmatch_terms::{Points, START_RATING, Time};

use crate::normal::{self, SPREAD};
use crate::{Act, LadderConfig, Standing, State};

/// The usual population of 1500 ± 300 weighs as much as this many real players.
const PRIOR_PLAYERS: f64 = 4.0;
/// A cut trusts the real players as much as the fitted curve once this many are beyond it.
const TRUSTED_TAIL: f64 = 2.0;
/// No tier gets narrower than this share of its width in the usual population.
const NARROWEST: f64 = 0.05;

/// The ratings of a ladder's active players, which tiers are cut from.
#[derive(Clone, Debug)]
pub struct ActiveRatings(Vec<Points>);

impl ActiveRatings {
    /// The players with these ratings.
    pub fn new(mut ratings: Vec<Points>) -> Self {
        ratings.sort_unstable_by(f64::total_cmp);
        Self(ratings)
    }

    /// A ranked player counts unless they are suspended, or last played before this.
    pub fn active_since(config: &LadderConfig, now: Time) -> Option<Time> {
        config.cuts.active_within.map(|within| now - within)
    }

    pub(crate) fn of(standings: &[Standing], since: Option<Time>) -> Self {
        let is_active = |row: &&Standing| {
            let is_recent = since.is_none_or(|since| row.last_active >= since);
            row.total.is_some() && row.suspension.is_none() && is_recent
        };
        Self::new(standings.iter().filter(is_active).map(|row| row.skill.rating()).collect())
    }

    /// Where each tier above the lowest starts. The fewer players lie beyond a cut, the more it
    /// leans on a normal curve, so that the best of 20 players is not a top 1% for that alone.
    pub fn cuts(&self, config: &LadderConfig) -> Vec<Points> {
        let (mean, spread) = self.curve();
        let (mut under, mut last) = (0.0, None::<(Points, f64)>);
        let cut = |share: &f64| {
            under += share;
            let z = normal::quantile(under);
            let beyond = self.0.len() as f64 * f64::min(under, 1.0 - under).max(0.0);
            let fitted = mean + spread * z;
            let real = self.quantile(under).unwrap_or(fitted);
            let blend = fitted + (real - fitted) * beyond / (beyond + TRUSTED_TAIL);
            let least =
                last.map(|(cut, last_z)| cut + (NARROWEST * SPREAD * (z - last_z)).max(1.0));
            let cut = least.map_or(blend, |least| blend.max(least)).round();
            last = Some((cut, z));
            cut
        };
        let shares = config.target_shares();
        shares[..shares.len().saturating_sub(1)].iter().map(cut).collect()
    }

    /// The entry that sets the cuts from these players. With none, the cuts stay.
    pub fn recut(&self, config: &LadderConfig, state: &State) -> Act {
        let cuts = if self.0.is_empty() { state.cuts.clone() } else { self.cuts(config) };
        Act::Cuts { cuts, rerank: false }
    }

    /// The cuts that the next season opens with, unless they are fixed or nobody played.
    ///
    /// A reset squeezes ratings together, and play spreads them out again. Cuts from the squeezed
    /// ratings would overfill the top, so they keep the old spread, about the new mean.
    pub fn next_season_cuts(&self, config: &LadderConfig) -> Option<Vec<Points>> {
        let mean = self.mean().filter(|_| !config.has_fixed_cuts())?;
        let shift = (config.season.carry(mean) - mean).round();
        Some(self.cuts(config).into_iter().map(|cut| cut + shift).collect())
    }

    fn mean(&self) -> Option<Points> {
        (!self.0.is_empty()).then(|| self.0.iter().sum::<f64>() / self.0.len() as f64)
    }

    /// The mean and spread of a normal curve through the players.
    fn curve(&self) -> (Points, Points) {
        let mean = self.mean().unwrap_or(START_RATING);
        let squares: f64 = self.0.iter().map(|rating| (rating - mean).powi(2)).sum();
        let weight = self.0.len() as f64 + PRIOR_PLAYERS;
        (mean, ((squares + PRIOR_PLAYERS * SPREAD * SPREAD) / weight).sqrt())
    }

    fn quantile(&self, share: f64) -> Option<Points> {
        let last = self.0.len().checked_sub(1)?;
        let place = (share * self.0.len() as f64 - 0.5).clamp(0.0, last as f64);
        let (low, high) = (self.0[place as usize], self.0[(place as usize + 1).min(last)]);
        Some(low + (high - low) * place.fract())
    }
}
