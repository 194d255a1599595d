//! A write transaction: the connection, its counters and its outbox.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use evenmatch_engine::{Event, Recorded};

use crate::events::POSITION;
use crate::numbers::Sequence;
use crate::sql::{Db, Query, Value, params};
use crate::{Result, mentions};

/// The right to change the store.
///
/// On PostgreSQL other transactions run beside it. Whatever it reads in order to change, it must
/// lock first: the row itself, or its subject by name.
pub struct Tx<'a> {
    db: &'a mut Db,
    unsaved: Unsaved,
}

/// What is written only with the commit.
#[derive(Default)]
struct Unsaved {
    /// Counters are read at most once, and written once, however often they move.
    counters: BTreeMap<String, Counter>,
    /// The highest number taken from each of PostgreSQL's sequences.
    highest: BTreeMap<Sequence, u64>,
    outbox: Vec<Event>,
}

#[derive(Clone, Copy, Default)]
struct Counter {
    /// Its value when it was locked, if it has been.
    stored: Option<i64>,
    change: i64,
}

/// Numbers that have been asked for.
pub(crate) enum Reserved {
    Taken(Vec<u64>),
    Asked(Sequence, Query),
}

impl<'a> Tx<'a> {
    pub(crate) fn new(db: &'a mut Db) -> Self {
        Self { db, unsaved: Unsaved::default() }
    }

    /// Announces something. The event commits with the change that it tells of, or not at all.
    pub fn emit(&mut self, event: Event) -> Result<()> {
        self.unsaved.outbox.push(event);
        Ok(())
    }

    /// The next of 1, 2, 3… under this name, in commit order and without gaps.
    pub(crate) fn next(&mut self, counter: &str) -> Result<u64> {
        self.add(counter, 1).map(i64::unsigned_abs)
    }

    /// Locks a counter, moves it, and gives its new value. Adding 0 reads it.
    pub(crate) fn add(&mut self, name: &str, amount: i64) -> Result<i64> {
        let stored = match self.unsaved.counters.get(name).and_then(|counter| counter.stored) {
            Some(stored) => stored,
            None if self.db.is_shared() => {
                let lock = "INSERT INTO counters (name, value) VALUES ($1, 0)
                    ON CONFLICT (name) DO UPDATE SET value = counters.value RETURNING value";
                self.db.one(lock, params![name], |row| row.get(0))?.unwrap_or(0)
            }
            None => self.db.counter(name)?,
        };
        let counter = self.unsaved.counters.entry(name.into()).or_default();
        *counter = Counter { stored: Some(stored), change: counter.change + amount };
        Ok(stored + counter.change)
    }

    /// Moves a counter that many transactions move at once. It is locked only for the commit.
    pub(crate) fn add_at_commit(&mut self, name: &str, amount: i64) {
        self.unsaved.counters.entry(name.into()).or_default().change += amount;
    }

    /// How far this transaction has moved a counter.
    pub(crate) fn change_of(&self, name: &str) -> i64 {
        self.unsaved.counters.get(name).map_or(0, |counter| counter.change)
    }

    /// Asks for new numbers, at no round trip of its own.
    pub(crate) fn reserve(&mut self, sequence: Sequence, count: usize) -> Result<Reserved> {
        if count == 0 {
            return Ok(Reserved::Taken(Vec::new()));
        }
        if self.db.is_shared() {
            let query = self.db.ask(&sequence.next_numbers(), params![count])?;
            return Ok(Reserved::Asked(sequence, query));
        }
        let last = self.add(sequence.counter(), count as i64)?.unsigned_abs();
        Ok(Reserved::Taken((last + 1 - count as u64..=last).collect()))
    }

    /// The numbers that were asked for, in rising order.
    pub(crate) fn numbers(&mut self, reserved: Reserved) -> Result<Vec<u64>> {
        match reserved {
            Reserved::Taken(numbers) => Ok(numbers),
            Reserved::Asked(sequence, query) => {
                let numbers: Vec<u64> = self.db.collect(query, |row| row.get(0))?;
                self.unsaved.highest.extend(numbers.last().map(|last| (sequence, *last)));
                Ok(numbers)
            }
        }
    }

    /// Gives back the last numbers that were taken, where the engine allows it.
    pub(crate) fn give_back(&mut self, sequence: Sequence, count: usize) {
        if !self.db.is_shared() {
            self.add_at_commit(sequence.counter(), -(count as i64));
        }
    }

    /// Runs `work` so that its error undoes it alone, and leaves the transaction usable.
    pub(crate) fn with_savepoint(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Result<()>> {
        self.db.execute("SAVEPOINT command", params![])?;
        let (counters, events) = (self.unsaved.counters.clone(), self.unsaved.outbox.len());
        match work(self) {
            Ok(()) => self.db.execute("RELEASE command", params![]).map(Ok),
            Err(error @ crate::Error::Unavailable(_)) => Err(error),
            Err(error) => {
                self.unsaved.counters = counters;
                self.unsaved.outbox.truncate(events);
                self.db.undo("ROLLBACK TO command; RELEASE command").map(|()| Err(error))
            }
        }
    }

    /// Commits, and gives the events that now stand.
    ///
    /// The events' counter is moved, the events are written and the commit is made in one flight.
    /// So transactions take turns only for that tail, and positions have no gaps.
    pub(crate) fn commit(mut self) -> Result<Vec<Arc<Recorded>>> {
        self.add_at_commit(POSITION, self.unsaved.outbox.len() as i64);
        let (Self { db, unsaved: Unsaved { counters, highest, outbox } }, mut head) = (self, None);
        let now = db.now();
        let bodies = outbox.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
        let moved = counters.iter().filter(|(_, counter)| counter.change != 0);
        db.execute_rows(
            "INSERT INTO counters (name, value) VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET value = counters.value + excluded.value",
            moved.map(|(name, counter)| [Value::of(name), Value::Int(counter.change)]),
        )?;
        db.execute_rows(
            "INSERT INTO counters (name, value) VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET value = GREATEST(counters.value, excluded.value)",
            highest
                .iter()
                .map(|(sequence, last)| [Value::Text(sequence.counter()), Value::of(last)]),
        )?;
        if !outbox.is_empty() {
            head = Some(db.ask("SELECT value FROM counters WHERE name = $1", params![POSITION])?);
            let rows = (0..bodies.len() as i64).rev().zip(&bodies);
            db.execute_rows(
                "INSERT INTO events (position, at, body)
                 VALUES ((SELECT value FROM counters WHERE name = 'events') - $1, $2, $3)",
                rows.map(|(from_end, body)| {
                    [Value::Int(from_end), Value::of(&now), Value::of(body)]
                }),
            )?;
            if db.is_shared() {
                mentions::write_newest(db, &outbox)?;
            } else {
                let first = db.counter(POSITION)?.unsigned_abs() + 1 - outbox.len() as u64;
                mentions::write(db, (first..).zip(&outbox))?;
            }
        }
        db.commit()?;
        let Some(head) = head else { return Ok(Vec::new()) };
        let head: u64 = db.single(head, |row| row.get(0))?.unwrap_or(0);
        let positioned = (head + 1 - outbox.len() as u64..).zip(outbox);
        Ok(positioned
            .map(|(position, event)| Arc::new(Recorded::new(position, now, event)))
            .collect())
    }
}

impl Db {
    /// A counter as it was last committed.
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
