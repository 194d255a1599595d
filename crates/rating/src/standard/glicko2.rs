//! Glicko-2, after Glickman's "Example of the Glicko-2 system".

use std::f64::consts::PI;

use evenmatch_terms::{Fault, Points, START_RATING, Span};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::curve::logistic;
use crate::range::{RATINGS, SCALES, SPREADS, outside};

/// Points in one unit of the paper's inner scale.
pub(crate) const SCALE: f64 = 173.7178;
const PER_POINT: f64 = 1.0 / SCALE;
/// How much a squared point of an opponent's deviation flattens the curve.
pub(crate) const BLUR: f64 = 3.0 / (PI * PI * SCALE * SCALE);
/// One period at this volatility already takes any deviation to 350.
const MOST_VOLATILITY: f64 = 2.0;

/// Glicko-2's parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Glicko2Config {
    /// A newcomer's rating.
    pub start: Points,
    /// A newcomer's deviation, and the cap on everyone's.
    pub deviation: Points,
    /// The floor on a deviation, which keeps a regular's rating moving. 30 to 50 is usual.
    pub min_deviation: Points,
    /// A newcomer's volatility.
    pub volatility: f64,
    /// The system constant: how fast volatility can change.
    pub tau: f64,
    /// The rating period. Each idle one adds the volatility to the deviation.
    pub period: Span,
    /// Whether a period's games are rated together, against the ratings at its start. The rating
    /// shown is then what it would be if the period ended now. Otherwise each game is rated alone.
    pub per_period: bool,
    /// What a rating gap is multiplied by in predictions. Under 1 hedges them.
    pub sharpness: f64,
}

impl Default for Glicko2Config {
    fn default() -> Self {
        Self {
            start: START_RATING,
            deviation: 350.0,
            min_deviation: 45.0,
            volatility: 0.06,
            tau: 0.5,
            period: Span::from_days(7),
            per_period: false,
            sharpness: 1.0,
        }
    }
}

impl Glicko2Config {
    pub(crate) fn check(&self) -> Vec<Fault> {
        let mut faults = outside([
            ("start", self.start, RATINGS),
            ("deviation", self.deviation, SPREADS),
            ("min_deviation", self.min_deviation, 0.0..=self.deviation.max(0.0)),
            ("volatility", self.volatility, 0.0001..=MOST_VOLATILITY),
            ("tau", self.tau, 0.0..=2.0),
            ("sharpness", self.sharpness, SCALES),
        ]);
        if self.period <= Span::ZERO {
            faults.push(Fault::at("period", "must be longer than 0s").help("try \"7d\""));
        }
        faults
    }
}

/// A player in Glicko-2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glicko2Rating {
    /// The rating.
    pub rating: Points,
    /// The rating deviation.
    pub deviation: Points,
    /// How erratic the player is, on the paper's inner scale.
    pub volatility: f64,
}

/// Glicko-2, with no cap or floor on deviations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glicko2 {
    tau_squared: f64,
}

/// All that a period's games say about a player: the paper's 1/v, and its Δ/v.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PeriodSums {
    information: f64,
    surprise: f64,
}

impl PeriodSums {
    #[inline]
    pub(crate) fn add(&mut self, lead: Points, opponent_variance: f64, outcome: Outcome) {
        let weight = 1.0 / (1.0 + BLUR * opponent_variance).sqrt();
        let expected = logistic(weight * lead * PER_POINT);
        self.information += weight * weight * expected * (1.0 - expected);
        self.surprise += weight * (outcome.score() - expected);
    }

    pub(crate) fn merge(&mut self, other: Self, share: f64) {
        self.information += share * other.information;
        self.surprise += share * other.surprise;
    }
}

impl Glicko2 {
    /// The model with this system constant.
    pub fn new(tau: f64) -> Self {
        Self { tau_squared: tau * tau }
    }

    /// Both players after a period that holds only their game.
    #[inline]
    pub fn duel(
        &self,
        first: Glicko2Rating,
        second: Glicko2Rating,
        outcome: Outcome,
    ) -> (Glicko2Rating, Glicko2Rating) {
        let reverse = match outcome {
            Outcome::Win => Outcome::Loss,
            Outcome::Draw => Outcome::Draw,
            Outcome::Loss => Outcome::Win,
        };
        (self.period(first, &[(second, outcome)]), self.period(second, &[(first, reverse)]))
    }

    /// A player after a period's games: each an opponent, and the outcome for the player.
    #[inline]
    pub fn period(
        &self,
        player: Glicko2Rating,
        games: &[(Glicko2Rating, Outcome)],
    ) -> Glicko2Rating {
        let mut tally = PeriodSums::default();
        for (opponent, outcome) in games {
            tally.add(player.rating - opponent.rating, opponent.deviation.powi(2), *outcome);
        }
        self.close(player, tally)
    }

    #[inline]
    pub(crate) fn close(&self, player: Glicko2Rating, tally: PeriodSums) -> Glicko2Rating {
        let variance = (player.deviation * PER_POINT).powi(2);
        let volatility = self.next_volatility(player.volatility, variance, tally);
        let drifted = variance + volatility * volatility;
        let variance = drifted / (1.0 + drifted * tally.information);
        Glicko2Rating {
            rating: player.rating + SCALE * variance * tally.surprise,
            deviation: SCALE * variance.sqrt(),
            volatility,
        }
    }

    /// The paper's equation can have three roots, and a bracketing search may find a wild one.
    /// Short Newton steps out from the old volatility find the nearest, mostly in one step.
    #[inline]
    fn next_volatility(&self, old: f64, variance: f64, tally: PeriodSums) -> f64 {
        const MOST_STEPS: usize = 200;
        const LONGEST_STEP: f64 = 0.25;
        const LAST_STEP: f64 = 1e-3;
        let PeriodSums { information, surprise } = tally;
        let (mut volatility, mut log_growth) = (old, 0.0);
        for _ in 0..MOST_STEPS {
            let squared = volatility * volatility;
            let damping = 1.0 / (1.0 + information * (variance + squared));
            let (shock, known) = ((surprise * damping).powi(2), information * damping);
            let half = 0.5 * self.tau_squared * squared;
            let push = half * (shock - known);
            let push_slope = push + half * squared * known * (known - 2.0 * shock);
            let step = (push - log_growth) / (1.0 - push_slope).max(0.1);
            log_growth += step.clamp(-LONGEST_STEP, LONGEST_STEP);
            volatility = old * (0.5 * log_growth).exp();
            if step.abs() < LAST_STEP || volatility > MOST_VOLATILITY {
                break;
            }
        }
        volatility.min(MOST_VOLATILITY)
    }
}
