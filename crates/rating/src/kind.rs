//! The names of the models.

use std::fmt;
use std::str::FromStr;

use evenmatch_terms::Fault;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A rating model, by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ModelKind {
    /// Elo: one number, moved by K times the surprise.
    Elo,
    /// Glickman's Glicko-2: a rating, a deviation and a volatility.
    Glicko2,
    /// The Gaussian message-passing model of Herbrich, Minka and Graepel.
    FactorGraph,
    /// Weng and Lin's update for the Plackett-Luce model.
    PlackettLuce,
    /// Weng and Lin's update for the Bradley-Terry model, over every pair of teams.
    BradleyTerry,
    /// Our own model, which uses scores, stats, roles, parties and time when results hold them.
    #[default]
    Even,
}

impl ModelKind {
    /// Every model.
    pub const ALL: &[Self] = &[
        Self::Elo,
        Self::Glicko2,
        Self::FactorGraph,
        Self::PlackettLuce,
        Self::BradleyTerry,
        Self::Even,
    ];

    /// The name, as a config writes it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Elo => "elo",
            Self::Glicko2 => "glicko2",
            Self::FactorGraph => "factor-graph",
            Self::PlackettLuce => "plackett-luce",
            Self::BradleyTerry => "bradley-terry",
            Self::Even => "even",
        }
    }

    /// Rises whenever a release changes what the model makes of the same results.
    pub const fn version(self) -> u32 {
        2
    }
}

impl fmt::Display for ModelKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for ModelKind {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        Self::ALL.iter().copied().find(|kind| kind.name() == text).ok_or_else(|| {
            Fault::new(format!("no model is named `{}`", text.escape_debug()))
                .suggest(text, Self::ALL.iter().map(|kind| kind.name()))
        })
    }
}
