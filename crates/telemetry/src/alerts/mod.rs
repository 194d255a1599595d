//! Alerts: their thresholds, their rules and their words.

mod alert;
mod config;

pub use alert::{Alert, AlertKind, Severity};
pub use config::{AlertsConfig, BandWinRateAlert, PlacementAlert, TopTiersAlert, WaitAlert};
