//! Challenges, rematches, lobbies, sets, and matches that a player hosts.

use evenmatch_engine::commands::{
    Arrival, Leave, MakeMatch, OpenRoom, RoomAction, Sender, SetHostAddress,
};
use evenmatch_engine::{MatchPlan, MatchRecord, MatchStatus, Refusal, Room, RoomStatus};
use serde_json::{Value, json};

use crate::rooms::{arrival, opening, plan, rematch};
use crate::world::{World, id, refusal};

const CONFIG: &str = r#"
queues.duel = { results_from = "players", ready_check = "20s" }
queues.open = { results_from = "players", rate_private_matches = true }
queues.duo = { team_size = 2, hosted_by = "player" }
queues.raid = { teams = 1, team_size = 3, roles = { tank = 1, healer = 1, damage = 1 } }
"#;

fn challenge(world: &mut World, plan: MatchPlan) -> Result<Room, Refusal> {
    world.run(OpenRoom {
        plan: Some(plan),
        opponent: Some((id("bo"), false)),
        ..opening("c", "ana")
    })
}

fn make(world: &mut World, plan: MatchPlan, teams: Value) -> Result<MatchRecord, Refusal> {
    let teams = serde_json::from_value(teams).unwrap();
    world.run(MakeMatch { plan, teams, region: None, sender: Sender::Backend })
}

#[test]
fn a_challenge_starts_an_unrated_match_when_it_is_accepted() {
    let mut world = World::new(CONFIG);
    challenge(&mut world, plan("duel", 1)).unwrap();
    assert!(world.take_up("c", "cy").is_err());
    let game = world.take_up("c", "bo").unwrap().match_id.unwrap();
    assert_eq!(world.take_up("c", "bo").unwrap().match_id.unwrap(), game);
    assert_eq!(world.teams(&game), [["ana"], ["bo"]]);
    assert!(refusal(world.tap("duel", "ana")).contains("is playing"));
    let leave = Leave { match_id: game.clone(), players: vec![id("bo")], sender: Sender::Token };
    world.run(leave).unwrap();
    assert_eq!(world.say(&game, "ana", &[1, 2]), Ok(MatchStatus::Finished));
    assert_eq!((world.games("duel", "ana"), world.cooldown("bo")), (0, None));
}

#[test]
fn an_arranged_match_gives_everyone_a_role_that_they_asked_for_if_it_can() {
    let team = json!([[
        { "id": "ana", "roles": ["tank", "damage"] },
        { "id": "bo", "roles": ["healer", "tank"] },
        { "id": "cy", "roles": ["healer", "tank"] },
    ]]);
    let game = make(&mut World::new(CONFIG), plan("raid", 1), team).unwrap();
    let roles: Vec<_> = game.line_up.seats().map(|seat| seat.role.as_deref().unwrap()).collect();
    assert_eq!(roles, ["damage", "healer", "tank"]);
}

#[test]
fn players_get_a_rated_match_only_where_the_queue_allows() {
    let mut world = World::new(CONFIG);
    let rated = |queue| MatchPlan { rated: true, ..plan(queue, 1) };
    assert!(refusal(challenge(&mut world, rated("duel"))).contains("rate_private_matches"));
    challenge(&mut world, rated("open")).unwrap();
    let game = world.take_up("c", "bo").unwrap().match_id.unwrap();
    world.say(&game, "bo", &[1, 2]).unwrap();
    assert_eq!(world.games("open", "ana"), 1);
}

#[test]
fn a_challenge_waits_for_a_busy_player_until_it_expires() {
    let mut world = World::new(CONFIG);
    challenge(&mut world, plan("duel", 1)).unwrap();
    world.tap("duel", "bo").unwrap();
    assert!(refusal(world.take_up("c", "bo")).contains("already has the ticket"));
    world.pass("1m");
    assert_eq!(world.room("c").status, RoomStatus::Expired);
    world.run(OpenRoom { plan: Some(plan("duel", 1)), ..opening("l", "ana") }).unwrap();
}

#[test]
fn a_challenge_that_crosses_another_is_refused_and_names_the_one_to_accept() {
    let mut world = World::new(CONFIG);
    challenge(&mut world, plan("duel", 1)).unwrap();
    let (plan, opponent) = (Some(plan("duel", 1)), Some((id("ana"), false)));
    let crossing = world.run(OpenRoom { plan, opponent, ..opening("d", "bo") });
    assert_eq!(crossing, Err(Refusal::AlreadyInvited { player: id("ana"), room: id("c") }));
}

#[test]
fn a_party_challenges_a_party() {
    let mut world = World::new(CONFIG);
    world.party("p", &["ana", "al"]);
    world.party("q", &["bo", "bea"]);
    let leader = Arrival { with_party: Some(true), ..arrival("ana") };
    let (plan, opponent) = (Some(plan("duo", 1)), Some((id("bo"), true)));
    world.run(OpenRoom { leader, plan, opponent, ..opening("c", "ana") }).unwrap();
    let game = world.take_up("c", "bo").unwrap().match_id.unwrap();
    assert_eq!(world.teams(&game), [["ana", "al"], ["bo", "bea"]]);
}

#[test]
fn two_who_ask_for_a_rematch_get_one_and_a_refusal_is_final() {
    let mut world = World::new(CONFIG);
    let first = world.duel("open", "ana", "bo");
    assert!(refusal(world.run(rematch(&first, "ana"))).contains("is ready"));
    world.say(&first, "bo", &[1, 2]).unwrap();
    assert!(refusal(world.run(rematch(&first, "cy"))).contains("not in this match"));
    assert!(world.run(rematch(&first, "bo")).unwrap().is_new);
    let second = world.run(rematch(&first, "ana")).unwrap().room.match_id.unwrap();
    assert_eq!((world.teams(&second), world.record(&second).unrated), (world.teams(&first), true));

    world.say(&second, "bo", &[1, 2]).unwrap();
    let offer = world.run(rematch(&second, "bo")).unwrap().room.id;
    world.walk_out(&offer, "ana").unwrap();
    assert_eq!(refusal(world.run(rematch(&second, "bo"))), "the challenge is declined");
}

#[test]
fn a_set_goes_on_until_one_side_cannot_be_caught() {
    let mut world = World::new(CONFIG);
    let teams = json!([[{ "id": "ana" }], [{ "id": "bo" }]]);
    let mut game = make(&mut world, plan("duel", 5), teams).unwrap().id;
    for ranks in [[1, 2], [1, 1], [1, 1]] {
        world.report(&game, json!({ "ranks": ranks })).unwrap();
        game = world.record(&game).set.as_ref().unwrap().next_match.clone().unwrap();
    }
    world.news();
    world.report(&game, json!({ "scores": [9, 4] })).unwrap();
    assert_eq!(world.news(), ["match.finished", "set.finished"]);
    let set = world.record(&game).set.clone().unwrap();
    assert_eq!((set.wins, set.winner, set.games.len()), (vec![2, 0], Some(0), 4));
    assert_eq!(set.games[3].scores, Some(vec![9.0, 4.0]));
    world.tap("duel", "ana").unwrap();
}

#[test]
fn a_leaver_forfeits_the_set() {
    let mut world = World::new(CONFIG);
    let game =
        make(&mut world, plan("duel", 3), json!([[{ "id": "ana" }], [{ "id": "bo" }]])).unwrap().id;
    world
        .report(&game, json!({ "ranks": [1, 2], "players": [{ "id": "bo", "left": true }] }))
        .unwrap();
    let set = world.record(&game).set.clone().unwrap();
    assert_eq!((set.winner, set.next_match), (Some(0), None));
}

#[test]
fn a_backends_match_is_refused_whole_if_its_teams_are_wrong() {
    let mut world = World::new(CONFIG);
    let (ana, bo) = (json!({ "id": "ana" }), json!({ "id": "bo" }));
    for (teams, cause) in [
        (json!([[ana], [ana]]), "named twice"),
        (json!([[ana, bo], []]), "1 seats"),
        (json!([[ana]]), "two teams"),
        (json!([[ana], [bo], []]), "has 2 teams"),
        (json!([[ana], [{ "id": "bo", "rating": 1e300 }]]), "too large"),
    ] {
        assert!(refusal(make(&mut world, plan("duel", 1), teams)).contains(cause), "{cause}");
    }
    assert!(world.news().is_empty());
}

#[test]
fn a_lobby_is_balanced_and_plays_again() {
    let mut world = World::new(CONFIG);
    for _ in 0..5 {
        let teams = json!([[{ "id": "ana" }, { "id": "cy" }], [{ "id": "bo" }, { "id": "di" }]]);
        let game = make(&mut world, MatchPlan { rated: true, ..plan("duo", 1) }, teams).unwrap();
        world.report(&game.id, json!({ "ranks": [1, 2] })).unwrap();
    }
    world.run(OpenRoom { plan: Some(plan("duo", 1)), ..opening("l", "ana") }).unwrap();
    ["bo", "cy", "di"].iter().for_each(|player| drop(world.enter("l", player).unwrap()));
    assert!(refusal(world.enter("l", "ed")).contains("no team has room"));
    let winners_together = |room: &Room| room.members[0].team == room.members[2].team;
    assert!(winners_together(world.room("l")));
    assert!(!winners_together(&world.act("l", "ana", RoomAction::Balance).unwrap()));

    let first = world.act("l", "ana", RoomAction::Start).unwrap().match_id.unwrap();
    assert!(refusal(world.act("l", "ana", RoomAction::Start)).contains("is playing"));
    world.report(&first, json!({ "ranks": [1, 2] })).unwrap();
    assert_ne!(world.act("l", "ana", RoomAction::Start).unwrap().match_id.unwrap(), first);
}

#[test]
fn the_nearest_player_hosts_and_the_next_takes_over() {
    let mut world = World::new(CONFIG);
    let at = |id, eu, us| json!({ "id": id, "latency": { "eu": eu, "us": us } });
    let teams = json!([[at("ana", 60, 5), at("bo", 20, 150)], [at("cy", 30, 90)]]);
    let game = make(&mut world, plan("duo", 1), teams).unwrap();
    assert_eq!(game.line_up.region, Some(id("eu")));
    let give = |player| SetHostAddress {
        match_id: game.id.clone(),
        player: Some(id(player)),
        address: id("192.0.2.1:7777"),
        data: Default::default(),
    };
    assert!(refusal(world.run(give("ana"))).contains("only the host, `bo`"));
    assert!(world.run(give("bo")).unwrap().host.unwrap().address.is_some());
    let leave = Leave { match_id: game.id.clone(), players: vec![id("bo")], sender: Sender::Token };
    assert_eq!(json!(world.run(leave).unwrap().host), json!({ "player": "cy" }));
}
