//! Which roles, regions and partitions are short of players, from recent arrivals.

use evenmatch_terms::Points;

use crate::MAX_ROLES;
use crate::entry::PoolEntry;
use crate::region::{RegionId, Regions};
use crate::rules::{RolePreferences, RoleSet, Rules, each_role};

/// The most kinds of preference, regions or partitions that are followed. The rest count as rare.
const MOST_KINDS: usize = 128;
/// Latency above a player's best is counted in this many steps of this many milliseconds.
const DETOUR_STEPS: usize = 16;
const DETOUR_STEP_MS: f64 = 10.0;

#[derive(Debug, Default)]
pub(super) struct Scarcity {
    players: f64,
    preferences: Vec<((RoleSet, RoleSet), f64)>,
    partitions: Vec<(u64, f64)>,
    /// For each region, players by how much further it is for them than their nearest.
    regions: Vec<(RegionId, [f64; DETOUR_STEPS])>,
    anywhere: f64,
    /// What a seat in each role should charge, so that players would spread out to fill them all.
    prices: [Points; MAX_ROLES],
}

fn tally<K: PartialEq, T: Default>(kinds: &mut Vec<(K, T)>, key: K) -> Option<&mut T> {
    let place = kinds.iter().position(|(known, _)| *known == key).unwrap_or(kinds.len());
    if place == kinds.len() && place < MOST_KINDS {
        kinds.push((key, T::default()));
    }
    kinds.get_mut(place).map(|(_, count)| count)
}

impl Scarcity {
    pub(super) fn count(&mut self, rules: &Rules, entry: &PoolEntry) {
        let size = entry.size() as f64;
        self.players += size;
        self.anywhere += if entry.located { 0.0 } else { size };
        tally(&mut self.partitions, entry.partition).into_iter().for_each(|count| *count += size);
        for route in &entry.routes {
            let detour = (route.total_ms - entry.routes[0].total_ms) / size;
            let step = ((detour / DETOUR_STEP_MS + 0.5) as usize).min(DETOUR_STEPS - 1);
            tally(&mut self.regions, route.region)
                .into_iter()
                .for_each(|steps| steps[step] += size);
        }
        for member in entry.members.iter().filter(|_| rules.shape.role_count() > 1) {
            let kind = (member.preferences.first, member.preferences.accepted);
            tally(&mut self.preferences, kind).into_iter().for_each(|count| *count += 1.0);
        }
    }

    pub(super) fn fade(&mut self, kept: f64) {
        const FORGOTTEN: f64 = 0.05;
        let fade = |count: &mut f64| {
            *count = if *count * kept > FORGOTTEN { *count * kept } else { 0.0 };
            *count > 0.0
        };
        fade(&mut self.players);
        fade(&mut self.anywhere);
        self.preferences.retain_mut(|(_, count)| fade(count));
        self.partitions.retain_mut(|(_, count)| fade(count));
        self.regions
            .retain_mut(|(_, steps)| steps.iter_mut().map(fade).filter(|left| *left).count() > 0);
    }

    /// Sinkhorn's iteration: raises the price of each role that draws more than its share.
    pub(super) fn reprice(&mut self, rules: &Rules, scale: Points, rounds: usize) {
        let (shape, off_role) = (&rules.shape, rules.config.costs.off_role);
        let softness = softness(rules, scale);
        let reluctance = libm::exp(-off_role / softness);
        let share = |role: usize| f64::from(shape.seats[role]) / shape.size as f64;
        for _ in 0..if shape.role_count() > 1 { rounds } else { 0 } {
            let mut appeal = [0.0; MAX_ROLES];
            for role in each_role(shape.any_role) {
                appeal[role] =
                    share(role) * libm::exp((-self.prices[role] / softness).clamp(-50.0, 50.0));
            }
            // One match's worth of players who take anything steadies the first estimates.
            let mut drawn = shape.seats.map(f64::from);
            for ((first, accepted), count) in &self.preferences {
                let pull = |role: usize| {
                    appeal[role] * if first >> role & 1 == 1 { 1.0 } else { reluctance }
                };
                let total: f64 = each_role(*accepted).map(pull).sum();
                each_role(*accepted).for_each(|role| drawn[role] += count * pull(role) / total);
            }
            let (everyone, most): (f64, _) = (drawn.iter().sum(), off_role + 4.0 * softness);
            for role in each_role(shape.any_role) {
                self.prices[role] += softness * libm::log(drawn[role] / everyone / share(role));
            }
            let mean: f64 =
                each_role(shape.any_role).map(|role| share(role) * self.prices[role]).sum();
            self.prices = self.prices.map(|price| (price - mean).clamp(-most, most));
        }
    }

    /// What a player with these preferences can expect to pay for a seat. It is less if they are needed.
    pub(super) fn role_cost(
        &self,
        rules: &Rules,
        preferences: RolePreferences,
        scale: Points,
    ) -> Points {
        let (shape, softness) = (&rules.shape, softness(rules, scale));
        if shape.role_count() == 1 {
            return 0.0;
        }
        let cost = |role: usize| {
            preferences.cost(role, rules.config.costs.off_role)
                + rules.weights.role_price * self.prices[role]
        };
        let cheapest = each_role(preferences.accepted).map(cost).fold(f64::MAX, f64::min);
        let appeal = |role: usize| {
            f64::from(shape.seats[role]) / shape.size as f64
                * libm::exp((cheapest - cost(role)) / softness)
        };
        cheapest - softness * libm::log(each_role(preferences.accepted).map(appeal).sum())
    }

    pub(super) fn partition_share(&self, partition: u64) -> f64 {
        let known = self.partitions.iter().find(|(known, _)| *known == partition);
        (known.map_or(0.0, |(_, count)| *count) + 1.0) / (self.players + 1.0)
    }

    /// The least that a player can expect to pay for latency, and for how few others use a region.
    pub(super) fn region_cost(
        &self,
        rules: &Rules,
        regions: &Regions,
        entry: &PoolEntry,
        scale: Points,
    ) -> Points {
        let per_ms = rules.config.costs.latency;
        // Players go to a region as long as the detour costs less than a thin crowd would.
        let willingness_lost =
            per_ms * DETOUR_STEP_MS / (rules.weights.detour_tolerance * scale + 1e-3);
        let expected_cost = entry.routes.iter().filter_map(|route| {
            let steps = self.regions.iter().find(|(known, _)| *known == route.region);
            let steps = steps.into_iter().flat_map(|(_, steps)| steps.iter().zip(0..));
            let willing = steps
                .map(|(count, step)| count * (1.0 - willingness_lost * f64::from(step)).max(0.0));
            let share = (willing.sum::<f64>() + self.anywhere + 1.0) / (self.players + 1.0);
            let latency = per_ms * route.total_ms / entry.size() as f64;
            Some(
                latency
                    + regions.surcharge(route.region)?
                    + rules.weights.thin_region_cost
                        * (rules.shape.size as f64).sqrt()
                        * scale
                        * (share.sqrt().recip() - 1.0),
            )
        });
        expected_cost.min_by(f64::total_cmp).unwrap_or(0.0)
    }
}

/// How much a price must differ before players clearly prefer the cheaper role.
fn softness(rules: &Rules, scale: Points) -> Points {
    rules.weights.softness_by_scale * scale
        + rules.weights.softness_by_off_role * rules.config.costs.off_role
        + 0.1
}
