//! What survives a crash. Like the store, it hands a batch only the records that were named.

use std::collections::BTreeMap;

use evenmatch_engine::{
    Command, Event, LadderRequest, MatchState, Needs, PlayerRecord, QueueLoad, Recorded, Records,
    Refusal, Rulebook, Step, TicketState,
};
use evenmatch_ladder::Ladder;
use evenmatch_terms::{MatchId, Name, PlayerId, TicketId, Time};
use evenmatch_testkit::history::{Filter, History, Reading};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::world::START;

#[derive(Default)]
pub(super) struct Disk {
    pub(super) tickets: BTreeMap<TicketId, TicketState>,
    pub(super) matches: BTreeMap<MatchId, MatchState>,
    pub(super) events: Vec<Recorded>,
    players: BTreeMap<PlayerId, PlayerRecord>,
    waiting: BTreeMap<Name, i64>,
    ladders: BTreeMap<Name, Ladder>,
    /// As in PostgreSQL, a number is spent even if its batch is lost.
    last_number: u64,
}

/// A value as a client of the API would read it.
pub(super) fn as_read<T: DeserializeOwned>(value: &impl Serialize) -> T {
    serde_json::from_slice(&serde_json::to_vec(value).unwrap()).unwrap()
}

impl Disk {
    pub(super) fn new(book: &Rulebook) -> Self {
        let open = |name: &Name| (name.clone(), Ladder::new(book.config().ladder(name), START));
        Self {
            ladders: book.queues().map(|queue| open(&queue.ladder)).collect(),
            ..Self::default()
        }
    }

    /// Loads what a command needs into a batch, and decides it there.
    pub(super) fn decide<C: Command>(
        &mut self,
        (book, batch, now): (&Rulebook, &mut Records, Time),
        command: &C,
    ) -> Result<C::Answer, Refusal> {
        loop {
            let mut needs = Needs::new(book, batch);
            command.needs(&mut needs);
            let missing = needs.into_missing();
            if missing.is_met_by(batch) {
                return command.decide(&mut Step::new(book, batch, now));
            }
            for id in missing.tickets {
                batch.tickets.load(id.clone(), self.tickets.get(&id).cloned());
            }
            for id in missing.matches {
                batch.matches.load(id.clone(), self.matches.get(&id).cloned());
            }
            for id in missing.players {
                batch.players.load(id.clone(), self.players.get(&id).cloned());
            }
            for (name, ids) in missing.standings {
                let read = |id: PlayerId| (id.clone(), self.ladders[&name].matchable(&id, now));
                batch.standings.entry(name.clone()).or_default().extend(ids.into_iter().map(read));
            }
            for name in missing.queues {
                let waiting = self.waiting.get(&name).copied().unwrap_or(0);
                batch.queues.insert(name, QueueLoad { waiting, ..QueueLoad::default() });
            }
            if missing.regions {
                batch.regions = Some(BTreeMap::new());
            }
            self.last_number += 1;
            batch.ticket_numbers.push_back(self.last_number);
            batch.match_numbers.push_back(self.last_number);
        }
    }

    pub(super) fn save(&mut self, mut batch: Records, now: Time) {
        let tickets = batch.tickets.take_changed().into_iter();
        self.tickets.extend(tickets.map(|row| (row.key, row.value.clone())));
        let matches = batch.matches.take_changed().into_iter();
        self.matches.extend(matches.map(|row| (row.key, row.value.clone())));
        let players = batch.players.take_changed().into_iter();
        self.players.extend(players.map(|row| (row.key, row.value.clone())));
        for (name, queue) in batch.queues {
            *self.waiting.entry(name).or_default() += queue.change;
        }
        for request in batch.ladder_requests {
            let ladder = self.ladders.get_mut(request.ladder()).unwrap();
            if let LadderRequest::Rate { event, bonuses, .. } = &request
                && let Event::MatchFinished(finished) = &mut batch.events[*event]
            {
                let changes = &ladder.record(&finished.result, now, bonuses).changes;
                finished.changes = changes.iter().filter(|it| it.is_game()).cloned().collect();
            } else if let LadderRequest::Dodge { player, .. } = &request {
                ladder.dodge(player, now);
            }
        }
        for event in batch.events {
            self.events.push(Recorded::new(self.events.len() as u64 + 1, now, event));
        }
    }

    /// All that is stored, with what one player's stream would have sent.
    pub(super) fn audit(&self) -> History {
        let streamed = self.events.iter().filter(|recorded| {
            let is_chosen = ["ticket.", "match."].map(|it| recorded.event.name().starts_with(it));
            is_chosen.contains(&true) && recorded.event.mentions().contains(&"p0")
        });
        let (filter, events) = (Filter::Player("p0".into()), streamed.map(as_read).collect());
        let games = self.ladders.iter().flat_map(|(name, ladder)| {
            ladder.standings().map(move |(id, _)| {
                let games = ladder.matchable(id, START).skill.games() as usize;
                ((name.to_string(), id.to_string()), games)
            })
        });
        let (tickets, matches) = (self.tickets.iter(), self.matches.iter());
        let waiting = self.waiting.iter();
        History {
            readings: vec![Reading { filter, events, connections: 1 }],
            events: as_read(&self.events),
            tickets: tickets.map(|(id, it)| (id.to_string(), as_read(&it.record))).collect(),
            matches: matches.map(|(id, it)| (id.to_string(), as_read(&it.record))).collect(),
            games: games.collect(),
            waiting: waiting
                .map(|(name, count)| (name.to_string(), count.unsigned_abs()))
                .collect(),
            ..History::default()
        }
    }
}
