//! The embedded engine.

mod checkpoints;

use std::path::Path;
use std::time::Duration;

use evenmatch_terms::Time;
use foldhash::HashMap;
use rusqlite::types::ValueRef;
use rusqlite::{CachedStatement, Connection, ErrorCode, OpenFlags};
use smallvec::SmallVec;

use self::checkpoints::Checkpoints;
use super::{Driver, EachRow, Mode, Row, Value};
use crate::{Error, Result};

/// `FULL` syncs the log at every commit, so that an answer survives a power cut as well as a crash.
/// The automatic checkpoint steps in only if the helper falls far behind.
const WRITER_SETTINGS: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA cache_size = -65536;
    PRAGMA temp_store = MEMORY;
    PRAGMA wal_autocheckpoint = 32000;
    PRAGMA journal_size_limit = 134217728;
    PRAGMA secure_delete = FAST;";

pub(super) struct Sqlite {
    /// It is dropped first, so that the writer is the last to close the file and tidies its log.
    checkpoints: Checkpoints,
    connection: Connection,
    /// SQLite numbers `$2` by where it first appears, and `?2` by its digits.
    renumbered: HashMap<String, String>,
}

impl Sqlite {
    pub(super) fn open(path: &Path, mode: Mode) -> Result<Self> {
        let access = match mode {
            Mode::Read => OpenFlags::SQLITE_OPEN_READ_ONLY,
            Mode::Write => OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE,
        };
        let connection =
            Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        connection.busy_timeout(Duration::from_secs(5))?;
        connection.set_prepared_statement_cache_capacity(256);
        if mode == Mode::Write {
            connection.execute_batch(WRITER_SETTINGS)?;
        }
        Ok(Self { checkpoints: Checkpoints::new(path), connection, renumbered: HashMap::default() })
    }

    fn bound(&mut self, sql: &str, params: &[Value<'_>]) -> Result<CachedStatement<'_>> {
        let mut statement = match self.renumbered.get(sql) {
            Some(renumbered) => self.connection.prepare_cached(renumbered)?,
            None => {
                let renumbered = self.renumbered.entry(sql.to_owned());
                self.connection.prepare_cached(renumbered.or_insert(sql.replace('$', "?")))?
            }
        };
        for (place, param) in params.iter().enumerate() {
            let value = match *param {
                Value::Null => ValueRef::Null,
                Value::Int(number) => ValueRef::Integer(number),
                Value::Real(number) => ValueRef::Real(number),
                Value::Text(text) => ValueRef::Text(text.as_bytes()),
                Value::Bytes(bytes) => ValueRef::Blob(bytes),
            };
            statement.raw_bind_parameter(place + 1, value)?;
        }
        Ok(statement)
    }
}

impl Driver for Sqlite {
    fn begin(&mut self, mode: Mode) -> Result<Option<Time>> {
        if mode == Mode::Write {
            self.checkpoints.keep_up(&self.connection);
        }
        self.count(if mode == Mode::Write { "BEGIN IMMEDIATE" } else { "BEGIN" }, &[])?;
        Ok(None)
    }

    fn script(&mut self, sql: &str) -> Result<()> {
        Ok(self.connection.execute_batch(sql)?)
    }

    fn send(&mut self, sql: &str, params: &[Value<'_>]) -> Result<()> {
        self.count(sql, params).map(drop)
    }

    fn count(&mut self, sql: &str, params: &[Value<'_>]) -> Result<u64> {
        Ok(self.bound(sql, params)?.raw_execute()? as u64)
    }

    fn query(&mut self, sql: &str, params: &[Value<'_>], each: EachRow<'_>) -> Result<()> {
        let mut statement = self.bound(sql, params)?;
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

    /// For several, SQLite would copy each page that it touches, to be able to undo the statement.
    fn rows_in_an_insert(&self) -> usize {
        1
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

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::*;
        match error.sqlite_error_code() {
            Some(DiskFull | SystemIoFailure | DatabaseBusy | CannotOpen | ReadOnly) => {
                Self::Unavailable(error.to_string())
            }
            _ => Self::Broken(error.to_string()),
        }
    }
}
