//! What idleness does to a standing.

use evenmatch_terms::{Points, Time};

use super::RankRules;
use crate::{Cause, DecayConfig, Decays, RankChange, Standing, scale};

impl RankRules<'_> {
    /// Dates the next step of decay. Once it has a date, it goes on down to the floor.
    pub(super) fn schedule_decay(self, standing: &mut Standing, now: Time) {
        let config = self.rules.config.decay.as_ref();
        let Some(decay) = config.filter(|decay| self.is_over_floor(standing, decay)) else {
            standing.decays_at = None;
            return;
        };
        if standing.decays_at.is_none() && self.is_in_decaying_tier(standing, decay) {
            // One who was long idle before decay applied to them is warned, and not back-charged.
            let first = standing.last_active + decay.after;
            standing.decays_at = Some(if first > now { first } else { now + decay.every });
        }
    }

    /// Takes every step of decay that is due by `now`.
    pub(crate) fn decay(self, standing: &mut Standing, now: Time, change: &mut RankChange) {
        let (Some(decay), Some(due)) = (&self.rules.config.decay, standing.decays_at) else {
            return;
        };
        let steps = (now - due).millis() / decay.every.millis().max(1) + 1;
        standing.decays_at = Some(due + decay.every * steps);
        let lost = steps as f64 * f64::from(decay.points);
        let room = standing.total.map_or(0, |total| (total - self.floor_points(decay)).max(0));
        if decay.of == Decays::Rank {
            return self.grant(standing, Cause::Decay, -room.min(lost as i32), change);
        }
        let before = standing.skill.rating();
        standing.skill.shift(-lost.min(before - self.floor_rating(decay)).max(0.0));
        let points = room.min(self.points_for(before) - self.points_for(standing.skill.rating()));
        let offset = standing.offset;
        self.grant(standing, Cause::Decay, -points, change);
        standing.offset = offset;
    }

    fn is_over_floor(self, standing: &Standing, decay: &DecayConfig) -> bool {
        /// What rounding may leave of a rating that was moved onto its floor.
        const DUST: Points = 1e-6;
        match decay.of {
            Decays::Rank => standing.total.is_some_and(|total| total > self.floor_points(decay)),
            Decays::Rating => {
                standing.placed && standing.skill.rating() > self.floor_rating(decay) + DUST
            }
        }
    }

    fn is_in_decaying_tier(self, standing: &Standing, decay: &DecayConfig) -> bool {
        let tier = standing.total.map(|total| self.rules.tier_of(total, standing.seated));
        let is_own = |name: &evenmatch_terms::Name| self.rules.config.tier_index(name) == tier;
        decay.tiers.is_empty() || decay.tiers.iter().any(is_own)
    }

    fn floor_tier(self, decay: &DecayConfig) -> usize {
        let named = if decay.floor.is_some() { decay.floor.as_slice() } else { &decay.tiers };
        named.iter().filter_map(|name| self.rules.config.tier_index(name)).min().unwrap_or(0)
    }

    fn floor_points(self, decay: &DecayConfig) -> i32 {
        match decay.floor_rating {
            Some(rating) => self.points_for(rating),
            None => self.rules.scale.floor_of(self.floor_tier(decay)),
        }
    }

    fn floor_rating(self, decay: &DecayConfig) -> Points {
        decay
            .floor_rating
            .unwrap_or_else(|| scale::span(self.floor_tier(decay), &self.state.cuts).0)
    }
}
