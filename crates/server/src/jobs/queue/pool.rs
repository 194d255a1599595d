//! One queue's matcher, kept in step with the store.

use std::collections::BTreeSet;
use std::sync::Arc;

use evenmatch_engine::{Event, QueueRules, QueueState, Recorded, RegionTerms, TicketRecord};
use evenmatch_matcher::{Backfill, Forecast, Player, Queue, RegionState, Ticket};
use evenmatch_store::{Db, Error, events, ladders, matches, queues, tickets};
use evenmatch_terms::{MatchId, Name, TicketId, Time};

use super::Proposal;

/// How far back a new owner looks for who has met whom, in matches of all queues.
const MATCHES_REMEMBERED: i64 = 20_000;
const MOST_OPPONENTS_LOADED: usize = 2000;

pub(super) struct Pool {
    name: Name,
    matcher: Queue,
    is_paused: bool,
    /// Tickets that the matcher would not take, as after a change of its rules.
    refused: Vec<Proposal>,
    /// The matches whose backfills must be read from the store before the next tick.
    pub(super) unread_backfills: BTreeSet<MatchId>,
}

impl Pool {
    /// The queue as it is stored, and the position of the last event that this takes in.
    pub(super) fn load(db: &mut Db, rules: &QueueRules) -> Result<(Self, u64), Error> {
        let name = &rules.name;
        let is_paused = queues::state(db, name)? == QueueState::Paused;
        let mut pool = Self {
            name: name.clone(),
            matcher: rules.matcher(),
            is_paused,
            refused: Vec::new(),
            unread_backfills: BTreeSet::new(),
        };
        for (region, terms) in queues::regions(db)? {
            pool.set_region(region, terms);
        }
        matches::each_recent(db, name, MATCHES_REMEMBERED, |record| {
            pool.matcher.remember(&record.line_up, record.at);
        })?;
        pool.load_opponents(db, rules)?;
        tickets::each_waiting(db, |ticket| pool.join(&ticket))?;
        for backfill in matches::open_backfills(db, name)? {
            pool.set_backfill(&backfill.match_id.clone(), Some(backfill));
        }
        Ok((pool, events::head(db)?))
    }

    /// An asynchronous queue starts from its ladder's players, and then learns from its tickets.
    fn load_opponents(&mut self, db: &mut Db, rules: &QueueRules) -> Result<(), Error> {
        let Some(asynchronous) = &rules.config().asynchronous else { return Ok(()) };
        let most = MOST_OPPONENTS_LOADED.min(asynchronous.keep as usize);
        for (number, (id, standing)) in (1..).zip(ladders::sample(db, &rules.ladder, most)?) {
            let mut player = Player::new(id);
            rules.fill(&mut player, &standing);
            // A ladder knows no attributes, so a queue that needs them refuses its players.
            let _ = self
                .matcher
                .store_opponent(Ticket::new(TicketId::numbered("stored-", number), vec![player]));
        }
        Ok(())
    }

    /// Takes in what has happened. False if the pool must be loaded afresh instead.
    pub(super) fn follow(&mut self, events: &[Arc<Recorded>]) -> bool {
        for recorded in events {
            if let Some(record) = recorded.event.r#match() {
                // Its tickets may wait here too, whichever queue formed it.
                self.remove_seated(&recorded.event, record);
            }
            match &recorded.event {
                Event::TicketQueued { ticket } | Event::TicketReturned { ticket } => {
                    self.join(ticket)
                }
                Event::TicketCancelled { ticket } | Event::TicketExpired { ticket } => {
                    self.matcher.leave(&ticket.id);
                }
                Event::MatchReady { r#match } if r#match.queue == self.name => {
                    self.matcher.remember(&r#match.line_up, recorded.at);
                }
                Event::BackfillOpened { r#match, .. } if r#match.queue == self.name => {
                    self.unread_backfills.insert(r#match.id.clone());
                }
                Event::BackfillClosed { match_id, .. } => self.set_backfill(match_id, None),
                Event::QueueChanged { queue, state } if *queue == self.name => {
                    self.is_paused = *state == QueueState::Paused;
                }
                Event::RegionChanged { region, terms } => self.set_region(region.clone(), *terms),
                Event::PlayerErased {} => return false,
                _ => {}
            }
        }
        true
    }

    fn remove_seated(&mut self, event: &Event, record: &evenmatch_engine::MatchRecord) {
        let is_newly_seated = |player| match event {
            Event::BackfillFilled { joined, .. } => joined.contains(player),
            _ => matches!(
                event,
                Event::MatchProposed { .. }
                    | Event::MatchAllocating { .. }
                    | Event::MatchReady { .. }
            ),
        };
        for seat in record.line_up.seats().filter(|seat| is_newly_seated(&seat.id)) {
            seat.ticket.as_ref().and_then(|ticket| self.matcher.leave(ticket));
        }
    }

    pub(super) fn join(&mut self, record: &TicketRecord) {
        let Some(ticket) = record.for_queue(&self.name) else { return };
        self.matcher.leave(&record.id);
        if let Err(fault) = self.matcher.join(ticket, record.since) {
            let reason = format!("the queue's rules no longer admit it: {fault}");
            self.refused.push(Proposal::GiveUp(record.id.clone(), reason));
        }
    }

    pub(super) fn set_backfill(&mut self, id: &MatchId, backfill: Option<Backfill>) {
        self.matcher.withdraw_backfill(id);
        if let Some(Err(fault)) = backfill.map(|backfill| self.matcher.open_backfill(backfill)) {
            tracing::warn!(%id, %fault, "a backfill does not fit its queue, and will expire");
        }
    }

    fn set_region(&mut self, region: Name, terms: RegionTerms) {
        let state = if terms.closed { RegionState::Closed } else { RegionState::Cost(terms.cost) };
        self.matcher.set_region(region, state);
    }

    pub(super) fn tick(&mut self, now: Time) -> Vec<Proposal> {
        let mut proposals = std::mem::take(&mut self.refused);
        if !self.is_paused {
            let tick = self.matcher.tick(now);
            let give_up = |ticket| Proposal::GiveUp(ticket, "no match was found in time".into());
            proposals.extend(tick.fills.into_iter().map(Proposal::Fill));
            proposals.extend(tick.matches.into_iter().map(Proposal::Match));
            proposals.extend(tick.expired.into_iter().map(give_up));
        }
        proposals
    }

    pub(super) fn forecast(&mut self, now: Time) -> Forecast {
        self.matcher.forecast(now)
    }
}
