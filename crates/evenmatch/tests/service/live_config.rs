//! Changing the config through the API, going back, and queues on a schedule.

use evenmatch_terms::{Span, Time};
use evenmatch_testkit::{Client, Node, eventually, with_enough_time};
use serde_json::{Value, json};

use crate::story::{BINARY, Play, open_node, problem};

const PAIRS: &str = "[queues.pairs]\nteam_size = 2\n";

fn put(node: &Client, source: &str) -> evenmatch_testkit::Reply {
    node.put("/v1/config", json!({ "source": source }))
}

fn preview(node: &Client, source: &str) -> Value {
    node.post("/v1/config/preview", json!({ "source": source })).expect(200)
}

fn in_force(node: &Client) -> Value {
    node.get("/v1/config").expect(200)["source"].take()
}

#[test]
fn a_ticket_that_no_longer_fits_is_counted_first_and_then_ends_with_its_reason() {
    let node = open_node(&format!("{PAIRS}[queues.old]"));
    let duo = json!({ "id": "duo", "queue": "pairs", "players": [{ "id": "a" }, { "id": "b" }] });
    node.post("/v1/tickets", duo).expect(201);
    node.join("pairs", "cy").expect(201);
    node.join("old", "di").expect(201);

    let solos = format!("{PAIRS}party_sizes = [1]\n");
    let shown = preview(&node, &solos);
    assert_eq!((&shown["is_valid"], &shown["ended_tickets"]), (&json!(true), &json!(2)));
    assert!(shown["difference"].as_str().unwrap().contains("\n+party_sizes = [1]"), "{shown}");
    assert_eq!(shown["notes"]["sections"].as_array().unwrap().len(), 3, "{shown}");

    assert_eq!(put(&node, &solos).expect(200)["version"], 2);
    let reason =
        |id| node.get(&format!("/v1/tickets/{id}?wait=60s")).expect(200)["reason_code"].take();
    assert_eq!([reason("duo"), reason("t-di")], ["not_admitted", "queue_removed"]);
    assert_eq!(node.get("/v1/tickets/t-cy").expect(200)["status"], "waiting");
}

#[test]
fn a_bad_stale_or_unconfirmed_change_changes_nothing() {
    let node = open_node(PAIRS);
    let typo = preview(&node, "[queues.pairs]\nteam_sise = 2");
    assert_eq!((&typo["is_valid"], &typo["findings"][0]["line"]), (&json!(false), &json!(2)));
    assert!(problem(put(&node, "[queues.pairs]\nteam_sise = 2"), 422).contains("`team_size`"));
    node.put("/v1/config", json!({ "source": "[queues.duel]", "base_version": 7 })).expect(409);
    for keys in [
        "[allocator]\nkind = 'webhook'\nurl = 'http://127.0.0.1:1/'",
        "[webhooks.spy]\nurl = 'http://127.0.0.1:1/'\nsecret_env = 'HOME'",
        "[allocator]\nca_file = 'secret.pem'",
        "[login.issuers.mine]\nissuer = 'http://127.0.0.1:1'\naudience = 'game'",
    ] {
        let source = format!("{PAIRS}{keys}");
        assert_eq!(preview(&node, &source)["is_valid"], false);
        assert!(problem(put(&node, &source), 422).contains("only the config file"), "{keys}");
    }
    let forgetful = format!("{PAIRS}[server]\nretention = '1d'");
    assert!(problem(put(&node, &forgetful), 409).contains("older than 1d are deleted"));
    assert_eq!(in_force(&node), PAIRS);
    node.put("/v1/config", json!({ "source": forgetful, "confirm": true })).expect(200);
}

#[test]
fn a_restart_undoes_a_newer_version_only_if_the_file_has_changed() {
    let mut node = open_node(PAIRS);
    put(&node, "[queues.duel]").expect(200);
    for (file, expected) in [(PAIRS, "[queues.duel]"), ("[queues.edited]", "[queues.edited]")] {
        node.stop();
        node.write_config(file);
        node.resume();
        assert_eq!(in_force(&node), expected);
    }
}

#[test]
fn going_back_keeps_the_addresses_that_the_file_has_since_set() {
    let secret = [("EVENMATCH_WEBHOOK_SECRET", "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw")];
    let old = format!("{PAIRS}[server]\nallowed_origins = ['https://old.test']\n");
    let node = Node::start_with(BINARY, &old, &secret);
    let webhook = "[webhooks.quiet]\nurl = 'http://127.0.0.1:1/'\nevents = ['match.ready']\n";
    node.write_config(&format!("[queues.duel]\n{webhook}"));
    node.post("/v1/reload", json!({})).expect(200);

    let restored = node.post("/v1/configs/1/restore", json!({})).expect(200);
    assert_eq!((&restored["version"], &restored["author"]), (&json!(3), &json!("root")));
    let source = restored["source"].as_str().unwrap();
    assert!(
        source.contains(PAIRS) && source.contains("quiet") && !source.contains("old.test"),
        "{source}"
    );
}

#[test]
fn an_events_season_waits_for_the_match_that_began_before_its_end() {
    let config = |closes: Time, ends: Time| {
        let queue = "[queues.duel]\ntick = '50ms'\npolicy = 'eager'\n";
        format!("{queue}schedule.ends = '{closes}'\n[ladders.duel]\nseason.ends = ['{ends}']")
    };
    let tomorrow = evenmatch_store::wall_clock() + Span::from_days(1);
    let node = open_node(&config(tomorrow, tomorrow));
    let game = node.duel("ana", "bo");
    // The queue closes first, so that the ladder's upkeep knows of it when the season's end comes.
    let closes = evenmatch_store::wall_clock();
    let schedule = |ends: Time| {
        let change = json!({ "source": config(closes, ends), "confirm": true });
        node.put("/v1/config", change).expect(200);
    };
    schedule(tomorrow);
    // A ladder passes over an end that has gone by when it is told of it.
    let ends = with_enough_time("the season's end to be set", |seconds| {
        let ends = evenmatch_store::wall_clock() + Span::from_secs(seconds);
        schedule(ends);
        let ladder = node.get("/v1/ladders/duel").expect(200);
        assert_eq!(ladder["season"], 1);
        (!ladder["ends"].is_null()).then_some(ends)
    });
    eventually("the event to be well over", || {
        (evenmatch_store::wall_clock() > ends + Span::from_secs(1)).then_some(())
    });
    assert_eq!(node.join("duel", "cy").expect(409)["type"], "urn:evenmatch:problem:queue-closed");
    assert_eq!(node.get("/v1/queues").expect(200)["queues"][0]["is_closed"], true);

    node.report_win(&game, "ana").expect(200);
    eventually("the season to end", || {
        (node.get("/v1/ladders/duel").json()["season"] == 2).then_some(())
    });
    assert_eq!(node.get("/v1/ladders/duel/players/ana?season=1").expect(200)["games"], 1);
}

#[test]
fn an_experiment_alternates_its_rules_and_its_winner_is_adopted_in_one_step() {
    let node =
        open_node("[queues.duel]\ntick = '50ms'\npolicy = 'eager'\nlimits = { spread = 10 }\n");
    let start = |rules: Value| {
        let request = json!({ "queue": "duel", "rules": rules, "decides": "wait", "slice": "1s", "length": "1h" });
        node.post("/v1/experiments", request)
    };
    assert!(problem(start(json!({ "team_size": 2 })), 422).contains("cannot change this key"));
    assert_eq!(start(json!({ "limits": { "spread": 900 } })).expect(201)["verdict"], "running");
    start(json!({})).expect(409);

    let meet = |players: [&str; 2]| {
        for (player, rating) in players.into_iter().zip([1200, 1800]) {
            let players = json!([{ "id": player, "rating": rating }]);
            let ticket =
                json!({ "id": format!("t-{player}"), "queue": "duel", "players": players });
            node.post("/v1/tickets", ticket).expect(201);
        }
        node.match_of(players[0])["config_version"].take()
    };
    assert_eq!(meet(["ana", "bo"]), 2);
    node.post("/v1/experiments/duel/end", json!({ "adopt": true })).expect(200);
    assert_eq!(node.get("/v1/experiments").expect(200)["experiments"], json!([]));
    assert_eq!(meet(["cy", "di"]), 3);
    for (version, matches) in [(1, 0), (2, 1), (3, 1)] {
        let report = node.get(&format!("/v1/health/report?config_version={version}")).expect(200);
        assert_eq!(
            report["queues"][0]["overall"]["matches"].as_u64().unwrap_or(0),
            matches,
            "{report}"
        );
    }
}
