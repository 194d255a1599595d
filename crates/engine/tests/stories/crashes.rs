//! A seeded simulation of a node that crashes, reloads and hears events late, while clients queue,
//! cancel, dodge, report and retry. The fault test's checker judges each run.
//!
//! `EVENMATCH_SEED=N cargo test --test stories no_seed` replays one seed.

mod clients;
mod disk;
mod node;

use std::collections::BTreeSet;

use evenmatch_testkit::checker::{self, Breach};
use evenmatch_testkit::history::History;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Dice;

use self::clients::Clients;
use self::node::{Crash, Node};

const SEEDS: u64 = 300;
/// A turn is a quarter of a second.
const TURNS_OF_STORM: usize = 100;
/// Long enough for every timeout of the config.
const TURNS_OF_CALM: usize = 120;

#[test]
fn no_seed_breaks_a_promise() {
    let chosen = std::env::var("EVENMATCH_SEED").ok().map(|seed| seed.parse().unwrap());
    let (seeds, mut types) = (chosen.map_or(1..=SEEDS, |seed| seed..=seed), BTreeSet::new());
    for seed in seeds {
        let history = std::panic::catch_unwind(|| simulate(seed, &Crash::HARMLESS));
        let history = history.unwrap_or_else(|_| panic!("to replay it: EVENMATCH_SEED={seed}"));
        let found: Vec<String> = checker::check(&history).iter().map(ToString::to_string).collect();
        assert!(found.is_empty(), "to replay it: EVENMATCH_SEED={seed}\n{}", found.join("\n"));
        types.extend(history.events.into_iter().map(|event| event.r#type));
    }
    // Runs in which nothing happened would break no promise.
    let expected = ["ticket.returned", "ticket.expired", "player.cooldown", "match.finished"];
    assert!(chosen.is_some() || expected.iter().all(|name| types.contains(*name)), "{types:?}");
}

#[test]
fn a_seed_replays_exactly() {
    assert_eq!(simulate(7, &Crash::HARMLESS).events, simulate(7, &Crash::HARMLESS).events);
}

#[test]
fn a_node_that_answers_before_it_saves_is_caught() {
    let findings =
        (1..=5).flat_map(|seed| checker::check(&simulate(seed, &[Crash::AfterAnswering])));
    assert!(findings.into_iter().any(|finding| finding.0 == Breach::LostWrite));
}

/// The seed picks the config, how often things break, and every choice of every client.
fn simulate(seed: u64, crashes: &[Crash]) -> History {
    let dice = &mut Dice::seed_from_u64(seed);
    let (crash_rate, reload_rate) = (dice.random_range(0.02..0.3), dice.random_range(0.0..0.05));
    let (mut node, mut clients) = (Node::start(dice), Clients::new(dice));
    for turn in 0..TURNS_OF_STORM + TURNS_OF_CALM {
        let is_storm = turn < TURNS_OF_STORM;
        if is_storm && dice.random_bool(reload_rate) {
            node.reload(dice);
        }
        let crash = (is_storm && dice.random_bool(crash_rate))
            .then(|| crashes[dice.random_range(0..crashes.len())]);
        let requests = clients.requests(&node.disk, is_storm, dice);
        clients.take_answers(node.turn(requests, crash, dice));
    }
    History { calls: clients.calls, ..node.disk.audit() }
}
