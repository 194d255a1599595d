//! What commands decide on, and what they leave to be saved.

use std::collections::{BTreeMap, VecDeque};

use evenmatch_ladder::{Matchable, QueueBonuses};
use evenmatch_matcher::Backfill;
use evenmatch_rating::Flag;
use evenmatch_terms::{GroupId, MatchId, Name, PlayerId, TicketId, Time};
use foldhash::HashMap;

use crate::controls::{QueueState, RegionTerms};
use crate::event::Event;
use crate::known_values::KnownValues;
use crate::matches::MatchRecord;
use crate::player::PlayerRecord;
use crate::room::Room;
use crate::stated::Stated;
use crate::table::Table;
use crate::ticket::TicketRecord;

/// The records that some commands need. A store loads them for one batch; a simulation holds all.
pub struct Records {
    /// Tickets, by id.
    pub tickets: Table<TicketId, TicketState>,
    /// Matches, by id.
    pub matches: Table<MatchId, MatchState>,
    /// Parties, lobbies and challenges, by id.
    pub rooms: Table<GroupId, RoomState>,
    /// Players, by id.
    pub players: Table<PlayerId, PlayerRecord>,
    /// What each ladder knows of each player. Commands only read it.
    pub standings: HashMap<Name, HashMap<PlayerId, Matchable>>,
    /// Queues, by name.
    pub queues: BTreeMap<Name, QueueLoad>,
    /// The regions that have a cost or are closed, once loaded.
    pub regions: Option<BTreeMap<Name, RegionTerms>>,
    /// The values that backends have named, once loaded.
    pub known_values: Option<KnownValues>,
    /// Numbers for new tickets, for which no ticket has the id that [`ticket_id`] gives.
    pub ticket_numbers: VecDeque<u64>,
    /// Numbers for new matches.
    pub match_numbers: VecDeque<u64>,
    /// What commands have announced, in order.
    pub events: Vec<Event>,
    /// What commands ask of ladders, in order.
    pub ladder_requests: Vec<LadderRequest>,
}

/// A ticket, with what the engine keeps about it and does not announce.
#[derive(Clone, Debug, PartialEq)]
pub struct TicketState {
    /// The ticket.
    pub record: TicketRecord,
    /// Tickets are numbered in about the order in which they came.
    pub number: u64,
    /// Of the request, if it had an id: it tells a repeat from a clash of ids.
    pub digest: Vec<u8>,
    /// For each player, what the request said of their skill. The rest follows the ladder.
    pub stated: Vec<Stated>,
    /// When it must be woken with `WakeTicket`, while it waits.
    pub due: Option<Time>,
}

/// A match, with its request for players.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchState {
    /// The match.
    pub record: MatchRecord,
    /// Its open backfill.
    pub backfill: Option<Backfill>,
}

/// A party, a lobby or a challenge.
#[derive(Clone, Debug, PartialEq)]
pub struct RoomState {
    /// The room.
    pub room: Room,
    /// When it must be woken with `WakeRoom`. Without one, it is to be removed.
    pub due: Option<Time>,
}

/// Whether a queue has room, and may form matches.
#[derive(Clone, Copy, Debug, Default)]
pub struct QueueLoad {
    /// Whether it takes tickets and forms matches.
    pub state: QueueState,
    /// How many tickets waited in it when it was loaded.
    pub waiting: i64,
    /// How many more wait in it now.
    pub change: i64,
}

/// Something that a ladder must take in before the events are published.
#[derive(Clone, Debug, PartialEq)]
pub enum LadderRequest {
    /// Rate the `match.finished` at this place in the events, and fill in its `changes`.
    Rate { ladder: Name, event: usize, bonuses: QueueBonuses },
    /// Take the penalty for a dodge.
    Dodge { ladder: Name, player: PlayerId },
    /// Keep a suspicion for a moderator.
    Flag { ladder: Name, player: PlayerId, flag: Flag },
}

impl Records {
    /// No records yet: each is loaded when a command names it.
    pub fn unloaded() -> Self {
        Self::new(false)
    }

    /// The records of a world in which nothing has happened yet.
    pub(crate) fn complete() -> Self {
        let (regions, known_values) = (Some(BTreeMap::new()), Some(KnownValues::default()));
        Self { regions, known_values, ..Self::new(true) }
    }

    fn new(is_complete: bool) -> Self {
        Self {
            tickets: Table::new(is_complete),
            matches: Table::new(is_complete),
            rooms: Table::new(is_complete),
            players: Table::new(is_complete),
            standings: HashMap::default(),
            queues: BTreeMap::new(),
            regions: None,
            known_values: None,
            ticket_numbers: VecDeque::new(),
            match_numbers: VecDeque::new(),
            events: Vec::new(),
            ladder_requests: Vec::new(),
        }
    }

    pub(crate) fn standing(&self, ladder: &Name, player: &PlayerId) -> Option<&Matchable> {
        self.standings.get(ladder)?.get(player)
    }
}

impl MatchState {
    /// When it must be woken with `WakeMatch`, while it is live.
    pub fn due(&self) -> Option<Time> {
        let expires = self.backfill.as_ref().map(|backfill| backfill.expires);
        self.record.deadline.into_iter().chain(expires).min()
    }
}

impl LadderRequest {
    /// The ladder that it is for.
    pub fn ladder(&self) -> &Name {
        match self {
            Self::Rate { ladder, .. } | Self::Dodge { ladder, .. } | Self::Flag { ladder, .. } => {
                ladder
            }
        }
    }
}

/// Keeps the service's ids apart from those of histories and of matches made elsewhere.
const MATCH_PREFIX: &str = "em-";

/// Keeps the ids that players' tickets are given apart from any that a backend may choose.
pub(crate) const TOKEN_TICKET_PREFIX: &str = "em-ticket-";

/// The id of the ticket with this number, if its request gives none.
pub fn ticket_id(number: u64) -> TicketId {
    TicketId::numbered("ticket-", number)
}

/// The id of the match with this number.
pub fn match_id(number: u64) -> MatchId {
    MatchId::numbered(MATCH_PREFIX, number)
}

/// The number in an id that [`match_id`] made.
pub fn match_number(id: &MatchId) -> Option<u64> {
    let number = id.strip_prefix(MATCH_PREFIX)?.parse().ok()?;
    (match_id(number) == *id).then_some(number)
}
