//! The shared engine. It keeps no state in the session, so a pooler in transaction mode works.

mod clock;
mod pipeline;
mod statement;
mod tls;
mod url;

use std::time::{Duration, Instant};

use evenmatch_terms::{Fault, Time};
use foldhash::HashMap;
use futures_util::{FutureExt, TryStreamExt};
use smallvec::SmallVec;
use tokio_postgres::SimpleQueryMessage;
use tokio_postgres::config::{Host, SslMode, TargetSessionAttrs};

use self::clock::Clock;
use self::pipeline::{Pipeline, STATEMENT_TIMEOUT, Sent};
use self::statement::Statement;
use self::url::Parameters;
use super::driver::{Driver, EachRow, Params, stale_query};
use super::{Lock, Mode, Row, Value};
use crate::{Error, Result};

/// A flight is waited for once it holds this much, so that a long copy's memory is bounded.
const MAX_FLIGHT_BYTES: usize = 16 << 20;

/// Every statement has an index to go by. A table that grows quickly has stale statistics, with
/// which the planner would scan it. The cost put on such plans must not set off the compiler.
const PLAN_BY_INDEX: &str = "SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off;
    SET LOCAL enable_mergejoin = off; SET LOCAL jit = off";

/// The server ends a frozen node's transaction, and so its locks, before others give up on them.
const TIME_LIMITS: &str =
    "SET LOCAL idle_in_transaction_session_timeout = '5s'; SET LOCAL lock_timeout = '10s'";
const NO_TIME_LIMITS: &str = "SET LOCAL idle_in_transaction_session_timeout = 0;
    SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0";

/// A node that froze in the middle of a message is not idle, so no timeout ends its transaction.
/// Only one that has left the server waiting is ended, never one whose statement is slow.
const END_FROZEN_WRITERS: &str = "
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND wait_event_type = 'Client'
      AND application_name = current_setting('application_name')
      AND state = 'active' AND state_change < clock_timestamp() - interval '5 seconds'
      AND (backend_xid IS NOT NULL OR pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory'))";

/// The server's time, and whether it refuses writes.
const STATUS: &str = "SELECT CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT),
    pg_is_in_recovery() OR current_setting('default_transaction_read_only') = 'on'";

pub(super) struct Postgres {
    pipeline: Pipeline<Answer>,
    flight_bytes: usize,
    /// The transaction's first error. The server refuses every statement after it.
    failure: Option<Error>,
    queries: usize,
    rows: HashMap<usize, Vec<tokio_postgres::Row>>,
    clock: Clock,
    needs_primary: bool,
}

enum Answer {
    Done,
    Rows(usize, Vec<tokio_postgres::Row>),
    Status(Instant, Vec<SimpleQueryMessage>),
}

impl Postgres {
    pub(super) fn connect(url: &str, mode: Mode) -> Result<Self> {
        let mut parameters = Parameters::parse(url, |name| std::env::var(name).ok())?;
        let (ssl_mode, tls) = tls::settings(&mut parameters)?;
        let mut config = parameters.into_config()?;
        // Like libpq, it uses no TLS on a Unix socket.
        let is_remote = config.get_hosts().iter().any(|host| matches!(host, Host::Tcp(_)));
        config.ssl_mode(if is_remote { ssl_mode } else { SslMode::Disable });
        let needs_primary = mode != Mode::Snapshot;
        if needs_primary && config.get_hosts().len() > 1 {
            config.target_session_attrs(TargetSessionAttrs::ReadWrite);
        }
        let mut postgres = Self {
            pipeline: Pipeline::connect(&config, tls)?,
            flight_bytes: 0,
            failure: None,
            queries: 0,
            rows: HashMap::default(),
            clock: Clock::new(),
            needs_primary,
        };
        postgres.send_for_status(STATUS.into());
        postgres.query("SELECT current_setting('server_encoding')", &[], &mut |row| {
            let encoding: &str = row.get(0)?;
            if encoding == "UTF8" {
                return Ok(());
            }
            let fault = Fault::new(format!("the database's encoding is {encoding}, not UTF-8"));
            Err(fault
                .help("create one with `createdb --encoding=UTF8 --template=template0`")
                .into())
        })?;
        Ok(postgres)
    }

    fn send_script(&mut self, sql: &str) {
        let sql = sql.to_owned();
        self.pipeline.push(|client| {
            async move { client.batch_execute(&sql).await.map(|()| Answer::Done) }.boxed()
        });
    }

    /// Sends a script that ends in [`STATUS`].
    fn send_for_status(&mut self, sql: String) {
        let asked = Instant::now();
        self.pipeline.push(|client| {
            async move { Ok(Answer::Status(asked, client.simple_query(&sql).await?)) }.boxed()
        });
    }

    fn read_status(&mut self, asked: Instant, messages: &[SimpleQueryMessage]) -> Result<()> {
        for message in messages {
            let SimpleQueryMessage::Row(row) = message else { continue };
            if let Some(millis) = row.try_get(0)?.and_then(|text| text.parse().ok()) {
                self.clock.correct(Time::from_millis(millis), asked);
            }
            // A standby's rows may be stale too. The next connection may find the new primary.
            if self.needs_primary && row.try_get(1)? == Some("t") {
                self.pipeline.give_up();
                return Err(Error::Unavailable("the server is read-only, as a standby is".into()));
            }
        }
        Ok(())
    }

    fn statement(&mut self, sql: &str, params: Params<'_>) -> Result<Statement> {
        if self.flight_bytes > MAX_FLIGHT_BYTES {
            self.wait()?;
        }
        let statement = Statement::new(sql, params)?;
        self.flight_bytes += statement.size_in_bytes();
        Ok(statement)
    }

    /// Waits for every statement that has been sent, and gives the first error among them.
    fn wait(&mut self) -> Result<()> {
        self.flight_bytes = 0;
        while self.failure.is_none()
            && let Some(answer) = self.pipeline.next()
        {
            match answer {
                Ok(Answer::Done) => {}
                Ok(Answer::Rows(query, rows)) => drop(self.rows.insert(query, rows)),
                Ok(Answer::Status(asked, messages)) => {
                    self.failure = self.read_status(asked, &messages).err();
                }
                Err(error) => self.failure = Some(error),
            }
        }
        self.pipeline.abandon();
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Waits for a request that was started last, and for all before it.
    fn finish<T>(&mut self, sent: Sent<T>) -> Result<T> {
        self.wait()?;
        self.pipeline.finish(sent).inspect_err(|error| self.failure = Some(error.clone()))
    }
}

impl Driver for Postgres {
    fn begin(&mut self, mode: Mode) -> Result<Option<Time>> {
        if !self.pipeline.flush() {
            return Err(Error::Unavailable("the connection is lost".into()));
        }
        self.rows.clear();
        self.failure = None;
        self.pipeline.timeout = STATEMENT_TIMEOUT;
        self.send_for_status(match mode {
            Mode::Write => format!(
                "BEGIN ISOLATION LEVEL READ COMMITTED; {TIME_LIMITS}; {PLAN_BY_INDEX}; {STATUS}"
            ),
            Mode::Read => {
                format!(
                    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {PLAN_BY_INDEX}; {STATUS}"
                )
            }
            Mode::Snapshot => format!(
                "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {NO_TIME_LIMITS}; {STATUS}"
            ),
        });
        Ok(Some(self.clock.now()))
    }

    fn lift_time_limits(&mut self) {
        self.pipeline.timeout = Duration::MAX;
        self.send_script(NO_TIME_LIMITS);
    }

    fn lock(&mut self, name: &str, lock: Lock) -> Result<()> {
        // With the schema in the name, stores that share a database do not meet.
        let kind = if lock == Lock::Shared { "_shared" } else { "" };
        let sql = format!(
            "SELECT pg_advisory_xact_lock{kind}(
                 hashtextextended(concat('evenmatch ', current_schema(), ' ', $1), 0))"
        );
        self.send(&sql, Params::One(&[Value::Text(name)]))
    }

    /// `COMMIT` after a failure rolls back and reports success, so the first error is what counts.
    fn script(&mut self, sql: &str) -> Result<()> {
        self.send_script(sql);
        self.wait()
    }

    fn send(&mut self, sql: &str, params: Params<'_>) -> Result<()> {
        let statement = self.statement(sql, params)?;
        self.pipeline.push(|client| {
            async move { statement.execute(&client).await.map(|_| Answer::Done) }.boxed()
        });
        Ok(())
    }

    fn count(&mut self, sql: &str, params: &[Value<'_>]) -> Result<u64> {
        let statement = self.statement(sql, Params::One(params))?;
        let sent =
            self.pipeline.start(|client| async move { statement.execute(&client).await }.boxed());
        self.finish(sent)
    }

    fn query(&mut self, sql: &str, params: &[Value<'_>], each: EachRow<'_>) -> Result<()> {
        let statement = self.statement(sql, Params::One(params))?;
        let sent =
            self.pipeline.start(|client| async move { statement.query(&client).await }.boxed());
        let mut rows = Box::pin(self.finish(sent)?);
        loop {
            let row = self.pipeline.finish(rows.try_next());
            match row.inspect_err(|error| self.failure = Some(error.clone()))? {
                Some(row) => visit(&row, each)?,
                None => return Ok(()),
            }
        }
    }

    fn ask(&mut self, sql: &str, params: Params<'_>) -> Result<usize> {
        let statement = self.statement(sql, params)?;
        self.queries += 1;
        let number = self.queries;
        self.pipeline.push(|client| {
            async move {
                let rows = statement.query(&client).await?.try_collect().await?;
                Ok(Answer::Rows(number, rows))
            }
            .boxed()
        });
        Ok(number)
    }

    fn answer(&mut self, query: usize, each: EachRow<'_>) -> Result<()> {
        if !self.rows.contains_key(&query) {
            self.wait()?;
        }
        let rows = self.rows.remove(&query).ok_or_else(stale_query)?;
        rows.iter().try_for_each(|row| visit(row, each))
    }

    fn undo(&mut self, sql: &str) -> Result<()> {
        let sql = sql.to_owned();
        let sent =
            self.pipeline.start(|client| async move { client.batch_execute(&sql).await }.boxed());
        let earlier = self.wait();
        let outcome = self.pipeline.finish(sent).map_err(|error| earlier.err().unwrap_or(error));
        self.failure = outcome.clone().err();
        outcome
    }

    /// It does not wait: the next transaction's statements follow it in order.
    fn roll_back(&mut self) -> bool {
        self.send_script("ROLLBACK");
        if matches!(self.failure.take(), Some(Error::Contended(_))) {
            self.send_script(END_FROZEN_WRITERS);
        }
        self.pipeline.abandon();
        self.flight_bytes = 0;
        self.pipeline.flush()
    }

    fn is_shared(&self) -> bool {
        true
    }

    /// Text is ordered by its bytes on both engines, whatever the server's locale.
    fn dialect(&self, schema: &str) -> String {
        schema.replace(" WITHOUT ROWID", "").replace(" TEXT", " TEXT COLLATE \"C\"")
    }

    fn columns_query(&self) -> &'static str {
        "SELECT CAST(table_name AS TEXT), CAST(column_name AS TEXT) FROM information_schema.columns
         WHERE table_schema = current_schema() ORDER BY table_name, ordinal_position"
    }
}

fn visit(row: &tokio_postgres::Row, each: EachRow<'_>) -> Result<()> {
    let values: Result<SmallVec<[Value<'_>; 16]>, _> =
        (0..row.len()).map(|column| row.try_get(column)).collect();
    each(Row(&values.map_err(|error| Error::Broken(format!("{error:?}")))?))
}
