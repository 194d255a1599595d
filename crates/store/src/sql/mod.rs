//! One small, synchronous SQL interface over both engines.
//!
//! Statements are written once, with `$1` for parameters. Columns are `BIGINT`, `DOUBLE PRECISION`,
//! `TEXT` or `BYTEA`. PostgreSQL needs a cast on `SUM` and `AVG`, and on a NULL parameter whose
//! type the statement does not show. A query may end in `FOR UPDATE` or `FOR SHARE`, which SQLite,
//! with its one writer, leaves out.

mod batch;
mod buffer;
mod postgres;
mod sqlite;
#[cfg(test)]
mod tests;
mod value;

use std::any::Any;

use evenmatch_terms::Time;

pub(crate) use self::batch::{Lock, Query};
pub(crate) use self::buffer::Buffer;
pub(crate) use self::value::{FromValue, Row, Value, params};
use crate::{Error, Location, Result};

/// A connection inside a transaction. A read-only one sees the store at one moment.
pub struct Db {
    driver: Box<dyn Driver>,
    pub(crate) now: Time,
    mode: Mode,
    memos: Vec<Box<dyn Any + Send>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Read,
    /// A read of any length, which a standby may serve.
    Snapshot,
    /// On PostgreSQL, other nodes write meanwhile: what is not locked may change between reads.
    Write,
}

type EachRow<'a> = &'a mut dyn FnMut(Row<'_>) -> Result<()>;

/// What a statement is run on. Neither keys nor rows are ever empty.
#[derive(Clone, Copy)]
enum Params<'a> {
    One(&'a [Value<'a>]),
    /// The keys are the last parameter, which stands in `= ANY($n)`.
    Keys {
        fixed: &'a [Value<'a>],
        keys: &'a [Value<'a>],
    },
    /// The parameters of each row, end to end.
    Rows {
        width: usize,
        values: &'a [Value<'a>],
    },
}

trait Driver: Send {
    /// Starts a transaction. Gives the database's time, where several machines may share it.
    fn begin(&mut self, mode: Mode) -> Result<Option<Time>>;
    fn commit(&mut self) -> Result<()> {
        self.script("COMMIT")
    }
    fn scrub_after_commit(&mut self) {}
    /// Runs statements that take no parameters.
    fn script(&mut self, sql: &str) -> Result<()>;
    /// Runs a statement, perhaps later: its error may come from the next call that waits.
    fn send(&mut self, sql: &str, params: Params<'_>) -> Result<()>;
    fn count(&mut self, sql: &str, params: &[Value<'_>]) -> Result<u64>;
    fn query(&mut self, sql: &str, params: &[Value<'_>], each: EachRow<'_>) -> Result<()>;
    /// Like `send`, but keeps the rows under the number that it gives.
    fn ask(&mut self, sql: &str, params: Params<'_>) -> Result<usize>;
    fn answer(&mut self, query: usize, each: EachRow<'_>) -> Result<()>;
    fn wait(&mut self) -> Result<()> {
        Ok(())
    }
    fn lock(&mut self, _name: &str, _lock: Lock) -> Result<()> {
        Ok(())
    }
    fn lift_time_limits(&mut self) {}
    fn is_shared(&self) -> bool {
        false
    }
    /// Runs a script that undoes work, whatever errors that work met.
    fn undo(&mut self, sql: &str) -> Result<()> {
        self.script(sql)
    }
    /// Ends the transaction, if any. False if the connection is of no more use.
    fn roll_back(&mut self) -> bool;
    /// Rewrites table definitions for this engine.
    fn dialect(&self, schema: &str) -> String;
    /// A query for the name of every table and column.
    fn columns_query(&self) -> &'static str;
}

fn stale_query() -> Error {
    Error::Broken("a query was read after its transaction".into())
}

impl Db {
    pub(crate) fn connect(location: &Location, mode: Mode) -> Result<Self> {
        let driver: Box<dyn Driver> = match location {
            Location::Sqlite(path) => Box::new(sqlite::Sqlite::open(path, mode)?),
            Location::Postgres(url) => Box::new(postgres::Postgres::connect(url, mode)?),
        };
        Ok(Self { driver, now: Time::ZERO, mode, memos: Vec::new() })
    }

    /// When this transaction began.
    pub fn now(&self) -> Time {
        self.now
    }

    /// Whether this transaction may change the store, and so must lock what it reads to change.
    pub(crate) fn is_writing(&self) -> bool {
        self.mode == Mode::Write
    }

    /// What this transaction has read and will want again: one value of each type. It is forgotten
    /// when the transaction ends, or any of it is undone.
    pub(crate) fn memo<T: Any + Send + Default>(&mut self) -> &mut T {
        if !self.memos.iter().any(|memo| memo.is::<T>()) {
            self.memos.push(Box::new(T::default()));
        }
        self.memos.iter_mut().find_map(|memo| memo.downcast_mut()).expect("it was just added")
    }

    pub(crate) fn begin(&mut self, mode: Mode) -> Result<()> {
        self.memos.clear();
        self.mode = mode;
        self.now =
            self.driver.begin(mode)?.map_or_else(crate::wall_clock, crate::clock::of_database);
        Ok(())
    }

    pub(crate) fn commit(&mut self) -> Result<()> {
        self.driver.commit()
    }

    /// Leaves no text that has been deleted in SQLite's files, once this transaction commits. If a
    /// long read is in the way, that follows soon after the read ends.
    pub fn scrub_after_commit(&mut self) {
        self.driver.scrub_after_commit();
    }

    /// False if the connection is of no more use.
    pub(crate) fn roll_back(&mut self) -> bool {
        self.driver.roll_back()
    }

    /// Runs a script that undoes work, which may be work that failed.
    pub(crate) fn undo(&mut self, sql: &str) -> Result<()> {
        self.memos.clear();
        self.driver.undo(sql)
    }

    /// Lets this transaction take as long as it needs, as a migration or a copy may.
    pub(crate) fn lift_time_limits(&mut self) {
        self.driver.lift_time_limits();
    }

    pub(crate) fn script(&mut self, sql: &str) -> Result<()> {
        self.driver.script(sql)
    }

    pub(crate) fn define(&mut self, schema: &str) -> Result<()> {
        let schema = self.driver.dialect(schema);
        self.driver.script(&schema)
    }

    /// Every table and column name, with each table's columns together and in order.
    pub(crate) fn columns(&mut self) -> Result<Vec<(String, String)>> {
        self.all(self.driver.columns_query(), params![], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// Changes data. On PostgreSQL it is pipelined, and costs no round trip of its own.
    pub(crate) fn execute(&mut self, sql: &str, params: &[Value<'_>]) -> Result<()> {
        self.driver.send(sql, Params::One(params))
    }

    /// Changes data, and counts the rows changed.
    pub(crate) fn changed(&mut self, sql: &str, params: &[Value<'_>]) -> Result<u64> {
        self.driver.count(sql, params)
    }

    /// Visits each row without holding them all. A query must not change data.
    pub(crate) fn each(
        &mut self,
        sql: &str,
        params: &[Value<'_>],
        mut visit: impl FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        self.driver.query(sql, params, &mut visit)
    }

    pub(crate) fn all<T>(
        &mut self,
        sql: &str,
        params: &[Value<'_>],
        mut read: impl FnMut(Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.each(sql, params, |row| read(row).map(|value| rows.push(value)))?;
        Ok(rows)
    }

    /// The row of a query that gives at most one.
    pub(crate) fn one<T>(
        &mut self,
        sql: &str,
        params: &[Value<'_>],
        mut read: impl FnMut(Row<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut found = None;
        self.each(sql, params, |row| read(row).map(|value| found = Some(value)))?;
        Ok(found)
    }
}
