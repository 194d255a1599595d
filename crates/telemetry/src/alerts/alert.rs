//! One finding, as it is reported and sent.

use evenmatch_terms::Name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::StillWaiting;

/// A health figure that has passed its threshold by more than noise explains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Alert {
    /// Which figure.
    pub kind: AlertKind,
    /// Whether something is wrong, or only worth knowing.
    pub severity: Severity,
    /// The queue, for an alert about one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub queue: Option<Name>,
    /// The ladder whose settings bear on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ladder: Option<Name>,
    /// The rating band, or the lowest of the top tiers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The figure: a share from 0 to 1, or seconds for a wait.
    pub value: f64,
    /// The value that raises the alert.
    pub threshold: f64,
    /// The predicted win rate, the target share, or the share that chance explains.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<f64>,
    /// The games, waits or players that the figure rests on.
    pub samples: u64,
    /// For a `wait` alert, the tickets that still wait.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting: Option<StillWaiting>,
    /// What was seen, in English.
    pub message: String,
    /// The likely cause, in English.
    pub cause: String,
    /// The config keys to look at.
    pub settings: Vec<String>,
}

/// The figures that are watched. Each is named after its table under `[alerts]`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AlertKind {
    /// A rating band wins too often.
    BandWinRate,
    /// Players wait too long.
    Wait,
    /// The top tiers are overfull.
    TopTiers,
    /// Players lose too often after placement.
    Placement,
}

/// How much an alert matters.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// Something is wrong.
    Warning,
    /// The figure is high for a reason that is no fault of the ratings.
    Notice,
}

impl Alert {
    /// Whether both tell of the same trouble, whatever their figures.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let place = |alert: &Self| alert.queue.clone().or_else(|| alert.ladder.clone());
        (self.kind, self.severity, &self.subject) == (other.kind, other.severity, &other.subject)
            && place(self) == place(other)
    }
}

impl AlertKind {
    /// Its name in JSON, in the config and in metrics.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::BandWinRate => "band_win_rate",
            Self::Wait => "wait",
            Self::TopTiers => "top_tiers",
            Self::Placement => "placement",
        }
    }
}

impl Severity {
    /// Its name in JSON and in metrics.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Notice => "notice",
        }
    }
}
