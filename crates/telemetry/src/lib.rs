//! Health figures and alerts for queues and ladders.
//!
//! [`Health`] folds [`Fact`]s into a [`Report`], [`Watch`] judges the recent ones for a running
//! server, and [`view`] draws a report as HTML with SVG charts.

mod alerts;
mod evenness;
pub mod experiment;
mod fact;
mod fold;
mod report;
mod settings;
mod translations;
pub mod view;

pub use alerts::{
    Alert, AlertKind, AlertLog, AlertsConfig, BandWinRateAlert, PlacementAlert, SentAlert,
    Severity, TopTiersAlert, WaitAlert, Watch,
};
pub use evenness::Evenness;
pub use fact::{Census, Fact, Finisher, Formed, Rated, TierCount, Unmatched, Waiter, Waiters};
pub use fold::{Health, LOPSIDED};
pub use report::{
    AfterPlacement, Depth, Drift, Figures, Fit, LadderReport, LimitFit, PartyWins, PoolDepth,
    Quality, QueueReport, Report, Slice, StillWaiting, TierShare, Waits, WinRate,
};
pub use settings::{Period, Settings, SpreadLimit};
