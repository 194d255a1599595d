//! Each measure's limit forbids a match, and its cost steers one.

use serde_json::json;

use crate::story::{Story, line_up};

/// Holds nothing back at 30 s, and until then holds a measure to `max`.
fn until_30s(measure: &str, max: f64, then: f64) -> String {
    format!(
        "limits.{measure} = [{{ after = '0s', max = {max} }}, {{ after = '30s', max = {then} }}]"
    )
}

#[test]
fn a_limit_is_constant_or_linear_with_a_cap_or_in_steps() {
    let steps = "[{ after = '0s', max = 50 }, { after = '10s', max = 100 },
        { after = '30s', max = 200 }, { after = '60s', max = 300 }, { after = '120s', max = 400 }]";
    let line = "{ start = 50, per_second = 5, max = 200 }";
    let cases: [(&str, i32, &[i64]); 8] = [
        ("100", 100, &[0]),
        ("100", 101, &[]),
        (line, 200, &[30]),
        (line, 201, &[]),
        (steps, 50, &[0]),
        (steps, 101, &[30]),
        (steps, 400, &[120]),
        (steps, 401, &[]),
    ];
    for (limit, apart, times) in cases {
        let mut queue = Story::eager(&format!("limits.spread = {limit}"));
        assert_eq!(queue.join("A:1500").join(format!("B:{}", 1500 + apart)).times(), times);
    }
}

#[test]
fn each_limit_holds_a_match_back_until_it_widens() {
    let lanes = "roles = { mid = 1, top = 1 }";
    let cases: [(&str, f64, f64, &str, &[&str]); 7] = [
        ("team_gap", 49.0, 50.0, "", &["A:1600", "B:1500", "C:1500", "D:1500"]),
        ("team_distance", 24.0, 25.0, "", &["A:1600", "B:1500", "C:1500", "D:1500"]),
        ("win_chance", 0.55, 0.6, "", &["A:1600", "B:1500", "C:1500", "D:1500"]),
        ("variance_gap", 199.0, 200.0, "", &["A:1700 B:1300", "C:1500", "D:1500"]),
        ("party_mismatch", 0.0, 1.0, "", &["A:1500 B:1500", "C:1500", "D:1500"]),
        ("role_gap", 99.0, 100.0, lanes, &["A:1600:mid", "B:1500:top", "C:1500:mid", "D:1600:top"]),
        ("off_role", 0.0, 1.0, lanes, &["A:1:mid", "B:1:top", "C:1:mid", "D:1:mid/top"]),
    ];
    for (measure, max, then, shape, tickets) in cases {
        let limit = until_30s(measure, max, then);
        let mut queue = Story::eager(&format!("team_size = 2\n{shape}\n{limit}"));
        let queue = tickets.iter().fold(&mut queue, |queue, ticket| queue.join(*ticket));
        assert_eq!(queue.times(), [30], "{measure}");
        let measured = json!(queue.match_of("A").measures)[measure].as_f64().unwrap();
        assert!(max < measured && measured <= then, "{measure} is {measured}");
    }
}

#[test]
fn the_limit_on_latency_widens() {
    let mut queue = Story::eager(&until_30s("latency", 60.0, 120.0));
    queue.join(json!({"id": "A", "latency": {"eu": 20, "us": 130}}));
    queue.join(json!({"id": "B", "latency": {"eu": 110, "us": 10}}));
    assert_eq!(queue.times(), [30]);
    assert_eq!(queue.match_of("A").measures.latency, 110.0);
}

#[test]
fn a_cost_chooses_between_legal_splits() {
    // The even split has the two extremes on one team.
    for (cost, expected) in [
        ("team_gap", "A D v B C"),
        ("team_distance", "A D v B C"),
        ("win_chance", "A D v B C"),
        ("variance_gap", "A C v B D"),
    ] {
        let mut queue = Story::eager(&format!("team_size = 2\ncosts.{cost} = 5"));
        assert_eq!(queue.solos("A:2000 B:1550 C:1450 D:1000").line_ups(), [expected], "{cost}");
    }
}

#[test]
fn a_cost_on_role_gap_moves_players_to_face_their_equals() {
    let config =
        "team_size = 2\nroles = { mid = 1, top = 1 }\ncosts = { role_gap = 1, off_role = 9 }";
    let mut queue = Story::eager(config);
    queue.solos("A:2000:mid B:2000:top/mid C:1000:mid/top D:1000:top");
    assert_eq!(queue.role_of("B"), "mid");
    assert_eq!(queue.match_of("A").measures.role_gap, 0.0);
}

#[test]
fn a_cost_on_party_mismatch_sets_party_against_party() {
    for (cost, expected) in [(0, "A B v C D"), (100, "A B v E F")] {
        let costs = format!("costs = {{ spread = 1, party_mismatch = {cost} }}");
        let mut queue = Story::eager(&format!("team_size = 2\n{costs}"));
        queue.join("A:1500 B:1500").at(1).solos("C:1500 D:1500").join("E:1550 F:1550");
        assert_eq!(line_up(queue.match_of("A")), expected);
    }
}

#[test]
fn a_cost_on_latency_prefers_a_neighbour_to_an_equal() {
    for (cost, expected) in [(0, "A v B"), (1, "A v C")] {
        let mut queue = Story::eager(&format!("costs = {{ spread = 1, latency = {cost} }}"));
        queue.join(json!({"id": "A", "rating": 1500, "latency": {"eu": 10}})).at(1);
        queue.join(json!({"id": "B", "rating": 1500, "latency": {"eu": 120}}));
        queue.join(json!({"id": "C", "rating": 1520, "latency": {"eu": 10}}));
        assert_eq!(line_up(queue.match_of("A")), expected);
    }
}

#[test]
fn a_cost_on_rematches_prefers_a_stranger() {
    for (cost, expected) in [(0, "A v B"), (50, "A v C")] {
        let mut queue = Story::eager(&format!("costs = {{ spread = 1, rematch = {cost} }}"));
        queue.solos("A:1500 B:1500").end().join("A:1500").at(5).solos("B:1500 C:1520");
        assert_eq!(line_up(queue.match_of("A")), expected);
    }
}

#[test]
fn a_rematch_can_count_only_opponents_or_only_teammates() {
    for (with, second_at) in [("opponents", 1), ("teammates", 60), ("anyone", 60)] {
        let rematch = format!("rematch = {{ within = '60s', with = '{with}' }}");
        let mut queue = Story::eager(&format!("team_size = 2\nlimits.rematch = 0\n{rematch}"));
        queue.join("C:1500 D:1500").solos("A:1500 B:1500").end();
        assert_eq!(queue.solos("A:1500 B:1500 E:1500 F:1500").times(), [0, second_at]);
    }
}
