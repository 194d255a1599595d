//! A trace: tickets as they arrived, each with what became of it.

use std::collections::VecDeque;

use evenmatch_matcher::{ByName, Player, Value};
use evenmatch_terms::{Name, TicketId, Time};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::event::{Event, Recorded};
use crate::reason::ReasonCode;
use crate::ticket::{TicketRecord, TicketStatus};

/// One ticket that waits for very long holds back no more lines than this. It then goes without
/// its ending.
const MOST_HELD: usize = 200_000;

/// One line of a trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a ticket, as a JSON object")]
pub struct TraceLine {
    /// When the ticket arrived, in seconds from the start.
    pub at: f64,
    /// The same moment by the clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<Time>,
    /// The queue that it waited in.
    pub queue: Name,
    /// Its id.
    pub id: TicketId,
    /// Its players.
    pub players: Vec<Player>,
    /// Attributes that they share.
    #[serde(default, skip_serializing_if = "ByName::is_empty")]
    pub attributes: ByName<Value>,
    /// How its wait ended, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ended: Option<Ending>,
}

/// How a ticket's wait ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ending {
    /// `matched`, `cancelled` or `expired`. A client that went silent counts as `cancelled`, and a
    /// ticket that was dropped from a match which then fell apart as `proposed`.
    pub status: TicketStatus,
    /// The seconds from its arrival.
    pub after: f64,
}

/// Turns events into a trace. A ticket's line comes once it and all earlier ones have ended.
#[derive(Default)]
pub struct Tracer {
    queue: Option<Name>,
    start: Option<Time>,
    held: VecDeque<TraceLine>,
    /// How many lines have been given out.
    given: usize,
    /// The place in the whole trace of each held ticket that has not ended.
    open: HashMap<TicketId, usize>,
}

impl Tracer {
    /// The types of event that it reads.
    pub const TYPES: [&str; 6] = [
        "ticket.queued",
        "ticket.cancelled",
        "ticket.expired",
        "ticket.dropped",
        "match.ready",
        "backfill.filled",
    ];

    /// Traces the tickets that name `queue`, or else each ticket in its first queue. Seconds count
    /// from `start`, or else from the first ticket.
    pub fn new(queue: Option<Name>, start: Option<Time>) -> Self {
        Self { queue, start, ..Self::default() }
    }

    /// Takes in the next event.
    pub fn follow(&mut self, Recorded { at, event, .. }: &Recorded) {
        match event {
            Event::TicketQueued { ticket } => self.begin(ticket, *at),
            Event::TicketCancelled { ticket } | Event::TicketExpired { ticket } => {
                let has_lapsed = ticket.reason_code == Some(ReasonCode::Lapsed);
                let status = if has_lapsed { TicketStatus::Cancelled } else { ticket.status };
                self.end(&ticket.id, status, *at);
            }
            Event::TicketDropped { ticket } => self.end(&ticket.id, TicketStatus::Proposed, *at),
            Event::MatchReady { r#match } | Event::BackfillFilled { r#match, .. } => {
                r#match.line_up.tickets().for_each(|id| self.end(id, TicketStatus::Matched, *at));
            }
            _ => {}
        }
    }

    /// The next line that is complete. With `is_over`, no more events come, and every line is.
    pub fn next_line(&mut self, is_over: bool) -> Option<TraceLine> {
        let may_be_open = is_over || self.held.len() > MOST_HELD;
        let line = self.held.pop_front_if(|line| may_be_open || line.ended.is_some())?;
        if self.open.get(&line.id) == Some(&self.given) {
            self.open.remove(&line.id);
        }
        self.given += 1;
        Some(line)
    }

    fn begin(&mut self, record: &TicketRecord, now: Time) {
        let queue = self.queue.as_ref().unwrap_or(&record.queue);
        let Some(ticket) = record.for_queue(queue) else { return };
        self.open.insert(ticket.id.clone(), self.given + self.held.len());
        self.held.push_back(TraceLine {
            at: (now - *self.start.get_or_insert(now)).secs_f64().max(0.0),
            time: Some(now),
            queue: queue.clone(),
            id: ticket.id,
            players: ticket.players,
            attributes: ticket.attributes,
            ended: None,
        });
    }

    fn end(&mut self, id: &TicketId, status: TicketStatus, now: Time) {
        let Some(place) = self.open.remove(id) else { return };
        let line = &mut self.held[place - self.given];
        let after = (now - line.time.unwrap_or(now)).secs_f64().max(0.0);
        line.ended = Some(Ending { status, after });
    }
}
