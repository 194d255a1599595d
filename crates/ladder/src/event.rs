//! What a ladder announces, so that a game can hand out rewards.

use evenmatch_rating::Flag;
use evenmatch_terms::{Name, PlayerId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Rank;

/// An announcement, with the ladder that made it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LadderEvent {
    /// The ladder.
    pub ladder: Name,
    /// The player, unless it is about the whole ladder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    /// What happened.
    #[serde(flatten)]
    pub news: Announcement,
}

/// What a ladder announces. A rebuild repeats none of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type")]
#[schemars(rename = "LadderNews")]
#[non_exhaustive]
pub enum Announcement {
    /// A player got their first rank of the season.
    #[serde(rename = "ladder.placed")]
    Placed {
        /// The season.
        season: u32,
        /// The rank.
        rank: Rank,
    },
    /// A player went up a division or tier.
    #[serde(rename = "ladder.promoted")]
    Promoted {
        /// The season.
        season: u32,
        /// The rank before.
        from: Rank,
        /// The rank now.
        to: Rank,
    },
    /// A player went down a division or tier.
    #[serde(rename = "ladder.demoted")]
    Demoted {
        /// The season.
        season: u32,
        /// The rank before.
        from: Rank,
        /// The rank now.
        to: Rank,
    },
    /// A season is over for a player who had a rank in it and is not suspended. Sent once each.
    #[serde(rename = "ladder.season_ended")]
    SeasonEnded {
        /// The season that ended.
        season: u32,
        /// The final rank.
        rank: Rank,
        /// The highest rank.
        peak: Rank,
        /// The games played in it.
        games: u32,
        /// The final position. Players with equal points share one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        position: Option<u64>,
    },
    /// A season opened, and the one before it ended.
    #[serde(rename = "ladder.season_opened")]
    SeasonOpened {
        /// The new season.
        season: u32,
    },
    /// An account is suspected. Players never see this.
    #[serde(rename = "ladder.flagged")]
    Flagged {
        /// The suspicion and its evidence.
        flag: Flag,
    },
    /// A player was suspended.
    #[serde(rename = "ladder.suspended")]
    Suspended {
        /// When that ends, if it does by itself.
        until: Option<Time>,
    },
    /// A player's suspension ended.
    #[serde(rename = "ladder.reinstated")]
    Reinstated {},
    /// The standings were rebuilt from the journal.
    #[serde(rename = "ladder.rebuilt")]
    Rebuilt {},
}

impl LadderEvent {
    /// News of one player, or of the whole ladder.
    pub fn new(ladder: Name, player: Option<PlayerId>, news: Announcement) -> Self {
        Self { ladder, player, news }
    }

    /// Its `type`, such as `ladder.promoted`.
    pub fn name(&self) -> &'static str {
        match self.news {
            Announcement::Placed { .. } => "ladder.placed",
            Announcement::Promoted { .. } => "ladder.promoted",
            Announcement::Demoted { .. } => "ladder.demoted",
            Announcement::SeasonEnded { .. } => "ladder.season_ended",
            Announcement::SeasonOpened { .. } => "ladder.season_opened",
            Announcement::Flagged { .. } => "ladder.flagged",
            Announcement::Suspended { .. } => "ladder.suspended",
            Announcement::Reinstated {} => "ladder.reinstated",
            Announcement::Rebuilt {} => "ladder.rebuilt",
        }
    }

    /// Whether it must be kept from players.
    pub fn is_hidden(&self) -> bool {
        matches!(self.news, Announcement::Flagged { .. })
    }
}
