//! A formula for the points of a match.

use std::collections::BTreeMap;

use evenmatch_terms::{Fault, MAX_PLAYERS, MatchResult, Name, PlayerResult, TeamResult};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tiers::{self, TierConfig};
use crate::range::{found, outside};

/// A formula for the points of a match, as in a battle royale: place + stats − entry cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct ScoringConfig {
    /// The points for each place, from first. Later places earn none, and tied teams share.
    pub places: Vec<u32>,
    /// The points for stats, by their names in a result.
    pub stats: BTreeMap<Name, StatPoints>,
    /// What a match costs to enter, by tier. A tier that is left out costs as the one below it.
    pub entry: BTreeMap<Name, u32>,
}

/// The points for one stat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct StatPoints {
    /// The points for each one, such as each kill.
    pub each: f64,
    /// The most points that the stat earns in one match.
    pub max: u32,
}

impl ScoringConfig {
    pub(crate) fn place_points(&self, team: &TeamResult, result: &MatchResult) -> f64 {
        let ahead = result.teams.iter().filter(|other| other.rank < team.rank).count();
        let tied = result.teams.iter().filter(|other| other.rank == team.rank).count();
        f64::from(self.places.iter().skip(ahead).take(tied).sum::<u32>()) / tied as f64
    }

    pub(crate) fn stat_points(&self, player: &PlayerResult) -> f64 {
        let points = |(stat, worth): (&Name, &StatPoints)| {
            Some((player.stats.get(stat)? * worth.each).clamp(0.0, worth.max.into()))
        };
        self.stats.iter().filter_map(points).sum()
    }

    pub(crate) fn entry_cost(&self, tiers: &[TierConfig], tier: usize) -> u32 {
        let by_tier = |(name, cost): (&Name, &u32)| Some((tiers::index(tiers, name)?, *cost));
        let reached = self.entry.iter().filter_map(by_tier).filter(|(own, _)| *own <= tier);
        reached.max().map_or(0, |(_, cost)| cost)
    }

    pub(super) fn check(&self, tiers: &[TierConfig], has_points: bool) -> Vec<Fault> {
        let mut faults = found([
            (!has_points).then(|| {
                Fault::new("this ladder has no points to score")
                    .help("use a ranked ladder whose `promotion.style` is \"points\" or \"series\"")
            }),
            (!(1..=MAX_PLAYERS).contains(&self.places.len())).then(|| {
                Fault::at("places", format!("give the points of from 1 to {MAX_PLAYERS} places"))
            }),
            (!self.places.is_sorted_by(|a, b| a >= b)).then(|| {
                Fault::at("places", "a place earns more than the one before it")
                    .help("list first place first")
            }),
            self.places.first().and_then(|first| outside("places", *first, 0..=5000)),
            (self.stats.len() > 64).then(|| Fault::at("stats", "at most 64 stats earn points")),
        ]);
        for (stat, worth) in &self.stats {
            let own =
                [outside("each", worth.each, 0.0..=5000.0), outside("max", worth.max, 0..=5000)];
            faults.extend(found(own).into_iter().map(|f| f.within(stat.as_str()).within("stats")));
        }
        for (tier, cost) in &self.entry {
            let unknown = tiers::unknown(tiers, tier).map(|fault| fault.within(tier.as_str()));
            let own = found([unknown, outside(tier, *cost, 0..=5000)]);
            faults.extend(own.into_iter().map(|fault| fault.within("entry")));
        }
        faults
    }
}
