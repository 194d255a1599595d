//! Inputs that once passed a limit, or missed a legal match.

use serde_json::json;

use crate::story::{Story, line_up};

#[test]
fn placement_brings_the_widening_forward_but_never_passes_its_cap() {
    let widening = "{ start = 100, per_second = 1, max = 300 }";
    let cases: [(&str, i32, &[i64]); 4] =
        [("100", 1890, &[]), ("400", 2250, &[]), (widening, 1800, &[0]), (widening, 1801, &[])];
    for (limit, rating, times) in cases {
        let mut queue = Story::eager(&format!("limits.spread = {limit}"));
        queue.join(json!({"id": "new", "deviation": 300, "games": 0, "extra_window": 400}));
        queue.join(json!({"id": "veteran", "rating": rating, "deviation": 50, "games": 500}));
        assert_eq!(queue.times(), times, "{rating} under {limit}");
    }
}

#[test]
fn a_bot_is_within_a_players_own_range() {
    let ash = json!({"id": "ash", "rating": 1500, "rating_range": {"below": 100, "above": 100}});
    let strong_bots = "bots = { after = '10s', min_rating = 1800 }";
    Story::under_both_policies(strong_bots, |queue| {
        assert!(queue.join(ash.clone()).times().is_empty());
    });
    Story::under_both_policies(&format!("{strong_bots}\nrating_range_until = '40s'"), |queue| {
        assert_eq!(queue.join(ash.clone()).times(), [40]);
    });
    // Levelling the teams would take a bot of 1700.
    let mut queue = Story::new("team_size = 2\nbots.after = '5s'");
    assert_eq!(queue.join("A:1600 B:1600").join(ash).seat_of("bot-1").rating, 1600.0);
}

#[test]
fn a_bot_is_within_the_limit_on_spread() {
    let mut queue = Story::new("limits.spread = 100\nbots = { after = '10s', min_rating = 1800 }");
    assert!(queue.join("A:1500").times().is_empty());
    let mut queue = Story::new("team_size = 2\nlimits.spread = 150\nbots.after = '5s'");
    assert_eq!(queue.join("A:1600 B:1600").join("C:1500").seat_of("bot-1").rating, 1650.0);
}

#[test]
fn a_stored_opponent_is_within_a_players_own_range() {
    for (stored, matches) in [("S:1601", 0), ("S:1600", 1)] {
        Story::under_both_policies("asynchronous = {}", |queue| {
            queue.queue.store_opponent(crate::story::ticket(stored)).unwrap();
            queue.join(json!({"id": "ash", "rating": 1500, "rating_range": {"above": 100}}));
            assert_eq!(queue.times().len(), matches);
        });
    }
}

#[test]
fn limits_bind_the_ratings_themselves_under_the_conservative_estimate() {
    for limit in ["spread", "team_gap"] {
        for (rating, matches) in [(1500, 1), (1900, 1), (1901, 0), (1099, 0)] {
            let config = format!("estimate = 'conservative'\nlimits.{limit} = 400");
            Story::under_both_policies(&config, |queue| {
                queue.join(json!({"id": "new", "rating": 1500, "deviation": 300, "games": 0}));
                queue.join(json!({"id": "regular", "rating": rating, "deviation": 60}));
                assert_eq!(queue.times().len(), matches, "{limit}, {rating}");
            });
        }
    }
}

#[test]
fn the_one_split_that_an_avoid_list_leaves_is_found() {
    for (size, avoider) in [(8, 0), (8, 7), (30, 0)] {
        Story::under_both_policies(&format!("team_size = {size}"), |queue| {
            let avoided = Vec::from_iter((size..2 * size).map(|number| format!("p{number}")));
            for number in 0..2 * size {
                let avoided = if number == avoider { &avoided[..] } else { &[] };
                let (id, rating) = (format!("p{number}"), 1000 + 60 * number);
                queue.join(json!({"id": id, "rating": rating, "avoid_as_teammate": avoided}));
            }
            let formed = queue.match_of("p0");
            assert_eq!(formed.measures.team_gap, f64::from(60 * size), "{}", line_up(formed));
        });
    }
}

#[test]
fn large_teams_are_found_when_each_must_share_a_language() {
    let config = "team_size = 20\nattributes = [{ name = 'language', per = 'team' }]";
    Story::under_both_policies(config, |queue| {
        for number in 0..40 {
            let attributes = json!({"language": if number < 20 { "ko" } else { "en" }});
            queue.join(
                json!({"id": format!("p{number}"), "rating": number, "attributes": attributes}),
            );
        }
        assert_eq!(queue.match_of("p0").measures.team_gap, 20.0);
    });
}
