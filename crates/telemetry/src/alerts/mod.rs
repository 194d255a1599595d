//! Alerts: their thresholds, their rules and their words.

mod alert;
mod config;
mod log;
mod monitor;
mod rules;
mod text;

pub use alert::{Alert, AlertKind, Severity};
pub use config::{AlertsConfig, BandWinRateAlert, PlacementAlert, TopTiersAlert, WaitAlert};
pub use log::{AlertLog, SentAlert};
pub use monitor::AlertMonitor;
pub(crate) use rules::raised_by;
