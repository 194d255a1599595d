//! One queue of a server, in memory and on a virtual clock: the engine with its matcher.

use std::collections::VecDeque;
use std::vec::IntoIter;

use evenmatch_config::Config;
use evenmatch_engine::commands::{FillSeats, Form, GiveUp};
use evenmatch_engine::{Command, Event, InMemory, Pool, QueueState, Refusal, Rulebook};
use evenmatch_terms::{Fault, Name, Span, Time};

/// Longer than any simulated match.
const RESULT_TIMEOUT: Span = Span::from_days(2);

pub(crate) struct Service {
    pub(crate) engine: InMemory,
    pub(crate) pool: Pool,
    /// Ticks fall on whole multiples of `tick` after this moment.
    origin: Time,
    tick: Span,
    last_tick: Option<Time>,
    /// What the last tick has yet to hand to the engine.
    pending: Option<(IntoIter<FillSeats>, IntoIter<Form>, IntoIter<GiveUp>)>,
    events: VecDeque<Event>,
}

impl Service {
    /// A service that is always open, whose clients send their heartbeats and results, and which
    /// needs no game servers.
    pub(crate) fn new(config: &Config, queue: &Name, origin: Time) -> Result<Self, Fault> {
        let (mut own, mut rules) = (Config::default(), config.queue(queue)?.clone());
        (rules.lapse_after, rules.schedule, rules.result_timeout) = (None, None, RESULT_TIMEOUT);
        let (tick, ladder) = (rules.tick, rules.ladder.clone().unwrap_or_else(|| queue.clone()));
        own.server = config.server.clone();
        own.ladders.insert(ladder.clone(), config.ladder(&ladder).clone());
        own.queues.insert(queue.clone(), rules);
        let book = Rulebook::new(own, 0)?;
        let pool = Pool::new(book.queue(queue)?, QueueState::Open);
        let mut engine = InMemory::new(book, origin);
        // Only tickets from players' own devices are checked against these.
        engine.records.known_values = None;
        let events = VecDeque::new();
        Ok(Self { engine, pool, origin, tick, last_tick: None, pending: None, events })
    }

    pub(crate) fn now(&self) -> Time {
        self.engine.now()
    }

    /// Runs a command. Its events come from [`Service::next_event`].
    pub(crate) fn run<C: Command>(&mut self, command: &C) -> Result<C::Answer, Refusal> {
        let answer = self.engine.run(command);
        self.collect_events();
        answer
    }

    /// The next tick that has a waiting ticket or a deadline to deal with.
    pub(crate) fn next_tick(&self) -> Option<Time> {
        let due = if self.pool.is_idle() { self.engine.next_deadline()? } else { self.now() };
        let (since_origin, tick) = (due.max(self.now()) - self.origin, self.tick.millis());
        let at = self.origin + self.tick * ((since_origin.millis() + tick - 1) / tick);
        Some(if self.last_tick == Some(at) { at + self.tick } else { at })
    }

    /// Begins a tick. It is over when [`Service::next_event`] has no more to give.
    pub(crate) fn tick(&mut self, at: Time) {
        self.engine.set_time(at);
        for id in std::mem::take(&mut self.pool.unread_backfills) {
            let backfill =
                self.engine.records.matches.get(&id).and_then(|state| state.backfill.clone());
            // One that does not fit the queue expires.
            let _ = self.pool.set_backfill(&id, backfill);
        }
        let found = self.pool.tick(at);
        self.pending =
            Some((found.fills.into_iter(), found.matches.into_iter(), found.given_up.into_iter()));
        self.last_tick = Some(at);
    }

    /// A tick's proposals are decided one at a time, so that a burst's events never pile up.
    pub(crate) fn next_event(&mut self) -> Option<Event> {
        while self.events.is_empty() {
            let (fills, matches, given_up) = self.pending.as_mut()?;
            if let Some(fill) = fills.next() {
                if let Ok(outcome) = self.run(&fill) {
                    self.pool.settle(&outcome, Some(fill.fill.match_id));
                }
            } else if let Some(form) = matches.next() {
                if let Ok(outcome) = self.run(&form) {
                    self.pool.settle(&outcome, None);
                }
            } else if let Some(give_up) = given_up.next() {
                let _ = self.run(&give_up);
            } else {
                // Deadlines come last, so that the matcher has had its last try at each ticket.
                self.pending = None;
                self.engine.advance_to(self.now());
                self.collect_events();
            }
        }
        self.events.pop_front()
    }

    fn collect_events(&mut self) {
        let now = self.now();
        for event in self.engine.records.events.drain(..) {
            self.pool.follow(&event, now);
            self.events.push_back(event);
        }
    }
}
