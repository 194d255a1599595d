//! What every route and job of one node shares.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use evenmatch_engine::{Command, Rulebook};
use evenmatch_store::leases::Lease;
use evenmatch_store::{Db, Error, Pending, Store, Tx, queues};
use evenmatch_telemetry::Report;
use evenmatch_terms::{Name, Time};
use parking_lot::RwLock;
use tokio::sync::watch;

use crate::access::Gate;
use crate::feed::Feed;
use crate::health::{ExperimentCache, HealthCache};
use crate::login::Logins;
use crate::metrics::Metrics;

const LONGEST_WAIT_TO_SETTLE: Duration = Duration::from_secs(10);

pub(crate) struct App {
    pub(crate) store: Store,
    pub(crate) feed: Arc<Feed>,
    pub(crate) gate: Gate,
    pub(crate) logins: Logins,
    pub(crate) metrics: Metrics,
    pub(crate) health_cache: HealthCache,
    pub(crate) experiment_cache: ExperimentCache,
    /// The OpenAPI document, which is written when it is first asked for.
    pub(crate) openapi: LazyLock<String>,
    /// This process's name in leases and logs.
    pub(crate) node: String,
    /// The jobs that are this node's to do.
    pub(crate) leases: watch::Sender<Vec<Lease>>,
    /// How each queue was doing a moment ago.
    pub(crate) queues: RwLock<BTreeMap<Name, queues::Status>>,
    pub(crate) books: watch::Sender<Arc<Rulebook>>,
    pub(crate) stopping: watch::Sender<bool>,
    pub(crate) config_file: Option<PathBuf>,
}

impl App {
    /// The config in force.
    pub(crate) fn book(&self) -> Arc<Rulebook> {
        Arc::clone(&self.books.borrow())
    }

    /// Runs one of the engine's commands under the config in force. See [`Store::run`].
    pub(crate) fn run<C>(&self, command: C) -> Pending<C::Answer>
    where
        C: Command<Answer: Send> + Send + 'static,
    {
        self.store.run(self.book(), command)
    }

    /// Runs any other write under the config in force. See [`Store::write`].
    pub(crate) fn write<T: Send + 'static>(
        &self,
        mut work: impl FnMut(&mut Tx<'_>, &Rulebook) -> Result<T, Error> + Send + 'static,
    ) -> Pending<T> {
        let book = self.book();
        self.store.write(move |tx| work(tx, &book))
    }

    /// Runs a query under the config in force. See [`Store::read`].
    pub(crate) fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Db, &Rulebook) -> Result<T, Error> + Send + 'static,
    ) -> Pending<T> {
        let book = self.book();
        self.store.read(move |db| work(db, &book))
    }

    /// Like [`App::read`], but waits a while for a ladder that is entering a new season.
    pub(crate) async fn read_settled<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Db, &Rulebook) -> Result<T, Error> + Clone + Send + 'static,
    ) -> Result<T, Error> {
        let deadline = Instant::now() + LONGEST_WAIT_TO_SETTLE;
        loop {
            match self.read(work.clone()).await {
                Err(Error::Settling(_))
                    if Instant::now() < deadline && !*self.stopping.borrow() =>
                {
                    tokio::time::sleep(LONGEST_WAIT_TO_SETTLE / 50).await;
                }
                outcome => return outcome,
            }
        }
    }

    /// The health report of a period, under the config in force.
    pub(crate) async fn health_report(
        &self,
        from: Option<Time>,
        to: Option<Time>,
    ) -> Result<Report, Error> {
        self.health_cache.report(&self.store, self.book().config(), from, to).await
    }

    /// Ends when the node is told to stop. Whatever waits for long must also wait for this.
    pub(crate) async fn stopped(&self) {
        let _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }

    /// Swaps the config for a later version.
    pub(crate) fn put_in_force(&self, book: Rulebook) {
        self.books.send_if_modified(|current| {
            let is_later = book.version() > current.version();
            if is_later {
                tracing::info!(version = book.version(), "a new config is in force");
                *current = Arc::new(book);
            }
            is_later
        });
    }
}
