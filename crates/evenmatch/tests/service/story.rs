//! The words in which these tests are told.

use evenmatch_testkit::{Client, Node, Reply};
use serde_json::{Value, json};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_evenmatch");
pub(crate) const KEY: &str = "the-admin-key-of-the-tests";

/// Queues that match at once, and one that never does.
pub(crate) const CONFIG: &str = r#"
[queues.duel]
tick = "50ms"
policy = "eager"

[queues.checked]
tick = "50ms"
policy = "eager"
ready_check = "60s"
ladder = "duel"

[queues.crowd]
team_size = 50
"#;

pub(crate) fn open_node(config: &str) -> Node {
    Node::start(BINARY, config)
}

pub(crate) fn locked_node(config: &str) -> Node {
    Node::start_with(BINARY, config, &[("EVENMATCH_API_KEY", KEY)])
}

pub(crate) trait Play {
    /// Queues a player, on a ticket named `t-` and then their id.
    fn join(&self, queue: &str, player: &str) -> Reply;
    /// Waits for the match of a player's ticket.
    fn match_of(&self, player: &str) -> Value;
    /// Queues two players in `duel`, and gives the path of their match.
    fn duel(&self, first: &str, second: &str) -> String;
    /// Reports that a player's team won.
    fn report_win(&self, path: &str, winner: &str) -> Reply;
    /// A client with this player's token.
    fn as_player(&self, player: &str) -> Client;
}

impl Play for Client {
    fn join(&self, queue: &str, player: &str) -> Reply {
        self.post(
            "/v1/tickets",
            json!({ "id": format!("t-{player}"), "queue": queue, "players": [{ "id": player }] }),
        )
    }

    fn match_of(&self, player: &str) -> Value {
        let ticket = self.get(&format!("/v1/tickets/t-{player}?wait=60s")).expect(200);
        assert!(ticket["match"].is_object(), "{ticket}");
        ticket["match"].clone()
    }

    fn duel(&self, first: &str, second: &str) -> String {
        self.join("duel", first).expect(201);
        self.join("duel", second).expect(201);
        path_of(&self.match_of(first))
    }

    fn report_win(&self, path: &str, winner: &str) -> Reply {
        let is_first = self.get(path).expect(200)["teams"][0]["players"][0]["id"] == winner;
        self.post(
            &format!("{path}/result"),
            json!({ "ranks": if is_first { [1, 2] } else { [2, 1] } }),
        )
    }

    fn as_player(&self, player: &str) -> Client {
        self.with_key(
            self.post("/v1/tokens", json!({ "player": player })).expect(201)["token"]
                .as_str()
                .unwrap(),
        )
    }
}

pub(crate) fn path_of(game: &Value) -> String {
    format!("/v1/matches/{}", game["id"].as_str().unwrap())
}

/// The cause in a problem document of this status.
#[track_caller]
pub(crate) fn problem(reply: Reply, status: u16) -> String {
    let document = reply.expect(status);
    assert_eq!(reply.header("content-type"), "application/problem+json");
    assert_eq!(document["status"], status);
    document["detail"].as_str().unwrap().into()
}
