//! Moves the log into the database file without holding up the writer.
//!
//! The log starts again only after a checkpoint that no commit overtakes. So another thread moves
//! nearly all of it, and the writer then moves the little that it has added meanwhile.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use rusqlite::{Connection, OpenFlags};

/// A long log lets one checkpoint write a busy page once instead of many times.
const LOG_PAGES: i64 = 12_000;
/// Each pass moves what was committed during the one before.
const PASSES: usize = 3;

pub(super) struct Checkpoints {
    path: PathBuf,
    helper: Option<JoinHandle<rusqlite::Result<()>>>,
}

impl Checkpoints {
    pub(super) fn new(path: &Path) -> Self {
        Self { path: path.into(), helper: None }
    }

    /// Called between transactions. A checkpoint that fails loses nothing, and is tried again.
    pub(super) fn keep_up(&mut self, writer: &Connection) {
        if self.helper.take_if(|helper| helper.is_finished()).is_some() {
            let _ = checkpoint(writer, "PASSIVE");
        } else if self.helper.is_none()
            && checkpoint(writer, "NOOP").is_ok_and(|pages| pages >= LOG_PAGES)
        {
            let path = self.path.clone();
            let help = move || {
                let helper = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
                (0..PASSES).try_for_each(|_| checkpoint(&helper, "PASSIVE").map(drop))
            };
            self.helper = thread::Builder::new().name("store-checkpoint".into()).spawn(help).ok();
        }
    }

    /// Waits for the other thread, which has a connection of its own.
    pub(super) fn finish(&mut self) {
        self.helper.take().map(JoinHandle::join);
    }
}

/// Gives the number of pages in the log.
fn checkpoint(connection: &Connection, mode: &str) -> rusqlite::Result<i64> {
    connection.query_row(&format!("PRAGMA wal_checkpoint({mode})"), [], |row| row.get(1))
}
