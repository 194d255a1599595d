//! The report and the alerts of a running server.

use evenmatch_testkit::{Client, Node, eventually};
use serde_json::{Value, json};

use crate::BINARY;

const CONFIG: &str = r#"
[queues.duel]
tick = "20ms"
policy = "eager"

[queues.pairs]
tick = "20ms"
policy = "eager"
team_size = 2
roles = { tank = 1, damage = 1 }

[queues.lonely]
tick = "20ms"
team_size = 50
timeout = "1s"

[ladders.duel]
placement = { games = 2 }

[alerts.wait]
p90 = "500ms"
min_players = 10
"#;

fn join(server: &Client, queue: &str, players: &[&str]) -> String {
    let player = |id: &&str| json!({ "id": id, "latency": { "seoul": 20 } });
    let ticket =
        json!({ "queue": queue, "players": players.iter().map(player).collect::<Vec<_>>() });
    let ticket = server.post("/v1/tickets", ticket).expect(201);
    format!("/v1/tickets/{}", ticket["id"].as_str().unwrap())
}

fn play(server: &Client, queue: &str, parties: &[&[&str]], ranks: [u32; 2]) {
    let tickets: Vec<_> = parties.iter().map(|party| join(server, queue, party)).collect();
    let ticket = server.get(&format!("{}?wait=60s", tickets[0])).expect(200);
    let result = format!("/v1/matches/{}/result", ticket["match"]["id"].as_str().unwrap());
    server.post(&result, json!({ "ranks": ranks })).expect(200);
}

fn wait_in_vain(server: &Client, players: usize) {
    let tickets: Vec<_> =
        (0..players).map(|player| join(server, "lonely", &[&format!("p{player}")])).collect();
    for ticket in tickets {
        assert_eq!(server.get(&format!("{ticket}?wait=60s")).expect(200)["status"], "expired");
    }
}

fn exported(server: &Client, kind: &str) -> Vec<Value> {
    let events = server.get("/v1/export/events").text;
    let events = events.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    events.filter(|event| event["type"] == kind).collect()
}

/// The live report and the offline one, at a moment when no event came between the two.
fn both_reports(node: &Node, query: &str, flags: &[&str]) -> (Value, Value) {
    let live = eventually("a quiet moment", || {
        let before = node.get("/v1/export/events").text;
        let live = node.get(&format!("/v1/health/report?{query}")).expect(200);
        std::fs::write(node.folder().join("events.jsonl"), &before).unwrap();
        (node.get("/v1/export/events").text == before).then_some(live)
    });
    let offline = node.command().args(["report", "events.jsonl", "--json"]).args(flags).output();
    (live, serde_json::from_slice(&offline.unwrap().stdout).unwrap())
}

#[test]
fn the_live_report_equals_the_one_from_exported_events() {
    let node = Node::start(BINARY, CONFIG);
    for game in 0..15 {
        play(&node, "duel", &[&["ana"], &["bo"]], [[1, 2], [2, 1], [1, 1]][game % 3]);
        // Asking along the way makes the server add to a fold that it has kept.
        node.get("/v1/health/report").expect(200);
    }
    play(&node, "pairs", &[&["cy", "di"], &["ed"], &["flo"]], [1, 2]);
    node.delete(&join(&node, "duel", &["gil"]));
    wait_in_vain(&node, 10);
    eventually("a census with tiers", || {
        let report = node.get("/v1/health/report").expect(200);
        report["ladders"][0]["tiers"].get(0).cloned()
    });

    let (live, offline) = both_reports(&node, "", &[]);
    assert_eq!(live, offline);
    let [duel, lonely, pairs] = [0, 1, 2].map(|place| &live["queues"][place]);
    assert_eq!([&duel["overall"]["matches"], &duel["overall"]["cancelled"]], [15, 1]);
    assert_eq!([&lonely["overall"]["expired"], &pairs["parties"][1]["size"]], [10, 2]);
    assert_eq!([&pairs["by_role"][1]["name"], &pairs["by_region"][0]["name"]], ["tank", "seoul"]);
    assert_eq!(live["ladders"][0]["after_placement"]["players"], 2);
    assert_eq!(live["alerts"][0]["kind"], "wait");

    let formed = exported(&node, "match.ready");
    let [from, to] = [3, 9].map(|game| formed[game]["at"].as_str().unwrap());
    let query = format!("queue=duel&from={from}&to={to}");
    let (live, offline) =
        both_reports(&node, &query, &["--queue=duel", "--from", from, "--to", to]);
    assert_eq!(live, offline);
    assert_eq!(live["queues"][0]["overall"]["matches"], 6);
}

#[test]
fn an_alert_goes_out_once_as_an_event_and_shows_as_a_metric() {
    let mut node = Node::start(BINARY, CONFIG);
    assert_eq!(node.get("/v1/health/alerts").expect(200), json!({ "active": [], "sent": [] }));
    wait_in_vain(&node, 10);
    let gauge = |value| {
        format!(
            r#"evenmatch_alerts{{kind="wait",severity="warning",queue="lonely",ladder=""}} {value}"#
        )
    };
    eventually("the metric", || node.get("/metrics").text.contains(&gauge(1)).then_some(()));
    let alert = exported(&node, "health.alert").remove(0)["alert"].take();
    assert_eq!(alert["settings"][0], "queues.lonely.limits");

    node.stop();
    node.resume();
    wait_in_vain(&node, 1);
    eventually("the alert to rest on the waits of both runs", || {
        (node.get("/v1/health/alerts").expect(200)["active"][0]["samples"] == 11).then_some(())
    });
    assert_eq!(exported(&node, "health.alert").len(), 1);

    node.write_config(&CONFIG.replace("500ms", "120s"));
    node.post("/v1/reload", json!({})).expect(200);
    eventually("it to clear", || node.get("/metrics").text.contains(&gauge(0)).then_some(()));
}

#[test]
fn a_wrong_question_is_refused_with_its_cause() {
    let node = Node::start(BINARY, CONFIG);
    let refusal = |query, status| node.get(&format!("/v1/health/report?{query}")).expect(status);
    assert!(refusal("queue=dual", 404)["detail"].as_str().unwrap().contains("duel"));
    assert!(refusal("from=yesterday", 400)["detail"].as_str().unwrap().starts_with("from"));
    let backwards = refusal("from=2026-02-01T00:00:00Z&to=2026-01-01T00:00:00Z", 422);
    assert_eq!(backwards["detail"], "to: must be after `from`");
}
