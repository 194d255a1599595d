use evenmatch_board::{Action, GroupStatus, Refusal, Relation, limits};
use serde_json::json;

use crate::story::{id, kind, names, post, why};

#[test]
fn the_last_seat_goes_to_one_applicant() {
    let mut raid = post(json!({"size": 2}));
    raid.apply(json!({"id": "bo"})).unwrap();
    raid.apply(json!({"id": "cy"})).unwrap();
    assert_eq!(kind(raid.accept("bo")), ["group.joined"]);
    assert_eq!(why(raid.accept("cy")), "group `g1` is full");
    assert_eq!(raid.group.status, GroupStatus::Full);

    raid.by("bo", Action::Leave(id("bo"))).unwrap();
    assert_eq!(kind(raid.accept("cy")), ["group.joined"]);
}

#[test]
fn flexible_members_move_to_make_room() {
    let leader = json!({"id": "ana", "roles": ["damage", "tank"]});
    let roles = json!({"tank": 1, "healer": 1, "damage": 1});
    let mut raid = post(json!({"leader": leader, "roles": roles, "auto_accept": true}));
    assert_eq!(raid.roles(), ["damage"]);

    raid.apply(json!({"id": "bo", "roles": ["damage"]})).unwrap();
    assert_eq!(raid.roles(), ["tank", "damage"]);
    let third = raid.apply(json!({"id": "cy", "roles": ["damage", "tank"]}));
    assert_eq!(why(third), "the group has room only for healer");
}

#[test]
fn a_spare_seat_takes_any_role_but_a_kept_one_waits() {
    let leader = json!({"id": "ana", "roles": ["tank"]});
    let roles = json!({"tank": 1, "healer": 1});
    let mut raid = post(json!({"leader": leader, "size": 3, "roles": roles, "auto_accept": true}));
    assert_eq!(raid.group.roles_wanted, names(&["healer"]));
    raid.apply(json!({"id": "bo", "roles": ["bard"]})).unwrap();
    assert!(raid.apply(json!({"id": "cy", "roles": ["bard"]})).is_err());
    assert_eq!(raid.roles(), ["tank", "-"]);
}

#[test]
fn the_leader_can_accept_a_player_for_one_of_their_roles() {
    let mut raid = post(json!({"size": 3, "roles": {"tank": 1, "healer": 1}}));
    raid.apply(json!({"id": "bo", "roles": ["tank", "healer"]})).unwrap();
    let as_role = |role: &str| Action::Accept { player: id("bo"), role: role.parse().ok() };
    assert_eq!(why(raid.by("ana", as_role("bard"))), "`bo` did not offer to play bard");
    raid.by("ana", as_role("healer")).unwrap();
    assert_eq!(raid.roles(), ["-", "healer"]);
}

#[test]
fn an_invitation_waives_the_conditions_but_needs_the_players_word() {
    let mut raid = post(json!({"size": 5, "conditions": {"stats": {"level": {"min": 60}}}}));
    assert_eq!(kind(raid.by("ana", Action::Invite(id("bo")))), ["group.invited"]);
    assert_eq!(why(raid.accept("bo")), "only `bo` may do this");
    assert_eq!(kind(raid.apply(json!({"id": "bo"}))), ["group.joined"]);
}

#[test]
fn an_applicant_cannot_accept_themselves() {
    let mut raid = post(json!({"size": 5}));
    raid.apply(json!({"id": "bo"})).unwrap();
    let outcome = raid.by("bo", Action::Accept { player: id("bo"), role: None });
    assert_eq!(why(outcome), "only the leader may do this");
}

#[test]
fn a_removed_player_returns_only_by_invitation() {
    let mut raid = post(json!({"size": 5, "auto_accept": true})).with_members(&["bo"]);
    assert_eq!(kind(raid.by("ana", Action::Remove(id("bo")))), ["group.removed"]);
    raid.by("bo", Action::Leave(id("bo"))).unwrap();
    assert!(matches!(raid.apply(json!({"id": "bo"})), Err(Refusal::Forbidden(_))));

    raid.by("ana", Action::Invite(id("bo"))).unwrap();
    raid.by("bo", Action::Accept { player: id("bo"), role: None }).unwrap();
    assert_eq!(raid.group.relation(&id("bo")), Some(Relation::Member));
}

#[test]
fn only_the_leader_hears_of_an_application() {
    let mut raid = post(json!({"size": 5})).with_members(&["bo"]);
    let events = raid.apply(json!({"id": "cy", "note": "hello"})).unwrap();
    assert!(events[0].players().eq(&[id("ana"), id("cy")]));
    assert!(raid.group.clone().seen_by(&id("bo")).applicants.is_empty());
    assert_eq!(raid.group.clone().seen_by(&id("ana")).applicants[0].player.note, "hello");
    assert!(raid.accept("cy").unwrap()[0].players().eq(&[id("ana"), id("bo"), id("cy")]));
}

#[test]
fn applications_have_a_limit() {
    let mut raid = post(json!({"size": 5}));
    for number in 0..limits::PENDING {
        raid.apply(json!({"id": format!("p{number}")})).unwrap();
    }
    let one_more = raid.apply(json!({"id": "bo"}));
    assert_eq!(why(one_more), "the group already has 100 applications waiting");
}
