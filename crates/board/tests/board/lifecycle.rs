use evenmatch_board::{Action, Edit, GroupStatus};
use serde_json::{Value, from_value, json};

use crate::story::{id, kind, post, why};

fn edit(keys: Value) -> Action {
    Action::Edit(from_value(keys).unwrap())
}

fn queue() -> Action {
    Action::Queue("t1".parse().unwrap())
}

#[test]
fn a_leader_who_hands_over_no_longer_decides() {
    let mut raid = post(json!({"size": 5})).with_members(&["bo"]);
    assert_eq!(why(raid.by("ana", Action::HandOver(id("cy")))), "`cy` is not a member");
    assert_eq!(kind(raid.by("ana", Action::HandOver(id("bo")))), ["group.handed_over"]);
    assert_eq!(why(raid.by("ana", Action::Close)), "only the leader may do this");
    assert_eq!(kind(raid.by("bo", Action::Close)), ["group.closed"]);
}

#[test]
fn the_lead_passes_on_until_nobody_is_left() {
    let mut raid = post(json!({"size": 5})).with_members(&["bo"]);
    raid.apply(json!({"id": "cy"})).unwrap();
    let first = kind(raid.by("ana", Action::Leave(id("ana"))));
    assert_eq!(first, ["group.left", "group.handed_over"]);
    let last = kind(raid.by("bo", Action::Leave(id("bo"))));
    assert_eq!(last, ["group.left", "group.refused", "group.closed"]);
}

#[test]
fn a_post_stays_until_an_hour_after_its_start() {
    let mut raid = post(json!({"size": 5, "starts_at": "1970-01-01T02:00:00Z"}));
    assert!(raid.after_minutes(179).apply(json!({"id": "bo"})).is_ok());
    assert_eq!(why(raid.after_minutes(180).accept("bo")), "group `g1` has ended");
    assert_eq!(kind(Ok(raid.group.expire(raid.context.now))), ["group.refused", "group.expired"]);
}

#[test]
fn edits_cannot_keep_a_post_for_ever() {
    let mut raid = post(json!({"size": 5, "expires_in": "7d"}));
    let outcome = raid.after_minutes(1).by("ana", edit(json!({"expires_in": "7d"})));
    assert_eq!(why(outcome), "expires_in: a post stays at most 7d");
}

#[test]
fn an_edit_cannot_take_a_members_seat() {
    let mut raid = post(json!({"size": 5})).with_members(&["bo", "cy"]);
    assert_eq!(why(raid.by("ana", edit(json!({"size": 2})))), "size: there are 3 members");
    raid.by("ana", edit(json!({"size": 3}))).unwrap();
    assert_eq!(raid.group.status, GroupStatus::Full);
}

#[test]
fn an_editor_who_cannot_see_the_rating_condition_does_not_lose_it() {
    let mut raid = post(json!({"size": 5, "conditions": {"rating": {"min": 1700}}}));
    let mut edit: Edit = from_value(json!({"conditions": {"languages": ["ko"]}})).unwrap();
    edit.keeps_rating = true;
    raid.by("ana", Action::Edit(edit)).unwrap();
    assert_eq!(
        json!(raid.group.conditions),
        json!({"rating": {"min": 1700.0}, "languages": ["ko"]})
    );
}

#[test]
fn a_queued_group_takes_nobody_and_reopens_when_a_member_leaves() {
    let mut raid = post(json!({"size": 5})).with_members(&["bo"]);
    raid.by("ana", queue()).unwrap();
    assert!(why(raid.apply(json!({"id": "cy"}))).contains("is in a queue"));
    assert_eq!(kind(raid.by("bo", Action::Leave(id("bo")))), ["group.reopened", "group.left"]);
    assert_eq!((raid.group.status, raid.group.ticket_id), (GroupStatus::Open, None));
}

#[test]
fn a_queued_group_outlives_its_post() {
    let mut raid = post(json!({"size": 5}));
    raid.by("ana", queue()).unwrap();
    let much_later = raid.after_minutes(600).context.now;
    assert_eq!(raid.group.expire(much_later), []);
    assert_eq!(kind(Ok(raid.group.matched())), ["group.matched"]);
}

#[test]
fn a_matched_group_can_part_or_queue_again_but_takes_nobody_in() {
    let mut raid = post(json!({"size": 5})).with_members(&["bo", "cy"]);
    raid.by("ana", queue()).unwrap();
    raid.group.matched();
    raid.after_minutes(600);
    assert!(raid.by("ana", Action::Invite(id("di"))).is_err());
    assert_eq!(kind(raid.by("cy", Action::Leave(id("cy")))), ["group.left"]);
    assert_eq!(raid.group.status, GroupStatus::Matched);
    assert_eq!(kind(raid.by("ana", queue())), ["group.queued"]);
}

#[test]
fn a_forgotten_leader_leaves_no_trace() {
    let mut raid = post(json!({"size": 5, "title": "with ana"})).with_members(&["bo"]);
    let events = raid.group.forget(&id("ana"));
    let left_behind = json!([raid.group, events]).to_string();
    assert!(!left_behind.contains("ana"), "{left_behind}");
    assert_eq!(raid.group.leader, Some(id("bo")));
}
