//! The nodes under load, and what they take of the machine, as Linux tells it.

use evenmatch_testkit::{Client, Node};
use futures_util::future::join_all;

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

/// Linux counts a process's time in hundredths of a second.
const TICKS_IN_A_SECOND: f64 = 100.0;

pub(crate) struct Service(Vec<Node>);

impl Service {
    /// Without a database's URL, it runs on a SQLite file.
    pub(crate) fn start(binary: &str, database: Option<&str>, nodes: usize) -> Self {
        let binary = std::fs::canonicalize(binary).expect(binary);
        let mut variables = vec![("EVENMATCH_API_KEY", KEY)];
        variables.extend(database.map(|url| ("EVENMATCH_DATABASE", url)));
        let start = |_| Node::start_with(binary.to_str().unwrap(), CONFIG, &variables);
        Self((0..nodes).map(start).collect())
    }

    pub(crate) fn client(&self) -> &Client {
        &self.0[0]
    }

    /// Opens this many connections to each node.
    pub(crate) async fn connect(&self, count: usize) -> Vec<Connection> {
        let nodes = self.0.iter().cycle().take(count * self.0.len());
        join_all(nodes.map(|node| Connection::open(node.url()))).await
    }

    /// A line of the status of the node that has most.
    pub(crate) fn megabytes(&self, field: &str) -> u64 {
        let kilobytes = self.read("status").map(|status| {
            let line = status.lines().find(|line| line.starts_with(field)).unwrap();
            line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap()
        });
        kilobytes.max().unwrap() * 1024 / 1_000_000
    }

    /// User and system time, of all nodes.
    pub(crate) fn cpu_seconds(&self) -> f64 {
        let ticks = self.read("stat").map(|stat| {
            let fields = stat.rsplit_once(") ").unwrap().1.split(' ');
            fields.skip(11).take(2).map(|field| field.parse::<f64>().unwrap()).sum::<f64>()
        });
        ticks.sum::<f64>() / TICKS_IN_A_SECOND
    }

    fn read(&self, file: &str) -> impl Iterator<Item = String> {
        let path = move |node: &Node| format!("/proc/{}/{file}", node.pid());
        self.0.iter().map(move |node| std::fs::read_to_string(path(node)).unwrap())
    }
}
