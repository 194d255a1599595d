//! Health figures and alerts for queues and ladders.

mod alerts;
mod fact;

pub use alerts::{
    Alert, AlertKind, AlertsConfig, BandWinRateAlert, PlacementAlert, Severity, TopTiersAlert,
    WaitAlert,
};
pub use fact::{Census, Fact, Finisher, Formed, Rated, TierCount, Unmatched, Waiter};
