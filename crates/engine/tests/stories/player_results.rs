//! Results that players report.

use evenmatch_engine::MatchStatus::{Aborted, Disputed, Finished, Ready};
use evenmatch_engine::commands::{Abort, AbortRequest, Leave, Sender};
use evenmatch_engine::{ReasonCode, TicketStatus};
use evenmatch_terms::MatchId;
use serde_json::json;

use crate::rooms::claim;
use crate::world::{World, formed, id, refusal};

const CONFIG: &str = r#"
queues.duel.results_from = "players"
queues.trio = { team_size = 3, results_from = "players" }
queues.served = {}
"#;

fn duel() -> (World, MatchId) {
    let mut world = World::new(CONFIG);
    let game = world.duel("duel", "ana", "bo");
    (world, game)
}

fn trio() -> (World, MatchId) {
    let (mut world, teams) = (World::new(CONFIG), [["a1", "a2", "a3"], ["b1", "b2", "b3"]]);
    teams.as_flattened().iter().for_each(|player| drop(world.join("trio", player).unwrap()));
    let game = formed(world.propose("trio", &[&teams[0], &teams[1]]));
    (world, game)
}

#[test]
fn a_result_counts_when_the_sides_agree_however_they_number_the_ranks() {
    let (mut world, game) = duel();
    assert_eq!(world.say(&game, "ana", &[0, 0]), Ok(Ready));
    assert_eq!(world.games("duel", "ana"), 0);
    assert_eq!(world.say(&game, "bo", &[1, 1]), Ok(Finished));
    assert_eq!(world.say(&game, "bo", &[1, 1]), Ok(Finished));
    assert_eq!(world.games("duel", "ana"), 1);
    assert!(refusal(world.say(&game, "bo", &[2, 1])).contains("another result"));
}

#[test]
fn a_loser_who_concedes_ends_the_match() {
    let (mut world, game) = duel();
    assert_eq!(world.say(&game, "bo", &[1, 2]), Ok(Finished));
    world.tap("duel", "ana-2").unwrap();
}

#[test]
fn a_winner_may_play_on_while_their_report_waits_for_its_deadline() {
    let (mut world, game) = duel();
    world.run(claim(&game, "ana", json!({ "scores": [99, 0] }))).unwrap();
    let leave = Leave { match_id: game.clone(), players: vec![id("ana")], sender: Sender::Token };
    world.run(leave).unwrap();
    world.tap("duel", "ana-2").unwrap();
    assert!(refusal(world.tap("duel", "bo-2")).contains("is playing"));
    world.pass("599s");
    assert_eq!(world.record(&game).status, Ready);
    world.pass("1s");
    let winners = &world.record(&game).result.as_ref().unwrap().teams[0];
    assert_eq!((winners.rank, winners.score, winners.players[0].left), (1, None, false));
    assert_eq!(world.games("duel", "bo"), 1);
}

#[test]
fn scores_count_when_both_sides_gave_the_same() {
    let (mut world, game) = duel();
    for player in ["ana", "bo"] {
        world.run(claim(&game, player, json!({ "scores": [3, 1] }))).unwrap();
    }
    assert_eq!(world.record(&game).result.as_ref().unwrap().teams[0].score, Some(3.0));
}

#[test]
fn a_contested_result_frees_the_players_and_waits_for_a_moderator() {
    let (mut world, game) = duel();
    world.say(&game, "ana", &[1, 2]).unwrap();
    assert_eq!(world.say(&game, "bo", &[2, 1]), Ok(Disputed));
    world.tap("duel", "bo-2").unwrap();
    world.pass("6d");
    assert_eq!(world.games("duel", "ana"), 0);
    world.report(&game, json!({ "ranks": [1, 2] })).unwrap();
    assert_eq!(world.games("duel", "ana"), 1);
}

#[test]
fn a_dispute_that_is_dismissed_or_forgotten_rates_and_queues_nobody() {
    for is_dismissed in [true, false] {
        let (mut world, game) = duel();
        world.say(&game, "ana", &[1, 2]).unwrap();
        world.say(&game, "bo", &[2, 1]).unwrap();
        if is_dismissed {
            world.run(Abort { match_id: game.clone(), request: AbortRequest::default() }).unwrap();
        } else {
            world.pass("7d");
            assert_eq!(world.record(&game).reason_code, Some(ReasonCode::Unsettled));
        }
        assert_eq!((world.record(&game).status, world.games("duel", "ana")), (Aborted, 0));
        assert_ne!(world.status("ana"), TicketStatus::Waiting);
    }
}

#[test]
fn one_player_can_neither_concede_for_a_team_nor_hold_up_its_concession() {
    let (mut world, game) = trio();
    assert_eq!(world.say(&game, "a1", &[2, 1]), Ok(Ready));
    assert_eq!(world.say(&game, "b1", &[2, 1]), Ok(Ready));
    assert_eq!(world.say(&game, "a2", &[1, 2]), Ok(Disputed));
    assert_eq!(world.say(&game, "a3", &[2, 1]), Ok(Finished));
}

#[test]
fn one_who_disputes_often_is_flagged_and_one_who_is_upheld_is_not() {
    let mut world = World::new(CONFIG);
    for round in 0..4 {
        assert!(world.engine.flags.is_empty());
        let game = world.duel("duel", &format!("ana-{round}"), &format!("bo-{round}"));
        world.say(&game, "ana", &[1, 2]).unwrap();
        world.say(&game, "bo", &[2, 1]).unwrap();
        world.report(&game, json!({ "ranks": [1, 2] })).unwrap();
    }
    let flagged: Vec<&str> = world.engine.flags.iter().map(|(player, _)| player.as_str()).collect();
    assert_eq!(flagged, ["bo"]);
}

#[test]
fn only_a_matchs_players_report_and_only_where_the_queue_allows() {
    let (mut world, game) = duel();
    assert!(refusal(world.say(&game, "cy", &[1, 2])).contains("not in this match"));
    assert!(refusal(world.say(&game, "ana", &[1])).contains("2 teams"));
    let blame = json!({ "ranks": [1, 2], "players": [{ "id": "bo", "left": true }] });
    assert!(refusal(world.run(claim(&game, "ana", blame))).contains("only `ranks`"));
    let served = world.duel("served", "cy", "di");
    assert!(refusal(world.say(&served, "cy", &[2, 1])).contains("results_from"));
}
