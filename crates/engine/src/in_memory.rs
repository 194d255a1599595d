//! The whole loop with its records in memory, on a clock that the caller owns.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use evenmatch_ladder::{Act, JournalEntry, Ladder};
use evenmatch_rating::Flag;
use evenmatch_terms::{GroupId, MatchId, Name, PlayerId, Span, TicketId, Time};
use foldhash::HashMap;

use crate::command::Command;
use crate::commands::{Rerate, WakeMatch, WakeRoom, WakeTicket};
use crate::event::Event;
use crate::matches::MatchRecord;
use crate::needs::{Missing, Needs};
use crate::player::PlayerRecord;
use crate::records::{LadderRequest, Records, TicketState, ticket_id};
use crate::refusal::Refusal;
use crate::rulebook::Rulebook;
use crate::step::Step;

/// Runs commands as a store does, for simulations and tests.
pub struct InMemory {
    book: Rulebook,
    /// Every ticket, match and player. Ended ones stay until they are removed.
    pub records: Records,
    /// Each queue's ladder. After changing a standing, call [`InMemory::rerate`].
    pub ladders: BTreeMap<Name, Ladder>,
    /// The players who have been flagged for disputing often.
    pub flags: Vec<(PlayerId, Flag)>,
    now: Time,
    numbers_given: (u64, u64),
    /// Soonest first. An entry that no longer holds is dropped when it comes to the top.
    deadlines: BinaryHeap<Reverse<(Time, Timer)>>,
}

/// The record that a deadline belongs to.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Timer {
    Ticket(TicketId),
    Match(MatchId),
    Room(GroupId),
}

impl InMemory {
    /// A world in which nothing has happened yet.
    pub fn new(book: Rulebook, now: Time) -> Self {
        let open = |name: &Name| (name.clone(), Ladder::new(book.config().ladder(name), now));
        Self {
            ladders: book.queues().map(|queue| open(&queue.ladder)).collect(),
            book,
            records: Records::complete(),
            flags: Vec::new(),
            now,
            numbers_given: (0, 0),
            deadlines: BinaryHeap::new(),
        }
    }

    /// The rules in force.
    pub fn book(&self) -> &Rulebook {
        &self.book
    }

    /// The time.
    pub fn now(&self) -> Time {
        self.now
    }

    /// When a ticket or a match next runs out of time.
    pub fn next_deadline(&self) -> Option<Time> {
        self.deadlines.peek().map(|Reverse((due, _))| *due)
    }

    /// Moves the clock on, and leaves the deadlines that pass to a later [`InMemory::advance_to`].
    pub fn set_time(&mut self, now: Time) {
        self.now = now;
    }

    /// Moves the clock on, and deals with every deadline that has then passed.
    pub fn advance_to(&mut self, now: Time) {
        self.now = now;
        let mut due = Vec::new();
        while self.next_deadline().is_some_and(|deadline| deadline <= now) {
            due.extend(self.deadlines.pop().map(|Reverse((_, timer))| timer));
            self.drop_old_deadlines();
        }
        due.dedup();
        for timer in due {
            // A match that waits for a game server stays due until it is given one.
            let unchanged = self.due(&timer).map(|due| Reverse((due, timer.clone())));
            let up_since = Time::from_millis(i64::MIN / 2);
            // None of these refuses anything.
            let _ = match timer {
                Timer::Ticket(ticket) => self.run(&WakeTicket { ticket, up_since }),
                Timer::Room(room) => self.run(&WakeRoom { room, up_since }),
                Timer::Match(match_id) => self.run(&WakeMatch { match_id, up_since }),
            };
            self.deadlines.extend(unchanged);
        }
        self.drop_old_deadlines();
    }

    /// Runs one command now.
    pub fn run<C: Command>(&mut self, command: &C) -> Result<C::Answer, Refusal> {
        let mut needs = Needs::new(&self.book, &self.records);
        command.needs(&mut needs);
        self.load(needs.into_missing());
        let mut answer = command.decide(&mut Step::new(&self.book, &mut self.records, self.now));
        self.records.standings.values_mut().for_each(HashMap::clear);
        self.note_deadlines();
        let rated = self.settle_ladders();
        answer.iter_mut().for_each(|answer| C::complete(answer, &self.records.events));
        rated.iter().for_each(|player| self.rerate(player));
        answer
    }

    /// Brings the ticket that a player waits with, if any, in line with their standings.
    pub fn rerate(&mut self, player: &PlayerId) {
        let player = self.records.players.get(player);
        if let Some(ticket) = player.and_then(|player| player.active_ticket().cloned()) {
            let _ = self.run(&Rerate(ticket));
        }
    }

    /// Removes a ticket that has ended, and those of its players of whom there is nothing to keep.
    pub fn forget_ticket(&mut self, id: &TicketId) {
        let Some(ticket) = self.records.tickets.remove(id) else { return };
        for member in &ticket.record.players {
            let is_idle = |player: &PlayerRecord| {
                player.ticket.as_ref() == Some(id)
                    && player.dodged_at.is_none()
                    && player.party.is_none()
                    && player.lobby.is_none()
            };
            if self.records.players.get(&member.id).is_some_and(is_idle) {
                self.records.players.remove(&member.id);
            }
        }
    }

    /// Removes a match and the tickets that it holds, whether or not it has ended.
    pub fn forget_match(&mut self, id: &MatchId) -> Option<MatchRecord> {
        let state = self.records.matches.remove(id)?;
        for ticket in state.record.line_up.tickets() {
            let kept = self.records.tickets.get(ticket);
            if kept.is_some_and(|kept| kept.record.match_id.as_ref() == Some(id)) {
                self.forget_ticket(ticket);
            }
        }
        self.drop_old_deadlines();
        Some(state.record)
    }

    /// What has been announced since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.records.events)
    }

    fn load(&mut self, missing: Missing) {
        let records = &mut self.records;
        for (name, players) in missing.standings {
            let ladder = &self.ladders[&name];
            let standings = records.standings.entry(name).or_default();
            for player in players {
                standings.insert(player.clone(), ladder.matchable(&player, self.now));
            }
        }
        for queue in missing.queues {
            records.queues.entry(queue).or_default();
        }
        while records.ticket_numbers.len() < missing.new_tickets {
            self.numbers_given.0 += 1;
            if records.tickets.get(&ticket_id(self.numbers_given.0)).is_none() {
                records.ticket_numbers.push_back(self.numbers_given.0);
            }
        }
        while records.match_numbers.len() < missing.new_matches {
            self.numbers_given.1 += 1;
            records.match_numbers.push_back(self.numbers_given.1);
        }
    }

    fn note_deadlines(&mut self) {
        self.records.players.take_changed();
        let tickets = self.records.tickets.take_changed().into_iter();
        let matches = self.records.matches.take_changed().into_iter();
        let tickets = tickets.map(|ticket| (Timer::Ticket(ticket.key), wake_time(ticket.value)));
        let matches = matches.map(|record| (Timer::Match(record.key), record.value.due()));
        let rooms = self.records.rooms.take_changed().into_iter();
        let rooms = rooms.map(|room| (Timer::Room(room.key), room.value.due));
        let deadlines = tickets.chain(matches).chain(rooms);
        self.deadlines.extend(deadlines.filter_map(|(timer, due)| Some(Reverse((due?, timer)))));
        self.drop_old_deadlines();
    }

    fn due(&self, timer: &Timer) -> Option<Time> {
        match timer {
            Timer::Ticket(id) => wake_time(self.records.tickets.get(id)?),
            Timer::Room(id) => self.records.rooms.get(id)?.due,
            Timer::Match(id) => self.records.matches.get(id)?.due(),
        }
    }

    fn drop_old_deadlines(&mut self) {
        while let Some(Reverse((due, timer))) = self.deadlines.peek()
            && self.due(timer) != Some(*due)
        {
            self.deadlines.pop();
        }
    }

    /// Gives the players who were rated.
    fn settle_ladders(&mut self) -> Vec<PlayerId> {
        let mut rated = Vec::new();
        for request in std::mem::take(&mut self.records.ladder_requests) {
            let Some(ladder) = self.ladders.get_mut(request.ladder()) else { continue };
            match request {
                LadderRequest::Flag { player, flag, .. } => self.flags.push((player, flag)),
                LadderRequest::Dodge { player, .. } => {
                    ladder.apply(&JournalEntry::new(self.now, Act::Dodge { player }));
                }
                LadderRequest::Rate { event, bonuses, .. } => {
                    let Event::MatchFinished(finished) = &mut self.records.events[event] else {
                        continue;
                    };
                    let act =
                        Act::Result { result: finished.result.clone(), bonuses, undated: false };
                    let changes = &ladder.apply(&JournalEntry::new(self.now, act)).changes;
                    finished.changes = changes.iter().filter(|c| c.is_game()).cloned().collect();
                    rated.extend(finished.changes.iter().map(|change| change.id.clone()));
                }
            }
        }
        rated
    }
}

/// A ticket may still be matched at the very moment of its deadline.
fn wake_time(ticket: &TicketState) -> Option<Time> {
    Some(ticket.due? + Span::from_millis(1))
}
