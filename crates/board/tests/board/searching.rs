use evenmatch_board::Search;
use serde_json::json;

use crate::story::{Story, id, names, post};

fn finds(story: &Story, narrow: impl FnOnce(&mut Search)) -> bool {
    let mut search = Search::default();
    narrow(&mut search);
    search.finds(&story.group, &story.context)
}

#[test]
fn each_part_of_a_search_narrows_it() {
    let mut raid = post(json!({
        "title": "Weekly Clear 초보 환영",
        "leader": {"id": "ana", "roles": ["tank"]},
        "roles": {"tank": 1, "healer": 1},
        "starts_at": "1970-01-01T02:00:00Z",
        "conditions": {"languages": ["ko"], "stats": {"level": {"min": 60}}, "rating": {"min": 1600}},
    }));
    let level = |level| [("level".parse().unwrap(), level)].into();
    let at = |hour| format!("1970-01-01T0{hour}:00:00Z").parse().ok();

    assert!(finds(&raid, |search| search.text = "초보 weekly RAID".into()));
    assert!(!finds(&raid, |search| search.text = "weekly speedrun".into()));
    assert!(!finds(&raid, |search| search.activity = "arena".parse().ok()));
    assert!(finds(&raid, |search| search.roles = names(&["tank", "healer"])));
    assert!(!finds(&raid, |search| search.roles = names(&["tank"])));
    assert!(!finds(&raid, |search| search.languages = names(&["en"])));
    assert!(finds(&raid, |search| search.stats = level(60.0)));
    assert!(!finds(&raid, |search| search.stats = level(59.0)));
    assert!(finds(&raid, |search| (search.starts_after, search.starts_before) = (at(2), at(2))));
    assert!(!finds(&raid, |search| search.starts_before = at(1)));
    assert!(!finds(&raid, |search| search.starts_after = at(3)));
    assert!(!finds(&raid, |search| search.open_to = Some(id("bo"))));
    assert!(finds(raid.standing(1600.0, None), |search| search.open_to = Some(id("bo"))));
}

#[test]
fn a_full_group_is_found_on_request_and_an_expired_one_never() {
    let mut raid = post(json!({"size": 2})).with_members(&["bo"]);
    assert!(!finds(&raid, |_| {}));
    assert!(finds(&raid, |search| search.include_full = true));
    assert!(!finds(raid.after_minutes(60), |search| search.include_full = true));
}
