//! One queue's share of a replay: its arrivals, cancels and ticks, in order of time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use evenmatch_config::Config;
use evenmatch_engine::commands::{Cancel, Submit};
use evenmatch_engine::{Event, MatchRecord, Refusal, TicketRequest, TicketStatus, TraceLine};
use evenmatch_matcher::{Forecast, Player};
use evenmatch_terms::{Fault, MatchId, Name, Span, TicketId, Time};

use super::options::ReplayOptions;
use crate::service::Service;

/// Estimates come from a forecast that is up to this old, as a server's do.
const FORECAST_EVERY: Span = Span::from_secs(5);
/// The most later tickets that wait for one earlier ticket of their players to end.
const MOST_DEFERRED: usize = 8;

pub(super) struct QueueReplay {
    pub(super) service: Service,
    name: Name,
    origin: Time,
    timeout: Span,
    split_parties: bool,
    arrivals: VecDeque<TraceLine>,
    cancels: BinaryHeap<Reverse<(Time, TicketId)>>,
    /// By the earlier ticket that one of their players still waits with. In the recorded run it
    /// had ended sooner.
    deferred: BTreeMap<TicketId, Vec<TraceLine>>,
    /// The latest forecast and when the next is due, if estimates are wanted.
    forecast: Option<(Forecast, Time)>,
    has_ticked: bool,
    estimates: BTreeMap<TicketId, f64>,
}

/// What became of a ticket that did not get into the queue.
pub(super) enum NotQueued {
    Skipped,
    Refused { line: Box<TraceLine>, cause: String, players_split: usize },
}

/// Rounds up to a millisecond, so that no tick sees a ticket before it has arrived.
pub(super) fn offset(secs: f64) -> Span {
    const ROUNDING_MS: f64 = 5e-4;
    Span::from_millis((secs * 1000.0 - ROUNDING_MS).ceil() as i64)
}

impl QueueReplay {
    pub(super) fn new(
        config: &Config,
        name: Name,
        arrivals: Vec<TraceLine>,
        origin: Time,
        options: &ReplayOptions,
    ) -> Result<Self, Fault> {
        Ok(Self {
            service: Service::new(config, &name, origin)?,
            timeout: config.queue(&name)?.timeout,
            name,
            origin,
            split_parties: options.split_parties,
            arrivals: arrivals.into(),
            cancels: BinaryHeap::new(),
            deferred: BTreeMap::new(),
            forecast: options.estimates.then(|| (Forecast::default(), origin)),
            has_ticked: false,
            estimates: BTreeMap::new(),
        })
    }

    /// When the next arrival, cancel or tick is due.
    pub(super) fn next_time(&self) -> Option<Time> {
        [self.next_arrival(), self.next_cancel(), self.service.next_tick()]
            .into_iter()
            .flatten()
            .min()
    }

    /// Does what is due next. At one moment, arrivals come first and the tick last.
    pub(super) fn act(&mut self) -> Option<NotQueued> {
        self.renew_forecast();
        let now = self.next_time()?;
        self.service.engine.set_time(now);
        if self.next_arrival() == Some(now)
            && let Some(line) = self.arrivals.pop_front()
        {
            return self.arrive(line);
        }
        if self.next_cancel() == Some(now)
            && let Some(Reverse((_, ticket))) = self.cancels.pop()
        {
            // It is refused if the ticket has been matched sooner than it was then.
            let _ = self.service.run(&Cancel(ticket));
        } else {
            self.service.tick(now);
            self.has_ticked = true;
        }
        None
    }

    pub(super) fn next_event(&mut self) -> Option<Event> {
        let event = self.service.next_event()?;
        match &event {
            Event::TicketCancelled { ticket } | Event::TicketExpired { ticket } => {
                self.service.engine.forget_ticket(&ticket.id);
                self.estimates.remove(&ticket.id);
                self.release(&ticket.id);
            }
            Event::MatchReady { r#match } | Event::BackfillFilled { r#match, .. } => {
                r#match.line_up.tickets().for_each(|ticket| self.release(ticket));
            }
            _ => {}
        }
        Some(event)
    }

    /// A match with its tickets' estimates, unless it is still looking for players.
    pub(super) fn take_match(
        &mut self,
        id: &MatchId,
    ) -> Option<(MatchRecord, BTreeMap<TicketId, f64>)> {
        self.service.engine.records.matches.get(id).filter(|state| state.backfill.is_none())?;
        let record = self.service.engine.forget_match(id)?;
        let estimates = record.line_up.tickets().filter_map(|id| self.estimates.remove_entry(id));
        let estimates = estimates.collect();
        Some((record, estimates))
    }

    fn next_arrival(&self) -> Option<Time> {
        Some((self.origin + offset(self.arrivals.front()?.at)).max(self.service.now()))
    }

    fn next_cancel(&self) -> Option<Time> {
        self.cancels.peek().map(|Reverse((at, _))| *at)
    }

    fn arrive(&mut self, mut line: TraceLine) -> Option<NotQueued> {
        if self.service.now() - (self.origin + offset(line.at)) > self.timeout {
            return Some(NotQueued::Skipped);
        }
        let players = std::mem::take(&mut line.players);
        let submit = self.request(&line, line.id.clone(), players);
        let refusal = self.submit(&submit, &line).err()?;
        line.players = submit.into_request().players;
        let Refusal::AlreadyQueued { ticket: earlier, .. } = refusal else {
            let players_split = if self.split_parties { self.split(&line) } else { 0 };
            return Some(NotQueued::Refused {
                line: Box::new(line),
                cause: refusal.to_string(),
                players_split,
            });
        };
        let deferred = self.deferred.entry(earlier).or_default();
        if deferred.len() == MOST_DEFERRED {
            return Some(NotQueued::Skipped);
        }
        deferred.push(line);
        None
    }

    /// Queues a party in the largest groups that are admitted, and gives how many got in.
    fn split(&mut self, line: &TraceLine) -> usize {
        let (mut first, mut admitted) = (0, 0);
        let largest = line
            .players
            .len()
            .saturating_sub(1)
            .min(self.service.pool.matcher().rules().config().largest_team());
        while first < line.players.len() {
            let rest = &line.players[first..];
            let size = (1..=largest.min(rest.len())).rev().find(|size| {
                TicketId::new(&format!("{}/{}", line.id, first + 1)).is_ok_and(|id| {
                    self.submit(&self.request(line, id, rest[..*size].to_vec()), line).is_ok()
                })
            });
            admitted += size.unwrap_or(0);
            first += size.unwrap_or(1);
        }
        admitted
    }

    fn request(&self, line: &TraceLine, id: TicketId, players: Vec<Player>) -> Submit {
        let (id, queue, attributes) = (Some(id), Some(self.name.clone()), line.attributes.clone());
        Submit::unstored(TicketRequest {
            id,
            queue,
            players,
            attributes,
            ..TicketRequest::default()
        })
    }

    fn submit(&mut self, submit: &Submit, line: &TraceLine) -> Result<(), Refusal> {
        let submitted = self.service.run(submit)?;
        let ticket = submitted.ticket;
        if !submitted.is_new {
            return Err(Refusal::IdTaken(ticket.id));
        }
        if let Some((forecast, _)) = &self.forecast
            && let Some(waiting) = ticket.for_queue(&self.name)
        {
            let rules = self.service.pool.matcher().rules();
            let estimate = forecast.estimated_wait(rules, &waiting, Span::ZERO);
            self.estimates.extend(estimate.map(|secs| (waiting.id, secs)));
        }
        if let Some(ended) = line.ended.filter(|ended| ended.status == TicketStatus::Cancelled) {
            let after = offset(ended.after.max(0.0)).min(self.timeout * 2);
            self.cancels.push(Reverse((self.service.now() + after, ticket.id)));
        }
        Ok(())
    }

    /// Lets the tickets that waited for this one to end arrive now.
    fn release(&mut self, ended: &TicketId) {
        for line in self.deferred.remove(ended).into_iter().flatten().rev() {
            self.arrivals.push_front(line);
        }
    }

    fn renew_forecast(&mut self) {
        let now = self.service.now();
        if std::mem::take(&mut self.has_ticked)
            && self.forecast.as_ref().is_some_and(|(_, due)| now >= *due)
        {
            self.forecast = Some((self.service.pool.forecast(now), now + FORECAST_EVERY));
        }
    }
}
