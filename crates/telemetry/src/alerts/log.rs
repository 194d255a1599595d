//! Which alerts hold, and which have gone out.

use evenmatch_terms::{Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Alert;

/// Older ones are forgotten, unless that would let them go out again too soon.
const HISTORY: usize = 100;

/// Which alerts hold, and which have gone out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct AlertLog {
    /// The alerts that hold now.
    pub active: Vec<Alert>,
    /// Those that went out as events, newest first.
    pub sent: Vec<SentAlert>,
}

/// An alert as it went out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SentAlert {
    /// When.
    pub at: Time,
    /// What it said.
    pub alert: Alert,
}

impl AlertLog {
    /// Takes the alerts that hold now, and gives those that have not gone out within `repeat`.
    pub fn update(&mut self, now: Time, active: Vec<Alert>, repeat: Span) -> Vec<Alert> {
        let is_fresh = |sent: &&SentAlert| now - sent.at < repeat;
        let fresh: Vec<_> = self.sent.iter().take_while(is_fresh).collect();
        let is_due = |alert: &&Alert| !fresh.iter().any(|sent| sent.alert.is_same_as(alert));
        let due: Vec<Alert> = active.iter().filter(is_due).cloned().collect();
        self.sent.truncate(HISTORY.max(fresh.len()));
        self.sent.splice(0..0, due.iter().map(|alert| SentAlert { at: now, alert: alert.clone() }));
        self.active = active;
        due
    }
}
