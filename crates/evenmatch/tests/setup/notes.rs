use evenmatch_testkit::{Node, Run};
use serde_json::json;

use super::{BINARY, folder};

const OLD: &str = "[queues.duel]\ntimeout = '5m'";
const NEW: &str = "[queues.duel]\ntimeout = '90s'\ntick = '2s'";
const NOTES: &str =
    "## Queue: duel\n\n- Longest time in the queue: now 90 seconds (was 5 minutes).\n";

#[test]
fn two_files_are_compared_without_a_store() {
    let folder = folder(&[("old.toml", OLD), ("new.toml", NEW)]);
    let run = folder.run("patch-notes old.toml new.toml");
    assert!(run.out == NOTES && run.err.contains("queues.duel.tick"), "{}{}", run.out, run.err);
    let korean = folder.run("patch-notes old.toml new.toml --lang ko --json").json();
    assert_eq!(korean["sections"][0]["title"], "대기열: duel");

    folder.run("patch-notes new.toml").fails(2, "<NEW>");
    folder.run("patch-notes 1 2").fails(1, "evenmatch.db");
    assert!(!folder.path().join("evenmatch.db").exists());
}

#[test]
fn the_versions_of_a_running_service_are_compared() {
    let node = Node::start(BINARY, OLD);
    let run = |arguments| Run::of(&mut node.command(), arguments);
    run("patch-notes").fails(1, "only one version");
    node.write_config(NEW);
    assert_eq!(run("patch-notes latest evenmatch.toml").done().out, NOTES);

    assert_eq!(node.post("/v1/reload", json!({})).status, 200);
    assert_eq!(run("patch-notes").done().out, NOTES);
    assert_eq!(run("patch-notes 1 2").done().out, NOTES);
    run("patch-notes 1 3").fails(1, "there is no config version 3");
}
