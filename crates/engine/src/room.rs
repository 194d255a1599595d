//! A private group of players: a party that queues together, a lobby that plays among itself, or a
//! challenge, which is a lobby that starts its one match when all whom it invited have come.

use std::fmt;

use evenmatch_matcher::{ByName, Player, RatingRange, Value};
use evenmatch_terms::{GroupId, MatchId, Name, PlayerId, TicketId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::plan::MatchPlan;

/// A party, a lobby or a challenge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RoomRecord")]
pub struct Room {
    /// Its id.
    pub id: GroupId,
    /// What it is.
    pub kind: RoomKind,
    /// Where it stands.
    pub status: RoomStatus,
    /// What lets a player join uninvited. A challenge has none, nor has a room that has ended.
    pub code: Option<Name>,
    /// The member who decides. Absent once everyone has left.
    pub leader: Option<PlayerId>,
    /// Its members, in the order in which they joined.
    pub members: Vec<Member>,
    /// Those who have yet to answer an invitation.
    pub invited: Vec<Invitation>,
    /// Whether all but the leader must be marked ready before it queues or starts.
    pub require_ready: bool,
    /// The terms of a lobby's or a challenge's match.
    pub plan: Option<MatchPlan>,
    /// Where a rematch is played.
    pub region: Option<Name>,
    /// A party's newest ticket, until its members change.
    pub ticket_id: Option<TicketId>,
    /// A lobby's newest match, or a challenge's. For a set, its first game.
    pub match_id: Option<MatchId>,
    /// When it ended.
    pub ended_at: Option<Time>,
}

/// What a room is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RoomKind {
    Party,
    Lobby,
    Challenge,
}

/// Where a room stands. Only a challenge is started, declined or expired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RoomStatus {
    Open,
    Started,
    Declined,
    Expired,
    Closed,
}

/// A player who is in a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RoomMemberRecord")]
pub struct Member {
    /// The player.
    pub id: PlayerId,
    /// What they stated.
    pub wishes: Wishes,
    /// Whether a backend stated that.
    pub is_trusted: bool,
    /// Their ready mark.
    pub ready: bool,
    /// Their team in a lobby or a challenge, counted from 0.
    pub team: Option<usize>,
    /// The party with which they came to a lobby. Balancing keeps it together.
    pub came_with: Option<GroupId>,
    /// When they were last heard from.
    pub heard_at: Time,
    /// Whether they were queued or playing then, so that their silence has not begun to count.
    pub was_busy: bool,
}

/// An offer of a place in a room. It holds no seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "InvitationRecord")]
pub struct Invitation {
    /// The player.
    pub id: PlayerId,
    /// When it lapses.
    pub expires: Time,
    /// Their team in a challenge.
    pub team: Option<usize>,
    /// Whether their party is challenged with them.
    pub with_party: bool,
    /// What they are taken to state unless they say otherwise, as in a rematch.
    pub wishes: Wishes,
}

/// What a member states for their tickets and matches. Each field is as on a ticket's player.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Wishes {
    /// The roles that they accept, in order of preference.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<Name>,
    /// The character, hero or deck that they will play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub character: Option<Name>,
    /// Milliseconds to each region.
    #[serde(skip_serializing_if = "ByName::is_empty")]
    pub latency: ByName<f64>,
    /// Their home region.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Name>,
    /// What they play on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub platform: Option<Name>,
    /// Whether they will meet players on other platforms. By default they will.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crossplay: Option<bool>,
    /// Values for the queue's attribute rules, and for the game server.
    #[serde(skip_serializing_if = "ByName::is_empty")]
    pub attributes: ByName<Value>,
    /// How far from their own rating every player outside their party may be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating_range: Option<RatingRange>,
    /// Players whom no queue puts in their match.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub avoid: Vec<PlayerId>,
    /// Players whom no queue puts on their team.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub avoid_as_teammate: Vec<PlayerId>,
}

/// One change to a room. Its other fields are as the room stood once the request was carried out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomEvent {
    /// The room.
    pub id: GroupId,
    /// What happened.
    pub change: RoomChange,
    /// Whom it happened to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    /// The leader.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leader: Option<PlayerId>,
    /// The members.
    pub players: Vec<PlayerId>,
    /// If the room has ended, those who had yet to answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invited: Vec<PlayerId>,
    /// A party's newest ticket.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket_id: Option<TicketId>,
    /// A lobby's newest match, or a challenge's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub match_id: Option<MatchId>,
}

/// What happened to a room. Later releases add values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RoomChange {
    Opened,
    Invited,
    Uninvited,
    Declined,
    Joined,
    Updated,
    Left,
    Removed,
    Dropped,
    HandedOver,
    Balanced,
    Queued,
    Started,
    Expired,
    Closed,
}

impl Room {
    /// Whether it has yet to end.
    pub fn is_open(&self) -> bool {
        self.status == RoomStatus::Open
    }

    /// This player's place in it.
    pub fn member(&self, player: &PlayerId) -> Option<&Member> {
        self.members.iter().find(|member| member.id == *player)
    }

    /// This player's invitation.
    pub fn invitation(&self, player: &PlayerId) -> Option<&Invitation> {
        self.invited.iter().find(|invitation| invitation.id == *player)
    }

    /// Whether this player may see it.
    pub fn is_shown_to(&self, player: &PlayerId) -> bool {
        self.member(player).is_some() || self.invitation(player).is_some()
    }

    /// Its members' ids.
    pub fn member_ids(&self) -> impl Iterator<Item = &PlayerId> {
        self.members.iter().map(|member| &member.id)
    }

    /// Every player whom it names: members, the invited, and those whom members avoid.
    pub fn named_players(&self) -> impl Iterator<Item = &PlayerId> {
        let wishes = self.members.iter().map(|member| &member.wishes);
        let avoided =
            wishes.flat_map(|wishes| wishes.avoid.iter().chain(&wishes.avoid_as_teammate));
        self.member_ids().chain(self.invited.iter().map(|invitation| &invitation.id)).chain(avoided)
    }
}

impl Wishes {
    /// The player, as a ticket states them.
    pub(crate) fn to_player(&self, id: &PlayerId) -> Player {
        let (wishes, mut player) = (self.clone(), Player::new(id.clone()));
        (player.roles, player.attributes) = (wishes.roles, wishes.attributes);
        (player.latency, player.region) = (wishes.latency, wishes.region);
        (player.platform, player.crossplay) = (wishes.platform, wishes.crossplay.unwrap_or(true));
        (player.avoid, player.avoid_as_teammate) = (wishes.avoid, wishes.avoid_as_teammate);
        (player.rating_range, player.character) = (wishes.rating_range, wishes.character);
        player
    }

    /// Takes these players off both avoid lists.
    pub(crate) fn stop_avoiding(&mut self, is_gone: impl Fn(&PlayerId) -> bool) {
        self.avoid.retain(|id| !is_gone(id));
        self.avoid_as_teammate.retain(|id| !is_gone(id));
    }
}

impl RoomEvent {
    /// Those who hear of it, each once.
    pub fn audience(&self) -> impl Iterator<Item = &PlayerId> {
        let listed = || self.players.iter().chain(&self.invited);
        listed().chain(self.player.iter().filter(move |player| listed().all(|id| id != *player)))
    }
}

impl fmt::Display for RoomKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Party => "party",
            Self::Lobby => "lobby",
            Self::Challenge => "challenge",
        })
    }
}

impl fmt::Display for RoomStatus {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Open => "open",
            Self::Started => "started",
            Self::Declined => "declined",
            Self::Expired => "expired",
            Self::Closed => "closed",
        })
    }
}
