//! The stream of events.

use std::thread;

use evenmatch_testkit::{Client, Node, eventually, postgres_url};
use serde_json::{Value, json};

use crate::story::{BINARY, CONFIG, Play, open_node, problem};

fn types(events: impl Iterator<Item = Value>) -> Vec<String> {
    events.map(|event| event["type"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_stream_tells_one_players_story_and_resumes_after_a_crash() {
    let mut node = open_node(CONFIG);
    let mut stream = node.stream("/v1/events?player=ana").unwrap();
    node.join("crowd", "other").expect(201);
    let path = node.duel("ana", "bo");
    let queued = stream.next().unwrap();
    assert_eq!(
        (&queued["type"], &queued["ticket"]["id"]),
        (&json!("ticket.queued"), &json!("t-ana"))
    );

    node.kill();
    node.resume();
    let resumed = node.with_header("last-event-id", &queued["position"].to_string());
    let stream = resumed.stream("/v1/events?player=ana").unwrap();
    node.report_win(&path, "ana").expect(200);
    assert_eq!(types(stream.take(2)), ["match.ready", "match.finished"]);
}

#[test]
fn a_reader_who_reads_nothing_holds_nobody_up_and_then_misses_nothing() {
    const TICKETS: usize = 150;
    let node = open_node(CONFIG);
    let idle = node.stream("/v1/events?queue=crowd&types=ticket.*").unwrap();
    // Large events, to fill the socket's buffers.
    let avoid: Vec<String> = (0..100).map(|number| format!("{number:0128}")).collect();
    for number in 0..TICKETS {
        let players: Vec<Value> =
            (0..4).map(|seat| json!({ "id": format!("p{seat}"), "avoid": avoid })).collect();
        node.post(
            "/v1/tickets",
            json!({ "id": number.to_string(), "queue": "crowd", "players": players }),
        )
        .expect(201);
        node.delete(&format!("/v1/tickets/{number}")).expect(200);
    }
    node.duel("ana", "bo");
    let read: Vec<Value> =
        idle.take(2 * TICKETS).map(|event| event["ticket"]["id"].clone()).collect();
    let sent: Vec<Value> = (0..2 * TICKETS).map(|number| (number / 2).to_string().into()).collect();
    assert_eq!(read, sent);
}

#[test]
fn a_player_follows_their_own_match_without_seeing_ratings() {
    let node = open_node(CONFIG);
    let stream = node.as_player("ana").stream("/v1/events").unwrap();
    node.report_win(&node.duel("ana", "bo"), "ana").expect(200);
    let events: Vec<Value> = stream.take(3).collect();
    assert!(!json!(events).to_string().contains("rating"));
    assert_eq!(events[2]["changes"][0]["id"], "ana");
    assert_eq!(types(events.into_iter()), ["ticket.queued", "match.ready", "match.finished"]);
}

#[test]
fn a_reader_is_told_when_retention_has_removed_what_it_asks_for() {
    let node = open_node(&format!("{CONFIG}\n[server]\nretention = \"1ms\""));
    node.join("crowd", "ana").expect(201);
    let gone = eventually("retention", || {
        Some(node.get("/v1/events?after=0")).filter(|reply| reply.status != 200)
    });
    assert!(problem(gone, 410).starts_with("cannot go on after event 0"));
    assert_eq!(node.get("/v1/tickets/t-ana").expect(200)["status"], "waiting");
}

#[test]
fn exported_tickets_replay() {
    let node = open_node(CONFIG);
    node.duel("ana", "bo");
    std::fs::write(
        node.folder().join("trace.jsonl"),
        node.get("/v1/export/tickets?queue=duel").text,
    )
    .unwrap();
    let replayed = node.command().args(["replay", "trace.jsonl"]).output().unwrap();
    let game: Value = serde_json::from_slice(&replayed.stdout).unwrap();
    let mut tickets =
        [0, 1].map(|team| game["teams"][team]["players"][0]["ticket"].as_str().unwrap());
    tickets.sort_unstable();
    assert_eq!(tickets, ["t-ana", "t-bo"]);
}

#[test]
fn both_exports_say_how_a_ticket_ended_and_replay_honours_it() {
    let node = open_node(CONFIG);
    node.join("crowd", "ana").expect(201);
    node.delete("/v1/tickets/t-ana");
    node.join("crowd", "bo").expect(201);
    let tickets = node.get("/v1/export/tickets").text;
    let ending = |line| serde_json::from_str::<Value>(line).unwrap()["ended"]["status"].take();
    assert_eq!(Vec::from_iter(tickets.lines().map(ending)), ["cancelled".into(), Value::Null]);
    for export in [tickets.clone(), node.get("/v1/export/events").text] {
        std::fs::write(node.folder().join("trace.jsonl"), export).unwrap();
        std::fs::write(node.folder().join("next.toml"), "queues.crowd.team_size = 5").unwrap();
        let arguments = ["replay", "--config", "next.toml", "trace.jsonl", "--report", "--json"];
        let replayed = node.command().args(arguments).output().unwrap();
        let report: Value = serde_json::from_slice(&replayed.stdout).unwrap();
        assert_eq!([&report["totals"]["cancelled"], &report["totals"]["expired"]], [1, 1]);
    }
}

#[test]
fn a_page_can_be_cut_short_and_a_misspelt_type_is_refused() {
    let node = open_node(CONFIG);
    node.join("crowd", "ana").expect(201);
    node.join("crowd", "bo").expect(201);
    let first = node.get("/v1/events?types=ticket.*&limit=1").expect(200);
    let second =
        node.get(&format!("/v1/events?types=ticket.*&after={}", first["next"])).expect(200);
    assert_eq!(first["events"].as_array().unwrap().len(), 1);
    assert_eq!(second["events"][0]["ticket"]["id"], "t-bo");
    assert!(problem(node.get("/v1/events?types=match.redy"), 422).contains("`match.ready`"));
}

#[test]
fn a_page_of_one_players_events_is_answered_while_others_keep_committing() {
    let config = format!("{CONFIG}\n[server]\nplayer_requests_per_second = 100000");
    let node = open_node(&config);
    page_while_others_queue(&node, &node);
    // A node hears late of another's commits, so here nearly every one finds the reader behind.
    let Some(database) = postgres_url() else { return };
    let [writer, reader] =
        [(); 2].map(|()| Node::start_with(BINARY, &config, &[("EVENMATCH_DATABASE", &database)]));
    page_while_others_queue(&writer, &reader);
}

/// Each page starts where the last ended, so that all it has to pass over has only just committed.
fn page_while_others_queue(writer: &Client, reader: &Client) {
    let (ana, mut after) = (reader.as_player("ana"), 0);
    thread::scope(|scope| {
        let others = scope.spawn(|| {
            for number in 0..20 {
                writer.join("crowd", &format!("p{number}")).expect(201);
            }
        });
        while !others.is_finished() {
            for client in [reader, &ana] {
                let page = client.get(&format!("/v1/events?after={after}&player=ana")).expect(200);
                assert_eq!(page["events"], json!([]));
                after = page["next"].as_u64().unwrap();
                assert!(after >= page["head"].as_u64().unwrap(), "{page}");
            }
        }
    });
    writer.join("crowd", "ana").expect(201);
    let page = ana.get(&format!("/v1/events?after={after}")).expect(200);
    assert_eq!(page["events"][0]["type"], "ticket.queued");
}

#[test]
fn the_manual_lists_every_type_of_event() {
    let manual = include_str!("../../../../docs/api.md");
    let document = open_node(CONFIG).get("/openapi.json").expect(200);
    let schemas = document["components"]["schemas"].as_object().unwrap().values();
    let types = schemas.filter_map(|schema| schema["properties"]["type"]["const"].as_str());
    let types: Vec<_> = types.filter_map(|kind| Some((kind, kind.split_once('.')?.0))).collect();
    assert!(types.contains(&("match.ready", "match")));
    for (kind, subject) in types {
        let listed = [format!("`{kind}`"), format!("`{subject}.*`")];
        assert!(listed.iter().any(|name| manual.contains(name)), "docs/api.md lacks {kind}");
    }
}
