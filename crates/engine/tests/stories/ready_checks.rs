//! Accepting, declining and ignoring a proposed match.

use evenmatch_engine::commands::Forgive;
use evenmatch_engine::{MatchStatus, ReasonCode, Refusal, TicketStatus::*};
use evenmatch_terms::Span;

use crate::world::{World, formed, id};

const CONFIG: &str = r#"
    [queues.duel]
    ready_check = "20s"
    cooldowns = ["1m", "5m"]
"#;

#[test]
fn a_player_who_accepted_keeps_their_place() {
    let mut world = World::new(CONFIG);
    world.join("duel", "ana").unwrap();
    world.pass("200s");
    world.join("duel", "bo").unwrap();
    let game = formed(world.propose("duel", &[&["ana"], &["bo"]]));
    world.accept(&game, "ana").unwrap();
    world.pass("15s");
    world.decline(&game, "bo").unwrap();
    assert_eq!((world.status("ana"), world.waited("ana")), (Waiting, Span::from_secs(200)));
    assert_eq!(world.status("bo"), Cancelled);
}

#[test]
fn a_stranger_can_neither_accept_nor_decline() {
    let mut world = World::new(CONFIG);
    let game = world.duel("duel", "ana", "bo");
    assert_eq!(world.accept(&game, "cy"), Err(Refusal::NotInMatch(id("cy"))));
    assert_eq!(world.decline(&game, "cy"), Err(Refusal::NotInMatch(id("cy"))));
    assert_eq!(world.record(&game).status, MatchStatus::Proposed);
}

#[test]
fn the_engine_says_when_the_ready_check_ends_and_then_blames_the_silent() {
    let mut world = World::new(CONFIG);
    let game = world.duel("duel", "ana", "bo");
    world.accept(&game, "ana").unwrap();
    assert_eq!(world.engine.next_deadline(), Some(world.engine.now() + Span::from_secs(20)));
    world.pass("20s");
    assert_eq!(world.record(&game).reason_code, Some(ReasonCode::NotAccepted));
    assert_eq!([world.cooldown("ana"), world.cooldown("bo")], [None, Some(Span::from_secs(60))]);
}

#[test]
fn a_pardon_ends_the_cooldown_and_the_next_one_is_the_shortest_again() {
    let mut world = World::new(CONFIG);
    let game = world.duel("duel", "ana", "bo");
    world.decline(&game, "ana").unwrap();
    assert!(matches!(world.join("duel", "ana-2"), Err(Refusal::CoolingDown { .. })));
    world.run(Forgive(id("ana"))).unwrap();
    let game = world.duel("duel", "ana-2", "cy");
    world.decline(&game, "ana").unwrap();
    assert_eq!(world.cooldown("ana"), Some(Span::from_secs(60)));
}
