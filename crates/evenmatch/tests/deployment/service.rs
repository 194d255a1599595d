//! Starting the service, and playing on it.

use evenmatch_testkit::{Client, Node, Run};
use serde_json::{Value, json};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_evenmatch");
pub(crate) const DUEL: &str = "[queues.duel]\ntick = '50ms'\npolicy = 'eager'\n";
/// The secret of the example that the Standard Webhooks libraries share.
pub(crate) const SECRET: &str = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";

/// A node with a `duel` queue, these further tables, and the most talkative log.
pub(crate) fn start(tables: &str, variables: &[(&str, &str)]) -> Node {
    let usual = [
        ("EVENMATCH_WEBHOOK_SECRET", SECRET),
        ("EVENMATCH_LOG", "trace"),
        ("NO_PROXY", "127.0.0.1"),
    ];
    let config = format!("{DUEL}{tables}");
    Node::start_with(BINARY, &config, &[&usual, variables].concat())
}

/// Queues a player for a duel, on a ticket that has their id.
pub(crate) fn join(client: &Client, player: &str) {
    join_from(client, player, json!({}));
}

pub(crate) fn join_from(client: &Client, player: &str, latency: Value) {
    let players = json!([{"id": player, "latency": latency}]);
    client
        .post("/v1/tickets", json!({"id": player, "queue": "duel", "players": players}))
        .expect(201);
}

/// Waits until a player's ticket is matched, and gives its match.
pub(crate) fn match_of(client: &Client, player: &str) -> Value {
    let mut ticket = client.get(&format!("/v1/tickets/{player}?wait=60s")).expect(200);
    assert_eq!(ticket["status"], "matched", "{ticket}");
    ticket["match"].take()
}

pub(crate) fn duel(client: &Client, players: [&str; 2]) -> Value {
    players.iter().for_each(|player| join(client, player));
    match_of(client, players[0])
}

/// The first page of events of these types, once there is one.
pub(crate) fn events(client: &Client, types: &str) -> Vec<Value> {
    let page = client.get(&format!("/v1/events?types={types}&wait=60s")).expect(200);
    page["events"].as_array().unwrap().clone()
}

/// Runs a command in the node's folder.
pub(crate) fn run(node: &Node, arguments: &str) -> Run {
    Run::of(&mut node.command(), arguments)
}
