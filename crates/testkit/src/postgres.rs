//! A PostgreSQL server of a test's own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use crate::daemon::{Daemon, give_to_server};
use crate::{Run, eventually};

/// A throwaway server on the loopback address. It stops, and its files go, when it is dropped.
pub struct Postgres {
    programs: PathBuf,
    daemon: Daemon,
    port: u16,
    databases: AtomicU32,
}

/// The URL of a new, empty database on a server that this test binary shares. `None` means: skip.
pub fn postgres_url() -> Option<String> {
    static SHARED: OnceLock<Postgres> = OnceLock::new();
    let programs = programs()?;
    // No test crashes this one, so it need not wait for the disk.
    let settings = |_: &Path| "fsync = off\nfull_page_writes = off\n".to_owned();
    Some(SHARED.get_or_init(|| Postgres::create(programs, settings)).new_database())
}

/// Runs a script in the database at `url`, and gives the values that it printed.
#[track_caller]
pub fn psql(url: &str, script: &str) -> String {
    let mut psql = Command::new(programs().unwrap().join("psql"));
    let run = Run::fed(psql.arg(url), "-X -A -t -q -v ON_ERROR_STOP=1", script);
    run.done().out.trim().into()
}

impl Postgres {
    /// Starts a server. `None` means: skip this test.
    pub fn start() -> Option<Self> {
        Self::start_with(|_| String::new())
    }

    /// Starts a server with more settings. `prepare` may put files in the data folder that it is given.
    pub fn start_with(prepare: impl FnOnce(&Path) -> String) -> Option<Self> {
        Some(Self::create(programs()?, prepare))
    }

    fn create(programs: PathBuf, prepare: impl FnOnce(&Path) -> String) -> Self {
        let mut server = Self::without_data(programs);
        let data = server.daemon.folder().join("data");
        let options = ["-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"];
        run(server.daemon.command(&server.programs.join("initdb")).args(options).arg(&data));
        let basics =
            "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nmax_connections = 300\n";
        fs::write(data.join("postgresql.auto.conf"), basics.to_owned() + &prepare(&data)).unwrap();
        fs::read_dir(&data).unwrap().for_each(|entry| give_to_server(&entry.unwrap().path()));
        server.resume();
        server
    }

    fn without_data(programs: PathBuf) -> Self {
        let daemon = Daemon::new("postgres", "QUIT");
        Self { programs, port: daemon.port(), daemon, databases: AtomicU32::new(0) }
    }

    /// The URL of a new, empty database.
    pub fn new_database(&self) -> String {
        let name = format!("test{}", self.databases.fetch_add(1, Ordering::Relaxed));
        psql(&self.url(), &format!("CREATE DATABASE {name}"));
        format!("postgres://test@127.0.0.1:{}/{name}", self.port)
    }

    /// The URL of the database that every server has, `postgres`.
    pub fn url(&self) -> String {
        format!("postgres://test@127.0.0.1:{}/postgres", self.port)
    }

    /// Starts a read-only copy that follows this server. Commits do not wait for it.
    pub fn start_standby(&self) -> Self {
        let mut standby = Self::without_data(self.programs.clone());
        let mut copy = standby.daemon.command(&self.programs.join("pg_basebackup"));
        copy.args(["--checkpoint=fast", "--no-sync", "--no-manifest", "--write-recovery-conf"]);
        run(copy.args(["-D", "data", "-d", &self.url()]));
        standby.resume();
        standby
    }

    /// From now on, a commit is acknowledged only once a standby has it.
    pub fn wait_for_standby_at_commit(&self) {
        let url = self.url();
        psql(&url, "ALTER SYSTEM SET synchronous_standby_names = '*'; SELECT pg_reload_conf()");
        eventually("the standby to be synchronous", || {
            (psql(&url, "SELECT sync_state FROM pg_stat_replication") == "sync").then_some(())
        });
        // The checkpointer is what puts the setting in force. The commit carries all before it.
        psql(&url, "CHECKPOINT; COMMENT ON DATABASE postgres IS 'it has a standby'");
    }

    /// Makes a standby take writes.
    pub fn promote(&self) {
        assert_eq!(psql(&self.url(), "SELECT pg_promote()"), "t");
    }

    /// Stops the server at once and without a checkpoint, as a crash would.
    pub fn crash(&mut self) {
        self.daemon.stop();
    }

    /// Starts the server again, and waits until it takes connections.
    pub fn resume(&mut self) {
        let port = self.port.to_string();
        self.daemon.start(&self.programs.join("postgres"), &["-D", "data", "-p", &port]);
        for _ in 0..1200 {
            let mut probe = Command::new(self.programs.join("pg_isready"));
            if probe.args(["-d", &self.url()]).output().unwrap().status.success() {
                return;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!("PostgreSQL did not start:\n{}", self.daemon.log());
    }
}

/// The host and port in one of these servers' URLs.
pub(crate) fn address_in(url: &str) -> &str {
    url.split_once('@').and_then(|(_, rest)| rest.split('/').next()).unwrap()
}

pub(crate) fn with_port(url: &str, port: u16) -> String {
    url.replacen(address_in(url), &format!("127.0.0.1:{port}"), 1)
}

fn run(command: &mut Command) {
    let output = command.stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// The folder with the server's programs: one on the PATH, or the newest of Debian's.
fn programs() -> Option<PathBuf> {
    let on_path = std::env::var_os("PATH").unwrap_or_default();
    let debians = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let has_server =
        |folder: &PathBuf| folder.join("initdb").exists() && folder.join("postgres").exists();
    // The PATH may hold links to only some of the programs.
    let real_folder =
        |folder: PathBuf| Some(folder.join("initdb").canonicalize().ok()?.parent()?.into());
    std::env::split_paths(&on_path)
        .filter_map(real_folder)
        .find(has_server)
        .or_else(|| debians.map(|version| version.path().join("bin")).filter(has_server).max())
        .or_else(|| crate::skip("PostgreSQL's server programs"))
}
