//! A time of day that can be trusted.
//!
//! A machine's clock can be wrong by years for a few seconds, and an ended season cannot be opened
//! again. So each reading is held against the monotonic clock, and a jump is followed only once it
//! has lasted. Until then, time runs on from where it was.
//!
//! A process that has just started has only the time that the store last saw. A long gap since then
//! is nearly always a real outage, so the clock is believed for all that is new. What falls due by
//! the calendar goes by [`Db::confirmed_now`], which crosses the gap only once it has lasted.

mod guard;

use evenmatch_terms::Time;

pub(crate) use self::guard::of_database;
pub use self::guard::wall_clock;
use crate::sql::{Db, params};
use crate::{Result, Tx, notes};

const LAST_SEEN: &str = "clock";

/// Holds the clocks against the time that the store last saw. A service does so as it starts.
pub fn resume(tx: &mut Tx<'_>) -> Result<()> {
    let newest_event = "SELECT at FROM events ORDER BY position DESC LIMIT 1";
    let last_seen = match notes::get(tx, LAST_SEEN)? {
        None => tx.one(newest_event, params![], |row| row.get(0))?,
        noted => noted,
    };
    if let Some(last_seen) = last_seen {
        guard::resume(last_seen);
        tx.now = tx.now.max(last_seen);
    }
    record(tx)
}

/// Notes the time for the next start. A service does so every minute.
pub fn record(tx: &mut Tx<'_>) -> Result<()> {
    let confirmed = tx.confirmed_now();
    notes::put(tx, LAST_SEEN, &confirmed)
}

impl Db {
    /// The time by which to end seasons, take decay and delete what is old. It is [`Db::now`],
    /// except in the first minutes after a start that follows a long gap.
    pub fn confirmed_now(&self) -> Time {
        guard::confirmed(self.now)
    }
}
