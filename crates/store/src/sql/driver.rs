//! What each engine must be able to do.

use evenmatch_terms::Time;

use super::value::{Row, Value};
use crate::{Error, Result};

/// What a transaction is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Read,
    /// A read of any length, which a standby may serve.
    Snapshot,
    /// On PostgreSQL, other nodes write meanwhile: what is not locked may change between reads.
    Write,
}

pub(super) type EachRow<'a> = &'a mut dyn FnMut(Row<'_>) -> Result<()>;

/// What a statement is run on. Neither keys nor rows are ever empty.
#[derive(Clone, Copy)]
pub(super) enum Params<'a> {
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

pub(super) trait Driver: Send {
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

pub(super) fn stale_query() -> Error {
    Error::Broken("a query was read after its transaction".into())
}

/// How a named lock is held.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lock {
    /// By one transaction alone.
    Exclusive,
    /// By any number, while none holds it exclusively.
    Shared,
}
