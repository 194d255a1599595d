//! A replay in which the engine would have nothing to decide.
//!
//! When no player comes twice, nobody cancels and no match asks for more players, the engine accepts
//! all that the matcher proposes. Keeping its records would only double the time that a burst
//! takes, so the tickets go straight to the matcher. A test holds both ways to the same matches.

use std::collections::VecDeque;

use evenmatch_config::Config;
use evenmatch_engine::{QueueRules, TicketStatus, TraceLine};
use evenmatch_ladder::Ladder;
use evenmatch_matcher::{Replay, Ticket};
use evenmatch_terms::{Fault, Name, Time};
use foldhash::HashSet;

use super::options::ReplayOptions;
use super::outcome::{Replayed, Totals};
use super::queue::offset;

#[derive(Default)]
pub(super) struct Shortcut {
    queues: Vec<(Name, Replay)>,
    /// What the last tick has yet to give.
    found: VecDeque<Replayed>,
}

impl Shortcut {
    pub(super) fn suits(config: &Config, trace: &[TraceLine], options: &ReplayOptions) -> bool {
        let mut seen = HashSet::with_capacity_and_hasher(trace.len(), Default::default());
        !(options.report || options.estimates || options.split_parties)
            && trace.iter().all(|line| {
                config.queues.get(&line.queue).is_none_or(|queue| queue.auto_backfill.is_none())
                    && line.ended.is_none_or(|ended| ended.status != TicketStatus::Cancelled)
                    && line.players.iter().all(|player| seen.insert(&player.id))
            })
    }

    pub(super) fn add_queue(
        &mut self,
        config: &Config,
        name: Name,
        lines: Vec<TraceLine>,
    ) -> Result<(), Fault> {
        let rules = QueueRules::new(config, &name)?;
        let newcomer =
            Ladder::new(config.ladder(&rules.ladder), Time::ZERO).matchable("", Time::ZERO);
        let arrivals = lines.into_iter().map(|mut line| {
            line.players.iter_mut().for_each(|player| rules.fill(player, &newcomer));
            let mut ticket = Ticket::new(line.id, line.players);
            ticket.attributes = line.attributes;
            (Time::ZERO + offset(line.at), ticket)
        });
        self.queues.push((name, Replay::new(rules.matcher(), arrivals.collect())));
        Ok(())
    }

    pub(super) fn next(&mut self, totals: &mut Totals) -> Option<Replayed> {
        while self.found.is_empty() {
            let running = self.queues.iter_mut().filter(|(_, replay)| replay.next_tick().is_some());
            let (queue, replay) = running.min_by_key(|(_, replay)| replay.next_tick())?;
            let step = replay.next()?;
            let at = step.at - Time::ZERO;
            totals.expired += step.tick.expired.len() as u64;
            totals.refused += step.refused.len() as u64;
            let refusal = |(ticket, fault): (_, Fault)| Replayed::Refusal {
                at,
                ticket,
                cause: fault.to_string(),
            };
            self.found.extend(step.refused.into_iter().map(refusal));
            self.found.extend(step.tick.matches.into_iter().map(|line_up| Replayed::Match {
                at,
                queue: queue.clone(),
                line_up: Box::new(line_up),
                estimates: Default::default(),
            }));
        }
        self.found.pop_front()
    }
}
