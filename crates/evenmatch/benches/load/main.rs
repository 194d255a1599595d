//! Load on the real binary, over HTTP: `cargo bench -p evenmatch --bench load -- --help`.

#![allow(clippy::unwrap_used)]

mod game;
mod wire;

use std::cell::Cell;
use std::time::{Duration, Instant};

use clap::Parser;
use evenmatch_testkit::{Node, Postgres, eventually};
use futures_util::future::join_all;

use crate::game::{Game, Tally};
use crate::wire::{Connection, KEY};

const CONFIG: &str = r#"
[server]
key_requests_per_second = 10_000_000
retention = "30s"

[queues.duel]
limits = { spread = 400 }

[queues.squads]
team_size = 5
limits = { spread = 400, team_gap = 25 }

# No solo player fits here, so each waits until the end.
[queues.stuck]
timeout = "1h"
limits = { spread = 0 }
"#;

/// Measures `/healthz`, then the whole loop of tickets, matches and results, on one server.
#[derive(Parser)]
struct Load {
    /// The queue to play in: duel (1v1) or squads (5v5)
    #[arg(long, default_value = "squads")]
    queue: String,
    /// How long to play
    #[arg(long, default_value_t = 60)]
    seconds: u32,
    /// Connections, each with one request under way
    #[arg(long, default_value_t = 256)]
    connections: usize,
    /// The players who take turns to queue
    #[arg(long, default_value_t = 100_000)]
    players: usize,
    /// Measure instead the memory that this many waiting tickets take
    #[arg(long)]
    waiting: Option<usize>,
    /// Use a throwaway PostgreSQL instead of SQLite
    #[arg(long)]
    postgres: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let load = Load::parse();

    let postgres = load.postgres.then(|| Postgres::start().expect("PostgreSQL"));
    let url = postgres.as_ref().map(Postgres::new_database);
    let mut variables = vec![("EVENMATCH_API_KEY", KEY)];
    variables.extend(url.as_deref().map(|url| ("EVENMATCH_DATABASE", url)));
    let node = Node::start_with(env!("CARGO_BIN_EXE_evenmatch"), CONFIG, &variables);
    let mut connections =
        join_all((0..load.connections).map(|_| Connection::open(node.url()))).await;
    match load.waiting {
        Some(tickets) => fill(&node, &mut connections, tickets).await,
        None => play(&node, &mut connections, &load).await,
    }
}

async fn play(node: &Node, connections: &mut [Connection], load: &Load) {
    const PERIODS: u32 = 6;
    let probes = Cell::new(0.0);
    let probe = async |connection: &mut Connection| {
        connection.call("GET /healthz", "", 200).await;
        probes.update(|count| count + 1.0);
    };
    let seconds = repeat(connections, Duration::from_secs(5), probe).await;
    let healthz = probes.get() / seconds;
    println!("/healthz: {healthz:.0} a second\n");

    let game = Game::start(node, &load.queue, load.players);
    let (mut whole, mut whole_seconds) = (Tally::default(), 0.0);
    println!("until    tickets/s  of /healthz  p50 ms  p99 ms  matched/s  results/s  memory MB");
    for _ in 0..PERIODS {
        let period = Duration::from_secs(load.seconds.into()) / PERIODS;
        let seconds = repeat(connections, period, async |line| game.step(line).await).await;
        let mut tally = game.take_tally();
        whole_seconds += seconds;
        print_row(&format!("{whole_seconds:.0} s"), &mut tally, seconds, healthz, node);
        whole.tickets.extend(tally.tickets);
        whole.players_matched += tally.players_matched;
        whole.results += tally.results;
    }
    print_row("in all", &mut whole, whole_seconds, healthz, node);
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

fn print_row(label: &str, tally: &mut Tally, seconds: f64, healthz: f64, node: &Node) {
    tally.tickets.sort();
    let [tickets, matched, results] =
        [tally.tickets.len(), tally.players_matched, tally.results].map(|n| n as f64 / seconds);
    let [p50, p99] = [50, 99].map(|percent| {
        let took = tally.tickets.get(tally.tickets.len() * percent / 100);
        took.map_or(f64::NAN, |took| took.as_secs_f64() * 1000.0)
    });
    let (share, memory) = (tickets / healthz, megabytes(node, "VmRSS"));
    println!(
        "{label:8} {tickets:9.0} {share:12.3} {p50:7.1} {p99:7.1} {matched:10.0} {results:10.0} {memory:10}"
    );
}

async fn fill(node: &Node, connections: &mut [Connection], tickets: usize) {
    let sent = Cell::new(0);
    join_all(connections.iter_mut().map(async |connection| {
        while sent.get() < tickets {
            let number = sent.replace(sent.get() + 1);
            let rating = 1000.0 + number as f64 * 1000.0 / tickets as f64;
            let ticket = format!(
                r#"{{"queue":"stuck","players":[{{"id":"p{number}","rating":{rating},"latency":{{"seoul":20,"tokyo":45}}}}]}}"#
            );
            connection.call("POST /v1/tickets", &ticket, 201).await;
        }
    }))
    .await;
    let shown = format!("evenmatch_waiting_tickets{{queue=\"stuck\"}} {tickets}\n");
    eventually("all to be waiting", || node.get("/metrics").text.contains(&shown).then_some(()));
    // Some ticks over the whole pool are part of the peak.
    tokio::time::sleep(Duration::from_secs(10)).await;
    let (now, peak) = (megabytes(node, "VmRSS"), megabytes(node, "VmHWM"));
    println!("{tickets} waiting tickets: {now} MB, and {peak} MB at the peak");
}

/// A line of the server's status in Linux.
fn megabytes(node: &Node, field: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", node.pid())).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() * 1024 / 1_000_000
}
