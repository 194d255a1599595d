//! Exporting and erasing one player.

use serde_json::json;

use crate::story::{CONFIG, Play, open_node, problem};

#[test]
fn an_erased_player_is_named_nowhere_and_their_opponents_standing_is_untouched() {
    let mut node = open_node(CONFIG);
    let path = node.duel("forget-me", "bo");
    assert!(
        problem(node.delete("/v1/players/forget-me"), 409).contains("finish or abort it first")
    );
    node.report_win(&path, "forget-me").expect(200);
    let party =
        json!([{ "id": "cy" }, { "id": "forget-me", "attributes": { "clan": "forget-me's own" } }]);
    node.post("/v1/tickets", json!({ "id": "forget-me+cy", "queue": "crowd", "players": party }))
        .expect(201);
    let grudge = json!([{ "id": "di", "avoid": ["forget-me"] }]);
    node.post("/v1/tickets", json!({ "id": "t-di", "queue": "crowd", "players": grudge }))
        .expect(201);

    let export = node.get("/v1/players/forget-me/export").expect(200);
    let counts =
        ["tickets", "matches", "ladders"].map(|list| export[list].as_array().unwrap().len());
    assert_eq!(counts, [2, 1, 1]);
    assert_eq!(export["tickets"][1]["players"].as_array().unwrap().len(), 1);
    let bo = node.get("/v1/ladders/duel/players/bo").expect(200);

    node.delete("/v1/players/forget-me").expect(204);
    node.delete("/v1/players/forget-me").expect(204);

    for path in [
        "/v1/events",
        "/v1/export/events",
        "/v1/matches",
        "/v1/tickets/t-di",
        "/v1/ladders/duel/leaderboard",
    ] {
        let reply = node.get(path);
        assert!(reply.status == 200 && !reply.text.contains("forget-me"), "{path}: {}", reply.text);
    }
    problem(node.get("/v1/players/forget-me/export"), 404);
    let after = node.get("/v1/ladders/duel/players/bo").expect(200);
    assert_eq!((&after["rating"], &after["games"]), (&bo["rating"], &bo["games"]));
    node.join("crowd", "cy").expect(201);

    assert!(node.stop().success());
    let stored = std::fs::read(node.folder().join("evenmatch.db")).unwrap();
    assert!(!String::from_utf8_lossy(&stored).contains("forget-me"));
}
