//! Health figures and alerts for queues and ladders.
//!
//! [`Health`] adds up [`Fact`]s into a [`Report`], [`AlertMonitor`] judges the recent ones for a running
//! server, and [`view`] draws a report as HTML with SVG charts.

mod aggregate;
mod alerts;
mod evenness;
pub mod experiment;
mod fact;
mod report;
mod settings;
mod translations;
pub mod view;
mod waiting;

pub use aggregate::Health;
pub use alerts::{
    Alert, AlertKind, AlertLog, AlertMonitor, AlertsConfig, BandWinRateAlert, PlacementAlert,
    SentAlert, Severity, TopTiersAlert, WaitAlert,
};
pub use evenness::Evenness;
pub use fact::{Census, Fact, Finisher, Formed, Rated, TierCount, Unmatched, Waiter, Waiters};
pub use report::{
    AfterPlacement, Depth, Drift, Figures, Fit, LadderReport, LimitFit, PartyWins, PoolDepth,
    Quality, QueueReport, Report, Slice, TierShare, Waits, WinRate,
};
pub use settings::{Period, Settings, SpreadLimit};
pub use waiting::StillWaiting;
