//! The shared engine. Writers on all nodes take turns under one advisory lock, which puts
//! positions in commit order and gives every command the same meaning as on SQLite.

mod tls;

use std::error::Error as _;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::BytesMut;
use evenmatch_terms::Time;
use foldhash::HashMap;
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, TryStreamExt};
use smallvec::SmallVec;
use tokio::runtime::Runtime;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{Client, Statement};

use super::{Driver, EachRow, Mode, Row, Value};
use crate::{Error, Result};

/// The server is given up on when it says nothing for this long.
const PATIENCE: Duration = Duration::from_secs(30);
const MOST_IN_FLIGHT: usize = 1000;

/// A statement is planned once, often while its table is tiny, and a scan of the whole table would
/// stay in the plan as the table grew. The cost put on such scans must not set off the compiler.
const PLAN_BY_INDEX: &str = "SET enable_seqscan = off; SET jit = off";

/// The lock is ours ("even" in ASCII) and the schema's, so stores that share a database do not meet.
const TAKE_TURN: &str = "
    SELECT CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)
    FROM pg_advisory_xact_lock(1702258030, hashtext(current_schema()))";

/// A frozen node would hold its turn for ever. Ending its connection undoes its transaction.
/// Only a holder that has left the server waiting is ended, never one whose statement is slow.
const END_FROZEN_TURN: &str = "
    SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND granted AND classid = 1702258030
      AND objid = hashtext(current_schema())::oid AND datname = current_database()
      AND wait_event_type = 'Client' AND state_change < clock_timestamp() - interval '2 seconds'";
const TRIES_FOR_A_TURN: usize = 20;

type Answer<T> = std::result::Result<T, tokio_postgres::Error>;
type Failure = Box<dyn std::error::Error + Sync + Send>;

pub(super) struct Postgres {
    client: Arc<Client>,
    statements: HashMap<String, Statement>,
    in_flight: Vec<BoxFuture<'static, Answer<u64>>>,
    runtime: Runtime,
}

impl Postgres {
    pub(super) fn connect(url: &str) -> Result<Self> {
        let (mut config, tls) = tls::settings(url)?;
        config.application_name("evenmatch").connect_timeout(Duration::from_secs(5));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Error::Unavailable(error.to_string()))?;
        let (client, connection) = wait(&runtime, config.connect(tls))??;
        runtime.spawn(connection);
        wait(&runtime, client.batch_execute(PLAN_BY_INDEX))??;
        let (statements, in_flight) = Default::default();
        Ok(Self { client: Arc::new(client), statements, in_flight, runtime })
    }

    fn prepared(&mut self, sql: &str) -> Result<Statement> {
        if let Some(statement) = self.statements.get(sql) {
            return Ok(statement.clone());
        }
        self.settle()?;
        let statement = wait(&self.runtime, self.client.prepare(sql))??;
        self.statements.insert(sql.to_owned(), statement.clone());
        Ok(statement)
    }

    /// Waits for the statements in flight.
    fn settle(&mut self) -> Result<()> {
        self.in_flight.drain(..).try_for_each(|sent| Ok(wait(&self.runtime, sent)?.map(drop)?))
    }

    /// The database's time once the lock is ours, or `None` after a second without it.
    fn take_turn(&mut self) -> Result<Option<Time>> {
        let statement = self.prepared(TAKE_TURN)?;
        self.send("BEGIN ISOLATION LEVEL READ COMMITTED", &[])?;
        self.send("SET LOCAL lock_timeout = '1s'", &[])?;
        let answer = wait(&self.runtime, self.client.query_one(&statement, &[]))?;
        self.settle()?;
        match answer {
            Err(error) if error.code() == Some(&SqlState::LOCK_NOT_AVAILABLE) => Ok(None),
            answer => Ok(Some(Time::from_millis(answer?.try_get(0)?))),
        }
    }
}

impl Driver for Postgres {
    fn begin(&mut self, mode: Mode) -> Result<Option<Time>> {
        if mode == Mode::Read {
            self.send("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", &[])?;
            return Ok(None);
        }
        for _ in 0..TRIES_FOR_A_TURN {
            if let Some(now) = self.take_turn()? {
                return Ok(Some(now));
            }
            self.script("ROLLBACK")?;
            self.script(END_FROZEN_TURN)?;
        }
        Err(Error::Unavailable("another node holds the turn to write".into()))
    }

    fn script(&mut self, sql: &str) -> Result<()> {
        // COMMIT in a failed transaction rolls back and reports success, so errors are read first.
        self.settle()?;
        Ok(wait(&self.runtime, self.client.batch_execute(sql))??)
    }

    fn send(&mut self, sql: &str, params: &[Value<'_>]) -> Result<()> {
        if self.in_flight.len() >= MOST_IN_FLIGHT {
            self.settle()?;
        }
        let (client, statement) = (Arc::clone(&self.client), self.prepared(sql)?);
        let params = encode(&statement, params)?;
        let mut sent = async move { client.execute_raw(&statement, params).await }.boxed();
        // The first poll queues the request, which keeps statements in order.
        match (&mut sent).now_or_never() {
            Some(answer) => drop(answer?),
            None => self.in_flight.push(sent),
        }
        Ok(())
    }

    fn count(&mut self, sql: &str, params: &[Value<'_>]) -> Result<u64> {
        let statement = self.prepared(sql)?;
        let params = encode(&statement, params)?;
        let answer = wait(&self.runtime, self.client.execute_raw(&statement, params))?;
        self.settle()?;
        Ok(answer?)
    }

    fn query(&mut self, sql: &str, params: &[Value<'_>], each: EachRow<'_>) -> Result<()> {
        let statement = self.prepared(sql)?;
        let params = encode(&statement, params)?;
        let answer = wait(&self.runtime, self.client.query_raw(&statement, params))?;
        self.settle()?;
        let mut rows = pin!(answer?);
        while let Some(row) = wait(&self.runtime, rows.try_next())?? {
            let values: Answer<SmallVec<[Value<'_>; 16]>> =
                (0..row.len()).map(|column| row.try_get(column)).collect();
            each(Row(&values?))?;
        }
        Ok(())
    }

    fn abandon(&mut self) {
        self.in_flight.clear();
    }

    fn roll_back(&mut self) -> bool {
        self.abandon();
        self.script("ROLLBACK").is_ok()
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

fn wait<T>(runtime: &Runtime, answer: impl Future<Output = T>) -> Result<T> {
    runtime
        .block_on(async { tokio::time::timeout(PATIENCE, answer).await })
        .map_err(|_| Error::Unavailable("PostgreSQL did not answer in time".into()))
}

/// A parameter in PostgreSQL's binary form. It is owned, so that its statement can stay in flight.
#[derive(Debug)]
struct Encoded(Option<Vec<u8>>);

fn encode(statement: &Statement, params: &[Value<'_>]) -> Result<Vec<Encoded>> {
    let encode_one = |(param, wanted): (&Value<'_>, &Type)| {
        Ok(Encoded(Some(match (*param, wanted) {
            (Value::Null, _) => return Ok(Encoded(None)),
            (Value::Int(number), &Type::INT8) => number.to_be_bytes().into(),
            (Value::Int(number), &Type::FLOAT8) => (number as f64).to_be_bytes().into(),
            (Value::Real(number), &Type::FLOAT8) => number.to_be_bytes().into(),
            (Value::Text(text), &Type::TEXT) => text.into(),
            (Value::Bytes(bytes), &Type::BYTEA) => bytes.into(),
            _ => return Err(Error::Broken(format!("a parameter is not a {wanted}: cast it"))),
        })))
    };
    params.iter().zip(statement.params()).map(encode_one).collect()
}

impl ToSql for Encoded {
    fn to_sql(&self, _: &Type, out: &mut BytesMut) -> std::result::Result<IsNull, Failure> {
        let Some(bytes) = &self.0 else { return Ok(IsNull::Yes) };
        out.extend_from_slice(bytes);
        Ok(IsNull::No)
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl<'a> FromSql<'a> for Value<'a> {
    fn from_sql(kind: &Type, raw: &'a [u8]) -> std::result::Result<Self, Failure> {
        Ok(match *kind {
            Type::INT8 => Self::Int(i64::from_sql(kind, raw)?),
            Type::INT4 => Self::Int(i32::from_sql(kind, raw)?.into()),
            Type::BOOL => Self::Int(bool::from_sql(kind, raw)?.into()),
            Type::FLOAT8 => Self::Real(f64::from_sql(kind, raw)?),
            Type::TEXT => Self::Text(str::from_utf8(raw)?),
            Type::BYTEA => Self::Bytes(raw),
            _ => return Err(format!("a column is a {kind}: cast it").into()),
        })
    }

    fn from_sql_null(_: &Type) -> std::result::Result<Self, Failure> {
        Ok(Self::Null)
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        let Some(refusal) = error.as_db_error() else {
            return Self::Unavailable(match error.source() {
                Some(cause) => format!("{error}: {cause}"),
                None => error.to_string(),
            });
        };
        // The classes for connections, read-only standbys, rollbacks, resources, locks and shutdown.
        let passing = ["08", "25006", "25P03", "40", "53", "55", "57", "58"];
        if passing.iter().any(|class| refusal.code().code().starts_with(class)) {
            Self::Unavailable(refusal.message().into())
        } else {
            Self::Broken(refusal.message().into())
        }
    }
}
