//! One pass over a whole pool, which finds the few places where a search could pay.

use evenmatch_terms::Points;
use smallvec::SmallVec;

use super::role_states::{IMPOSSIBLE, Moves, carry, clear};
use super::roster::point_cost;
use super::window::candidate;
use super::{MOST_REGIONS, Searcher};
use crate::entry::Slot;
use crate::lookahead::value;
use crate::noise::Tangent;
use crate::region::RegionId;
use crate::view::View;

/// A ticket that may be the highest rated of a match worth forming.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    /// No such match has more surplus than this.
    pub(crate) bound: Points,
    pub(crate) slot: Slot,
    pub(super) position: usize,
    pub(super) region: Option<RegionId>,
    /// No ticket further below is worth the distance.
    pub(super) reach: Points,
}

impl Searcher {
    /// `None` if the pool has too many regions to sweep.
    pub(crate) fn sweep(&mut self, view: &View) -> Option<Vec<Lead>> {
        let mut regions: SmallVec<[(Option<RegionId>, usize); 4]> = SmallVec::new();
        let (mut anywhere, mut slopes) = (0, 0.0);
        for entry in view.pool.keys().map(|key| view.entry(key.slot)) {
            // The hyperbola's slope, from that of its chord.
            let sharpness = entry.appraisal.sharpness;
            slopes += 2.0 * sharpness / (1.0 + sharpness * sharpness);
            anywhere += if entry.located { 0 } else { entry.size() };
            for region in entry.routes.iter().map(|route| Some(route.region)) {
                match regions.iter().position(|(known, _)| *known == region) {
                    Some(known) => regions[known].1 += entry.size(),
                    None if regions.len() == 4 * MOST_REGIONS => return None,
                    None => regions.push((region, entry.size())),
                }
            }
        }
        regions.push((None, 0));
        let slope = slopes / view.pool.active().max(1) as f64;
        let (tangent, mut leads) = (Tangent::new(view.rules.distance_cost(), slope), Vec::new());
        for (region, players) in regions {
            if players + anywhere >= view.rules.shape.size {
                self.sweep_region(view, region, tangent, &mut leads);
            }
        }
        Some(leads)
    }

    fn sweep_region(
        &mut self,
        view: &View,
        region: Option<RegionId>,
        tangent: Tangent,
        leads: &mut Vec<Lead>,
    ) {
        let (states, point_cost) = (self.role_states.states, point_cost(view, tangent));
        let off_role = view.rules.config.costs.off_role;
        self.table.resize(self.table.len().max(2 * states), IMPOSSIBLE);
        let (row, taken) = self.table[..2 * states].split_at_mut(states);
        let mut last = None;
        let mut party: Vec<Moves> = Vec::new();
        let keys = view.pool.order().iter().enumerate();
        for (position, key) in keys.filter(|(_, key)| view.pool.is_active(key.slot)) {
            let Some(candidate) = candidate(view, key.slot, region) else { continue };
            match last.replace((key.partition, key.rating)) {
                Some((partition, rating)) if partition == key.partition => {
                    carry(taken, (point_cost * (key.rating - rating)) as f32, row);
                }
                _ => clear(row),
            }
            taken.copy_from_slice(row);
            taken[states - 1] = IMPOSSIBLE;
            party.clear();
            let choices = view.entry(key.slot).choices(view.rules, view.now);
            choices.for_each(|(preferences, open)| {
                party.push(self.role_states.moves(preferences, open, off_role))
            });
            self.role_states.take(row, &party, candidate.gain_under(tangent), taken);
            let bound = f64::from(taken[states - 1]);
            if bound > 0.0 {
                let reach = reach(view, position, tangent);
                leads.push(Lead { bound, slot: key.slot, position, region, reach });
            }
        }
    }
}

/// How far below this position a match could start, if every player had the best value between.
fn reach(view: &View, position: usize, tangent: Tangent) -> Points {
    let (order, cost) = (view.pool.order(), tangent.per_point);
    let (mut best_value, mut reach) = (f64::MIN, 0.0);
    let below = order[..=position].iter().rev().filter(|key| view.pool.is_active(key.slot));
    for (passed, key) in below.enumerate() {
        if passed > 8 * view.rules.shape.size {
            return if order[position].rating - key.rating > 2.0 * reach {
                reach
            } else {
                f64::MAX
            };
        }
        let distance = order[position].rating - key.rating;
        let entry = view.entry(key.slot);
        let value = value(view.rules, entry, view.now) / entry.size() as f64;
        best_value = best_value.max(value + tangent.per_noise * entry.noise.0);
        if cost * distance <= best_value {
            reach = distance;
        }
    }
    reach
}
