//! Elo's rating: one number, moved by K times the surprise.

use evenmatch_terms::{Fault, Points, START_RATING};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::curve::{ELO_SLOPE, logistic};
use crate::range::{RATINGS, SCALES, SIZES, outside, within};

/// Elo's parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct EloConfig {
    /// A newcomer's rating.
    pub start: Points,
    /// One K for every game. When set, `k_by_games` and `placement_k` are not used.
    pub k: Option<Points>,
    /// K by games already played, in rising order of `from`, starting at 0.
    pub k_by_games: Vec<KStep>,
    /// K in placement, where it is larger than the usual K.
    pub placement_k: Points,
    /// Above this rating, losses use `high_loss_k`. That drains points, against inflation.
    pub high_rating: Option<Points>,
    /// K for a loss above `high_rating`, where it is larger than the usual K.
    pub high_loss_k: Points,
    /// Whether a match's changes are evened out, to add up to exactly nothing.
    pub zero_sum: bool,
    /// What a rating gap is multiplied by in predictions. Under 1 hedges them.
    pub sharpness: f64,
}

/// The K that holds from some number of games on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KStep {
    /// Games already played.
    pub from: u32,
    /// The most that one game can move a rating.
    pub k: Points,
}

impl Default for EloConfig {
    fn default() -> Self {
        let steps = [(0, 40.0), (30, 24.0), (100, 16.0)];
        Self {
            start: START_RATING,
            k: None,
            k_by_games: steps.map(|(from, k)| KStep { from, k }).into(),
            placement_k: 64.0,
            high_rating: None,
            high_loss_k: 24.0,
            zero_sum: false,
            sharpness: 1.0,
        }
    }
}

impl EloConfig {
    pub(crate) fn check(&self) -> Vec<Fault> {
        let mut faults = outside([
            ("start", self.start, RATINGS),
            ("k", self.k.unwrap_or_default(), SIZES),
            ("placement_k", self.placement_k, SIZES),
            ("high_rating", self.high_rating.unwrap_or_default(), RATINGS),
            ("high_loss_k", self.high_loss_k, SIZES),
            ("sharpness", self.sharpness, SCALES),
        ]);
        let steps = &self.k_by_games;
        let sizes = steps.iter().enumerate().map(|(at, step)| (at, step.k, SIZES));
        faults.extend(within("k_by_games", outside(sizes)));
        let starts_at_zero = steps.first().is_some_and(|step| step.from == 0);
        if !starts_at_zero || !steps.is_sorted_by(|a, b| a.from < b.from) {
            let fault = Fault::at("k_by_games", "`from` must start at 0 and rise");
            faults.push(fault.help("write [{ from = 0, k = 40 }, { from = 30, k = 24 }]"));
        }
        faults
    }

    pub(crate) fn usual_k(&self, games: u32) -> Points {
        let step = || self.k_by_games.iter().rfind(|step| step.from <= games);
        self.k.or_else(|| step().map(|step| step.k)).unwrap_or_default()
    }

    /// Elo keeps no deviation. This is what so many even games can tell, and at least the wander
    /// that K itself causes.
    pub(crate) fn deviation_after(&self, deviation: Points, games: u32) -> Points {
        const EVEN_GAME_INFORMATION: f64 = ELO_SLOPE * ELO_SLOPE / 4.0;
        let variance = deviation * deviation;
        let wander = self.usual_k(games) / (2.0 * ELO_SLOPE);
        (variance / (1.0 + variance * EVEN_GAME_INFORMATION)).max(wander).sqrt()
    }
}

/// The score that `own` is expected to make against `other`.
#[inline]
pub fn elo_expected(own: Points, other: Points) -> f64 {
    logistic(ELO_SLOPE * (own - other))
}

/// Both ratings after one game.
///
/// ```
/// use evenmatch_rating::standard::{Outcome, elo_duel};
///
/// assert_eq!(elo_duel(1500.0, 1500.0, Outcome::Win, 32.0), (1516.0, 1484.0));
/// ```
#[inline]
pub fn elo_duel(first: Points, second: Points, outcome: Outcome, k: Points) -> (Points, Points) {
    let change = k * (outcome.score() - elo_expected(first, second));
    (first + change, second - change)
}
