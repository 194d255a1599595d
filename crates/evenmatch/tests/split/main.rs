//! Custom games, through the command and over HTTP.

#![allow(clippy::unwrap_used)]

mod command;
mod http;
mod known_optima;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_evenmatch");
const ROSTERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/split/rosters");

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    fn json(&self) -> Value {
        assert_eq!(self.status, 0, "{}", self.err);
        serde_json::from_str(&self.out).unwrap()
    }
}

/// Runs `split` in the folder of rosters, with this on standard input.
fn split(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let mut command = Command::new(BINARY);
    command.current_dir(ROSTERS).arg("split").args(arguments.split(' '));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A run that is refused at once may not read its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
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
