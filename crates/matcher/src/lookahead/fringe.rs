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
use crate::pool::{Direction, Pool, Spot};

/// Adds to the nudge of each ticket in the fringe.
pub(super) fn nudge(rules: &Rules, arrivals: &Arrivals, pool: &mut Pool, now: Time) {
    let median = arrivals.median();
    let mut nudges = Vec::new();
    for partition in pool.order().chunk_by(|a, b| a.partition == b.partition) {
        let waiting = partition.iter().filter(|spot| pool.is_active(spot.slot));
        let side = |outward| Side { rules, arrivals, pool, now, median, outward };
        side(Direction::Down).walk_inward(waiting.clone(), &mut nudges);
        side(Direction::Up).walk_inward(waiting.rev(), &mut nudges);
    }
    for (slot, nudge) in nudges {
        pool.entries[slot as usize].prospect.nudge += nudge;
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

/// A ticket, and the gap from it to the next one in.
struct Gap<'a> {
    spot: &'a Spot,
    players_outside: f64,
    /// What crossing the gap saves at a whole timeout's age.
    saving: Points,
}

impl Side<'_> {
    fn walk_inward<'s>(
        &self,
        spots: impl Iterator<Item = &'s Spot>,
        nudges: &mut Vec<(Slot, Points)>,
    ) {
        let (seats, timeout) = (self.rules.shape.size as f64, self.rules.config.timeout.secs_f64());
        let weights = &*self.rules.weights;
        let gaps = self.gaps(spots);
        let mut savings: Points = gaps.iter().map(|gap| gap.saving).sum();
        let mut oldest_outside = 0.0;
        for Gap { spot, players_outside, saving } in gaps {
            let age = (self.now - spot.since).secs_f64().max(0.0) / timeout;
            let age = libm::pow(age, weights.age_power);
            // A ticket claims only what no older one further out has claimed.
            let for_the_rescue = weights.rescue_worth * savings * (age - oldest_outside).max(0.0);
            // The edge has company on one side only, and so waits longer than its density says.
            let edginess = (1.0 - 2.0 / seats) * (1.0 - players_outside / seats).max(0.0);
            let for_the_edge =
                weights.edge_worth * edginess * self.pool.entry(spot.slot).prospect.scale;
            nudges.push((spot.slot, for_the_rescue + f64::from(spot.size) * for_the_edge));
            (savings, oldest_outside) = (savings - saving, age.max(oldest_outside));
        }
    }

    fn gaps<'s>(&self, spots: impl Iterator<Item = &'s Spot>) -> Vec<Gap<'s>> {
        let (seats, timeout) = (self.rules.shape.size as f64, self.rules.config.timeout.secs_f64());
        let weights = &*self.rules.weights;
        let per_point = self.rules.distance_cost() * (seats - 2.0);
        let (mut gaps, mut players_outside) = (Vec::new(), 0.0);
        let mut spots = spots.peekable();
        while let Some(spot) = spots.next()
            && players_outside < weights.fringe_depth * seats
            && (spot.rating > self.median) == (self.outward == Direction::Up)
        {
            let width = spots.peek().map_or(0.0, |inner| (inner.rating - spot.rating).abs());
            let players = self.arrivals.rate_beyond(weights, spot.rating, self.outward) * timeout;
            // Where a match's worth of players come within a timeout, none needs rescuing.
            let need = libm::exp(-players / (weights.need_fades_by * seats));
            let later = weights.tickets_per_player * players;
            let prospect = &self.pool.entry(spot.slot).prospect;
            let spread = prospect.scale / prospect.sharpness / self.rules.distance_cost().max(0.05);
            let slope = self.arrivals.blur_near(spot.rating).slope(spread + width);
            let saving = need * per_point * slope * width * later / (1.0 + later);
            gaps.push(Gap { spot, players_outside, saving });
            players_outside += f64::from(spot.size);
        }
        gaps
    }
}
