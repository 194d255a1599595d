//! A game's whole loop, from a real history: import, serve, queue by id, match, report and rank.

use std::time::Duration;

use evenmatch_testkit::{Folder, Node, Relay, gunzip, postgres_url, shared};
use serde_json::{Value, json};

use crate::service::{BINARY, DUEL, match_of, start};

/// About a season.
const MATCHES: usize = 180;
const PLAYERS: usize = 12;

/// Each step goes to the next node. Gives the imported players and their games, best first.
fn import_and_play(database: &str, nodes: usize) -> Option<Vec<(Value, Value)>> {
    let folder = Folder::new(BINARY, &[("evenmatch.toml", DUEL)]);
    let history = String::from_utf8(gunzip(&shared("histories/afl.csv.gz")?)).unwrap();
    let is_early = |line: &&str| !line.starts_with(&format!("{},", MATCHES + 1));
    folder
        .write("history.csv", history.lines().take_while(is_early).collect::<Vec<_>>().join("\n"));
    let options = format!("--ladder duel --config evenmatch.toml --database {database}");
    folder.run(&format!("import history.csv {options}")).done();

    let nodes: Vec<Node> =
        (0..nodes).map(|_| start("", &[("EVENMATCH_DATABASE", database)])).collect();
    let mut turns = nodes.iter().cycle();
    let mut node = || turns.next().unwrap();
    let leaderboard = |node: &Node| {
        node.get("/v1/ladders/duel/leaderboard").expect(200)["players"].as_array().unwrap().clone()
    };
    let find = |players: &[Value], id: &Value| {
        players.iter().find(|one| one["id"] == *id).unwrap().clone()
    };
    let before = leaderboard(node());

    for (pair, players) in before[..PLAYERS].chunks(2).enumerate() {
        for (side, player) in players.iter().enumerate() {
            let players = json!([{"id": player["id"]}]);
            let ticket =
                json!({"id": format!("t{pair}-{side}"), "queue": "duel", "players": players});
            node().post("/v1/tickets", ticket).expect(201);
        }
        let formed = match_of(node(), &format!("t{pair}-0"));
        let path = format!("/v1/matches/{}/result", formed["id"].as_str().unwrap());
        node().post(&path, json!({"ranks": [1, 2]})).expect(200);

        let after = leaderboard(node());
        for (team, direction) in [(0, 1.0), (1, -1.0)] {
            let seat = &formed["teams"][team]["players"][0];
            let (old, new) = (find(players, &seat["id"]), find(&after, &seat["id"]));
            let [seated, old_rating, new_rating] =
                [seat, &old, &new].map(|one| one["rating"].as_f64().unwrap());
            assert!((seated - old_rating).abs() < 1.0, "{seat} was queued from {old}");
            assert!((new_rating - seated) * direction > 0.0, "{seat} became {new}");
            assert_eq!(new["games"], old["games"].as_u64().unwrap() + 1);
            assert!(new["tier"].is_string() && new["position"].is_u64(), "{new}");
        }
    }
    Some(before.iter().map(|player| (player["id"].clone(), player["games"].clone())).collect())
}

#[test]
fn one_node_on_sqlite_and_three_on_a_distant_postgres_play_on_from_the_same_import() {
    let folder = tempfile::tempdir().unwrap();
    let on_sqlite = import_and_play(folder.path().join("game.db").to_str().unwrap(), 1);
    let Some(url) = postgres_url() else { return };
    let relay = Relay::start(&url, Duration::from_millis(2));
    assert_eq!(import_and_play(relay.url(), 3), on_sqlite);
}
