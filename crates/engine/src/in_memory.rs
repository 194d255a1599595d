//! The whole loop with its records in memory, on a clock that the caller owns.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_ladder::{Act, Entry, Ladder};
use evenmatch_terms::{MatchId, Name, PlayerId, TicketId, Time};
use foldhash::HashMap;

use crate::command::Command;
use crate::commands::{Rerate, WakeMatch, WakeTicket};
use crate::event::Event;
use crate::needs::{Missing, Needs};
use crate::records::{LadderRequest, Records, ticket_id};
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
    now: Time,
    numbers_given: (u64, u64),
    agenda: BTreeSet<(Time, Sleeper)>,
    dues: HashMap<Sleeper, Time>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Sleeper {
    Ticket(TicketId),
    Match(MatchId),
}

impl InMemory {
    /// A world in which nothing has happened yet.
    pub fn new(book: Rulebook, now: Time) -> Self {
        let open = |name: &Name| (name.clone(), Ladder::new(book.config().ladder(name), now));
        Self {
            ladders: book.queues().map(|queue| open(&queue.ladder)).collect(),
            book,
            records: Records::complete(),
            now,
            numbers_given: (0, 0),
            agenda: BTreeSet::new(),
            dues: HashMap::default(),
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
        self.agenda.first().map(|(due, _)| *due)
    }

    /// Moves the clock on, and deals with every deadline that has then passed.
    pub fn advance_to(&mut self, now: Time) {
        self.now = now;
        let due = self.agenda.iter().take_while(|(due, _)| *due <= now);
        for sleeper in due.map(|(_, sleeper)| sleeper.clone()).collect::<Vec<_>>() {
            let up_since = Time::from_millis(i64::MIN / 2);
            // Neither command refuses anything.
            let _ = match sleeper {
                Sleeper::Ticket(ticket) => self.run(&WakeTicket { ticket, up_since }),
                Sleeper::Match(match_id) => self.run(&WakeMatch { match_id, up_since }),
            };
        }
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
        let tickets = tickets.map(|ticket| (Sleeper::Ticket(ticket.key), ticket.value.due));
        let matches = matches.map(|record| (Sleeper::Match(record.key), record.value.due()));
        for (sleeper, due) in tickets.chain(matches) {
            if let Some(old) = self.dues.remove(&sleeper) {
                self.agenda.remove(&(old, sleeper.clone()));
            }
            if let Some(due) = due {
                self.agenda.insert((due, sleeper.clone()));
                self.dues.insert(sleeper, due);
            }
        }
    }

    /// Gives the players who were rated.
    fn settle_ladders(&mut self) -> Vec<PlayerId> {
        let mut rated = Vec::new();
        for request in std::mem::take(&mut self.records.ladder_requests) {
            let Some(ladder) = self.ladders.get_mut(request.ladder()) else { continue };
            match request {
                LadderRequest::Dodge { player, .. } => {
                    ladder.apply(&Entry::new(self.now, Act::Dodge { player }));
                }
                LadderRequest::Rate { event, edge, .. } => {
                    let Event::MatchFinished(finished) = &mut self.records.events[event] else {
                        continue;
                    };
                    let act = Act::Result { result: finished.result.clone(), edge, undated: false };
                    let changes = &ladder.apply(&Entry::new(self.now, act)).changes;
                    finished.changes = changes.iter().filter(|c| c.is_game()).cloned().collect();
                    rated.extend(finished.changes.iter().map(|change| change.id.clone()));
                }
            }
        }
        rated
    }
}
