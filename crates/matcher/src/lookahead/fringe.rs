//! What the highest and the lowest rated tickets of a pool are worth to the matches around them.
//!
//! No ticket starves, so some match will have to stretch to the outermost, and all its players will
//! pay for that. A match that takes it now saves them the stretch. And as its timeout nears, a
//! match that takes its neighbours and leaves it behind makes the stretch longer.

use evenmatch_terms::{Points, Time};

use super::arrivals::Arrivals;
use crate::Rules;
use crate::entry::Slot;
use crate::pool::{Direction, Pool, Spot};
use crate::tune::p;

/// The fringe is this many matches deep.
const DEPTH: f64 = 3.0;

/// Sets each waiting ticket's nudge.
pub(super) fn nudge(rules: &Rules, arrivals: &Arrivals, pool: &mut Pool, now: Time) {
    let median = arrivals.median();
    let mut nudges = Vec::new();
    for partition in pool.order().chunk_by(|a, b| a.partition == b.partition) {
        let waiting = partition.iter().filter(|spot| pool.is_waiting(spot.slot));
        let side = |outward| Side { rules, arrivals, pool, now, median, outward };
        side(Direction::Down).walk_inward(waiting.clone(), &mut nudges);
        side(Direction::Up).walk_inward(waiting.rev(), &mut nudges);
    }
    for (slot, nudge) in nudges {
        pool.entries[slot as usize].prospect.nudge = nudge;
    }
}

struct Side<'a> {
    rules: &'a Rules,
    arrivals: &'a Arrivals,
    pool: &'a Pool,
    now: Time,
    median: Points,
    outward: Direction,
}

impl Side<'_> {
    fn walk_inward<'s>(
        &self,
        spots: impl Iterator<Item = &'s Spot>,
        nudges: &mut Vec<(Slot, Points)>,
    ) {
        let (seats, timeout) = (self.rules.shape.size as f64, self.rules.config.timeout.secs_f64());
        let per_point = self.rules.distance_cost() * (1.0 - p(26) / seats);
        // `held` is what the tickets passed so far would pay to keep each neighbour for themselves.
        let (mut passed, mut held, mut oldest) = (0.0, 0.0, self.now);
        let mut spots = spots.peekable();
        while let Some(spot) = spots.next()
            && passed < DEPTH * seats
            && (spot.rating > self.median) == (self.outward == Direction::Up)
        {
            oldest = oldest.min(spot.since);
            let gap = spots.peek().map_or(0.0, |inner| (inner.rating - spot.rating).abs());
            // A gap that later arrivals will also need crossed is only partly this ticket's doing.
            let later = self.arrivals.rate_beyond(spot.rating, self.outward) * timeout;
            let stretch = per_point * gap / (1.0 + p(20) * later);
            let time_left = 1.0 - (self.now - oldest).secs_f64() / timeout;
            let holds = p(21) * stretch * (1.0 - time_left / p(22)).max(0.0);
            let scale = self.pool.entry(spot.slot).prospect.scale;
            let for_the_edge =
                p(23) * (1.0 - p(26) / seats) * scale * (1.0 - passed / seats).max(0.0);
            let size = f64::from(spot.size);
            let own = seats * (p(19) * stretch + p(27) * holds);
            nudges.push((spot.slot, own + size * (for_the_edge - held)));
            held = held * (1.0 - size / (p(28) * seats)).max(0.0) + holds;
            passed += size;
        }
    }
}
