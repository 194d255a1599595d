//! Small simulations, each seeded.

#![allow(clippy::unwrap_used)]

mod alerts;
mod conduct;
mod experiments;
mod learning;
mod players;
mod queues;
mod replay;

use evenmatch_config::Config;
use evenmatch_sim::{Population, Scenario, Simulation};

fn config(text: &str) -> Config {
    Config::parse(text, "test").unwrap_or_else(|error| panic!("{error}"))
}

/// The config's queue `q` with this population, both as TOML.
fn scenario(config_text: &str, population: &str, seed: u64) -> Scenario {
    let population = Population::from_toml(population).unwrap_or_else(|fault| panic!("{fault}"));
    Scenario::new(&config(config_text), "q", &population, seed)
        .unwrap_or_else(|fault| panic!("{fault}"))
}

fn simulate(config_text: &str, population: &str) -> Simulation {
    scenario(config_text, population, 1).run(&|_| {})
}
