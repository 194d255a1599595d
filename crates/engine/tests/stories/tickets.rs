//! A ticket from its admission to its end, and how it follows its players.

use evenmatch_engine::commands::{GiveUp, Heartbeat, Sender};
use evenmatch_engine::{Reason, ReasonCode, Refusal, TicketStatus::*};
use evenmatch_ladder::{Act, JournalEntry};
use serde_json::json;

use crate::world::{World, formed, id, refusal};

const CONFIG: &str = r#"
    [queues.duel]
    [queues.patient]
    timeout = "600s"
    ready_check = "20s"
    [queues.watched]
    lapse_after = "30s"
    [queues.exclusive]
    block_while_playing = true
"#;

fn join_both(world: &mut World, player: &str) {
    let request =
        json!({ "id": player, "queues": ["duel", "patient"], "players": [{ "id": player }] });
    world.submit(Sender::Backend, request).unwrap();
}

fn suspend(world: &mut World, ladder: &str, player: &str) {
    let entry =
        JournalEntry::new(world.engine.now(), Act::Suspend { player: id(player), until: None });
    world.engine.ladders.get_mut(ladder).unwrap().apply(&entry);
    world.engine.rerate(&id(player));
}

#[test]
fn a_double_tap_is_refused_and_names_the_first_ticket() {
    let mut world = World::new(CONFIG);
    world.join("duel", "ana").unwrap();
    let again = world.join("duel", "ana-2");
    assert_eq!(again, Err(Refusal::AlreadyQueued { player: id("ana"), ticket: id("ana") }));
    assert_eq!(world.news(), ["ticket.queued"]);
}

#[test]
fn a_ticket_in_two_queues_expires_with_the_more_patient_one() {
    let mut world = World::new(CONFIG);
    join_both(&mut world, "ana");
    world.pass("301s");
    world.run(GiveUp { ticket: id("ana"), reason: Reason::TimedOut }).unwrap();
    assert_eq!(world.status("ana"), Waiting);
    world.pass("300s");
    assert_eq!(world.ticket("ana").reason_code, Some(ReasonCode::TimedOut));
}

#[test]
fn a_heartbeat_puts_off_the_lapse() {
    let mut world = World::new(CONFIG);
    world.join("watched", "ana").unwrap();
    world.pass("20s");
    world.run(Heartbeat(id("ana"))).unwrap();
    world.pass("20s");
    assert_eq!(world.status("ana"), Waiting);
    world.pass("11s");
    assert_eq!(world.ticket("ana").reason_code, Some(ReasonCode::Lapsed));
}

#[test]
fn a_live_match_blocks_a_backends_ticket_only_where_the_queue_says_so() {
    let mut world = World::new(CONFIG);
    let game = world.duel("duel", "ana", "bo");
    let blocked = refusal(world.join("exclusive", "ana-2"));
    assert_eq!(blocked, format!("`ana` is playing the match `{game}`"));
    world.join("duel", "bo-2").unwrap();
    world.report(&game, json!({ "ranks": [1, 2] })).unwrap();
    world.join("exclusive", "ana-2").unwrap();
}

#[test]
fn a_result_reaches_a_waiting_ticket_unless_it_stated_its_rating() {
    let mut world = World::new(CONFIG);
    let game = world.duel("duel", "ana", "bo");
    let before = world.join("duel", "ana-2").unwrap().players[0].rating;
    let stated =
        json!({ "id": "bo-2", "queue": "duel", "players": [{ "id": "bo", "rating": 900 }] });
    world.submit(Sender::Backend, stated).unwrap();
    world.news();

    world.report(&game, json!({ "ranks": [1, 2] })).unwrap();
    assert!(world.ticket("ana-2").players[0].rating > before);
    assert_eq!(world.ticket("bo-2").players[0].rating, Some(900.0));
    assert!(world.news().ends_with(&["ticket.updated"]));
}

#[test]
fn a_suspension_on_the_second_queues_ladder_cancels_the_ticket() {
    let mut world = World::new(CONFIG);
    join_both(&mut world, "ana");
    suspend(&mut world, "patient", "ana");
    assert_eq!(world.ticket("ana").reason_code, Some(ReasonCode::Barred));
    assert_eq!(world.join("patient", "ana-2"), Err(Refusal::Suspended(id("ana"))));
}

#[test]
fn a_player_who_was_suspended_during_a_ready_check_does_not_return_to_either_queue() {
    let mut world = World::new(CONFIG);
    join_both(&mut world, "ana");
    world.join("patient", "bo").unwrap();
    let game = formed(world.propose("patient", &[&["ana"], &["bo"]]));
    suspend(&mut world, "duel", "ana");
    world.decline(&game, "bo").unwrap();
    assert_eq!(world.status("ana"), Cancelled);
}
