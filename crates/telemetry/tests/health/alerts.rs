use evenmatch_telemetry::{
    AlertKind, AlertLog, AlertMonitor, AlertsConfig, Fact, Finisher, Settings, Severity,
};
use evenmatch_terms::{Span, Time};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::play::{census, finisher, formed, rated, report_of, waiter};

fn raised(facts: impl IntoIterator<Item = Fact>) -> Vec<(AlertKind, Severity)> {
    report_of(facts).alerts.iter().map(|alert| (alert.kind, alert.severity)).collect()
}

fn duels(seed: u64, games: u32, chance: f64, predicted: f64) -> impl Iterator<Item = Fact> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..games).map(move |_| {
        let won = random.random_bool(chance);
        rated(vec![
            Finisher { predicted, ..finisher(1, 0, 1900.0, won) },
            Finisher { predicted: 1.0 - predicted, ..finisher(2, 1, 1700.0, !won) },
        ])
    })
}

fn placements(seed: u64, players: u64, chance: f64) -> Vec<Fact> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let games = (0..players).flat_map(|id| (0..=10).map(move |game| (id, game == 0)));
    let play =
        |(id, placed)| Finisher { placed, ..finisher(id, 0, 1500.0, random.random_bool(chance)) };
    games.map(play).map(|player| rated(vec![player])).collect()
}

fn waits(at: Time, count: u64, secs: i64) -> impl Iterator<Item = Fact> {
    (0..count).map(move |id| Fact::Formed(formed(at, vec![waiter(id, 1500.0, secs)])))
}

#[test]
fn a_winning_band_is_a_warning_unless_the_ratings_foresaw_it() {
    assert_eq!(raised(duels(1, 5000, 0.6, 0.5)), [(AlertKind::BandWinRate, Severity::Warning)]);
    assert_eq!(raised(duels(1, 5000, 0.6, 0.6)), [(AlertKind::BandWinRate, Severity::Notice)]);
}

#[test]
fn luck_raises_nothing_at_the_smallest_samples_that_are_judged() {
    for seed in 0..100 {
        assert_eq!(raised(duels(seed, 500, 0.5, 0.5)), [], "seed {seed}");
        assert_eq!(raised(placements(seed, 100, 0.5)), [], "seed {seed}");
    }
}

#[test]
fn teammates_who_win_together_are_not_separate_evidence() {
    let games =
        (0..100).map(|game| rated((0..5).map(|id| finisher(id, 0, 1900.0, game < 60)).collect()));
    assert_eq!(raised(games), []);
}

#[test]
fn long_waits_need_enough_players() {
    assert_eq!(raised(waits(Time::ZERO, 99, 121)), []);
    assert_eq!(raised(waits(Time::ZERO, 100, 120)), []);
    assert_eq!(raised(waits(Time::ZERO, 100, 121)), [(AlertKind::Wait, Severity::Warning)]);
    assert_eq!(raised(waits(Time::ZERO, 11, 200).chain(waits(Time::ZERO, 89, 5))), []);
}

#[test]
fn the_top_tiers_are_judged_from_week_eight() {
    let judge = |day, players, masters| raised([Fact::Census(census(day, players, masters))]);
    assert_eq!(judge(50, 10_000, 750), [(AlertKind::TopTiers, Severity::Warning)]);
    assert_eq!(judge(49, 10_000, 750), []);
    assert_eq!(judge(50, 10_000, 740), []);
    assert_eq!(judge(50, 200, 16), []);
}

#[test]
fn players_who_were_placed_too_high_are_named_with_a_setting() {
    let alert = report_of(placements(1, 500, 0.35)).alerts.remove(0);
    assert_eq!((alert.kind, &*alert.settings[0]), (AlertKind::Placement, "ladders.duel.placement"));
}

#[test]
fn an_alert_goes_out_once_and_clears_when_its_window_has_passed() {
    let mut monitor = AlertMonitor::new(Settings::default());
    let now = Time::ZERO + Span::from_secs(3599);
    waits(now, 200, 200).for_each(|fact| monitor.record(&fact));
    let alert = monitor.active(now).remove(0);
    let mut log = AlertLog::default();
    let mut sent_after = |hours| {
        log.update(now + Span::from_hours(hours), vec![alert.clone()], Span::from_days(1)).len()
    };
    assert_eq!([0, 1, 23, 24, 25].map(&mut sent_after), [1, 0, 0, 1, 0]);
    assert_eq!(monitor.active(now + Span::from_hours(1)), [alert]);
    assert_eq!(monitor.active(now + Span::from_hours(2)), []);
}

#[test]
fn an_alert_that_is_switched_off_stays_silent() {
    let mut config = AlertsConfig::default();
    config.wait.enabled = false;
    let mut monitor = AlertMonitor::new(Settings { alerts: config, ..Settings::default() });
    waits(Time::ZERO, 200, 200).for_each(|fact| monitor.record(&fact));
    assert_eq!(monitor.active(Time::ZERO), []);
}

#[test]
fn a_percentage_in_place_of_a_share_is_refused() {
    let mut config = AlertsConfig::default();
    assert_eq!(config.check(), []);
    config.band_win_rate.win_rate = 55.0;
    let fault = config.check().remove(0).to_string();
    assert_eq!(fault, "band_win_rate.win_rate: must be between 0.5 and 1 (the default is 0.55)");
}
