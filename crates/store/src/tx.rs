//! A write transaction: the connection, its counters and its outbox.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use evenmatch_engine::{Event, Recorded};

use crate::Result;
use crate::sql::{Db, params};

/// The right to change the store. Nothing else writes while it is held, on any node.
pub struct Tx<'a> {
    db: &'a mut Db,
    /// Counters are read once and written once in a transaction, however often they move.
    counters: BTreeMap<String, Counter>,
    outbox: Vec<Arc<Recorded>>,
}

#[derive(Clone, Copy, Default)]
struct Counter {
    stored: i64,
    value: i64,
}

/// What to go back to when one command of a transaction is undone.
pub(crate) struct Mark {
    counters: BTreeMap<String, Counter>,
    events: usize,
}

impl<'a> Tx<'a> {
    pub(crate) fn new(db: &'a mut Db) -> Self {
        Self { db, counters: BTreeMap::new(), outbox: Vec::new() }
    }

    /// Announces something. The event commits with the change that it tells of, or not at all.
    pub fn emit(&mut self, event: Event) -> Result<()> {
        let recorded = Recorded::new(self.next(crate::events::POSITION)?, self.now(), event);
        self.db.execute(
            "INSERT INTO events (position, at, body) VALUES ($1, $2, $3)",
            params![recorded.position, recorded.at, serde_json::to_string(&recorded.event)?],
        )?;
        self.outbox.push(Arc::new(recorded));
        Ok(())
    }

    /// The next of 1, 2, 3… under this name, in commit order and without gaps.
    pub(crate) fn next(&mut self, counter: &str) -> Result<u64> {
        self.add(counter, 1).map(i64::unsigned_abs)
    }

    /// Moves a counter, and gives its new value. Adding 0 reads it.
    pub(crate) fn add(&mut self, name: &str, amount: i64) -> Result<i64> {
        self.db.writes += u64::from(amount != 0);
        if let Some(counter) = self.counters.get_mut(name) {
            counter.value += amount;
            return Ok(counter.value);
        }
        let stored = self.db.counter(name)?;
        self.counters.insert(name.into(), Counter { stored, value: stored + amount });
        Ok(stored + amount)
    }

    pub(crate) fn mark(&mut self) -> Result<Mark> {
        self.db.script("SAVEPOINT command")?;
        Ok(Mark { counters: self.counters.clone(), events: self.outbox.len() })
    }

    pub(crate) fn keep(&mut self) -> Result<()> {
        self.db.script("RELEASE command")
    }

    pub(crate) fn go_back(&mut self, mark: Mark) -> Result<()> {
        self.counters = mark.counters;
        self.outbox.truncate(mark.events);
        self.db.undo("ROLLBACK TO command; RELEASE command")
    }

    /// Commits, and gives the events that now stand.
    pub(crate) fn commit(self) -> Result<Vec<Arc<Recorded>>> {
        for (name, counter) in self.counters.iter().filter(|(_, c)| c.value != c.stored) {
            self.db.execute(
                "INSERT INTO counters (name, value) VALUES ($1, $2)
                 ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                params![name, counter.value],
            )?;
        }
        self.db.commit()?;
        Ok(self.outbox)
    }
}

impl Db {
    /// A counter as it was last committed. Inside a write, use `Tx::add` instead.
    pub(crate) fn counter(&mut self, name: &str) -> Result<i64> {
        let sql = "SELECT value FROM counters WHERE name = $1";
        Ok(self.one(sql, params![name], |row| row.get(0))?.unwrap_or(0))
    }
}

impl Deref for Tx<'_> {
    type Target = Db;

    fn deref(&self) -> &Db {
        self.db
    }
}

impl DerefMut for Tx<'_> {
    fn deref_mut(&mut self) -> &mut Db {
        self.db
    }
}
