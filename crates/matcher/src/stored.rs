//! Opponents who need not be online, for asynchronous play.

use std::collections::BTreeMap;

use evenmatch_terms::{PlayerId, Points};
use foldhash::HashMap;

use crate::entry::{PoolEntry, Slot};
use crate::pool::{Direction, Pool};

/// Partition, rating in thousandths of a point, and age.
type Key = (u64, i64, u64);

#[derive(Debug, Default)]
pub(crate) struct Stored {
    by_rating: BTreeMap<Key, Slot>,
    by_age: BTreeMap<u64, Slot>,
    by_player: HashMap<PlayerId, Slot>,
}

impl Stored {
    pub(crate) fn is_empty(&self) -> bool {
        self.by_age.is_empty()
    }

    pub(crate) fn players(&self) -> impl Iterator<Item = &PlayerId> {
        self.by_player.keys()
    }

    pub(crate) fn oldest_first(&self) -> impl Iterator<Item = Slot> {
        self.by_age.values().copied()
    }

    pub(crate) fn slot_of_player(&self, player: &str) -> Option<Slot> {
        self.by_player.get(player).copied()
    }

    /// Replaces whatever was stored of the same players, and drops the oldest beyond `keep`.
    pub(crate) fn add(&mut self, pool: &mut Pool, mut entry: PoolEntry, keep: usize) {
        for player in &entry.ticket.players {
            self.forget(pool, &player.id);
        }
        if let Some((_, oldest)) =
            self.by_age.first_key_value().filter(|_| self.by_age.len() >= keep)
        {
            self.remove(pool, *oldest);
        }
        // Being selective makes it check that it does not meet its own live self.
        (entry.stored, entry.is_selective, entry.located, entry.bad_run) =
            (true, true, false, false);
        entry.routes.clear();
        let slot = pool.store(entry);
        let entry = pool.entry(slot);
        self.by_rating.insert(key(entry.partition, entry.rating, entry.number), slot);
        self.by_age.insert(entry.number, slot);
        self.by_player.extend(entry.ticket.players.iter().map(|player| (player.id.clone(), slot)));
    }

    pub(crate) fn forget(&mut self, pool: &mut Pool, player: &str) -> bool {
        self.slot_of_player(player).map(|slot| self.remove(pool, slot)).is_some()
    }

    fn remove(&mut self, pool: &mut Pool, slot: Slot) {
        let entry = pool.take(slot);
        self.by_rating.remove(&key(entry.partition, entry.rating, entry.number));
        self.by_age.remove(&entry.number);
        for player in &entry.ticket.players {
            self.by_player.remove(&player.id);
        }
    }

    /// The opponents on one side of a ticket, nearest first.
    pub(crate) fn walk(&self, from: &PoolEntry, way: Direction) -> impl Iterator<Item = Slot> {
        let middle = key(from.partition, from.rating, u64::MAX);
        let mut range = match way {
            Direction::Down => self.by_rating.range((from.partition, i64::MIN, 0)..=middle),
            Direction::Up => self.by_rating.range(middle..=(from.partition, i64::MAX, 0)),
        };
        let next = move || if way == Direction::Down { range.next_back() } else { range.next() };
        std::iter::from_fn(next).map(|(_, slot)| *slot)
    }
}

fn key(partition: u64, rating: Points, number: u64) -> Key {
    (partition, (rating * 1000.0) as i64, number)
}
