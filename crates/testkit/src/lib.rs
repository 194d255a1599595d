//! What tests need from outside the repository: shared data, a throwaway PostgreSQL with a
//! network and a pooler before it, and a running server. Also the checker that judges fault tests.
//!
//! A test that lacks one of them says so and passes, unless `EVENMATCH_NO_SKIP` is set.

#![allow(clippy::unwrap_used, reason = "a test that cannot be set up should fail")]

pub mod checker;
pub mod history;

#[cfg(feature = "server")]
mod client;
mod daemon;
#[cfg(feature = "server")]
mod node;
mod pgbouncer;
mod postgres;
mod relay;
mod run;

use std::io::Write;
use std::path::{Path, PathBuf};

#[cfg(feature = "server")]
pub use client::{Client, Reply, http_client};
#[cfg(feature = "server")]
pub use node::Node;
pub use pgbouncer::PgBouncer;
pub use postgres::{Postgres, postgres_url, psql};
pub use relay::Relay;
pub use run::{Folder, Run};

/// A file or folder in `../shared`, beside the repository. `None` means: skip this test.
pub fn shared(path: &str) -> Option<PathBuf> {
    let full = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path);
    if full.exists() { Some(full) } else { skip(&format!("../shared/{path}")) }
}

/// What a `.gz` file holds.
pub fn gunzip(path: &Path) -> Vec<u8> {
    let output = std::process::Command::new("gzip").arg("-dc").arg(path).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Asks until there is an answer. It gives up after about a minute, so that a hang fails.
#[track_caller]
pub fn eventually<T>(awaited: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    for _ in 0..3000 {
        if let Some(answer) = ask() {
            return answer;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("timed out waiting for {awaited}");
}

/// For a step that must beat a deadline of the server's: tries it with a margin of one second,
/// and with a longer one each time that it was too slow. The margin is given in seconds.
#[track_caller]
pub fn with_enough_time<T>(awaited: &str, attempt: impl FnMut(i64) -> Option<T>) -> T {
    match [1, 4, 16].into_iter().find_map(attempt) {
        Some(answer) => answer,
        None => panic!("no margin was long enough for {awaited}"),
    }
}

fn skip<T>(needed: &str) -> Option<T> {
    assert!(std::env::var_os("EVENMATCH_NO_SKIP").is_none(), "this test needs {needed}");
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    // Not `eprintln!`, which the test runner hides when a test passes.
    let _ = writeln!(std::io::stderr(), "skipped: {test} needs {needed}");
    None
}
