//! The fault test: clients use real nodes while things break, and a checker then judges what they
//! were told against what the store holds. `docs/fault-test.md` says how to run it for long.

#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "a test that cannot be set up should fail")]

mod audit;
mod checker;
mod clients;
mod cluster;
mod doctored;
mod faults;
mod history;
mod wire;

use std::io::Write;
use std::str::FromStr;
use std::thread;
use std::time::{Duration, Instant};

use evenmatch_testkit::Postgres;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Dice;

use crate::checker::Breach;
use crate::clients::Backend;
use crate::cluster::Cluster;
use crate::faults::Fault::{self, *};
use crate::history::{Filter, History};
use crate::wire::Phase;

const BACKENDS: u64 = 8;

#[test]
fn three_nodes_on_postgres_lose_nothing() {
    let Some(postgres) = Postgres::start() else { return };
    let faults = [KillOwner, FreezeOwner, CrashDatabase, KillAll, Stutter, Restart];
    run("postgres", Cluster::on_postgres(postgres, 3), &faults);
}

#[test]
fn one_node_on_sqlite_loses_nothing() {
    let mut faults = vec![KillAll, KillAll, KillAll, Stutter, Restart];
    if cfg!(target_os = "linux") {
        faults.extend([FillDisk, FillDiskAndKill]);
    }
    run("sqlite", Cluster::on_sqlite(), &faults);
}

/// The control: the whole test, and not only its checker, can fail.
#[test]
#[ignore = "slow: clients wait in vain for what the database has forgotten"]
fn a_database_that_acknowledges_before_it_writes_is_caught() {
    let careless = |_: &_| "synchronous_commit = off\nwal_writer_delay = 10s\n".into();
    let Some(postgres) = Postgres::start_with(careless) else { return };
    let history = record(Cluster::on_postgres(postgres, 3), &[CrashDatabase; 3], 1, Duration::ZERO);
    let lost = checker::check(&history).into_iter().filter(|found| found.0 == Breach::LostWrite);
    assert_ne!(lost.count(), 0);
}

fn run(name: &str, cluster: Cluster, faults: &[Fault]) {
    let seed = setting("EVENMATCH_FAULT_SEED").unwrap_or(1);
    let length = Duration::from_secs(setting("EVENMATCH_FAULT_SECONDS").unwrap_or(0));
    println!("to repeat these faults: EVENMATCH_FAULT_SEED={seed}");

    let history = record(cluster, faults, seed, length);
    // Not `eprintln!`, which the test runner hides when a test passes.
    let _ = writeln!(std::io::stderr(), "{name}, seed {seed}: {history}");
    let mut findings = checker::check(&history);
    findings.extend(checker::check_coverage(&history));
    let first: Vec<String> = findings.iter().take(20).map(ToString::to_string).collect();
    assert!(first.is_empty(), "seed {seed}, {} findings:\n{}", findings.len(), first.join("\n"));
}

fn record(mut cluster: Cluster, faults: &[Fault], seed: u64, length: Duration) -> History {
    let dice = |stream: u64| Dice::seed_from_u64(seed.wrapping_mul(1000).wrapping_add(stream));
    let (wire, mut history) = (cluster.wire(), History::default());
    let wire = &*wire;
    thread::scope(|scope| {
        let _ends_the_threads_on_a_panic = wire.guard();
        let backend = |number| scope.spawn(move || Backend::new(wire, number, dice(number)).play());
        let backends: Vec<_> = (1..=BACKENDS).map(backend).collect();
        let filters = [Filter::All, Filter::All, Filter::Player(clients::player(0))];
        let reader =
            |(filter, number)| scope.spawn(move || clients::read(wire, filter, dice(number)));
        let readers: Vec<_> = filters.into_iter().zip(100..).map(reader).collect();

        let mut prober = Backend::new(wire, 0, dice(0));
        storm(&mut cluster, &mut prober, faults, &mut dice(999), length, &mut history);

        wire.enter(Phase::Calm);
        history.calls.extend(backends.into_iter().flat_map(|backend| backend.join().unwrap()));
        audit::await_rest(wire);
        prober.leave_last_mark();
        wire.enter(Phase::Over);
        history.calls.extend(prober.calls);
        history.readings.extend(readers.into_iter().map(|reader| reader.join().unwrap()));
    });
    audit::read_store(wire, &mut history);
    history.complaints = cluster.complaints();
    history
}

/// Every fault once, in an order that the seed picks, and again until the time is up.
fn storm(
    cluster: &mut Cluster,
    prober: &mut Backend,
    faults: &[Fault],
    dice: &mut Dice,
    length: Duration,
    history: &mut History,
) {
    let (start, mut deck) = (Instant::now(), faults.to_vec());
    while history.faults == 0 || start.elapsed() < length {
        deck.shuffle(dice);
        for fault in &deck {
            thread::sleep(Duration::from_millis(dice.random_range(500..1500)));
            println!("{:7.1}s {fault:?}", start.elapsed().as_secs_f64());
            history.takeovers.extend(fault.strike(cluster, prober, dice));
            history.faults += 1;
        }
    }
    prober.probe();
}

fn setting<T: FromStr<Err: std::fmt::Debug>>(name: &str) -> Option<T> {
    std::env::var(name).ok().map(|text| text.parse().expect(name))
}
