//! Leaving a match, by the player's own word or the result's.

use evenmatch_engine::commands::{FillSeats, Leave, OpenBackfill, Sender};
use evenmatch_engine::{MatchStatus, Refusal, TicketStatus::*};
use evenmatch_terms::{MatchId, Span};
use serde_json::json;

use crate::world::{World, formed, id};

const CONFIG: &str = r#"
    [queues.ranked]
    cooldowns = ["1m", "5m"]
    [queues.checked]
    ready_check = "20s"
    [queues.casual]
    [ladders.casual]
    ranked = false
"#;

const MINUTE: Option<Span> = Some(Span::from_secs(60));

fn leave(world: &mut World, game: &MatchId, player: &str) {
    let (match_id, players) = (game.clone(), vec![id(player)]);
    world.run(Leave { match_id, players, sender: Sender::Token }).unwrap();
}

#[test]
fn a_player_whose_result_is_lost_can_leave_and_queue_again_after_the_cooldown() {
    let mut world = World::new(CONFIG);
    let game = world.duel("ranked", "ana", "bo");
    assert!(matches!(world.tap("ranked", "ana-2"), Err(Refusal::Playing { .. })));
    leave(&mut world, &game, "ana");
    assert_eq!((world.record(&game).status, world.cooldown("ana")), (MatchStatus::Ready, MINUTE));
    world.pass("1m");
    world.tap("ranked", "ana-2").unwrap();
}

#[test]
fn a_player_whose_opponent_has_left_goes_at_no_cost_and_keeps_the_win() {
    let mut world = World::new(CONFIG);
    let game = world.duel("ranked", "ana", "bo");
    ["ana", "bo", "bo"].into_iter().for_each(|player| leave(&mut world, &game, player));
    assert_eq!([world.cooldown("ana"), world.cooldown("bo")], [MINUTE, None]);
    world.tap("ranked", "bo-2").unwrap();
    world.report(&game, json!({ "ranks": [2, 1] })).unwrap();
    let result = world.record(&game).result.as_ref().unwrap();
    assert_eq!(result.players().map(|player| player.left).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn leaving_twice_and_being_reported_for_it_is_one_offence() {
    let mut world = World::new(CONFIG);
    let game = world.duel("ranked", "ana", "bo");
    leave(&mut world, &game, "ana");
    leave(&mut world, &game, "ana");
    world.report(&game, json!({ "ranks": [2, 1] })).unwrap();
    let result = world.record(&game).result.as_ref().unwrap();
    assert_eq!(result.players().map(|player| player.left).collect::<Vec<_>>(), [true, false]);
    assert_eq!(world.cooldown("ana"), MINUTE);
}

#[test]
fn a_reported_leaver_gets_a_cooldown_on_a_ranked_ladder_alone() {
    for (queue, cooldown) in [("ranked", MINUTE), ("casual", None)] {
        let mut world = World::new(CONFIG);
        let game = world.duel(queue, "ana", "bo");
        let result = json!({ "ranks": [1, 2], "players": [{ "id": "bo", "left": true }] });
        world.report(&game, result).unwrap();
        assert_eq!([world.cooldown("ana"), world.cooldown("bo")], [None, cooldown], "{queue}");
    }
}

#[test]
fn leaving_during_the_ready_check_is_a_dodge() {
    let mut world = World::new(CONFIG);
    let game = world.duel("checked", "ana", "bo");
    leave(&mut world, &game, "ana");
    assert_eq!([world.status("ana"), world.status("bo")], [Cancelled, Waiting]);
    assert_eq!(world.cooldown("ana"), MINUTE);
}

#[test]
fn a_leaver_and_their_replacement_have_the_shares_of_time_that_they_played() {
    let mut world = World::new(CONFIG);
    let game = world.duel("casual", "ana", "bo");
    world.pass("2m");
    let request = serde_json::from_value(json!({ "wanted": [{ "team": 1 }], "left": ["bo"] }));
    world.run(OpenBackfill { match_id: game.clone(), request: request.unwrap() }).unwrap();
    world.pass("1m");
    world.join("casual", "cy").unwrap();
    let seat = json!({ "team": 1, "seat": { "id": "cy", "ticket": "cy" } });
    let fill = json!({ "match_id": game, "seats": [seat], "still_wanted": [] });
    let fill = serde_json::from_value(fill).unwrap();
    formed(world.run(FillSeats { queue: id("casual"), fill }).unwrap());
    world.pass("7m");
    world.report(&game, json!({ "ranks": [1, 2] })).unwrap();
    let players = world.record(&game).result.as_ref().unwrap().players();
    let shares: Vec<_> = players.map(|player| (player.id.as_str(), player.played)).collect();
    assert_eq!(shares, [("ana", 1.0), ("bo", 0.2), ("cy", 0.7)]);
}
