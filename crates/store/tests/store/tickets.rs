//! Taking, finding and ending tickets.

use evenmatch_engine::commands::Heartbeat;
use evenmatch_engine::{QueueState, TicketStatus::*};
use evenmatch_store::{Error, queues, retention};
use evenmatch_terms::Span;
use serde_json::json;

use crate::story::{formed, id, left_waiting, refusal};
use crate::world::{World, on_both_engines};

const CONFIG: &str = r#"
    [queues.duel]
    [queues.pairs]
    team_size = 2
    timeout = "600s"
    roles = { tank = 1, healer = 1 }
    [queues.watched]
    lapse_after = "30s"
    [queues.tiny]
    max_tickets = 2
"#;

fn waiting(world: &World, queue: &str) -> u64 {
    let queue = id(queue);
    world.read(move |db| queues::status(db, &queue)).unwrap().waiting
}

fn set_state(world: &World, state: QueueState) {
    world.write(move |tx, _| queues::set_state(tx, &id("duel"), state)).unwrap();
}

#[test]
fn the_same_request_again_is_the_same_ticket_and_another_under_its_id_is_refused() {
    on_both_engines(CONFIG, |world| {
        let request = json!({ "id": "t", "queue": "duel", "players": [{ "id": "ana" }] });
        assert!(world.submit(request.clone()).unwrap().is_new);
        world.cancel("t").unwrap();
        let again = world.submit(request).unwrap();
        assert_eq!((again.is_new, again.ticket.status), (false, Cancelled));
        let other = json!({ "id": "t", "queue": "duel", "players": [{ "id": "bo" }] });
        assert_eq!(refusal(world.submit(other)), "another ticket has the id `t`");
    });
}

#[test]
fn a_bad_ticket_is_refused_with_its_cause_and_changes_nothing() {
    on_both_engines(CONFIG, |world| {
        let (ana, bo) = (json!({ "id": "ana" }), json!({ "id": "bo" }));
        for (request, cause) in [
            (json!({ "queue": "dual", "players": [ana] }), "did you mean `duel`"),
            (json!({ "players": [ana] }), "a ticket needs a queue"),
            (json!({ "queue": "duel", "players": [] }), "players"),
            (json!({ "queue": "duel", "players": [ana, bo] }), "party"),
            (json!({ "queue": "pairs", "players": [ana, ana] }), "twice"),
            (json!({ "queue": "pairs", "players": [{ "id": "ana", "roles": ["bard"] }] }), "bard"),
            (json!({ "queue": "duel", "players": [{ "id": "ana", "rating": 1e300 }] }), "rating"),
            (json!({ "queues": ["duel", "duel"], "players": [ana] }), "named twice"),
        ] {
            let error = world.submit(request).err().unwrap();
            assert!(
                matches!(error, Error::Invalid(_)) && error.to_string().contains(cause),
                "{error}"
            );
        }
        assert_eq!(world.event_names(), [""; 0]);
        assert!(world.presence("ana").ticket.is_none());
    });
}

#[test]
fn a_cancel_that_races_the_match_either_holds_or_is_too_late() {
    on_both_engines(CONFIG, |world| {
        for ticket in ["a", "b", "c", "d"] {
            world.join("pairs", ticket).unwrap();
        }
        world.cancel("d").unwrap();
        assert_eq!(
            left_waiting(world.propose("pairs", &[&["a", "b"], &["c", "d"]])),
            ["a", "b", "c"]
        );

        world.join("pairs", "e").unwrap();
        formed(world.propose("pairs", &[&["a", "b"], &["c", "e"]]));
        assert!(refusal(world.cancel("e")).starts_with("too late"));
        assert_eq!([world.status("d"), world.status("e")], [Cancelled, Matched]);
    });
}

#[test]
fn a_ticket_in_two_queues_gets_one_match_and_the_others_keep_waiting() {
    on_both_engines(CONFIG, |world| {
        let ana = json!([{ "id": "a", "roles": ["tank"] }]);
        world.submit(json!({ "id": "a", "queues": ["duel", "pairs"], "players": ana })).unwrap();
        world.join("duel", "x").unwrap();
        for ticket in ["b", "c", "d"] {
            world.join("pairs", ticket).unwrap();
        }
        formed(world.propose("duel", &[&["a"], &["x"]]));
        assert_eq!(
            left_waiting(world.propose("pairs", &[&["a", "b"], &["c", "d"]])),
            ["b", "c", "d"]
        );
        assert_eq!([waiting(&world, "duel"), waiting(&world, "pairs")], [0, 3]);
    });
}

#[test]
fn a_caller_who_lost_the_id_finds_the_ticket_by_its_player() {
    on_both_engines(CONFIG, |world| {
        world.submit(json!({ "queue": "duel", "players": [{ "id": "ana" }] })).unwrap();
        world.pass("42s");
        let found = world.presence("ana").ticket.unwrap();
        assert_eq!((found.status, found.waited(world.now())), (Waiting, Span::from_secs(42)));
    });
}

#[test]
fn a_silent_clients_ticket_lapses_and_is_removed_after_retention() {
    on_both_engines(CONFIG, |world| {
        world.join("watched", "silent").unwrap();
        world.join("watched", "chatty").unwrap();
        world.elapse("20s");
        world.run(Heartbeat(id("chatty"))).unwrap();
        world.elapse("20s");
        assert_eq!([world.status("silent"), world.status("chatty")], [Expired, Waiting]);
        assert_eq!(world.ticket("silent").unwrap().reason.unwrap(), "its client went silent");

        let prune = |age: i64| {
            world
                .write(move |tx, _| {
                    retention::prune(tx, tx.now() - Span::from_secs(age), u64::MAX, 100)
                })
                .unwrap()
        };
        world.pass("10s");
        prune(15);
        assert_eq!(world.status("silent"), Expired);
        prune(5);
        assert_eq!(refusal(world.ticket("silent")), "there is no ticket `silent`");
        // Erasure finds a ticket through its events, so they stay for as long as it does.
        assert_eq!((world.status("chatty"), world.events().len()), (Waiting, 4));
        world.cancel("chatty").unwrap();
        world.pass("10s");
        prune(5);
        assert_eq!(world.events().len(), 0);
        world.join("duel", "silent").unwrap();
    });
}

#[test]
fn a_clients_silence_counts_only_from_the_end_of_an_outage() {
    on_both_engines(CONFIG, |world| {
        world.join("watched", "ana").unwrap();
        world.pass("60s");
        let back = world.now();
        world.sweep(back);
        assert_eq!((world.status("ana"), world.waited("ana")), (Waiting, Span::from_secs(60)));
        world.pass("40s");
        world.sweep(back);
        assert_eq!(world.status("ana"), Expired);
    });
}

#[test]
fn a_waiting_ticket_keeps_its_wait_across_a_restart() {
    on_both_engines(CONFIG, |world| {
        world.join("duel", "ana").unwrap();
        world.pass("90s");
        let world = world.restart(CONFIG);
        assert_eq!((world.waited("ana"), waiting(&world, "duel")), (Span::from_secs(90), 1));
    });
}

#[test]
fn a_full_queue_takes_a_ticket_again_once_there_is_room() {
    on_both_engines(CONFIG, |world| {
        world.join("tiny", "ana").unwrap();
        world.join("tiny", "bo").unwrap();
        assert!(refusal(world.join("tiny", "cy")).contains("is full"));
        world.cancel("bo").unwrap();
        world.join("tiny", "cy").unwrap();
    });
}

#[test]
fn a_paused_queue_takes_tickets_and_a_draining_one_forms_matches() {
    on_both_engines(CONFIG, |world| {
        set_state(&world, QueueState::Paused);
        world.join("duel", "ana").unwrap();
        world.join("duel", "bo").unwrap();
        assert_eq!(left_waiting(world.propose("duel", &[&["ana"], &["bo"]])), ["ana", "bo"]);
        set_state(&world, QueueState::Draining);
        assert!(refusal(world.join("duel", "cy")).contains("draining"));
        formed(world.propose("duel", &[&["ana"], &["bo"]]));
    });
}
