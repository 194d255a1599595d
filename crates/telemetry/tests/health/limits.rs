//! A queue's limit and its pools, against the players that it has.

use evenmatch_telemetry::view::Language;
use evenmatch_telemetry::{
    Fact, Fit, Formed, Health, Period, QueueReport, Settings, SpreadLimit, Waiter,
};
use evenmatch_terms::{Name, Time};

use crate::play::{DUEL, formed, report_of, waiter};

/// A duel queue whose ratings have this standard deviation, and are each off by `deviation`.
fn queue(spread: f64, deviation: f64, limit: f64) -> QueueReport {
    let mut health = Health::default();
    for id in 0..200 {
        let rating = if id % 2 == 0 { 1500.0 + spread } else { 1500.0 - spread };
        let player = Waiter { deviation, ..waiter(id, rating, 1) };
        health.record(&Fact::Formed(formed(Time::ZERO, vec![player])));
    }
    let spread_limits = [(DUEL, SpreadLimit { start: limit, max: limit, match_size: 2 })].into();
    let settings = Settings { spread_limits, ..Settings::default() };
    health.report(&settings, Period::default()).queues.remove(0)
}

#[test]
fn a_limit_is_judged_against_the_spread_of_the_ratings() {
    let verdict = |spread, limit| queue(spread, 60.0, limit).limit_fit.unwrap().verdict;
    assert_eq!(verdict(300.0, 400.0), Fit::Suits);
    assert_eq!(verdict(126.0, 400.0), Fit::TooLoose);
    assert_eq!(verdict(373.0, 150.0), Fit::TooTight);
    let advice = |spread| queue(spread, 60.0, 400.0).limit_advice_in(Language::English);
    assert!(advice(126.0).unwrap().ends_with("queues.duel.limits.spread between 67 and 335."));
    assert_eq!(advice(300.0), None);
}

#[test]
fn a_limit_is_not_judged_before_the_ratings_have_spread_out() {
    assert_eq!(queue(50.0, 300.0, 400.0).limit_fit, None);
}

#[test]
fn a_players_pool_holds_only_their_own_region() {
    let game = |id| {
        let region = Some(Name::literal(if id < 30 { "sydney" } else { "tokyo" }));
        Fact::Formed(Formed { region, ..formed(Time::ZERO, vec![waiter(id, 1500.0, 1)]) })
    };
    let pool = report_of((0..531).map(game)).queues.remove(0).pool.unwrap();
    assert_eq!(pool.by_region, [("sydney".into(), 29.0), ("tokyo".into(), 500.0)]);
}
