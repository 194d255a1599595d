//! Faults of ranks that people met, from the inputs that showed them.

use std::fs;
use std::process::Command;

use evenmatch_testkit::{Node, Run, eventually, shared};
use serde_json::Value;

use crate::desk::{BINARY, column, folder};

/// Serves a case's config, with `more` at its end, and sends its steps. Gives the answers that it
/// marks to be shown.
fn steps(case: &str, more: &str) -> Option<Vec<Value>> {
    let text = fs::read_to_string(shared(&format!("reported/{case}.json"))?).unwrap();
    let case: Value = serde_json::from_str(&text).unwrap();
    let config = [case["config"].as_str().unwrap(), more].concat();
    let (node, mut shown) = (Node::start(BINARY, &config), Vec::new());
    for step in case["steps"].as_array().unwrap() {
        let answer = match step["call"].as_str().unwrap().split_once(' ').unwrap() {
            ("GET", path) => node.get(path).expect(200),
            (_, path) => node.post(path, step["body"].clone()).expect(200),
        };
        if answer["rebuild"].is_object() {
            let path = format!("/v1/ladders/{}", answer["name"].as_str().unwrap());
            eventually("the rebuild", || {
                node.get(&path).expect(200)["rebuild"].is_null().then_some(())
            });
        }
        shown.extend((step["show"] == true).then_some(answer));
    }
    Some(shown)
}

#[test]
fn a_leavers_party_mate_loses_at_least_what_they_would_have() {
    // Cuts that upkeep set between the two groups' games would give them different ranks to start from.
    let Some(shown) = steps("10-leaving-pays-a", "cuts.fixed = true") else { return };
    let loss = |answer: &Value, id: &str| {
        let changes = answer["changes"].as_array().unwrap();
        let own = changes.iter().find(|change| change["id"] == id).unwrap();
        let [before, after] = ["before", "after"].map(|key| own["rating"][key].as_f64().unwrap());
        (before - after, -own["rank"]["points"].as_i64().unwrap())
    };
    let usual = loss(&shown[0], "a2");
    for id in ["b1", "b2"] {
        let (rating, points) = loss(&shown[1], id);
        assert!(
            rating >= usual.0 - 0.5 && points >= usual.1,
            "{id}: {rating}, {points} against {usual:?}"
        );
    }
}

#[test]
fn late_results_count_in_the_order_of_their_times_after_a_rebuild() {
    let Some(shown) = steps("12-late-result-a", "") else { return };
    assert_eq!((&shown[0], &shown[1]["streak"]), (&shown[1], &Value::from(-1)));
}

#[test]
fn with_decay_a_player_who_has_been_idle_for_months_is_not_first() {
    let Some(history) = shared("reported/13-leaderboard-a.csv") else { return };
    let folder = folder(&[]);
    let mut command = folder.command();
    command.arg("rate").arg(&history).arg("--config").arg(history.with_extension("toml"));
    let rated = Run::of(&mut command, "--ladder club --json").done().json();
    assert_eq!(column(&rated, "id")[0], "ash");
    assert_eq!(rated["players"][0]["position"], 1);
}

#[test]
fn an_account_that_has_beaten_only_throwaways_is_not_first() {
    let Some(script) = shared("reported/16-fresh-accounts-a.py") else { return };
    let history = Command::new("python3").arg(script).output().unwrap().stdout;
    let rated = Run::fed(&mut folder(&[]).command(), "rate - --json", history).done().json();
    let players = rated["players"].as_array().unwrap();
    let place = players.iter().position(|player| player["id"] == "farmer").unwrap();
    assert!(place > 0 && players[place]["position"].as_u64() > Some(20), "{}", players[place]);
}
