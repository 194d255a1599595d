//! A PostgreSQL server of a test's own.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

/// PostgreSQL refuses to run as root, so root runs it as `nobody`.
const NOBODY: u32 = 65534;

/// Runs the server until its standard input closes, which it does however the test ends.
const KEEPER: &str = r#"
    "$1/postgres" -D "$2/data" -p "$3" >>"$2/log" 2>&1 &
    read -r word
    while kill -QUIT $! 2>/dev/null; do sleep 0.05; done
    [ "$word" = keep ] || rm -rf "$2""#;

/// A throwaway server on the loopback address. It stops, and its files go, when it is dropped.
pub struct Postgres {
    programs: PathBuf,
    folder: PathBuf,
    port: u16,
    keeper: Option<Child>,
    databases: AtomicU32,
}

/// The URL of a new, empty database on a server that this test binary shares. `None` means: skip.
pub fn postgres_url() -> Option<String> {
    static SHARED: OnceLock<Postgres> = OnceLock::new();
    let programs = programs()?;
    Some(SHARED.get_or_init(|| Postgres::create(programs, |_| String::new())).new_database())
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
        let folder =
            tempfile::Builder::new().prefix("evenmatch-postgres-").tempdir().unwrap().keep();
        give_to_server(&folder);
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut server =
            Self { programs, folder, port, keeper: None, databases: AtomicU32::new(0) };
        let data = server.folder.join("data");
        let mut initdb = server.command(server.programs.join("initdb"));
        run(initdb
            .args(["-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"])
            .arg(&data));
        let basics =
            "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nmax_connections = 300\n";
        fs::write(data.join("postgresql.auto.conf"), basics.to_owned() + &prepare(&data)).unwrap();
        fs::read_dir(&data).unwrap().for_each(|entry| give_to_server(&entry.unwrap().path()));
        server.resume();
        server
    }

    /// The URL of a new, empty database.
    pub fn new_database(&self) -> String {
        let name = format!("test{}", self.databases.fetch_add(1, Ordering::Relaxed));
        run(self.client("createdb").arg(&name));
        format!("postgres://test@127.0.0.1:{}/{name}", self.port)
    }

    /// Stops the server at once and without a checkpoint, as a crash would.
    pub fn crash(&mut self) {
        self.stop("keep\n");
    }

    /// Starts the server again, and waits until it takes connections.
    pub fn resume(&mut self) {
        let mut keeper = self.command("sh".into());
        keeper
            .args(["-c", KEEPER, "keeper"])
            .args([&self.programs, &self.folder])
            .arg(self.port.to_string());
        self.keeper = Some(keeper.stdin(Stdio::piped()).process_group(0).spawn().unwrap());
        for _ in 0..1200 {
            if self.client("pg_isready").args(["-d", "postgres"]).output().unwrap().status.success()
            {
                return;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!(
            "PostgreSQL did not start:\n{}",
            fs::read_to_string(self.folder.join("log")).unwrap()
        );
    }

    fn stop(&mut self, word: &str) {
        if let Some(mut keeper) = self.keeper.take() {
            let _ = keeper
                .stdin
                .take()
                .map(|mut input| std::io::Write::write_all(&mut input, word.as_bytes()));
            let _ = keeper.wait();
        }
    }

    fn client(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.args(["-h", "127.0.0.1", "-U", "test", "-p", &self.port.to_string()]);
        command
    }

    fn command(&self, program: PathBuf) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).stdout(Stdio::null()).stderr(Stdio::null());
        if self.folder.metadata().unwrap().uid() == NOBODY {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.stop("");
        let _ = fs::remove_dir_all(&self.folder);
    }
}

fn give_to_server(path: &Path) {
    if path.metadata().unwrap().uid() == 0 {
        chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
    }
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
