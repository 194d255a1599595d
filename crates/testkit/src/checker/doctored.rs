//! The checker can fail: it passes a sound history, and names each way of spoiling it.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::checker::Breach::{self, *};
use crate::checker::{check, check_coverage};
use crate::history::{Call, Event, Filter, History, Reading, Request};

// Places in the sound history's events.
const CY_CANCELS: usize = 3;
const PROPOSED: usize = 4;
const FINISHED: usize = 6;

/// Ana, Bo and Cy queue. Cy cancels. The others accept a match, and Ana wins it.
fn sound() -> History {
    let ticket = |id: &str, status| json!({"id": format!("t-{id}"), "status": status, "players": [{"id": id}]});
    let team = |id: &str| json!({"players": [{"id": id, "ticket": format!("t-{id}")}]});
    let game = |status| json!({"id": "m1", "status": status, "ladder": "duel", "teams": [team("ana"), team("bo")]});
    let changes = json!([
        {"id": "ana", "rating": {"before": 1500, "after": 1600}},
        {"id": "bo", "rating": {"before": 1500, "after": 1400}},
    ]);
    let events = [
        json!({"type": "ticket.queued", "ticket": ticket("ana", "waiting")}),
        json!({"type": "ticket.queued", "ticket": ticket("bo", "waiting")}),
        json!({"type": "ticket.queued", "ticket": ticket("cy", "waiting")}),
        json!({"type": "ticket.cancelled", "ticket": ticket("cy", "cancelled")}),
        json!({"type": "match.proposed", "match": game("proposed")}),
        json!({"type": "match.ready", "match": game("ready")}),
        json!({"type": "match.finished", "match_id": "m1", "changes": changes}),
    ];
    let events: Vec<Event> = events
        .into_iter()
        .zip(1..)
        .map(|(mut event, position)| {
            (event["position"], event["at"]) = (json!(position), json!("noon"));
            parse(event)
        })
        .collect();
    let mut finished = game("finished");
    finished["accepted"] = json!(["ana", "bo"]);
    finished["result"] = json!({"teams": [{"rank": 1, "players": []}, {"rank": 2, "players": []}]});

    let queue = |id: &str| Request::Queue {
        ticket: format!("t-{id}"),
        queues: vec!["duel"],
        players: vec![id.into()],
    };
    let of_ana = [0, PROPOSED, 5, FINISHED].map(|place| events[place].clone()).into();
    let tickets = [("ana", "matched"), ("bo", "matched"), ("cy", "cancelled")];
    History {
        calls: vec![
            call(queue("ana"), 201, json!({})),
            call(queue("bo"), 503, json!({})),
            call(queue("cy"), 201, json!({})),
            call(queue("di"), 503, json!({})),
            call(Request::Cancel { ticket: "t-cy".into() }, 200, json!({})),
            call(Request::Look { ticket: "t-ana".into() }, 200, json!({"match": game("proposed")})),
            call(Request::Accept { id: "m1".into(), players: vec!["ana".into()] }, 200, json!({})),
            call(Request::Report { id: "m1".into(), ranks: [2, 1] }, 409, json!({})),
            call(
                Request::Report { id: "m1".into(), ranks: [1, 2] },
                200,
                json!({"changes": changes}),
            ),
        ],
        readings: vec![
            Reading { filter: Filter::All, events: events.clone(), connections: 2 },
            Reading { filter: Filter::Player("ana".into()), events: of_ana, connections: 2 },
        ],
        events,
        tickets: tickets.map(|(id, status)| (format!("t-{id}"), parse(ticket(id, status)))).into(),
        matches: [("m1".into(), parse(finished))].into(),
        games: ["ana", "bo"].map(|id| (("duel".into(), id.into()), 1)).into(),
        waiting: [("duel".into(), 0)].into(),
        ..History::default()
    }
}

fn call(request: Request, status: u16, answer: Value) -> Call {
    Call { request, status: Some(status), answer: parse(answer) }
}

fn parse<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

#[track_caller]
fn finds<T>(breach: Breach, doctor: impl FnOnce(&mut History) -> T) {
    let mut history = sound();
    doctor(&mut history);
    let found: Vec<Breach> = check(&history).into_iter().map(|finding| finding.0).collect();
    assert!(found.contains(&breach), "{breach:?} is not among {found:?}");
}

fn the_match(history: &mut History) -> &mut crate::history::Match {
    history.matches.get_mut("m1").unwrap()
}

/// Announces again the event at `place`, after a change, just before the match finishes.
fn repeat(history: &mut History, place: usize, change: impl FnOnce(&mut Event)) {
    let mut event = history.events[place].clone();
    change(&mut event);
    history.events.insert(FINISHED, event);
}

#[test]
fn a_sound_history_passes_whichever_way_its_doubts_fell() {
    let findings: Vec<String> = check(&sound()).iter().map(ToString::to_string).collect();
    assert_eq!(findings, [""; 0]);
}

#[test]
fn a_lost_write_is_found() {
    finds(LostWrite, |history| history.tickets.remove("t-ana"));
    finds(LostWrite, |history| history.tickets.get_mut("t-cy").unwrap().status = "waiting".into());
    finds(LostWrite, |history| the_match(history).teams.reverse());
    finds(LostWrite, |history| the_match(history).accepted.clear());
    finds(LostWrite, |history| the_match(history).result.take());
    finds(LostWrite, |history| {
        let decline = Request::Decline { id: "m1".into(), players: vec!["bo".into()] };
        history.calls.push(call(decline, 200, json!({})));
    });
}

#[test]
fn a_refused_write_that_stands_is_found() {
    finds(RefusedWriteKept, |history| history.calls[0].status = Some(409));
    finds(RefusedWriteKept, |history| the_match(history).result.as_mut().unwrap().teams.reverse());
}

#[test]
fn a_player_in_two_places_is_found() {
    finds(TwoMatches, |history| {
        repeat(history, PROPOSED, |event| event.r#match.as_mut().unwrap().id = "m2".into())
    });
    finds(TwoMatches, |history| {
        history.events[1].ticket.as_mut().unwrap().players[0].id = "ana".into()
    });
    finds(TwoMatches, |history| {
        let mut twin = the_match(history).clone();
        twin.id = "m2".into();
        history.matches.insert(twin.id.clone(), twin)
    });
}

#[test]
fn a_cancelled_ticket_in_a_match_is_found() {
    finds(CancelledTicketMatched, |history| {
        the_match(history).teams[1].players[0].ticket = Some("t-cy".into())
    });
    finds(CancelledTicketMatched, |history| {
        history.events[CY_CANCELS].ticket.as_mut().unwrap().id = "t-bo".into()
    });
}

#[test]
fn a_result_counted_twice_or_never_is_found() {
    finds(ResultMiscounted, |history| history.games.values_mut().for_each(|games| *games = 2));
    finds(ResultMiscounted, |history| history.games.clear());
    finds(ResultMiscounted, |history| repeat(history, FINISHED, |_| ()));
    finds(ResultMiscounted, |history| {
        history.calls.last_mut().unwrap().answer.changes[0].rating.after = 1650.0
    });
}

#[test]
fn a_reader_who_misses_or_repeats_an_event_is_found() {
    for reader in 0..2 {
        finds(EventMissed, |history| history.readings[reader].events.remove(1));
        finds(EventMissed, |history| history.readings[reader].events.pop());
        finds(EventMissed, |history| history.readings[reader].events.swap(1, 2));
        finds(EventMissed, |history| history.readings[reader].events.extend_from_within(3..4));
        finds(EventMissed, |history| history.readings[reader].events[0].at = "undone".into());
    }
}

#[test]
fn events_that_disagree_with_the_records_are_found() {
    finds(EventsUntrue, |history| history.events.pop());
    finds(EventsUntrue, |history| history.events[FINISHED].position += 1);
    finds(EventsUntrue, |history| history.tickets.remove("t-bo"));
}

#[test]
fn what_never_ends_is_found() {
    finds(NeverEnded, |history| the_match(history).status = "ready".into());
    finds(NeverEnded, |history| history.waiting.insert("duel".into(), 1));
}

#[test]
fn a_server_error_is_found() {
    finds(ServerError, |history| history.calls[1].status = Some(500));
    finds(ServerError, |history| history.complaints.push("panicked".into()));
}

#[test]
fn a_run_in_which_nothing_happened_does_not_pass() {
    assert!(check_coverage(&History::default()).iter().any(|finding| finding.0 == TooQuiet));
}
