//! One tick, in order:
//!
//! 1. Tickets past their timeout expire, and new ones teach the queue about its arrivals. Those
//!    that could meet too few of the others lie dormant.
//! 2. Running matches get the players that they asked for.
//! 3. A ticket that is about to expire gets its best legal match, whatever that costs.
//! 4. Every match that costs less than its tickets' values forms, the largest surplus first.
//! 5. A ticket that has waited long enough starts short, or plays bots or stored opponents, unless
//!    players come fast enough that a full and close match is worth the wait.
//!
//! A crowded pool skips the comparison in step 4: tickets take turns, and each takes the first
//! match with any surplus. The eager policy takes turns too, and accepts any legal match.

use std::collections::BinaryHeap;

use evenmatch_terms::{Points, Span, Time};
use foldhash::HashSet;

use super::dormancy::NewTicket;
use super::short::is_worth_waiting;
use super::state::State;
use super::turns::{last_chance, share_failure};
use super::{Queue, Tick};
use crate::Policy;
use crate::entry::{PoolEntry, Slot};
use crate::search::{Effort, Proposal, SearchRequest};
use crate::seating::{describe, finish};
use crate::view::View;

/// A pool of more tickets than this is crowded.
const CROWD: usize = 2000;
/// The steps that a tick may spend without forming a match. Each match earns more.
const STEPS_PER_TICK: u64 = 150_000;
const STEPS_PER_PLAYER_SEATED: u64 = 1_000;
/// A tick that took this many, with no new ticket, is not repeated in full.
const STALLING_STEPS: u64 = 20_000;

/// A tick that is under way.
struct TickState {
    now: Time,
    last_step: u64,
    done: Tick,
    /// The tickets whose match has been found to be filling fast, and so need no search of their own.
    filling: HashSet<Slot>,
}

impl Queue {
    /// Forms the matches that are due, fills running ones, and expires tickets.
    ///
    /// Its work is bounded: a fixed number of steps, plus some for each player whom it seats.
    pub fn tick(&mut self, now: Time) -> Tick {
        let last_step = self.searcher.steps + STEPS_PER_TICK;
        let mut tick =
            TickState { now, last_step, done: Tick::default(), filling: HashSet::default() };
        self.backfills.retain(|opening| opening.is_open(now));
        let timeout = self.state.rules.config.timeout;
        self.state.pool.reindex();
        self.expire(&mut tick, timeout + Span::from_millis(1));
        let is_quiet = self.joined.is_empty();
        self.stalled &= is_quiet;
        self.register_new(now);
        if !self.is_empty() {
            self.fill_backfills(&mut tick);
            let before = self.searcher.steps;
            self.form_matches(&mut tick);
            self.stalled |= is_quiet && self.searcher.steps - before > STALLING_STEPS;
            self.expire(&mut tick, timeout);
        }
        self.last_tick = Some(now);
        tick.done
    }

    fn expire(&mut self, tick: &mut TickState, after: Span) {
        if self.state.pool.longest_wait(tick.now) < after {
            return;
        }
        for slot in self.oldest_first(tick.now, after) {
            let entry = self.state.pool.remove(slot);
            self.waits.record(&self.state.rules, &entry, tick.now);
            tick.done.expired.push(entry.ticket.id.clone());
            self.state.keep_as_opponent(entry);
        }
        self.state.pool.reindex();
    }

    /// The tickets that have waited at least this long. Those on a bad run come first.
    fn oldest_first(&self, now: Time, waited: Span) -> Vec<Slot> {
        let pool = &self.state.pool;
        let old = pool.waiting_keys().filter(|key| (now - key.since).max(Span::ZERO) >= waited);
        let keys = old.map(|key| (pool.entry(key.slot), key.slot));
        let mut keys: Vec<_> = keys
            .map(|(e, slot)| (!e.bad_run, e.since, e.appraisal.priority, e.number, slot))
            .collect();
        keys.sort_unstable();
        keys.into_iter().map(|(.., slot)| slot).collect()
    }

    fn register_new(&mut self, now: Time) {
        let State { rules, pool, .. } = &self.state;
        // A ticket from well before the last tick is coming back, not arriving.
        let recent = self.last_tick.unwrap_or(now) - rules.config.tick * 2;
        let joined = self.joined.drain(..).filter_map(|(slot, number)| {
            let entry = Some(pool.entry(slot)).filter(|entry| entry.number == number)?;
            let is_back =
                entry.since < recent || self.leavers.contains(&entry.ticket.fingerprint());
            Some(NewTicket { slot, number, is_arrival: !is_back })
        });
        let joined: Vec<NewTicket> = joined.collect();
        let (passed, woken) = self.dormancy.screen(&mut self.state, &joined, now);
        let State { rules, pool, regions, .. } = &mut self.state;
        for new_ticket in passed.iter().chain(&woken).filter(|new_ticket| new_ticket.is_arrival) {
            self.lookahead.count(rules, pool.entry(new_ticket.slot), now);
        }
        if pool.len() > 0 {
            self.lookahead.renew(rules, now);
        }
        for NewTicket { slot, .. } in joined.into_iter().chain(woken) {
            self.lookahead.appraise(rules, regions, &mut pool.entries[slot as usize]);
            self.turns.register_new(pool, slot);
        }
    }

    fn fill_backfills(&mut self, tick: &mut TickState) {
        let last_step = self.searcher.steps + STEPS_PER_TICK;
        let mut served = 0;
        while served < self.backfills.len() && self.searcher.steps < last_step {
            let view = self.state.at(tick.now);
            if let Some((slots, fill)) =
                self.backfills[served].fill(&view, &mut self.searcher.steps)
            {
                slots.into_iter().for_each(|slot| self.seat(slot, tick.now));
                tick.done.fills.push(fill);
            }
            served += 1;
        }
        // Those that this tick had no time for go first in the next.
        self.backfills.rotate_left(served);
        tick.last_step = self.searcher.steps + STEPS_PER_TICK;
    }

    fn form_matches(&mut self, tick: &mut TickState) {
        let may_weigh = self.state.pool.active() <= CROWD && !self.stalled;
        if !self.has_enough(tick.now) || (may_weigh && self.weigh_everyone(tick)) {
            self.turns.forget();
        } else {
            tick.last_step = self.searcher.steps + STEPS_PER_TICK;
            self.take_turns(tick);
        }
    }

    /// False if head counts alone rule out any match.
    fn has_enough(&self, now: Time) -> bool {
        let State { rules, pool, stored, .. } = &self.state;
        let longest = pool.longest_wait(now);
        if pool.players() >= rules.shape.size && pool.could_fill(&rules.shape.seats) {
            return true;
        }
        (!stored.is_empty() && rules.may_meet_stored(longest))
            || (pool.players() >= rules.fewest_players(longest)
                && pool.could_fill(&rules.fewest_by_role(longest)))
    }

    /// Steps 3 to 5 for a pool that is not crowded. False if that proved too much for one tick.
    fn weigh_everyone(&mut self, tick: &mut TickState) -> bool {
        let State { rules, pool, regions, .. } = &mut self.state;
        let longest = pool.longest_wait(tick.now);
        let late = rules.config.timeout - rules.config.tick * 2;
        if rules.config.policy == Policy::Eager {
            return self.serve_oldest(tick, Span::ZERO);
        }
        self.lookahead.appraise_all(rules, regions, pool, tick.now);
        let (incomplete_after, pairs) =
            (rules.incomplete_after(longest), rules.shape.spread_is_gap && rules.shape.size == 2);
        (longest <= late || self.serve_oldest(tick, late + Span::from_millis(1)))
            && if pairs { self.form_pairs(tick) } else { self.follow_leads(tick) }
            && incomplete_after.is_none_or(|after| self.serve_oldest(tick, after))
    }

    fn serve_oldest(&mut self, tick: &mut TickState, waited: Span) -> bool {
        for slot in self.oldest_first(tick.now, waited) {
            if self.searcher.steps >= tick.last_step {
                return false;
            } else if self.state.pool.is_active(slot) && self.has_enough(tick.now) {
                self.serve(tick, slot, Effort::Careful);
            }
        }
        true
    }

    fn take_turns(&mut self, tick: &mut TickState) {
        self.turns.open(&self.state.pool, tick.now);
        while self.searcher.steps < tick.last_step
            && self.has_enough(tick.now)
            && let Some(slot) = self.turns.next(&self.state.pool, tick.now)
        {
            let State { rules, pool, regions, .. } = &mut self.state;
            let entry = &mut pool.entries[slot as usize];
            let before = self.searcher.steps;
            self.searcher.steps += 2;
            if !std::mem::take(&mut entry.skips_turn) || tick.now >= last_chance(rules, entry) {
                self.lookahead.appraise(rules, regions, entry);
                if self.serve(tick, slot, Effort::Quick) {
                    continue;
                }
                share_failure(
                    &self.state.rules,
                    &mut self.state.pool,
                    slot,
                    self.searcher.steps - before,
                );
            }
            self.turns.put_off(&self.state.rules, &self.state.pool, slot, tick.now);
        }
    }

    /// Forms the best match for one ticket, if there is one that it should take now.
    fn serve(&mut self, tick: &mut TickState, anchor: Slot, effort: Effort) -> bool {
        let view = self.state.at(tick.now);
        let entry = view.entry(anchor);
        let is_last_chance = tick.now >= last_chance(view.rules, entry);
        let allow_incomplete = view.rules.may_start_incomplete(entry.waited(tick.now));
        let may_wait = !is_last_chance && view.rules.config.policy == Policy::Lookahead;
        if may_wait && effort == Effort::Careful && tick.filling.contains(&anchor) {
            return false;
        }
        let usual_floor = -party_allowance(&view, entry);
        let floor = if may_wait && !allow_incomplete { usual_floor } else { f64::NEG_INFINITY };
        let effort = if is_last_chance { Effort::Utmost } else { effort };
        let before = self.searcher.steps;
        let Some(found) =
            self.searcher.around(&view, SearchRequest { anchor, floor, effort, allow_incomplete })
        else {
            return false;
        };
        if allow_incomplete && may_wait {
            let roster = found.line_up.roster();
            if is_worth_waiting(&view, entry, &roster, found.surplus > usual_floor) {
                tick.filling.extend(roster);
                return false;
            }
        }
        tick.last_step += self.searcher.steps - before;
        self.commit(tick, found);
        true
    }

    fn form_pairs(&mut self, tick: &mut TickState) -> bool {
        let mut proposals = std::mem::take(&mut self.proposals);
        loop {
            let view = self.state.at(tick.now);
            let hid_others = self.searcher.pair_up(&view, tick.last_step, &mut proposals);
            let (finished, found) = (self.searcher.steps < tick.last_step, !proposals.is_empty());
            proposals.drain(..).for_each(|proposal| self.commit(tick, proposal));
            if !(finished && found && hid_others) {
                self.proposals = proposals;
                return finished;
            }
        }
    }

    /// A lead is searched only when its bound is the largest left, and a match forms only when its
    /// true surplus is.
    fn follow_leads(&mut self, tick: &mut TickState) -> bool {
        let Some(leads) = self.searcher.sweep(&self.state.at(tick.now)) else { return false };
        // Positive floats order as their bits do.
        let mut heap: BinaryHeap<(u64, usize)> =
            leads.iter().enumerate().map(|(number, lead)| (lead.bound.to_bits(), number)).collect();
        let mut found: Vec<Option<Proposal>> = leads.iter().map(|_| None).collect();
        while let Some((_, number)) = heap.pop() {
            let pool = &self.state.pool;
            let is_intact =
                |p: &Proposal| p.line_up.roster().iter().all(|slot| pool.is_active(*slot));
            if !pool.is_active(leads[number].slot) {
                continue;
            } else if let Some(proposal) = found[number].take().filter(is_intact) {
                self.commit(tick, proposal);
            } else if self.searcher.steps >= tick.last_step {
                return false;
            } else if let Some(proposal) =
                self.searcher.follow(&self.state.at(tick.now), &leads[number])
            {
                // Short of time, a good match now beats the best one never.
                let hurried = self.searcher.steps + STEPS_PER_TICK / 2 >= tick.last_step;
                heap.push((if hurried { u64::MAX } else { proposal.surplus.to_bits() }, number));
                found[number] = Some(proposal);
            }
        }
        true
    }

    fn commit(&mut self, tick: &mut TickState, Proposal { mut line_up, .. }: Proposal) {
        let view = self.state.at(tick.now);
        finish(&view, &mut line_up);
        tick.done.matches.push(describe(&view, &line_up));
        tick.last_step += STEPS_PER_PLAYER_SEATED * view.rules.shape.size as u64;
        let mut roster = line_up.roster();
        roster.retain(|slot| !view.entry(*slot).stored);
        roster.into_iter().for_each(|slot| self.seat(slot, tick.now));
    }

    fn seat(&mut self, slot: Slot, now: Time) {
        let entry = self.state.pool.remove(slot);
        self.waits.record(&self.state.rules, &entry, now);
        self.state.keep_as_opponent(entry);
    }
}

/// Where very many share a rating, a party's bonus sets it apart from the single players that it
/// needs. No later arrival will be nearer, so it pays for that distance, and as much again to
/// even out the teams, while they last.
fn party_allowance(view: &View, entry: &PoolEntry) -> Points {
    const CROWDED_MATCHES: usize = 16;
    let (rules, bonus) = (view.rules, view.rules.config.bonus(entry.size()));
    let alike = || view.pool.crowd_at(entry.partition, entry.rating, entry.appraisal.scale);
    if bonus == 0.0 || alike() < CROWDED_MATCHES * rules.shape.size {
        return 0.0;
    }
    2.0 * bonus.abs() * rules.distance_cost() * rules.shape.size as f64
}
