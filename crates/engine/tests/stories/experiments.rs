//! How often an experiment is right, over simulated days of one ticket a second.

use evenmatch_engine::commands::{Sender, Submit};
use evenmatch_engine::{InMemory, Pool, QueueState, observe};
use evenmatch_telemetry::Fact;
use evenmatch_telemetry::experiment::{Design, Experiment, ExperimentReport, Metric, Verdict};
use evenmatch_terms::{Span, Time};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{from_value, json};

use crate::world::{START, id, rulebook};

/// A day in a duel queue whose load swells and ebbs, with these rules as version B.
fn play_a_day(rules: &str, seed: u64) -> (Design, Vec<Fact>) {
    let starts = START + Span::from_secs(seed as i64);
    let experiment =
        format!("rules = {rules}\ndecides = 'wait'\nstarts = '{starts}'\nlength = '1d'");
    let book = rulebook(&format!("[queues.duel]\n[experiments.duel]\n{experiment}"), 1);
    let design = book.config().experiments["duel"].design(book.queue_config("duel"));
    let mut pool = Pool::new(book.queue("duel").unwrap(), QueueState::Open);
    let (mut engine, mut dice) = (InMemory::new(book, starts), ChaCha8Rng::seed_from_u64(seed));
    let mut facts = Vec::new();
    for second in 0..86_400 {
        let now = starts + Span::from_secs(second);
        engine.advance_to(now);
        let rate = 1.0 + 0.6 * (second as f64 / 86_400.0 * std::f64::consts::TAU).sin();
        for number in 0..(0..8).filter(|_| dice.random_bool(rate / 8.0)).count() {
            let rating: f64 = (0..3).map(|_| dice.random_range(200.0..800.0)).sum();
            let player = json!({ "id": format!("p{second}-{number}"), "rating": rating });
            let request = from_value(json!({ "queue": "duel", "players": [player] })).unwrap();
            engine.run(&Submit::new(request, Sender::Backend).unwrap()).unwrap();
        }
        for event in engine.take_events() {
            pool.follow(&event, now);
            facts.extend(observe::fact_of(&event, now));
        }
        for form in pool.tick(now).matches {
            pool.settle(&engine.run(&form).unwrap(), None);
        }
        let formed = engine.take_events();
        formed.iter().for_each(|event| pool.follow(event, now));
        facts.extend(formed.iter().filter_map(|event| observe::fact_of(event, now)));
    }
    facts.retain(|fact| !matches!(fact, Fact::Queued(_)));
    (design, facts)
}

fn judge(design: Design, facts: &[Fact], now: Time) -> ExperimentReport {
    let mut experiment = Experiment::new(id("duel"), design);
    facts.iter().for_each(|fact| experiment.record(fact));
    experiment.report(now)
}

/// With equal versions the coins change nothing in play, so one day can be judged under many.
#[test]
fn equal_versions_seldom_get_a_winner() {
    const DRAWS: u64 = 300;
    let (design, facts) = play_a_day("{}", 1);
    let claims = (0..DRAWS).filter(|seed| {
        let design = Design { seed: seed.wrapping_mul(0x1234_5678_9abc_def1), ..design };
        judge(design, &facts, design.ends()).verdict != Verdict::NoDifference
    });
    let claims = claims.count();
    println!("{claims} of {DRAWS} experiments claimed a difference");
    assert!((5..=24).contains(&claims), "{claims} of {DRAWS}");
}

/// `EVENMATCH_DAYS=20` plays more seeds.
#[test]
fn a_change_of_a_fifth_in_the_wait_is_found_within_a_day_and_not_declared_sooner() {
    for seed in 0..std::env::var("EVENMATCH_DAYS").map_or(1, |days| days.parse().unwrap()) {
        let (design, facts) = play_a_day("{ costs = { wait = 4.8 } }", seed);
        let report = judge(design, &facts, design.ends());
        let wait = &report.figures[Metric::Wait as usize];
        println!("seed {seed}: {:?}, {wait:?}", report.verdict);
        assert!((0.72..0.88).contains(&(wait.b.unwrap() / wait.a.unwrap())), "{wait:?}");
        assert_eq!(report.verdict, Verdict::BWins);
        let halfway = judge(design, &facts, design.starts + Span::from_hours(12));
        assert_eq!(halfway.verdict, Verdict::Running);
    }
}
