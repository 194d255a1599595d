//! Ratings as the matcher sees them.

use evenmatch_matcher::{Queue, WinChance};
use serde_json::json;

use crate::story::{Story, line_up, rules, second, ticket};

#[test]
fn a_player_is_rated_in_the_role_that_they_play() {
    let mut queue = Story::eager("teams = 1\nteam_size = 2\nroles = { tank = 1, healer = 1 }");
    queue.join(json!({"id": "A", "rating": 1500, "role_ratings": {"tank": 1900, "healer": 1200}}));
    assert_eq!(queue.join("B:1500:tank").seat_of("A").rating, 1200.0);
    assert_eq!(queue.match_of("A").measures.spread, 300.0);
}

#[test]
fn roles_are_weighted_in_the_team_mean() {
    let config = "teams = 1\nteam_size = 2\nroles = { mid = 1, top = 1 }\nrole_weights.mid = 3";
    let mut queue = Story::eager(config);
    assert_eq!(queue.solos("A:1800:mid B:1400:top").match_of("A").teams[0].rating, 1700.0);
}

#[test]
fn a_party_bonus_counts_once_in_the_match_and_in_its_win_chance() {
    let mut queue = Story::eager("team_size = 2\nparty_bonus.2 = 60\nlimits.team_gap = 0");
    queue.join("A:1500 B:1500").solos("C:1500 D:1500 E:1560 F:1560");
    let formed = queue.match_of("A");
    assert_eq!(line_up(formed), "A B v E F");
    assert!(formed.seats().all(|seat| seat.rating == 1560.0));
    assert_eq!(formed.win_chance, Some(0.5));
}

#[test]
fn a_party_is_pulled_toward_its_best_player() {
    let mut queue = Story::eager("teams = 1\nteam_size = 2\nparty_pull = 0.25");
    assert_eq!(queue.join("A:2000 B:1200").seat_of("B").rating, 1400.0);
    assert_eq!(queue.seat_of("A").rating, 2000.0);
}

#[test]
fn an_uncertain_rating_has_a_wider_window() {
    for (deviation, matches) in [(49, 0), (50, 1)] {
        Story::under_both_policies("limits.spread = 100\nuncertainty_window = 2", |queue| {
            queue.join(json!({"id": "A", "rating": 1500, "deviation": deviation})).join("B:1700");
            assert_eq!(queue.line_ups().len(), matches);
        });
    }
}

#[test]
fn the_conservative_estimate_starts_a_newcomer_lower() {
    for (estimate, expected) in [("mean", "A v B"), ("conservative", "A v C")] {
        let mut queue = Story::eager(&format!("estimate = '{estimate}'"));
        queue.join(json!({"id": "A", "rating": 1500, "deviation": 200})).at(1);
        assert_eq!(line_up(queue.solos("B:1500 C:1100").match_of("A")), expected);
    }
}

#[test]
fn the_win_chance_is_the_callers_own() {
    let chance = WinChance::new(|team, other| 0.5 + (team.mean - other.mean) / 1000.0);
    let mut queue = Queue::new(rules("policy = 'eager'"), chance);
    for player in ["A:1750", "B:1500"] {
        queue.join(ticket(player), second(0)).unwrap();
    }
    assert_eq!(queue.tick(second(0)).matches[0].measures.win_chance, 0.75);
}

#[test]
fn neither_side_always_gets_the_stronger_player() {
    let mut queue = Story::eager("");
    for _ in 0..200 {
        queue.solos("A:1600 B:1500").end();
    }
    let first = queue.matches.iter().filter(|(_, formed)| formed.teams[0].players[0].id == "A");
    assert!((70..130).contains(&first.count()));
}

#[test]
fn a_player_without_a_rating_gets_the_queues_default() {
    let mut queue = Story::eager("default_rating = 1200\nlimits.spread = 0");
    assert_eq!(queue.join(json!({"id": "A"})).solos("B:1500 C:1200").line_ups(), ["A v C"]);
}
