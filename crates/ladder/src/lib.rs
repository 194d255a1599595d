//! Settles results into standings: placement, tiers, points and seasons.
//!
//! A [`Ladder`] is made by applying a journal of [`JournalEntry`]s. It reads no clock and does no I/O, so the
//! same entries always give the same standings: that is what makes a rebuild safe. Each player has
//! a hidden rating, which matching uses, and a visible [`Rank`], which follows it.
//!
//! To rank the players of a history, use a [`Rater`].

mod bonuses;
mod census;
mod change;
mod config;
mod cuts;
mod defaults;
mod event;
mod farming;
mod group;
mod journal;
mod ladder;
mod normal;
mod range;
mod rank;
mod rank_rules;
mod rater;
mod revision;
mod rules;
mod scale;
mod schedule;
mod standing;
mod state;
mod view;

pub use bonuses::QueueBonuses;
pub use census::{Census, TierCount};
pub use change::{Cause, Change, ChangeKind, RankChange, Reason, without_suspicion};
pub use config::{
    Border, CutsConfig, DecayConfig, Decays, LadderConfig, LeaverConfig, MatchShape, Order,
    PlacementConfig, PromotionConfig, Reset, ScoringConfig, SeasonConfig, StatPoints, Style,
    TierConfig,
};
pub use cuts::ActiveRatings;
pub use event::{Announcement, LadderEvent};
pub use group::{GroupAction, GroupGame, GroupMember, GroupRatings, GroupRecord};
pub use journal::{Act, Amendment, Amendments, Imported, JournalEntry};
pub use ladder::{Applied, Ladder};
pub use rank::{Placement, Rank, Series};
pub use rater::Rater;
pub use revision::{PastResult, Refund, Revision};
pub use rules::{Matchable, Rules};
pub use schedule::{LadderPlayers, Schedule};
pub use standing::{Record, Standing, Suspension};
pub use state::State;
pub use view::{NextTier, RatingView, RoleRating, View};
