//! One queue's matcher, kept in step with the events.
//!
//! The pool is only a copy of the waiting tickets. What it proposes counts once the engine agrees.

use std::collections::BTreeSet;

use evenmatch_matcher::{Backfill, Forecast, Match, Queue, RegionState, Ticket};
use evenmatch_telemetry::experiment::Version;
use evenmatch_terms::{Fault, MatchId, Name, PlayerId, Time};

use crate::commands::{FillSeats, Form, GiveUp, Outcome};
use crate::controls::{QueueState, RegionTerms};
use crate::event::Event;
use crate::reason::Reason;
use crate::rulebook::QueueRules;
use crate::ticket::TicketRecord;

/// One queue's matcher, kept in step with the events.
pub struct Pool {
    name: Name,
    rules: QueueRules,
    /// The version of the rules that the matcher has, which an experiment alternates.
    version: Version,
    matcher: Queue,
    is_paused: bool,
    /// Tickets that the matcher would not take, as after a change of its rules.
    refused: Vec<GiveUp>,
    /// The matches whose backfills must be given to [`Pool::set_backfill`] before the next tick.
    pub unread_backfills: BTreeSet<MatchId>,
    /// Whether one of [`Pool::opponents`] may have been erased, and must go before the next tick.
    pub may_hold_erased: bool,
}

/// The commands that one tick asks for.
#[derive(Debug, Default)]
pub struct Proposals {
    /// Players for running matches.
    pub fills: Vec<FillSeats>,
    /// New matches.
    pub matches: Vec<Form>,
    /// Tickets that the matcher has let go of.
    pub given_up: Vec<GiveUp>,
}

impl Pool {
    /// An empty pool.
    pub fn new(rules: &QueueRules, state: QueueState) -> Self {
        Self {
            name: rules.name.clone(),
            rules: rules.clone(),
            version: Version::A,
            matcher: rules.matcher(),
            is_paused: state == QueueState::Paused,
            refused: Vec::new(),
            unread_backfills: BTreeSet::new(),
            may_hold_erased: false,
        }
    }

    /// Takes over what the pool that this one replaces knew of its players' last matches.
    pub fn inherit(&mut self, old: &mut Self) {
        self.matcher.take_memory(&mut old.matcher);
    }

    /// Notes a match of this queue that went ahead.
    pub fn remember(&mut self, played: &Match, at: Time) {
        self.matcher.remember(played, at);
    }

    /// Adds an opponent for asynchronous play.
    pub fn store_opponent(&mut self, opponent: Ticket) -> Result<(), Fault> {
        self.matcher.store_opponent(opponent)
    }

    /// The players of its stored opponents.
    pub fn opponents(&self) -> Vec<PlayerId> {
        self.matcher.opponents().cloned().collect()
    }

    /// Drops the stored opponent that has this player.
    pub fn forget_opponent(&mut self, player: &PlayerId) {
        self.matcher.forget_opponent(player);
    }

    /// Takes in something that happened at this time.
    pub fn follow(&mut self, event: &Event, at: Time) {
        match event {
            Event::TicketQueued { ticket }
            | Event::TicketReturned { ticket }
            | Event::TicketUpdated { ticket } => self.join(ticket),
            Event::TicketCancelled { ticket } | Event::TicketExpired { ticket } => {
                self.matcher.leave(&ticket.id);
            }
            // A match's tickets may wait here too, whichever queue formed it.
            Event::MatchProposed { r#match }
            | Event::MatchAllocating { r#match }
            | Event::MatchReady { r#match } => {
                for ticket in r#match.line_up.tickets() {
                    self.matcher.leave(ticket);
                }
                let is_own = r#match.queue == self.name && !r#match.private;
                if matches!(event, Event::MatchReady { .. }) && is_own {
                    self.remember(&r#match.line_up, at);
                }
            }
            Event::BackfillFilled { r#match, joined, .. } => {
                let seats = r#match.line_up.seats().filter(|seat| joined.contains(&seat.id));
                for ticket in seats.filter_map(|seat| seat.ticket.as_ref()) {
                    self.matcher.leave(ticket);
                }
            }
            Event::BackfillOpened { r#match, .. } if r#match.queue == self.name => {
                self.unread_backfills.insert(r#match.id.clone());
            }
            Event::BackfillClosed { match_id, .. } => {
                self.matcher.withdraw_backfill(match_id);
            }
            Event::QueueChanged { queue, state } if *queue == self.name => {
                self.is_paused = *state == QueueState::Paused;
            }
            Event::PlayerErased {} => self.may_hold_erased = true,
            Event::RegionChanged { region, terms } => self.set_region(region.clone(), *terms),
            _ => {}
        }
    }

    /// Takes in a waiting ticket, if it names this queue.
    pub fn join(&mut self, record: &TicketRecord) {
        let Some(ticket) = record.for_queue(&self.name) else { return };
        self.matcher.leave(&record.id);
        if let Err(fault) = self.matcher.join(ticket, record.since) {
            let reason = Reason::NotAdmitted(fault.to_string());
            self.refused.push(GiveUp { ticket: record.id.clone(), reason });
        }
    }

    /// Replaces a match's backfill. One that does not fit the queue is left out, and will expire.
    pub fn set_backfill(&mut self, id: &MatchId, backfill: Option<Backfill>) -> Result<(), Fault> {
        self.matcher.withdraw_backfill(id);
        backfill.map_or(Ok(()), |backfill| self.matcher.open_backfill(backfill))
    }

    /// Gives a region a cost, closes it or opens it.
    pub fn set_region(&mut self, region: Name, terms: RegionTerms) {
        let state = if terms.closed { RegionState::Closed } else { RegionState::Cost(terms.cost) };
        self.matcher.set_region(region, state);
    }

    /// Looks for matches. Hand the outcome of each proposal to [`Pool::settle`].
    pub fn tick(&mut self, now: Time) -> Proposals {
        let version = self.rules.version_at(now);
        if std::mem::replace(&mut self.version, version) != version {
            self.unread_backfills
                .extend(self.matcher.change_rules(self.rules.at(now).rules.clone()));
        }
        let mut proposals =
            Proposals { given_up: std::mem::take(&mut self.refused), ..Proposals::default() };
        if !self.is_paused && self.matcher.rules().config().is_open(now) {
            let (tick, queue) = (self.matcher.tick(now), || self.name.clone());
            let give_up = |ticket| GiveUp { ticket, reason: Reason::TimedOut };
            proposals.given_up.extend(tick.expired.into_iter().map(give_up));
            proposals.fills =
                tick.fills.into_iter().map(|fill| FillSeats { queue: queue(), fill }).collect();
            proposals.matches =
                tick.matches.into_iter().map(|line_up| Form { queue: queue(), line_up }).collect();
        }
        proposals
    }

    /// Takes back the tickets of a proposal that did not stand. `filled` is the match of a fill.
    pub fn settle(&mut self, outcome: &Outcome, filled: Option<MatchId>) {
        if let Outcome::Stale(waiting) = outcome {
            waiting.iter().for_each(|ticket| self.join(ticket));
            self.unread_backfills.extend(filled);
        }
    }

    /// Whether a tick would find nothing to do.
    pub fn is_idle(&self) -> bool {
        self.matcher.is_empty() && self.refused.is_empty()
    }

    /// A snapshot from which any ticket's wait can be estimated.
    pub fn forecast(&self, now: Time) -> Forecast {
        self.matcher.forecast(now)
    }

    /// The matcher, to be read.
    pub fn matcher(&self) -> &Queue {
        &self.matcher
    }
}
