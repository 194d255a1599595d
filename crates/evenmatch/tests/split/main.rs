//! Custom games, through the command and over HTTP.

#![allow(clippy::unwrap_used)]

mod command;
mod groups;
mod http;
mod known_optima;
mod sheets;

use std::process::Command;

use evenmatch_testkit::Run;
use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_evenmatch");
const ROSTERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/split/rosters");

/// Runs `split` in the folder of rosters, with this on standard input.
fn split(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    Run::fed(Command::new(BINARY).env_clear().current_dir(ROSTERS).arg("split"), arguments, input)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// Each team's names, with both the teams and their players in order.
fn teammates(answer: &Value) -> Vec<Vec<&str>> {
    let mut teams: Vec<Vec<&str>> = items(&answer["teams"])
        .map(|team| items(&team["players"]).map(|seat| seat["name"].as_str().unwrap()).collect())
        .collect();
    teams.iter_mut().for_each(|team| team.sort_unstable());
    teams.sort();
    teams
}
