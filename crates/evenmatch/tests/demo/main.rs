//! `evenmatch demo`, run as its reader would run it.

#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "a test that cannot be set up should fail")]

use std::fs;
use std::io::Read;
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use evenmatch_testkit::{Client, eventually};
use serde_json::Value;
use tempfile::TempDir;

/// A demo whose working folder and temporary folder are both `home`.
struct Demo {
    process: Child,
    home: TempDir,
    logs: TempDir,
}

impl Demo {
    fn start(arguments: &[&str]) -> Self {
        let (home, logs) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let mut command = Command::new(env!("CARGO_BIN_EXE_evenmatch"));
        command.arg("demo").args(arguments).current_dir(&home).env("TMPDIR", home.path());
        command.env("EVENMATCH_DATABASE", "mine.db");
        command.stdout(fs::File::create(logs.path().join("out")).unwrap());
        Self { process: command.spawn().unwrap(), home, logs }
    }

    fn printed(&self) -> String {
        fs::read_to_string(self.logs.path().join("out")).unwrap()
    }

    fn client(&self) -> Client {
        eventually("the console's address", || {
            let printed = self.printed();
            let console = printed.lines().find_map(|line| line.strip_prefix("Console: "))?;
            Some(Client::new(console.strip_suffix("/console")?, None))
        })
    }

    fn ends_without_a_trace(&mut self) {
        assert!(eventually("the demo to end", || self.process.try_wait().unwrap()).success());
        assert_eq!(fs::read_dir(&self.home).unwrap().count(), 0);
    }
}

impl Drop for Demo {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Waits until the list at `path` has an item that passes.
fn find(client: &Client, path: &str, list: &str, passes: impl Fn(&Value) -> bool) {
    eventually(path, || {
        client.get(path).expect(200)[list].as_array()?.iter().any(&passes).then_some(())
    });
}

#[test]
fn bots_fill_every_part_of_the_server_until_ctrl_c() {
    let mut demo = Demo::start(&["--port", "0"]);
    let client = demo.client();
    for queue in ["duel", "squads", "moba"] {
        let finished = format!("/v1/matches?queue={queue}&status=finished");
        find(&client, &finished, "matches", |played| played["region"].is_string());
        let leaderboard = format!("/v1/ladders/{queue}/leaderboard");
        find(&client, &leaderboard, "players", |player| player["tier"].is_string());
    }
    find(&client, "/v1/matches?queue=moba", "matches", |played| {
        let team = played["teams"][0]["players"].as_array().unwrap();
        team.iter().any(|seat| seat["party_size"] != 1 && seat["role"].is_string())
    });
    find(&client, "/v1/groups", "groups", |group| group["free_seats"] != 4);
    eventually("a result", || demo.printed().contains("is over").then_some(()));

    let interrupt = format!("kill -INT {}", demo.process.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    demo.ends_without_a_trace();
    assert!(!demo.printed().contains('\x1b'), "a file gets plain lines");
}

/// All four are set up before any bot plays, and none passes with time, except that the experiment
/// ends after an hour.
#[test]
fn it_shows_a_true_smurf_a_stuck_queue_a_dispute_and_a_running_experiment() {
    let demo = Demo::start(&["--port", "0", "--players", "300"]);
    let client = demo.client();
    let smurf = eventually("a smurf's flag", || {
        let printed = demo.printed();
        let (head, _) = printed.split_once(", a true smurf, is flagged")?;
        head.split_whitespace().next_back().map(str::to_owned)
    });
    find(&client, "/v1/ladders/duel/flags", "flags", |flag| {
        flag["kind"] == "smurf" && flag["player"] == smurf
    });
    find(&client, "/v1/disputes", "matches", |disputed| disputed["queue"] == "friendly");
    find(&client, "/v1/experiments", "experiments", |it| it["verdict"] == "running");
    eventually("the stuck queue's cause", || {
        let page = client.get("/console/queue?name=raid").text;
        page.contains("too few players for tank").then_some(())
    });
}

#[test]
fn it_steps_aside_from_a_port_that_is_taken_and_stops_on_time() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let mut demo = Demo::start(&["--port", &port, "--players", "100", "--for", "1s"]);
    assert!(!demo.client().url().ends_with(&format!(":{port}")));
    demo.ends_without_a_trace();
}

#[test]
fn a_closed_pipe_ends_it_quietly_and_without_a_trace() {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_evenmatch"));
    command.args(["demo", "--port", "0", "--players", "100"]).env("TMPDIR", home.path());
    let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    process.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let ended = process.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &*String::from_utf8_lossy(&ended.stderr)), (Some(0), ""));
    assert_eq!(fs::read_dir(&home).unwrap().count(), 0);
}
