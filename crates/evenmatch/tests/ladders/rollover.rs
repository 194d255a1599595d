//! A season that turns under a running server.

use std::collections::BTreeSet;

use evenmatch_testkit::{Node, eventually, postgres_url};
use serde_json::json;

use crate::desk::{BINARY, CONFIG, Club, club, column, node};

const CROWD: u32 = 4000;

/// A server that was killed during a rollover, unless the rollover was over by then.
fn killed_halfway(database: &str) -> Option<Node> {
    let mut node = Node::start_with(BINARY, CONFIG, &[("EVENMATCH_DATABASE", database)]);
    node.seed((0..CROWD).map(|n| (format!("p{n}"), n)));
    node.post(&club("/seasons/1/end"), json!({})).expect(200);
    node.kill();
    let listed = node.command().args(["leaderboard", "--ladder", "club", "--csv"]).output();
    let refusal = String::from_utf8(listed.unwrap().stderr).unwrap();
    refusal.contains("carrying its players").then_some(node)
}

#[test]
fn a_rollover_that_is_killed_halfway_finishes_after_a_restart() {
    let new_stores: [fn() -> Option<String>; 2] = [|| Some("evenmatch.db".into()), postgres_url];
    for new_store in new_stores {
        let mut attempts = std::iter::from_fn(new_store).take(10).peekable();
        if attempts.peek().is_none() {
            continue;
        }
        let mut node = attempts.find_map(|database| killed_halfway(&database)).unwrap();
        node.resume();
        node.post(&club("/seasons/1/end"), json!({})).expect(200);
        eventually("the rollover", || {
            (node.get(&club("")).json()["settling"] == false).then_some(())
        });

        let told = node.events("ladder.season_ended");
        let players: BTreeSet<_> = told.iter().map(|event| event["player"].as_str()).collect();
        assert_eq!([told.len(), players.len()], [CROWD as usize; 2]);
        assert_eq!(node.events("ladder.season_opened").len(), 1);
        let csv = node.get(&club("/leaderboard.csv")).text;
        let ratings = csv.lines().skip(1).map(|row| row.split(',').nth(5).unwrap().to_owned());
        assert!(
            ratings.eq((0..CROWD).rev().map(|old| format!("{:.1}", 0.75 * f64::from(old) + 375.0)))
        );
    }
}

#[test]
fn a_leaderboard_that_is_read_during_a_rollover_has_everyone() {
    let node = node("");
    node.seed((0..1000).map(|n| (format!("p{n}"), n)));
    node.post(&club("/seasons/1/end"), json!({})).expect(200);
    let top = eventually("a leaderboard", || {
        let answer = node.get(&club("/leaderboard?limit=1"));
        (answer.status != 503).then(|| answer.expect(200))
    });
    assert_eq!(column(&top, "id"), json!(["p999"]));
}

#[test]
fn a_ticket_from_one_season_is_matched_and_counted_in_the_next() {
    let node = node("");
    node.seed([("ana", 1500), ("bo", 1500)]);
    node.join("ana").expect(201);
    node.post(&club("/seasons/1/end"), json!({})).expect(200);
    node.join("bo").expect(201);
    let game = node.get("/v1/tickets/ana?wait=60s").expect(200)["match"]["id"].clone();
    // The match itself straddles a second rollover.
    node.post(&club("/seasons/2/end"), json!({})).expect(200);
    node.post(
        &format!("/v1/matches/{}/result", game.as_str().unwrap()),
        json!({ "ranks": [1, 2] }),
    )
    .expect(200);
    let wins = |season| {
        column(&node.get(&club(&format!("/leaderboard?season={season}"))).expect(200), "wins")
    };
    assert_eq!([1, 2, 3].map(wins), [json!([0, 0]), json!([0, 0]), json!([1, 0])]);
}

#[test]
fn the_schedule_ends_a_season_with_no_command() {
    let node = node("season.length = '1s'");
    let ended = eventually("a season to end", || {
        let seasons = node.get(&club("/seasons")).expect(200)["seasons"].clone();
        seasons[1].is_object().then_some(seasons)
    });
    assert_eq!(ended[0]["ended"], ended[1]["opened"]);
}
