//! Everything that the service announces.

use evenmatch_board::GroupEvent;
use evenmatch_ladder::{Change, LadderEvent};
use evenmatch_matcher::Vacancy;
use evenmatch_telemetry::{Alert, Census};
use evenmatch_terms::{MatchId, MatchResult, Name, PlayerId, TicketId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::controls::{QueueState, RegionTerms};
use crate::matches::MatchRecord;
use crate::room::RoomEvent;
use crate::ticket::TicketRecord;

/// An event with its place in the stream.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Event")]
pub struct Recorded {
    /// Counts up from 1 in commit order, without gaps.
    pub position: u64,
    /// When it happened.
    pub at: Time,
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
}

/// Something that happened. Later releases add types, so pass over those that you do not know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type")]
#[schemars(rename = "EventBody")]
pub enum Event {
    /// A ticket began to wait.
    #[serde(rename = "ticket.queued")]
    TicketQueued { ticket: TicketRecord },
    /// A ticket's match fell apart, and it is waiting again.
    #[serde(rename = "ticket.returned")]
    TicketReturned { ticket: TicketRecord },
    /// A waiting ticket took on its players' new ratings.
    #[serde(rename = "ticket.updated")]
    TicketUpdated { ticket: TicketRecord },
    /// A ticket was withdrawn while it waited.
    #[serde(rename = "ticket.cancelled")]
    TicketCancelled { ticket: TicketRecord },
    /// A ticket waited too long, or its client went silent.
    #[serde(rename = "ticket.expired")]
    TicketExpired { ticket: TicketRecord },
    /// A ticket's match fell apart, and it was cancelled rather than sent back.
    #[serde(rename = "ticket.dropped")]
    TicketDropped { ticket: TicketRecord },

    /// A match was formed, and its players must accept it.
    #[serde(rename = "match.proposed")]
    MatchProposed { r#match: Box<MatchRecord> },
    /// A player accepted a match, and others have yet to.
    #[serde(rename = "match.accepted")]
    MatchAccepted { r#match: Box<MatchRecord>, player: PlayerId },
    /// A match is waiting for a game server, in the region that it now names.
    #[serde(rename = "match.allocating")]
    MatchAllocating { r#match: Box<MatchRecord> },
    /// A match can be played.
    #[serde(rename = "match.ready")]
    MatchReady { r#match: Box<MatchRecord> },
    /// A player left a running match.
    #[serde(rename = "match.left")]
    MatchLeft { r#match: Box<MatchRecord>, player: PlayerId },
    /// A match has another host, or its host has given an address.
    #[serde(rename = "match.host_changed")]
    HostChanged { r#match: Box<MatchRecord> },
    /// A player reported a result, which stands at the match's `deadline` unless it is contested.
    #[serde(rename = "match.reported")]
    MatchReported { r#match: Box<MatchRecord>, player: PlayerId },
    /// The players' reports differ, and a moderator must settle the match.
    #[serde(rename = "match.disputed")]
    MatchDisputed { r#match: Box<MatchRecord> },
    /// A match's result is in.
    #[serde(rename = "match.finished")]
    MatchFinished(Box<Finished>),
    /// A match ended unrated.
    #[serde(rename = "match.aborted")]
    MatchAborted { r#match: Box<MatchRecord> },

    /// The last game of a set has its result.
    #[serde(rename = "set.finished")]
    SetFinished { r#match: Box<MatchRecord> },

    /// Something happened to a party.
    #[serde(rename = "party.changed")]
    PartyChanged(Box<RoomEvent>),
    /// Something happened to a lobby.
    #[serde(rename = "lobby.changed")]
    LobbyChanged(Box<RoomEvent>),
    /// Something happened to a challenge, or to the offer of a rematch.
    #[serde(rename = "challenge.changed")]
    ChallengeChanged(Box<RoomEvent>),

    /// A running match asked for players.
    #[serde(rename = "backfill.opened")]
    BackfillOpened { r#match: Box<MatchRecord>, wanted: Vec<Vacancy>, expires: Time },
    /// These players join a running match. The backfill stays open for any seats still wanted.
    #[serde(rename = "backfill.filled")]
    BackfillFilled { r#match: Box<MatchRecord>, joined: Vec<PlayerId>, wanted: Vec<Vacancy> },
    /// A backfill was withdrawn, or expired, or its match ended.
    #[serde(rename = "backfill.closed")]
    BackfillClosed { match_id: MatchId, queue: Name, reason: String },

    /// A player dodged or left a match, and may not queue for a while.
    #[serde(rename = "player.cooldown")]
    PlayerCooldown { player: PlayerId, queue: Name, until: Time },
    /// A player was erased. It does not say who.
    #[serde(rename = "player.erased")]
    PlayerErased {},
    /// A queue was paused, drained or opened.
    #[serde(rename = "queue.changed")]
    QueueChanged { queue: Name, state: QueueState },
    /// A region was given a cost, closed or opened.
    #[serde(rename = "region.changed")]
    RegionChanged { region: Name, terms: RegionTerms },
    /// A new version of the config is in force.
    #[serde(rename = "config.changed")]
    ConfigChanged { version: u64 },
    /// A health figure passed its threshold.
    #[serde(rename = "health.alert")]
    Alert { alert: Box<Alert> },
    /// A ladder's players were counted.
    #[serde(rename = "health.census")]
    Census { census: Box<Census> },

    /// News from a ladder.
    #[serde(untagged)]
    Ladder(LadderEvent),
    /// News from the looking-for-group board.
    #[serde(untagged)]
    Group(GroupEvent),
}

/// A result, and what it did to each player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finished {
    /// The match.
    pub match_id: MatchId,
    /// The queue that formed it. Absent for a match that was made elsewhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub queue: Option<Name>,
    /// The ladder that rated it.
    pub ladder: Name,
    /// Whether the match was unrated, so that the ladder has not been told of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unrated: bool,
    /// Where it was played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<Name>,
    /// Its tickets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tickets: Vec<TicketId>,
    /// How it ended.
    pub result: MatchResult,
    /// The change of each player who was rated.
    pub changes: Vec<Change>,
}

/// A player, ticket or queue that events can be about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    Player(PlayerId),
    Ticket(TicketId),
    Queue(Name),
}

impl Recorded {
    /// An event at its place.
    pub fn new(position: u64, at: Time, event: Event) -> Self {
        Self { position, at, event }
    }
}

impl Event {
    /// Its `type`, such as `match.ready`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::TicketQueued { .. } => "ticket.queued",
            Self::TicketReturned { .. } => "ticket.returned",
            Self::TicketUpdated { .. } => "ticket.updated",
            Self::TicketCancelled { .. } => "ticket.cancelled",
            Self::TicketExpired { .. } => "ticket.expired",
            Self::TicketDropped { .. } => "ticket.dropped",
            Self::MatchProposed { .. } => "match.proposed",
            Self::MatchAccepted { .. } => "match.accepted",
            Self::MatchAllocating { .. } => "match.allocating",
            Self::MatchReady { .. } => "match.ready",
            Self::MatchLeft { .. } => "match.left",
            Self::HostChanged { .. } => "match.host_changed",
            Self::MatchReported { .. } => "match.reported",
            Self::MatchDisputed { .. } => "match.disputed",
            Self::SetFinished { .. } => "set.finished",
            Self::PartyChanged(_) => "party.changed",
            Self::LobbyChanged(_) => "lobby.changed",
            Self::ChallengeChanged(_) => "challenge.changed",
            Self::MatchFinished(_) => "match.finished",
            Self::MatchAborted { .. } => "match.aborted",
            Self::BackfillOpened { .. } => "backfill.opened",
            Self::BackfillFilled { .. } => "backfill.filled",
            Self::BackfillClosed { .. } => "backfill.closed",
            Self::PlayerCooldown { .. } => "player.cooldown",
            Self::PlayerErased {} => "player.erased",
            Self::QueueChanged { .. } => "queue.changed",
            Self::RegionChanged { .. } => "region.changed",
            Self::ConfigChanged { .. } => "config.changed",
            Self::Alert { .. } => "health.alert",
            Self::Census { .. } => "health.census",
            Self::Ladder(event) => event.name(),
            Self::Group(event) => event.name(),
        }
    }

    /// The ticket that it carries.
    pub fn ticket(&self) -> Option<&TicketRecord> {
        match self {
            Self::TicketQueued { ticket }
            | Self::TicketReturned { ticket }
            | Self::TicketUpdated { ticket }
            | Self::TicketCancelled { ticket }
            | Self::TicketExpired { ticket }
            | Self::TicketDropped { ticket } => Some(ticket),
            _ => None,
        }
    }

    /// The match that it carries.
    pub fn r#match(&self) -> Option<&MatchRecord> {
        match self {
            Self::MatchProposed { r#match }
            | Self::MatchAccepted { r#match, .. }
            | Self::MatchAllocating { r#match }
            | Self::MatchReady { r#match }
            | Self::MatchLeft { r#match, .. }
            | Self::MatchAborted { r#match }
            | Self::HostChanged { r#match }
            | Self::MatchReported { r#match, .. }
            | Self::MatchDisputed { r#match }
            | Self::SetFinished { r#match }
            | Self::BackfillOpened { r#match, .. }
            | Self::BackfillFilled { r#match, .. } => Some(r#match),
            _ => None,
        }
    }

    /// What it says of a party, a lobby or a challenge.
    pub fn room(&self) -> Option<&RoomEvent> {
        match self {
            Self::PartyChanged(event)
            | Self::LobbyChanged(event)
            | Self::ChallengeChanged(event) => Some(event),
            _ => None,
        }
    }

    /// The players, tickets and queues that it is about.
    pub fn topics(&self) -> Vec<Topic> {
        let mut topics = Vec::new();
        let player = |id: &PlayerId| Topic::Player(id.clone());
        let queue = |name: &Name| Topic::Queue(name.clone());
        if let Some(ticket) = self.ticket() {
            topics.push(Topic::Ticket(ticket.id.clone()));
            topics.extend(ticket.queues().map(queue));
            topics.extend(ticket.players.iter().map(|member| player(&member.id)));
        }
        topics.extend(self.room().into_iter().flat_map(RoomEvent::audience).map(player));
        if let Some(record) = self.r#match() {
            topics.push(queue(&record.queue));
            topics.extend(record.line_up.tickets().cloned().map(Topic::Ticket));
            topics.extend(record.people().map(|seat| player(&seat.id)));
        }
        match self {
            Self::MatchFinished(finished) => {
                topics.extend(finished.queue.as_ref().map(queue));
                topics.extend(finished.tickets.iter().cloned().map(Topic::Ticket));
                let people = finished.result.players().filter(|seat| seat.fixed_rating.is_none());
                topics.extend(people.map(|seat| player(&seat.id)));
            }
            Self::MatchLeft { player: id, .. } => topics.push(player(id)),
            Self::PlayerCooldown { player: id, queue: name, .. } => {
                topics.extend([player(id), queue(name)]);
            }
            Self::BackfillClosed { queue: name, .. } | Self::QueueChanged { queue: name, .. } => {
                topics.push(queue(name));
            }
            Self::Alert { alert } => topics.extend(alert.queue.as_ref().map(queue)),
            Self::Ladder(event) => topics.extend(event.player.as_ref().map(player)),
            Self::Group(event) => {
                topics.extend(event.players().map(player));
                topics.extend(event.ticket_id.clone().map(Topic::Ticket));
            }
            _ => {}
        }
        topics
    }
}
