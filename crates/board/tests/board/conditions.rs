use serde_json::{Value, json};

use crate::story::{Story, post, try_post, why};

fn asking(conditions: Value) -> Story {
    post(json!({"size": 5, "conditions": conditions}))
}

#[test]
fn a_tier_range_includes_both_ends_and_no_unplaced_player() {
    let mut raid = asking(json!({"ladder": "pve", "tier": {"min": "Silver", "max": "Gold"}}));
    let tiers = [None, Some("Bronze"), Some("Silver"), Some("Gold"), Some("Master")];
    let admitted = tiers.map(|tier| raid.standing(1500.0, tier).apply(json!({"id": "bo"})).is_ok());
    assert_eq!(admitted, [false, false, true, true, false]);
}

#[test]
fn a_refusal_gives_no_rating_away() {
    let mut raid = asking(json!({"rating": {"min": 1700}}));
    let refusal = why(raid.standing(1650.0, None).apply(json!({"id": "bo"})));
    assert!(refusal.contains("rating") && !refusal.contains(char::is_numeric), "{refusal}");

    raid.apply(json!({"id": "bo", "rating": 1700})).unwrap();
    let shown = serde_json::to_string(&raid.group.without_ratings()).unwrap();
    assert!(!shown.contains("1700"), "{shown}");
}

#[test]
fn a_stat_that_is_left_out_does_not_meet_its_condition() {
    let mut raid = asking(json!({"stats": {"gear": {"max": 400}}}));
    assert!(why(raid.apply(json!({"id": "bo"}))).ends_with("`gear` must be at most 400"));
    assert!(raid.apply(json!({"id": "bo", "stats": {"gear": 401}})).is_err());
    assert!(raid.apply(json!({"id": "bo", "stats": {"gear": 400}})).is_ok());
}

#[test]
fn one_shared_language_is_enough() {
    let mut raid = asking(json!({"languages": ["ko", "pt-BR"]}));
    let admitted = ["KO-kr", "pt", "pt-PT", "kok"]
        .map(|language| raid.apply(json!({"id": "bo", "languages": ["en", language]})).is_ok());
    assert_eq!(admitted, [true, true, false, false]);
}

#[test]
fn a_wrong_post_is_told_its_place_and_cause() {
    let tier = |bounds| json!({"size": 5, "conditions": {"ladder": "pve", "tier": bounds}});
    for (keys, fault) in [
        (json!({}), "size: must be from 2 to 100"),
        (json!({"size": 2, "roles": {"tank": 3}}), "roles: add up to more than 2 seats"),
        (json!({"roles": {"a": u32::MAX, "b": 5}}), "size: must be from 2 to 100"),
        (json!({"size": 2, "title": "a\nb"}), "title: cannot hold control characters"),
        (json!({"size": 2, "expires_in": "8d"}), "expires_in: a post stays at most 7d"),
        (json!({"size": 2, "starts_at": "1969-01-01T00:00:00Z"}), "starts_at: is over 1h ago"),
        (json!({"size": 2, "leader": {"id": "a", "rating": 1e99}}), "leader.rating: must be"),
        (
            json!({"roles": {"tank": 2}, "leader": {"id": "a", "roles": ["bard"]}}),
            "roles: a member",
        ),
        (tier(json!({"min": "gold"})), "conditions.tier.min: the ladder has no tier `gold` (did"),
        (tier(json!({"min": "Gold", "max": "Bronze"})), "conditions.tier: `min` is above `max`"),
    ] {
        let told = try_post(keys).err().unwrap().to_string();
        assert!(told.starts_with(fault), "{told}");
    }
}
