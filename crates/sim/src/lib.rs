//! The server's own engine on a virtual clock, with synthetic players ([`Scenario`]) or with
//! recorded tickets ([`Replay`]).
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

mod behaviour;
mod compare;
mod figure;
mod game;
mod learn;
mod observer;
mod page;
mod population;
mod random;
mod replay;
mod sample;
mod scenario;
mod service;
mod simulation;
mod sweep;
mod translations;
mod world;

pub use behaviour::{Behaviour, ReadyAnswer};
pub use compare::{Comparison, Difference, Verdict};
pub use figure::Figure;
pub use game::{Game, TeamOutcome};
pub use population::{
    Churn, Conduct, Habits, Newcomers, Observed, ObservedRegion, Parties, Population, Region,
    Results, Roles, Skill,
};
pub use replay::{
    Refusals, Replay, ReplayChange, ReplayComparison, ReplayOptions, ReplayReport, Replayed, Totals,
};
pub use scenario::{Progress, Scenario};
pub use simulation::Simulation;
pub use sweep::{Sweep, Targets, Trial};
pub use world::{SyntheticPlayer, Truth};
