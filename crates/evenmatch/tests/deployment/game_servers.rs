use std::collections::BTreeSet;
use std::sync::{Arc, Barrier};
use std::thread;

use evenmatch_testkit::{Client, eventually, postgres_url};
use serde_json::{Value, json};

use crate::endpoint::{Answer, Endpoint, Request};
use crate::service::{DUEL, SECRET, duel, events, join, join_from, match_of, start};

fn allocator(fleet: &Endpoint, keys: &str) -> String {
    format!("[allocator]\nkind = 'webhook'\nurl = '{}'\nbackoff = '10ms'\n{keys}\n", fleet.url)
}

/// A server that is named after the match.
fn grant(request: &Request) -> Answer {
    Answer::Body(
        200,
        json!({"address": "192.0.2.7:7777", "name": request.json()["id"]}).to_string(),
    )
}

/// Two players who can play in seoul, tokyo and osaka, in that order, but not in ohio.
fn join_from_asia(client: &Client) {
    for player in ["ana", "bo"] {
        join_from(client, player, json!({"seoul": 10, "tokyo": 30, "osaka": 50, "ohio": 200}));
    }
}

const LATENCY_LIMIT: &str = "limits = { latency = 100 }\n";

fn regions_asked(fleet: &Endpoint) -> Value {
    fleet.requests().iter().map(|request| request.json()["region"].take()).collect()
}

#[test]
fn an_allocator_that_fails_twice_and_then_works_gives_one_match_one_server() {
    let mut failures = [Answer::Status(503), Answer::Body(200, "<html>".into())].into_iter();
    let fleet = Endpoint::start(move |request| failures.next().unwrap_or_else(|| grant(request)));
    let node = start(&allocator(&fleet, "secret_env = 'EVENMATCH_WEBHOOK_SECRET'"), &[]);

    let game = duel(&node, ["ana", "bo"]);
    assert_eq!(game["server"], json!({"address": "192.0.2.7:7777", "name": game["id"]}));
    assert_eq!(node.get("/v1/matches").expect(200)["matches"], json!([game]));
    let requests = fleet.requests();
    assert_eq!(requests.iter().map(Request::id).collect::<Vec<_>>(), [requests[0].id(); 3]);
    assert!(requests.iter().all(|request| request.is_signed_with(SECRET)));
    assert_eq!(requests[2].json()["teams"], game["teams"]);
}

#[test]
fn an_allocator_that_always_fails_sends_the_tickets_back_and_they_are_told_why() {
    // The first attempt fails only once the queue has been paused. The second meets silence.
    let turns = Arc::new(Barrier::new(2));
    let (fleets_turns, mut is_first) = (Arc::clone(&turns), true);
    let fleet = Endpoint::start(move |_| {
        if !std::mem::take(&mut is_first) {
            return Answer::Silence;
        }
        fleets_turns.wait();
        fleets_turns.wait();
        Answer::Status(503)
    });
    let table = |timeout: &str| allocator(&fleet, &format!("attempts = 2\ntimeout = '{timeout}'"));
    let node = start(&table("10m"), &[]);
    let set_timeout = |timeout: &str| {
        node.write_config(&format!("{DUEL}{}", table(timeout)));
        node.post("/v1/reload", json!({})).expect(200);
    };
    ["ana", "bo"].iter().for_each(|player| join(&node, player));
    events(&node, "match.allocating");
    turns.wait();
    node.put("/v1/queues/duel/state", json!({"state": "paused"})).expect(200);
    set_timeout("200ms");
    turns.wait();

    let aborted = eventually("the tickets to wait again", || {
        let ticket = node.get("/v1/tickets/ana").expect(200);
        (ticket["status"] == "waiting").then_some(ticket)
    });
    assert_eq!(
        aborted["reason"],
        "could not allocate a game server: the allocator did not answer in time"
    );
    assert_eq!(events(&node, "ticket.returned")[0]["ticket"]["reason"], aborted["reason"]);
    assert_eq!(node.get("/v1/players/ana").expect(200)["cooldown_until"], Value::Null);

    fleet.switch_to(grant);
    set_timeout("10m");
    node.put("/v1/queues/duel/state", json!({"state": "open"})).expect(200);
    assert_eq!(match_of(&node, "ana")["server"]["address"], "192.0.2.7:7777");
}

#[test]
fn each_legal_region_is_tried_in_turn_before_the_match_is_given_up() {
    let fleet = Endpoint::start(|_| Answer::Status(500));
    let node = start(&(LATENCY_LIMIT.to_owned() + &allocator(&fleet, "attempts = 2")), &[]);
    join_from_asia(&node);
    events(&node, "match.aborted");
    let asked = regions_asked(&fleet);
    assert_eq!(
        asked.as_array().unwrap()[..6],
        ["seoul", "seoul", "tokyo", "tokyo", "osaka", "osaka"]
    );
    assert!(!asked.to_string().contains("ohio"));
}

#[test]
fn the_next_region_has_its_own_allocator_and_a_closed_one_is_passed_over() {
    // The first request fails only once tokyo has been closed.
    let turns = Arc::new(Barrier::new(2));
    let (fleets_turns, mut is_first) = (Arc::clone(&turns), true);
    let fleet = Endpoint::start(move |_| {
        if std::mem::take(&mut is_first) {
            fleets_turns.wait();
            fleets_turns.wait();
        }
        Answer::Status(500)
    });
    let osaka = Endpoint::start(grant);
    let keys =
        format!("attempts = 1\ntimeout = '10m'\nregion_urls = {{ osaka = '{}' }}", osaka.url);
    let node = start(&(LATENCY_LIMIT.to_owned() + &allocator(&fleet, &keys)), &[]);
    join_from_asia(&node);
    events(&node, "match.allocating");
    turns.wait();
    node.put("/v1/regions/tokyo", json!({"closed": true})).expect(200);
    turns.wait();

    let game = match_of(&node, "ana");
    assert_eq!((&game["region"], &game["server"]["name"]), (&json!("osaka"), &game["id"]));
    assert_eq!(
        [regions_asked(&fleet), regions_asked(&osaka)],
        [json!(["seoul"]), json!(["osaka"])]
    );
}

#[test]
fn a_match_whose_node_died_while_asking_still_gets_a_server() {
    let fleet = Endpoint::start(|_| Answer::Silence);
    let mut node = start(&allocator(&fleet, "timeout = '1s'\nattempts = 10"), &[]);
    ["ana", "bo"].iter().for_each(|player| join(&node, player));
    let before = fleet.wait_for(1).remove(0);
    node.kill();

    fleet.switch_to(grant);
    node.resume();
    assert_eq!(match_of(&node, "ana")["server"]["name"], before.json()["id"]);
}

#[test]
fn one_request_that_hangs_holds_up_no_other_match() {
    let fleet = Endpoint::start(|request| {
        if request.body.contains("\"ana\"") { Answer::Silence } else { grant(request) }
    });
    let node = start(&allocator(&fleet, "timeout = '10m'"), &[]);
    ["ana", "bo"].iter().for_each(|player| join(&node, player));
    fleet.wait_for(1);
    duel(&node, ["cy", "di"]);
    assert_eq!(node.get("/v1/tickets/ana").expect(200)["status"], "proposed");
}

#[test]
fn two_nodes_ask_once_for_each_match() {
    let Some(database) = postgres_url() else { return };
    let fleet = Endpoint::start(grant);
    let nodes =
        [(); 2].map(|()| start(&allocator(&fleet, ""), &[("EVENMATCH_DATABASE", &database)]));
    let players: Vec<String> = (0..20).map(|number| format!("p{number}")).collect();
    players.iter().zip(nodes.iter().cycle()).for_each(|(player, node)| join(node, player));
    let servers = players.iter().map(|player| match_of(&nodes[1], player)["server"].to_string());
    assert_eq!((servers.collect::<BTreeSet<_>>().len(), fleet.requests().len()), (10, 10));
}

#[test]
fn of_many_game_servers_that_poll_one_gets_the_match() {
    let node = start("[allocator]\nkind = 'poll'\ntimeout = '10m'", &[]);
    join_from_asia(&node);
    events(&node, "match.allocating");
    let claim = |address: &str, region| {
        node.post("/v1/claims", json!({"address": address, "region": region}))
    };
    claim("192.0.2.9:1", "tokyo").expect(204);

    let answers = thread::scope(|scope| {
        let servers = ["192.0.2.1:1", "192.0.2.2:1", "192.0.2.3:1"];
        servers
            .map(|address| scope.spawn(move || claim(address, "seoul")))
            .map(|asking| asking.join().unwrap())
    });
    let won: Vec<Value> = answers
        .iter()
        .filter(|answer| answer.status != 204)
        .map(|answer| answer.expect(200))
        .collect();
    assert_eq!(won, [match_of(&node, "ana")]);
}
