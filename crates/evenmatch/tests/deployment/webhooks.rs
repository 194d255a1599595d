use std::collections::BTreeSet;
use std::time::{SystemTime, UNIX_EPOCH};

use evenmatch_testkit::{Client, eventually, postgres_url};
use serde_json::{Value, json};

use crate::endpoint::{Answer, Endpoint, Request};
use crate::service::{DUEL, SECRET, duel, events, join, run, start};

const OTHER_SECRET: &str = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";

fn webhook(name: &str, url: &str, keys: &str) -> String {
    format!("[webhooks.{name}]\nurl = '{url}'\nevents = ['ticket.queued']\n{keys}\n")
}

fn answering(status: u16) -> Endpoint {
    Endpoint::start(move |_| Answer::Status(status))
}

fn join_many(client: &Client, players: std::ops::Range<usize>) {
    players.for_each(|number| join(client, &format!("p{number}")));
}

fn tickets_in(requests: &[Request]) -> BTreeSet<String> {
    requests.iter().map(|request| request.json()["data"]["ticket"]["id"].to_string()).collect()
}

fn wait_for_tickets(receiver: &Endpoint, count: usize) {
    eventually("every ticket", || (tickets_in(&receiver.requests()).len() == count).then_some(()));
}

/// The events that were given up on, once there are so many.
fn failures(client: &Client, count: usize) -> Vec<Value> {
    eventually("the failures", || {
        let page = client.get("/v1/webhooks/backend/failures").expect(200);
        page["failures"].as_array().filter(|all| all.len() == count).cloned()
    })
}

fn wait_until_settled(client: &Client) {
    eventually("the webhook to settle", || {
        let status = &client.get("/v1/webhooks").expect(200)["webhooks"][0];
        ["behind", "retrying", "failed"].iter().all(|count| status[count] == 0).then_some(())
    });
}

#[test]
fn a_receiver_gets_the_events_that_it_asks_for_signed_with_each_secret() {
    let receiver = answering(204);
    let table =
        format!("[webhooks.backend]\nurl = '{}/in?x=1'\nevents = ['match.*']", receiver.url);
    let node = start(&table, &[("EVENMATCH_WEBHOOK_SECRET", &format!("{OTHER_SECRET} {SECRET}"))]);
    duel(&node, ["감자", "bo"]);

    let (mut request, event) = (receiver.wait_for(1).remove(0), &events(&node, "match.ready")[0]);
    assert_eq!(request.line, "POST /in?x=1 HTTP/1.1");
    assert_eq!(request.headers["content-type"], "application/json");
    assert_eq!(
        request.json(),
        json!({"type": "match.ready", "timestamp": event["at"], "data": event})
    );
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    assert!(now.abs_diff(request.headers["webhook-timestamp"].parse().unwrap()) < 300);
    assert!(request.is_signed_with(SECRET) && request.is_signed_with(OTHER_SECRET));
    request.body.push(' ');
    assert!(!request.is_signed_with(SECRET));

    wait_until_settled(&node);
    assert_eq!(receiver.requests().len(), 1);
}

#[test]
fn a_failed_event_is_retried_then_listed_and_can_be_sent_again() {
    let receiver = answering(500);
    let node = start(&webhook("backend", &receiver.url, "retry_after = ['10ms', '20ms']"), &[]);
    join(&node, "ana");

    let failure = failures(&node, 1).remove(0);
    assert_eq!(failure["event"]["ticket"]["id"], "ana");
    assert_eq!(failure["attempts"], 3);
    assert_eq!(failure["cause"], "it answered 500 Internal Server Error");
    let attempts = receiver.requests();
    assert_eq!(attempts.iter().map(Request::id).collect::<Vec<_>>(), [attempts[0].id(); 3]);

    receiver.switch_to(|_| Answer::Status(200));
    assert_eq!(node.post("/v1/webhooks/backend/resend", json!({})).expect(200)["events"], 1);
    assert_eq!(receiver.wait_for(1)[0].id(), attempts[0].id());
    wait_until_settled(&node);
    let metrics = node.get("/metrics").text;
    for (outcome, count) in [("failed", 2), ("given_up", 1), ("delivered", 1)] {
        let line = format!(
            r#"evenmatch_webhook_attempts_total{{webhook="backend",outcome="{outcome}"}} {count}"#
        );
        assert!(metrics.contains(&line), "{metrics}");
    }
}

#[test]
fn failures_are_paged_and_can_be_dismissed_by_position() {
    let receiver = answering(500);
    let node = start(&webhook("backend", &receiver.url, "retry_after = []"), &[]);
    join_many(&node, 0..3);
    let all = failures(&node, 3);

    let first = node.get("/v1/webhooks/backend/failures?limit=2").expect(200);
    let rest = node.get(&format!("/v1/webhooks/backend/failures?after={}", first["next"]));
    assert_eq!(rest.expect(200), json!({"failures": [all[2]], "next": null}));
    let dismissed = node.delete(&format!("/v1/webhooks/backend/failures?to={}", first["next"]));
    assert_eq!(dismissed.expect(200)["events"], 2);
    assert_eq!(failures(&node, 1), all[2..]);
    node.post("/v1/webhooks/nobody/resend", json!({})).expect(404);
}

#[test]
fn a_webhook_that_answers_410_is_disabled_until_a_resend_or_a_new_address() {
    let (receiver, moved) = (answering(410), answering(200));
    let mut node = start(&webhook("backend", &receiver.url, ""), &[]);
    let disable = |node: &Client, player| {
        receiver.switch_to(|_| Answer::Status(410));
        join(node, player);
        let status = || node.get("/v1/webhooks").expect(200)["webhooks"][0].take();
        eventually("it to be disabled", || (status()["disabled"] == true).then_some(()));
    };
    disable(&node, "first");
    // Or a tick that sees all three tickets could leave Ana without an opponent.
    node.delete("/v1/tickets/first").expect(200);
    node.stop();
    node.resume();
    duel(&node, ["ana", "bo"]);
    assert_eq!(receiver.requests().len(), 1);

    receiver.switch_to(|_| Answer::Status(200));
    node.post("/v1/webhooks/backend/resend", json!({})).expect(200);
    wait_for_tickets(&receiver, 3);

    disable(&node, "second");
    join(&node, "cy");
    node.write_config(&format!("{DUEL}{}", webhook("backend", &moved.url, "")));
    node.post("/v1/reload", json!({})).expect(200);
    assert_eq!(moved.wait_for(1)[0].json()["data"]["ticket"]["id"], "cy");
}

#[test]
fn a_redirect_is_a_failure_and_is_not_followed() {
    let elsewhere = answering(200);
    let target = elsewhere.url.clone();
    let receiver = Endpoint::start(move |_| Answer::Redirect(target.clone()));
    let node = start(&webhook("backend", &receiver.url, "retry_after = []"), &[]);
    join(&node, "ana");
    assert_eq!(failures(&node, 1)[0]["cause"], "it answered 307 Temporary Redirect");
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn no_event_is_lost_to_kill_9_whether_it_had_failed_was_under_way_or_was_unsent() {
    let receiver = answering(503);
    let mut node = start(
        &webhook("backend", &receiver.url, "retry_after = ['1s', '1s', '1s', '5s', '30s']"),
        &[],
    );
    join_many(&node, 0..3);
    eventually("three failures to be stored", || {
        (node.get("/v1/webhooks").expect(200)["webhooks"][0]["retrying"] == 3).then_some(())
    });
    receiver.switch_to(|_| Answer::Silence);
    join_many(&node, 3..40);
    let under_way = receiver.wait_for(16);
    node.kill();

    receiver.switch_to(|_| Answer::Status(200));
    node.resume();
    wait_for_tickets(&receiver, 40);
    let delivered = receiver.requests();
    for first in under_way {
        assert!(delivered.iter().any(|again| again.id() == first.id() && again.body == first.body));
    }
    wait_until_settled(&node);
}

#[test]
fn a_receiver_that_never_answers_holds_up_no_match_and_no_other_webhook() {
    let (stuck, sound) = (Endpoint::start(|_| Answer::Silence), answering(200));
    let tables =
        webhook("stuck", &stuck.url, "timeout = '10m'") + &webhook("sound", &sound.url, "");
    let mut node = start(&tables, &[]);
    duel(&node, ["ana", "bo"]);
    join_many(&node, 0..98);

    wait_for_tickets(&sound, 100);
    assert_eq!(stuck.wait_for(16).len(), 16);
    assert!(node.stop().success());
}

#[test]
fn on_postgresql_one_node_sends_and_another_takes_over_when_it_dies() {
    let Some(database) = postgres_url() else { return };
    let receiver = answering(200);
    let node =
        || start(&webhook("backend", &receiver.url, ""), &[("EVENMATCH_DATABASE", &database)]);
    let mut first = node();
    join_many(&first, 0..5);
    wait_until_settled(&first);
    let second = node();
    join_many(&second, 5..10);
    wait_for_tickets(&receiver, 10);

    first.kill();
    join_many(&second, 10..15);
    wait_for_tickets(&receiver, 15);
    assert_eq!(
        receiver.requests().iter().filter(|request| request.body.contains("\"p0\"")).count(),
        1
    );
}

#[test]
fn a_reload_starts_a_new_webhook_from_then_and_a_new_address_keeps_its_place() {
    let (old, new) = (Endpoint::start(|_| Answer::Silence), answering(200));
    let node = start("", &[]);
    let point_at = |receiver: &Endpoint| {
        node.write_config(&format!("{DUEL}{}", webhook("backend", &receiver.url, "")));
        node.post("/v1/reload", json!({})).expect(200);
    };
    join(&node, "before");
    point_at(&old);
    join(&node, "after");
    old.wait_for(1);
    point_at(&new);
    wait_until_settled(&node);
    assert_eq!(tickets_in(&new.requests()), BTreeSet::from([json!("after").to_string()]));
}

#[test]
fn a_webhook_that_could_not_work_is_refused_at_start_and_on_reload() {
    let (receiver, mut node) = (answering(200), start("", &[]));
    let table = |keys| format!("{DUEL}[webhooks.backend]\nurl = '{}'\n{keys}", receiver.url);
    let faults = [
        ("events = ['match.redy']", "did you mean `match.ready`?"),
        ("events = ['ladders.*']", "webhooks.backend.events.0"),
        ("secret_env = 'NO_PROXY'", "NO_PROXY must start with whsec_"),
        ("secret_env = 'EVENMATCH_UNSET'", "EVENMATCH_UNSET is not set"),
    ];
    for (keys, cause) in faults {
        node.write_config(&table(keys));
        let refusal = node.post("/v1/reload", json!({})).expect(422);
        assert!(refusal["detail"].as_str().unwrap().contains(cause), "{refusal}");
    }
    node.write_config(&table("events = ['*', 'group.joined', 'ladder.*', 'health.alert']"));
    node.post("/v1/reload", json!({})).expect(200);

    node.kill();
    node.write_config(&table("secret_env = 'EVENMATCH_UNSET'"));
    run(&node, "serve").fails(1, "EVENMATCH_UNSET is not set");
}

#[test]
fn neither_a_secret_nor_an_address_reaches_the_log_or_a_failure() {
    let receiver = Endpoint::start(|_| Answer::Silence);
    let url = format!("{}/hunter2?token=hunter2", receiver.url);
    let allocator = format!("[allocator]\nkind = 'webhook'\nurl = '{url}'\ntimeout = '50ms'\n");
    let node =
        start(&(webhook("backend", &url, "timeout = '50ms'\nretry_after = []") + &allocator), &[]);
    join_many(&node, 0..2);
    let listed = json!(failures(&node, 2)).to_string();

    // The secret is pasted where the name of its variable belongs.
    node.write_config(&format!(
        "{DUEL}{}",
        webhook("backend", &url, &format!("secret_env = '{SECRET}'"))
    ));
    node.signal("HUP");
    let lines = [
        "an event was not delivered",
        "the allocator gave no game server",
        "the config was refused",
    ];
    let log = eventually("the log", || {
        Some(node.log()).filter(|log| lines.iter().all(|line| log.contains(line)))
    });
    for text in [log, listed, node.get("/metrics").text] {
        assert!(!text.contains("hunter2") && !text.contains(&SECRET[6..]), "{text}");
    }
}
