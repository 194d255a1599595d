//! A server program that never outlives its test, with a folder of its own.

use std::fs;
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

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
}

impl Daemon {
    pub(crate) fn new(name: &str, signal: &'static str) -> Self {
        let prefix = format!("evenmatch-{name}-");
        let folder = tempfile::Builder::new().prefix(&prefix).tempdir().unwrap().keep();
        give_to_server(&folder);
        Self { folder, signal, keeper: None }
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

pub(crate) fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}
