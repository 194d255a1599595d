//! Queues that open and close by the clock.

use evenmatch_engine::commands::Outcome;
use evenmatch_engine::{ReasonCode, Refusal};
use serde_json::json;

use crate::world::{World, id};

fn at(world: &mut World, time: &str) {
    world.engine.advance_to(id(time));
}

fn next_opening(world: &mut World) -> Option<String> {
    match world.join("event", "probe") {
        Err(Refusal::Closed { opens_at, .. }) => opens_at.map(|at| at.to_string()),
        other => panic!("the queue is not closed: {other:?}"),
    }
}

#[test]
fn evening_hours_run_past_midnight_and_follow_summer_time() {
    let schedule = "{ days = ['sat'], hours = ['20:00-01:00'], time_zone = 'Europe/Berlin' }";
    let mut world = World::new(&format!("[queues.event]\nschedule = {schedule}"));
    at(&mut world, "2027-03-22T12:00:00Z");
    assert_eq!(next_opening(&mut world).unwrap(), "2027-03-27T19:00:00Z");
    at(&mut world, "2027-03-27T23:59:00Z");
    world.join("event", "ana").unwrap();
    at(&mut world, "2027-03-28T00:00:01Z");
    assert_eq!(world.ticket("ana").reason_code, Some(ReasonCode::QueueClosed));
    assert_eq!(next_opening(&mut world).unwrap(), "2027-04-03T18:00:00Z");
}

#[test]
fn a_weekend_does_not_close_at_saturdays_midnight() {
    let mut world = World::new("[queues.event]\nschedule = { days = ['sat', 'sun'] }");
    at(&mut world, "2027-03-27T23:59:00Z");
    world.join("event", "ana").unwrap();
    world.pass("2m");
    assert!(world.ticket("ana").is_active());
}

#[test]
fn an_event_forms_no_match_after_its_end_and_rates_one_that_began_before() {
    let dates = "{ starts = '2027-03-01T00:00:00Z', ends = '2027-03-02T00:00:00Z' }";
    let mut world = World::new(&format!("[queues.event]\nschedule = {dates}"));
    assert_eq!(next_opening(&mut world).unwrap(), "2027-03-01T00:00:00Z");
    at(&mut world, "2027-03-01T23:59:00Z");
    let game = world.duel("event", "ana", "bo");
    world.join("event", "cy").unwrap();
    world.join("event", "di").unwrap();
    world.pass("1m");
    assert!(matches!(world.propose("event", &[&["cy"], &["di"]]), Outcome::Stale(_)));
    assert_eq!(next_opening(&mut world), None);
    world.report(&game, json!({ "ranks": [1, 2] })).unwrap();
    assert!(world.engine.ladders["event"].standing("ana").is_some());
}
