//! Lasting ways in which a player's games differ from their rating: in a role, at home, and by a
//! style that flatters or hides them in the stats.

use evenmatch_terms::Points;
use serde::{Deserialize, Serialize};

use super::EvenConfig;
use crate::field::Gradient;

/// A habit fades by half in about 350 games, so it can follow a player who changes.
const LEFT: f64 = 0.998;

/// What a setting, such as a role or the home ground, adds to a player's skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Offset {
    pub(crate) points: Points,
    /// The share of its first variance that games have removed.
    known: f64,
}

/// What a player's stats show beyond their skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StatBias {
    offset: Offset,
    /// Its covariance with skill. Stats show only their sum, so it is negative.
    overlap: f64,
}

impl Offset {
    pub(super) fn variance(self, spread: Points) -> f64 {
        spread * spread * (1.0 - self.known)
    }

    pub(super) fn learn(&mut self, spread: Points, gradient: Gradient) {
        self.learn_from(spread, self.variance(spread), gradient);
    }

    /// Takes in gradient of something with which the offset has this covariance.
    pub(super) fn learn_from(&mut self, spread: Points, covariance: f64, gradient: Gradient) {
        if spread > 0.0 {
            let removed = covariance * covariance * gradient.curvature / (spread * spread);
            self.points = LEFT * (self.points + covariance * gradient.slope);
            self.known = LEFT * LEFT * (self.known + removed).min(1.0);
        }
    }
}

impl StatBias {
    /// The mean and variance that stats should show, for a skill with this mean and variance.
    pub(super) fn shown(self, config: &EvenConfig, mean: Points, variance: f64) -> (Points, f64) {
        let own = self.offset.variance(config.style);
        (mean + self.offset.points, variance + own + 2.0 * self.overlap_with(config, variance))
    }

    /// Takes in a result's gradient of a skill with this variance.
    pub(super) fn follow_result(&mut self, config: &EvenConfig, variance: f64, gradient: Gradient) {
        let overlap = self.overlap_with(config, variance);
        self.offset.learn_from(config.style, overlap, gradient);
        self.overlap = overlap * gradient.kept(variance);
    }

    /// Takes its part of the stats' gradient, and gives the rest: the gradient of the skill.
    pub(super) fn split(
        &mut self,
        config: &EvenConfig,
        variance: f64,
        gradient: Gradient,
    ) -> Gradient {
        if config.style == 0.0 || variance == 0.0 {
            return gradient;
        }
        let overlap = self.overlap_with(config, variance);
        let (own, skills) = (self.offset.variance(config.style) + overlap, variance + overlap);
        self.offset.learn_from(config.style, own, gradient);
        self.overlap = overlap - own * skills * gradient.curvature;
        gradient.of_part(skills / variance)
    }

    fn overlap_with(self, config: &EvenConfig, variance: f64) -> f64 {
        self.overlap.max(-variance.min(self.offset.variance(config.style))).min(0.0)
    }
}
