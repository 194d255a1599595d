//! Each default alert fires on a planted fault, and is silent without it.

use evenmatch_config::Config;
use evenmatch_telemetry::{AlertKind, Severity, Slice};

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
fn a_healthy_queue_raises_nothing_though_it_has_the_samples() {
    let config = "queues.q = { tick = '10s', policy = 'eager', limits.spread = 80 }";
    let population = format!("{KEEN}players = 3500\ndays = 5\nnewcomers.per_week = 0.25");
    let report = scenario(config, &population, 1).run(&|_| {}).report;
    assert_eq!(report.alerts, []);
    let games = |band: &Slice| band.figures.wins.map_or(0, |wins| wins.games);
    assert!(report.queues[0].by_band.iter().filter(|band| games(band) > 500).count() >= 7);
    assert!(report.ladders[0].after_placement.as_ref().unwrap().players > 100);
}

#[test]
fn ratings_that_move_too_slowly_let_a_band_win() {
    let config = "queues.q = { tick = '10s', policy = 'eager' }";
    let slow = format!("{config}\nladders.q = {{ model = 'elo', rating.elo.k = 8 }}");
    let population = format!("{KEEN}players = 500\ndays = 16\nskill.rated = 0\nchurn.cut = 0");
    assert!(raised(&slow, &population).contains(&(AlertKind::BandWinRate, Severity::Warning)));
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
    // Each newcomer brings in points that they have not earned, while the cuts stay where they were.
    let population = "
        players = 400
        days = 57
        churn.cut = 0
        habits.games_per_day = 2
        newcomers.per_week = 0.15";
    let config = |start| {
        format!(
            "queues.q = {{ tick = '30s', policy = 'eager' }}
            ladders.q = {{ model = 'elo', rating.elo = {{ k = 64, start = {start} }}, placement.highest = 'Grandmaster', season.length = '8w' }}"
        )
    };
    let overfull = (AlertKind::TopTiers, Severity::Warning);
    assert!(raised(&config(2800), population).contains(&overfull));
    assert!(!raised(&config(1500), population).contains(&overfull));
}

#[test]
fn newcomers_who_start_too_high_lose_after_placement() {
    let config = "
        queues.q = { tick = '10s', policy = 'eager', limits.spread = 400 }
        ladders.q = { model = 'elo', rating.elo = { k = 16, start = 2000 } }";
    let population =
        format!("{KEEN}players = 1000\ndays = 10\nnewcomers.per_week = 0.3\nchurn.cut = 0");
    assert!(raised(config, &population).contains(&(AlertKind::Placement, Severity::Warning)));
}
