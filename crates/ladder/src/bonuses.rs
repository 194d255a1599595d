//! What a queue counted parties and roles as.

use std::collections::BTreeMap;

use evenmatch_terms::{Name, Points};
use serde::{Deserialize, Serialize};

/// The party bonus and role weights that a queue matched with, which its results are rated with too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct QueueBonuses {
    /// Points for each member of a party, by its size from 1. `None`: the model's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub party_bonus: Option<Vec<Points>>,
    /// How much each role counts toward its team's strength. `None`: the model's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role_weights: Option<BTreeMap<Name, f64>>,
}

impl QueueBonuses {
    /// The bonuses of a queue, which replace the model's own even when they are empty.
    pub fn new(party_bonus: Vec<Points>, role_weights: BTreeMap<Name, f64>) -> Self {
        Self { party_bonus: Some(party_bonus), role_weights: Some(role_weights) }
    }
}
