//! The nodes and their database, and the ways to break them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use evenmatch_testkit::{Node, eventually};
use tempfile::TempDir;

use crate::database::Database;
use crate::run_state::RunState;

const CONFIG: &str = include_str!("evenmatch.toml");
const LAUNCHER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faults/ignore-xfsz.sh");
/// So that a wrong setting cannot fill a disk that others need.
const LARGEST_DISK: u64 = 512 << 20;

pub(crate) struct Cluster {
    pub(crate) nodes: Vec<Node>,
    database: Option<Database>,
    /// A folder on a small disk of its own, which can really be filled.
    small_disk: Option<TempDir>,
    state: Arc<RunState>,
    complaints: Vec<String>,
}

impl Cluster {
    pub(crate) fn on_postgres(database: Database, nodes: usize) -> Self {
        let cluster = Self::start(database.url(), nodes);
        Self { database: Some(database), ..cluster }
    }

    pub(crate) fn on_sqlite() -> Self {
        let small_disk = crate::setting::<PathBuf>("EVENMATCH_FAULT_DISK");
        let small_disk = small_disk.map(|disk| tempfile::tempdir_in(disk).unwrap());
        let folder = small_disk.as_ref().map_or(PathBuf::new(), |disk| disk.path().into());
        Self { small_disk, ..Self::start(folder.join("evenmatch.db").to_str().unwrap(), 1) }
    }

    fn start(database: &str, nodes: usize) -> Self {
        let state = RunState::new(format!("fault-test-{}-{nodes}", std::process::id()), nodes);
        let variables = [
            ("SERVER", env!("CARGO_BIN_EXE_evenmatch")),
            ("EVENMATCH_DATABASE", database),
            ("EVENMATCH_API_KEY", &state.key),
        ];
        let nodes: Vec<Node> =
            (0..nodes).map(|_| Node::start_with(LAUNCHER, CONFIG, &variables)).collect();
        nodes.iter().enumerate().for_each(|(place, node)| state.set_url(place, Some(node.url())));
        Self {
            nodes,
            database: None,
            small_disk: None,
            state: Arc::new(state),
            complaints: Vec::new(),
        }
    }

    pub(crate) fn state(&self) -> Arc<RunState> {
        Arc::clone(&self.state)
    }

    pub(crate) fn database(&mut self) -> &mut Database {
        self.database.as_mut().unwrap()
    }

    pub(crate) fn kill(&mut self, node: usize) {
        self.state.set_url(node, None);
        self.nodes[node].kill();
    }

    pub(crate) fn stop(&mut self, node: usize) {
        self.state.set_url(node, None);
        assert!(self.nodes[node].stop().success());
    }

    pub(crate) fn resume(&mut self, node: usize) {
        self.read_log(node);
        self.nodes[node].resume();
        self.state.set_url(node, Some(self.nodes[node].url()));
    }

    /// The running node that has this queue's lease, once one has.
    pub(crate) fn owner_of(&self, queue: &str) -> usize {
        eventually("a running node to own the queue", || {
            let list = self.nodes[0].get("/v1/queues").json();
            let owner =
                &list["queues"].as_array()?.iter().find(|one| one["name"] == queue)?["owner"];
            self.nodes.iter().position(|node| node.log().contains(&format!("\"node\":{owner}")))
        })
    }

    /// Leaves SQLite no room to grow. Without a small disk, a limit on the size of the node's files
    /// stands in: it falls at this `share` of the write-ahead log, so that it can tear a write.
    pub(crate) fn fill_disk(&self, share: f64) {
        if let Some(disk) = &self.small_disk {
            let ballast =
                File::options().create(true).append(true).open(disk.path().join("ballast"));
            let filled = io::copy(&mut io::repeat(0).take(LARGEST_DISK), &mut ballast.unwrap());
            let full = filled.expect_err("EVENMATCH_FAULT_DISK is not on a small disk");
            return assert_eq!(full.kind(), io::ErrorKind::StorageFull);
        }
        let log = fs::metadata(self.nodes[0].folder().join("evenmatch.db-wal")).unwrap();
        self.limit_file_size(&format!("{:.0}", share * log.len() as f64));
    }

    pub(crate) fn free_disk(&self) {
        match &self.small_disk {
            Some(disk) => fs::remove_file(disk.path().join("ballast")).unwrap(),
            None if self.state.url(0).is_some() => self.limit_file_size("unlimited"),
            None => {}
        }
    }

    fn limit_file_size(&self, bytes: &str) {
        let arguments = [format!("--pid={}", self.nodes[0].pid()), format!("--fsize={bytes}:")];
        assert!(Command::new("prlimit").args(arguments).status().expect("prlimit").success());
    }

    pub(crate) fn complaints(mut self) -> Vec<String> {
        (0..self.nodes.len()).for_each(|node| self.read_log(node));
        self.complaints
    }

    fn read_log(&mut self, node: usize) {
        let is_error = |line: &&str| line.contains("panicked") || line.contains("\"ERROR\"");
        self.complaints.extend(self.nodes[node].log().lines().filter(is_error).map(str::to_owned));
    }
}
