//! A forgotten option or a wrong clock loses nothing.

use std::fs;
use std::path::Path;

use evenmatch_testkit::{Node, Run, eventually};
use serde_json::{Value, json};

use crate::loose_clock::{node_with_a_loose_clock, set_clock_error};
use crate::story::{BINARY, CONFIG, Play, open_node};

const YEAR: i64 = 365 * 86_400;
const SEASONS: &str = "[ladders.duel]\nmodel = 'elo'\nseason.length = '90d'";

fn play(node: &Node, first: &str, second: &str) {
    node.report_win(&node.duel(first, second), first).expect(200);
}

/// What a retention run, a new season or a new model would change.
fn lasting(node: &Node) -> [Value; 3] {
    let paths =
        ["/v1/events?limit=5", "/v1/ladders/duel/seasons", "/v1/ladders/duel/players/ana/history"];
    let [mut page, seasons, history] = paths.map(|path| node.get(path).expect(200));
    [page["events"].take(), seasons, history]
}

/// Waits until the background jobs have had several turns, which takes a ticket's timeout.
fn let_jobs_run(node: &Node, player: &str) {
    node.join("brief", player).expect(201);
    let ticket = node.get(&format!("/v1/tickets/t-{player}?wait=60s")).expect(200);
    assert_eq!(ticket["status"], "expired");
}

fn config() -> String {
    format!("{CONFIG}\n[queues.brief]\ntimeout = '2500ms'\n{SEASONS}")
}

#[test]
fn a_start_without_a_config_keeps_the_stored_one() {
    let mut first = open_node(&config());
    play(&first, "ana", "bo");
    let before = lasting(&first);
    first.stop();

    let second = without_a_config(&first.folder().join("evenmatch.db"));
    assert_eq!(second.get("/v1/configs").expect(200)["configs"][0]["source"], config());
    let_jobs_run(&second, "cy");
    assert_eq!(lasting(&second), before);
}

#[test]
fn the_built_in_config_leaves_an_imported_ladder_its_settings() {
    let mut first = open_node(&config());
    first.stop();
    fs::write(first.folder().join("games.csv"), "match,team,player,rank\n1,a,ana,1\n1,b,bo,2\n")
        .unwrap();
    Run::of(&mut first.command(), "import games.csv --ladder duel --database imported.db").done();

    let second = without_a_config(&first.folder().join("imported.db"));
    assert!(second.get("/v1/configs/1").text.contains("queues.duel"));
    second.report_win(&second.duel("cy", "di"), "cy").expect(200);
    assert_eq!(second.get("/v1/ladders/duel").expect(200)["model"], "elo");
}

#[test]
fn a_stopped_store_is_one_whole_file_that_only_its_owner_can_read() {
    use std::os::unix::fs::PermissionsExt;
    let mut node = open_node(CONFIG);
    play(&node, "ana", "bo");
    assert!(node.stop().success());
    let folder = node.folder();
    fs::write(folder.join("games.csv"), "match,team,player,rank\n1,a,ana,1\n1,b,bo,2\n").unwrap();
    Run::of(&mut node.command(), "import games.csv --ladder duel --database imported.db").done();
    for file in ["evenmatch.db", "imported.db"] {
        assert!(!folder.join(format!("{file}-wal")).exists(), "{file}");
        assert_eq!(fs::metadata(folder.join(file)).unwrap().permissions().mode() & 0o777, 0o600);
        let copy = folder.join(format!("copy-of-{file}"));
        fs::copy(folder.join(file), &copy).unwrap();
        let other =
            Node::start_with(BINARY, CONFIG, &[("EVENMATCH_DATABASE", copy.to_str().unwrap())]);
        assert_eq!(other.get("/v1/ladders/duel/players/ana").expect(200)["games"], 1);
    }
}

fn without_a_config(database: &Path) -> Node {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/service/no-config.sh");
    Node::start_with(
        script,
        "",
        &[("BINARY", BINARY), ("EVENMATCH_DATABASE", database.to_str().unwrap())],
    )
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it moves the clock with LD_PRELOAD")]
fn a_clock_that_jumps_a_year_ahead_for_a_while_ends_and_deletes_nothing() {
    let node = node_with_a_loose_clock(&config());
    play(&node, "ana", "bo");
    let before = lasting(&node);
    set_clock_error(&node, YEAR);
    let_jobs_run(&node, "cy");
    set_clock_error(&node, 0);
    assert_eq!(lasting(&node), before);
    assert!(node.log().contains("the clock jumped"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it moves the clock with LD_PRELOAD")]
fn a_clock_that_is_a_year_ahead_at_the_start_ends_and_deletes_nothing() {
    let mut node = node_with_a_loose_clock(&config());
    play(&node, "ana", "bo");
    let before = lasting(&node);
    node.stop();
    set_clock_error(&node, YEAR);
    node.resume();
    let_jobs_run(&node, "cy");
    set_clock_error(&node, 0);
    assert_eq!(lasting(&node), before);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it moves the clock with LD_PRELOAD")]
fn forecasts_go_on_after_the_clock_steps_back() {
    let node = node_with_a_loose_clock(&config());
    // A queue's first tick ends with a forecast, so there has been one by its second match.
    play(&node, "cy", "di");
    play(&node, "ed", "flo");
    set_clock_error(&node, -YEAR);
    (0..20).for_each(|pair| play(&node, &format!("a{pair}"), &format!("b{pair}")));
    node.put("/v1/queues/duel/state", json!({ "state": "paused" })).expect(200);
    node.join("duel", "ana").expect(201);
    eventually("a forecast", || {
        node.get("/v1/tickets/t-ana").expect(200)["estimated_wait"].as_f64()
    });
}
