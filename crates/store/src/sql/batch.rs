//! Statements on many rows at once, and queries whose rows are read later.
//!
//! Nothing here waits for PostgreSQL until rows are read, so a batch costs one round trip however
//! many statements it has. SQLite runs each statement when it is given.

use super::db::Db;
use super::driver::{Lock, Params};
use super::value::{Row, Value};
use crate::Result;

/// A query that has been sent. Its rows can be read once, until the next transaction begins.
#[must_use = "its rows have not been read"]
pub(crate) struct Query(Option<usize>);

impl Db {
    /// Runs a statement that is written for one row, for each of `rows`.
    ///
    /// It is an `INSERT … VALUES (…)`, or an `UPDATE` or `DELETE` with a `WHERE`. No two of the
    /// rows may share a key, and `ON CONFLICT` reads a row's values from `excluded`.
    pub(crate) fn execute_rows<'a, const WIDTH: usize>(
        &mut self,
        sql: &str,
        rows: impl IntoIterator<Item = [Value<'a>; WIDTH]>,
    ) -> Result<()> {
        let rows: Vec<_> = rows.into_iter().collect();
        if rows.is_empty() {
            return Ok(());
        }
        self.driver.send(sql, Params::Rows { width: WIDTH, values: rows.as_flattened() })
    }

    /// Runs a statement whose last parameter stands in `= ANY($n)`. `fixed` are `$1` and on.
    pub(crate) fn execute_keys<'a>(
        &mut self,
        sql: &str,
        fixed: &[Value<'a>],
        keys: impl IntoIterator<Item = Value<'a>>,
    ) -> Result<()> {
        let keys = sorted(keys);
        if keys.is_empty() {
            return Ok(());
        }
        self.driver.send(sql, Params::Keys { fixed, keys: &keys })
    }

    /// Sends a statement that gives rows. It may change data, with `RETURNING`.
    pub(crate) fn ask(&mut self, sql: &str, params: &[Value<'_>]) -> Result<Query> {
        self.queue(sql, Params::One(params))
    }

    /// Like [`Db::execute_keys`], for a statement that gives rows.
    ///
    /// SQLite runs it for each key in order, so a `LIMIT` or an aggregate must not span keys.
    /// `ORDER BY key FOR UPDATE` locks rows in an order that cannot deadlock with its like.
    pub(crate) fn ask_keys<'a>(
        &mut self,
        sql: &str,
        fixed: &[Value<'a>],
        keys: impl IntoIterator<Item = Value<'a>>,
    ) -> Result<Query> {
        let keys = sorted(keys);
        if keys.is_empty() {
            return Ok(Query(None));
        }
        self.queue(sql, Params::Keys { fixed, keys: &keys })
    }

    /// Like [`Db::execute_rows`], with `RETURNING`, or for a `SELECT` by keys of several columns.
    pub(crate) fn ask_rows<'a, const WIDTH: usize>(
        &mut self,
        sql: &str,
        rows: impl IntoIterator<Item = [Value<'a>; WIDTH]>,
    ) -> Result<Query> {
        let rows: Vec<_> = rows.into_iter().collect();
        if rows.is_empty() {
            return Ok(Query(None));
        }
        self.queue(sql, Params::Rows { width: WIDTH, values: rows.as_flattened() })
    }

    fn queue(&mut self, sql: &str, params: Params<'_>) -> Result<Query> {
        Ok(Query(Some(self.driver.ask(sql, params)?)))
    }

    /// Visits the rows of a query.
    pub(crate) fn visit(
        &mut self,
        query: Query,
        mut visit: impl FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        query.0.map_or(Ok(()), |number| self.driver.answer(number, &mut visit))
    }

    pub(crate) fn collect<T>(
        &mut self,
        query: Query,
        mut read: impl FnMut(Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.visit(query, |row| read(row).map(|value| rows.push(value)))?;
        Ok(rows)
    }

    /// The row of a query that gives at most one.
    pub(crate) fn single<T>(
        &mut self,
        query: Query,
        mut read: impl FnMut(Row<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut found = None;
        self.visit(query, |row| read(row).map(|value| found = Some(value)))?;
        Ok(found)
    }

    /// Takes a lock until the transaction ends. Later statements run once it is held.
    pub(crate) fn lock(&mut self, name: &str, lock: Lock) -> Result<()> {
        self.driver.lock(name, lock)
    }

    /// Whether other nodes may be writing to this store.
    pub(crate) fn is_shared(&self) -> bool {
        self.driver.is_shared()
    }

    /// Visits the rows of `{select} = ANY(list)`. `fixed` are `$1` and on.
    pub(crate) fn each_in(
        &mut self,
        select: &str,
        fixed: &[Value<'_>],
        list: &[Value<'_>],
        visit: impl FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let sql = format!("{select} = ANY(${})", fixed.len() + 1);
        let query = self.ask_keys(&sql, fixed, list.iter().copied())?;
        self.visit(query, visit)
    }

    /// Runs `{insert} VALUES rows {on_conflict}`. No two of the rows may share a key.
    pub(crate) fn insert_rows<'a, const WIDTH: usize>(
        &mut self,
        insert: &str,
        on_conflict: &str,
        rows: impl Iterator<Item = [Value<'a>; WIDTH]>,
    ) -> Result<()> {
        self.execute_rows(&format!("{insert} VALUES ({}) {on_conflict}", places(WIDTH)), rows)
    }

    /// Inserts rows of a width that is known only at run time, given end to end.
    pub(crate) fn insert_values(
        &mut self,
        table: &str,
        columns: &[String],
        values: &[Value<'_>],
    ) -> Result<()> {
        if values.is_empty() {
            return Ok(());
        }
        let (width, columns) = (columns.len(), columns.join(", "));
        let sql = format!("INSERT INTO {table} ({columns}) VALUES ({})", places(width));
        self.driver.send(&sql, Params::Rows { width, values })
    }
}

/// `$1, $2` for two.
fn places(count: usize) -> String {
    (1..=count).map(|place| format!("${place}")).collect::<Vec<_>>().join(", ")
}

fn sorted<'a>(keys: impl IntoIterator<Item = Value<'a>>) -> Vec<Value<'a>> {
    let mut keys: Vec<_> = keys.into_iter().collect();
    keys.sort_unstable_by_key(|key| match *key {
        Value::Int(number) => (number, &[][..]),
        Value::Text(text) => (0, text.as_bytes()),
        Value::Bytes(bytes) => (0, bytes),
        Value::Null | Value::Real(_) => (0, &[][..]),
    });
    keys.dedup();
    keys
}
