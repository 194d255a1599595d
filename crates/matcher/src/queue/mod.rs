//! One queue: tickets join and leave, and each tick forms the matches that are due.

mod dormancy;
mod short;
mod state;
mod tick;
mod turns;

use std::collections::VecDeque;

use evenmatch_terms::{Fault, MatchId, Name, PlayerId, TicketId, Time};

use dormancy::Dormancy;
use state::State;
use turns::TurnQueue;

use crate::backfill::OpenBackfill;
use crate::entry::{PoolEntry, Slot};
use crate::forecast::Waits;
use crate::history::RecentMatches;
use crate::lookahead::Lookahead;
use crate::pool::Pool;
use crate::search::{Proposal, Searcher};
use crate::{Backfill, Fill, Forecast, Match, RegionState, Rules, Ticket, WinChance};

const MAX_BACKFILLS: usize = 10_000;
/// So many of the last players to leave are recognised if they queue again.
const LEAVERS_KEPT: usize = 32;

/// One queue's waiting tickets. It reads no clock, and the same calls give the same matches.
#[derive(Debug)]
pub struct Queue {
    state: State,
    lookahead: Lookahead,
    searcher: Searcher,
    turns: TurnQueue,
    dormancy: Dormancy,
    history: RecentMatches,
    waits: Waits,
    backfills: Vec<OpenBackfill>,
    /// Tickets that have joined since the last tick, with their entries' numbers.
    joined: Vec<(Slot, u64)>,
    leavers: VecDeque<u64>,
    last_tick: Option<Time>,
    /// Weighing everyone proved costly, and nobody has arrived since who could change the answer.
    stalled: bool,
    proposals: Vec<Proposal>,
}

/// What one tick did. Every ticket that it names has left the queue.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tick {
    /// New matches.
    pub matches: Vec<Match>,
    /// Players found for running matches.
    pub fills: Vec<Fill>,
    /// Tickets that reached the timeout.
    pub expired: Vec<TicketId>,
}

impl Queue {
    /// An empty queue.
    pub fn new(rules: Rules, chance: WinChance) -> Self {
        let (pool, stored, regions) = Default::default();
        Self {
            searcher: Searcher::new(&rules.shape),
            state: State { rules, chance, pool, stored, regions },
            lookahead: Lookahead::default(),
            turns: TurnQueue::default(),
            dormancy: Dormancy::default(),
            history: RecentMatches::default(),
            waits: Waits::default(),
            backfills: Vec::new(),
            joined: Vec::new(),
            leavers: VecDeque::new(),
            last_tick: None,
            stalled: false,
            proposals: Vec::new(),
        }
    }

    /// The queue's rules.
    pub fn rules(&self) -> &Rules {
        &self.state.rules
    }

    /// Adds a ticket that has been waiting from `since`.
    ///
    /// A ticket that comes back with its wait kept is not counted as a new arrival. The queue
    /// refuses what [`Rules::check`] does, a ticket or player who is already waiting, and any
    /// ticket beyond `max_tickets`.
    pub fn join(&mut self, ticket: Ticket, since: Time) -> Result<(), Fault> {
        let State { rules, pool, .. } = &mut self.state;
        let mut entry = rules.admit(ticket, since)?;
        refuse_repeats(pool, &entry.ticket)?;
        if pool.len() >= rules.config.max_tickets {
            let fault = Fault::new(format!("the queue is full, with {} tickets", pool.len()));
            return Err(fault.help("raise `max_tickets`"));
        }
        self.history.recall(rules, &mut entry, since);
        let slot = pool.insert(entry);
        if self.joined.len() > 1024 + 2 * pool.len() {
            self.joined.retain(|(slot, number)| pool.entry(*slot).number == *number);
        }
        self.joined.push((slot, pool.entry(slot).number));
        Ok(())
    }

    /// Takes a ticket out, if it is waiting.
    pub fn leave(&mut self, ticket: &TicketId) -> Option<Ticket> {
        let slot = self.state.pool.slot_of(ticket)?;
        let PoolEntry { ticket, appraisal, .. } = self.state.pool.remove(slot);
        if appraisal.revision > 0 {
            self.leavers.truncate(LEAVERS_KEPT - 1);
            self.leavers.push_front(ticket.fingerprint());
        }
        Some(ticket)
    }

    /// How many tickets are waiting.
    pub fn len(&self) -> usize {
        self.state.pool.len()
    }

    /// Whether no ticket is waiting.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether this ticket is waiting.
    pub fn contains(&self, ticket: &TicketId) -> bool {
        self.state.pool.slot_of(ticket).is_some()
    }

    /// Every waiting ticket, and when its wait began.
    pub fn tickets(&self) -> impl Iterator<Item = (&Ticket, Time)> {
        let pool = &self.state.pool;
        pool.waiting_keys().map(|key| (&pool.entry(key.slot).ticket, key.since))
    }

    /// Notes a match that is going ahead, for rematches, autofill protection, bad runs and maps.
    pub fn remember(&mut self, played: &Match, at: Time) {
        let State { rules, pool, stored, .. } = &mut self.state;
        if !self.history.record(rules, played, at) {
            return;
        }
        for seat in played.seats() {
            for slot in [pool.slot_of_player(&seat.id), stored.slot_of_player(&seat.id)] {
                slot.into_iter()
                    .for_each(|slot| pool.amend(slot, |e| self.history.recall(rules, e, at)));
            }
        }
    }

    /// Takes over what another queue remembers of its players' last matches, as when this one
    /// replaces it under new rules. Call it before any ticket joins.
    pub fn take_memory(&mut self, other: &mut Self) {
        self.history = std::mem::take(&mut other.history);
    }

    /// Goes on under other rules for the same shape of match, with its tickets and all that it has
    /// learned. Gives the matches whose backfills must be opened again.
    pub fn change_rules(&mut self, rules: Rules) -> Vec<MatchId> {
        let mut old = std::mem::replace(self, Self::new(rules, self.state.chance.clone()));
        self.take_memory(&mut old);
        std::mem::swap(&mut self.state.regions, &mut old.state.regions);
        std::mem::swap(&mut self.lookahead, &mut old.lookahead);
        std::mem::swap(&mut self.waits, &mut old.waits);
        self.last_tick = old.last_tick;
        // A ticket that these rules refuse is left to its timeout.
        old.tickets().for_each(|(ticket, since)| drop(self.join(ticket.clone(), since)));
        for slot in old.state.stored.oldest_first() {
            drop(self.store_opponent(old.state.pool.entry(slot).ticket.clone()));
        }
        old.backfills.iter().map(|open| open.match_id().clone()).collect()
    }

    /// Opens a region, gives it a cost, or closes it.
    pub fn set_region(&mut self, region: Name, state: RegionState) {
        self.state.regions.set(region, state);
        self.turns.forget();
    }

    /// Asks for players for a running match, in place of any earlier request of that match.
    pub fn open_backfill(&mut self, backfill: Backfill) -> Result<(), Fault> {
        self.state.rules.check_backfill(&backfill)?;
        let opening = OpenBackfill::new(&self.state.rules, backfill);
        match self.backfills.iter().position(|open| open.match_id() == opening.match_id()) {
            Some(place) => self.backfills[place] = opening,
            None if self.backfills.len() < MAX_BACKFILLS => self.backfills.push(opening),
            None => return Err(Fault::new(format!("{MAX_BACKFILLS} backfills are already open"))),
        }
        Ok(())
    }

    /// Withdraws a match's request for players. False if it had none.
    pub fn withdraw_backfill(&mut self, match_id: &MatchId) -> bool {
        let place = self.backfills.iter().position(|open| open.match_id() == match_id);
        place.map(|place| self.backfills.remove(place)).is_some()
    }

    /// Adds an opponent for asynchronous play, in place of any with one of the same players.
    pub fn store_opponent(&mut self, opponent: Ticket) -> Result<(), Fault> {
        if self.state.rules.config.asynchronous.is_none() {
            let fault = Fault::new("this queue keeps no opponents");
            return Err(fault.help("give it an `asynchronous` table"));
        }
        let now = self.last_tick.unwrap_or_default();
        let mut entry = self.state.rules.admit(opponent, now)?;
        self.history.recall(&self.state.rules, &mut entry, now);
        self.state.keep_as_opponent(entry);
        Ok(())
    }

    /// The players of the stored opponents, in no order.
    pub fn opponents(&self) -> impl Iterator<Item = &PlayerId> {
        self.state.stored.players()
    }

    /// Drops the stored opponent that has this player. False if there is none.
    pub fn forget_opponent(&mut self, player: &PlayerId) -> bool {
        self.state.stored.forget(&mut self.state.pool, player)
    }

    /// A small snapshot from which any ticket's wait can be estimated and explained.
    pub fn forecast(&self, now: Time) -> Forecast {
        Forecast::new(&self.state.at(now), &self.waits, self.lookahead.scales(&self.state.rules))
    }

    /// The work that the queue's searches have done, in steps of some tens of nanoseconds.
    pub fn steps(&self) -> u64 {
        self.searcher.steps
    }
}

fn refuse_repeats(pool: &Pool, ticket: &Ticket) -> Result<(), Fault> {
    if pool.slot_of(&ticket.id).is_some() {
        return Err(Fault::at("id", format!("ticket `{}` is already waiting", ticket.id)));
    }
    for player in &ticket.players {
        if let Some(slot) = pool.slot_of_player(&player.id) {
            let first = &pool.entry(slot).ticket.id;
            let cause = format!("player `{}` is already waiting, on ticket `{first}`", player.id);
            return Err(Fault::at("players", cause));
        }
    }
    Ok(())
}
