//! The shapes here are those of Agones' `allocation.proto` and its "Allocator Service" page.

use std::fs;

use evenmatch_testkit::{Folder, Node, eventually};
use serde_json::{Value, json};

use crate::certificates::{Authority, Identity};
use crate::endpoint::{Answer, Endpoint, Request};
use crate::service::{BINARY, DUEL, duel, events, join, join_from, match_of, start};

fn allocate(_: &Request) -> Answer {
    let answer = json!({
        "gameServerName": "duel-x7k2p",
        "ports": [{"name": "default", "port": 7463}],
        "address": "192.0.2.4",
        "nodeName": "node-1",
    });
    Answer::Body(200, answer.to_string())
}

fn config(agones: &Endpoint) -> String {
    format!(
        "{DUEL}[allocator]\nkind = 'agones'\nurl = '{}'\nattempts = 1\nnamespace = 'games'\n\
         labels = {{ 'agones.dev/fleet' = '{{queue}}', region = '{{region}}' }}\n\
         ca_file = 'ca.crt'\nidentity_file = 'client.pem'",
        agones.url
    )
}

fn node_calling(agones: &Endpoint, trusted: &Identity, client: &Identity) -> Node {
    let node = start("", &[]);
    fs::write(node.folder().join("ca.crt"), &trusted.certificate).unwrap();
    fs::write(node.folder().join("client.pem"), [&*client.certificate, &client.key].concat())
        .unwrap();
    node.write_config(&config(agones));
    node.post("/v1/reload", json!({})).expect(200);
    node
}

/// An allocator and a node, whose certificates are all from one authority.
fn cluster(script: fn(&Request) -> Answer) -> (Endpoint, Node) {
    let authority = Authority::new("allocation-ca");
    let root = authority.identity();
    let agones = Endpoint::start_mutual_tls(&authority.issue("127.0.0.1"), &root, script);
    let node = node_calling(&agones, &root, &authority.issue("evenmatch"));
    (agones, node)
}

fn reason_for_no_server(node: &Node) -> Value {
    ["ana", "bo"].iter().for_each(|player| join(node, player));
    events(node, "ticket.returned")[0]["ticket"]["reason"].clone()
}

#[test]
fn a_game_server_is_allocated_over_mutual_tls() {
    let (agones, node) = cluster(allocate);
    ["ana", "bo"].iter().for_each(|player| join_from(&node, player, json!({"seoul": 10})));
    let game = match_of(&node, "ana");
    assert_eq!(game["server"], json!({"address": "192.0.2.4:7463", "name": "duel-x7k2p"}));

    let request = agones.requests().remove(0);
    let (body, mut expected) = (
        request.json(),
        json!({
            "namespace": "games",
            "gameServerSelectors": [{"matchLabels": {"agones.dev/fleet": "duel", "region": "seoul"}}],
            "metadata": {"annotations": {"evenmatch/match-id": game["id"], "evenmatch/queue": "duel"}},
        }),
    );
    let whole = body["metadata"]["annotations"]["evenmatch/match"].as_str().unwrap();
    expected["metadata"]["annotations"]["evenmatch/match"] = whole.into();
    let allocation = body["metadata"]["labels"]["evenmatch/allocation"].as_str().unwrap();
    expected["metadata"]["labels"] = json!({"evenmatch/allocation": allocation});
    assert_eq!((&*request.line, &body), ("POST /gameserverallocation HTTP/1.1", &expected));
    assert_eq!(serde_json::from_str::<Value>(whole).unwrap()["teams"], game["teams"]);
}

#[test]
fn an_allocator_with_a_self_signed_certificate_serves_a_match_without_a_region() {
    let (clients, own) = (Authority::new("clients"), Identity::self_signed("127.0.0.1"));
    let agones = Endpoint::start_mutual_tls(&own, &clients.identity(), allocate);
    duel(&node_calling(&agones, &own, &clients.issue("evenmatch")), ["ana", "bo"]);
    let selectors = agones.requests()[0].json()["gameServerSelectors"].take();
    assert_eq!(selectors, json!([{"matchLabels": {"agones.dev/fleet": "duel"}}]));
}

/// A node with the manual's label, and an allocator without TLS.
fn fleet_by_queue_and_region(agones: &Endpoint, keys: &str) -> Node {
    let labels = "labels = { 'agones.dev/fleet' = '{queue}-{region}' }";
    start(&format!("[allocator]\nkind = 'agones'\nurl = '{}'\n{labels}\n{keys}", agones.url), &[])
}

#[test]
fn a_match_without_a_region_takes_only_a_server_of_its_own_queue() {
    let agones = Endpoint::start(allocate);
    let node = fleet_by_queue_and_region(&agones, "");
    ["ana", "bo"].iter().for_each(|player| join(&node, player));
    let is_refused = || node.log().contains("the match has none");
    eventually("an attempt", || (is_refused() || !agones.requests().is_empty()).then_some(()));
    assert!(agones.requests().is_empty(), "{:?}", agones.requests());

    let urls = format!("region_urls.seoul = '{}'\n[server]\nregions = ['tokyo']", agones.url);
    duel(&fleet_by_queue_and_region(&agones, &urls), ["ana", "bo"]);
    let fleets =
        ["duel-seoul", "duel-tokyo"].map(|name| json!({"matchLabels": {"agones.dev/fleet": name}}));
    assert_eq!(agones.requests()[0].json()["gameServerSelectors"], json!(fleets));
}

#[test]
fn check_refuses_a_label_that_kubernetes_would() {
    for (queue, label, cause) in [
        ("랭크", "fleet = '{queue}-{region}'", "cannot be a Kubernetes label"),
        ("duel", "fleet = '{mode}'", "`{mode}` cannot be"),
        ("duel", "'my fleet' = 'a'", "a label's key"),
    ] {
        let config = format!(
            "[queues.'{queue}']\n[allocator]\nkind = 'agones'\nurl = 'http://127.0.0.1'\nlabels = {{ {label} }}"
        );
        let run = Folder::new(BINARY, &[("a.toml", &config)]).run("check --config a.toml");
        assert!(run.status == 1 && [run.out, run.err].concat().contains(cause), "{label}");
    }
}

#[test]
fn the_allocators_own_reason_is_logged_and_kept_from_players() {
    let refusal = json!({"code": 3, "message": "namespace games-7 is not watched"}).to_string();
    let agones = Endpoint::start(move |_| Answer::Body(400, refusal.clone()));
    let node = fleet_by_queue_and_region(&agones, "attempts = 1");
    ["ana", "bo"].iter().for_each(|player| join_from(&node, player, json!({"seoul": 10})));
    assert!(!events(&node, "ticket.returned")[0].to_string().contains("games-7"));
    assert!(node.log().contains("namespace games-7 is not watched"));
}

#[test]
fn a_match_waits_for_a_full_fleet_to_grow_and_tries_each_region_again() {
    let mut requests = 0;
    let agones = Endpoint::start(move |request| {
        requests += 1;
        let busy = Answer::Body(429, json!({"code": 8, "details": []}).to_string());
        if requests > 8 && request.body.contains("duel-seoul") { allocate(request) } else { busy }
    });
    let node = fleet_by_queue_and_region(&agones, "backoff = '10ms'");
    let latency = json!({"seoul": 10, "tokyo": 30});
    ["ana", "bo"].iter().for_each(|player| join_from(&node, player, latency.clone()));
    let game = match_of(&node, "ana");
    assert_eq!((&game["id"], &game["region"]), (&json!("em-1"), &json!("seoul")));
    assert!(agones.requests().iter().any(|request| request.body.contains("duel-tokyo")));
}

#[test]
fn a_fleet_that_stays_full_costs_one_match_and_ends_at_the_queues_timeout() {
    let agones = Endpoint::start(|_| Answer::Status(429));
    let allocator = format!("[allocator]\nkind = 'agones'\nurl = '{}'\nattempts = 1", agones.url);
    let node = start(&allocator, &[]);
    ["ana", "bo"].iter().for_each(|player| join(&node, player));
    agones.wait_for(3);
    assert_eq!(node.get("/v1/matches").expect(200)["matches"][0]["id"], "em-1");
    node.write_config(&format!("{DUEL}timeout = '1s'\n{allocator}"));
    node.post("/v1/reload", json!({})).expect(200);
    assert_eq!(node.get("/v1/tickets/ana?wait=60s").expect(200)["status"], "expired");
    let reason = &events(&node, "match.aborted")[0]["match"]["reason"];
    assert_eq!(reason, "could not allocate a game server: every game server is busy");
    assert!(events(&node, "match.aborted").len() <= 2);
}

#[test]
fn an_answer_that_is_slower_than_the_timeout_is_used_and_takes_one_server() {
    let (go, wait) = std::sync::mpsc::channel::<()>();
    let agones = Endpoint::start(move |request| {
        let _ = wait.recv();
        allocate(request)
    });
    let node = fleet_by_queue_and_region(&agones, "timeout = '500ms'\nbackoff = '1ms'");
    ["ana", "bo"].iter().for_each(|player| join_from(&node, player, json!({"seoul": 10})));
    eventually("the timeout", || {
        let is_late = node.get("/v1/matches/em-1").text.contains("slow");
        (is_late || node.log().contains("gave no game server")).then_some(())
    });
    drop(go);
    assert_eq!(match_of(&node, "ana")["id"], "em-1");
    assert_eq!(agones.requests().len(), 1);
}

#[test]
fn a_repeat_asks_first_for_the_server_that_a_lost_answer_may_have_taken() {
    let mut is_first = true;
    let agones = Endpoint::start(move |request| {
        if std::mem::take(&mut is_first) { Answer::Status(504) } else { allocate(request) }
    });
    let node = fleet_by_queue_and_region(&agones, "backoff = '1ms'");
    ["ana", "bo"].iter().for_each(|player| join_from(&node, player, json!({"seoul": 10})));
    match_of(&node, "ana");
    let [first, second] = [0, 1].map(|number| agones.requests()[number].json());
    let label = &first["metadata"]["labels"]["evenmatch/allocation"];
    let own = json!({"agones.dev/fleet": "duel-seoul", "evenmatch/allocation": label});
    let selectors = json!([
        {"matchLabels": own, "gameServerState": "ALLOCATED"},
        first["gameServerSelectors"][0],
    ]);
    assert!(label.is_string());
    assert_eq!(second["gameServerSelectors"], selectors);
}

#[test]
fn no_match_is_sent_unless_each_side_trusts_the_other() {
    let (ours, other) = (Authority::new("allocation-ca"), Authority::new("another"));
    for (server, client, cause) in [
        (other.issue("127.0.0.1"), ours.issue("evenmatch"), "UnknownIssuer"),
        (ours.issue("agones.example"), ours.issue("evenmatch"), "not valid for name"),
        (ours.issue("127.0.0.1"), other.issue("evenmatch"), "could not be reached"),
    ] {
        let agones = Endpoint::start_mutual_tls(&server, &ours.identity(), allocate);
        let node = node_calling(&agones, &ours.identity(), &client);
        let reason = reason_for_no_server(&node);
        assert_eq!(reason, "could not allocate a game server: the allocator could not be reached");
        assert!(node.log().contains(cause) && agones.requests().is_empty());
    }
}

#[test]
fn a_client_certificate_without_its_key_is_refused_on_reload() {
    let (_agones, node) = cluster(allocate);
    fs::copy(node.folder().join("ca.crt"), node.folder().join("client.pem")).unwrap();
    let refusal = node.post("/v1/reload", json!({})).expect(422);
    assert_eq!(refusal["field"], "allocator.identity_file");
}
