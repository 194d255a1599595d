//! What a player or a party brings to a queue.

use std::hash::BuildHasher;

use evenmatch_terms::{Name, PlayerId, Points, TicketId};
use foldhash::fast::FixedState;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ByName, Value};

/// One player, or one party that stays together on a team.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ticket {
    /// The ticket's id.
    pub id: TicketId,
    /// Who wants to play.
    pub players: Vec<Player>,
    /// Attributes of every player who does not give their own, such as the mode.
    #[serde(default, skip_serializing_if = "ByName::is_empty")]
    pub attributes: ByName<Value>,
}

/// One player of a ticket.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Player {
    /// The player's id.
    pub id: PlayerId,
    /// Their rating. Left out, it is the stored one, or else 1500.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating: Option<Points>,
    /// How uncertain that rating is: one standard deviation, in points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deviation: Option<Points>,
    /// Their rating in each role, or on each side, where it is known.
    #[serde(default, skip_serializing_if = "ByName::is_empty")]
    pub role_ratings: ByName<Points>,
    /// How many games they have played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub games: Option<u32>,
    /// How many games they have played in each role. These stand in for `roles` when it is empty.
    #[serde(default, skip_serializing_if = "ByName::is_empty")]
    pub role_games: ByName<u32>,
    /// Points by which the limit on spread is wider in their match, as during placement. It never
    /// passes the most that the limit widens to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extra_window: Option<Points>,
    /// Whether they are suspected of playing far below their skill.
    #[serde(default, skip_serializing_if = "is_false")]
    pub suspected_smurf: bool,

    /// The roles that they accept, in order of preference. `any` stands for all the others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<Name>,
    /// The character, hero or deck that they will play. Unless `rating` is given, they are matched
    /// on their rating with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub character: Option<Name>,
    /// Milliseconds to each region. They never play in a region that is not listed.
    #[serde(default, skip_serializing_if = "ByName::is_empty")]
    pub latency: ByName<f64>,
    /// Their home region. Without `latency`, they play only there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<Name>,
    /// Values for the queue's attribute rules.
    #[serde(default, skip_serializing_if = "ByName::is_empty")]
    pub attributes: ByName<Value>,
    /// How far from their own rating every player outside their party may be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating_range: Option<RatingRange>,
    /// What they play on, such as `pc`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub platform: Option<Name>,
    /// Whether they will meet players on other platforms.
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub crossplay: bool,
    /// Players who are never in their match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub avoid: Vec<PlayerId>,
    /// Players who are never on their team.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub avoid_as_teammate: Vec<PlayerId>,
}

/// The ratings that a player will meet, counted from their own. Both ends are included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct RatingRange {
    /// At most this many points below. By default, any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub below: Option<Points>,
    /// At most this many points above. By default, any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub above: Option<Points>,
}

impl Ticket {
    /// A ticket for these players.
    pub fn new(id: TicketId, players: Vec<Player>) -> Self {
        Self { id, players, attributes: ByName::default() }
    }

    /// A hash of its first player's id, which is quicker to compare than the id.
    pub(crate) fn fingerprint(&self) -> u64 {
        FixedState::default().hash_one(&self.players[0].id)
    }
}

impl Player {
    /// A player of whom only the id is known.
    pub fn new(id: PlayerId) -> Self {
        Self {
            id,
            rating: None,
            deviation: None,
            role_ratings: ByName::default(),
            games: None,
            role_games: ByName::default(),
            extra_window: None,
            suspected_smurf: false,
            roles: Vec::new(),
            character: None,
            latency: ByName::default(),
            region: None,
            attributes: ByName::default(),
            rating_range: None,
            platform: None,
            crossplay: true,
            avoid: Vec::new(),
            avoid_as_teammate: Vec::new(),
        }
    }

    /// A player of whom the id and the rating are known.
    pub fn rated(id: PlayerId, rating: Points) -> Self {
        Self { rating: Some(rating), ..Self::new(id) }
    }
}

fn yes() -> bool {
    true
}

fn is_true(flag: &bool) -> bool {
    *flag
}

pub(crate) fn is_false(flag: &bool) -> bool {
    !flag
}
