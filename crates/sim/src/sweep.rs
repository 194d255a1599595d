//! Many runs of one queue: what waiting buys, and how many players the queue needs.

use std::collections::BTreeMap;

use evenmatch_matcher::{Limit, Policy, QueueConfig};
use evenmatch_terms::{Fault, Name, Span};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::population::Population;
use crate::scenario::{Progress, Scenario};
use crate::simulation::{Simulation, run_all};

/// Two turns of the daily rhythm are enough, since ratings need not settle.
const USUAL_DAYS: u32 = 2;
const WAIT_COST_FACTORS: [f64; 5] = [16.0, 4.0, 1.0, 0.25, 0.0625];
const LIMIT_FACTORS: [f64; 5] = [2.0, 1.0, 0.5, 0.25, 0.125];
/// The spread that is scaled in an eager queue that has no limit on it.
const USUAL_SPREAD: f64 = 400.0;
const HALVINGS: u32 = 5;
/// The players needed are found again for this many other populations.
const OTHER_SEEDS: u64 = 2;
const MOST_DOUBLINGS: u32 = 4;
/// These narrow a factor of two to 9%.
const BISECTIONS: u32 = 3;

/// What a queue must achieve for its players to be enough.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Targets {
    /// Nine players in ten wait no longer.
    pub wait_p90: Span,
    /// Nine players in ten get no worse a match.
    pub quality_p10: f64,
    /// No greater a share of waits ends without a match.
    pub unmatched_share: f64,
}

/// What waiting buys, and how many players a queue needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Sweep {
    /// The queue.
    pub queue: Name,
    /// The seed.
    pub seed: u64,
    /// The settings that `trade_off` scales.
    pub settings: Vec<String>,
    /// The same players under scaled settings, from the hastiest to the most patient.
    pub trade_off: Vec<Trial>,
    /// The same settings with fewer and more players.
    pub sizes: Vec<Trial>,
    /// What counts as enough.
    pub targets: Targets,
    /// The fewest players from which every size that was tried meets the targets.
    pub players_needed: Option<u32>,
    /// The range in which that number lies, over three populations: from the most players that were
    /// too few for the luckiest, to the fewest that were enough for the unluckiest.
    pub players_range: Option<(u32, u32)>,
    /// What was assumed.
    pub population: Population,
}

/// One run of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Trial {
    /// The players on the first day.
    pub players: u32,
    /// What the settings were multiplied by.
    pub factor: f64,
    /// How many players joined the queue in an average hour.
    pub joins_per_hour: f64,
    /// The mean wait, in seconds.
    pub wait_mean: Option<f64>,
    /// The wait that nine in ten did not exceed, in seconds.
    pub wait_p90: Option<f64>,
    /// The median quality.
    pub quality_p50: Option<f64>,
    /// The quality that nine in ten reached.
    pub quality_p10: Option<f64>,
    /// The share of waits that ended without a match.
    pub unmatched_share: Option<f64>,
    /// Whether it met the targets.
    pub meets_targets: bool,
}

impl Scenario {
    /// The wait at which the config raises an alert, a quality of 0.8, and 5% unmatched.
    pub fn usual_targets(&self) -> Targets {
        Targets { wait_p90: self.config.alerts.wait.p90, quality_p10: 0.8, unmatched_share: 0.05 }
    }

    /// Runs the queue more and less patiently, and with fewer and more players.
    pub fn sweep(&self, targets: &Targets, progress: Progress) -> Result<Sweep, Fault> {
        let mut base = self.clone();
        base.population.days = self.stated_days.or(Some(USUAL_DAYS.min(self.days())));
        let sizes = base.sizes(HALVINGS, targets, &|share| progress(share * 0.3))?;
        let players_range = base.players_range(&sizes, targets, &|share| progress(share * 0.3))?;
        let (factors, settings): (_, &[&str]) = match self.rules.config().policy {
            Policy::Eager => (LIMIT_FACTORS, &["limits.spread", "limits.team_gap"]),
            _ => (WAIT_COST_FACTORS, &["costs.wait"]),
        };
        let scaled = factors.iter().map(|factor| base.scaled_by(*factor));
        let runs = run_all(&scaled.collect::<Result<Vec<_>, _>>()?, &|share| progress(share * 0.4));
        let trial = |(run, factor)| Trial { factor, ..Trial::of(run, targets) };
        Ok(Sweep {
            queue: self.rules.name.clone(),
            seed: self.seed,
            settings: settings.iter().map(ToString::to_string).collect(),
            trade_off: runs.iter().zip(factors).map(trial).collect(),
            players_needed: fewest_enough(&sizes),
            players_range,
            sizes: sizes.into_values().collect(),
            targets: targets.clone(),
            population: base.population.without_tickets(),
        })
    }

    fn players_range(
        &self,
        sizes: &BTreeMap<u32, Trial>,
        targets: &Targets,
        progress: Progress,
    ) -> Result<Option<(u32, u32)>, Fault> {
        let Some((mut low, mut high)) = bracket(sizes) else { return Ok(None) };
        let near = self.with_players(high)?;
        for run in 1..=OTHER_SEEDS {
            let other = Self { seed: self.seed.wrapping_add(run), ..near.clone() };
            let trials = other.sizes(1, targets, &|share| progress(share / OTHER_SEEDS as f64))?;
            let most_tried = trials.keys().next_back().copied().unwrap_or(high);
            let (too_few, enough) = bracket(&trials).unwrap_or((most_tried, most_tried));
            (low, high) = (low.min(too_few), high.max(enough));
        }
        Ok(Some((low, high)))
    }

    fn sizes(
        &self,
        halvings: u32,
        targets: &Targets,
        progress: Progress,
    ) -> Result<BTreeMap<u32, Trial>, Fault> {
        let trials_of = |sizes: &[u32], progress: Progress| -> Result<Vec<_>, Fault> {
            let scenarios = sizes.iter().map(|players| self.with_players(*players));
            let runs = run_all(&scenarios.collect::<Result<Vec<_>, _>>()?, progress);
            Ok(sizes.iter().copied().zip(runs.iter().map(|run| Trial::of(run, targets))).collect())
        };
        let halved: Vec<u32> =
            (0..=halvings).map(|times| (self.players() >> times).max(1)).collect();
        let mut trials = BTreeMap::from_iter(trials_of(&halved, &|share| progress(share * 0.6))?);
        for doubled in (1..=MOST_DOUBLINGS).map(|times| self.players() << times) {
            if fewest_enough(&trials).is_none() && self.with_players(doubled).is_ok() {
                trials.extend(trials_of(&[doubled], &|share| progress(share * 0.025))?);
            }
        }
        for _ in 0..BISECTIONS {
            let Some((too_few, enough)) = bracket(&trials) else { break };
            let between = (f64::from(enough) * f64::from(too_few)).sqrt().round().max(1.0) as u32;
            trials.extend(trials_of(&[between], &|share| progress(share * 0.1))?);
        }
        Ok(trials)
    }

    fn with_players(&self, players: u32) -> Result<Self, Fault> {
        let population = Population { players: Some(players), ..self.population.clone() };
        self.with(&self.config, &population)
    }

    fn scaled_by(&self, factor: f64) -> Result<Self, Fault> {
        let mut config = self.config.clone();
        if let Some(queue) = config.queues.get_mut(&self.rules.name) {
            scale_queue(queue, factor);
        }
        self.with(&config, &self.population)
    }
}

/// An eager queue takes the first legal match, so only its limits make it wait.
fn scale_queue(queue: &mut QueueConfig, factor: f64) {
    if queue.policy != Policy::Eager {
        return queue.costs.wait *= factor;
    }
    if factor < 1.0 {
        queue.limits.spread.get_or_insert(Limit::Constant(USUAL_SPREAD));
    }
    for limit in [&mut queue.limits.spread, &mut queue.limits.team_gap].into_iter().flatten() {
        match limit {
            Limit::Constant(max) => *max *= factor,
            Limit::Steps(steps) => steps.iter_mut().for_each(|step| step.max *= factor),
            Limit::Linear(line) => {
                (line.start, line.per_second) = (line.start * factor, line.per_second * factor);
                line.max = line.max.map(|max| max * factor);
            }
            _ => {}
        }
    }
}

fn fewest_enough(trials: &BTreeMap<u32, Trial>) -> Option<u32> {
    let enough = trials.values().rev().take_while(|trial| trial.meets_targets);
    enough.last().map(|trial| trial.players)
}

/// The most players that are too few, and the fewest that are enough. If every size that was tried
/// is enough, a quarter of the smallest is taken to be too few.
fn bracket(trials: &BTreeMap<u32, Trial>) -> Option<(u32, u32)> {
    let enough = fewest_enough(trials)?;
    Some((trials.range(..enough).next_back().map_or(enough / 4, |(size, _)| *size), enough))
}

impl Trial {
    fn of(run: &Simulation, targets: &Targets) -> Self {
        let overall = run.figures().map(|queue| &queue.overall);
        let (wait, quality) = overall.map_or((None, None), |all| (all.wait, all.quality));
        let hours = run.population.duration().secs_f64() / 3600.0;
        Self {
            players: run.population.players.unwrap_or_default(),
            factor: 1.0,
            joins_per_hour: (wait.map_or(0.0, |wait| wait.count as f64) / hours).round(),
            wait_mean: wait.map(|wait| wait.mean),
            wait_p90: wait.map(|wait| wait.p90),
            quality_p50: quality.map(|quality| quality.p50),
            quality_p10: quality.map(|quality| quality.p10),
            unmatched_share: wait.map(|wait| wait.unmatched_share),
            meets_targets: wait.zip(quality).is_some_and(|(wait, quality)| {
                wait.p90 <= targets.wait_p90.secs_f64()
                    && wait.unmatched_share <= targets.unmatched_share
                    && quality.p10 >= targets.quality_p10
            }),
        }
    }
}
