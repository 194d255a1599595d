//! A server program that never outlives its test, with a folder of its own.

use std::fs;
use std::io::Write;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// PostgreSQL and PgBouncer refuse to run as root, so root runs them as `nobody`.
const NOBODY: u32 = 65534;

/// Runs the server until its standard input closes, which it does however the test ends.
const KEEPER: &str = r#"
    signal=$1 folder=$2; shift 2
    "$@" >>log 2>&1 &
    read -r word
    while kill -$signal $! 2>/dev/null; do sleep 0.05; done
    [ "$word" = keep ] || rm -rf "$folder""#;

pub(crate) struct Daemon {
    folder: PathBuf,
    /// The signal that ends it at once.
    signal: &'static str,
    keeper: Option<Child>,
    /// Holds its port's number against other tests, even while the program is stopped.
    reservation: UdpSocket,
}

impl Daemon {
    pub(crate) fn new(name: &str, signal: &'static str) -> Self {
        let prefix = format!("evenmatch-{name}-");
        let folder = tempfile::Builder::new().prefix(&prefix).tempdir().unwrap().keep();
        give_to_server(&folder);
        Self { folder, signal, keeper: None, reservation: reserve_port() }
    }

    /// The loopback port on which the program is to listen.
    pub(crate) fn port(&self) -> u16 {
        self.reservation.local_addr().unwrap().port()
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.folder.join("log")).unwrap_or_default()
    }

    pub(crate) fn start(&mut self, program: &Path, arguments: &[&str]) {
        let mut keeper = self.command(Path::new("sh"));
        keeper
            .args(["-c", KEEPER, "keeper", self.signal])
            .args([&self.folder, program])
            .args(arguments);
        self.keeper = Some(keeper.stdin(Stdio::piped()).process_group(0).spawn().unwrap());
    }

    /// Ends the program, and keeps its folder.
    pub(crate) fn stop(&mut self) {
        if let Some(mut keeper) = self.keeper.take() {
            let _ = keeper.stdin.take().map(|mut input| input.write_all(b"keep\n"));
            let _ = keeper.wait();
        }
    }

    /// A command that runs in the folder, as the server's user.
    pub(crate) fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).stdout(Stdio::null()).stderr(Stdio::null());
        if self.folder.metadata().unwrap().uid() == NOBODY {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.stop();
        let _ = fs::remove_dir_all(&self.folder);
    }
}

pub(crate) fn give_to_server(path: &Path) {
    if path.metadata().unwrap().uid() == 0 {
        chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
    }
}

/// The program binds its port later, so it must be one that nothing takes meanwhile. The system
/// hands out none this low, and other tests pass over a number whose UDP port is taken.
fn reserve_port() -> UdpSocket {
    const FIRST_PORT: u16 = 24_000;
    const PORTS: u32 = 8000;
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let reserve = |port: u16| {
        let reservation = UdpSocket::bind(("127.0.0.1", port)).ok()?;
        TcpListener::bind(("127.0.0.1", port)).is_ok().then_some(reservation)
    };
    // Each process starts elsewhere and moves on, so that a stray client finds no new server.
    let next = || std::process::id().wrapping_mul(64).wrapping_add(TRIED.fetch_add(1, Relaxed));
    (0..PORTS).map(|_| FIRST_PORT + (next() % PORTS) as u16).find_map(reserve).expect("a free port")
}
