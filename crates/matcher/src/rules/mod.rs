//! A queue's config, checked and made ready for use.

mod admission;
mod agreement;
mod attribute_rule;
mod attributes;
mod meeting;
mod minimums;
mod role_set;
mod roles;
mod rule_input;
mod shape;

use std::sync::Arc;

use evenmatch_terms::{Fault, Points, Span};

pub(crate) use attribute_rule::CompiledRule;
pub(crate) use meeting::Objection;
pub(crate) use role_set::{RoleCounts, RoleSet, each_role};
pub(crate) use roles::{RolePreferences, assign_roles};
pub(crate) use rule_input::{Item, PlayerInputs, RuleInput};
pub(crate) use shape::{Layout, MatchShape};

use crate::config::{ROUNDING, ceiling};
use crate::{Estimate, QueueConfig, Weights};

/// What a queue allows. Cheap to clone, and needs no [`Queue`](crate::Queue) to check a ticket.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(crate) config: Arc<QueueConfig>,
    pub(crate) shape: Arc<MatchShape>,
    pub(crate) attributes: Arc<[CompiledRule]>,
    pub(crate) weights: Arc<Weights>,
}

impl Rules {
    /// The rules of this config, or everything that is wrong with it.
    pub fn new(config: &QueueConfig) -> Result<Self, Vec<Fault>> {
        let faults = config.check();
        if !faults.is_empty() {
            return Err(faults);
        }
        let attributes = config.attributes.iter().enumerate();
        Ok(Self {
            config: Arc::new(config.clone()),
            shape: Arc::new(MatchShape::new(config)),
            attributes: attributes.map(|(place, rule)| CompiledRule::new(place, rule)).collect(),
            weights: Arc::default(),
        })
    }

    /// The same rules under other weights, for the lookahead's fitter.
    #[doc(hidden)]
    #[must_use]
    pub fn with_weights(self, weights: Weights) -> Self {
        Self { weights: Arc::new(weights), ..self }
    }

    /// The config that these rules came from.
    pub fn config(&self) -> &QueueConfig {
        &self.config
    }

    /// A player's `extra_window` brings the widening forward, and never takes it past its cap.
    pub(crate) fn max_spread(&self, waited: Span, extra_window: Points) -> Points {
        let Some(limit) = &self.config.limits.spread else { return f64::INFINITY };
        let usual = limit.at(waited);
        if extra_window == 0.0 {
            return usual;
        }
        (usual + extra_window).min(limit.at(self.config.timeout)).max(usual)
    }

    pub(crate) fn max_latency(&self, waited: Span) -> f64 {
        ceiling(&self.config.limits.latency, waited)
    }

    pub(crate) fn max_team_gap(&self, waited: Span) -> Points {
        // With more teams, quality is a mean over their pairs, and bounds no one gap.
        let floor = self.config.min_quality.filter(|q| *q > 0.0 && self.shape.teams == 2);
        let by_quality = floor.map_or(f64::INFINITY, |q| (1.0 - q) * self.config.quality_scale);
        ceiling(&self.config.limits.team_gap, waited).min(by_quality + ROUNDING)
    }

    /// The farthest apart that two tickets of a match may stand in the pool, with so much leeway.
    pub(crate) fn max_distance(
        &self,
        waited: Span,
        extra_window: Points,
        leeway: Points,
    ) -> Points {
        let spread = self.max_spread(waited, extra_window) + ROUNDING;
        let gap = if self.shape.spread_is_gap { self.max_team_gap(waited) } else { spread };
        spread.min(gap) + leeway
    }

    pub(crate) fn is_conservative(&self) -> bool {
        self.config.estimate == Estimate::Conservative
    }

    /// What each player certainly pays for a true point between the lowest and the highest ticket.
    pub(crate) fn distance_cost(&self) -> f64 {
        let costs = &self.config.costs;
        if self.shape.spread_is_gap { costs.spread + costs.team_gap } else { costs.spread }
    }

    pub(crate) fn minds_rematches(&self) -> bool {
        self.config.limits.rematch.is_some() || self.config.costs.rematch > 0.0
    }
}
