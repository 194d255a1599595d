//! What a match says of itself, and what a waiting ticket is told.

use std::collections::HashMap;

use evenmatch_matcher::{Forecast, Obstacle, Rules};
use evenmatch_terms::Span;
use serde_json::{Value, json};

use crate::population::{Arrivals, arrivals, benchmark_queues, replay};
use crate::story::{Story, second, ticket};

#[test]
fn quality_falls_with_the_team_gap_on_a_scale_of_its_own() {
    for (config, other, quality) in
        [("", "B:1600", 0.75), ("quality_scale = 200", "B:1600", 0.5), ("", "B:2000", 0.0)]
    {
        let mut queue = Story::eager(config);
        let formed = queue.join("A:1500").join(other).match_of("A");
        assert_eq!((formed.quality, formed.expected_quality), (quality, quality));
        let stronger = formed.teams.iter().find(|team| team.rating > 1500.0).unwrap();
        assert!(stronger.win_chance.unwrap() > 0.6);
        assert_eq!(formed.win_chance, formed.teams[0].win_chance);
    }
}

#[test]
fn expected_quality_allows_for_uncertainty() {
    let mut queue = Story::eager("");
    queue.join(json!({"id": "A", "deviation": 30})).join(json!({"id": "B", "deviation": 40}));
    let formed = queue.match_of("A");
    let mean_gap = 50.0 * (2.0 / std::f64::consts::PI).sqrt();
    assert_eq!(formed.quality, 1.0);
    assert!((formed.expected_quality - (1.0 - mean_gap / 400.0)).abs() < 1e-9);
}

#[test]
fn a_ticket_is_told_what_holds_it_back() {
    let mode = "attributes = [{ name = 'mode', default = 'ctf' }]";
    let cases: [(&str, Value, Obstacle); 9] = [
        ("teams = 3", "B:1500".into(), Obstacle::TooFewPlayers),
        ("", json!({"id": "B", "region": "us"}), Obstacle::Region),
        (mode, json!({"id": "B", "attributes": {"mode": "koth"}}), Obstacle::Attributes),
        ("pools.newcomers_until = '9s'", json!({"id": "B", "games": 0}), Obstacle::Pool),
        ("", json!({"id": "B", "avoid": ["A"]}), Obstacle::Preferences),
        ("limits.spread = 50", "B:1551".into(), Obstacle::Rating),
        ("policy = 'eager'\nlimits.win_chance = 0.51", "B:1600".into(), Obstacle::Balance),
        ("limits.win_chance = 0.51", "B:1600".into(), Obstacle::Balance),
        ("", "B:1900".into(), Obstacle::BetterMatch),
    ];
    for (config, other, obstacle) in cases {
        let mut queue = Story::new(config);
        queue.join(json!({"id": "A", "region": "eu"})).join(other).at(2);
        assert_eq!(queue.outlook("A").held_back_by, obstacle, "{config}");
    }
    let mut queue = Story::new("teams = 1\nteam_size = 2\nroles = { tank = 1, damage = 1 }");
    let outlook = queue.solos("A:1500:damage B:1500:damage").at(2).outlook("A");
    assert_eq!(outlook.detail, "too few players for tank");
}

#[test]
fn a_forecast_survives_being_stored() {
    let mut queue = Story::new("");
    for number in 0..61 {
        queue.at(number).join(format!("p{number}:{}", 1400 + number * 37 % 200));
    }
    let (forecast, rules) = (queue.queue.forecast(second(60)), queue.queue.rules());
    let stored: Forecast = serde_json::from_value(json!(forecast)).unwrap();
    let outlook = |forecast: &Forecast| forecast.outlook(rules, &ticket("A:1500"), Span::ZERO);
    assert!(outlook(&forecast).estimated_wait.is_some());
    assert_eq!(outlook(&stored), outlook(&forecast));
}

/// Each ticket's estimate on arrival, and its real wait.
fn estimates_and_waits(rules: &Rules, arrivals: &Arrivals) -> Vec<(f64, f64)> {
    let (mut estimates, mut pairs) = (HashMap::new(), Vec::new());
    for step in replay(rules, arrivals).with_estimates() {
        estimates.extend(step.estimates);
        for seat in step.tick.matches.iter().flat_map(|formed| formed.seats()) {
            pairs.extend(estimates.remove(seat.ticket.as_ref().unwrap()).map(|e| (e, seat.wait)));
        }
    }
    pairs
}

#[test]
fn the_median_estimate_is_near_the_median_wait_both_for_short_waits_and_long() {
    let median = |numbers: &mut Vec<f64>| {
        numbers.sort_by(f64::total_cmp);
        numbers[numbers.len() / 2]
    };
    for (name, rules) in benchmark_queues(|_| ()) {
        let mut pairs = estimates_and_waits(&rules, &arrivals(&rules, 2500, 3.0));
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (short, long) = pairs.split_at(pairs.len() / 2);
        // Sorting by estimate gathers the overestimates in one half, and so tilts each.
        for (part, most_off) in [(&pairs[..], 0.3), (short, 0.4), (long, 0.4)] {
            let (mut estimates, mut waits) = part.iter().copied().unzip();
            let ratio = median(&mut estimates) / median(&mut waits);
            assert!((ratio - 1.0).abs() < most_off, "{name}: {ratio}");
        }
    }
}
