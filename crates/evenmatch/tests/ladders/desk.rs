//! A folder in which commands are run, and a server to call.

use evenmatch_testkit::{Client, Folder, Node, Reply};
use serde_json::{Value, json};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_evenmatch");

/// Elo with K = 32 and fixed cuts, so that every figure can be worked out by hand.
pub(crate) const CONFIG: &str = r#"
[queues.club]
tick = "50ms"
policy = "eager"

[ladders.club]
model = "elo"
rating.elo.k = 32
cuts.fixed = true
"#;

/// A folder with these files, and the config as `club.toml`.
pub(crate) fn folder(files: &[(&str, &str)]) -> Folder {
    Folder::new(BINARY, &[files, &[("club.toml", CONFIG)]].concat())
}

pub(crate) fn node(more: &str) -> Node {
    Node::start_with(
        BINARY,
        &[CONFIG, more].concat(),
        &[("EVENMATCH_API_KEY", "the-admin-key-of-the-tests")],
    )
}

pub(crate) fn club(path: &str) -> String {
    format!("/v1/ladders/club{path}")
}

pub(crate) fn teams(winner: &str, loser: &str) -> Value {
    json!([{ "rank": 1, "players": [{ "id": winner }] }, { "rank": 2, "players": [{ "id": loser }] }])
}

/// One field of each player of a leaderboard.
pub(crate) fn column(board: &Value, field: &str) -> Value {
    board["players"].as_array().unwrap().iter().map(|player| player[field].clone()).collect()
}

pub(crate) trait Club {
    /// Puts placed players on the ladder.
    fn seed<S: AsRef<str>>(&self, players: impl IntoIterator<Item = (S, u32)>);
    fn beats(&self, id: &str, winner: &str, loser: &str) -> Reply;
    fn standing(&self, player: &str) -> Value;
    fn join(&self, player: &str) -> Reply;
    /// Every event of one type.
    fn events(&self, kind: &str) -> Vec<Value>;
}

impl Club for Client {
    fn seed<S: AsRef<str>>(&self, players: impl IntoIterator<Item = (S, u32)>) {
        let rated = |(id, rating): (S, u32)| json!({ "id": id.as_ref(), "rating": rating });
        for part in players.into_iter().map(rated).collect::<Vec<_>>().chunks(2000) {
            self.post(&club("/imports/ratings"), json!({ "players": part })).expect(200);
        }
    }

    fn beats(&self, id: &str, winner: &str, loser: &str) -> Reply {
        self.post(&club("/results"), json!({ "id": id, "teams": teams(winner, loser) }))
    }

    fn standing(&self, player: &str) -> Value {
        self.get(&club(&format!("/players/{player}"))).expect(200)
    }

    fn join(&self, player: &str) -> Reply {
        self.post(
            "/v1/tickets",
            json!({ "id": player, "queue": "club", "players": [{ "id": player }] }),
        )
    }

    fn events(&self, kind: &str) -> Vec<Value> {
        let (mut events, mut after) = (Vec::new(), json!(0));
        loop {
            let page = self.get(&format!("/v1/events?types={kind}&after={after}")).expect(200);
            events.extend_from_slice(page["events"].as_array().unwrap());
            if page["next"] == after {
                return events;
            }
            after = page["next"].clone();
        }
    }
}
