//! What these tests share: a config, ways to start a node, and the steps of play.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use evenmatch_testkit::{Client, Node, Reply};
use ring::signature::{ED25519, UnparsedPublicKey};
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
    /// Whether a join token is signed by the published key that it names.
    fn vouches_for(&self, join_token: &str) -> bool;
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

    fn vouches_for(&self, join_token: &str) -> bool {
        let decode = |text: &str| BASE64.decode(text).unwrap();
        let (signed, signature) = join_token.rsplit_once('.').unwrap();
        let header: Value =
            serde_json::from_slice(&decode(signed.split('.').next().unwrap())).unwrap();
        let published = self.get("/v1/join-keys").expect(200);
        let mut keys = published["keys"].as_array().unwrap().iter();
        keys.find(|key| key["kid"] == header["kid"]).is_some_and(|key| {
            let key = UnparsedPublicKey::new(&ED25519, decode(key["x"].as_str().unwrap()));
            key.verify(signed.as_bytes(), &decode(signature)).is_ok()
        })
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
