//! What the tickets that already wait nearby add to a ticket's value.
//!
//! In a match of many players, those who stay behind in a crowd all go on waiting together. So a
//! match is better taken from where the pool is thick, which keeps it level.

use crate::Rules;
use crate::pool::Pool;

/// Company is counted this many scales to each side.
const REACH: f64 = 0.55;
/// Thickness is in matches' worth of players for each scale of rating.
const USUAL_THICKNESS: f64 = 0.95;
const THICKEST: f64 = 3.0;
/// The share of its scale that a ticket gains for each unit of thickness, in a large match.
const WEIGHT: f64 = 0.39;
const HALF_WEIGHT_SEATS: f64 = 10.0;

/// Adds to each waiting ticket's nudge.
pub(super) fn nudge(rules: &Rules, pool: &mut Pool) {
    let seats = rules.shape.size as f64;
    let weight = WEIGHT * seats / (seats + HALF_WEIGHT_SEATS);
    let spots = Vec::from_iter(pool.spots().map(|spot| (spot.partition, spot.rating, spot.slot)));
    let mut players_before = vec![0.0];
    for (place, (.., slot)) in spots.iter().enumerate() {
        players_before.push(players_before[place] + pool.entry(*slot).size() as f64);
    }
    for &(partition, rating, slot) in &spots {
        let entry = &mut pool.entries[slot as usize];
        let (size, reach) = (entry.size() as f64, REACH * entry.prospect.scale);
        let reach = reach / rules.distance_cost().max(0.05);
        let below =
            |rating| players_before[spots.partition_point(|s| (s.0, s.1) < (partition, rating))];
        let company = (below(rating + reach) - below(rating - reach) - size).max(0.0);
        let thickness = (company / (2.0 * REACH * seats)).min(THICKEST);
        entry.prospect.nudge +=
            weight * size * entry.prospect.scale * (thickness - USUAL_THICKNESS);
    }
}
