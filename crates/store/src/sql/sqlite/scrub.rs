//! Leaves no deleted text in the files.
//!
//! `secure_delete` overwrites it in the newest copy of each page. Older copies stay in the log and
//! in the database file until a checkpoint that no reader holds back empties the log.

use std::time::{Duration, Instant};

use rusqlite::Connection;

/// How long any other statement waits for a lock.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// The writer waits this long for readers, and less when it tries again: a backup reads for long.
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LATER_WAIT: Duration = Duration::from_millis(20);
const RETRY_AFTER: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(super) enum Scrub {
    Done,
    Wanted,
    FailedAt(Instant),
}

impl Scrub {
    /// Called between transactions.
    pub(super) fn run_if_due(&mut self, writer: &Connection) {
        let wait = match *self {
            Self::Wanted => FIRST_WAIT,
            Self::FailedAt(at) if at.elapsed() > RETRY_AFTER => LATER_WAIT,
            _ => return,
        };
        // The checkpoint thread makes this fail at once, without the wait.
        let started = Instant::now();
        let _ = writer.busy_timeout(wait);
        *self = loop {
            match writer.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0)) {
                Ok(false) => break Self::Done,
                Ok(true) if started.elapsed() < wait => std::thread::sleep(wait / 20),
                _ => break Self::FailedAt(Instant::now()),
            }
        };
        let _ = writer.busy_timeout(BUSY_TIMEOUT);
    }
}

/// Format 1 left deleted text on free pages. They are dropped once, which `user_version` records.
pub(super) fn drop_old_free_pages(writer: &Connection) -> rusqlite::Result<()> {
    let number = |name| writer.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
    if number("user_version")? == 0 {
        if number("freelist_count")? > 0 {
            writer.execute_batch("VACUUM")?;
        }
        writer.pragma_update(None, "user_version", 1)?;
    }
    Ok(())
}
