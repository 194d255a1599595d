//! Settles results into standings: placement, tiers, points and seasons.
#![allow(dead_code)]

mod change;
mod config;
mod event;
mod normal;
mod rank;
mod standing;

pub use change::{Cause, Change, ChangeKind, RankChange, Reason};
pub use config::{
    Border, CutsConfig, DecayConfig, Decays, LadderConfig, LeaverConfig, Order, PlacementConfig,
    PromotionConfig, Reset, SeasonConfig, Shape, Style, TierConfig,
};
pub use event::{LadderEvent, News};
pub use rank::{Placement, Rank, Series};
pub use standing::{Record, Standing, Suspension};
