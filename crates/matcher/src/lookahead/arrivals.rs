//! How fast players arrive at each rating.
//!
//! Who plays changes slowly and how many changes fast. So a long memory gives the shape of the
//! ratings, and a short one scales it to the present. Both are read only near the rating in
//! question, so a crowd elsewhere changes nothing.

use std::ops::Range;

use evenmatch_terms::{Points, START_RATING, Span};

use crate::Weights;
use crate::noise::Noise;
use crate::pool::Direction;

/// The noise at a rating is the mean of that this far to each side.
const NOISE_REACH: Points = 200.0;

pub(super) const BINS: usize = 1024;
/// The width of a bin near 1500. Far from it they grow, so that every rating has one.
const BIN_POINTS: Points = 16.0;
const HALF_RANGE: Points = BIN_POINTS * (BINS / 2) as f64;

#[derive(Debug)]
pub(super) struct Arrivals {
    long: FadingCounts,
    short: FadingCounts,
    /// The long memory's players, each counted by their noise.
    noises: FadingCounts,
    used: Range<usize>,
}

/// Players by rating, each counting for less as time passes.
#[derive(Debug)]
struct FadingCounts {
    bins: Vec<f64>,
    /// The sum of the bins before each one, as of the last fading.
    before: Vec<f64>,
    /// The seconds watched, faded in the same way.
    exposure: f64,
}

impl Default for Arrivals {
    fn default() -> Self {
        let empty =
            || FadingCounts { bins: vec![0.0; BINS], before: vec![0.0; BINS + 1], exposure: 0.0 };
        Self { long: empty(), short: empty(), noises: empty(), used: 0..0 }
    }
}

impl Arrivals {
    pub(super) fn count(&mut self, rating: Points, players: usize, noise: Noise) {
        let bin = bin_of(rating);
        let used = if self.used.is_empty() { bin..bin } else { self.used.clone() };
        self.used = used.start.min(bin)..used.end.max(bin + 1);
        self.long.bins[bin] += players as f64;
        self.short.bins[bin] += players as f64;
        self.noises.bins[bin] += players as f64 * noise.0;
    }

    /// Lets time pass, and returns the share of the long memory that is left.
    pub(super) fn fade(&mut self, weights: &Weights, elapsed: Span) -> f64 {
        self.noises.fade(elapsed, weights.long_memory_secs, self.used.clone());
        self.short.fade(elapsed, weights.short_memory_secs, self.used.clone());
        self.long.fade(elapsed, weights.long_memory_secs, self.used.clone())
    }

    pub(super) fn watched_secs(&self) -> f64 {
        self.long.exposure
    }

    pub(super) fn players(&self) -> f64 {
        self.long.before[self.used.end]
    }

    pub(super) fn used_bins(&self) -> Range<usize> {
        self.used.clone()
    }

    pub(super) fn median(&self) -> Points {
        let half = self.players() / 2.0;
        let below = self.long.before[self.used.start + 1..=self.used.end.max(self.used.start + 1)]
            .partition_point(|sum| *sum < half);
        middle_of((self.used.start + below).min(BINS - 1))
    }

    pub(super) fn noise_near(&self, rating: Points) -> Noise {
        let near = |memory| self.between(memory, rating - NOISE_REACH, rating + NOISE_REACH);
        Noise((near(&self.noises) / (near(&self.long) + 1e-3)).max(0.0))
    }

    /// The spread at which waiting for one more player nearby no longer pays.
    ///
    /// That is the width `s` with `s × (players a second within s) = demand`, which in an even
    /// crowd is `sqrt(demand / density)`. Under noise, a point of that width counts for less.
    pub(super) fn natural_spread(
        &self,
        weights: &Weights,
        rating: Points,
        demand: f64,
        noise: Noise,
    ) -> Points {
        let (from, to) = (rating - weights.trend_reach, rating + weights.trend_reach);
        let expected =
            self.between(&self.long, from, to) * self.short.exposure / self.long.exposure;
        let trend = (self.between(&self.short, from, to) + weights.trend_prior)
            / (expected + weights.trend_prior);
        let needed = demand * self.long.exposure / trend * 2.0 * weights.reach_of_spread;
        let (mut spread, mut factor): (f64, f64) = (32.0, 32.0);
        for _ in 0..10 {
            let near = self.between(
                &self.long,
                rating - weights.reach_of_spread * spread,
                rating + weights.reach_of_spread * spread,
            );
            let slope = noise.slope(weights.typical_spread * spread);
            spread = if slope * spread * near < needed { spread * factor } else { spread / factor };
            factor = factor.sqrt();
        }
        spread
    }

    /// Players a second who are rated clearly further out than this.
    pub(super) fn rate_beyond(&self, weights: &Weights, rating: Points, outward: Direction) -> f64 {
        let below = |rating| self.below(&self.long, rating);
        let beyond = match outward {
            Direction::Down => below(rating - BIN_POINTS),
            Direction::Up => self.players() - below(rating + BIN_POINTS),
        };
        let lately = self.short.before[self.used.end] / self.short.exposure;
        lately * (beyond + weights.unseen_players) / (self.players() + 1.0)
    }

    fn between(&self, memory: &FadingCounts, from: Points, to: Points) -> f64 {
        self.below(memory, to) - self.below(memory, from)
    }

    fn below(&self, memory: &FadingCounts, rating: Points) -> f64 {
        let place = position(rating).clamp(self.used.start as f64, self.used.end as f64);
        let bin = (place as usize).min(BINS - 1);
        let (low, high) = (memory.before[bin], memory.before[bin + 1]);
        low + (high - low) * (place - bin as f64)
    }
}

impl FadingCounts {
    fn fade(&mut self, elapsed: Span, memory_secs: f64, used: Range<usize>) -> f64 {
        let kept = libm::exp(-elapsed.secs_f64() / memory_secs);
        self.exposure = (self.exposure + elapsed.secs_f64()) * kept.max(1e-3);
        let mut sum = 0.0;
        for bin in used {
            // Arithmetic on numbers near zero is slow, so what has all but faded is dropped.
            self.bins[bin] = if self.bins[bin] > 1e-9 { self.bins[bin] * kept } else { 0.0 };
            sum += self.bins[bin];
            self.before[bin + 1] = sum;
        }
        kept
    }
}

fn position(rating: Points) -> f64 {
    let offset = rating - START_RATING;
    (BINS / 2) as f64 * (1.0 + offset / (HALF_RANGE + offset.abs()))
}

pub(crate) fn bin_of(rating: Points) -> usize {
    (position(rating) as usize).min(BINS - 1)
}

pub(super) fn middle_of(bin: usize) -> Points {
    let share = (bin as f64 + 0.5) / (BINS / 2) as f64 - 1.0;
    START_RATING + HALF_RANGE * share / (1.0 - share.abs())
}
