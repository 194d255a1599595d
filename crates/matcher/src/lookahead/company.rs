//! What the tickets that already wait nearby add to a ticket's value.
//!
//! In a match of many players, those who stay behind in a crowd all go on waiting together. So a
//! match is better taken from where the pool is thick, which keeps it level.

use crate::Rules;
use crate::pool::Pool;

/// Adds to each waiting ticket's nudge.
pub(super) fn nudge(rules: &Rules, pool: &mut Pool) {
    let (seats, weights) = (rules.shape.size as f64, &*rules.weights);
    let weight = weights.company_worth * seats / (seats + weights.company_seats);
    let spots = Vec::from_iter(pool.spots().map(|spot| (spot.partition, spot.rating, spot.slot)));
    let mut players_before = vec![0.0];
    for (place, (.., slot)) in spots.iter().enumerate() {
        players_before.push(players_before[place] + pool.entry(*slot).size() as f64);
    }
    for &(partition, rating, slot) in &spots {
        let entry = &mut pool.entries[slot as usize];
        let (size, reach) = (entry.size() as f64, weights.company_reach * entry.prospect.scale);
        let reach = reach / rules.distance_cost().max(0.05) / entry.prospect.sharpness;
        let below =
            |rating| players_before[spots.partition_point(|s| (s.0, s.1) < (partition, rating))];
        let company = (below(rating + reach) - below(rating - reach) - size).max(0.0);
        let thickness = (company / (2.0 * weights.company_reach * seats)).min(weights.thickest);
        entry.prospect.nudge +=
            weight * size * entry.prospect.scale * (thickness - weights.usual_thickness);
    }
}
