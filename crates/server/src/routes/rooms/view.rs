//! A room, as a caller is shown it.

use evenmatch_engine::{MatchPlan, Member, Refusal, Room, RoomKind, RoomStatus, Wishes};
use evenmatch_store::Error;
use evenmatch_terms::{GroupId, MatchId, Name, PlayerId, TicketId, Time};
use schemars::JsonSchema;
use serde::Serialize;

/// A party, a lobby or a challenge.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Room")]
pub(super) struct RoomView {
    id: GroupId,
    kind: RoomKind,
    status: RoomStatus,
    /// What lets a player join. Only members see it, and it changes when one is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<Name>,
    /// The member who decides. Absent once everyone has left.
    #[serde(skip_serializing_if = "Option::is_none")]
    leader: Option<PlayerId>,
    /// In the order in which they joined.
    members: Vec<RoomMember>,
    /// Those who have yet to answer.
    invited: Vec<RoomInvitation>,
    /// Whether all but the leader must be marked ready before it queues or starts.
    require_ready: bool,
    /// The terms of a lobby's or a challenge's match.
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Option<MatchPlan>,
    /// A party's newest ticket, until its members change.
    #[serde(skip_serializing_if = "Option::is_none")]
    ticket_id: Option<TicketId>,
    /// A lobby's newest match, or a challenge's. For a set, its first game.
    #[serde(skip_serializing_if = "Option::is_none")]
    match_id: Option<MatchId>,
}

#[derive(Serialize, JsonSchema)]
struct RoomMember {
    id: PlayerId,
    ready: bool,
    /// In a lobby or a challenge, counted from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    team: Option<usize>,
    /// Of another member, a player sees only the roles, the character, the platform and the attributes.
    wishes: Wishes,
}

#[derive(Serialize, JsonSchema)]
struct RoomInvitation {
    id: PlayerId,
    expires: Time,
}

impl RoomView {
    /// `viewer` is `None` for a key.
    pub(super) fn new(room: Room, viewer: Option<&PlayerId>) -> Self {
        let is_inside = viewer.is_none_or(|viewer| room.member(viewer).is_some());
        let member = |Member { id, ready, team, wishes, .. }| {
            let wishes = if viewer.is_none_or(|viewer| *viewer == id) {
                wishes
            } else if is_inside {
                let Wishes { roles, character, platform, attributes, .. } = wishes;
                Wishes { roles, character, platform, attributes, ..Wishes::default() }
            } else {
                Wishes::default()
            };
            RoomMember { id, ready, team, wishes }
        };
        let invited = room.invited.into_iter().filter(|one| is_inside || viewer == Some(&one.id));
        Self {
            id: room.id,
            kind: room.kind,
            status: room.status,
            code: room.code.filter(|_| is_inside),
            leader: room.leader,
            members: room.members.into_iter().map(member).collect(),
            invited: invited
                .map(|one| RoomInvitation { id: one.id, expires: one.expires })
                .collect(),
            require_ready: room.require_ready,
            plan: room.plan,
            ticket_id: room.ticket_id.filter(|_| is_inside),
            match_id: room.match_id.filter(|_| is_inside),
        }
    }
}

/// Refuses a player who is neither a member nor invited.
pub(super) fn check_shown(room: &Room, viewer: Option<&PlayerId>) -> Result<(), Error> {
    match viewer.filter(|viewer| !room.is_shown_to(viewer)) {
        Some(player) => Err(Refusal::NotInRoom { player: player.clone(), kind: room.kind }.into()),
        None => Ok(()),
    }
}
