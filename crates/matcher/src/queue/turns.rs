//! Whose turn it is to anchor a search, when a pool is too crowded to try everyone every tick.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use evenmatch_terms::{Span, Time};

use crate::Rules;
use crate::entry::{PoolEntry, Slot};
use crate::pool::{Direction, Pool};

/// A failed search answers for one more neighbour on each side for each of these that it took.
const STEPS_PER_NEIGHBOUR: usize = 16;

/// Turns come in the order of these fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    due: Time,
    since: Time,
    priority: i32,
    /// Neighbours in turn find each other's tickets in the cache.
    rating: i32,
    number: u64,
    pub(super) slot: Slot,
}

#[derive(Debug, Default)]
pub(super) struct TurnQueue {
    /// `None` while the pool has no need of one.
    turns: Option<BinaryHeap<Reverse<Turn>>>,
}

impl Turn {
    fn new(pool: &Pool, slot: Slot, due: Time) -> Reverse<Self> {
        let entry = pool.entry(slot);
        Reverse(Self {
            due,
            since: entry.since,
            priority: entry.appraisal.priority,
            rating: entry.rating as i32,
            number: entry.number,
            slot,
        })
    }
}

impl TurnQueue {
    pub(super) fn forget(&mut self) {
        self.turns = None;
    }

    /// Gives a turn now to every waiting ticket, if they have none.
    pub(super) fn open(&mut self, pool: &Pool, now: Time) {
        let everyone = || pool.keys().map(|key| Turn::new(pool, key.slot, now)).collect();
        self.turns.get_or_insert_with(everyone);
    }

    /// A new ticket goes first, since it is what may have made a match possible.
    pub(super) fn register_new(&mut self, pool: &Pool, slot: Slot) {
        if let Some(turns) = &mut self.turns {
            turns.push(Turn::new(pool, slot, Time::from_millis(i64::MIN)));
            if turns.len() > 1024 + 4 * pool.len() {
                turns.retain(|Reverse(turn)| pool.entry(turn.slot).number == turn.number);
            }
        }
    }

    pub(super) fn next(&mut self, pool: &Pool, now: Time) -> Option<Slot> {
        let turns = self.turns.as_mut()?;
        while turns.peek()?.0.due <= now {
            let Reverse(turn) = turns.pop()?;
            if pool.entry(turn.slot).number == turn.number && pool.is_active(turn.slot) {
                return Some(turn.slot);
            }
        }
        None
    }

    /// Gives a ticket that found nothing another turn: later the longer it has waited, but in time
    /// for its last chance.
    pub(super) fn put_off(&mut self, rules: &Rules, pool: &Pool, slot: Slot, now: Time) {
        let entry = pool.entry(slot);
        let pause = Span::from_millis(entry.waited(now).millis() / 4);
        let due = (now + pause).min(last_chance(rules, entry)).max(now + Span::from_millis(1));
        self.turns.iter_mut().for_each(|turns| turns.push(Turn::new(pool, slot, due)));
    }
}

/// Spares the anchor's lookalikes their next turn, after a search that took `steps` and failed.
/// The costlier it was, the more neighbours it answers for.
pub(super) fn share_failure(rules: &Rules, pool: &mut Pool, slot: Slot, steps: u64) {
    let anchor = pool.entry(slot);
    let reach = (steps as usize / STEPS_PER_NEIGHBOUR).saturating_sub(2);
    if anchor.is_selective || reach == 0 {
        return;
    }
    let (origin, roles) = (pool.origin(slot, rules.config.tick), anchor.roles());
    let home = |entry: &PoolEntry| entry.routes.first().map(|route| route.region);
    let near = [Direction::Down, Direction::Up].map(|way| pool.walk(origin, way).take(reach));
    let alike = near.into_iter().flatten().filter(|key| {
        (key.partition, key.roles) == (anchor.partition, roles)
            && usize::from(key.size) == anchor.size()
            && key.since >= anchor.since
            && pool.entry(key.slot).number != anchor.number
            && home(pool.entry(key.slot)) == home(anchor)
    });
    for slot in Vec::from_iter(alike.map(|key| key.slot)) {
        pool.entries[slot as usize].skips_turn = true;
    }
}

/// From this moment a ticket takes any legal match. It leaves two ticks, in case one comes late.
pub(super) fn last_chance(rules: &Rules, entry: &PoolEntry) -> Time {
    entry.since + rules.config.timeout - rules.config.tick * 2 + Span::from_millis(1)
}
