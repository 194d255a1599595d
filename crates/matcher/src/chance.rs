//! How the matcher learns who is likely to win, without knowing a rating model.

use std::f64::consts::SQRT_2;
use std::fmt;
use std::sync::Arc;

use evenmatch_terms::Points;

/// What a win chance may depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TeamSummary {
    /// The team's mean rating, party bonuses included.
    pub mean: Points,
    /// The sum of its players' squared deviations.
    pub variance: f64,
    /// Its head count.
    pub players: usize,
}

impl TeamSummary {
    /// A summary of these figures.
    pub fn new(mean: Points, variance: f64, players: usize) -> Self {
        Self { mean, variance, players }
    }

    /// The variance of the team's mean.
    pub(crate) fn variance_of_mean(&self) -> f64 {
        self.variance / (self.players * self.players).max(1) as f64
    }
}

type ChanceFn = dyn Fn(TeamSummary, TeamSummary) -> f64 + Send + Sync;

/// The chance that one team finishes ahead of another.
///
/// The default follows Elo's curve on the teams' means, flattened by their uncertainty.
#[derive(Clone)]
pub struct WinChance(Arc<ChanceFn>);

impl WinChance {
    /// Wraps a function that gives its first team's chance, from 0 to 1.
    pub fn new(chance: impl Fn(TeamSummary, TeamSummary) -> f64 + Send + Sync + 'static) -> Self {
        Self(Arc::new(chance))
    }

    /// The chance that `team` finishes ahead of `other`.
    pub fn of(&self, team: TeamSummary, other: TeamSummary) -> f64 {
        let chance = (self.0)(team, other);
        if chance.is_nan() { 0.5 } else { chance.clamp(0.0, 1.0) }
    }
}

impl Default for WinChance {
    fn default() -> Self {
        // Elo gave each side's performance a deviation of 200 points.
        const LUCK: f64 = 2.0 * 200.0 * 200.0;
        Self::new(|team, other| {
            normal_cdf(
                (team.mean - other.mean)
                    / (LUCK + team.variance_of_mean() + other.variance_of_mean()).sqrt(),
            )
        })
    }
}

impl fmt::Debug for WinChance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("WinChance")
    }
}

pub(crate) fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / SQRT_2)
}
