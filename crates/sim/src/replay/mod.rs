//! Recorded tickets, run through the engine under any config.

mod options;
mod outcome;
mod queue;

use std::collections::{BTreeMap, VecDeque};

use evenmatch_config::Config;
use evenmatch_engine::{Event, TraceLine, observe};
use evenmatch_telemetry::Period;
use evenmatch_terms::{Fault, MatchId, Name, Time};

pub use self::options::ReplayOptions;
pub use self::outcome::{Refusals, ReplayChange, ReplayComparison, ReplayReport, Replayed, Totals};
use self::queue::{NotQueued, QueueReplay};
use crate::observer::Observer;

/// A trace under one config. It gives its matches in order of time.
///
/// Each queue runs on its own. Every ready check is accepted at once, and no result is reported.
pub struct Replay {
    config: Config,
    /// The moment at which the trace's seconds are 0.
    origin: Time,
    queues: Vec<QueueReplay>,
    /// The queue that acted last, and may have more events to give.
    current: usize,
    /// Matches wait here while they look for more players, as do all that were formed after them.
    formed: VecDeque<(usize, MatchId)>,
    refused: VecDeque<Replayed>,
    observer: Observer,
    options: ReplayOptions,
    totals: Totals,
    refusals: Refusals,
}

impl Replay {
    /// The lines may be in any order. Those at the same moment keep theirs.
    pub fn new(
        config: &Config,
        mut trace: Vec<TraceLine>,
        options: ReplayOptions,
    ) -> Result<Self, Fault> {
        if !trace.is_sorted_by(|a, b| a.at <= b.at) {
            trace.sort_by(|a, b| a.at.total_cmp(&b.at));
        }
        let origin = trace.iter().find_map(|line| Some(line.time? - queue::offset(line.at)));
        let mut config = config.clone();
        for queue in config.queues.values_mut() {
            (queue.ready_check, queue.block_while_playing) = (None, Some(false));
        }
        let mut replay = Self {
            config,
            origin: origin.unwrap_or(Time::ZERO),
            queues: Vec::new(),
            current: 0,
            formed: VecDeque::new(),
            refused: VecDeque::new(),
            observer: Observer::new(options.region.as_ref()),
            options,
            totals: Totals::default(),
            refusals: Refusals::default(),
        };
        for (name, lines) in by_queue(trace) {
            match replay.config.queue(&name).map(drop) {
                Ok(()) => replay.queues.push(QueueReplay::new(
                    &replay.config,
                    name,
                    lines,
                    replay.origin,
                    &replay.options,
                )?),
                Err(fault) => {
                    lines.into_iter().for_each(|line| replay.refuse(line, fault.to_string(), 0))
                }
            }
        }
        Ok(replay)
    }

    /// What has become of the tickets so far.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// The health report so far. It is empty unless [`ReplayOptions::report`] was set.
    pub fn report(&self) -> ReplayReport {
        let settings = observe::settings(&self.config);
        let mut report = self.observer.health.report(&settings, Period::default());
        if self.origin == Time::ZERO {
            // The trace gave only seconds from its start, so there are no dates to state.
            (report.from, report.until) = (None, None);
        }
        ReplayReport {
            report,
            region: self.options.region.clone(),
            refused: self.refusals.clone(),
            totals: self.totals,
        }
    }

    /// Takes one event in, or else does the next thing that is due. `None` when nothing is left.
    fn step(&mut self) -> Option<()> {
        if let Some(event) = self.queues.get_mut(self.current)?.next_event() {
            self.follow(&event);
            return Some(());
        }
        let due = self
            .queues
            .iter()
            .enumerate()
            .filter_map(|(place, queue)| Some((queue.next_time()?, place)));
        self.current = due.min()?.1;
        match self.queues[self.current].act() {
            None => {}
            Some(NotQueued::Skipped) => self.totals.skipped += 1,
            Some(NotQueued::Refused { line, cause, players_split }) => {
                self.refuse(*line, cause, players_split)
            }
        }
        Some(())
    }

    fn follow(&mut self, event: &Event) {
        if self.options.report {
            self.observer.follow(event, self.queues[self.current].service.now());
        }
        match event {
            Event::MatchReady { r#match } => {
                self.formed.push_back((self.current, r#match.id.clone()))
            }
            Event::TicketCancelled { .. } => self.totals.cancelled += 1,
            Event::TicketExpired { .. } => self.totals.expired += 1,
            _ => {}
        }
    }

    fn refuse(&mut self, line: TraceLine, cause: String, players_split: usize) {
        self.totals.refused += 1;
        if self.observer.covers(&line.players) {
            self.refusals.add(&cause, line.players.len(), players_split);
        }
        let at = queue::offset(line.at);
        self.refused.push_back(Replayed::Refusal { at, ticket: line.id, cause });
    }

    fn take_match(&mut self) -> Option<Replayed> {
        let (place, id) = self.formed.front()?;
        let (record, estimates) = self.queues[*place].take_match(id)?;
        self.formed.pop_front();
        let (at, queue, line_up) =
            (record.at - self.origin, record.queue, Box::new(record.line_up));
        Some(Replayed::Match { at, queue, line_up, estimates })
    }
}

impl Iterator for Replay {
    type Item = Replayed;

    fn next(&mut self) -> Option<Replayed> {
        let found = loop {
            match self.refused.pop_front().or_else(|| self.take_match()) {
                Some(found) => break found,
                None => self.step()?,
            }
        };
        if let Replayed::Match { line_up, .. } = &found {
            self.totals.matches += 1;
            self.totals.matched += line_up.tickets().count() as u64;
        }
        Some(found)
    }
}

fn by_queue(trace: Vec<TraceLine>) -> BTreeMap<Name, Vec<TraceLine>> {
    let mut parts: BTreeMap<Name, Vec<TraceLine>> = BTreeMap::new();
    match trace.first() {
        // The usual trace has one queue, and is not copied.
        Some(first) if trace.iter().all(|line| line.queue == first.queue) => {
            parts.insert(first.queue.clone(), trace);
        }
        _ => trace
            .into_iter()
            .for_each(|line| parts.entry(line.queue.clone()).or_default().push(line)),
    }
    parts
}
