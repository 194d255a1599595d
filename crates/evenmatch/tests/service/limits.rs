//! Limits on size, rate, pool and connections.

use std::net::TcpStream;

use evenmatch_testkit::{Client, Node, eventually};
use serde_json::json;

use crate::story::{BINARY, CONFIG, Play, open_node, problem};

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

#[test]
fn one_connection_too_many_gets_503_until_another_closes() {
    let node = open_node(&format!("{CONFIG}\n[server]\nmax_connections = 2"));
    let held =
        [(); 2].map(|()| TcpStream::connect(node.url().trim_start_matches("http://")).unwrap());
    let refused = Client::new(node.url(), None).get("/healthz");
    assert_eq!(refused.header("retry-after"), "1");
    assert!(problem(refused, 503).contains("too many connections"));
    drop(held);
    eventually("room", || (node.get("/healthz").status == 200).then_some(()));
}

#[test]
fn the_limit_on_open_files_is_raised_and_at_its_end_connections_get_503() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/service/few-files.sh");
    let node = Node::start_with(script, CONFIG, &[("BINARY", BINARY)]);
    let connect = |_| TcpStream::connect(node.url().trim_start_matches("http://")).unwrap();
    let mut held: Vec<_> = (0..100).map(connect).collect();
    node.join("duel", "ana").expect(201);
    held.extend((0..60).map(connect));
    problem(Client::new(node.url(), None).get("/healthz"), 503);
    assert!(node.log().contains("the limit on open files"));
}
