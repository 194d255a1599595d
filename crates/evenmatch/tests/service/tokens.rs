//! How player tokens end, who can make them, and what they can learn.

use std::fs;

use evenmatch_testkit::{Client, Node, Run, eventually, postgres_url};
use serde_json::json;

use crate::story::{BINARY, CONFIG, KEY, Play, locked_node, problem};

fn token(node: &Client, player: &str) -> String {
    node.post("/v1/tokens", json!({ "player": player })).expect(201)["token"]
        .as_str()
        .unwrap()
        .into()
}

fn status(node: &Client, token: &str) -> u16 {
    node.with_key(token).get("/v1/groups").status
}

#[test]
fn no_copy_of_the_store_can_make_tokens_for_the_original() {
    let mut production = locked_node(CONFIG);
    let genuine = token(&production, "ana");
    Run::of(&mut production.command(), "backup backup.db").done();
    Run::of(&mut production.command(), "restore backup.db --database restored.db").done();
    production.stop();
    fs::copy(production.folder().join("evenmatch.db"), production.folder().join("file.db"))
        .unwrap();
    production.resume();

    for (file, key) in
        [("restored.db", "another-key"), ("restored.db", KEY), ("file.db", "another-key")]
    {
        let database = production.folder().join(file);
        let variables =
            [("EVENMATCH_API_KEY", key), ("EVENMATCH_DATABASE", database.to_str().unwrap())];
        let copy = Node::start_with(BINARY, CONFIG, &variables);
        let minted = token(&copy, "ana");
        assert_eq!(
            [status(&copy, &minted), status(&production, &minted)],
            [200, 401],
            "{file} {key}"
        );
    }
    assert_eq!(status(&production, &genuine), 200);
}

fn join_token(node: &Client, game: &str) -> String {
    let issued = node.get(&format!("{game}/join-tokens")).expect(200);
    issued["tokens"][0]["token"].as_str().unwrap().into()
}

#[test]
fn no_copy_of_the_store_can_sign_join_tokens_for_the_original_and_the_key_can_be_rotated() {
    let mut production = locked_node(CONFIG);
    let game = production.duel("ana", "bo");
    let genuine = join_token(&production, &game);
    Run::of(&mut production.command(), "backup backup.db").done();
    production.stop();
    fs::copy(production.folder().join("evenmatch.db"), production.folder().join("file.db"))
        .unwrap();
    production.resume();
    assert!(production.vouches_for(&genuine));

    let start = |file: &str, keys: &[(&str, &str)]| {
        let database = production.folder().join(file);
        let database = [("EVENMATCH_DATABASE", database.to_str().unwrap())];
        Node::start_with(BINARY, CONFIG, &[&database, keys].concat())
    };
    for (file, key) in [("backup.db", KEY), ("file.db", "another-key")] {
        let copy = start(file, &[("EVENMATCH_API_KEY", key)]);
        let minted = join_token(&copy, &game);
        assert!(copy.vouches_for(&minted) && !production.vouches_for(&minted), "{file}");
    }
    let changing_over = [("EVENMATCH_API_KEY", "new"), ("EVENMATCH_OLD_API_KEY", KEY)];
    assert!(start("file.db", &changing_over).vouches_for(&genuine));

    production.post("/v1/tokens/rotate", json!({})).expect(204);
    assert!(!production.vouches_for(&genuine));
    assert!(production.vouches_for(&join_token(&production, &game)));
}

#[test]
fn tokens_outlive_a_change_of_the_api_key_while_the_old_one_is_kept() {
    let mut old = locked_node(CONFIG);
    let (issued, database) = (token(&old, "ana"), old.folder().join("evenmatch.db"));
    old.stop();
    let keys = [
        ("EVENMATCH_API_KEY", "new"),
        ("EVENMATCH_OLD_API_KEY", KEY),
        ("EVENMATCH_DATABASE", database.to_str().unwrap()),
    ];
    assert_eq!(status(&Node::start_with(BINARY, CONFIG, &keys), &issued), 200);
}

#[test]
fn one_players_tokens_can_be_revoked_and_everyones_by_a_new_secret() {
    let shared = postgres_url();
    let database = ("EVENMATCH_DATABASE", shared.as_deref().unwrap_or("evenmatch.db"));
    let start = || Node::start_with(BINARY, CONFIG, &[("EVENMATCH_API_KEY", KEY), database]);
    let (one, second) = (start(), shared.as_ref().map(|_| start()));
    let other = second.as_ref().unwrap_or(&one);
    let [ana, bo] = ["ana", "bo"].map(|player| token(&one, player));

    one.delete("/v1/players/ana/tokens").expect(204);
    let ana_again = token(other, "ana");
    assert!(problem(one.with_key(&ana).get("/v1/groups"), 401).contains("revoked"));
    assert_eq!([&ana, &ana_again, &bo].map(|token| status(other, token)), [401, 200, 200]);

    one.post("/v1/tokens/rotate", json!({})).expect(204);
    assert_eq!([&ana_again, &bo].map(|token| status(&one, token)), [401, 401]);
    eventually("the other node to follow", || (status(other, &bo) == 401).then_some(()));
    assert_eq!(status(&one, &token(other, "bo")), 200);
}

#[test]
fn an_idle_stream_ends_with_its_token_or_key_and_not_with_anothers() {
    let node = locked_node(CONFIG);
    let key = node.post("/v1/keys", json!({ "name": "viewer", "scope": "read-only" })).expect(201);
    let viewer = node.with_key(key["secret"].as_str().unwrap());
    let [anas, bos, viewers] = [node.as_player("ana"), node.as_player("bo"), viewer]
        .map(|client| client.stream("/v1/events?queue=crowd").unwrap());
    node.delete("/v1/players/ana/tokens").expect(204);
    assert_eq!(anas.count(), 0);
    node.delete(&format!("/v1/keys/{}", key["id"].as_str().unwrap())).expect(204);
    assert_eq!(viewers.count(), 0);
    node.join("crowd", "bo").expect(201);
    assert_eq!(bos.take(1).count(), 1);
}

#[test]
fn a_token_is_not_told_the_pull_toward_its_hidden_rating() {
    let node = locked_node(&format!("{CONFIG}\n[ladders.duel]\nplacement.games = 1"));
    for game in 0..4 {
        for player in ["ana".to_owned(), format!("opponent{game}")] {
            let ticket = json!({ "id": format!("t-{player}{game}"), "queue": "duel", "players": [{ "id": player, "rating": 1500 }] });
            node.post("/v1/tickets", ticket).expect(201);
        }
        let path = crate::story::path_of(&node.match_of(&format!("ana{game}")));
        node.report_win(&path, "ana").expect(200);
    }
    let (ana, history) = (node.as_player("ana"), "/v1/ladders/duel/players/ana/history");
    for path in [history, "/v1/events?player=ana&types=match.finished"] {
        assert!(node.get(path).text.contains("pull"), "{path}");
        let seen = ana.get(path).text;
        assert!(seen.contains("\"result\"") && !seen.contains("pull"), "{seen}");
    }
    let newest = &ana.get(history).expect(200)["changes"][0]["rank"];
    assert_eq!(newest["reasons"], json!([{ "cause": "result", "points": newest["points"] }]));
}

#[test]
fn only_an_admin_reads_the_addresses_in_the_config() {
    let allocator = "[allocator]\nkind = 'webhook'\nurl = 'http://127.0.0.1/s3cret'";
    let node = locked_node(&format!("{CONFIG}\n{allocator}"));
    let key =
        node.post("/v1/keys", json!({ "name": "dashboard", "scope": "read-only" })).expect(201);
    let dashboard = node.with_key(key["secret"].as_str().unwrap());
    for path in ["/v1/config", "/v1/configs", "/v1/configs/1"] {
        assert!(node.get(path).text.contains("s3cret"));
        let seen = dashboard.get(path).text;
        assert!(seen.contains("queues.duel") && !seen.contains("s3cret"), "{seen}");
    }
}
