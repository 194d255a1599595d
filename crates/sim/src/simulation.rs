//! Running a scenario, and what comes of it.

use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use evenmatch_telemetry::{QueueReport, Report};
use evenmatch_terms::Name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::population::Population;
use crate::scenario::{Progress, Scenario};
use crate::world::{self, Truth};

/// The health report of a simulation, with what only a simulation can know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Simulation {
    /// The queue that was simulated.
    pub queue: Name,
    /// The region whose players the figures are about, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<Name>,
    /// The seed.
    pub seed: u64,
    /// The same report that a server gives.
    #[serde(flatten)]
    pub report: Report,
    /// What happened by true skill.
    pub truth: Truth,
    /// What was assumed, without any recorded tickets.
    pub population: Population,
}

impl Scenario {
    /// Plays it out. The same scenario always gives the same result.
    pub fn run(&self, progress: Progress) -> Simulation {
        let (report, truth) = world::run(self, progress);
        let (queue, region) = (self.rules.name.clone(), self.region.clone());
        let population = self.population.without_tickets();
        Simulation { queue, region, seed: self.seed, report, truth, population }
    }
}

impl Simulation {
    /// The queue's figures. `None` if no ticket was ever admitted.
    pub fn figures(&self) -> Option<&QueueReport> {
        self.report.queues.first()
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
