//! What a queue gives back: matches, with their explanations.

use evenmatch_terms::{Name, PlayerId, Points, TicketId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ticket::is_false;
use crate::{ByName, Value};

/// Who plays whom, where, and how good a match that is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Match {
    /// The best region, if any player gave latencies or a region.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Name>,
    /// The other regions within every player's limit, best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_regions: Vec<Name>,
    /// The teams, in the order of the queue's sides.
    pub teams: Vec<Team>,
    /// The values that the players agree on, such as the map.
    #[serde(skip_serializing_if = "ByName::is_empty")]
    pub attributes: ByName<Value>,
    /// What the queue's limits and costs apply to.
    pub measures: Measures,
    /// The first team's `win_chance`. Absent with only one team.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win_chance: Option<f64>,
    /// From 0 to 1: one less the team gap as a share of the queue's `quality_scale`. With more than
    /// two teams, it is the mean of that over every pair of them.
    pub quality: f64,
    /// The quality to expect, given that each rating may be off by its deviation.
    pub expected_quality: f64,
}

/// One team of a match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Team {
    /// Its side, in a queue that has sides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Name>,
    /// Its seats.
    pub players: Vec<Seat>,
    /// The mean of its seats' ratings, weighted by role.
    pub rating: Points,
    /// Its chance to finish ahead of another team, averaged over the others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win_chance: Option<f64>,
}

/// One player's place in a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Seat {
    /// The player. A bot's id is `bot-1`, `bot-2` and so on.
    pub id: PlayerId,
    /// The ticket that they came on. Bots and stored opponents have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket: Option<TicketId>,
    /// Their role, in a queue that has roles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Name>,
    /// The character, hero or deck that their ticket named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub character: Option<Name>,
    /// The rating that the matcher used, with any party bonus. For a bot, the rating to play at.
    #[serde(default)]
    pub rating: Points,
    /// That rating's deviation, if it is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deviation: Option<Points>,
    /// Set when the seat is not a waiting player's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stand_in: Option<StandIn>,
    /// Seconds that they waited.
    #[serde(default)]
    pub wait: f64,
    /// Players on their ticket.
    #[serde(default = "one")]
    pub party_size: u32,
    /// Their milliseconds to the match's region.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latency: Option<f64>,
    /// Whether the role is not their first choice.
    #[serde(default, skip_serializing_if = "is_false")]
    pub off_role: bool,
    /// Whether the role is one that they did not ask for at all.
    #[serde(default, skip_serializing_if = "is_false")]
    pub autofilled: bool,
    /// What they play on, if their ticket said so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub platform: Option<Name>,
    /// The attributes that their ticket gave them.
    #[serde(default, skip_serializing_if = "ByName::is_empty")]
    pub attributes: ByName<Value>,
}

/// What fills a seat in place of a waiting player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StandIn {
    /// A bot, which the game should set to the seat's rating.
    Bot,
    /// A stored opponent, who need not be online.
    Stored,
}

/// The measures of a match. The queue's `limits` have the same names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Measures {
    /// The longest wait, in seconds.
    pub wait: f64,
    /// The highest ticket's rating less the lowest's.
    pub spread: Points,
    /// The highest team mean less the lowest.
    pub team_gap: Points,
    /// The farthest that a team's mean lies from the mean of all players.
    pub team_distance: Points,
    /// The strongest team's chance against the weakest.
    pub win_chance: f64,
    /// The widest difference between two teams' inner standard deviations.
    pub variance_gap: Points,
    /// The widest gap between opposite players in one role.
    pub role_gap: Points,
    /// The worst latency, in milliseconds.
    pub latency: f64,
    /// Players who are not in their first-choice role.
    pub off_role: u32,
    /// The widest difference between two teams' largest parties.
    pub party_mismatch: u32,
    /// Pairs of players who met recently. Counted only where it has a limit or a cost.
    pub rematch: u32,
    /// The widest difference between two teams' empty seats.
    pub size_gap: u32,
}

impl Match {
    /// A match of these teams, with nothing measured.
    pub fn new(teams: Vec<Team>) -> Self {
        Self { teams, ..Self::default() }
    }

    /// Every seat, team by team.
    pub fn seats(&self) -> impl Iterator<Item = &Seat> + Clone {
        self.teams.iter().flat_map(|team| &team.players)
    }

    /// Each ticket of the match, once.
    pub fn tickets(&self) -> impl Iterator<Item = &TicketId> {
        // A party's seats stand together.
        let mut last = None;
        let tickets = self.seats().filter_map(|seat| seat.ticket.as_ref());
        tickets.filter(move |ticket| last.replace(*ticket) != Some(*ticket))
    }
}

impl Team {
    /// A team of these seats, at their plain mean.
    pub fn new(players: Vec<Seat>) -> Self {
        let total: Points = players.iter().map(|seat| seat.rating).sum();
        Self { rating: total / players.len().max(1) as f64, players, ..Self::default() }
    }
}

impl Seat {
    /// A seat of which only the player and the rating are known.
    pub fn new(id: PlayerId, rating: Points) -> Self {
        Self {
            id,
            ticket: None,
            role: None,
            character: None,
            rating,
            deviation: None,
            stand_in: None,
            wait: 0.0,
            party_size: one(),
            latency: None,
            off_role: false,
            autofilled: false,
            platform: None,
            attributes: ByName::default(),
        }
    }
}

fn one() -> u32 {
    1
}
