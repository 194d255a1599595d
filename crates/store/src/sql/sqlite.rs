//! The embedded engine.

mod checkpoints;
mod scrub;

use std::path::Path;

use evenmatch_terms::Time;
use foldhash::HashMap;
use parking_lot::Mutex;
use rusqlite::types::ValueRef;
use rusqlite::{CachedStatement, Connection, ErrorCode, OpenFlags, Statement, ffi};
use smallvec::SmallVec;

use self::checkpoints::Checkpoints;
use self::scrub::{BUSY_TIMEOUT, Scrub};
use super::driver::{Driver, EachRow, Params, stale_query};
use super::{Buffer, Mode, Row, Value};
use crate::{Error, Result};

/// `FULL` syncs the log at every commit, so that an answer survives a power cut as well as a crash.
/// The automatic checkpoint steps in only if the helper falls far behind.
const WRITER_SETTINGS: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA cache_size = -40000;
    PRAGMA wal_autocheckpoint = 32000;
    PRAGMA journal_size_limit = 134217728;
    PRAGMA secure_delete = ON;";

/// The last connection to close moves the log into the file, and removes it. Two that closed at
/// once would each leave that to the other.
static CLOSING: Mutex<()> = Mutex::new(());

pub(super) struct Sqlite {
    checkpoints: Checkpoints,
    scrub: Scrub,
    connection: Connection,
    translated: HashMap<String, String>,
    queries: usize,
    /// The width and the rows of each query that has not been read.
    answers: HashMap<usize, (usize, Buffer)>,
}

impl Sqlite {
    pub(super) fn open(path: &Path, mode: Mode) -> Result<Self> {
        // A reader too must be able to write, in case it is the last to close.
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, mode == Mode::Write);
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(256);
        let mut scrub = Scrub::Done;
        if mode == Mode::Write {
            connection.execute_batch(WRITER_SETTINGS)?;
            if let Err(error) = scrub::drop_old_free_pages(&connection) {
                tracing::warn!(%error, "could not compact the store: the next start tries again");
            }
            // Only now, since compacting makes a temporary copy of the whole store.
            connection.execute_batch("PRAGMA temp_store = MEMORY")?;
            // The last process may have died before its scrub.
            scrub = Scrub::Wanted;
        } else {
            connection.execute_batch("PRAGMA query_only = ON")?;
        }
        let (checkpoints, (translated, queries, answers)) =
            (Checkpoints::new(path), Default::default());
        Ok(Self { checkpoints, scrub, connection, translated, queries, answers })
    }

    fn prepared(&mut self, sql: &str) -> Result<CachedStatement<'_>> {
        Ok(match self.translated.get(sql) {
            Some(translated) => self.connection.prepare_cached(translated)?,
            None => {
                let translated = self.translated.entry(sql.to_owned());
                self.connection.prepare_cached(translated.or_insert(translate(sql)))?
            }
        })
    }

    /// Calls `run` with the statement bound to each key or row in turn.
    fn for_each_binding(
        &mut self,
        sql: &str,
        params: Params<'_>,
        mut run: impl FnMut(&mut Statement<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut statement = self.prepared(sql)?;
        let (fixed, width, values) = match params {
            Params::One(values) => {
                bind(&mut statement, 0, values)?;
                return run(&mut statement);
            }
            Params::Keys { fixed, keys } => (fixed, 1, keys),
            Params::Rows { width, values } => (&[][..], width, values),
        };
        bind(&mut statement, 0, fixed)?;
        values.chunks(width).try_for_each(|row| {
            bind(&mut statement, fixed.len(), row)?;
            run(&mut statement)
        })
    }
}

/// SQLite numbers `$2` by where it first appears, and `?2` by its digits. It takes keys one at a
/// time, and has no row locks.
fn translate(sql: &str) -> String {
    let locks = ["FOR UPDATE", "FOR NO KEY UPDATE", "FOR SHARE", "FOR KEY SHARE", "SKIP LOCKED"];
    let sql = sql.replace("= ANY($", "= ($").replace('$', "?");
    locks.iter().fold(sql, |sql, lock| sql.replace(lock, ""))
}

fn bind(statement: &mut Statement<'_>, skipped: usize, params: &[Value<'_>]) -> Result<()> {
    for (place, param) in params.iter().enumerate() {
        let value = match *param {
            Value::Null => ValueRef::Null,
            Value::Int(number) => ValueRef::Integer(number),
            Value::Real(number) => ValueRef::Real(number),
            Value::Text(text) => ValueRef::Text(text.as_bytes()),
            Value::Bytes(bytes) => ValueRef::Blob(bytes),
        };
        statement.raw_bind_parameter(skipped + place + 1, value)?;
    }
    Ok(())
}

fn read_rows(statement: &mut Statement<'_>, each: EachRow<'_>) -> Result<()> {
    let width = statement.column_count();
    let mut rows = statement.raw_query();
    while let Some(row) = rows.next()? {
        let mut values = SmallVec::<[Value<'_>; 16]>::new();
        for column in 0..width {
            values.push(match row.get_ref(column)? {
                ValueRef::Null => Value::Null,
                ValueRef::Integer(number) => Value::Int(number),
                ValueRef::Real(number) => Value::Real(number),
                ValueRef::Text(bytes) => Value::Text(
                    str::from_utf8(bytes).map_err(|error| Error::Broken(error.to_string()))?,
                ),
                ValueRef::Blob(bytes) => Value::Bytes(bytes),
            });
        }
        each(Row(&values))?;
    }
    Ok(())
}

impl Driver for Sqlite {
    fn begin(&mut self, mode: Mode) -> Result<Option<Time>> {
        self.answers.clear();
        if mode == Mode::Write {
            self.scrub.run_if_due(&self.connection);
            self.checkpoints.keep_up(&self.connection);
        }
        self.count(if mode == Mode::Write { "BEGIN IMMEDIATE" } else { "BEGIN" }, &[])?;
        Ok(None)
    }

    fn commit(&mut self) -> Result<()> {
        self.count("COMMIT", &[])?;
        self.scrub.run_if_due(&self.connection);
        Ok(())
    }

    fn scrub_after_commit(&mut self) {
        self.scrub = Scrub::Wanted;
    }

    fn script(&mut self, sql: &str) -> Result<()> {
        Ok(self.connection.execute_batch(sql)?)
    }

    /// Rows go one at a time: for several in a statement, SQLite would copy each page that it
    /// touches, to be able to undo the statement.
    fn send(&mut self, sql: &str, params: Params<'_>) -> Result<()> {
        self.for_each_binding(sql, params, |statement| read_rows(statement, &mut |_| Ok(())))
    }

    fn count(&mut self, sql: &str, params: &[Value<'_>]) -> Result<u64> {
        let mut statement = self.prepared(sql)?;
        bind(&mut statement, 0, params)?;
        Ok(statement.raw_execute()? as u64)
    }

    fn query(&mut self, sql: &str, params: &[Value<'_>], each: EachRow<'_>) -> Result<()> {
        self.for_each_binding(sql, Params::One(params), |statement| read_rows(statement, each))
    }

    fn ask(&mut self, sql: &str, params: Params<'_>) -> Result<usize> {
        let (mut width, mut rows) = (1, Buffer::default());
        self.for_each_binding(sql, params, |statement| {
            read_rows(statement, &mut |row| {
                width = row.0.len();
                rows.push(row.0);
                Ok(())
            })
        })?;
        self.queries += 1;
        self.answers.insert(self.queries, (width, rows));
        Ok(self.queries)
    }

    fn answer(&mut self, query: usize, each: EachRow<'_>) -> Result<()> {
        let (width, rows) = self.answers.remove(&query).ok_or_else(stale_query)?;
        rows.values().chunks(width).try_for_each(|row| each(Row(row)))
    }

    fn roll_back(&mut self) -> bool {
        self.connection.is_autocommit() || self.count("ROLLBACK", &[]).is_ok()
    }

    /// Only a key that is spelled `INTEGER` is the row's own id, which saves an index.
    fn dialect(&self, schema: &str) -> String {
        schema.replace("BIGINT PRIMARY KEY", "INTEGER PRIMARY KEY").replace("BYTEA", "BLOB")
    }

    fn columns_query(&self) -> &'static str {
        "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
         WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY t.name, c.cid"
    }
}

impl Drop for Sqlite {
    fn drop(&mut self) {
        self.checkpoints.finish();
        // Another process may have the file open, and this may not be the last connection.
        if self.connection.pragma_query_value(None, "query_only", |row| row.get(0)) == Ok(false) {
            self.roll_back();
            Scrub::Wanted.run_if_due(&self.connection);
        }
        let _closing = CLOSING.lock();
        if let Ok(placeholder) = Connection::open_in_memory() {
            self.connection = placeholder;
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::*;
        let unique = [ffi::SQLITE_CONSTRAINT_UNIQUE, ffi::SQLITE_CONSTRAINT_PRIMARYKEY];
        if error.sqlite_error().is_some_and(|error| unique.contains(&error.extended_code.get())) {
            return Self::Contended(error.to_string());
        }
        match error.sqlite_error_code() {
            Some(DiskFull | SystemIoFailure | DatabaseBusy | CannotOpen | ReadOnly) => {
                Self::Unavailable(error.to_string())
            }
            _ => Self::Broken(error.to_string()),
        }
    }
}
