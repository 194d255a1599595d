//! Alerts: their thresholds, their rules and their words.

mod alert;
mod config;
mod log;
mod rules;
mod text;
mod watch;

pub use alert::{Alert, AlertKind, Severity};
pub use config::{AlertsConfig, BandWinRateAlert, PlacementAlert, TopTiersAlert, WaitAlert};
pub use log::{AlertLog, SentAlert};
pub(crate) use rules::raised_by;
pub use watch::Watch;
