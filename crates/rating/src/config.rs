//! The parameters of every model.

use std::collections::BTreeMap;

use evenmatch_terms::{Fault, Name, Points};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::range::{BONUSES, SCALES, outside, within};
use crate::{
    EloConfig, EvenConfig, FactorGraphConfig, FlagsConfig, Glicko2Config, ModelKind, WengLinConfig,
};

/// The parameters of every model. A ladder uses those of its own; `evenmatch fit` measures them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct RatingConfig {
    /// Points that each member of a party gains, by its size, starting with a solo player. The
    /// last entry also serves larger parties. Left empty, `even` learns it from results. In a
    /// match from a queue, the queue's own bonus counts instead.
    pub party_bonus: Vec<Points>,
    /// How much each role counts towards its team's strength. A role that is not named counts 1.
    pub role_weights: BTreeMap<Name, f64>,
    /// For `model = "elo"`.
    pub elo: EloConfig,
    /// For `model = "glicko2"`.
    pub glicko2: Glicko2Config,
    /// For `model = "factor-graph"`.
    pub factor_graph: FactorGraphConfig,
    /// For `model = "plackett-luce"`.
    pub plackett_luce: WengLinConfig,
    /// For `model = "bradley-terry"`.
    pub bradley_terry: WengLinConfig,
    /// For `model = "even"`.
    pub even: EvenConfig,
    /// When an account is flagged for review, under any model.
    pub flags: FlagsConfig,
}

/// A ladder's choice of model, with its parameters.
pub(crate) struct ModelSettings<'a> {
    pub(crate) kind: ModelKind,
    pub(crate) config: &'a RatingConfig,
    /// A newcomer's rating.
    pub(crate) start: Points,
}

impl ModelSettings<'_> {
    /// The rating that the config expects of an ordinary newcomer after so many games.
    pub(crate) fn usual_rating(&self, games: u32) -> Points {
        self.start + if self.kind == ModelKind::Even { self.config.even.grown(games) } else { 0.0 }
    }
}

impl RatingConfig {
    /// Everything that is wrong with these parameters.
    pub fn check(&self) -> Vec<Fault> {
        let bonuses = self.party_bonus.iter().enumerate().map(|(at, bonus)| (at, *bonus, BONUSES));
        let weights = self.role_weights.iter().map(|(role, weight)| (role, *weight, SCALES));
        within("party_bonus", outside(bonuses))
            .chain(within("role_weights", outside(weights)))
            .chain(within("elo", self.elo.check()))
            .chain(within("glicko2", self.glicko2.check()))
            .chain(within("factor_graph", self.factor_graph.check()))
            .chain(within("plackett_luce", self.plackett_luce.check()))
            .chain(within("bradley_terry", self.bradley_terry.check()))
            .chain(within("even", self.even.check()))
            .chain(within("flags", self.flags.check()))
            .collect()
    }
}
