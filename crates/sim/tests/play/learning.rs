//! A population that is learned from a run's export plays as that run did.

use std::collections::BTreeMap;

use evenmatch_config::Config;
use evenmatch_engine::commands::{Cancel, Submit};
use evenmatch_engine::{
    InMemory, Pool, QueueState, Recorded, Rulebook, TraceLine, Tracer, observe,
};
use evenmatch_sim::{Population, Scenario};
use evenmatch_telemetry::{Figures, Health, Period, Settings};
use evenmatch_terms::{Span, TicketId, Time};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::config;

const SECONDS: i64 = 7200;

/// Two hours of a server whose players break the simulator's assumptions: their ratings have two
/// humps, arrivals rise fivefold, one region is small and far away, and patience is uniform.
fn live_run(config: &Config, largest_party: usize, per_second: f64) -> (Figures, Vec<TraceLine>) {
    let book = Rulebook::new(config.clone(), 1).unwrap();
    let mut pool = Pool::new(book.queue("q").unwrap(), QueueState::Open);
    let mut engine = InMemory::new(book, Time::ZERO);
    let (mut health, mut tracer) = (Health::default(), Tracer::default());
    let (mut random, mut cancels) =
        (Xoshiro256PlusPlus::seed_from_u64(5), BTreeMap::<i64, Vec<TicketId>>::new());
    let mut publish = |engine: &mut InMemory, pool: &mut Pool| {
        let at = engine.now();
        for event in engine.take_events() {
            pool.follow(&event, at);
            observe::fact_of(&event, at).iter().for_each(|fact| health.record(fact));
            tracer.follow(&Recorded::new(0, at, event));
        }
    };
    for tenth in 0..10 * SECONDS {
        engine.advance_to(Time::from_millis(100 * tenth));
        if random
            .random_bool(per_second / 30.0 * (1.0 + 4.0 * tenth as f64 / (10 * SECONDS) as f64))
        {
            let level = if random.random_bool(0.3) { 1900.0 } else { 1300.0 }
                + random.random_range(-250.0..250.0);
            let [sydney, tokyo] = if random.random_bool(0.2) { [15, 140] } else { [140, 15] };
            let size =
                if random.random_bool(0.7) { 1 } else { random.random_range(1..=largest_party) };
            let player = |seat| json!({"id": format!("u{tenth}-{seat}"), "rating": level, "latency": {"sydney": sydney, "tokyo": tokyo}});
            let request = json!({"queue": "q", "players": Vec::from_iter((0..size).map(player))});
            let ticket = engine
                .run(&Submit::unstored(serde_json::from_value(request).unwrap()))
                .unwrap()
                .ticket;
            cancels.entry(tenth + random.random_range(200..2000)).or_default().push(ticket.id);
        }
        for ticket in cancels.remove(&tenth).unwrap_or_default() {
            let _ = engine.run(&Cancel(ticket));
        }
        publish(&mut engine, &mut pool);
        if tenth % 20 == 0 {
            let proposals = pool.tick(engine.now());
            proposals.matches.iter().for_each(|form| drop(engine.run(form)));
            proposals.given_up.iter().for_each(|give_up| drop(engine.run(give_up)));
            publish(&mut engine, &mut pool);
        }
    }
    let figures = health.report(&Settings::default(), Period::default()).queues.remove(0).overall;
    (figures, std::iter::from_fn(|| tracer.next_line(true)).collect())
}

fn headline(figures: &Figures) -> [f64; 3] {
    [figures.wait.unwrap().p50, figures.wait.unwrap().p90, figures.spread_mean.unwrap()]
}

#[test]
fn a_learned_simulation_gives_the_live_runs_waits_and_spread_within_a_fifth() {
    for (team_size, per_second) in [(1, 0.4), (3, 0.6)] {
        let config = config(&format!(
            "queues.q = {{ tick = '2s', team_size = {team_size}, limits = {{ latency = 100, spread = 400 }} }}"
        ));
        let (live, export) = live_run(&config, team_size, per_second);
        let mut population = Population::default();
        population.learn(&export, "q").unwrap();
        assert_eq!(Population::from_toml(&population.to_toml()).as_ref(), Ok(&population));
        assert!(!population.to_toml().contains("\"u1"), "it holds no player's id");
        population.length = Some(Span::from_secs(SECONDS));
        let run = Scenario::new(&config, "q", &population, 1).unwrap().run(&|_| {});

        let (live, simulated) = (headline(&live), headline(&run.report.queues[0].overall));
        println!("teams of {team_size}: live {live:?}, simulated {simulated:?}");
        assert!(
            live.iter()
                .zip(simulated)
                .all(|(live, simulated)| (simulated / live - 1.0).abs() < 0.2)
        );
        let patience = population.habits.patience.secs_f64();
        assert!((70.0..170.0).contains(&patience), "the true median is 110 s: {patience}");
    }
}

#[test]
fn the_daily_rhythm_and_the_players_who_come_back_are_learned() {
    // For three days, 30 players queue at 18:00 UTC, and again 20 and 40 minutes later.
    let line = |number: i64| {
        let (day, game, player) = (number / 90, number / 30 % 3, number % 30);
        let at = day * 86_400 + game * 1200 + player;
        let time = Time::from_millis(1000 * (at + 18 * 3600));
        let players = json!([{"id": format!("u{player}"), "rating": 1500 + number, "games": 50}]);
        let line = json!({"at": at, "time": time, "queue": "q", "id": format!("t{number}"), "players": players});
        serde_json::from_value::<TraceLine>(line).unwrap()
    };
    let mut population = Population::default();
    population.learn(&Vec::from_iter((0..270).map(line)), "q").unwrap();
    let observed = population.observed.clone().unwrap();
    assert_eq!((observed.players, observed.again, observed.returning), (30, 0.6667, 0.2222));
    assert_eq!((observed.again_after, observed.ratings_move), (Span::from_secs(1200), true));

    let config = config("queues.q = { tick = '10s', policy = 'eager' }");
    let run = Scenario::new(&config, "q", &population, 1).unwrap().run(&|_| {});
    let queue = &run.report.queues[0];
    let busiest = queue.by_hour.iter().max_by_key(|hour| hour.figures.matches).unwrap();
    assert!(busiest.name == "18" && busiest.figures.matches * 10 > queue.overall.matches * 8);
    assert!(queue.players * 4 < queue.overall.wait.unwrap().count);
}

#[test]
fn a_learned_simulation_runs_long_enough_for_20_000_tickets_and_for_at_most_a_week() {
    let hours_simulated = |tickets: u32, every_secs: u32| {
        let line = |number: u32| {
            let (id, at) = (format!("t{number}"), number * every_secs);
            let line = json!({"at": at, "queue": "q", "id": id, "players": [{"id": id}]});
            serde_json::from_value::<TraceLine>(line).unwrap()
        };
        let mut population = Population::default();
        population.learn(&Vec::from_iter((0..tickets).map(line)), "q").unwrap();
        (population.length.unwrap().secs_f64() / 3600.0).round()
    };
    assert_eq!(hours_simulated(3600, 2), 11.0, "a short export repeats");
    assert_eq!(hours_simulated(25_200, 1), 7.0, "a longer one runs once");
    assert_eq!(hours_simulated(100, 3600), 168.0);
}

#[test]
fn too_few_tickets_are_refused() {
    let fault = Population::default().learn(&[], "q").unwrap_err().to_string();
    assert!(fault.starts_with("0 tickets of `q` are too few"), "{fault}");
}
