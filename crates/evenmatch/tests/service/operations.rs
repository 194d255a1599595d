//! Reloading, stopping, and what an operator sees.

use evenmatch_testkit::{Node, eventually};
use serde_json::json;

use crate::loose_clock::{node_with_a_loose_clock, set_clock_error};
use crate::story::{BINARY, CONFIG, Play, open_node, problem};

fn strict(spread: u32) -> String {
    format!("[queues.duel]\ntick = \"50ms\"\npolicy = \"eager\"\nlimits = {{ spread = {spread} }}")
}

#[test]
fn a_reload_keeps_the_tickets_and_a_bad_config_changes_nothing() {
    let node = open_node(&strict(10));
    for (player, rating) in [("ana", 1500), ("bo", 1700)] {
        let players = json!([{ "id": player, "rating": rating }]);
        node.post(
            "/v1/tickets",
            json!({ "id": format!("t-{player}"), "queue": "duel", "players": players }),
        )
        .expect(201);
    }
    node.write_config("[queues.duel]\ntimeuot = \"5s\"");
    assert!(problem(node.post("/v1/reload", json!({})), 422).contains("timeout"));
    node.write_config("[queues.other]");
    assert!(problem(node.post("/v1/reload", json!({})), 409).contains("drain it first"));

    node.write_config(&strict(400));
    node.signal("HUP");
    assert_eq!(node.match_of("ana")["config_version"], 2);
    assert_eq!(node.get("/v1/configs/1").expect(200)["source"], strict(10));
    assert!(
        node.get("/v1/configs/2/notes").expect(200)["markdown"].as_str().unwrap().contains("400")
    );
}

#[test]
fn a_reload_under_which_a_waiting_ticket_would_not_fit_ends_it() {
    let with_role = |role| format!("[queues.duel]\nroles = {{ {role} = 1 }}");
    let node = open_node(&with_role("tank"));
    let players = json!([{ "id": "ana", "roles": ["tank"] }]);
    node.post("/v1/tickets", json!({ "id": "t", "queue": "duel", "players": players })).expect(201);
    node.write_config(&with_role("guard"));
    node.post("/v1/reload", json!({})).expect(200);
    let ticket = node.get("/v1/tickets/t?wait=60s").expect(200);
    assert!(ticket["reason"].as_str().unwrap().contains("no role `tank`"), "{ticket}");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it moves the clock with LD_PRELOAD")]
fn a_ready_check_that_a_crash_cuts_short_is_nobodys_fault() {
    let mut node = node_with_a_loose_clock(CONFIG);
    node.join("checked", "ana").expect(201);
    node.join("checked", "bo").expect(201);
    node.match_of("ana");
    node.kill();
    set_clock_error(&node, 61);
    node.resume();
    let first = node.get("/v1/events?types=match.aborted&wait=60s").expect(200)["events"][0].take();
    assert_eq!(first["match"]["reason"], "the service was interrupted during the ready check");
}

#[test]
fn a_paused_queue_matches_nobody_until_it_is_opened() {
    let node = open_node(CONFIG);
    node.put("/v1/queues/duel/state", json!({ "state": "paused" })).expect(200);
    node.join("duel", "ana").expect(201);
    node.join("duel", "bo").expect(201);
    assert_eq!(node.get("/v1/tickets/t-ana?wait=300ms").expect(200)["status"], "waiting");
    node.put("/v1/queues/duel/state", json!({ "state": "open" })).expect(200);
    node.match_of("ana");
}

#[test]
fn a_graceful_stop_ends_streams_and_exits_cleanly() {
    let mut node = open_node(CONFIG);
    let stream = node.stream("/v1/events?player=nobody").unwrap();
    assert!(node.stop().success());
    assert_eq!(stream.count(), 0);
    assert!(node.log().trim_end().ends_with(r#""message":"stopped"}"#), "{}", node.log());
}

#[test]
fn a_second_process_on_the_same_file_is_refused() {
    let node = open_node(CONFIG);
    let second = node.command().arg("serve").output().unwrap();
    assert_eq!(second.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&second.stderr).contains("another evenmatch process is using it")
    );
    node.get("/readyz").expect(200);
}

#[test]
fn metrics_count_matches_and_keep_a_queues_name_as_text() {
    let node = open_node(&format!("{CONFIG}\n[queues.'say \"gg\"']"));
    node.duel("ana", "bo");
    let lines = [
        r#"evenmatch_matches_total{queue="duel"} 1"#,
        r#"evenmatch_requests_total{method="POST",route="/v1/tickets",status="201"} 2"#,
        r#"evenmatch_waiting_tickets{queue="say \"gg\""} 0"#,
    ];
    eventually("the metrics", || {
        let metrics = node.get("/metrics").text;
        lines.iter().all(|line| metrics.lines().any(|given| given == *line)).then_some(())
    });
}

#[test]
fn on_postgresql_any_node_takes_any_request_and_all_follow_a_reload() {
    let Some(url) = evenmatch_testkit::postgres_url() else { return };
    let [one, two] =
        [(); 2].map(|()| Node::start_with(BINARY, CONFIG, &[("EVENMATCH_DATABASE", &url)]));
    let stream = two.stream("/v1/events?player=ana").unwrap();
    one.join("duel", "ana").expect(201);
    two.join("duel", "ana").expect(200);
    two.join("duel", "bo").expect(201);
    assert_eq!(one.match_of("bo"), two.match_of("ana"));
    assert_eq!(stream.take(2).last().unwrap()["type"], "match.ready");

    // Jobs pass to the second node as it joins, which is no failure.
    eventually("the nodes to share the jobs", || {
        let sql = "SELECT count(DISTINCT node) FROM leases WHERE job IN ('health', 'queue duel')";
        (evenmatch_testkit::psql(&url, sql) == "2").then_some(())
    });
    assert!(!one.log().contains("has passed to another node"), "{}", one.log());

    one.write_config(&format!("{CONFIG}\n[queues.new]"));
    one.post("/v1/reload", json!({})).expect(200);
    eventually("the other node to follow", || (two.join("new", "cy").status == 201).then_some(()));
}
