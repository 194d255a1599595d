//! How a command names the records that it needs.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_terms::{GroupId, MatchId, Name, PlayerId, TicketId};

use crate::matches::MatchRecord;
use crate::player::PlayerRecord;
use crate::records::Records;
use crate::room::Room;
use crate::rulebook::Rulebook;
use crate::ticket::TicketRecord;

/// The keys of records that commands need, and that are not loaded yet.
#[derive(Debug, Default)]
pub struct Missing {
    /// Parties, lobbies and challenges.
    pub rooms: BTreeSet<GroupId>,
    /// Matches.
    pub matches: BTreeSet<MatchId>,
    /// Tickets.
    pub tickets: BTreeSet<TicketId>,
    /// Players.
    pub players: BTreeSet<PlayerId>,
    /// Players' standings, by ladder.
    pub standings: BTreeMap<Name, BTreeSet<PlayerId>>,
    /// Queues.
    pub queues: BTreeSet<Name>,
    /// The regions' terms.
    pub regions: bool,
    /// The values that backends have named.
    pub known_values: bool,
    /// How many tickets may be made, whether or not their numbers are loaded.
    pub new_tickets: usize,
    /// How many matches may be made, whether or not their numbers are loaded.
    pub new_matches: usize,
    /// Whether the missing tickets will name more players. A store that locks players in one
    /// order loads those tickets first.
    pub tickets_name_players: bool,
}

impl Missing {
    /// Whether the commands can be decided on these records.
    pub fn is_met_by(&self, records: &Records) -> bool {
        self.rooms.is_empty()
            && self.matches.is_empty()
            && self.tickets.is_empty()
            && self.players.is_empty()
            && self.standings.is_empty()
            && self.queues.is_empty()
            && !(self.regions || self.known_values)
            && self.new_tickets <= records.ticket_numbers.len()
            && self.new_matches <= records.match_numbers.len()
    }
}

/// What a command names its records through. Each method gives the record if it is loaded, and
/// else notes it as missing, so that a command can go on from one record to those that it names.
pub struct Needs<'a> {
    pub(crate) book: &'a Rulebook,
    records: &'a Records,
    missing: Missing,
}

impl<'a> Needs<'a> {
    /// No needs yet.
    pub fn new(book: &'a Rulebook, records: &'a Records) -> Self {
        Self { book, records, missing: Missing::default() }
    }

    /// What the commands that have been asked are missing.
    pub fn into_missing(self) -> Missing {
        self.missing
    }

    pub(crate) fn player(&mut self, id: &PlayerId) -> Option<&'a PlayerRecord> {
        if self.records.players.is_loaded(id) {
            return self.records.players.get(id);
        }
        self.missing.players.insert(id.clone());
        None
    }

    /// A ticket alone.
    pub(crate) fn ticket(&mut self, id: &TicketId) -> Option<&'a TicketRecord> {
        if self.records.tickets.is_loaded(id) {
            return self.records.tickets.get(id).map(|state| &state.record);
        }
        self.missing.tickets.insert(id.clone());
        None
    }

    /// A ticket whose status may change, with its players and its queues.
    pub(crate) fn ticket_to_change(&mut self, id: &TicketId) -> Option<&'a TicketRecord> {
        self.missing.tickets_name_players |= !self.records.tickets.is_loaded(id);
        let ticket = self.ticket(id)?;
        for player in &ticket.players {
            self.player(&player.id);
        }
        ticket.queues().for_each(|queue| self.queue(queue));
        Some(ticket)
    }

    /// The same for a ticket whose players the caller names too, so that all load together.
    pub(crate) fn seated_ticket(&mut self, id: &TicketId) -> Option<&'a TicketRecord> {
        self.ticket(id).and_then(|_| self.ticket_to_change(id))
    }

    /// What the ladders of a ticket's queues know of its players.
    pub(crate) fn standings_of(&mut self, ticket: &TicketRecord) {
        for queue in ticket.queues() {
            ticket.players.iter().for_each(|player| self.standing(queue, &player.id));
        }
    }

    pub(crate) fn standing(&mut self, queue: &Name, player: &PlayerId) {
        let Some(ladder) = self.book.find_queue(queue).map(|queue| &queue.ladder) else { return };
        if self.records.standing(ladder, player).is_none() {
            self.missing.standings.entry(ladder.clone()).or_default().insert(player.clone());
        }
    }

    pub(crate) fn r#match(&mut self, id: &MatchId) -> Option<&'a MatchRecord> {
        if self.records.matches.is_loaded(id) {
            return self.records.matches.get(id).map(|state| &state.record);
        }
        self.missing.matches.insert(id.clone());
        None
    }

    /// A match's players.
    pub(crate) fn players_of(&mut self, record: &MatchRecord) {
        for seat in record.line_up.seats().filter(|seat| seat.stand_in.is_none()) {
            self.player(&seat.id);
        }
    }

    /// All that it takes to end a match with a result.
    pub(crate) fn conclusion_of(&mut self, record: &MatchRecord) {
        self.players_of(record);
        if record.set.is_some() {
            self.new_match();
        }
    }

    pub(crate) fn room(&mut self, id: &GroupId) -> Option<&'a Room> {
        if self.records.rooms.is_loaded(id) {
            return self.records.rooms.get(id).map(|state| &state.room);
        }
        self.missing.rooms.insert(id.clone());
        None
    }

    /// A match's tickets and players.
    pub(crate) fn tickets_of(&mut self, record: &MatchRecord) {
        self.players_of(record);
        for id in record.line_up.tickets() {
            self.seated_ticket(id);
        }
    }

    /// All that it takes to send a match's tickets back.
    pub(crate) fn break_up_of(&mut self, record: &MatchRecord) {
        self.players_of(record);
        for id in record.line_up.tickets() {
            self.seated_ticket(id).into_iter().for_each(|ticket| self.standings_of(ticket));
        }
    }

    /// All that it takes to give a player a cooldown, which cancels a ticket that they wait with.
    pub(crate) fn cooldown_of(&mut self, player: &PlayerId) {
        if let Some(ticket) = self.player(player).and_then(PlayerRecord::active_ticket) {
            self.ticket_to_change(ticket);
        }
    }

    pub(crate) fn queue(&mut self, name: &Name) {
        if !self.records.queues.contains_key(name) {
            self.missing.queues.insert(name.clone());
        }
    }

    pub(crate) fn regions(&mut self) {
        self.missing.regions |= self.records.regions.is_none();
    }

    pub(crate) fn known_values(&mut self) {
        self.missing.known_values |= self.records.known_values.is_none();
    }

    pub(crate) fn new_ticket(&mut self) {
        self.missing.new_tickets += 1;
    }

    pub(crate) fn new_match(&mut self) {
        self.missing.new_matches += 1;
    }
}
