use std::sync::Barrier;
use std::thread;

use evenmatch_board::{Action, Actor, Group, GroupStatus, Profile, Search, limits};
use evenmatch_engine::TicketStatus;
use evenmatch_store::board::{self, GroupTicket};
use evenmatch_store::{Error, Location, Result, Store, players};
use evenmatch_terms::{PlayerId, Span};
use serde_json::{Value, from_value, json};

use crate::world::{World, on_both_engines};

const CONFIG: &str = "[queues.raid]\nteams = 2\nteam_size = 3\n";

fn id(player: &str) -> PlayerId {
    player.parse().unwrap()
}

fn post(world: &World, group: &str, leader: &str, keys: Value) -> Result<Group> {
    let mut post = json!({"id": group, "leader": {"id": leader}, "activity": "raid", "size": 3});
    post.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    let post = from_value(post).unwrap();
    world.write(move |tx, book| board::post(tx, book, &post)).map(|posted| posted.group)
}

fn act(world: &World, group: &str, action: Action) -> Result<Group> {
    let group = group.parse().unwrap();
    world.write(move |tx, book| board::act(tx, book, &group, &Actor::Backend, action.clone()))
}

fn apply(world: &World, group: &str, player: &str) -> Result<Group> {
    act(world, group, Action::Apply(Profile::new(id(player))))
}

fn queue(world: &World, group: &str) -> Result<Group> {
    let (group, wish) = (group.parse().unwrap(), GroupTicket::default());
    world.write(move |tx, book| board::queue(tx, book, &group, &Actor::Backend, &wish))
}

fn get(world: &World, group: &str) -> Result<Group> {
    let group = group.parse().unwrap();
    world.read(move |db| board::get(db, &group))
}

fn settle(world: &World) {
    world.write(|tx, _| board::due(tx, 100).and_then(|due| board::settle(tx, &due))).unwrap();
}

fn ticket_status(world: &World, player: &str) -> Option<TicketStatus> {
    let player = id(player);
    world.read(move |db| players::presence(db, &player)).unwrap().ticket.map(|ticket| ticket.status)
}

#[test]
fn of_many_accepts_for_the_last_seat_one_succeeds() {
    const APPLICANTS: [&str; 6] = ["bo", "cy", "di", "ed", "flo", "gus"];
    on_both_engines(CONFIG, |world| {
        let second_node = match world.store.location() {
            Location::Sqlite(_) => world.store.clone(),
            shared => Store::open_with_clock(shared, {
                let now = world.now();
                move || now
            })
            .unwrap(),
        };
        for round in 0..10 {
            let group = post(&world, &format!("g{round}"), "ana", json!({"size": 2})).unwrap().id;
            APPLICANTS.iter().for_each(|player| drop(apply(&world, &group, player).unwrap()));
            let start = Barrier::new(APPLICANTS.len());
            let accept = |place: usize| {
                let (group, book) = (group.clone(), world.book.clone());
                let action = Action::Accept { player: id(APPLICANTS[place]), role: None };
                start.wait();
                [&world.store, &second_node][place % 2]
                    .write(move |tx| board::act(tx, &book, &group, &Actor::Backend, action.clone()))
                    .wait()
            };
            let outcomes = thread::scope(|scope| {
                let racing = [0, 1, 2, 3, 4, 5].map(|place| scope.spawn(move || accept(place)));
                racing.map(|thread| thread.join().unwrap())
            });
            let refused =
                outcomes.iter().filter(|outcome| matches!(outcome, Err(Error::Conflict(_))));
            assert_eq!(refused.count(), APPLICANTS.len() - 1);
            let winner = outcomes.into_iter().flatten().next().unwrap();
            assert_eq!(act(&world, &group, Action::Close).unwrap().members, winner.members);
        }
        assert_eq!(world.events().iter().filter(|event| event.is("group.joined")).count(), 10);
    });
}

#[test]
fn a_post_sent_again_is_one_group_and_outlives_a_restart() {
    on_both_engines(CONFIG, |world| {
        let first = post(&world, "g", "ana", json!({})).unwrap();
        let world = world.restart(CONFIG);
        assert_eq!(post(&world, "g", "ana", json!({})).unwrap(), first);
        assert!(matches!(post(&world, "g", "bo", json!({})), Err(Error::Conflict(_))));
    });
}

#[test]
fn a_group_becomes_a_ticket_whole_or_not_at_all() {
    on_both_engines(CONFIG, |world| {
        for (group, leader) in [("first", "ana"), ("second", "cy")] {
            post(&world, group, leader, json!({"auto_accept": true})).unwrap();
            apply(&world, group, "bo").unwrap();
        }
        let ticket = queue(&world, "first").unwrap().ticket_id;
        assert_eq!(queue(&world, "first").unwrap().ticket_id, ticket);

        let refusal = queue(&world, "second").unwrap_err().to_string();
        assert!(refusal.starts_with("`bo` already has the ticket"), "{refusal}");
        assert_eq!(get(&world, "second").unwrap().status, GroupStatus::Open);
        assert_eq!(ticket_status(&world, "cy"), None);
    });
}

#[test]
fn a_member_who_leaves_takes_the_group_out_of_its_queue() {
    on_both_engines(CONFIG, |world| {
        post(&world, "g", "ana", json!({"auto_accept": true})).unwrap();
        apply(&world, "g", "bo").unwrap();
        queue(&world, "g").unwrap();
        assert_eq!(act(&world, "g", Action::Leave(id("bo"))).unwrap().status, GroupStatus::Open);
        assert_eq!(ticket_status(&world, "ana"), Some(TicketStatus::Cancelled));
    });
}

#[test]
fn a_group_whose_ticket_is_cancelled_is_back_on_the_board() {
    on_both_engines(CONFIG, |world| {
        post(&world, "g", "ana", json!({})).unwrap();
        let ticket = queue(&world, "g").unwrap().ticket_id.unwrap();
        settle(&world);
        assert_eq!(get(&world, "g").unwrap().status, GroupStatus::Queued);

        world.run(evenmatch_engine::commands::Cancel(ticket)).unwrap();
        settle(&world);
        assert_eq!(get(&world, "g").unwrap().status, GroupStatus::Open);
        assert_eq!(queue(&world, "g").unwrap().status, GroupStatus::Queued);
    });
}

#[test]
fn an_expired_post_makes_room_and_is_removed_after_retention() {
    on_both_engines(&format!("{CONFIG}[server]\nmax_posts = 1"), |world| {
        post(&world, "old", "ana", json!({"expires_in": "10m"})).unwrap();
        assert!(matches!(post(&world, "new", "bo", json!({})), Err(Error::Full(_))));
        world.pass("10m");
        settle(&world);
        assert_eq!(get(&world, "old").unwrap().status, GroupStatus::Expired);
        post(&world, "new", "bo", json!({})).unwrap();

        world.pass("2d");
        world.write(|tx, _| board::prune(tx, tx.now() - Span::from_days(1), 10)).unwrap();
        assert!(matches!(get(&world, "old"), Err(Error::NotFound(_))));
        assert!(get(&world, "new").is_ok());
    });
}

#[test]
fn one_player_cannot_fill_the_board_or_apply_everywhere() {
    on_both_engines(CONFIG, |world| {
        let posted = (0..9).filter(|n| post(&world, &format!("a{n}"), "ana", json!({})).is_ok());
        assert_eq!(posted.count(), limits::POSTS_OF_A_PLAYER);

        let groups: Vec<String> = (0..30).map(|number| format!("g{number}")).collect();
        groups.iter().for_each(|group| drop(post(&world, group, group, json!({})).unwrap()));
        act(&world, "a0", Action::Invite(id("bo"))).unwrap();
        let applied = groups.iter().filter(|group| apply(&world, group, "bo").is_ok());
        assert_eq!(applied.count(), limits::GROUPS_OF_A_PLAYER);
        act(&world, "g0", Action::Close).unwrap();
        apply(&world, "g29", "bo").unwrap();
    });
}

#[test]
fn pages_of_a_search_hold_each_group_once() {
    on_both_engines(CONFIG, |world| {
        world
            .write(|tx, book| {
                (0..250).try_for_each(|n| {
                    let title = if n % 10 == 0 { "rare" } else { "" };
                    let post = json!({"id": n.to_string(), "leader": {"id": n.to_string()}, "activity": "raid", "size": 2, "title": title});
                    board::post(tx, book, &from_value(post).unwrap()).map(drop)
                })
            })
            .unwrap();
        for activity in [None, "raid".parse().ok()] {
            let (mut found, mut before) = (Vec::new(), None);
            loop {
                let (mut search, book) = (Search::default(), world.book.clone());
                (search.text, search.activity) = ("rare".into(), activity.clone());
                let page =
                    world.read(move |db| board::search(db, &book, &search, before, 7)).unwrap();
                found.extend(page.groups.iter().map(|group| group.id.parse::<u32>().unwrap()));
                let Some(next) = page.next else { break };
                before = Some(next);
            }
            assert!(found.into_iter().eq((0..25).rev().map(|tenth| tenth * 10)));
        }
    });
}

#[test]
fn an_erased_player_is_in_no_group_live_or_ended() {
    on_both_engines(CONFIG, |world| {
        post(&world, "led", "ana", json!({"title": "join ana", "auto_accept": true})).unwrap();
        apply(&world, "led", "bo").unwrap();
        post(&world, "ended", "ana", json!({})).unwrap();
        act(&world, "ended", Action::Close).unwrap();
        post(&world, "refused", "cy", json!({})).unwrap();
        apply(&world, "refused", "ana").unwrap();
        act(&world, "refused", Action::Refuse(id("ana"))).unwrap();
        let export = || world.read(|db| board::export(db, &id("ana"))).unwrap();
        assert_eq!(export().len(), 3);

        world.write(|tx, _| board::erase(tx, &id("ana"))).unwrap();
        assert_eq!(export(), []);
        let left = json!(["led", "ended", "refused"].map(|group| get(&world, group).unwrap()));
        assert!(!left.to_string().contains("ana"), "{left}");
        assert_eq!(left[0]["leader"], "bo");
    });
}
