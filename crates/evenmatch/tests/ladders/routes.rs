//! The routes under `/v1/ladders`.

use evenmatch_testkit::{Client, Node, eventually};
use serde_json::json;

use crate::desk::{Club, club, column, node, teams};

fn as_player(node: &Node, player: &str) -> Client {
    let issued = node.post("/v1/tokens", json!({ "player": player })).expect(201);
    node.with_key(issued["token"].as_str().unwrap())
}

#[test]
fn an_outside_result_sent_three_times_at_once_is_rated_once() {
    let node = node("");
    let answers = std::thread::scope(|scope| {
        let calls = [(); 3].map(|()| scope.spawn(|| node.beats("g1", "ana", "bo").expect(200)));
        calls.map(|call| call.join().unwrap())
    });
    assert_eq!(answers.iter().filter(|answer| answer["repeated"] == false).count(), 1);
    assert!(answers.iter().all(|answer| answer["changes"] == answers[0]["changes"]));
    node.beats("g1", "bo", "ana").expect(409);
    assert_eq!(
        column(&node.get(&club("/leaderboard")).expect(200), "rating"),
        json!([1516.0, 1484.0])
    );
}

#[test]
fn a_bad_request_names_its_cause_and_changes_nothing() {
    let node = node("");
    node.seed([("ana", 1500)]);
    let before = node.get(&club("")).expect(200);
    let post = |path, body| node.post(&club(path), body);
    let twice = json!({ "players": [{ "id": "bo", "rating": 1 }, { "id": "bo", "rating": 2 }] });
    for (reply, status, cause) in [
        (node.beats("g1", "ana", "ana"), 422, "twice"),
        (
            post(
                "/results",
                json!({ "teams": teams("ana", "bo"), "time": "2999-01-01T00:00:00Z" }),
            ),
            422,
            "future",
        ),
        (post("/imports/ratings", twice), 422, "twice"),
        (
            post("/imports/ratings", json!({ "players": [{ "id": "bo", "rating": 1e300 }] })),
            422,
            "players.0.rating",
        ),
        (
            post("/players/ana/adjust", json!({ "points": 5, "reason": "x".repeat(1001) })),
            422,
            "reason",
        ),
        (post("/players/nobody/adjust", json!({ "points": 5 })), 404, "nobody"),
        (post("/results/g9/void", json!({})), 404, "g9"),
        (post("/flags/1/review", json!({ "status": "cleared" })), 404, "flag"),
        (post("/seasons/2/end", json!({})), 404, "season 2"),
        (node.get(&club("/leaderboard?after=page2")), 422, "cursor"),
        (node.get(&club("/leaderboard?limit=0")), 400, "limit"),
        (node.get("/v1/ladders/clbu/leaderboard"), 404, "clbu"),
    ] {
        assert!(reply.expect(status)["detail"].as_str().unwrap().contains(cause), "{}", reply.text);
    }
    assert_eq!(node.get(&club("")).expect(200), before);
}

#[test]
fn a_player_token_sees_visible_ranks_only() {
    let node = node("");
    node.seed([("ana", 1610), ("bo", 1700)]);
    node.beats("g1", "ana", "bo").expect(200);
    let ana = as_player(&node, "ana");
    for reply in [
        ana.get(&club("/players/ana")),
        ana.get(&club("/players/ana/history")),
        ana.get(&club("/leaderboard?around=ana")),
        ana.post(&club("/leaderboard/friends"), json!({ "players": ["ana", "bo"] })),
        ana.get("/v1/events"),
    ] {
        assert!(reply.status == 200 && reply.text.contains("Platinum"), "{}", reply.text);
        for hidden in ["rating\":", "deviation", "conservative", ":1630.", ":1679."] {
            assert!(!reply.text.contains(hidden), "{hidden} in {}", reply.text);
        }
    }
    for path in [
        "/players/bo",
        "/players/bo/history",
        "/leaderboard?order=rating",
        "/leaderboard?role=mid",
        "/leaderboard.csv",
        "/results/g1",
        "/seasons/1",
        "/next-season",
        "/flags",
        "/acts",
    ] {
        ana.get(&club(path)).expect(403);
    }
    ana.beats("g2", "ana", "bo").expect(403);
    ana.post(&club("/players/ana/adjust"), json!({ "points": 99 })).expect(403);
}

#[test]
fn a_ladder_can_show_players_their_rating() {
    let node = node("shows_rating = true");
    node.beats("g1", "ana", "bo").expect(200);
    let ana = as_player(&node, "ana");
    assert_eq!(ana.standing("ana")["rating"], 1516.0);
    assert_eq!(
        ana.get(&club("/players/ana/history")).expect(200)["changes"][0]["rating"]["expected"],
        0.5
    );
}

#[test]
fn a_leaderboard_is_paged_and_exported() {
    let node = node("");
    node.seed([("=1+1", 1700), ("bo", 1500), ("cy", 1500)]);
    let first = node.get(&club("/leaderboard?limit=2")).expect(200);
    let rest = node
        .get(&club(&format!("/leaderboard?after={}", first["next"].as_str().unwrap())))
        .expect(200);
    assert_eq!(
        [column(&first, "id"), column(&rest, "id"), rest["next"].clone()],
        [json!(["=1+1", "bo"]), json!(["cy"]), json!(null)]
    );
    let csv = node.get(&club("/leaderboard.csv"));
    assert!(
        csv.header("content-type").starts_with("text/csv")
            && csv.text.contains("\n1,'=1+1,Platinum,"),
        "{}",
        csv.text
    );
}

#[test]
fn a_suspension_takes_a_player_out_of_the_queue_until_it_is_lifted() {
    let node = node("");
    node.join("ana").expect(201);
    node.post(&club("/players/ana/suspend"), json!({ "reason": "wall hack" })).expect(200);
    assert_eq!(node.get("/v1/tickets/ana").expect(200)["status"], "cancelled");
    let join_again =
        || node.post("/v1/tickets", json!({ "queue": "club", "players": [{ "id": "ana" }] }));
    join_again().expect(403);
    node.post(&club("/players/ana/reinstate"), json!({})).expect(200);
    join_again().expect(201);
    let act = &node.get(&club("/acts?player=ana")).expect(200)["acts"][1];
    assert_eq!([&act["act"], &act["by"], &act["reason"]], ["suspend", "root", "wall hack"]);
}

#[test]
fn the_past_is_amended_after_a_preview_and_no_reward_is_sent_again() {
    let node = node("placement.games = 1");
    node.beats("g1", "cheat", "ana").expect(200);
    node.beats("g2", "bo", "ana").expect(200);
    let preview =
        node.post(&club("/rebuild/preview"), json!({ "void_players": ["cheat"] })).expect(200);
    assert_eq!([&preview["changed"], &node.standing("ana")["games"]], [3, 2]);

    assert_eq!(node.post(&club("/players/cheat/void"), json!({})).expect(200)["results"], 1);
    let refund = &node.get(&club("/players/ana/history")).expect(200)["changes"][0];
    assert_eq!([&refund["kind"], &refund["match_id"]], ["void", "g1"]);
    let corrected = json!({ "teams": teams("ana", "bo"), "rebuild": false });
    node.put(&club("/results/g2"), corrected).expect(200);
    node.post(&club("/rebuild"), json!({})).expect(200);
    eventually("the rebuild", || node.get(&club("")).json()["rebuild"].is_null().then_some(()));
    assert_eq!(node.standing("ana")["rating"], 1516.0);
    assert_eq!(node.get(&club("/results/g1")).expect(200)["void"], true);
    assert_eq!(node.events("ladder.placed").len(), 3);
}

#[test]
fn matches_can_be_imported_into_a_new_ladder() {
    let node = node("");
    let matches = json!([{ "id": "1", "result": { "teams": teams("ana", "bo") } }]);
    let import = |create| {
        node.post(
            "/v1/ladders/old/imports/matches",
            json!({ "matches": matches, "create": create }),
        )
    };
    import(false).expect(404);
    assert_eq!(
        [&import(true).expect(200)["imported"], &import(true).expect(200)["imported"]],
        [1, 0]
    );
    assert_eq!(node.get("/v1/ladders").expect(200)["ladders"][1]["name"], "old");
}

#[test]
fn an_admin_can_merge_two_ids() {
    let node = node("");
    node.beats("g1", "Ash", "bo").expect(200);
    node.beats("g2", "ash", "cy").expect(200);
    let merge = |client: &Client| client.post("/v1/players/Ash/merge", json!({ "into": "ash" }));
    merge(&as_player(&node, "Ash")).expect(403);
    assert_eq!(merge(&node).expect(200)["ladders"], json!(["club"]));
    assert_eq!(node.standing("ash")["wins"], 2);
    node.get(&club("/players/Ash")).expect(404);

    let audit = || node.get("/v1/audit").expect(200).to_string();
    assert!(audit().contains(r#""from":"Ash""#), "{}", audit());
    node.delete("/v1/players/ash").expect(204);
    assert!(!audit().contains("Ash"), "{}", audit());
}
