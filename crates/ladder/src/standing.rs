//! One player's row on a ladder.

use evenmatch_rating::Skill;
use evenmatch_terms::{Points, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Series;

/// One player's row on one ladder, in one season. [`crate::Ladder::view`] puts it into words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    pub(crate) skill: Skill,
    pub(crate) season: u32,
    /// The last ladder-wide turn that this row has been through.
    pub(crate) turn: u32,
    pub(crate) placed: bool,
    /// Whether the player was placed in an earlier season.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) veteran: bool,
    /// The rank, in points from the bottom of the ladder.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) total: Option<i32>,
    /// Points by which a rank that is read from the rating is held off it, as after a penalty.
    /// Before placement, the penalties still to be paid.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) offset: i32,
    /// Losses survived at the bottom of this division.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) reprieves: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) series: Option<Series>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) seated: bool,
    pub(crate) record: Record,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) peak: Option<Peak>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) peak_rating: Option<Points>,
    pub(crate) last_active: Time,
    /// When the last step of decay fell, if one has since the last game.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) decayed: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) suspension: Option<Suspension>,
}

/// A player's games in one season.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Record {
    /// Games in which they finished ahead of more teams than behind.
    pub wins: u32,
    /// Games in which they finished behind more teams than ahead, or that they left.
    pub losses: u32,
    /// The other games.
    pub draws: u32,
    /// Wins in a row, or losses in a row as a negative number.
    pub streak: i32,
}

/// A ban from a ladder's queues and leaderboards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Suspension {
    /// When it ends. Null: when an admin lifts it.
    pub until: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Peak {
    pub(crate) seated: bool,
    pub(crate) total: i32,
}

impl Standing {
    /// What the rating model knows of the player.
    pub fn skill(&self) -> &Skill {
        &self.skill
    }

    /// The season that this row belongs to.
    pub fn season(&self) -> u32 {
        self.season
    }

    /// Whether placement is over.
    pub fn is_placed(&self) -> bool {
        self.placed
    }

    /// The rank, in points from the bottom. `None` in placement and on a casual ladder.
    pub fn total(&self) -> Option<i32> {
        self.total
    }

    /// The games of this season.
    pub fn record(&self) -> Record {
        self.record
    }

    /// Whether the player holds one of the top tier's seats.
    pub fn is_seated(&self) -> bool {
        self.seated
    }

    /// When the player last played, or joined.
    pub fn last_active(&self) -> Time {
        self.last_active
    }

    /// The player's suspension, until an entry of the journal ends it.
    pub fn suspension(&self) -> Option<Suspension> {
        self.suspension
    }

    /// Whether a suspension is in force at `now`.
    pub fn is_suspended(&self, now: Time) -> bool {
        self.suspension.is_some_and(|ban| ban.until.is_none_or(|until| now < until))
    }
}

impl Record {
    /// All games of the season.
    pub fn games(&self) -> u32 {
        self.wins.saturating_add(self.losses).saturating_add(self.draws)
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
