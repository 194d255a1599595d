//! Seeded streams of ordinary tickets.

use std::collections::BTreeMap;

use evenmatch_matcher::{Match, Player, Queue, QueueConfig, Rules, Ticket, TraceRun, WinChance};
use evenmatch_terms::{Name, PlayerId, TicketId, Time};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Exp, Normal};

pub(crate) type Arrivals = Vec<(Time, Ticket)>;

/// The five queues of the benchmark, each changed by `adjust`.
pub(crate) fn benchmark_queues(adjust: impl Fn(&mut QueueConfig)) -> Vec<(String, Rules)> {
    let file = include_str!("../../../../bench/queues.toml");
    let tables: BTreeMap<String, BTreeMap<String, QueueConfig>> = toml::from_str(file).unwrap();
    let queues = tables.into_values().flatten().map(|(name, mut config)| {
        adjust(&mut config);
        (name, Rules::new(&config).unwrap())
    });
    queues.collect()
}

/// So many tickets that suit a queue, arriving at random at this rate.
pub(crate) fn arrivals(rules: &Rules, tickets: u64, per_second: f64) -> Arrivals {
    let (config, mut random) = (rules.config(), ChaCha8Rng::seed_from_u64(tickets));
    let seats = config.roles.iter().flat_map(|(role, seats)| vec![role.clone(); *seats as usize]);
    let seats: Vec<Name> = seats.collect();
    let (pause, skill) = (Exp::new(per_second).unwrap(), Normal::new(1500.0, 300.0).unwrap());
    let (mut at, mut players) = (0.0, 0);
    let mut ticket = |number| {
        let size = if config.team_size > 1 && random.random_bool(0.2) { 2 } else { 1 };
        let (rating, east) = (skill.sample(&mut random), random.random_bool(0.3));
        let party = (0..size).map(|_| {
            players += 1;
            let mut player = Player::rated(PlayerId::numbered("p", players), rating);
            player.roles = seats.sample(&mut random, 2 * size).cloned().collect();
            if config.costs.latency > 0.0 {
                player.latency.insert(Name::literal("east"), if east { 15.0 } else { 55.0 });
                player.latency.insert(Name::literal("west"), if east { 55.0 } else { 15.0 });
            }
            player
        });
        let ticket = Ticket::new(TicketId::numbered("t", number), party.collect());
        at += pause.sample(&mut random);
        (Time::from_millis((at * 1000.0) as i64), ticket)
    };
    (0..tickets).map(&mut ticket).collect()
}

pub(crate) fn replay(rules: &Rules, arrivals: &[(Time, Ticket)]) -> TraceRun {
    TraceRun::new(Queue::new(rules.clone(), WinChance::default()), arrivals.to_vec())
}

pub(crate) fn matches(replay: &mut TraceRun) -> Vec<(Time, Match)> {
    replay.flat_map(|step| step.tick.matches.into_iter().map(move |m| (step.at, m))).collect()
}
