//! The published models, as pure functions on small values.
//!
//! [`crate::Model`] is built on these, and adds time, roles, parties, flags and explanations. Use
//! them directly for the bare arithmetic, on any scale.
//!
//! ```
//! use evenmatch_rating::standard::{Belief, FactorGraph, Outcome};
//!
//! let model = FactorGraph::new(25.0 / 6.0, 25.0 / 300.0, 0.1);
//! let new = Belief::new(25.0, 25.0 / 3.0);
//! let (winner, loser) = model.duel(new, new, Outcome::Win);
//! assert_eq!(format!("{:.3} {:.3}", winner.rating, loser.rating), "29.396 20.604");
//! ```

pub(crate) mod elo;
pub(crate) mod factor_graph;
pub(crate) mod glicko2;
pub(crate) mod weng_lin;

use std::cmp::Ordering;

use smallvec::SmallVec;

pub use elo::{elo_duel, elo_expected};
pub use factor_graph::FactorGraph;
pub use glicko2::{Glicko2, Glicko2Rating};
pub use weng_lin::WengLin;

/// How a game went for the first side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It finished ahead.
    Win,
    /// Neither finished ahead.
    Draw,
    /// It finished behind.
    Loss,
}

impl Outcome {
    /// The outcome for a side of rank `own` against one of rank `other`. Lower is better.
    #[inline]
    pub fn of_ranks(own: u32, other: u32) -> Self {
        match own.cmp(&other) {
            Ordering::Less => Self::Win,
            Ordering::Equal => Self::Draw,
            Ordering::Greater => Self::Loss,
        }
    }

    /// 1, a half or 0.
    #[inline]
    pub fn score(self) -> f64 {
        match self {
            Self::Win => 1.0,
            Self::Draw => 0.5,
            Self::Loss => 0.0,
        }
    }
}

/// A normal belief about a player's skill, and the player's weight in their team.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Belief {
    /// The mean, μ.
    pub rating: f64,
    /// The standard deviation, σ. Above zero.
    pub deviation: f64,
    /// The share of the match played: 1 for all of it.
    pub weight: f64,
}

impl Belief {
    /// A player who plays the whole match.
    #[inline]
    pub fn new(rating: f64, deviation: f64) -> Self {
        Self { rating, deviation, weight: 1.0 }
    }

    /// The conservative estimate, μ − 3σ.
    pub fn conservative(self) -> f64 {
        self.rating - 3.0 * self.deviation
    }

    #[inline]
    fn drifted_variance(self, drift_variance: f64) -> f64 {
        self.deviation * self.deviation + drift_variance
    }
}

/// A team: the next so many players of a list, and their finishing place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Team {
    /// How many players it has.
    pub heads: usize,
    /// Lower is better, and equal ranks are a draw.
    pub rank: u32,
}

/// One value for each team of a match.
pub(crate) type PerTeam<T> = SmallVec<[T; 8]>;

/// A team's weighted sums, and then what the result says of its mean.
#[derive(Clone, Copy, Debug, Default)]
struct Sum {
    rank: u32,
    heads: usize,
    mean: f64,
    variance: f64,
    squared_weights: f64,
    /// A player's mean moves by this times their weight and variance.
    slope: f64,
    /// A player's variance shrinks by this times their squared weight and squared variance.
    curvature: f64,
}

/// The least that a team weighs, so that one in which nobody played divides nothing by zero.
const LEAST_SQUARED_WEIGHT: f64 = 1e-12;

#[inline]
fn sum_teams(players: &[Belief], teams: &[Team], drift_variance: f64, sums: &mut PerTeam<Sum>) {
    let mut players = players.iter();
    for team in teams {
        let mut sum = Sum { rank: team.rank, heads: team.heads, ..Sum::default() };
        for player in players.by_ref().take(team.heads) {
            let squared_weight = player.weight * player.weight;
            sum.mean += player.weight * player.rating;
            sum.variance += squared_weight * player.drifted_variance(drift_variance);
            sum.squared_weights += squared_weight;
        }
        sum.squared_weights = sum.squared_weights.max(LEAST_SQUARED_WEIGHT);
        sums.push(sum);
    }
}

/// Passes each team's gradient on to its players. No variance shrinks to under `least_kept` of itself.
#[inline]
fn share_out(players: &mut [Belief], sums: &[Sum], drift_variance: f64, least_kept: f64) {
    let mut players = players.iter_mut();
    for sum in sums {
        for player in players.by_ref().take(sum.heads) {
            let variance = player.drifted_variance(drift_variance);
            let kept = 1.0 - player.weight * player.weight * variance * sum.curvature;
            player.rating += player.weight * variance * sum.slope;
            player.deviation = (variance * kept.max(least_kept)).sqrt();
        }
    }
}

/// The teams' places in the list, best rank first. Tied teams keep their order.
fn finishing_order(sums: &[Sum]) -> PerTeam<usize> {
    let mut order: PerTeam<usize> = (0..sums.len()).collect();
    order.sort_by_key(|team| sums[*team].rank);
    order
}
