use std::sync::Barrier;
use std::thread;

use evenmatch_testkit::{Client, Node, Reply, eventually, postgres_url};
use serde_json::{Value, json};

use crate::story::{BINARY, Play, locked_node, open_node, problem};

const CONFIG: &str = r#"
[server]
regions = ["seoul"]
[queues.raid]
team_size = 3
roles = { tank = 1, healer = 1, damage = 1 }
tick = "50ms"
policy = "eager"
max_party_gap = 500

[ladders.raid]
tiers = [{ name = "Iron" }, { name = "Gold", from = 1700 }]
"#;

/// Posts the group `g`, led by ana, with these further keys.
fn post(client: &Client, keys: Value) -> Reply {
    let mut post = json!({ "id": "g", "activity": "raid", "size": 3, "leader": { "id": "ana" } });
    post.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    client.post("/v1/groups", post)
}

fn apply(client: &Client, player: &str) -> Reply {
    act(client, "apply", json!({ "id": player }))
}

fn act(client: &Client, action: &str, player: impl Into<Value>) -> Reply {
    client.post(&format!("/v1/groups/g/{action}"), json!({ "player": player.into() }))
}

fn found(client: &Client, query: &str) -> Value {
    let page = client.get(&format!("/v1/groups?{query}")).expect(200);
    page["groups"].as_array().unwrap().iter().map(|group| group["id"].clone()).collect()
}

fn wait_until(client: &Client, status: &str) {
    eventually(status, || {
        (client.get("/v1/groups/g").expect(200)["status"] == status).then_some(())
    });
}

fn rate(client: &Client, ratings: &[(&str, f64)]) {
    let players =
        ratings.iter().map(|(id, rating)| json!({ "id": id, "rating": rating, "games": 50 }));
    let body = json!({ "players": players.collect::<Value>() });
    client.post("/v1/ladders/raid/imports/ratings", body).expect(200);
}

#[test]
fn players_fill_and_run_a_group_with_their_own_tokens() {
    let node = locked_node(CONFIG);
    let [ana, bo, cy, di] = ["ana", "bo", "cy", "di"].map(|player| node.as_player(player));
    post(&bo, json!({})).expect(403);
    post(&node, json!({})).expect(201);
    post(&node, json!({})).expect(200);

    apply(&bo, "bo").expect(200);
    apply(&cy, "cy").expect(200);
    apply(&cy, "di").expect(403);
    act(&bo, "accept", "bo").expect(403);
    act(&ana, "accept", "bo").expect(200);
    act(&ana, "refuse", "cy").expect(200);
    apply(&cy, "cy").expect(403);
    act(&ana, "invite", "di").expect(200);
    act(&ana, "accept", "di").expect(403);
    assert_eq!(found(&di, "player=di"), json!(["g"]));
    assert_eq!(act(&di, "accept", "di").expect(200)["status"], "full");

    act(&ana, "hand-over", "bo").expect(200);
    node.post("/v1/groups/g/remove?as=ana", json!({ "player": "di" })).expect(403);
    ana.post("/v1/groups/g/remove?as=bo", json!({ "player": "di" })).expect(403);
    assert_eq!(act(&bo, "remove", "di").expect(200)["status"], "open");
    ana.delete("/v1/groups/g").expect(403);
    assert_eq!(bo.delete("/v1/groups/g").expect(200)["status"], "closed");

    let story = cy.get("/v1/events").expect(200);
    let types: Value =
        story["events"].as_array().unwrap().iter().map(|event| event["type"].clone()).collect();
    assert_eq!(types, json!(["group.applied", "group.refused"]));
}

#[test]
fn conditions_narrow_a_search_and_refuse_an_application() {
    let node = open_node(CONFIG);
    rate(&node, &[("strong", 2200.0), ("weak", 1200.0)]);
    let conditions = json!({ "tier": { "min": "Gold" }, "stats": { "level": { "min": 60 } }, "languages": ["ko"] });
    let keys = json!({ "title": "Weekly clear", "conditions": conditions, "roles": { "tank": 1, "healer": 2 }, "leader": { "id": "ana", "roles": ["tank"] } });
    post(&node, keys).expect(201);

    for query in [
        "activity=raid&text=CLEAR",
        "roles=tank,healer",
        "stats=level:60",
        "languages=en,ko-KR",
        "open_to=strong",
    ] {
        assert_eq!(found(&node, query), json!(["g"]), "{query}");
    }
    for query in [
        "activity=duel",
        "roles=tank",
        "stats=level:59",
        "languages=en",
        "open_to=weak",
        "open_to=new",
        "starts_after=2999-01-01T00:00:00Z",
    ] {
        assert_eq!(found(&node, query), json!([]), "{query}");
    }
    let profile = |id| json!({ "id": id, "stats": { "level": 60 }, "languages": ["ko"] });
    assert!(problem(act(&node, "apply", profile("weak")), 403).ends_with("must be at least Gold"));
    assert_eq!(act(&node, "apply", profile("strong")).expect(200)["applicants"][0]["tier"], "Gold");
    let misspelt = post(&node, json!({ "id": "h", "conditions": { "tier": { "min": "Gould" } } }));
    assert!(problem(misspelt, 422).contains("did you mean `Gold`?"));
}

#[test]
fn a_player_token_can_neither_see_a_hidden_rating_nor_measure_one() {
    let node = locked_node(CONFIG);
    rate(&node, &[("ana", 1234.0), ("bo", 2221.0)]);
    let [ana, bo] = ["ana", "bo"].map(|player| node.as_player(player));
    let range = json!({ "rating": { "min": 1777 } });
    post(&ana, json!({ "conditions": range })).expect(403);
    post(&ana, json!({ "leader": { "id": "ana", "rating": 3000 } })).expect(403);
    post(&node, json!({ "conditions": range, "auto_accept": true })).expect(201);
    act(&node, "apply", json!({ "id": "cy", "rating": 1888, "latency": { "seoul": 9 } }))
        .expect(200);

    let edit = |body: Value| ana.send("PATCH", "/v1/groups/g", &body.to_string()).unwrap();
    edit(json!({ "conditions": range })).expect(403);
    act(&bo, "apply", json!({ "id": "bo", "rating": 3000 })).expect(403);
    bo.get("/v1/groups?open_to=ana").expect(403);
    bo.get("/v1/groups?open_to=bo&rating=1800").expect(403);
    ana.post("/v1/groups/g/ticket", json!({ "players": [{ "id": "ana", "rating": 1 }] }))
        .expect(403);

    let shown = [
        bo.get("/v1/groups"),
        apply(&bo, "bo"),
        edit(json!({ "conditions": {} })),
        ana.get("/v1/events"),
    ];
    for text in shown.map(|reply| reply.expect(200).to_string()) {
        assert!(!text.contains("rating") && !text.contains("seoul"), "{text}");
    }
    assert_eq!(node.get("/v1/groups/g").expect(200)["conditions"]["rating"]["min"], 1777.0);
    let too_far_apart = problem(ana.post("/v1/groups/g/ticket", json!({})), 422);
    assert!(too_far_apart.contains("apart") && !too_far_apart.contains("987"), "{too_far_apart}");
}

#[test]
fn the_matcher_fills_the_empty_seat_of_a_queued_group() {
    let node = open_node(CONFIG);
    let roles = json!({ "tank": 1, "healer": 1, "damage": 1 });
    post(&node, json!({ "roles": roles, "leader": { "id": "ana", "roles": ["tank"] } }))
        .expect(201);
    act(&node, "apply", json!({ "id": "bo", "roles": ["damage", "healer"] })).expect(200);
    node.post("/v1/groups/g/accept", json!({ "player": "bo", "role": "healer" })).expect(200);
    let queued = node.as_player("ana").post("/v1/groups/g/ticket", json!({})).expect(200);
    assert_eq!(node.get("/v1/players/bo").expect(200)["ticket"]["id"], queued["ticket_id"]);
    apply(&node, "late").expect(409);

    ["cy", "di", "ed", "flo"].iter().for_each(|player| drop(node.join("raid", player).expect(201)));
    let game = node.match_of("cy");
    let seats = |team: &Value| -> Vec<_> {
        team["players"]
            .as_array()
            .unwrap()
            .iter()
            .map(|seat| json!([seat["id"], seat["role"]]))
            .collect()
    };
    let holds_the_group = |team| {
        [json!(["ana", "tank"]), json!(["bo", "healer"])]
            .iter()
            .all(|seat| seats(team).contains(seat))
    };
    assert!(game["teams"].as_array().unwrap().iter().any(holds_the_group), "{game}");
    wait_until(&node, "matched");

    node.post(&format!("{}/result", crate::story::path_of(&game)), json!({ "ranks": [1, 2] }))
        .expect(200);
    let again = node.as_player("ana").post("/v1/groups/g/ticket", json!({})).expect(200);
    assert_ne!(again["ticket_id"], queued["ticket_id"]);
    assert_eq!(node.get("/v1/players/bo").expect(200)["ticket"]["status"], "waiting");
}

#[test]
fn a_post_expires_by_itself() {
    let node = open_node(CONFIG);
    post(&node, json!({ "expires_in": "100ms" })).expect(201);
    wait_until(&node, "expired");
    assert_eq!(found(&node, "include_full=true"), json!([]));
    apply(&node, "bo").expect(409);
}

#[test]
fn of_two_accepts_for_the_last_seat_one_succeeds_on_one_node_and_on_two() {
    race_for_the_last_seat([&*open_node(CONFIG); 2]);
    let Some(database) = postgres_url() else { return };
    let [first, second] =
        [(); 2].map(|()| Node::start_with(BINARY, CONFIG, &[("EVENMATCH_DATABASE", &database)]));
    race_for_the_last_seat([&first, &second]);
}

fn race_for_the_last_seat(nodes: [&Client; 2]) {
    for round in 0..15 {
        let (id, start) = (format!("g{round}"), Barrier::new(2));
        post(nodes[0], json!({ "id": id, "size": 2 })).expect(201);
        let accept = |node: &Client, player| {
            node.post(&format!("/v1/groups/{id}/apply"), json!({ "player": { "id": player } }))
                .expect(200);
            start.wait();
            node.post(&format!("/v1/groups/{id}/accept"), json!({ "player": player })).status
        };
        let statuses = thread::scope(|scope| {
            let other = scope.spawn(|| accept(nodes[1], "cy"));
            [accept(nodes[0], "bo"), other.join().unwrap()]
        });
        let members = nodes[1].delete(&format!("/v1/groups/{id}")).expect(200)["members"].take();
        let expected = if members[1]["player"]["id"] == "bo" { [200, 409] } else { [409, 200] };
        assert_eq!((statuses, members.as_array().unwrap().len()), (expected, 2));
    }
}
