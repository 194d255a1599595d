//! Sets aside the tickets that could meet too few of the others, so that they delay nobody.
//!
//! Each new ticket is screened once. If many have refused it, and too few for a match have not, it
//! lies dormant: no search looks at it, and it does not count as an arrival that others could wait
//! for. Later arrivals are held against every dormant ticket, which wakes when it has company enough.

use evenmatch_terms::{Points, Time};

use super::State;
use crate::entry::{Entry, Slot};
use crate::pool::Direction;
use crate::view::View;

/// A ticket that fewer have refused costs the searches little, and stays active.
const MANY_REFUSALS: usize = 32;
/// What is left when a tick has spent these waits for the next, and is active meanwhile.
const STEPS_PER_TICK: u64 = 10_000_000;

/// A ticket that has joined.
#[derive(Clone, Copy, Debug)]
pub(super) struct Joiner {
    pub(super) slot: Slot,
    pub(super) number: u64,
    /// False if it is coming back, and so says nothing of the rate of arrivals.
    pub(super) is_arrival: bool,
}

#[derive(Debug, Default)]
pub(super) struct Dormancy {
    /// The newest is last, and is screened first.
    unscreened: Vec<Joiner>,
    dormant: Vec<Dormant>,
    newest_number: u64,
}

#[derive(Debug)]
struct Dormant {
    joiner: Joiner,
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
        joined: &[Joiner],
        now: Time,
    ) -> (Vec<Joiner>, Vec<Joiner>) {
        let State { rules, pool, .. } = &*state;
        let is_here = |joiner: &Joiner| pool.entry(joiner.slot).number == joiner.number;
        self.unscreened.retain(is_here);
        self.unscreened.extend(joined);
        self.newest_number = joined.last().map_or(self.newest_number, |joiner| joiner.number);
        let has_terms = !rules.attributes.is_empty() || pool.any_picky() || pool.any_located();
        let needed = rules.fewest_players(rules.config.timeout);
        let may_refuse = has_terms && needed > 1 && rules.config.asynchronous.is_none();
        self.dormant.retain(|dormant| is_here(&dormant.joiner));
        if self.dormant.is_empty() && !(may_refuse && pool.len() > MANY_REFUSALS) {
            return (std::mem::take(&mut self.unscreened), Vec::new());
        }

        let (mut passed, mut met, mut steps) = (Vec::new(), Vec::new(), 0);
        while steps < STEPS_PER_TICK
            && let Some(joiner) = self.unscreened.pop()
        {
            let is_alone = self.is_alone(&state.at(now), joiner.slot, needed, &mut met, &mut steps);
            let Entry { partition, rating, .. } = *state.pool.entry(joiner.slot);
            for other in met.drain(..) {
                let entries = &mut state.pool.entries;
                entries[other as usize].company += entries[joiner.slot as usize].size();
                entries[joiner.slot as usize].company += entries[other as usize].size();
            }
            if is_alone {
                state.pool.make_dormant(joiner.slot);
                let met_up_to = self.newest_number;
                self.dormant.push(Dormant { joiner, partition, rating, met_up_to });
            } else {
                passed.push(joiner);
            }
        }
        let woken = self.dormant.extract_if(.., |dormant| {
            let entry = state.pool.entry(dormant.joiner.slot);
            entry.size() + entry.company >= needed
        });
        let woken: Vec<Joiner> = woken.map(|dormant| dormant.joiner).collect();
        woken.iter().for_each(|joiner| state.pool.wake(joiner.slot));
        (passed, woken)
    }

    /// Adds to `met` every dormant ticket that this one could meet, and active ones until it is
    /// plain that it has company.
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
        let (mut players, mut refusals) = (entry.size() + entry.company, 0);
        let steps_each = 1 + entry.attribute_steps();
        *steps += self.dormant.len() as u64 / 16;
        for dormant in self.dormant.iter().filter(|d| is_near(d.partition, d.rating)) {
            let is_new = entry.number > dormant.met_up_to;
            *steps += if is_new { steps_each } else { 0 };
            if is_new && could_ever_meet(view, entry, view.entry(dormant.joiner.slot)) {
                players += view.entry(dormant.joiner.slot).size();
                met.push(dormant.joiner.slot);
            } else {
                refusals += 1;
            }
        }
        let origin = view.pool.above(entry.partition, entry.rating);
        let near = |way| view.pool.walk(origin, way).take_while(|s| is_near(s.partition, s.rating));
        for spot in near(Direction::Down).chain(near(Direction::Up)).filter(|s| s.slot != slot) {
            if players >= needed || met.len() > refusals + 1 {
                return false;
            }
            *steps += steps_each;
            if could_ever_meet(view, entry, view.entry(spot.slot)) {
                players += usize::from(spot.size);
                met.push(spot.slot);
            } else {
                refusals += 1;
            }
        }
        players < needed && refusals >= MANY_REFUSALS
    }
}

/// Whether the two could be in one match once everything has widened and relaxed.
fn could_ever_meet(view: &View, one: &Entry, other: &Entry) -> bool {
    let timeout = view.rules.config.timeout;
    let serves_both = |region| other.routes.iter().any(|route| route.region == region);
    (!one.located || !other.located || one.routes.iter().any(|route| serves_both(route.region)))
        && View { now: view.now + timeout, ..*view }.may_meet(one, other, timeout)
}
