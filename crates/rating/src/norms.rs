//! What is usual on one ladder, which flags are measured against.

use evenmatch_terms::{Points, START_RATING};
use serde::{Deserialize, Serialize};

use crate::field::Gradient;

/// The spread of skill that the settings of flags are stated for.
const STATED_SPREAD: Points = 300.0;
/// Smurfs and cheats are what is looked for, so nobody counts for more deviations than this.
const FURTHEST: f64 = 3.0;

/// Fading means over a ladder's seats.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Norms {
    seats: f64,
    ratings: f64,
    pub(crate) rating: Points,
    /// Of skill: that of the ratings, and what their deviations leave open.
    variance: f64,
    /// The share of seats that new accounts held.
    new_accounts: f64,
    /// A game's squared surprise, against what the model expected of it.
    surprise: f64,
}

impl Default for Norms {
    fn default() -> Self {
        Self {
            seats: 0.0,
            ratings: 0.0,
            rating: START_RATING,
            variance: STATED_SPREAD * STATED_SPREAD,
            new_accounts: 0.0,
            surprise: 1.0,
        }
    }
}

impl Norms {
    /// Takes in a seat that has just been rated by this gradient.
    pub(crate) fn note_seat(&mut self, is_new: bool, gradient: Gradient) {
        self.seats += 1.0;
        self.new_accounts += pace(self.seats, 2.0, 300.0) * (f64::from(is_new) - self.new_accounts);
        if gradient.curvature > 0.0 {
            let most = FURTHEST * FURTHEST * self.dispersion();
            let surprise = (gradient.slope.powi(2) / gradient.curvature).min(most);
            self.surprise += pace(self.seats, 30.0, 2000.0) * (surprise - self.surprise);
        }
    }

    /// Takes in the rating of an ordinary player.
    pub(crate) fn note_rating(&mut self, rating: Points, variance: f64) {
        self.ratings += 1.0;
        let (pace, most) = (pace(self.ratings, 200.0, 20_000.0), FURTHEST * self.variance.sqrt());
        let lead = (rating - self.rating).clamp(-most, most);
        let unknown = variance.min(STATED_SPREAD * STATED_SPREAD);
        self.rating += pace * lead;
        self.variance = (self.variance + pace * (lead * lead + unknown - self.variance)).max(1.0);
    }

    /// How widely skill spreads here, against the spread that settings are stated for. A narrow
    /// ladder is mostly luck, and its best newcomers are no smurfs, so there is a floor.
    pub(crate) fn scale(&self) -> f64 {
        (self.variance.sqrt() / STATED_SPREAD).max(0.9)
    }

    /// Whether nearly everyone who plays is new, as at a launch.
    pub(crate) fn is_launching(&self) -> bool {
        self.new_accounts > 0.9
    }

    /// How many times over the model counts what a game says. Where stats repeat the result, as
    /// kills do in a duel, each game surprises it twice, and a run of games proves that much less.
    pub(crate) fn dispersion(&self) -> f64 {
        self.surprise.clamp(1.0, 10.0)
    }
}

/// The weight of the latest of `count` values in a mean whose first guess is worth `assumed` values.
/// A young ladder's first games soon say little of it, so about the latest third counts.
fn pace(count: f64, assumed: f64, longest_memory: f64) -> f64 {
    1.0 / (count / 3.0 + assumed).min(longest_memory)
}
