//! Finds players whose stats are far better than their results, and stops believing those stats.
//!
//! Stats say much more in one game than a team's result does, so they would outvote it for good.
//! Each player is therefore either honest, or one of a few whose stats overstate their skill by a
//! large amount. Results alone decide between the two, and the rating drops by the amount expected.

use evenmatch_terms::Points;
use serde::{Deserialize, Serialize};

use super::EvenConfig;
use crate::curve::logistic;
use crate::field::Gradient;

/// The log odds that a player pads their stats, before any result: one in fifty.
const PRIOR_LOG_ODDS: f64 = -3.9;
/// How far padded stats overstate skill, and the spread of that, in newcomers' deviations.
const USUAL_PADDING: (f64, f64) = (1.5, 0.7);
/// Under this chance of padding nothing is taken off, so that a losing run costs nothing extra.
const LEAST_CHANCE: f64 = 0.15;
/// About the last 500 games count.
const MEMORY: f32 = 0.998;

/// The summed slope and curvature of a player's results, in how far their stats overstate them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Padding(f32, f32);

impl Padding {
    /// How far the player's stats are taken to overstate their skill.
    pub(super) fn points(self, config: &EvenConfig) -> Points {
        let (slope, curvature) = (f64::from(self.0), f64::from(self.1));
        if slope <= 0.0 {
            return 0.0;
        }
        let mean = USUAL_PADDING.0 * config.deviation;
        let prior = (USUAL_PADDING.1 * config.deviation).powi(-2);
        let precision = prior + curvature;
        let amount = (prior * mean + slope) / precision;
        let evidence = precision * amount * amount - prior * mean * mean - (precision / prior).ln();
        let chance = logistic(PRIOR_LOG_ODDS + evidence / 2.0);
        amount * (chance - LEAST_CHANCE).max(0.0) / (1.0 - LEAST_CHANCE)
    }

    /// Takes in what a result said of the player's skill. Gives the points to add to their rating.
    pub(super) fn learn(&mut self, config: &EvenConfig, result: Gradient) -> Points {
        let before = self.points(config);
        self.0 = MEMORY * self.0 + (result.curvature * before - result.slope) as f32;
        self.1 = MEMORY * self.1 + result.curvature as f32;
        before - self.points(config)
    }
}
