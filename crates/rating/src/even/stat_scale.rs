//! Finds how many points a unit of stats is worth, when nobody has said.
//!
//! Ratings that stats have shaped agree with any scale, so regressing on them alone would let the
//! scale wander. Two things pin it: the configured noise, and how far the stats of new accounts
//! last from game to game, since newcomers' spread is known. The second overrules the first only
//! when they clearly disagree, because a few smurfs are enough to widen that spread.

use evenmatch_terms::Points;
use serde::{Deserialize, Serialize};

use super::EvenConfig;
use super::sums::{LONGEST_MEMORY, Moments, Products};
use crate::field::{RatedSeat, SeatedMatch};

/// The configured noise counts as much as this many readings.
const ASSUMED_READINGS: f64 = 50.0;
/// The two scales clearly disagree from about this log ratio on.
const CLEAR_DISAGREEMENT: f64 = 0.3;
/// An account is new while it keeps this share of a newcomer's variance.
const STILL_NEW: f64 = 0.15;

/// Regressions of readings on the ratings from before the match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StatScale {
    everyone: Products,
    new_accounts: Products,
    /// The sum of everyone's rating variances.
    variances: f64,
}

impl StatScale {
    /// The points in one unit of a reading, and a reading's noise in points.
    pub(super) fn scale(&self, config: &EvenConfig) -> (Points, Points) {
        let Products { count, xx, xy, yy } = self.everyone;
        let (unknown, noise) = (config.deviation.powi(2), config.stat_noise.powi(2));
        let assumed = ASSUMED_READINGS * unknown;
        let unexplained = ((yy - xy * xy / (xx + assumed)).max(0.0) + 1.0) / (count + 1.0);
        let variance = (self.variances + unknown) / (count + 1.0);
        let by_noise = (unexplained / (noise + variance)).sqrt();
        let against_noise = |sums: Products| (sums.xy / by_noise + assumed) / (sums.xx + assumed);

        let disagreement = against_noise(self.new_accounts).clamp(0.05, 3.0).ln();
        let clarity = disagreement.powi(2) / (disagreement.powi(2) + CLEAR_DISAGREEMENT.powi(2));
        // Stats that do not even follow settled ratings come to count for almost nothing.
        let most = (2.0 * against_noise(self.everyone)).max(0.05);
        let slope = by_noise * (clarity * disagreement).exp().min(most);
        (1.0 / slope, (unexplained / (slope * slope) - variance).max(noise / 4.0).sqrt())
    }

    /// Teammates are compared with each other, and solo players with the rest of the match.
    pub(super) fn learn(
        &mut self,
        config: &EvenConfig,
        field: &SeatedMatch,
        readings: &[Option<f64>],
    ) {
        if field.sides.len() == field.seats.len() {
            self.learn_among(config, &field.seats, readings);
        } else {
            for seats in field.sides.iter().map(|side| &side.seats) {
                self.learn_among(config, &field.seats[seats.clone()], &readings[seats.clone()]);
            }
        }
        if self.everyone.count > LONGEST_MEMORY {
            self.everyone.halve();
            self.variances /= 2.0;
        }
        if self.new_accounts.count > LONGEST_MEMORY {
            self.new_accounts.halve();
        }
    }

    fn learn_among(&mut self, config: &EvenConfig, seats: &[RatedSeat], readings: &[Option<f64>]) {
        let read =
            || seats.iter().zip(readings).filter_map(|(seat, reading)| Some((seat, (*reading)?)));
        let (mut ratings, mut values) = (Moments::default(), Moments::default());
        for (seat, reading) in read() {
            ratings.add(seat.rating);
            values.add(reading);
        }
        // Centring uses up one reading's worth of each group.
        let share = 1.0 - 1.0 / values.count;
        for (seat, reading) in read() {
            let (rating, reading) = (seat.rating - ratings.mean(), reading - values.mean());
            self.everyone.add(rating, reading, share);
            self.variances += share * seat.variance;
            if seat.variance > STILL_NEW * config.deviation.powi(2) {
                self.new_accounts.add(rating, reading, share);
            }
        }
    }
}
