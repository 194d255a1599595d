//! Sets aside the tickets that could meet too few of the others, so that they delay nobody.
//!
//! Each new ticket is screened once. If many have refused it, and too few for a match have not, it
//! lies dormant: no search looks at it, and it does not count as an arrival that others could wait
//! for. Later arrivals are held against every dormant ticket, which wakes when enough of them could meet it.

use evenmatch_terms::{Points, Time};

use super::state::State;
use crate::entry::{PoolEntry, Slot};
use crate::pool::Direction;
use crate::view::View;

/// A ticket that fewer have refused costs the searches little, and stays active.
const MANY_REFUSALS: usize = 32;
/// What is left when a tick has spent these waits for the next, and is active meanwhile.
const STEPS_PER_TICK: u64 = 10_000_000;

/// A ticket that has joined.
#[derive(Clone, Copy, Debug)]
pub(super) struct NewTicket {
    pub(super) slot: Slot,
    pub(super) number: u64,
    /// False if it is coming back, and so says nothing of the rate of arrivals.
    pub(super) is_arrival: bool,
}

#[derive(Debug, Default)]
pub(super) struct Dormancy {
    /// The newest is last, and is screened first.
    unscreened: Vec<NewTicket>,
    dormant: Vec<Dormant>,
    newest_number: u64,
}

#[derive(Debug)]
struct Dormant {
    new_ticket: NewTicket,
    partition: u64,
    rating: Points,
    /// It has been held against the entries up to this number.
    met_up_to: u64,
}

impl Dormancy {
    /// Returns the tickets that have passed their screening, and those that have woken.
    pub(super) fn screen(
        &mut self,
        state: &mut State,
        joined: &[NewTicket],
        now: Time,
    ) -> (Vec<NewTicket>, Vec<NewTicket>) {
        let State { rules, pool, .. } = &*state;
        let is_here =
            |new_ticket: &NewTicket| pool.entry(new_ticket.slot).number == new_ticket.number;
        self.unscreened.retain(is_here);
        self.unscreened.extend(joined);
        self.newest_number =
            joined.last().map_or(self.newest_number, |new_ticket| new_ticket.number);
        let is_restricted =
            !rules.attributes.is_empty() || pool.any_selective() || pool.any_located();
        let needed = rules.fewest_players(rules.config.timeout);
        let may_refuse = is_restricted && needed > 1 && rules.config.asynchronous.is_none();
        self.dormant.retain(|dormant| is_here(&dormant.new_ticket));
        if self.dormant.is_empty() && !(may_refuse && pool.len() > MANY_REFUSALS) {
            return (std::mem::take(&mut self.unscreened), Vec::new());
        }

        let (mut passed, mut met, mut steps) = (Vec::new(), Vec::new(), 0);
        while steps < STEPS_PER_TICK
            && let Some(new_ticket) = self.unscreened.pop()
        {
            let is_alone =
                self.is_alone(&state.at(now), new_ticket.slot, needed, &mut met, &mut steps);
            let PoolEntry { partition, rating, .. } = *state.pool.entry(new_ticket.slot);
            for other in met.drain(..) {
                let entries = &mut state.pool.entries;
                entries[other as usize].compatible_players +=
                    entries[new_ticket.slot as usize].size();
                entries[new_ticket.slot as usize].compatible_players +=
                    entries[other as usize].size();
            }
            if is_alone {
                state.pool.make_dormant(new_ticket.slot);
                let met_up_to = self.newest_number;
                self.dormant.push(Dormant { new_ticket, partition, rating, met_up_to });
            } else {
                passed.push(new_ticket);
            }
        }
        let woken = self.dormant.extract_if(.., |dormant| {
            let entry = state.pool.entry(dormant.new_ticket.slot);
            entry.size() + entry.compatible_players >= needed
        });
        let woken: Vec<NewTicket> = woken.map(|dormant| dormant.new_ticket).collect();
        woken.iter().for_each(|new_ticket| state.pool.wake(new_ticket.slot));
        (passed, woken)
    }

    /// Adds to `met` every dormant ticket that this one could meet, and active ones until it is
    /// plain that there are enough for a match.
    fn is_alone(
        &self,
        view: &View,
        slot: Slot,
        needed: usize,
        met: &mut Vec<Slot>,
        steps: &mut u64,
    ) -> bool {
        let entry = view.entry(slot);
        let reach = view.max_distance(view.rules.config.timeout);
        let is_near = |partition, rating: Points| {
            partition == entry.partition && (rating - entry.rating).abs() <= reach
        };
        let (mut players, mut refusals) = (entry.size() + entry.compatible_players, 0);
        let steps_each = 1 + entry.attribute_steps();
        *steps += self.dormant.len() as u64 / 16;
        for dormant in self.dormant.iter().filter(|d| is_near(d.partition, d.rating)) {
            let is_new = entry.number > dormant.met_up_to;
            *steps += if is_new { steps_each } else { 0 };
            if is_new && could_ever_meet(view, entry, view.entry(dormant.new_ticket.slot)) {
                players += view.entry(dormant.new_ticket.slot).size();
                met.push(dormant.new_ticket.slot);
            } else {
                refusals += 1;
            }
        }
        let origin = view.pool.above(entry.partition, entry.rating);
        let near = |way| view.pool.walk(origin, way).take_while(|s| is_near(s.partition, s.rating));
        for key in near(Direction::Down).chain(near(Direction::Up)).filter(|s| s.slot != slot) {
            if players >= needed || met.len() > refusals + 1 {
                return false;
            }
            *steps += steps_each;
            if could_ever_meet(view, entry, view.entry(key.slot)) {
                players += usize::from(key.size);
                met.push(key.slot);
            } else {
                refusals += 1;
            }
        }
        players < needed && refusals >= MANY_REFUSALS
    }
}

/// Whether the two could be in one match once everything has widened and relaxed.
fn could_ever_meet(view: &View, one: &PoolEntry, other: &PoolEntry) -> bool {
    let timeout = view.rules.config.timeout;
    let serves_both = |region| other.routes.iter().any(|route| route.region == region);
    (!one.located || !other.located || one.routes.iter().any(|route| serves_both(route.region)))
        && View { now: view.now + timeout, ..*view }.may_meet(one, other, timeout)
}
