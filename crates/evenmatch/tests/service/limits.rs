//! Limits on size, rate, pool and connections.

use std::net::TcpStream;

use evenmatch_testkit::{Client, Node, eventually};
use serde_json::{Value, json};

use crate::story::{BINARY, CONFIG, KEY, Play, locked_node, open_node, problem};

#[test]
fn a_body_over_the_limit_gets_413() {
    let node = open_node(CONFIG);
    let detail = problem(node.post("/v1/tickets", json!({ "id": "x".repeat(3 << 20) })), 413);
    assert!(detail.contains("server.max_body_bytes"));
}

#[test]
fn one_players_flood_gets_429_and_another_player_is_served() {
    let node = open_node(&format!("{CONFIG}\n[server]\nplayer_requests_per_second = 1"));
    let ana = node.as_player("ana");
    let refused = eventually("a refusal", || {
        Some(ana.get("/v1/players/ana")).filter(|reply| reply.status != 200)
    });
    assert_eq!(refused.header("retry-after"), "1");
    problem(refused, 429);
    node.as_player("bo").get("/v1/players/bo").expect(200);
}

#[test]
fn a_full_queue_gets_503() {
    let node = open_node(
        "[queues.crowd]\nteam_size = 2\nmax_tickets = 4\ntick = \"60s\"\npolicy = \"eager\"",
    );
    node.put("/v1/queues/crowd/state", json!({ "state": "paused" })).expect(200);
    for player in ["a", "b", "c", "d"] {
        node.join("crowd", player).expect(201);
    }
    let refused = node.join("crowd", "e");
    assert_eq!(refused.header("retry-after"), "1");
    assert!(problem(refused, 503).contains("is full"));
}

fn connect(node: &Client) -> TcpStream {
    TcpStream::connect(node.url().trim_start_matches("http://")).unwrap()
}

/// A client with no connection open yet.
fn newcomer(node: &Client, secret: Option<&str>) -> Client {
    Client::new(node.url(), secret)
}

const MANY_REQUESTS: &str = "[server]\nplayer_requests_per_second = 1000";

#[test]
fn a_player_has_16_streams_and_long_polls_and_can_still_queue() {
    let node = open_node(&format!("{CONFIG}\n{MANY_REQUESTS}"));
    let (ana, bo) = (node.as_player("ana"), node.as_player("bo"));
    let mut streams: Vec<_> = (0..16).map(|_| ana.lines("/v1/events").unwrap()).collect();
    assert!(problem(ana.get("/v1/events?wait=1s"), 429).contains("16 streams"));
    ana.post("/v1/tickets", json!({ "queue": "duel", "players": [{ "id": "ana" }] })).expect(201);
    assert!(bo.lines("/v1/events").is_ok());
    streams.pop();
    eventually("room", || ana.lines("/v1/events").ok());
}

#[test]
fn keys_and_probes_get_in_while_tokens_hold_all_that_they_can() {
    let node = locked_node(&format!("{CONFIG}\n{MANY_REQUESTS}\nmax_connections = 20"));
    let players = ["ana", "bo", "cy"].map(|player| node.as_player(player));
    let tries = players.iter().flat_map(|player| (0..10).map(|_| player.lines("/v1/events")));
    let streams: Vec<_> = tries.flatten().collect();
    newcomer(&node, None).get("/readyz").expect(200);
    newcomer(&node, Some(KEY)).join("duel", "di").expect(201);
    assert_eq!(streams.len(), 18);
}

#[test]
fn idle_connections_make_room_for_a_player() {
    let node = open_node(&format!("{CONFIG}\n[server]\nmax_connections = 10"));
    let token = node.post("/v1/tokens", json!({ "player": "ana" })).expect(201)["token"].take();
    let _held: Vec<_> = (0..30).map(|_| connect(&node)).collect();
    newcomer(&node, token.as_str()).get("/v1/players/ana").expect(200);
}

#[test]
fn a_players_33rd_connection_is_not_kept_open() {
    let node = open_node(&format!("{CONFIG}\n{MANY_REQUESTS}"));
    let token = node.post("/v1/tokens", json!({ "player": "ana" })).expect(201)["token"].take();
    let clients: Vec<_> = (0..34).map(|_| newcomer(&node, token.as_str())).collect();
    let is_kept = |client: &&Client| client.get("/v1/groups").header("connection") != "close";
    assert_eq!(clients.iter().filter(is_kept).count(), 32);
}

#[test]
fn with_every_connection_in_use_one_more_gets_503_unless_it_is_a_probe() {
    let node = open_node(&format!("{CONFIG}\n[server]\nmax_connections = 2"));
    let held = [(); 2].map(|()| newcomer(&node, None).lines("/v1/events").unwrap());
    let refused = newcomer(&node, None).get("/v1/queues");
    assert_eq!(refused.header("retry-after"), "1");
    assert!(problem(refused, 503).contains("too many connections"));
    newcomer(&node, None).get("/healthz").expect(200);
    drop(held);
    eventually("room", || (node.get("/v1/queues").status == 200).then_some(()));
}

#[test]
fn the_limit_on_open_files_is_raised_and_at_its_end_connections_get_503() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/service/few-files.sh");
    let node = Node::start_with(script, CONFIG, &[("BINARY", BINARY)]);
    let streams: Vec<_> = (0..160).map_while(|_| node.lines("/v1/events").ok()).collect();
    assert!((100..160).contains(&streams.len()), "{}", streams.len());
    problem(newcomer(&node, None).get("/v1/queues"), 503);
    assert!(node.log().contains("the limit on open files"));
}

#[test]
fn a_tokens_attributes_have_few_different_words() {
    let node = open_node(CONFIG);
    let ticket = |id: &str, values: usize| {
        let maps: Vec<_> = (0..values).map(|number| format!("map{number} day{number}")).collect();
        json!({ "queue": "crowd", "players": [{ "id": id, "attributes": { "maps": maps } }] })
    };
    let ana = node.as_player("ana");
    assert!(
        problem(ana.post("/v1/tickets", ticket("ana", 65)), 422).contains("130 different words")
    );
    ana.post("/v1/tickets", ticket("ana", 64)).expect(201);
    node.post("/v1/tickets", ticket("bo", 100)).expect(201);
}

#[test]
fn a_token_cannot_send_a_large_body_or_a_large_profile() {
    let node = open_node(CONFIG);
    let ana = node.as_player("ana");
    let avoid: Vec<_> = (0..9000).map(|number| format!("{number:0100}")).collect();
    let ticket = json!({ "queue": "duel", "players": [{ "id": "ana", "avoid": avoid }] });
    assert!(problem(ana.post("/v1/tickets", ticket), 413).contains("player token"));
    let leader = json!({ "id": "ana", "languages": avoid[..32] });
    let post = json!({ "activity": "raid", "size": 4, "leader": leader });
    assert!(problem(ana.post("/v1/groups", post), 422).contains("at most 2048"));
}

#[test]
fn a_token_that_keeps_writing_is_slowed_and_can_still_cancel() {
    let node = open_node(CONFIG);
    let ana = node.as_player("ana");
    let ticket = ana
        .post("/v1/tickets", json!({ "queue": "crowd", "players": [{ "id": "ana" }] }))
        .expect(201);
    let post = json!({ "activity": "raid", "size": 4, "leader": { "id": "ana" } });
    let group =
        format!("/v1/groups/{}", ana.post("/v1/groups", post).expect(201)["id"].as_str().unwrap());
    let edit = format!("{{\"title\": \"spam\"{}}}", " ".repeat(30_000));
    let is_stopped =
        |_| ana.send("PATCH", &group, &edit).unwrap().text.contains("written too much");
    assert!((0..10).any(is_stopped));
    ana.delete(&format!("/v1/tickets/{}", ticket["id"].as_str().unwrap())).expect(200);
}

#[test]
fn a_page_of_the_board_is_bounded_in_bytes_and_a_token_that_keeps_reading_is_slowed() {
    let node = open_node(CONFIG);
    let names: Vec<_> = (0..16).map(|number| format!("{number:0128}")).collect();
    for number in 0..200 {
        let leader = json!({ "id": format!("p{number}"), "languages": names });
        let post = json!({ "activity": "raid", "size": 4, "leader": leader, "conditions": { "languages": names } });
        node.post("/v1/groups", post).expect(201);
    }
    let first = node.get("/v1/groups?limit=1000");
    let rest = node.get(&format!("/v1/groups?limit=1000&before={}", first.json()["next"]));
    assert!(first.text.len() < 540_000, "{}", first.text.len());
    let count = |page: Value| page["groups"].as_array().unwrap().len();
    assert_eq!(count(first.expect(200)) + count(rest.expect(200)), 200);

    let ana = node.as_player("ana");
    assert!((0..10).any(|_| ana.get("/v1/groups?limit=1000").text.contains("read too much")));
}

#[test]
fn a_token_that_keeps_searching_its_large_events_for_nothing_is_slowed() {
    let node = open_node(CONFIG);
    let padding = vec!["x".repeat(128); 100];
    let player = json!({ "id": "ana", "attributes": { "a": padding, "b": padding, "c": padding } });
    for _ in 0..15 {
        let ticket = json!({ "queue": "crowd", "players": [player] });
        let ticket = node.post("/v1/tickets", ticket).expect(201);
        node.delete(&format!("/v1/tickets/{}", ticket["id"].as_str().unwrap())).expect(200);
    }
    // With so many later events, hers are read from the store.
    for number in 0..501 {
        let player = json!({ "id": format!("p{number}") });
        node.post("/v1/tickets", json!({ "queue": "crowd", "players": [player] })).expect(201);
    }
    let ana = node.as_player("ana");
    let search = || ana.get("/v1/events?after=0&ticket=nobodys");
    assert!((0..15).any(|_| search().text.contains("read too much")));
}

#[test]
fn every_job_has_a_count_of_failures_before_its_first() {
    let metrics = open_node(CONFIG).get("/metrics").text;
    for job in ["queue", "allocator", "webhooks", "ladders", "retention"] {
        let line = format!("evenmatch_job_failures_total{{job_name=\"{job}\"}} 0");
        assert!(metrics.contains(&line), "{job}: {metrics}");
    }
}
