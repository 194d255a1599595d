//! The fault test: clients use real nodes while things break, and a checker then judges what they
//! were told against what the store holds. `docs/fault-test.md` says how to run it for long.

#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "a test that cannot be set up should fail")]

mod audit;
mod clients;
mod cluster;
mod database;
mod faults;
mod run_state;

use std::io::Write;
use std::str::FromStr;
use std::thread;
use std::time::{Duration, Instant};

use evenmatch_testkit::checker::{self, Breach};
use evenmatch_testkit::history::{Filter, History};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Rng;

use crate::clients::Backend;
use crate::cluster::Cluster;
use crate::database::Database;
use crate::faults::Fault::{self, *};
use crate::run_state::Phase;

const BACKENDS: u64 = 8;

const ON_POSTGRES: [Fault; 7] =
    [KillOwner, FreezeOwner, CrashDatabase, Failover, KillAll, Stutter, Restart];

#[test]
fn three_nodes_on_a_distant_postgres_lose_nothing() {
    let Some(database) = Database::start(Duration::from_millis(2)) else { return };
    run("postgres", Cluster::on_postgres(database, 3), &ON_POSTGRES);
}

#[test]
fn three_nodes_behind_pgbouncer_lose_nothing() {
    let Some(database) = Database::start(Duration::ZERO).and_then(Database::pooled) else { return };
    run("pgbouncer", Cluster::on_postgres(database, 3), &ON_POSTGRES);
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
fn a_failover_to_a_standby_that_had_fallen_behind_is_caught() {
    let Some(database) = Database::start(Duration::ZERO) else { return };
    let mut cluster = Cluster::on_postgres(database, 1);
    let state = cluster.state();
    let mut prober = Backend::new(&state, 0, Rng::seed_from_u64(1));
    let lost_writes = |prober: &Backend| {
        let mut history = History { calls: prober.calls.clone(), ..History::default() };
        audit::read_store(&state, &mut history);
        checker::check(&history).into_iter().filter(|found| found.0 == Breach::LostWrite).count()
    };

    let mut standby = cluster.database().primary.start_standby();
    standby.crash();
    prober.probe();
    assert_eq!(lost_writes(&prober), 0);

    cluster.kill(0);
    cluster.database().primary.crash();
    standby.resume();
    cluster.database().replace_primary(standby);
    cluster.database().primary.promote();
    cluster.resume(0);
    assert_ne!(lost_writes(&prober), 0);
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
    let rng = |stream: u64| Rng::seed_from_u64(seed.wrapping_mul(1000).wrapping_add(stream));
    let (state, mut history) = (cluster.state(), History::default());
    let state = &*state;
    thread::scope(|scope| {
        let _ends_the_threads_on_a_panic = state.guard();
        let backend = |number| scope.spawn(move || Backend::new(state, number, rng(number)).play());
        let backends: Vec<_> = (1..=BACKENDS).map(backend).collect();
        let filters = [Filter::All, Filter::All, Filter::Player(clients::player(0))];
        let reader =
            |(filter, number)| scope.spawn(move || clients::read(state, filter, rng(number)));
        let readers: Vec<_> = filters.into_iter().zip(100..).map(reader).collect();

        let mut prober = Backend::new(state, 0, rng(0));
        inject_faults(&mut cluster, &mut prober, faults, &mut rng(999), length, &mut history);

        state.enter(Phase::Calm);
        history.calls.extend(backends.into_iter().flat_map(|backend| backend.join().unwrap()));
        audit::await_rest(state);
        prober.leave_last_mark();
        state.enter(Phase::Over);
        history.calls.extend(prober.calls);
        history.readings.extend(readers.into_iter().map(|reader| reader.join().unwrap()));
    });
    audit::read_store(state, &mut history);
    history.complaints = cluster.complaints();
    history
}

/// Every fault once, in an order that the seed picks, and again until the time is up.
fn inject_faults(
    cluster: &mut Cluster,
    prober: &mut Backend,
    faults: &[Fault],
    rng: &mut Rng,
    length: Duration,
    history: &mut History,
) {
    let (start, mut order) = (Instant::now(), faults.to_vec());
    while history.faults == 0 || start.elapsed() < length {
        order.shuffle(rng);
        for fault in &order {
            thread::sleep(Duration::from_millis(rng.random_range(500..1500)));
            println!("{:7.1}s {fault:?}", start.elapsed().as_secs_f64());
            history.takeovers.extend(fault.inject(cluster, prober, rng));
            history.faults += 1;
        }
    }
    prober.probe();
}

fn setting<T: FromStr<Err: std::fmt::Debug>>(name: &str) -> Option<T> {
    std::env::var(name).ok().map(|text| text.parse().expect(name))
}
