//! What each waiting ticket can expect to cost if it waits on: its value.
//!
//! A match is worth forming when it costs less than its tickets' values together.
//!
//! Every fitted number is in [`crate::weights`].

mod arrivals;
mod outliers;
mod scarcity;
mod small_pool;

use evenmatch_terms::{Points, Span, Time};

use arrivals::{Arrivals, BINS};
use scarcity::Scarcity;
use small_pool::SmallPool;

use crate::entry::PoolEntry;
use crate::pool::Pool;
use crate::region::Regions;
use crate::{Policy, Rules};

/// The estimates are renewed this often, and sooner when many players have just arrived.
const RENEW_EVERY: Span = Span::from_secs(5);
/// Gives a match that costs nothing a surplus, even where nothing else has a value.
const LEAST_VALUE: Points = 0.05;
/// A match of this size is halfway between a small and a large one.
const HALFWAY_SEATS: f64 = 12.0;
/// More than any role's price, so that larger parties, which fit fewer places, go first.
const PRIORITY_OF_SIZE: Points = 1000.0;

/// What this ticket can expect to cost if it is not matched now.
pub(crate) fn value(rules: &Rules, entry: &PoolEntry, now: Time) -> Points {
    if entry.stored {
        return 0.0;
    }
    let (config, appraisal, size) = (&rules.config, &entry.appraisal, entry.size() as f64);
    let waited = entry.waited(now).secs_f64();
    if config.policy == Policy::Eager {
        return size * (LEAST_VALUE + config.costs.wait * waited);
    }
    let (weights, lateness) = (&*rules.weights, waited / config.timeout.secs_f64());
    let urgency = weights.urgency * appraisal.scale * (lateness * lateness) * (lateness * lateness);
    let impatience = weights.impatience * config.costs.wait * waited;
    size * (LEAST_VALUE + appraisal.expected_cost + impatience)
        + appraisal.pool_adjustment
        + urgency
}

/// The share of its scale that a new ticket can expect to cost.
fn fresh_share(rules: &Rules) -> f64 {
    let (weights, others) = (&*rules.weights, rules.shape.size.saturating_sub(2) as f64);
    let largeness = others / (others + HALFWAY_SEATS - 2.0);
    weights.fresh_share_small + largeness * (weights.fresh_share_large - weights.fresh_share_small)
}

/// What a queue has learned from its arrivals.
#[derive(Debug)]
pub(crate) struct Lookahead {
    arrivals: Arrivals,
    scarcity: Scarcity,
    small_pool: SmallPool,
    renewed: Option<Time>,
    counted_since: usize,
    revision: u64,
    /// By rating bin: the scale, and the edition that it was worked out for.
    scales: Vec<(u64, UsualCost)>,
}

/// What spread usually costs each player at some rating, when traded well against waiting.
#[derive(Clone, Copy, Debug, Default)]
struct UsualCost {
    cost: Points,
    /// That cost, as a share of what the same spread would cost without noise.
    sharpness: f64,
}

impl Default for Lookahead {
    fn default() -> Self {
        let (arrivals, scarcity, small_pool) = Default::default();
        let scales = vec![(0, UsualCost::default()); BINS];
        Self {
            arrivals,
            scarcity,
            small_pool,
            renewed: None,
            counted_since: 0,
            revision: 0,
            scales,
        }
    }
}

impl Lookahead {
    pub(crate) fn count(&mut self, rules: &Rules, entry: &PoolEntry, now: Time) {
        self.small_pool.count(rules, entry, now);
        self.arrivals.count(entry.rating, entry.size(), entry.noise);
        self.scarcity.count(rules, entry);
        self.counted_since += entry.size();
    }

    pub(crate) fn renew(&mut self, rules: &Rules, now: Time) {
        let elapsed = self.renewed.map_or(rules.config.tick, |renewed| now - renewed);
        let surge = self.counted_since as f64 > self.arrivals.players() / 4.0;
        if self.renewed.is_some() && elapsed < RENEW_EVERY && !surge {
            return;
        }
        self.scarcity.fade(self.arrivals.fade(&rules.weights, elapsed.max(Span::ZERO)));
        (self.renewed, self.counted_since) = (Some(now), 0);
        self.revision += 1;
        if rules.shape.role_count() > 1 {
            let usual = self.scale(rules, arrivals::bin_of(self.arrivals.median()));
            self.scarcity.reprice(rules, usual.cost, if surge { 40 } else { 4 });
        }
    }

    fn scale(&mut self, rules: &Rules, bin: usize) -> UsualCost {
        if self.scales[bin].0 != self.revision {
            self.scales[bin] = (self.revision, self.fresh_scale(rules, bin));
        }
        self.scales[bin].1
    }

    fn fresh_scale(&self, rules: &Rules, bin: usize) -> UsualCost {
        let (costs, shape, weights) = (&rules.config.costs, &rules.shape, &*rules.weights);
        let per_point = costs.per_point_of_spread(shape.largest_team);
        let demand = costs.wait * shape.size as f64 / per_point;
        let rating = arrivals::middle_of(bin);
        let noise = self.arrivals.noise_near(rating);
        let spread = self.arrivals.natural_spread(weights, rating, demand, noise);
        let typical = weights.typical_spread * spread;
        let sharpness = (noise.expected(typical) / typical).max(1e-6);
        let cost = per_point * spread * sharpness;
        // A queue that has only just opened cannot know yet that it is thin.
        UsualCost { cost: cost.min(2.0 * costs.wait * self.arrivals.watched_secs()), sharpness }
    }

    /// The scale across the ratings that have been seen, in ascending order.
    pub(crate) fn scales(&self, rules: &Rules) -> Vec<(Points, Points)> {
        let bins = self.arrivals.used_bins().filter(|_| self.revision > 0);
        let step = self.arrivals.used_bins().len() / 48 + 1;
        bins.step_by(step)
            .map(|bin| (arrivals::middle_of(bin), self.fresh_scale(rules, bin).cost))
            .collect()
    }

    /// Brings an entry's appraisal up to date with the latest estimates.
    pub(crate) fn appraise(&mut self, rules: &Rules, regions: &Regions, entry: &mut PoolEntry) {
        entry.appraisal.pool_adjustment = 0.0;
        if entry.appraisal.revision == self.revision {
            return;
        }
        let UsualCost { cost: usual, sharpness } =
            self.scale(rules, arrivals::bin_of(entry.rating));
        let scale = usual / self.scarcity.partition_share(entry.partition).sqrt();
        let roles =
            entry.members.iter().map(|m| self.scarcity.role_cost(rules, m.preferences, scale));
        let size = entry.size() as f64;
        let for_roles = roles.sum::<f64>() / size;
        // A player on a bad run gets a head start.
        let head_start = if entry.bad_run { scale / 2.0 } else { 0.0 };
        let expected_cost = fresh_share(rules) * scale
            + for_roles
            + self.scarcity.region_cost(rules, regions, entry, scale)
            + head_start;
        let appraisal = &mut entry.appraisal;
        appraisal.priority = (for_roles - PRIORITY_OF_SIZE * size - head_start) as i32;
        if appraisal.revision == 0 {
            appraisal.first_scale = usual;
        }
        appraisal.sharpness = sharpness;
        (appraisal.scale, appraisal.expected_cost, appraisal.revision) =
            (scale, expected_cost, self.revision);
    }

    pub(crate) fn appraise_all(
        &mut self,
        rules: &Rules,
        regions: &Regions,
        pool: &mut Pool,
        now: Time,
    ) {
        for position in 0..pool.order().len() {
            let slot = pool.order()[position].slot;
            if pool.is_active(slot) {
                self.appraise(rules, regions, &mut pool.entries[slot as usize]);
            }
        }
        self.small_pool.adjust(rules, pool, fresh_share(rules), now);
        if rules.shape.size > 2 {
            outliers::adjust(rules, &self.arrivals, pool, now);
        }
    }
}
