//! One player's row on a ladder.

use evenmatch_rating::Skill;
use evenmatch_terms::{Name, Points, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::defaults::is_default;
use crate::farming::Opponents;
use crate::{ChangeKind, Order, Series};

/// Puts every player in placement under every placed one, in [`Order::Rank`].
const UNPLACED: f64 = 1e10;

/// One player's row on one ladder, in one season. [`crate::Rules::view`] puts it into words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    pub(crate) skill: Skill,
    /// Players are numbered from 1 at their first match, and opponents remember them by that. An
    /// id would not do: a store and a file have different ids for the same player.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) number: u32,
    pub(crate) season: u32,
    /// The number of the last ladder-wide change that this row has been through.
    pub(crate) turn: u32,
    /// False for a row that holds only a penalty or a suspension.
    pub(crate) rated: bool,
    pub(crate) placed: bool,
    /// Whether the rank was read from an imported rating, and nothing has happened to it since.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) as_imported: bool,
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
    /// The part of the rating that the rank ignores: what came from games that prove little, and
    /// what dodging may have saved. Contested games wear it away.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) unproven: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) opponents: Opponents,
    /// Games that the rating model has not counted, less those of its own that are void.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) extra_games: i32,
    /// Losses survived at the bottom of this division.
    #[serde(rename = "reprieves", skip_serializing_if = "is_default")]
    pub(crate) protected_losses: u32,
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
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) decays_at: Option<Time>,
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

    /// Whether the player has played here, or brought a rating along.
    pub fn is_rated(&self) -> bool {
        self.rated
    }

    /// When decay or the end of a suspension next changes this row.
    pub fn due(&self) -> Option<Time> {
        self.decays_at.into_iter().chain(self.suspension.and_then(|ban| ban.until)).min()
    }

    /// What a leaderboard in this order lists the player by, if it lists them. Higher is better.
    pub fn score(&self, order: Order) -> Option<f64> {
        let score = match order {
            Order::Rank if !self.placed => Some(self.skill.rating() - UNPLACED),
            Order::Rank => Some(self.total.map_or(self.skill.rating(), f64::from)),
            Order::Rating => Some(self.skill.rating()),
            Order::Conservative => Some(self.skill.conservative()),
            Order::Points => self.total.map(f64::from),
        };
        score.filter(|_| self.rated && self.suspension.is_none())
    }

    /// What the player's position goes by: their points, or on a casual ladder their rating in
    /// whole points. Those in placement and the suspended have no position.
    pub fn level(&self) -> Option<i32> {
        self.score(Order::Rank).filter(|_| self.placed).map(|score| score.floor() as i32)
    }

    /// Rated games in all seasons, less those that are void.
    pub fn games(&self) -> u32 {
        self.skill.games().saturating_add_signed(self.extra_games)
    }

    /// The rating that the rank follows.
    pub(crate) fn proven_rating(&self) -> Points {
        self.skill.rating() - f64::from(self.unproven)
    }

    /// What each role's leaderboard lists the player by.
    pub fn role_scores(&self) -> impl Iterator<Item = (&Name, f64)> {
        let is_listed = self.score(Order::Rating).is_some();
        self.skill.roles().filter(move |_| is_listed).map(|(role, _, rating)| (role, rating))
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

    pub(crate) fn count(&mut self, game: ChangeKind) {
        self.add(game, 1);
        self.streak = match game {
            ChangeKind::Win => self.streak.max(0).saturating_add(1),
            ChangeKind::Draw => 0,
            _ => self.streak.min(0).saturating_sub(1),
        };
    }

    /// Adds games of one kind, or takes them away.
    pub(crate) fn add(&mut self, kind: ChangeKind, games: i32) {
        let tally = match kind {
            ChangeKind::Win => &mut self.wins,
            ChangeKind::Draw => &mut self.draws,
            _ => &mut self.losses,
        };
        *tally = tally.saturating_add_signed(games);
        let longest = |tally: u32| i32::try_from(tally).unwrap_or(i32::MAX);
        self.streak = self.streak.clamp(-longest(self.losses), longest(self.wins));
    }
}
