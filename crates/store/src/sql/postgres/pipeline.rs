//! Statements in flight on one connection.
//!
//! Answers are read in the order in which the statements were sent. `tokio_postgres` stops reading
//! the socket while an earlier statement's answer lies unread, so any other order can stall.

use std::collections::VecDeque;
use std::error::Error as _;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, ready};
use tokio::runtime::Runtime;
use tokio_postgres::{Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::{Error, Result};

/// The server is given up on when one statement takes this long.
pub(super) const STATEMENT_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) type Sent<T> = BoxFuture<'static, Result<T, tokio_postgres::Error>>;

pub(super) struct Pipeline<T> {
    client: Arc<Client>,
    in_flight: VecDeque<Sent<T>>,
    pub(super) timeout: Duration,
    is_lost: bool,
    runtime: Runtime,
}

impl<T: Send + 'static> Pipeline<T> {
    pub(super) fn connect(config: &Config, tls: MakeRustlsConnect) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Error::Unavailable(error.to_string()))?;
        let (client, connection) = within(&runtime, STATEMENT_TIMEOUT, config.connect(tls))?;
        runtime.spawn(connection);
        let (client, in_flight) = (Arc::new(client), VecDeque::new());
        Ok(Self { client, in_flight, timeout: STATEMENT_TIMEOUT, is_lost: false, runtime })
    }

    /// Queues a request behind those in flight. The caller must read its answer after theirs.
    pub(super) fn start<A: Send + 'static>(
        &self,
        request: impl FnOnce(Arc<Client>) -> Sent<A>,
    ) -> Sent<A> {
        let mut sent = request(Arc::clone(&self.client));
        // The first poll is what queues it.
        match (&mut sent).now_or_never() {
            Some(answer) => ready(answer).boxed(),
            None => sent,
        }
    }

    /// Queues a request, whose answer [`Pipeline::next`] will give.
    pub(super) fn push(&mut self, request: impl FnOnce(Arc<Client>) -> Sent<T>) {
        self.in_flight.push_back(self.start(request));
    }

    /// Waits for the oldest answer.
    pub(super) fn next(&mut self) -> Option<Result<T>> {
        let oldest = self.in_flight.pop_front()?;
        Some(self.finish(oldest))
    }

    /// Waits for an answer that no other is ahead of.
    pub(super) fn finish<A>(
        &mut self,
        mut answer: impl Future<Output = Result<A, tokio_postgres::Error>> + Unpin,
    ) -> Result<A> {
        let outcome = match (&mut answer).now_or_never() {
            Some(outcome) => outcome.map_err(Error::from),
            None if self.is_lost => Err(Error::Unavailable("the connection is lost".into())),
            None => within(&self.runtime, self.timeout, answer),
        };
        self.is_lost |= matches!(outcome, Err(Error::Unavailable(_)));
        outcome
    }

    /// Lets the answers in flight go unread.
    pub(super) fn abandon(&mut self) {
        self.in_flight.clear();
    }

    /// Writes what is queued and reads what has come, without waiting. False if the server is gone.
    pub(super) fn flush(&mut self) -> bool {
        // One turn of the runtime polls the socket, and the next acts on what it found.
        self.runtime.block_on(async {
            tokio::task::yield_now().await;
            tokio::task::yield_now().await;
        });
        !self.is_lost && !self.client.is_closed()
    }

    /// Marks the connection as one that must not be used again.
    pub(super) fn give_up(&mut self) {
        self.is_lost = true;
    }
}

fn within<A>(
    runtime: &Runtime,
    timeout: Duration,
    answer: impl Future<Output = Result<A, tokio_postgres::Error>>,
) -> Result<A> {
    let answer = runtime.block_on(async { tokio::time::timeout(timeout, answer).await });
    Ok(answer.map_err(|_| Error::Unavailable("PostgreSQL did not answer in time".into()))??)
}

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        let Some(refusal) = error.as_db_error() else {
            return Self::Unavailable(match error.source() {
                Some(cause) => format!("{error}: {cause}"),
                None => error.to_string(),
            });
        };
        let is_among = |codes: &[&str]| codes.iter().any(|c| refusal.code().code().starts_with(c));
        // A unique key, a serialization failure, a deadlock, a lock's timeout.
        if is_among(&["23505", "40001", "40P01", "55P03"]) {
            Self::Contended(refusal.message().into())
        // Connections, read-only standbys, idle transactions, rollbacks, resources and shutdown.
        } else if is_among(&["08", "25006", "25P03", "40", "53", "55", "57", "58"]) {
            Self::Unavailable(refusal.message().into())
        } else {
            Self::Broken(refusal.message().into())
        }
    }
}
