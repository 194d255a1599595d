//! Synthetic players who go round the whole loop, on the same rules that the server runs.
//!
//! ```
//! use evenmatch_config::Config;
//! use evenmatch_sim::{Population, Scenario};
//!
//! let mut population = Population::default();
//! (population.players, population.days) = (Some(500), Some(1));
//! let simulation = Scenario::new(&Config::built_in(), "duel", &population, 1)?.run(&|_| {});
//! assert!(simulation.report.queues[0].overall.matches > 100);
//! # Ok::<(), evenmatch_terms::Fault>(())
//! ```

mod compare;
mod figure;
mod page;
mod population;
mod sample;
mod scenario;
mod sweep;
mod world;

pub use compare::{Comparison, Difference, Verdict};
pub use figure::Figure;
pub use population::{Churn, Habits, Newcomers, Parties, Population, Region, Roles, Skill};
pub use scenario::{Progress, Scenario, Simulation};
pub use sweep::{Sweep, Targets, Trial};
pub use world::Truth;
