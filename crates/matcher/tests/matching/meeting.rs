//! Who may meet.

use evenmatch_matcher::RegionState;
use evenmatch_terms::Name;
use serde_json::{Value, json};

use crate::story::{Story, line_up};

/// Players `p0`, `p1` and so on join with these values of the attribute `x`.
fn with_values<'a>(queue: &'a mut Story, values: &Value) -> &'a mut Story {
    for (number, value) in values.as_array().unwrap().iter().enumerate() {
        queue.join(json!({"id": format!("p{number}"), "attributes": {"x": value}}));
    }
    queue
}

#[test]
fn each_rule_on_an_attribute_holds_until_it_is_dropped() {
    let rules = [
        ("rule = 'equal'", json!(["a", "a"]), json!(["a", "b"])),
        ("rule = 'overlap'", json!([["a", "b"], ["b"]]), json!([["a"], ["b"]])),
        ("rule = 'distinct'", json!(["a", "b"]), json!(["a", "a"])),
        ("rule = 'within', distance = 5", json!([10, 15]), json!([10, 16])),
        ("rule = 'count', value = true, min = 1", json!([true, false]), json!([false, false])),
        ("rule = 'range', min = 10", json!([10, 50]), json!([9, 50])),
    ];
    for (rule, fitting, clashing) in rules {
        let config = format!("attributes = [{{ name = 'x', {rule}, until = '45s' }}]");
        Story::under_both_policies(&config, |queue| {
            assert_eq!(with_values(queue, &fitting).times(), [0], "{rule}");
            assert_eq!(with_values(queue.at(100), &clashing).times(), [0, 145], "{rule}");
        });
    }
}

#[test]
fn a_rule_that_never_relaxes_divides_the_queue() {
    Story::under_both_policies("attributes = [{ name = 'x' }]", |queue| {
        let mut line_ups = with_values(queue, &json!(["eu", "us", "us", "eu", "kr"])).line_ups();
        line_ups.sort();
        assert_eq!(line_ups, ["p0 v p3", "p1 v p2"]);
        assert_eq!(json!(queue.match_of("p1").attributes), json!({"x": "us"}));
    });
}

#[test]
fn a_distance_widens() {
    let rule = "name = 'x', rule = 'within', distance = { start = 5, per_second = 1 }";
    let mut queue = Story::new(&format!("attributes = [{{ {rule} }}]"));
    assert_eq!(with_values(&mut queue, &json!([10, 40])).times(), [25]);
}

#[test]
fn the_match_carries_the_map_that_its_players_like_best() {
    let mut queue = Story::new("teams = 3\nattributes = [{ name = 'x', rule = 'overlap' }]");
    with_values(&mut queue, &json!([["ice", "sand", "sea"], ["sea", "sand"], ["sea", "sand"]]));
    assert_eq!(json!(queue.match_of("p0").attributes), json!({"x": "sea"}));
}

#[test]
fn an_overlap_must_be_common_to_all() {
    let mut queue = Story::new("teams = 3\nattributes = [{ name = 'x', rule = 'overlap' }]");
    with_values(&mut queue, &json!([["a", "b"], ["b", "c"], ["c", "a"]]));
    assert!(queue.line_ups().is_empty());
}

#[test]
fn a_rule_can_hold_in_each_team_by_itself() {
    let config = "team_size = 2\nattributes = [{ name = 'x', per = 'team' }]";
    Story::under_both_policies(config, |queue| {
        let line_ups = with_values(queue, &json!(["ko", "en", "en", "ko"])).line_ups();
        assert_eq!(line_ups, ["p0 p3 v p1 p2"]);
    });
}

#[test]
fn players_can_ask_for_values_in_others() {
    let cases = [("accepted", "pad".into(), json!(["pad"]), "mouse".into()), {
        ("at_least", json!(10), json!(10), json!(9))
    }];
    for (rule, own, asked, too_little) in cases {
        let config = format!("attributes = [{{ name = 'x', rule = '{rule}', asked_in = 'y' }}]");
        let mut queue = Story::eager(&config);
        queue.join(json!({"id": "A", "attributes": {"x": own, "y": asked}}));
        with_values(&mut queue, &json!([too_little])).at(9);
        assert_eq!(queue.join(json!({"id": "B", "attributes": {"x": own}})).line_ups(), ["A v B"]);
    }
}

#[test]
fn a_players_own_terms_relax_only_if_the_queue_says_so() {
    let terms = [
        ("rating_range_until", json!({"id": "A", "rating_range": {"above": 5}})),
        ("crossplay_opt_out_until", json!({"id": "A", "platform": "ps", "crossplay": false})),
    ];
    for (key, player) in terms {
        let other = json!({"id": "B", "rating": 1510, "platform": "pc"});
        assert!(Story::new("").join(player.clone()).join(other.clone()).times().is_empty());
        assert_eq!(Story::eager(&format!("{key} = '70s'")).join(player).join(other).times(), [70]);
    }
}

#[test]
fn an_avoid_list_never_relaxes() {
    Story::under_both_policies("", |queue| {
        assert!(queue.join("A:1500").join(json!({"id": "B", "avoid": ["A"]})).times().is_empty());
    });
}

#[test]
fn pools_keep_newcomers_and_smurfs_among_themselves_for_a_while() {
    let pools =
        [("newcomers_until", "games", json!(3)), ("smurfs_until", "suspected_smurf", true.into())];
    for (key, mark, value) in pools {
        let mut queue = Story::eager(&format!("pools.{key} = '50s'"));
        queue.join(json!({"id": "A", mark: value})).join("B:1500").at(10);
        queue.join(json!({"id": "C", "rating": 1700, mark: value}));
        queue.at(20).join(json!({"id": "D", mark: value}));
        assert_eq!(queue.line_ups(), ["A v C", "B v D"]);
        assert_eq!(queue.times(), [10, 70]);
    }
}

#[test]
fn a_region_can_be_given_a_cost_or_closed() {
    let states = [
        (RegionState::Open, "eu"),
        (RegionState::Cost(29.0), "eu"),
        (RegionState::Cost(31.0), "us"),
        (RegionState::Closed, "us"),
    ];
    for (state, region) in states {
        Story::under_both_policies("", |queue| {
            queue.queue.set_region(Name::literal("eu"), state);
            for id in ["A", "B"] {
                queue.join(json!({"id": id, "latency": {"eu": 20, "us": 50}}));
            }
            assert_eq!(queue.match_of("A").region.as_deref(), Some(region));
        });
    }
}

#[test]
fn tickets_wait_for_their_only_region_to_reopen() {
    Story::under_both_policies("", |queue| {
        queue.queue.set_region(Name::literal("eu"), RegionState::Closed);
        queue.join(json!({"id": "A", "region": "eu"})).join("B:1500").at(30);
        queue.queue.set_region(Name::literal("eu"), RegionState::Open);
        assert_eq!(queue.times(), [30]);
        assert_eq!(line_up(queue.match_of("A")), "A v B");
    });
}

#[test]
fn a_rule_can_reduce_a_party_to_one_value() {
    let numbers = "rule = 'within', distance = 0";
    let cases = [
        ("avg", numbers, json!([10, 30]), json!(20), json!(10)),
        ("min", numbers, json!([10, 30]), json!(10), json!(20)),
        ("max", numbers, json!([10, 30]), json!(30), json!(20)),
        ("union", "rule = 'overlap'", json!([["a"], ["b"]]), json!(["b"]), json!(["c"])),
        ("intersection", "rule = 'equal'", json!([["a", "b"], ["b", "c"]]), json!("b"), json!("a")),
        ("union", "rule = 'distinct'", json!(["a", "a"]), json!("b"), json!("a")),
    ];
    for (party, rule, own, fitting, clashing) in cases {
        let rule = format!("{{ name = 'x', {rule}, party = '{party}' }}");
        let mut queue = Story::eager(&format!("teams = 1\nteam_size = 3\nattributes = [{rule}]"));
        let player = |id, value| json!({"id": id, "attributes": {"x": value}});
        queue.join(json!([player("A", &own[0]), player("B", &own[1])]));
        queue.join(player("C", &clashing)).at(5).join(player("D", &fitting));
        assert_eq!(queue.line_ups(), ["A B D"], "{rule}");
    }
}

#[test]
fn a_player_who_takes_any_map_joins_one_who_chose() {
    let cases = [("", "any", 1), ("", "random", 0), (", wildcards = ['random']", "random", 1)];
    for (wildcards, word, matches) in cases {
        let rule = format!("{{ name = 'x', rule = 'overlap'{wildcards} }}");
        Story::under_both_policies(&format!("teams = 3\nattributes = [{rule}]"), |queue| {
            with_values(queue, &json!([[word], ["sea", word], ["ice"]])).end();
            let maps = Vec::from_iter(queue.matches.iter().map(|(_, m)| json!(m.attributes)));
            assert_eq!(maps, vec![json!({"x": "ice"}); matches], "{rule}, {word}");
        });
    }
}

/// The maps of 90 matches between players who all list the same three.
fn maps_played(ids: impl Fn(usize) -> [String; 2]) -> Vec<String> {
    let mut queue = Story::eager("attributes = [{ name = 'x', rule = 'overlap' }]");
    for round in 0..90 {
        for id in ids(round) {
            queue.join(json!({"id": id, "attributes": {"x": ["ice", "sand", "sea"]}}));
        }
        queue.end();
    }
    queue.matches.iter().map(|(_, formed)| json!(formed.attributes)["x"].to_string()).collect()
}

#[test]
fn equal_lists_give_each_map_its_share_and_nobody_the_same_one_twice_running() {
    let strangers = maps_played(|round| [format!("a{round}"), format!("b{round}")]);
    let regulars = maps_played(|_| ["a".into(), "b".into()]);
    for maps in [&strangers, &regulars] {
        for map in ["ice", "sand", "sea"] {
            assert!(maps.iter().filter(|played| played.contains(map)).count() > 15, "{maps:?}");
        }
    }
    assert!(regulars.windows(2).all(|pair| pair[0] != pair[1]), "{regulars:?}");
}
