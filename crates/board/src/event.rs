//! What the board announces.

use evenmatch_terms::{GroupId, Name, PlayerId, TicketId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A change to a group. It holds no rating and no free text, so its players may see all of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct GroupEvent {
    /// What happened.
    #[serde(rename = "type")]
    pub kind: GroupEventKind,
    /// The group.
    pub group_id: GroupId,
    /// What the group is for.
    pub activity: Name,
    /// Its members after the change, leader first.
    pub members: Vec<PlayerId>,
    /// The player to whom it happened, unless it happened to the whole group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    /// The group's ticket, while it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket_id: Option<TicketId>,
}

macro_rules! event_kinds {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// What can happen to a group.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[non_exhaustive]
        pub enum GroupEventKind {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl GroupEvent {
            /// Its `type`, such as `group.joined`.
            pub fn name(&self) -> &'static str {
                match self.kind {
                    $(GroupEventKind::$variant => $name,)*
                }
            }
        }
    };
}

event_kinds! {
    /// It was put on the board.
    Posted = "group.posted",
    /// Its post was edited.
    Edited = "group.edited",
    /// A player asked for a seat.
    Applied = "group.applied",
    /// A player was offered a seat.
    Invited = "group.invited",
    /// A player took a seat.
    Joined = "group.joined",
    /// An application or invitation was ended by the leader, or by the end of the group.
    Refused = "group.refused",
    /// A player took back their application, or declined their invitation.
    Withdrew = "group.withdrew",
    /// A member left.
    Left = "group.left",
    /// The leader removed a member.
    Removed = "group.removed",
    /// Another member now leads.
    HandedOver = "group.handed_over",
    /// It became a ticket.
    Queued = "group.queued",
    /// Its ticket ended without a match, and it is back on the board.
    Reopened = "group.reopened",
    /// Its ticket was matched.
    Matched = "group.matched",
    /// It was closed, or its last member left.
    Closed = "group.closed",
    /// Its time ran out.
    Expired = "group.expired",
}

impl GroupEvent {
    /// The players whom it concerns. Only the leader hears of those who have no seat.
    pub fn players(&self) -> impl Iterator<Item = &PlayerId> {
        use GroupEventKind::{Applied, Invited, Refused, Withdrew};
        let is_for_the_leader = matches!(self.kind, Applied | Invited | Refused | Withdrew);
        let members = self.members.iter().take(if is_for_the_leader { 1 } else { usize::MAX });
        members.chain(self.player.iter().filter(|player| !self.members.contains(player)))
    }
}
