//! One queue, one population and one seed.

use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use evenmatch_config::Config;
use evenmatch_engine::QueueRules;
use evenmatch_ladder::LadderConfig;
use evenmatch_telemetry::{QueueReport, Report};
use evenmatch_terms::{Fault, Name, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::population::MOST_PLAYERS;
use crate::{Population, Truth, world};

/// Monday 2026-01-05, 00:00 UTC.
const USUAL_START: Time = Time::from_millis(1_767_571_200_000);
const MOST_ACCOUNTS: usize = 2 * MOST_PLAYERS as usize;

/// Told each share of the work as it is done. The shares add up to at most 1.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// One queue, one population and one seed, checked and ready to run.
#[derive(Clone)]
pub struct Scenario {
    pub(crate) config: Config,
    pub(crate) rules: QueueRules,
    pub(crate) ladder: LadderConfig,
    /// With `players`, `days` and `start` filled in.
    pub(crate) population: Population,
    pub(crate) stated_days: Option<u32>,
    pub(crate) seed: u64,
}

/// The health report of a simulation, with what only a simulation can know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Simulation {
    /// The queue that was simulated.
    pub queue: Name,
    /// The seed.
    pub seed: u64,
    /// The same report that a server gives.
    #[serde(flatten)]
    pub report: Report,
    /// What happened by true skill.
    pub truth: Truth,
    /// What was assumed.
    pub population: Population,
}

impl Scenario {
    /// Refuses an unknown queue, and a population that [`Population::check`] finds fault with.
    pub fn new(
        config: &Config,
        queue: &str,
        population: &Population,
        seed: u64,
    ) -> Result<Self, Fault> {
        if let Some(fault) = population.check().into_iter().next() {
            return Err(fault);
        }
        let queue = Name::new(queue).map_err(|cause| Fault::at("queue", cause.to_string()))?;
        let rules = QueueRules::new(config, &queue)?;
        let ladder = config.ladder(&rules.ladder).clone();
        let (players, days) = usual_size(rules.config().match_size());
        let (stated_days, mut population) = (population.days, population.clone());
        population.players.get_or_insert(players);
        population.days.get_or_insert(days);
        population.start.get_or_insert(ladder.season.starts.unwrap_or(USUAL_START));
        let scenario =
            Self { config: config.clone(), rules, ladder, stated_days, population, seed };
        if scenario.accounts_after(scenario.days()) > MOST_ACCOUNTS {
            let fault = Fault::new(format!("with newcomers, over {MOST_ACCOUNTS} players"));
            return Err(fault.help("lower `players`, `days` or `newcomers.per_week`"));
        }
        Ok(scenario)
    }

    /// Plays it out. The same scenario always gives the same result.
    pub fn run(&self, progress: Progress) -> Simulation {
        let (report, truth) = world::run(self, progress);
        let (queue, population) = (self.rules.name.clone(), self.population.clone());
        Simulation { queue, seed: self.seed, report, truth, population }
    }

    pub(crate) fn players(&self) -> u32 {
        self.population.players.unwrap_or_default()
    }

    pub(crate) fn days(&self) -> u32 {
        self.population.days.unwrap_or_default()
    }

    pub(crate) fn day_starts(&self, day: u32) -> Time {
        self.population.start.unwrap_or_default() + Span::from_days(day.into())
    }

    pub(crate) fn accounts_after(&self, days: u32) -> usize {
        let growth = self.population.newcomers.per_week * f64::from(days) / 7.0;
        (f64::from(self.players()) * (1.0 + growth)) as usize
    }
}

impl Simulation {
    /// The queue's figures. `None` if no ticket ever ended.
    pub fn figures(&self) -> Option<&QueueReport> {
        self.report.queues.first()
    }
}

/// Players enough to keep a queue of this match size healthy, for days that take a few seconds.
fn usual_size(match_size: usize) -> (u32, u32) {
    match match_size {
        ..=2 => (10_000, 28),
        3..=12 => (30_000, 3),
        _ => (100_000, 1),
    }
}

/// Runs each on as many threads as there are cores, and answers in the order given.
pub(crate) fn run_all(scenarios: &[Scenario], progress: Progress) -> Vec<Simulation> {
    let results: Vec<OnceLock<Simulation>> = scenarios.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for place in places.take_while(|place| *place < scenarios.len()) {
            let progress = |share| progress(share / scenarios.len() as f64);
            results[place].get_or_init(|| scenarios[place].run(&progress));
        }
    };
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    std::thread::scope(|threads| {
        for _ in 1..cores.min(scenarios.len()) {
            threads.spawn(work);
        }
        work();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
