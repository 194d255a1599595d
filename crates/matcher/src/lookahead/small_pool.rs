//! Stops the wait for a better match when the queue's few players are all there is.
//!
//! A rate of arrivals misleads in a queue of a handful of players: those who wait now, and their own
//! earlier tickets, make it look as if more like them were coming. So while a queue has seen only a
//! few players, it keeps them apart, and counts only those who are not waiting as players who may
//! come. A ticket's value is then at least the cost of waiting for one of them and playing with them.

use std::collections::VecDeque;

use evenmatch_terms::{Points, Time};
use smallvec::SmallVec;

use crate::Rules;
use crate::entry::PoolEntry;
use crate::pool::Pool;

/// A queue that has lately seen more different players or parties than this is not small.
const MOST_PLAYERS: usize = 32;
/// The strangers who are assumed to come in as long again as the queue has been watched. In a queue
/// that has just opened, two players thus wait a tenth of the time that their mismatch is worth.
const STRANGERS: f64 = 0.1;

#[derive(Debug, Default)]
pub(super) struct SmallPool {
    /// The last different players to arrive, the latest first.
    recent: VecDeque<RecentPlayer>,
    opened: Option<Time>,
    /// The last arrival of any player for whom `recent` had no room.
    last_dropped: Option<Time>,
}

/// A single player, or the first of a party.
#[derive(Debug)]
struct RecentPlayer {
    fingerprint: u64,
    partition: u64,
    rating: Points,
    last_arrival: Time,
    /// Their tickets as of that arrival, each counting for less the older it was.
    tickets: f64,
}

impl SmallPool {
    pub(super) fn count(&mut self, rules: &Rules, entry: &PoolEntry, now: Time) {
        self.opened.get_or_insert(now);
        let PoolEntry { partition, rating, .. } = *entry;
        let fingerprint = entry.ticket.fingerprint();
        let place = self.recent.iter().position(|known| known.fingerprint == fingerprint);
        let known = place.and_then(|place| self.recent.remove(place));
        let tickets = 1.0 + known.map_or(0.0, |known| known.tickets_at(rules, now));
        if self.recent.len() == MOST_PLAYERS {
            self.last_dropped = self.recent.pop_back().map(|oldest| oldest.last_arrival);
        }
        let player = RecentPlayer { fingerprint, partition, rating, last_arrival: now, tickets };
        self.recent.push_front(player);
    }

    /// Raises each waiting ticket's value to the least that waiting on can be expected to cost it.
    pub(super) fn adjust(&self, rules: &Rules, pool: &mut Pool, fresh_share: f64, now: Time) {
        let (config, memory) = (&rules.config, rules.weights.long_memory_secs);
        let is_small = pool.active() <= MOST_PLAYERS
            && self.last_dropped.is_none_or(|at| (now - at).secs_f64() > memory);
        let Some(opened) = self.opened.filter(|_| is_small) else { return };
        let open_secs = (now.max(opened) - opened + config.tick).secs_f64();
        let watched_secs = memory * (1.0 - libm::exp(-open_secs / memory));
        let slots: SmallVec<[_; MOST_PLAYERS]> = pool.keys().map(|key| key.slot).collect();
        let waiting: SmallVec<[u64; MOST_PLAYERS]> =
            slots.iter().map(|slot| pool.entry(*slot).ticket.fingerprint()).collect();
        let absent = self.recent.iter().filter(|known| !waiting.contains(&known.fingerprint));
        let absent: SmallVec<[_; MOST_PLAYERS]> =
            absent.map(|known| (known, known.tickets_at(rules, now))).collect();
        for slot in slots {
            let entry = &mut pool.entries[slot as usize];
            let least = cost_of_waiting(rules, entry, &absent, watched_secs);
            let already = fresh_share * entry.appraisal.scale;
            entry.appraisal.pool_adjustment += entry.size() as f64 * (least - already).max(0.0);
        }
    }
}

/// The more of the absent players a ticket would settle for, the sooner one comes and the wider the
/// match. Either the wait or the width costs it at least this much.
fn cost_of_waiting(
    rules: &Rules,
    entry: &PoolEntry,
    absent: &[(&RecentPlayer, f64)],
    watched_secs: f64,
) -> Points {
    let cost_of_width = |other: &RecentPlayer| {
        rules.distance_cost() * entry.noise.expected((other.rating - entry.rating).abs())
    };
    let cost_of_wait = |tickets: f64| rules.config.costs.wait * watched_secs / tickets;
    let partners = absent.iter().filter(|(other, _)| other.partition == entry.partition);
    let mut partners: SmallVec<[_; MOST_PLAYERS]> =
        partners.map(|(other, tickets)| (cost_of_width(other), *tickets)).collect();
    partners.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut tickets, mut least) = (STRANGERS, cost_of_wait(STRANGERS));
    for (width, more) in partners {
        tickets += more;
        least = least.min(width.max(cost_of_wait(tickets)));
    }
    least
}

impl RecentPlayer {
    fn tickets_at(&self, rules: &Rules, now: Time) -> f64 {
        let age_secs = (now - self.last_arrival).secs_f64().max(0.0);
        self.tickets * libm::exp(-age_secs / rules.weights.long_memory_secs)
    }
}
