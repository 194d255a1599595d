//! A connection, and statements on one row at a time.

use std::any::Any;

use evenmatch_terms::Time;

use super::driver::{Driver, Mode, Params};
use super::value::{Row, Value, params};
use super::{postgres, sqlite};
use crate::{Location, Result};

/// A connection inside a transaction. A read-only one sees the store at one moment.
pub struct Db {
    pub(super) driver: Box<dyn Driver>,
    pub(crate) now: Time,
    mode: Mode,
    memos: Vec<Box<dyn Any + Send>>,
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
