//! Load on the real binary, over HTTP: `cargo bench -p evenmatch --bench load -- --help`.

#![allow(clippy::unwrap_used)]

mod bare_rows;
mod game;
mod service;
mod wire;

use std::cell::Cell;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use evenmatch_testkit::{Postgres, Relay, eventually};
use futures_util::future::join_all;

use crate::game::{Game, Tally};
use crate::service::Service;
use crate::wire::Connection;

/// The connections to each node when one node is compared with three.
const CONNECTIONS_TO_A_FAR_NODE: usize = 64;

/// Plays a game on the service, and compares its rate with what the machine can do at best.
#[derive(Parser)]
struct Load {
    /// What to measure. By default, the five ratios
    #[arg(default_values = ["sqlite", "sqlite-results", "postgres", "postgres-2ms", "nodes"])]
    parts: Vec<Part>,
    /// The queue to play in: duel (1v1) or squads (5v5)
    #[arg(long, default_value = "squads")]
    queue: String,
    /// How long to play each game
    #[arg(long, default_value_t = 60)]
    seconds: u32,
    /// Connections, each with one request under way
    #[arg(long, default_value_t = 256)]
    connections: usize,
    /// The players who take turns to queue, or who wait in the part `waiting`
    #[arg(long, default_value_t = 100_000)]
    players: usize,
    /// The binary to measure
    #[arg(long, env = "EVENMATCH_BIN", default_value = env!("CARGO_BIN_EXE_evenmatch"))]
    binary: String,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// New players' tickets and their matches on SQLite, against /healthz
    Sqlite,
    /// The same, with every result reported and players who return
    SqliteResults,
    /// The whole game on PostgreSQL, against bare rows
    Postgres,
    /// The same, both 2 ms away
    #[value(name = "postgres-2ms")]
    Postgres2ms,
    /// Three nodes against one, 10 ms from PostgreSQL
    Nodes,
    /// The memory that waiting tickets take
    Waiting,
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let load = Load::parse();
    let mut ratios = Vec::new();
    for part in &load.parts {
        let name = part.to_possible_value().unwrap().get_name().to_owned();
        println!("\n== {name}");
        let rates = match part {
            Part::Sqlite => load.on_sqlite(false).await,
            Part::SqliteResults => load.on_sqlite(true).await,
            Part::Postgres => load.on_postgres(Duration::ZERO).await,
            Part::Postgres2ms => load.on_postgres(Duration::from_millis(2)).await,
            Part::Nodes => [load.on_far_nodes(3).await, load.on_far_nodes(1).await],
            Part::Waiting => {
                load.fill().await;
                continue;
            }
        };
        ratios.push((name, rates));
    }
    for (row, (name, [rate, baseline])) in ratios.into_iter().enumerate() {
        if row == 0 {
            println!("\npart            matched/s  baseline/s   ratio");
        }
        println!("{name:15} {rate:9.0} {baseline:11.0} {:7.3}", rate / baseline);
    }
}

impl Load {
    async fn on_sqlite(&self, reports_results: bool) -> [f64; 2] {
        let service = blocking(|| Service::start(&self.binary, None, 1));
        let (mut connections, probes) = (service.connect(self.connections).await, Cell::new(0.0));
        let probe = async |connection: &mut Connection| {
            assert!(connection.call("GET /healthz", "", 200).await.is_some());
            probes.update(|count| count + 1.0);
        };
        let seconds = repeat(&mut connections, self.baseline_period(), probe).await;
        drop(connections);
        let rate = self.play(&service, self.connections, reports_results, None).await;
        [rate, probes.get() / seconds]
    }

    async fn on_postgres(&self, delay: Duration) -> [f64; 2] {
        let postgres = Postgres::start().expect("PostgreSQL");
        let database = || {
            let url = postgres.new_database();
            let relay = (!delay.is_zero()).then(|| Relay::start(&url, delay));
            (relay.as_ref().map_or(url, |relay| relay.url().into()), relay)
        };
        let (url, _relay) = database();
        let baseline = bare_rows::rate(&url, self.baseline_period()).await;
        let (url, relay) = database();
        let service = blocking(|| Service::start(&self.binary, Some(&url), 1));
        [self.play(&service, self.connections, true, relay.as_ref()).await, baseline]
    }

    async fn on_far_nodes(&self, nodes: usize) -> f64 {
        let postgres = Postgres::start().expect("PostgreSQL");
        let relay = Relay::start(&postgres.new_database(), Duration::from_millis(10));
        let service = blocking(|| Service::start(&self.binary, Some(relay.url()), nodes));
        self.play(&service, CONNECTIONS_TO_A_FAR_NODE, true, Some(&relay)).await
    }

    fn baseline_period(&self) -> Duration {
        Duration::from_secs(self.seconds.min(10).into())
    }

    /// Gives the tickets that were matched in a second, over the whole game.
    async fn play(
        &self,
        service: &Service,
        connections_to_a_node: usize,
        reports_results: bool,
        relay: Option<&Relay>,
    ) -> f64 {
        const PERIODS: u32 = 6;
        let mut connections = service.connect(connections_to_a_node).await;
        let game =
            blocking(|| Game::start(service.client(), &self.queue, self.players, reports_results));
        let costs = || (service.cpu_seconds(), relay.map_or(0, Relay::round_trips));
        let (mut whole, mut whole_seconds, before) = (Tally::default(), 0.0, costs());
        println!("until    queued/s  matched/s  results/s  refused/s  p50 ms  p99 ms  memory MB");
        for _ in 0..PERIODS {
            let period = Duration::from_secs(self.seconds.into()) / PERIODS;
            let seconds =
                repeat(&mut connections, period, async |line| game.step(line).await).await;
            let mut tally = game.take_tally();
            whole_seconds += seconds;
            print_row(&format!("{whole_seconds:.0} s"), &mut tally, seconds, service);
            whole.add(tally);
        }
        print_row("in all", &mut whole, whole_seconds, service);
        let (after, thousands) = (costs(), whole.matched as f64 / 1000.0);
        print!(
            "1,000 matched tickets took {:.3} s of the nodes' CPU",
            (after.0 - before.0) / thousands
        );
        match relay {
            Some(_) => println!(" and {:.0} round trips", (after.1 - before.1) as f64 / thousands),
            None => println!(),
        }
        whole.matched as f64 / whole_seconds
    }

    async fn fill(&self) {
        let (service, tickets) = (blocking(|| Service::start(&self.binary, None, 1)), self.players);
        let (mut connections, sent) = (service.connect(self.connections).await, Cell::new(0));
        join_all(connections.iter_mut().map(async |connection| {
            while sent.get() < tickets {
                let number = sent.replace(sent.get() + 1);
                let rating = 1000.0 + number as f64 * 1000.0 / tickets as f64;
                let ticket = format!(
                    r#"{{"queue":"stuck","players":[{{"id":"p{number}","rating":{rating},"latency":{{"seoul":20,"tokyo":45}}}}]}}"#
                );
                while connection.call("POST /v1/tickets", &ticket, 201).await.is_none() {}
            }
        }))
        .await;
        let shown = format!("evenmatch_waiting_tickets{{queue=\"stuck\"}} {tickets}\n");
        let metrics = || blocking(|| service.client().get("/metrics").text);
        eventually("all to be waiting", || metrics().contains(&shown).then_some(()));
        // Some ticks over the whole pool are part of the peak.
        tokio::time::sleep(Duration::from_secs(10)).await;
        let (now, peak) = (service.megabytes("VmRSS"), service.megabytes("VmHWM"));
        println!("{tickets} waiting tickets: {now} MB, and {peak} MB at the peak");
    }
}

/// The test kit's client would hang on the runtime's own thread.
fn blocking<T: Send>(call: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(call).join().unwrap())
}

/// Keeps every connection busy for about this long, and gives the seconds that it took.
async fn repeat(
    connections: &mut [Connection],
    period: Duration,
    step: impl AsyncFn(&mut Connection),
) -> f64 {
    let (started, step) = (Instant::now(), &step);
    join_all(connections.iter_mut().map(async |connection| {
        while started.elapsed() < period {
            step(connection).await;
        }
    }))
    .await;
    started.elapsed().as_secs_f64()
}

fn print_row(label: &str, tally: &mut Tally, seconds: f64, service: &Service) {
    tally.queued.sort();
    let [queued, matched, results, refused] =
        [tally.queued.len(), tally.matched, tally.results, tally.refused]
            .map(|n| n as f64 / seconds);
    let [p50, p99] = [50, 99].map(|percent| {
        let took = tally.queued.get(tally.queued.len() * percent / 100);
        took.map_or(f64::NAN, |took| took.as_secs_f64() * 1000.0)
    });
    let memory = service.megabytes("VmRSS");
    println!(
        "{label:8} {queued:8.0} {matched:10.0} {results:10.0} {refused:10.0} {p50:7.1} {p99:7.1} {memory:10}"
    );
}
