//! Runs a matcher by itself over given arrivals, for tests and for the lookahead's fitter.

use std::collections::VecDeque;

use evenmatch_terms::{Fault, Span, TicketId, Time};

use crate::{Forecast, Queue, Tick, Ticket};

/// Estimates come from a forecast that is up to this old, as a server's do.
const FORECAST_EVERY: Span = Span::from_secs(5);

/// A queue and the tickets that are still to come. Each item is one tick.
///
/// Ticks fall on whole multiples of the queue's `tick`, and go on until it is empty. Those that
/// would find nobody waiting are skipped. A tick knows nothing of later tickets.
#[derive(Debug)]
pub struct TraceRun {
    queue: Queue,
    arrivals: VecDeque<(Time, Ticket)>,
    last_tick: Option<Time>,
    /// The latest forecast and when the next is due, if estimates are wanted.
    forecast: Option<(Forecast, Time)>,
}

/// One tick of a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceStep {
    /// When it fell.
    pub at: Time,
    /// The tickets that arrived since the last one and were refused, each with the reason.
    pub refused: Vec<(TicketId, Fault)>,
    /// The seconds that each new ticket was told to expect, after [`TraceRun::with_estimates`].
    pub estimates: Vec<(TicketId, f64)>,
    /// What it did.
    pub tick: Tick,
}

impl TraceRun {
    /// The arrivals may be in any order. Those at the same moment keep theirs.
    pub fn new(queue: Queue, mut arrivals: Vec<(Time, Ticket)>) -> Self {
        arrivals.sort_by_key(|(at, _)| *at);
        Self { queue, arrivals: arrivals.into(), last_tick: None, forecast: None }
    }

    /// Also estimates each ticket's wait as it arrives. That changes no match.
    #[must_use]
    pub fn with_estimates(self) -> Self {
        Self { forecast: Some((Forecast::default(), Time::from_millis(i64::MIN))), ..self }
    }

    /// The queue as the last tick left it.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// When the next tick falls, or `None` if the run is over.
    fn next_tick(&self) -> Option<Time> {
        let tick = self.queue.rules().config.tick;
        if let Some(last) = self.last_tick.filter(|_| !self.queue.is_empty()) {
            return Some(last + tick).filter(|next| *next > last);
        }
        let arrival = self.arrivals.front()?.0.millis();
        let to_next_tick = (tick.millis() - arrival.rem_euclid(tick.millis())) % tick.millis();
        Some(Time::from_millis(arrival.saturating_add(to_next_tick)))
    }
}

impl Iterator for TraceRun {
    type Item = TraceStep;

    fn next(&mut self) -> Option<TraceStep> {
        let at = self.next_tick()?;
        let (mut refused, mut estimates) = (Vec::new(), Vec::new());
        while let Some((since, ticket)) = self.arrivals.pop_front_if(|(since, _)| *since <= at) {
            let id = ticket.id.clone();
            if let Some((forecast, _)) = &self.forecast {
                let estimate = forecast.estimated_wait(self.queue.rules(), &ticket, Span::ZERO);
                estimates.extend(estimate.map(|estimate| (id.clone(), estimate)));
            }
            refused.extend(self.queue.join(ticket, since).err().map(|fault| (id, fault)));
        }
        let tick = self.queue.tick(at);
        tick.matches.iter().for_each(|formed| self.queue.remember(formed, at));
        self.last_tick = Some(at);
        if self.forecast.as_ref().is_some_and(|(_, due)| at >= *due) {
            self.forecast = Some((self.queue.forecast(at), at + FORECAST_EVERY));
        }
        Some(TraceStep { at, refused, estimates, tick })
    }
}
