//! What the report is made from. The engine's events yield these.

use evenmatch_terms::{Name, PlayerId, Points, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Evenness;

/// One thing that happened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fact {
    /// A ticket began to wait, or waits again.
    Queued(Waiters),
    /// A match was formed, and is going ahead.
    Formed(Formed),
    /// Waiting players took seats in a running match.
    Backfilled(Waiters),
    /// A ticket's match fell apart, and it does not wait again.
    Dropped(Waiters),
    /// A ticket ended without a match.
    Unmatched(Unmatched),
    /// A result was rated.
    Rated(Rated),
    /// A ladder was counted.
    Census(Census),
}

/// Players of one queue, with what each has waited so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Waiters {
    /// When it happened.
    pub at: Time,
    /// The queue.
    pub queue: Name,
    /// The region of their match, or else the one nearest to them.
    pub region: Option<Name>,
    /// The players.
    pub players: Vec<Waiter>,
}

/// A match that is going ahead.
#[derive(Clone, Debug, PartialEq)]
pub struct Formed {
    /// When it was formed.
    pub at: Time,
    /// The queue that formed it.
    pub queue: Name,
    /// Where it is played.
    pub region: Option<Name>,
    /// Its quality, from 0 to 1.
    pub quality: f64,
    /// The chance that the strongest team beats the weakest. `None` with one team.
    pub favourite: Option<f64>,
    /// Its highest ticket's rating less its lowest's.
    pub spread: Points,
    /// How likely it is to be even by true skill. `None` with one team.
    pub evenness: Option<Evenness>,
    /// Its people, without bots.
    pub players: Vec<Waiter>,
}

/// A ticket that ended without a match.
#[derive(Clone, Debug, PartialEq)]
pub struct Unmatched {
    /// When it ended.
    pub at: Time,
    /// The queue that it waited in.
    pub queue: Name,
    /// The region nearest to its players.
    pub region: Option<Name>,
    /// Whether its owner withdrew it. If not, it expired.
    pub cancelled: bool,
    /// Its players.
    pub players: Vec<Waiter>,
}

/// A player who waits, or has waited.
#[derive(Clone, Debug, PartialEq)]
pub struct Waiter {
    /// Who waited.
    pub id: PlayerId,
    /// The rating that they were matched by.
    pub rating: Points,
    /// That rating's deviation, or 0 if it is not known.
    pub deviation: Points,
    /// The role that they got, or else the one that they wanted most.
    pub role: Option<Name>,
    /// How long they waited.
    pub waited: Span,
}

/// A result, and what it did to the ratings.
#[derive(Clone, Debug, PartialEq)]
pub struct Rated {
    /// When it was rated.
    pub at: Time,
    /// The queue that formed the match. `None` for a match made elsewhere.
    pub queue: Option<Name>,
    /// The ladder that rated it.
    pub ladder: Name,
    /// Where it was played.
    pub region: Option<Name>,
    /// How many teams played.
    pub teams: usize,
    /// Its people, without bots.
    pub players: Vec<Finisher>,
}

/// One player's part in a rated result.
#[derive(Clone, Debug, PartialEq)]
pub struct Finisher {
    /// Who played.
    pub id: PlayerId,
    /// Their team's place in the match's list, from 0.
    pub team: usize,
    /// Their rating before the result.
    pub rating: Points,
    /// The role that they played.
    pub role: Option<Name>,
    /// How many queued together with them, themselves included.
    pub party_size: usize,
    /// The share of the other teams that theirs beat, a draw counting half: 1 for a win in a duel.
    pub score: f64,
    /// The score that the ratings predicted.
    pub predicted: f64,
    /// Whether this game ended their placement.
    pub placed: bool,
}

/// A count of a ladder's players at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Census {
    /// When it was taken.
    pub at: Time,
    /// The ladder.
    pub ladder: Name,
    /// When the season opened.
    pub season_opened: Time,
    /// How many players have a rating.
    #[serde(default)]
    pub players: u64,
    /// Their mean rating.
    #[serde(default)]
    pub mean_rating: Points,
    /// The tiers, lowest first. A casual ladder has none.
    #[serde(default)]
    pub tiers: Vec<TierCount>,
}

/// How many players one tier holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TierCount {
    /// The tier.
    pub name: Name,
    /// The players in it.
    pub players: u64,
    /// The share of ranked players that it is meant to hold, from 0 to 1.
    pub target: f64,
}

impl Fact {
    /// When it happened.
    pub fn at(&self) -> Time {
        match self {
            Self::Queued(Waiters { at, .. })
            | Self::Backfilled(Waiters { at, .. })
            | Self::Dropped(Waiters { at, .. })
            | Self::Formed(Formed { at, .. })
            | Self::Unmatched(Unmatched { at, .. })
            | Self::Rated(Rated { at, .. })
            | Self::Census(Census { at, .. }) => *at,
        }
    }
}

impl Census {
    /// The census of a ladder with nobody on it.
    pub fn new(at: Time, ladder: Name, season_opened: Time) -> Self {
        Self { at, ladder, season_opened, players: 0, mean_rating: 0.0, tiers: Vec::new() }
    }
}

impl TierCount {
    /// A tier with its head count and its target share.
    pub fn new(name: Name, players: u64, target: f64) -> Self {
        Self { name, players, target }
    }
}
