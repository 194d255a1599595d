//! Brings a fitted `even` back to the common scale. Predictions depend only on ratios, so a fit is
//! free to wander off it, but tiers and queue limits are not.

use evenmatch_terms::{Points, START_RATING};

use super::features::HistoryFeatures;
use crate::RatingConfig;
use crate::replay::{FinalRatings, NumberedHistory};

const SPREAD: Points = 300.0;
/// A spread up to this is near enough. A narrow one is never stretched: that game is mostly luck.
const WIDEST_SPREAD: Points = 360.0;

pub(super) struct Rescaling {
    mean: Points,
    factor: f64,
    sharpness: f64,
}

impl Rescaling {
    /// Measures the players of the last quarter of a replay.
    pub(super) fn of(
        replay: &NumberedHistory,
        features: &HistoryFeatures,
        ending: &FinalRatings,
    ) -> Self {
        let mut active = replay.seats[replay.seats.len() * 3 / 4..].to_vec();
        active.sort_unstable();
        active.dedup();
        let ratings = || active.iter().map(|player| ending.skills[*player].estimate());
        let count = active.len() as f64;
        let mean = ratings().sum::<f64>() / count;
        let spread = (ratings().map(|rating| (rating - mean).powi(2)).sum::<f64>() / count).sqrt();
        let factor = if spread > WIDEST_SPREAD { (SPREAD / spread).max(0.1) } else { 1.0 };
        Self { mean, factor, sharpness: (features.length * ending.learned.log_sharpness()).exp() }
    }

    pub(super) fn apply(&self, config: &mut RatingConfig) {
        config.even.rescale(self.factor, self.mean, START_RATING);
        config.party_bonus.iter_mut().for_each(|bonus| *bonus *= self.factor);
        // The matcher's win chance has no learned correction, so it gets the latest one here.
        config.even.sharpness = (config.even.sharpness * self.sharpness).clamp(0.01, 100.0);
    }
}
