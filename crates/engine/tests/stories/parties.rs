//! Parties.

use evenmatch_engine::commands::{ForgetInRoom, Form, OpenRoom, RoomAction, Sender};
use evenmatch_engine::{ReasonCode, RoomStatus, TicketStatus};
use evenmatch_matcher::{Match, Seat, Team};
use evenmatch_terms::{MatchId, TicketId};
use serde_json::json;

use crate::rooms::opening;
use crate::world::{World, formed, id, refusal};

const CONFIG: &str = r#"
queues.duo = { teams = 1, team_size = 2 }
queues.checked = { teams = 1, team_size = 2, ready_check = "20s" }
queues.roles = { teams = 1, team_size = 2, roles = { tank = 1, healer = 1 } }
"#;

fn duo() -> World {
    let mut world = World::new(CONFIG);
    world.party("p", &["ana", "bo"]);
    world
}

fn play(world: &mut World, queue: &str, ticket: &TicketId) -> MatchId {
    let seats = ["ana", "bo"].map(|player| {
        let mut seat = Seat::new(id(player), 1500.0);
        seat.ticket = Some(ticket.clone());
        seat
    });
    let line_up = Match::new(vec![Team::new(seats.into())]);
    formed(world.run(Form { queue: id(queue), line_up }).unwrap())
}

fn update(player: &str, ready: Option<bool>, wishes: serde_json::Value) -> RoomAction {
    let wishes = serde_json::from_value(wishes).unwrap();
    RoomAction::Update { player: id(player), ready, wishes, team: None, sender: Sender::Token }
}

#[test]
fn a_party_lasts_from_match_to_match() {
    let mut world = duo();
    assert!(refusal(world.queue_party("p", "bo", "duo")).contains("only the leader"));
    let first = world.queue_party("p", "ana", "duo").unwrap();
    assert_eq!(world.queue_party("p", "ana", "duo").unwrap(), first);
    let game = play(&mut world, "duo", &first);
    (0..50).for_each(|_| world.pass("1m"));
    world.report(&game, json!({ "ranks": [1] })).unwrap();
    (0..4).for_each(|_| world.pass("1m"));
    assert_ne!(world.queue_party("p", "ana", "duo").unwrap(), first);
    assert_eq!(world.members("p"), ["ana", "bo"]);
}

#[test]
fn a_change_of_members_cancels_the_ticket() {
    for joins in [true, false] {
        let mut world = duo();
        let ticket = world.queue_party("p", "ana", "duo").unwrap();
        if joins { world.enter("p", "cy") } else { world.walk_out("p", "bo") }.unwrap();
        assert_eq!(world.ticket(&ticket).reason_code, Some(ReasonCode::PartyChanged));
    }
}

#[test]
fn a_ticket_whose_party_changed_during_the_ready_check_does_not_wait_again() {
    let mut world = duo();
    let ticket = world.queue_party("p", "ana", "checked").unwrap();
    let game = play(&mut world, "checked", &ticket);
    world.walk_out("p", "bo").unwrap();
    let request = Default::default();
    world.run(evenmatch_engine::commands::Abort { match_id: game, request }).unwrap();
    assert_eq!(world.status(&ticket), TicketStatus::Cancelled);
}

#[test]
fn each_member_states_their_own_wishes() {
    let mut world = duo();
    let wishes = json!({ "roles": ["mid", "healer"], "platform": "pc", "avoid": ["ana", "zed"] });
    assert!(
        refusal(world.act("p", "ana", update("bo", None, wishes.clone()))).contains("only `bo`")
    );
    world.act("p", "bo", update("bo", None, wishes)).unwrap();
    let ticket = world.queue_party("p", "ana", "roles").unwrap();
    let bo = json!(world.ticket(&ticket).players[1]);
    assert_eq!([&bo["roles"], &bo["avoid"]], [&json!(["healer"]), &json!(["zed"])]);
    let essay = json!({ "attributes": { "a": vec!["x".repeat(100); 100] } });
    assert!(refusal(world.act("p", "bo", update("bo", None, essay))).contains("8192"));
}

#[test]
fn a_ready_mark_is_needed_only_where_asked_for_and_lasts_for_one_ticket() {
    let mut world = World::new(CONFIG);
    world.run(OpenRoom { require_ready: true, ..opening("p", "ana") }).unwrap();
    world.enter("p", "bo").unwrap();
    assert_eq!(refusal(world.queue_party("p", "ana", "duo")), "`bo` is not ready");
    world.act("p", "bo", update("bo", Some(true), json!(null))).unwrap();
    world.queue_party("p", "ana", "duo").unwrap();
    assert!(!world.room("p").members[1].ready);
}

#[test]
fn a_removed_member_needs_an_invitation_and_invitations_lapse() {
    let mut world = duo();
    world.act("p", "ana", RoomAction::Remove { player: id("bo"), new_code: id("new") }).unwrap();
    assert!(refusal(world.enter("p", "bo")).contains("no party"));
    assert!(refusal(world.take_up("p", "bo")).contains("not in this party"));
    for player in ["bo", "cy"] {
        world.act("p", "ana", RoomAction::Invite(id(player))).unwrap();
    }
    world.take_up("p", "bo").unwrap();
    for _ in 0..10 {
        world.pass("1m");
        world.act("p", "bo", RoomAction::Heartbeat).unwrap();
    }
    assert!(world.take_up("p", "cy").is_err());
}

#[test]
fn a_silent_leader_drops_out_and_an_empty_party_is_removed() {
    let mut world = duo();
    world.pass("4m");
    world.act("p", "bo", RoomAction::Heartbeat).unwrap();
    world.pass("1m");
    assert_eq!((world.members("p"), &world.room("p").leader), (vec!["bo"], &Some(id("bo"))));
    world.party("q", &["ana"]);
    world.pass("5m");
    assert_eq!(world.room("p").status, RoomStatus::Closed);
    world.pass("10m");
    assert_eq!(world.engine.next_deadline(), None);
}

#[test]
fn a_party_is_bounded_and_nobody_is_in_two() {
    let mut world = duo();
    assert!(refusal(world.run(opening("q", "bo"))).contains("already in `p`"));
    let joined = (0..30).filter(|n| world.enter("p", &format!("guest{n}")).is_ok()).count();
    let mut invite =
        |n: &u32| world.act("p", "ana", RoomAction::Invite(id(&format!("f{n}")))).is_ok();
    assert_eq!((joined, (0..30).filter(&mut invite).count()), (14, 20));
}

#[test]
fn an_erased_leader_leaves_no_trace() {
    let mut world = duo();
    world.act("p", "bo", update("bo", None, json!({ "avoid": ["ana"] }))).unwrap();
    world.news();
    world.run(ForgetInRoom { room: id("p"), player: id("ana") }).unwrap();
    let left_behind = json!([world.engine.take_events(), world.room("p")]).to_string();
    assert!(left_behind.contains("handed_over") && !left_behind.contains("ana"), "{left_behind}");
}
