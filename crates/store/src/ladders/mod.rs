//! Ladders: journals, standings and seasons.
//!
//! The rules are in `evenmatch_ladder`. A command here loads the standings that it concerns into
//! an in-memory ladder, appends entries to the journal, applies them, and writes back what moved.
//! Work that touches every player goes in short, resumable steps, which [`upkeep`] takes.
//!
//! Inside a journal a player's id is their key, written in digits.

mod acts;
mod batch;
mod checkpoint;
mod chunks;
mod discard;
mod flags;
mod generation;
mod history;
mod import;
mod journal;
mod keys;
mod leaderboard;
mod levels;
mod list;
mod merge;
mod moderation;
mod opponents;
mod plan;
mod players;
mod preview;
mod privacy;
mod rebuild;
mod replay;
mod result_ref;
mod results;
mod revisions;
mod rows;
mod season_board;
mod seasons;
mod settings;
mod standings;
mod stored_results;
mod streaks;
mod upkeep;

pub use crate::signature::Signature;
pub use acts::{ActRecord, AdminAction, act_behind, acts, acts_on_result};
pub(crate) use flags::raise_flag;
pub use flags::{FlagRecord, FlagStatus, WhichFlags, flags, flags_on_any};
pub use history::{HistoryEntry, history};
pub use import::{
    ImportTally, count_known, end_import, import_matches, import_ratings, rank_afresh,
};
pub use leaderboard::{Cursor, Leaderboard, LeaderboardPart, LeaderboardSelection, leaderboard};
pub use merge::merge;
pub use moderation::{MOST_ADJUSTED, adjust, reinstate, review, suspend};
pub use opponents::sample;
pub use preview::{Correction, Mover, RebuildPreview, RebuildProposal, preview};
pub use privacy::{Appearance, LadderExport, erase, export, of_player};
pub use rebuild::{RebuildProgress, Recount, rebuild};
pub use result_ref::ResultRef;
pub(crate) use results::report_all;
pub use results::{OutsideResult, ResultToRate, SettledResult, Settlement, report, settle};
pub use revisions::{correct, void, void_player};
pub(crate) use rows::list_all;
pub use seasons::{Season, SeasonPreview, census, end_season, preview_season, season, seasons};
pub use settings::{LadderSummary, adopt, config, create, names, summary};
pub use standings::{matchable, view};
pub use stored_results::{StoredResult, changes_of, result, show_revisions};
pub use upkeep::{finish_upkeep, upkeep};
