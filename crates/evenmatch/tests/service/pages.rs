//! Every list comes in pages that are bounded in bytes, and that together hold all of it.

use evenmatch_testkit::Client;
use serde_json::{Value, json};

use crate::story::{CONFIG, Play, open_node, path_of};

/// A page ends with the item that takes it past 1 MiB.
const LARGEST_PAGE: usize = 1_400_000;

/// One field of each item of a list, which must take several pages.
#[track_caller]
fn read_all(node: &Client, path: &str, cursor: &str, (list, field): (&str, &str)) -> Vec<Value> {
    let (mut all, mut query) = (Vec::new(), String::new());
    loop {
        let reply = node.get(&format!("{path}limit=1000{query}"));
        assert!(reply.text.len() < LARGEST_PAGE, "{path}: {} bytes", reply.text.len());
        let page = reply.expect(200);
        all.extend(page[list].as_array().unwrap().iter().map(|item| item[field].clone()));
        if page["next"].is_null() {
            assert_ne!(query, "", "{path} fits in one page");
            return all;
        }
        query = format!("&{cursor}={}", page["next"].to_string().trim_matches('"'));
    }
}

#[test]
fn large_matches_come_in_several_pages() {
    let node = open_node(CONFIG);
    let list: Vec<_> = (0..100).map(|number| format!("{number:0100}")).collect();
    let attributes = Value::from_iter((0..6).map(|number| (format!("list{number}"), json!(list))));
    let play = |game| {
        for player in ["ana".to_owned(), format!("opponent{game}")] {
            let players = json!([{ "id": player, "attributes": attributes }]);
            let id = format!("t-{player}{game}");
            node.post("/v1/tickets", json!({ "id": id, "queue": "duel", "players": players }))
                .expect(201);
        }
        node.match_of(&format!("ana{game}"))["id"].take()
    };
    let mut played: Vec<Value> = (0..14).map(play).collect();
    played.reverse();
    for path in ["/v1/matches?", "/v1/matches?player=ana&"] {
        assert_eq!(read_all(&node, path, "before", ("matches", "id")), played);
    }
    let events = node.get("/v1/events");
    assert!((500_000..LARGEST_PAGE).contains(&events.text.len()), "{}", events.text.len());
}

#[test]
fn a_players_matches_are_those_in_which_they_have_a_seat() {
    let node = open_node(CONFIG);
    let (finished, running) = (node.duel("ana", "bo"), node.duel("cy", "di"));
    node.report_win(&finished, "ana").expect(200);
    node.post(&format!("{running}/abort"), json!({ "reason": "ask ana", "requeue": false }))
        .expect(200);
    let listed = |query: &str| {
        let page = node.get(&format!("/v1/matches?{query}")).expect(200);
        Vec::from_iter(page["matches"].as_array().unwrap().iter().map(path_of))
    };
    assert_eq!(listed("player=ana"), [finished.as_str()]);
    assert_eq!(listed("player=ana&queue=duel&status=finished"), [finished]);
    for query in ["player=ana&status=ready", "player=ana&queue=crowd", "player=nobody"] {
        assert_eq!(listed(query), [""; 0], "{query}");
    }
}

#[test]
fn large_configs_come_in_several_pages() {
    let node = open_node(CONFIG);
    for number in 0..6 {
        let source = format!("{CONFIG}\n[queues.new{number}]\n# {}", "x".repeat(300_000));
        node.put("/v1/config", json!({ "source": source })).expect(200);
    }
    let versions = read_all(&node, "/v1/configs?", "before", ("configs", "version"));
    assert_eq!(versions, [7, 6, 5, 4, 3, 2, 1]);
}

#[test]
fn long_reasons_come_in_several_pages() {
    let node = open_node(CONFIG);
    node.report_win(&node.duel("ana", "bo"), "ana").expect(200);
    let adjustment = json!({ "points": 1, "reason": "🙂".repeat(1000) });
    for _ in 0..300 {
        node.post("/v1/ladders/duel/players/ana/adjust", adjustment.clone()).expect(200);
    }
    for (path, list) in [("/v1/audit?", "entries"), ("/v1/ladders/duel/acts?", "acts")] {
        assert_eq!(read_all(&node, path, "before", (list, "number")).len(), 300, "{path}");
    }
}

#[test]
fn players_with_many_characters_come_in_several_pages_of_the_leaderboard() {
    let node = open_node(CONFIG);
    for character in 0..100 {
        let team = |rank: u32| {
            let seat = |seat| json!({ "id": format!("p{rank}-{seat}"), "character": format!("{character:0128}") });
            json!({ "rank": rank, "players": Value::from_iter((0..40).map(seat)) })
        };
        node.post("/v1/ladders/duel/results", json!({ "teams": [team(1), team(2)] })).expect(200);
    }
    let path = "/v1/ladders/duel/leaderboard?";
    assert_eq!(read_all(&node, path, "after", ("players", "id")).len(), 80);
}
