//! Ticket, match, result, rating: the routes of the main job.

use evenmatch_testkit::{Client, eventually};
use serde_json::{Value, json};

use crate::story::{CONFIG, Play, open_node, path_of, problem};

#[test]
fn two_players_queue_play_and_are_rated() {
    let node = open_node(CONFIG);
    assert_eq!(node.join("duel", "ana").expect(201)["status"], "waiting");
    assert_eq!(node.join("duel", "ana").expect(200)["id"], "t-ana");
    let again = json!({ "id": "other", "queue": "duel", "players": [{ "id": "ana" }] });
    let refusal = node.post("/v1/tickets", again).expect(409);
    assert_eq!(
        [&refusal["type"], &refusal["ticket_id"], &refusal["player"]],
        ["urn:evenmatch:problem:already-queued", "t-ana", "ana"]
    );
    node.join("duel", "bo").expect(201);

    let game = node.match_of("ana");
    let path = path_of(&game);
    assert_eq!(
        (&game["type"], &game["queue"], &game["config_version"]),
        (&json!("match"), &json!("duel"), &json!(1))
    );
    assert_eq!(node.get(&path).expect(200), game);
    assert!(problem(node.delete("/v1/tickets/t-ana"), 409).starts_with("too late"));

    let changes = node.report_win(&path, "bo").expect(200);
    assert_eq!(node.report_win(&path, "bo").expect(200), changes);
    problem(node.report_win(&path, "ana"), 409);
    let board = node.get("/v1/ladders/duel/leaderboard").expect(200);
    assert_eq!(
        (&board["players"][0]["id"], &board["players"][1]["id"]),
        (&json!("bo"), &json!("ana"))
    );

    let bo = node.get("/v1/ladders/duel/players/bo").expect(200);
    let ticket = node
        .post("/v1/tickets", json!({ "queue": "duel", "players": [{ "id": "bo" }] }))
        .expect(201);
    assert_eq!(bo["games"], 1);
    assert!(
        (ticket["players"][0]["rating"].as_f64().unwrap() - bo["rating"].as_f64().unwrap()).abs()
            < 0.01
    );
}

#[test]
fn whatever_was_acknowledged_survives_kill_9_and_waits_go_on() {
    let mut node = open_node(CONFIG);
    let finished = node.duel("ana", "bo");
    let changes = node.report_win(&finished, "ana").expect(200);
    let running = node.duel("cy", "di");
    node.join("crowd", "gone").expect(201);
    node.delete("/v1/tickets/t-gone").expect(200);
    let kept = |node: &Client| {
        let ana = node.get("/v1/ladders/duel/players/ana").expect(200);
        json!([
            node.get(&finished).expect(200),
            node.get(&running).expect(200),
            ana["rating"],
            ana["games"]
        ])
    };
    let before = kept(&node);
    let waiting = node.join("duel", "eve").expect(201);

    node.kill();
    node.resume();

    assert_eq!(kept(&node), before);
    assert_eq!(node.report_win(&finished, "ana").expect(200), changes);
    assert_eq!(node.get("/v1/tickets/t-gone").expect(200)["status"], "cancelled");
    let eve = node.get("/v1/tickets/t-eve").expect(200);
    assert_eq!((&eve["status"], &eve["since"]), (&json!("waiting"), &waiting["since"]));
    node.join("duel", "fay").expect(201);
    let longest_wait = node.match_of("eve")["measures"]["wait"].as_f64().unwrap();
    assert!(longest_wait >= eve["waited"].as_f64().unwrap());
}

#[test]
fn a_bad_request_is_told_the_place_and_the_cause() {
    let node = open_node(CONFIG);
    for (body, status, cause) in [
        (r#"{"queue":"duel","players":[{"id":"a""#, 400, "EOF while parsing"),
        ("[]", 400, "the body must be a JSON object"),
        (
            r#"{"queue":"duel","players":[{"id":"a","rating":"high"}]}"#,
            400,
            "players.0.rating: invalid type",
        ),
        (
            r#"{"queue":"duel","players":[{"id":"a","rating":1e999}]}"#,
            400,
            "players.0.rating: number out of range",
        ),
        (r#"{"queue":"duel","players":[{"id":"a","ratng":1}]}"#, 400, "unknown field `ratng`"),
        (
            r#"{"queue":"dual","players":[{"id":"a"}]}"#,
            422,
            "there is no queue `dual` (did you mean `duel`?)",
        ),
    ] {
        let detail = problem(node.send("POST", "/v1/tickets", body).unwrap(), status);
        assert!(detail.contains(cause), "{detail}");
    }
    assert!(
        problem(node.get("/v1/tickets/t?wait=soon"), 400)
            .starts_with("wait: expected a length of time")
    );
    problem(node.get("/v1/tickets/none"), 404);
    problem(node.get("/v1/nothing"), 404);
    problem(node.put("/v1/tickets", json!({})), 405);
    assert_eq!(node.get("/v1/events?types=ticket.*").expect(200)["events"], json!([]));
}

#[test]
fn a_declined_match_sends_the_other_player_into_the_next_one() {
    let node = open_node(CONFIG);
    node.join("checked", "ana").expect(201);
    node.join("checked", "bo").expect(201);
    let declined = path_of(&node.match_of("ana"));
    node.post(&format!("{declined}/decline"), json!({ "players": ["bo"] })).expect(200);
    let refused = node.post("/v1/tickets", json!({ "queue": "duel", "players": [{ "id": "bo" }] }));
    assert!((1..=60).contains(&refused.header("retry-after").parse::<u32>().unwrap()));
    problem(refused, 429);

    node.join("checked", "cy").expect(201);
    let next = path_of(&node.match_of("ana"));
    assert_ne!(next, declined);
    node.post(&format!("{next}/accept"), json!({ "players": ["ana", "cy"] })).expect(200);
    assert_eq!(node.get("/v1/players/ana").expect(200)["match"]["status"], "ready");
}

#[test]
fn a_running_match_is_backfilled_and_told_who_joins() {
    let node = open_node(CONFIG);
    let path = node.duel("ana", "bo");
    let team = usize::from(node.get(&path).expect(200)["teams"][1]["players"][0]["id"] == "bo");
    node.put(&format!("{path}/backfill"), json!({ "wanted": [{ "team": team }], "left": ["bo"] }))
        .expect(200);
    node.join("duel", "cy").expect(201);
    assert_eq!(path_of(&node.match_of("cy")), path);
    let told = node.get("/v1/events?types=backfill.filled").expect(200);
    assert_eq!(told["events"][0]["joined"], json!(["cy"]));
    problem(node.get(&format!("{path}/backfill")), 404);
}

#[test]
fn a_game_server_that_polls_gets_the_match_and_the_players_get_its_address() {
    let node = open_node(&format!("{CONFIG}\n[allocator]\nkind = \"poll\"\ntimeout = \"5m\""));
    let server = json!({ "address": "203.0.113.7:7777" });
    node.post("/v1/claims", server.clone()).expect(204);
    node.join("duel", "ana").expect(201);
    node.join("duel", "bo").expect(201);
    let claimed = node.post("/v1/claims?wait=60s", server.clone()).expect(200);
    assert_eq!((&claimed["server"], node.match_of("ana")), (&server, claimed.clone()));
    node.post("/v1/claims", server).expect(204);
}

#[test]
fn an_asynchronous_queue_starts_with_its_ladders_players_as_opponents() {
    let arena =
        "[queues.arena]\ntick = \"50ms\"\nladder = \"duel\"\nasynchronous = { after = \"0s\" }";
    let mut node = open_node(&format!("{CONFIG}\n{arena}\n[ladders.duel]\nranked = false"));
    node.report_win(&node.duel("ana", "bo"), "ana").expect(200);
    node.kill();
    node.resume();
    node.join("arena", "cy").expect(201);
    let teams = node.match_of("cy")["teams"].to_string();
    assert!(teams.contains(r#""id":"ana""#) || teams.contains(r#""id":"bo""#), "{teams}");
}

#[test]
fn a_closed_region_is_passed_over() {
    let node = open_node(CONFIG);
    node.put("/v1/regions/seoul", json!({ "closed": true })).expect(200);
    for player in ["ana", "bo"] {
        let players = json!([{ "id": player, "latency": { "seoul": 10, "tokyo": 40 } }]);
        node.post(
            "/v1/tickets",
            json!({ "id": format!("t-{player}"), "queue": "duel", "players": players }),
        )
        .expect(201);
    }
    assert_eq!(node.match_of("ana")["region"], "tokyo");
}

#[test]
fn a_lone_ticket_says_what_holds_it_back_and_expires_in_the_end() {
    let node = open_node("[queues.duel]\ntimeout = '1s'\n[queues.patient]");
    node.join("patient", "bo").expect(201);
    assert_eq!(node.get("/v1/tickets/t-bo").expect(200)["held_back_by"], "too_few_players");
    node.join("duel", "ana").expect(201);
    let ticket = node.get("/v1/tickets/t-ana?wait=60s").expect(200);
    assert_eq!(
        (&ticket["status"], &ticket["reason"]),
        (&json!("expired"), &json!("no match was found in time"))
    );
    eventually("the count to fall", || {
        (node.get("/v1/queues").json()["queues"][0]["waiting"] == 0).then_some(())
    });
}

#[test]
fn a_backfill_takes_neither_the_player_who_left_nor_one_whom_a_sitting_player_avoids() {
    let node = open_node("[queues.duel]\ntick = \"50ms\"\npolicy = \"eager\"\ncooldowns = []");
    let join = |ticket: &str, player: Value| {
        node.post("/v1/tickets", json!({ "id": ticket, "queue": "duel", "players": [player] }))
            .expect(201)
    };
    join("t-ana", json!({ "id": "ana", "avoid": ["troll"] }));
    join("t-bo", json!({ "id": "bo", "avoid": ["troll"] }));
    let game = node.match_of("ana");
    let team = usize::from(game["teams"][0]["players"][0]["id"] == "ana");
    node.put("/v1/queues/duel/state", json!({ "state": "paused" })).expect(200);
    let wanted = json!({ "wanted": [{ "team": team }], "left": ["bo"] });
    node.put(&format!("{}/backfill", path_of(&game)), wanted).expect(200);

    join("t-bo2", json!({ "id": "bo" }));
    join("t-troll", json!({ "id": "troll" }));
    join("t-cy", json!({ "id": "cy", "rating": 1600 }));
    node.put("/v1/queues/duel/state", json!({ "state": "open" })).expect(200);
    assert_eq!(node.match_of("cy")["id"], game["id"]);
}

#[test]
fn a_suspended_player_leaves_the_queue_and_is_not_sent_back_to_it() {
    let node = open_node(CONFIG);
    let game = node.duel("ana", "bo");
    node.join("checked", "cy").expect(201);
    for player in ["ana", "cy"] {
        node.post(&format!("/v1/ladders/duel/players/{player}/suspend"), json!({})).expect(200);
    }
    node.post(&format!("{game}/abort"), json!({})).expect(200);
    let status = |player| node.get(&format!("/v1/tickets/t-{player}")).expect(200)["status"].take();
    assert_eq!(["ana", "bo", "cy"].map(status), ["cancelled", "waiting", "cancelled"]);
}
