//! What a player's own token cannot do to other players' games.

use evenmatch_testkit::{Client, Reply};
use serde_json::{Value, json};

use crate::story::{CONFIG, Play, open_node, path_of, problem};

const RULES: &str = r#"
[server]
regions = ["seoul", "tokyo"]
platforms = ["pc"]
attribute_values = { version = ["7"] }

[queues.versioned]
team_size = 50
attributes = [{ name = "version" }]
"#;

/// Queues `ana`, who states this of herself. A ticket that is taken is cancelled again.
fn try_stating(ana: &Client, queue: &str, mut player: Value) -> Reply {
    player["id"] = "ana".into();
    let reply = ana.post("/v1/tickets", json!({ "queue": queue, "players": [player] }));
    if let Some(id) = reply.json()["id"].as_str() {
        ana.delete(&format!("/v1/tickets/{id}")).expect(200);
    }
    reply
}

#[test]
fn a_config_that_lists_no_values_lets_no_token_make_one_up() {
    let node = open_node(&format!("{CONFIG}attributes = [{{ name = 'mode', default = 'usual' }}]"));
    let ana = node.as_player("ana");
    let made_up = [
        json!({ "latency": { "hideout": 1 } }),
        json!({ "platform": "toaster", "crossplay": false }),
        json!({ "attributes": { "mode": "ours" } }),
        json!({ "rating_range": { "below": 1, "above": 1 } }),
    ];
    assert_eq!(made_up.map(|stated| try_stating(&ana, "crowd", stated).status), [422; 4]);
    try_stating(&ana, "crowd", json!({})).expect(201);
}

#[test]
fn a_token_cannot_choose_its_opponent_by_a_value_that_the_game_does_not_have() {
    let node = open_node(
        &format!("{CONFIG}{RULES}")
            .replace("[server]", "[server]\nplayer_requests_per_second = 1000"),
    );
    let ana = node.as_player("ana");
    let version = |value: Value| json!({ "attributes": { "version": value } });
    for (queue, stated, key) in [
        ("crowd", json!({ "latency": { "hideout": 1 } }), "server.regions"),
        ("crowd", json!({ "region": "hideout" }), "server.regions"),
        ("crowd", json!({ "platform": "toaster", "crossplay": false }), "server.platforms"),
        ("crowd", json!({ "rating_range": { "below": 1, "above": 1 } }), "at least 50"),
        ("versioned", version(json!("secret")), "server.attribute_values.version"),
        ("versioned", version(json!(7)), "server.attribute_values.version"),
        ("versioned", version(json!(true)), "server.attribute_values.version"),
        ("versioned", version(json!(["7", "7"])), "server.attribute_values.version"),
    ] {
        assert!(problem(try_stating(&ana, queue, stated.clone()), 422).contains(key), "{stated}");
    }
    try_stating(&ana, "versioned", version(json!("7"))).expect(201);
    try_stating(&ana, "crowd", json!({ "platform": "pc", "crossplay": false })).expect(201);

    let mixed = try_stating(&ana, "crowd", json!({ "latency": { "hideout": 1, "seoul": 30 } }));
    let ticket = format!("/v1/tickets/{}", mixed.expect(201)["id"].as_str().unwrap());
    assert_eq!(node.get(&ticket).expect(200)["players"][0]["latency"], json!({ "seoul": 30.0 }));

    let in_paris = json!({ "latency": { "paris": 20 } });
    try_stating(&node, "crowd", in_paris.clone()).expect(201);
    try_stating(&ana, "crowd", in_paris).expect(201);
}

#[test]
fn a_token_plays_one_ranked_match_at_a_time_and_leaving_it_costs_a_cooldown() {
    let node = open_node(CONFIG);
    let (path, ana) = (node.duel("ana", "bo"), node.as_player("ana"));
    assert!(problem(try_stating(&ana, "crowd", json!({})), 409).contains("em-1"));
    ana.post(&format!("{path}/leave"), json!({})).expect(200);
    problem(try_stating(&ana, "crowd", json!({})), 429);
    node.delete("/v1/players/ana/cooldown").expect(204);
    try_stating(&ana, "crowd", json!({})).expect(201);
    node.report_win(&path, "bo").expect(200);
    assert!(node.get(&path).expect(200)["result"].to_string().contains("\"left\":true"));
}

#[test]
fn a_queue_may_let_tokens_play_several_matches() {
    let node = open_node(&format!("{CONFIG}block_while_playing = false"));
    node.duel("ana", "bo");
    try_stating(&node.as_player("ana"), "crowd", json!({})).expect(201);
}

#[test]
fn a_player_who_is_reported_as_left_gets_a_cooldown() {
    let node = open_node(CONFIG);
    let result = json!({ "ranks": [1, 2], "players": [{ "id": "ana", "left": true }] });
    node.post(&format!("{}/result", node.duel("ana", "bo")), result).expect(200);
    problem(try_stating(&node, "crowd", json!({})), 429);
}

#[test]
fn a_token_cannot_take_the_id_that_the_backend_is_about_to_use() {
    let node = open_node(CONFIG);
    let ana = node.as_player("ana");
    let squatter = json!({ "id": "t-bo", "queue": "duel", "players": [{ "id": "ana" }] });
    ana.post("/v1/tickets", squatter.clone()).expect(201);
    ana.post("/v1/tickets", squatter).expect(200);
    node.join("duel", "bo").expect(201);
    let own = ana.get("/v1/tickets/t-bo?wait=60s").expect(200);
    assert_eq!(own["players"][0]["id"], "ana");
    assert_eq!(path_of(&own["match"]), path_of(&node.match_of("bo")));
}

#[test]
fn a_token_cannot_take_a_groups_id_and_still_finds_its_own_group_by_it() {
    let node = open_node(CONFIG);
    let post =
        |leader| json!({ "id": "g", "activity": "raid", "size": 4, "leader": { "id": leader } });
    let (ana, bo) = (node.as_player("ana"), node.as_player("bo"));
    let anas = ana.post("/v1/groups", post("ana")).expect(201);
    assert_eq!(ana.post("/v1/groups", post("ana")).expect(200)["id"], anas["id"]);
    assert_eq!(node.post("/v1/groups", post("cy")).expect(201)["id"], "g");

    assert_eq!(bo.get("/v1/groups/g").expect(200)["leader"], "cy");
    assert_eq!(ana.get("/v1/groups/g").expect(200)["leader"], "ana");
    assert_eq!(ana.delete("/v1/groups/g").expect(200)["id"], anas["id"]);
    assert_eq!(node.get("/v1/groups/g").expect(200)["status"], "open");
}

#[test]
fn the_ids_that_tokens_are_given_are_none_that_a_backend_can_choose() {
    let node = open_node(CONFIG);
    let (ana, bo) = (node.as_player("ana"), node.as_player("bo"));
    let post = |leader| json!({ "activity": "crowd", "size": 4, "leader": { "id": leader } });
    let given = try_stating(&ana, "crowd", json!({})).expect(201)["id"].take();
    let group = bo.post("/v1/groups", post("bo")).expect(201)["id"].take();
    bo.post(&format!("/v1/groups/{}/ticket", group.as_str().unwrap()), json!({})).expect(200);

    let queue = |id: Value| {
        node.post("/v1/tickets", json!({ "id": id, "queue": "crowd", "players": [{ "id": id }] }))
    };
    (1..=3).for_each(|number| drop(queue(json!(format!("ticket-{number}"))).expect(201)));
    let mut own = post("cy");
    own["id"] = "group-1".into();
    node.post("/v1/groups", own).expect(201);
    assert!(problem(queue(given), 422).contains("the service's own"));
}

#[test]
fn a_ticket_is_bounded_in_bytes_and_so_is_a_page_of_events() {
    let node = open_node(CONFIG);
    let padded = |lists: usize| {
        let list: Vec<_> = (0..100).map(|number| format!("{number:0100}")).collect();
        let lists = (0..lists).map(|number| (format!("list{number}"), json!(list)));
        json!({ "attributes": Value::from_iter(lists) })
    };
    assert!(problem(try_stating(&node.as_player("ana"), "crowd", padded(1)), 422).contains("8192"));
    assert!(problem(try_stating(&node, "crowd", padded(7)), 422).contains("65536"));
    (0..20).for_each(|_| drop(try_stating(&node, "crowd", padded(6)).expect(201)));
    let page = node.get("/v1/events");
    assert!((500_000..1_200_000).contains(&page.text.len()), "{}", page.text.len());
}
