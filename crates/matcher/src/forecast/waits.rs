//! How long recent tickets waited, against what their rating and the hour would suggest.

use std::collections::{BTreeMap, VecDeque};

use evenmatch_terms::{Points, Time};
use serde::{Deserialize, Serialize};

use crate::Rules;
use crate::entry::PoolEntry;

const WAITS_KEPT: usize = 1024;
const QUANTILES: usize = 32;
/// A trait's effect counts half once this many tickets have shown it.
const TICKETS_TO_TRUST: f64 = 10.0;

/// First-choice roles, party size, nearest region and partition.
type Traits = [u64; 4];

#[derive(Debug, Default)]
pub(crate) struct Waits {
    /// Each wait as a multiple of its ticket's pace.
    recent: VecDeque<(Traits, f64)>,
}

/// A wait is its ticket's pace, times a factor for each of its traits, times luck.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct WaitModel {
    factors: [Vec<(u64, f64)>; 4],
    luck: Vec<f64>,
}

fn traits(entry: &PoolEntry) -> Traits {
    let roles = entry.members.iter().fold(0, |roles, member| roles | member.preferences.first);
    let region = entry.routes.first().map_or(0, |route| route.region.number());
    // A snapshot may pass through a JSON reader that keeps only 53 bits of a number.
    [roles.into(), entry.size() as u64, region >> 16, entry.partition >> 16]
}

/// The seconds whose cost equals the usual cost of spread, which is what waits are near.
pub(super) fn pace(rules: &Rules, scale: Points) -> f64 {
    scale / rules.config.costs.wait.max(1e-3) + rules.config.tick.secs_f64() / 4.0
}

impl Waits {
    pub(crate) fn record(&mut self, rules: &Rules, entry: &PoolEntry, now: Time) {
        if entry.appraisal.revision > 0 {
            self.recent.truncate(WAITS_KEPT - 1);
            let paces = entry.waited(now).secs_f64() / pace(rules, entry.appraisal.first_scale);
            self.recent.push_front((traits(entry), paces));
        }
    }

    /// Takes out each trait's median effect in turn. What is left is luck.
    pub(super) fn model(&self) -> WaitModel {
        let mut waits: Vec<(Traits, f64)> = self.recent.iter().copied().collect();
        let mut model = WaitModel::default();
        for (kind, factors) in model.factors.iter_mut().enumerate() {
            let mut groups: BTreeMap<u64, Vec<f64>> = BTreeMap::new();
            waits
                .iter()
                .for_each(|(traits, wait)| groups.entry(traits[kind]).or_default().push(*wait));
            if groups.len() < 2 {
                continue;
            }
            let usual = median(&mut waits.iter().map(|(_, wait)| *wait).collect::<Vec<_>>());
            for (key, mut group) in groups.into_iter().filter(|(_, group)| group.len() > 2) {
                let trust = group.len() as f64 / (group.len() as f64 + TICKETS_TO_TRUST);
                factors.push((key, libm::pow(median(&mut group) / usual, trust)));
            }
            waits.iter_mut().for_each(|(traits, wait)| *wait /= factor(factors, traits[kind]));
        }
        waits.sort_by(|a, b| a.1.total_cmp(&b.1));
        let quantile = |step: usize| waits.get((2 * step + 1) * waits.len() / (2 * QUANTILES));
        model.luck = (0..QUANTILES).filter_map(quantile).map(|(_, wait)| *wait).collect();
        model
    }
}

impl WaitModel {
    /// The median wait of tickets like this one that were not matched within `waited` seconds.
    pub(super) fn estimate(&self, entry: &PoolEntry, pace: f64, waited: f64) -> Option<f64> {
        self.luck.first()?;
        let factors = self.factors.iter().zip(traits(entry)).map(|(known, key)| factor(known, key));
        let usual = pace * factors.product::<f64>();
        let longer = &self.luck
            [self.luck.partition_point(|luck| luck * usual < waited).min(self.luck.len())..];
        Some(longer.get(longer.len() / 2).map_or(waited * 1.25, |luck| luck * usual))
    }
}

fn factor(factors: &[(u64, f64)], key: u64) -> f64 {
    factors.iter().find(|(known, _)| *known == key).map_or(1.0, |(_, factor)| *factor)
}

/// Never zero, so that it can divide.
fn median(numbers: &mut [f64]) -> f64 {
    numbers.select_nth_unstable_by(numbers.len() / 2, f64::total_cmp).1.max(0.01)
}
