//! Bursts. Work is counted in the queue's own steps, so no test is timed.

use evenmatch_matcher::{Player, Rules};
use evenmatch_terms::{Name, Time};
use serde_json::{Value, json};

use crate::population::{arrivals, benchmark_queues, matches, replay};
use crate::story::{Story, line_up};

/// The share of players seated and the steps taken, when so many tickets arrive at once.
fn burst(rules: &Rules, tickets: u64, adjust: impl Fn(&mut Player)) -> (f64, u64) {
    let mut arrivals = arrivals(rules, tickets, 1.0);
    let mut players = 0;
    for (at, ticket) in &mut arrivals {
        *at = Time::ZERO;
        ticket.players.iter_mut().for_each(&adjust);
        players += ticket.players.len();
    }
    let mut replay = replay(rules, &arrivals);
    let seated: usize = matches(&mut replay).iter().map(|(_, m)| m.seats().count()).sum();
    (seated as f64 / players as f64, replay.queue().steps())
}

#[test]
fn a_burst_is_seated_with_bounded_work_for_each_ticket_even_if_all_ratings_are_equal() {
    for (name, rules) in benchmark_queues(|_| ()) {
        for same in [None, Some(1500.0)] {
            let (seated, steps) =
                burst(&rules, 8000, |player| player.rating = same.or(player.rating));
            assert!(seated > 0.95, "{name}: {seated}");
            assert!(steps < 8000 * 1500, "{name}: {steps}");
        }
    }
}

#[test]
fn a_crowd_that_lacks_a_role_costs_no_search() {
    let (_, dungeon) = &benchmark_queues(|_| ())[1];
    let damage = |player: &mut Player| player.roles = vec![Name::literal("damage")];
    assert_eq!(burst(dungeon, 8000, damage), (0.0, 0));
}

/// How long a pair 20 points apart waits, when it comes `later` than so many tickets like `other`.
fn wait_among(config: &str, others: u32, later: i64, other: impl Fn(u32) -> Value) -> (i64, u64) {
    let mut queue = Story::new(config);
    for number in 0..others {
        let mut player = other(number);
        player["id"] = format!("p{number}").into();
        player["rating"] = (1450.01 + f64::from(number) / 30.0).into();
        queue.join(player);
    }
    queue.at(later);
    for (id, rating) in [("A", 1490), ("B", 1510)] {
        queue.join(json!({"id": id, "rating": rating, "region": "eu"}));
    }
    queue.at(later + 30);
    assert_eq!(
        Vec::from_iter(queue.matches.iter().map(|(_, m)| line_up(m))),
        ["A v B"],
        "{config}"
    );
    (queue.matches[0].0 - later, queue.queue.steps())
}

#[test]
fn tickets_that_can_meet_no_one_delay_nobody() {
    let rule = |rule: &str| format!("attributes = [{{ name = 'x', {rule} }}]");
    type Fields = fn(u32) -> Value;
    let hopeless: [(String, Fields); 5] = [
        (String::new(), |number| json!({"region": format!("r{number}")})),
        (String::new(), |number| json!({"platform": format!("x{number}"), "crossplay": false})),
        (String::new(), |_| json!({"rating_range": {"below": 0, "above": 0}})),
        (
            rule("rule = 'overlap', default = 'a'"),
            |n| json!({"attributes": {"x": format!("m{n}")}}),
        ),
        (
            rule("rule = 'within', distance = 1, default = 0"),
            |n| json!({"attributes": {"x": 9 * n + 9}}),
        ),
    ];
    for (config, other) in hopeless {
        for later in [0, 20] {
            let (alone, _) = wait_among(&config, 0, later, other);
            let (crowded, steps) = wait_among(&config, 1000, later, other);
            assert!(crowded <= alone + 1, "{}: {crowded} s against {alone} s", other(0));
            assert!(steps < 200_000, "{}: {steps}", other(0));
        }
    }
}

#[test]
fn a_ticket_that_could_meet_no_one_is_matched_once_it_can() {
    Story::under_both_policies("teams = 3", |queue| {
        let join = |queue: &mut Story, id: String, region: u32| {
            queue.join(json!({"id": id, "region": format!("r{region}")}));
        };
        (0..100).for_each(|region| join(queue, format!("a{region}"), region));
        (0..100).for_each(|region| join(queue.at(10), format!("b{region}"), region));
        (0..50).for_each(|region| join(queue.at(20), format!("c{region}"), region));
        assert_eq!(queue.times(), [20; 50]);
        assert_eq!(queue.expired.len(), 100);
    });
}

#[test]
fn long_lists_count_toward_a_ticks_bounded_work() {
    let steps = [0, 97].map(|padding| {
        let mut queue =
            Story::new("team_size = 5\nattributes = [{ name = 'x', rule = 'overlap' }]");
        for number in 0..27 {
            let shared = (0..3).filter(|map| *map != number % 3).map(|map| format!("m{map}"));
            let maps = Vec::from_iter(shared.chain((0..padding).map(|n| format!("{number}-{n}"))));
            queue.join(json!({"id": format!("p{number}"), "attributes": {"x": maps}}));
        }
        queue.at(1).queue.steps()
    });
    assert!(steps[0] < steps[1] && steps[1] < 400_000, "{steps:?}");
}
