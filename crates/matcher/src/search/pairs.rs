//! Matches of two players, where the best set of matches for a whole tick is within reach.
//!
//! Each pair worth forming covers an interval of the pool, and a dynamic program picks the
//! intervals that do not overlap and have the most surplus together.

use evenmatch_terms::Points;

use super::request::Proposal;
use crate::entry::Slot;
use crate::lookahead::value;
use crate::noise::Noise;
use crate::seating::seat;
use crate::view::View;

/// A ticket is tried with no more than this many good partners below it.
const MOST_PARTNERS: usize = 6;

#[derive(Debug, Default)]
pub(super) struct Pairing {
    candidates: Vec<PairCandidate>,
}

#[derive(Debug)]
struct PairCandidate {
    slot: Slot,
    partition: u64,
    rating: Points,
    noise: Noise,
    value: Points,
    /// The value less the cost of the nearest region, and the most of that up to here.
    gain: Points,
    best_gain: Points,
    /// The most surplus that the tickets up to here can have together.
    total: Points,
    /// The pair that this ticket is the top of in that choice, by its other ticket.
    pair: Option<(usize, Proposal)>,
}

impl Pairing {
    /// Adds matches that share no ticket to `found`. True if they may have hidden others.
    pub(super) fn pair_up(
        &mut self,
        view: &View,
        steps: &mut u64,
        last_step: u64,
        found: &mut Vec<Proposal>,
    ) -> bool {
        let candidates = &mut self.candidates;
        candidates.clear();
        let point_cost = 2.0 * view.rules.distance_cost();
        let (mut passed_over, mut most_noise) = (false, Noise::default());
        let latency_cost = view.rules.config.costs.latency;
        for key in view.pool.keys() {
            let entry = view.entry(key.slot);
            let value = value(view.rules, entry, view.now);
            let gain =
                value - entry.routes.first().map_or(0.0, |route| latency_cost * route.total_ms);
            let (mut total, best_gain) =
                candidates.last().map_or((0.0, gain), |h| (h.total, h.best_gain));
            let (mut pair, mut partners) = (None, 0);
            for (place, other) in candidates.iter().enumerate().rev() {
                let apart = |noise: Noise| {
                    let noise = Noise(noise.0.midpoint(entry.noise.0));
                    point_cost * noise.expected(key.rating - other.rating)
                };
                let hopeless =
                    apart(most_noise) >= gain + other.best_gain || other.partition != key.partition;
                if hopeless || partners == MOST_PARTNERS || *steps >= last_step {
                    break;
                }
                *steps += 1;
                let before = place.checked_sub(1).map_or(0.0, |place| candidates[place].total);
                let at_most = gain + other.gain - apart(other.noise);
                if at_most <= 0.0 {
                    continue;
                } else if before + at_most <= total {
                    (partners, passed_over) = (partners + 1, true);
                    continue;
                }
                let values = value + other.value;
                if let Some(proposal) = propose(view, [other.slot, key.slot], values, steps) {
                    passed_over |= partners > 0 || place + 2 <= candidates.len() || total > before;
                    partners += 1;
                    if before + proposal.surplus > total {
                        (total, pair) = (before + proposal.surplus, Some((place, proposal)));
                    }
                }
            }
            let (slot, partition, rating) = (key.slot, key.partition, key.rating);
            let (best_gain, noise) = (best_gain.max(gain), entry.noise);
            most_noise = Noise(most_noise.0.max(noise.0));
            candidates.push(PairCandidate {
                slot,
                partition,
                rating,
                noise,
                value,
                gain,
                best_gain,
                total,
                pair,
            });
        }
        while let Some(top) = candidates.pop() {
            if let Some((bottom, proposal)) = top.pair {
                candidates.truncate(bottom);
                found.push(proposal);
            }
        }
        passed_over
    }
}

fn propose(view: &View, pair: [Slot; 2], values: Points, steps: &mut u64) -> Option<Proposal> {
    let waited = view.widening_wait(&pair);
    let (one, other) = (view.entry(pair[0]), view.entry(pair[1]));
    if !view.rules.are_near(one, other, waited)
        || view.rules.objection(one, other, view.now, waited).is_some()
    {
        return None;
    }
    *steps += one.attribute_steps() + other.attribute_steps();
    let regions = view.shared_regions(&pair, waited);
    let gain = values - regions.map(|(_, regional)| regional.cost).min_by(f64::total_cmp)?;
    let (cost, line_up) = seat(view, &pair, gain, steps)?;
    Some(Proposal { surplus: gain - cost, line_up })
}
