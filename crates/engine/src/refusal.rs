//! Why a command changed nothing.

use evenmatch_terms::{Fault, GroupId, MatchId, Name, PlayerId, Span, TicketId, Time};

use crate::matches::{MatchRecord, MatchStatus};
use crate::room::{RoomKind, RoomStatus};

/// Why a command changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    /// The request is wrong in itself.
    #[error(transparent)]
    Invalid(#[from] Fault),
    #[error("there is no ticket `{0}`")]
    NoTicket(TicketId),
    #[error("there is no match `{0}`")]
    NoMatch(MatchId),
    #[error("another ticket has the id `{0}`")]
    IdTaken(TicketId),
    #[error("`{player}` already has the ticket `{ticket}`")]
    AlreadyQueued { player: PlayerId, ticket: TicketId },
    #[error("`{player}` is playing the match `{match_id}`")]
    Playing { player: PlayerId, match_id: MatchId },
    #[error("`{player}` dodged or left a match, and cannot queue until {until}")]
    CoolingDown { player: PlayerId, until: Time, remaining: Span },
    #[error("`{0}` is suspended")]
    Suspended(PlayerId),
    #[error("the queue `{0}` is draining, and takes no tickets")]
    Draining(Name),
    #[error("the queue `{queue}` is closed{}", opens_at.map(|at| format!(" until {at}")).unwrap_or_default())]
    Closed { queue: Name, opens_at: Option<Time> },
    #[error("the queue `{queue}` is full: {max_tickets} tickets are waiting")]
    QueueFull { queue: Name, max_tickets: usize },
    #[error("too late: the ticket `{ticket}` is in the match `{match_id}`")]
    TooLate { ticket: TicketId, match_id: MatchId },
    #[error("the match `{match_id}` is {status}{}", after_colon(reason))]
    WrongStatus { match_id: MatchId, status: MatchStatus, reason: Option<String> },
    #[error("the match `{0}` has another result")]
    AnotherResult(MatchId),
    /// A player token acted on somebody else's match.
    #[error("`{0}` is not in this match")]
    NotInMatch(PlayerId),
    /// The queue's config, or another player's role, keeps a player from this.
    #[error("{0}")]
    NotAllowed(String),
    #[error("there is no {0} with this id or code")]
    NoRoom(RoomKind),
    #[error("`{player}` is not in this {kind}")]
    NotInRoom { player: PlayerId, kind: RoomKind },
    #[error("`{player}` is already in `{room}`, and must leave it first")]
    InAnotherRoom { player: PlayerId, room: GroupId },
    #[error("`{player}` has already invited you to `{room}`: accept or decline that first")]
    AlreadyInvited { player: PlayerId, room: GroupId },
    #[error("the {kind} is {status}")]
    RoomEnded { kind: RoomKind, status: RoomStatus },
    /// There is no room for more members, teammates or invitations.
    #[error("{0}")]
    RoomFull(String),
    #[error("`{0}` is not ready")]
    NotReady(PlayerId),
}

impl Refusal {
    /// The match is not at a stage that allows it.
    pub fn wrong_status(record: &MatchRecord) -> Self {
        let (match_id, reason) = (record.id.clone(), record.reason.clone());
        Self::WrongStatus { match_id, status: record.status, reason }
    }
}

fn after_colon(text: &Option<String>) -> String {
    text.as_ref().map(|text| format!(": {text}")).unwrap_or_default()
}
