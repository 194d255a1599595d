//! What tests need from outside the repository: shared data and a throwaway PostgreSQL.
//!
//! A test that lacks one of them says so and passes, unless `EVENMATCH_NO_SKIP` is set.

use std::io::Write;
use std::path::{Path, PathBuf};

/// A file or folder in `../shared`, beside the repository. `None` means: skip this test.
pub fn shared(path: &str) -> Option<PathBuf> {
    let full = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path);
    if full.exists() { Some(full) } else { skip(&format!("../shared/{path}")) }
}

fn skip<T>(needed: &str) -> Option<T> {
    assert!(std::env::var_os("EVENMATCH_NO_SKIP").is_none(), "this test needs {needed}");
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    // Not `eprintln!`, which the test runner hides when a test passes.
    let _ = writeln!(std::io::stderr(), "skipped: {test} needs {needed}");
    None
}
