//! What the highest and the lowest rated tickets of a pool are worth to the matches around them.
//!
//! No ticket starves, so some match will have to stretch to the outermost, and all its players will
//! pay for that. A match that takes it now saves them the stretch, less the chance that a later
//! arrival needs the same stretch anyway.
//!
//! Take a rating beyond which `later` tickets arrive in one timeout. Each time that a match crosses
//! it, the next crossing is put off. Crossing when the oldest ticket beyond has waited a share `age`
//! of the timeout saves later × age / (1 + later) of a crossing more than crossing at once would.

use evenmatch_terms::{Points, Time};

use super::arrivals::Arrivals;
use crate::Rules;
use crate::entry::Slot;
use crate::pool::{Direction, Pool, PoolKey};

/// Raises the value of the tickets at each end of the pool.
pub(super) fn adjust(rules: &Rules, arrivals: &Arrivals, pool: &mut Pool, now: Time) {
    let median = arrivals.median();
    let mut adjustments = Vec::new();
    for partition in pool.order().chunk_by(|a, b| a.partition == b.partition) {
        let waiting = partition.iter().filter(|key| pool.is_active(key.slot));
        let tail = |outward| Tail { rules, arrivals, pool, now, median, outward };
        tail(Direction::Down).walk_inward(waiting.clone(), &mut adjustments);
        tail(Direction::Up).walk_inward(waiting.rev(), &mut adjustments);
    }
    for (slot, pool_adjustment) in adjustments {
        pool.entries[slot as usize].appraisal.pool_adjustment += pool_adjustment;
    }
}

struct Tail<'a> {
    rules: &'a Rules,
    arrivals: &'a Arrivals,
    pool: &'a Pool,
    now: Time,
    median: Points,
    outward: Direction,
}

/// A ticket, and the gap from it to the next one in.
struct Gap<'a> {
    key: &'a PoolKey,
    players_outside: f64,
    /// What crossing the gap saves at a whole timeout's age.
    saving: Points,
}

impl Tail<'_> {
    fn walk_inward<'s>(
        &self,
        keys: impl Iterator<Item = &'s PoolKey>,
        adjustments: &mut Vec<(Slot, Points)>,
    ) {
        let (seats, timeout) = (self.rules.shape.size as f64, self.rules.config.timeout.secs_f64());
        let weights = &*self.rules.weights;
        let gaps = self.gaps(keys);
        let mut savings: Points = gaps.iter().map(|gap| gap.saving).sum();
        let mut oldest_outside = 0.0;
        for Gap { key, players_outside, saving } in gaps {
            let age = (self.now - key.since).secs_f64().max(0.0) / timeout;
            let age = libm::pow(age, weights.age_power);
            // A ticket claims only what no older one further out has claimed.
            let for_the_rescue = weights.rescue_share * savings * (age - oldest_outside).max(0.0);
            // The edge has neighbours on one side only, and so waits longer than its density says.
            let edginess = (1.0 - 2.0 / seats) * (1.0 - players_outside / seats).max(0.0);
            let for_the_edge =
                weights.edge_share * edginess * self.pool.entry(key.slot).appraisal.scale;
            adjustments.push((key.slot, for_the_rescue + f64::from(key.size) * for_the_edge));
            (savings, oldest_outside) = (savings - saving, age.max(oldest_outside));
        }
    }

    fn gaps<'s>(&self, keys: impl Iterator<Item = &'s PoolKey>) -> Vec<Gap<'s>> {
        let (seats, timeout) = (self.rules.shape.size as f64, self.rules.config.timeout.secs_f64());
        let weights = &*self.rules.weights;
        let per_point = self.rules.distance_cost() * (seats - 2.0);
        let (mut gaps, mut players_outside) = (Vec::new(), 0.0);
        let mut keys = keys.peekable();
        while let Some(key) = keys.next()
            && players_outside < weights.outlier_depth * seats
            && (key.rating > self.median) == (self.outward == Direction::Up)
        {
            let width = keys.peek().map_or(0.0, |inner| (inner.rating - key.rating).abs());
            let players = self.arrivals.rate_beyond(weights, key.rating, self.outward) * timeout;
            // Where a match's worth of players come within a timeout, none needs rescuing.
            let need = libm::exp(-players / (weights.need_fades_by * seats));
            let later = weights.tickets_per_player * players;
            let appraisal = &self.pool.entry(key.slot).appraisal;
            let spread =
                appraisal.scale / appraisal.sharpness / self.rules.distance_cost().max(0.05);
            let slope = self.arrivals.noise_near(key.rating).slope(spread + width);
            let saving = need * per_point * slope * width * later / (1.0 + later);
            gaps.push(Gap { key, players_outside, saving });
            players_outside += f64::from(key.size);
        }
        gaps
    }
}
