//! Settles results into standings: placement, tiers, points and seasons.
//!
//! A [`Ladder`] is the fold of a journal of [`Entry`]s. It reads no clock and does no I/O, so the
//! same entries always give the same standings: that is what makes a rebuild safe. Each player has
//! a hidden rating, which matching uses, and a visible [`Rank`], which follows it.
//!
//! To rank the players of a history, use a [`Rater`].

mod census;
mod change;
mod config;
mod cuts;
mod event;
mod farming;
mod group;
mod journal;
mod ladder;
mod normal;
mod rank;
mod rater;
mod referee;
mod revision;
mod rules;
mod scale;
mod schedule;
mod standing;
mod state;
mod view;

pub use census::{Census, TierCount};
pub use change::{Cause, Change, ChangeKind, RankChange, Reason, without_suspicion};
pub use config::{
    Border, CutsConfig, DecayConfig, Decays, LadderConfig, LeaverConfig, Order, PlacementConfig,
    PromotionConfig, Reset, ScoringConfig, SeasonConfig, Shape, StatPoints, Style, TierConfig,
};
pub use cuts::Population;
pub use event::{LadderEvent, News};
pub use group::{GroupAction, GroupGame, GroupMember, GroupRatings, GroupRecord};
pub use journal::{Act, Amendment, Amendments, Edge, Entry, Imported};
pub use ladder::{Ladder, Report};
pub use rank::{Placement, Rank, Series};
pub use rater::Rater;
pub use revision::{PastResult, Refund, Revision};
pub use rules::{Matchable, Rules};
pub use schedule::{Players, Schedule};
pub use standing::{Record, Standing, Suspension};
pub use state::State;
pub use view::{Estimate, NextTier, RoleRating, View};
