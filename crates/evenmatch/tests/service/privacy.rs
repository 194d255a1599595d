//! Exporting and erasing one player.

use std::fs;

use evenmatch_testkit::{Client, Node, Run, postgres_url};
use serde_json::{Value, json};

use crate::story::{BINARY, CONFIG, Play, open_node, path_of, problem};

/// An id of two words, so that an index of words cannot keep a part of it unseen.
const ID: &str = "qzxforget-qzxme";
const TRACE: &str = "qzx";
const MODES: &str = "[queues.modes]\nteam_size = 50\nattributes = [{ name = 'mode' }]";

fn erase(node: &Client, player: &str) {
    node.delete(&format!("/v1/players/{player}")).expect(204);
}

fn queue(node: &Client, id: &str, queue: &str, players: Value) -> Value {
    node.post("/v1/tickets", json!({ "id": id, "queue": queue, "players": players })).expect(201)
}

/// Puts the id in every place that takes a player or text, beside others whose ids have `other`.
fn plant(node: &Client) {
    let text = format!("ask {ID}'s friend (other-bo)");
    let post = |path: &str, body: Value| {
        let reply = node.post(path, body);
        assert!(reply.status < 300, "{path}: {}", reply.text);
    };
    node.report_win(&node.duel(ID, "other-bo"), ID).expect(200);
    let party = json!([
        { "id": "other-cy", "attributes": { "mode": "fast" } },
        { "id": ID, "attributes": { "mode": "fast", "clan": text }, "avoid": ["other-bo"] },
    ]);
    queue(node, &format!("{ID}+other-cy"), "modes", party);
    let grudge = json!([{ "id": "other-di", "avoid": [ID], "attributes": { "rivals": [text] } }]);
    queue(node, "t-other-di", "crowd", grudge);
    let aborted = node.duel("other-ed", "other-fay");
    post(&format!("{aborted}/abort"), json!({ "reason": text, "requeue": false }));

    let seat = |id: &str| json!([{ "id": id, "party": text, "stats": { "kills": 3 } }]);
    for (first, second) in [("other-gus", "other-hal"), (ID, "other-hal")] {
        let teams = json!([
            { "name": text, "rank": 1, "players": seat(first) },
            { "rank": 2, "players": [{ "id": second, "stats": { "kills": 777 } }] },
        ]);
        post(
            "/v1/ladders/duel/results",
            json!({ "id": format!("{first} v {second}"), "teams": teams }),
        );
    }
    post(&format!("/v1/ladders/duel/results/{ID}%20v%20other-hal/void"), json!({ "reason": text }));
    for player in ["other-bo", ID] {
        let adjustment = json!({ "points": 5, "reason": text });
        post(&format!("/v1/ladders/duel/players/{player}/adjust"), adjustment);
    }

    let group = |id: &str, leader: &str| {
        let leader = json!({ "id": leader, "note": text });
        let mut post = json!({ "id": id, "activity": "raid", "title": text, "leader": leader });
        post["size"] = 5.into();
        post
    };
    post("/v1/groups", group("theirs", "other-ivy"));
    post("/v1/groups", group("joined", "other-jo"));
    post("/v1/groups", group(&format!("{ID}-raid"), ID));
    post("/v1/groups/joined/apply", json!({ "player": { "id": ID, "note": text } }));
    post("/v1/groups/joined/accept", json!({ "player": ID }));
    post("/v1/groups/joined/apply", json!({ "player": { "id": "other-kim" } }));
    post(&format!("/v1/groups/{ID}-raid/invite"), json!({ "player": "other-lu" }));
}

#[track_caller]
fn assert_no_file_has_a_trace(node: &Node) {
    let files = fs::read_dir(node.folder()).unwrap().map(|entry| entry.unwrap().path());
    let mut has_data = false;
    for file in files {
        let bytes = fs::read(&file).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        if let Some(at) = text.find(TRACE) {
            let around: String =
                text[text[..at].rfind('\0').unwrap_or(0)..].chars().take(2000).collect();
            panic!("{} has {around:?}", file.display());
        }
        has_data |= text.contains("other-hal");
    }
    assert!(has_data);
}

#[test]
fn an_erased_id_is_in_no_answer_table_or_file_and_the_others_play_on() {
    for database in ["evenmatch.db".to_owned()].into_iter().chain(postgres_url()) {
        let config = format!("{CONFIG}\n{MODES}");
        let mut node = Node::start_with(BINARY, &config, &[("EVENMATCH_DATABASE", &database)]);
        plant(&node);
        let bo = node.get("/v1/ladders/duel/players/other-bo").expect(200);

        erase(&node, ID);
        for path in [
            "/v1/events",
            "/v1/export/events",
            "/v1/export/tickets",
            "/v1/matches",
            "/v1/groups",
            "/v1/tickets/t-other-di",
            "/v1/tickets/t-other-ed",
            "/v1/players/other-cy",
            "/v1/ladders/duel/acts",
            "/v1/ladders/duel/leaderboard",
        ] {
            let reply = node.get(path);
            assert!(reply.status == 200 && !reply.text.contains(TRACE), "{path}: {}", reply.text);
        }
        let title = node.get("/v1/groups/theirs").expect(200)["title"].take();
        assert_eq!(title, "ask erased-1's friend (other-bo)");
        problem(node.get(&format!("/v1/players/{ID}/export")), 404);
        let after = node.get("/v1/ladders/duel/players/other-bo").expect(200);
        assert_eq!((&after["rating"], &after["games"]), (&bo["rating"], &bo["games"]));
        node.join("crowd", "other-cy").expect(201);

        // A backup has every table, of either engine.
        Run::of(&mut node.command(), "backup backup.db").done();
        assert_no_file_has_a_trace(&node);
        erase(&node, ID);
        assert!(node.stop().success());
        assert_no_file_has_a_trace(&node);
    }
}

#[test]
fn export_and_erasure_cover_an_id_that_was_merged_into_the_player() {
    let node = open_node(CONFIG);
    let (old, new) = ("qzxold", "qzxnew");
    node.report_win(&node.duel(old, "other-hal"), old).expect(200);
    node.report_win(&node.duel(new, "other-bo"), new).expect(200);
    node.put(&format!("/v1/players/{old}/name"), json!({ "display_name": "qzx Name" })).expect(200);
    let token = node.as_player(old);
    node.post(&format!("/v1/players/{old}/merge"), json!({ "into": new })).expect(200);

    let export = node.get(&format!("/v1/players/{new}/export")).expect(200);
    let merged = &export["merged"][0];
    assert_eq!([&merged["id"], &merged["display_name"]], [old, "qzx Name"]);
    assert_eq!(merged["matches"][0]["players"][0]["id"], old);
    assert!(!export.to_string().contains("other-"), "{export}");

    erase(&node, new);
    problem(token.get("/v1/groups"), 401);
    assert_no_file_has_a_trace(&node);
}

#[test]
fn erasure_ends_the_players_tokens() {
    let node = open_node(CONFIG);
    let ana = node.as_player("ana");
    ana.join("crowd", "ana").expect(201);
    erase(&node, "ana");
    problem(ana.get("/v1/groups"), 401);
}

#[test]
fn exported_tickets_still_replay_after_an_erasure() {
    let node = open_node(&format!("{CONFIG}\n{MODES}"));
    plant(&node);
    erase(&node, ID);
    let trace = node.get("/v1/export/tickets").text;
    fs::write(node.folder().join("trace.jsonl"), &trace).unwrap();
    let replay = Run::of(&mut node.command(), "replay trace.jsonl").done();
    assert!(replay.out.contains("erased-1") && !trace.contains(TRACE), "{}", replay.out);
    let report = Run::of(&mut node.command(), "replay trace.jsonl --report --json").done().json();
    assert_eq!(report["refused"]["tickets"], 0, "{report}");
}

#[test]
fn an_export_has_all_of_the_players_own_and_names_nobody_else() {
    let node = open_node(&format!("{CONFIG}\n{MODES}"));
    plant(&node);
    let reply = node.get(&format!("/v1/players/{ID}/export"));
    let export = reply.expect(200);
    let counts = ["tickets", "matches", "ladders", "groups"]
        .map(|list| export[list].as_array().unwrap().len());
    assert_eq!(counts, [2, 1, 1, 2]);
    assert_eq!(
        (&export["matches"][0]["players"][0]["id"], &export["matches"][0]["rank"]),
        (&json!(ID), &json!(1))
    );
    assert_eq!(export["ladders"][0]["acts"][0]["reason"], format!("ask {ID}'s friend ((someone))"));
    assert!(
        !reply.text.contains("other-") && !reply.text.contains("\"kills\":777"),
        "{}",
        reply.text
    );
}

#[test]
fn a_player_whose_id_is_one_of_our_own_words_is_erased_without_harm() {
    for id in ["1", "duel", "ready", "match"] {
        let node = open_node(CONFIG);
        let path = node.duel(id, "bo");
        node.report_win(&path, id).expect(200);
        erase(&node, id);
        let game = node.get(&path).expect(200);
        assert_eq!((path_of(&game), &game["queue"]), (path, &json!("duel")));
        assert!(game.to_string().contains("erased-1"));
        assert_eq!(
            node.get("/v1/events?types=match.ready").expect(200)["events"][0]["match"]["status"],
            "ready"
        );
    }
}

#[test]
fn a_result_that_was_named_after_an_erased_player_is_not_rated_twice() {
    let node = open_node(CONFIG);
    let team = |rank: u32, id: &str| json!({ "rank": rank, "players": [{ "id": id }] });
    let teams = json!([team(1, "ana"), team(2, "bo")]);
    let report =
        || node.post("/v1/ladders/duel/results", json!({ "id": "ana-bo", "teams": teams }));
    report().expect(200);
    erase(&node, "ana");
    assert_eq!(report().expect(200)["repeated"], true);
    let history = json!({ "matches": [{ "id": "ana-bo", "result": { "teams": teams } }] });
    node.post("/v1/ladders/duel/imports/matches", history).expect(200);
    assert_eq!(node.get("/v1/ladders/duel/players/bo").expect(200)["games"], 1);
}

#[test]
fn erasure_waits_for_every_live_match_even_an_older_one_that_the_player_left() {
    let node = open_node(CONFIG);
    let older = node.duel("ana", "bo");
    queue(&node, "t-again", "duel", json!([{ "id": "ana" }]));
    node.join("duel", "cy").expect(201);
    node.report_win(&path_of(&node.match_of("cy")), "cy").expect(200);
    assert!(problem(node.delete("/v1/players/ana"), 409).contains("finish or abort it first"));
    node.post(&format!("{older}/leave"), json!({ "players": ["ana"] })).expect(200);
    problem(node.delete("/v1/players/ana"), 409);
    node.report_win(&older, "bo").expect(200);
    erase(&node, "ana");
}

#[test]
fn a_suspension_outlives_erasure_until_it_is_lifted() {
    for database in ["evenmatch.db".to_owned()].into_iter().chain(postgres_url()) {
        let node = Node::start_with(BINARY, CONFIG, &[("EVENMATCH_DATABASE", &database)]);
        let player = format!("/v1/ladders/duel/players/{ID}");
        node.post(&format!("{player}/suspend"), json!({ "reason": "cheating" })).expect(200);
        erase(&node, ID);
        assert!(problem(node.join("duel", ID), 403).contains("suspended"));
        let export = node.get(&format!("/v1/players/{ID}/export")).expect(200);
        assert_eq!(export["suspended_from"], json!(["duel"]));
        node.join("duel", "ana").expect(201);
        node.post(&format!("{player}/reinstate"), json!({})).expect(200);
        node.join("duel", ID).expect(201);
    }
}

#[test]
fn an_erased_player_is_no_longer_a_stored_opponent() {
    let node = open_node(
        "[queues.duel]\ntick = '50ms'\npolicy = 'eager'\nasynchronous = { after = '0s' }",
    );
    let join = |player: &str, rating: u32| {
        queue(&node, &format!("t-{player}"), "duel", json!([{ "id": player, "rating": rating }]));
    };
    join(ID, 1500);
    join("bo", 1700);
    node.report_win(&path_of(&node.match_of("bo")), "bo").expect(200);
    // Both are stored now, and each newcomer gets the nearest.
    join("ana", 1400);
    assert!(node.match_of("ana").to_string().contains(ID));
    erase(&node, ID);
    join("cy", 1500);
    assert!(node.match_of("cy").to_string().contains("ana"));
    assert!(!node.get("/v1/matches").text.contains(TRACE));
}

#[test]
fn a_tokens_page_of_events_passes_over_everyone_elses_in_one_step() {
    let node = open_node(CONFIG);
    node.join("crowd", "ana").expect(201);
    for number in 0..600 {
        let cost = json!({ "cost": number });
        node.put("/v1/regions/seoul", cost).expect(200);
    }
    node.delete("/v1/tickets/t-ana").expect(200);
    let page = node.as_player("ana").get("/v1/events").expect(200);
    let types: Vec<_> = page["events"].as_array().unwrap().iter().map(|e| &e["type"]).collect();
    assert_eq!(types, ["ticket.queued", "ticket.cancelled"]);
}
