//! Each default alert fires on a planted fault, and is silent without it.

use evenmatch_config::Config;
use evenmatch_telemetry::{AlertKind, Severity};

use crate::scenario;

const DUEL: &str = "[queues.q]\ntick = '5s'\nlimits = { spread = 400 }\n";
/// Everyone plays often and in the same hours, so that a small population fills the queue.
const KEEN: &str = "habits = { days_per_week = 7, games_per_day = 4, peak_to_trough = 2 }\n";

fn raised(config: &str, population: &str) -> Vec<(AlertKind, Severity)> {
    let alerts = scenario(config, population, 1).run(&|_| {}).report.alerts;
    alerts.iter().flat_map(|alert| &alert.settings).for_each(|path| assert_is_a_setting(path));
    let mut kinds: Vec<_> = alerts.iter().map(|alert| (alert.kind, alert.severity)).collect();
    kinds.dedup();
    kinds
}

/// A key that exists refuses this value for its type, and any other is refused as unknown.
fn assert_is_a_setting(path: &str) {
    let error = Config::parse(&format!("{path} = true"), "test").unwrap_err().to_string();
    assert!(!error.contains("unknown"), "{error}");
}

#[test]
#[should_panic(expected = "unknown")]
fn a_misspelt_setting_would_be_noticed() {
    assert_is_a_setting("ladders.q.seasons");
}

#[test]
fn a_healthy_season_raises_nothing_though_every_alert_has_its_samples() {
    let population = "players = 5000\ndays = 50\nhabits = { days_per_week = 3, games_per_day = 2 }";
    let report = scenario(DUEL, population, 1).run(&|_| {}).report;
    assert_eq!(report.alerts, []);
    assert!(report.queues[0].by_band.iter().all(|band| band.figures.wins.unwrap().games > 500));
    assert_eq!(report.ladders[0].week, Some(8));
    assert!(report.ladders[0].after_placement.as_ref().unwrap().players > 100);
}

#[test]
fn ratings_that_move_too_slowly_let_a_band_win() {
    let config = "
        queues.q = { tick = '5s', policy = 'eager' }
        ladders.q = { model = 'elo', rating.elo = { k = 2 } }";
    let population = format!("{KEEN}players = 500\ndays = 10\nskill.rated = 0");
    assert!(raised(config, &population).contains(&(AlertKind::BandWinRate, Severity::Warning)));
}

#[test]
fn a_band_that_wins_only_for_want_of_equals_is_a_notice() {
    let config = "queues.q = { tick = '5s', policy = 'eager' }";
    let population = format!("{KEEN}players = 1000\ndays = 5");
    assert_eq!(raised(config, &population), [(AlertKind::BandWinRate, Severity::Notice)]);
}

#[test]
fn a_window_that_is_too_tight_makes_players_wait() {
    let population = format!("{KEEN}players = 3000\ndays = 1");
    let tight = DUEL.replace("spread = 400", "spread = 10");
    assert_eq!(raised(&tight, &population), [(AlertKind::Wait, Severity::Warning)]);
    assert!(!raised(DUEL, &population).contains(&(AlertKind::Wait, Severity::Warning)));
}

#[test]
fn inflation_overfills_the_top_tiers_by_week_eight() {
    // Weak newcomers hand over points and leave, while the cuts stay where they were.
    let config =
        format!("{DUEL}[ladders.q]\nmodel = 'elo'\nrating.elo.k = 48\nseason.length = '8w'");
    let population = "
        players = 600
        days = 57
        habits = { days_per_week = 5, games_per_day = 3 }
        newcomers = { per_week = 0.25, handicap = 600, half_life_games = 1000 }";
    assert!(raised(&config, population).contains(&(AlertKind::TopTiers, Severity::Warning)));
}

#[test]
fn newcomers_who_start_too_high_lose_after_placement() {
    let config =
        format!("{DUEL}[ladders.q]\nmodel = 'elo'\nrating.elo = {{ k = 16, start = 2000 }}");
    let population = format!("{KEEN}players = 2000\ndays = 8\nnewcomers.per_week = 0.15");
    assert!(raised(&config, &population).contains(&(AlertKind::Placement, Severity::Warning)));
}
