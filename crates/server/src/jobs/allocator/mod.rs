//! Asks the studio's webhook or Agones for game servers.
//!
//! Every node does this. The store hands each attempt to one of them, and decides what follows a
//! failure: another attempt, the next region, or sending the tickets back.

mod agones;
mod fleet;

use std::sync::Arc;
use std::time::Duration;

use evenmatch_config::Config;
use evenmatch_engine::commands::{
    Allocated, AllocationFailed, AllocationIsLate, BeginAllocation, FleetIsBusy,
};
use evenmatch_engine::{GameServer, MatchRecord};
use evenmatch_store::{Error, matches};
use evenmatch_terms::Fault;
use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use tokio::task::JoinSet;
use tokio::time::Instant;

use self::fleet::{Fleet, NoServer};
use super::runner::{Failures, Jobs};
use crate::app::App;

const MAX_AT_ONCE: usize = 256;
const LOOK_EVERY: Duration = Duration::from_millis(50);
/// How often the certificate files are read again, so that renewing them needs no restart.
const RENEW_EVERY: Duration = Duration::from_secs(60);
/// The store waits five seconds for an answer, so it is offered for nearly that long.
const TRIES_TO_STORE: usize = 8;
const BETWEEN_TRIES: Duration = Duration::from_millis(500);

type AllocationAttempts = Family<AllocationLabels, Counter>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct AllocationLabels {
    outcome: &'static str,
}

struct Allocator {
    app: Arc<App>,
    attempts: AllocationAttempts,
    under_way: JoinSet<()>,
    /// With the version of the config that it was made from, and when.
    fleet: Option<(Arc<Fleet>, u64, Instant)>,
}

pub(super) fn start(jobs: &mut Jobs) {
    let (app, attempts) = (Arc::clone(&jobs.app), AllocationAttempts::default());
    app.metrics.add("allocation_attempts", "Attempts to get a game server", &attempts);
    for outcome in ["allocated", "failed"] {
        attempts.get_or_create(&AllocationLabels { outcome }).inc_by(0);
    }
    jobs.spawn(Allocator { app, attempts, under_way: JoinSet::new(), fleet: None }.run());
}

/// Refuses a config whose allocator this node could not call.
pub(super) fn check(config: &Config) -> Result<(), Fault> {
    if Fleet::is_called(&config.allocator) { Fleet::new(config).map(drop) } else { Ok(()) }
}

impl Allocator {
    async fn run(mut self) {
        let (mut failures, mut books) = (Failures::new("allocator"), self.app.books.subscribe());
        loop {
            let _ = books.wait_for(|book| Fleet::is_called(&book.config().allocator)).await;
            while self.under_way.try_join_next().is_some() {}
            if self.under_way.len() == MAX_AT_ONCE {
                self.under_way.join_next().await;
            }
            let outcome = self.begin_attempts().await;
            if failures.note(&self.app, outcome) != Some(true) {
                tokio::time::sleep(LOOK_EVERY).await;
            }
        }
    }

    /// False if none was due.
    async fn begin_attempts(&mut self) -> Result<bool, Error> {
        let room = MAX_AT_ONCE - self.under_way.len();
        let due = self.app.store.read(move |db| matches::to_allocate(db, room)).await?;
        if due.is_empty() {
            return Ok(false);
        }
        let fleet = self.fleet();
        for begun in due.into_iter().map(|id| self.app.run(BeginAllocation(id))).collect::<Vec<_>>()
        {
            let Some(record) = begun.await? else { continue };
            let (app, attempts) = (Arc::clone(&self.app), self.attempts.clone());
            self.under_way.spawn(attempt(app, fleet.clone(), record, attempts));
        }
        Ok(true)
    }

    fn fleet(&mut self) -> Result<Arc<Fleet>, Fault> {
        let book = self.app.book();
        let kept = self.fleet.take().filter(|(_, version, _)| *version == book.version());
        let (fleet, made_at) = match kept {
            Some((fleet, _, made_at)) if made_at.elapsed() < RENEW_EVERY => (fleet, made_at),
            // A file may be caught half written, so a fleet that worked outlives a failed renewal.
            _ => match Fleet::new(book.config()) {
                Ok(fleet) => (Arc::new(fleet), Instant::now()),
                Err(fault) => (kept.ok_or(fault)?.0, Instant::now()),
            },
        };
        self.fleet = Some((Arc::clone(&fleet), book.version(), made_at));
        Ok(fleet)
    }
}

async fn ask(app: &App, fleet: &Fleet, record: &MatchRecord) -> Result<GameServer, NoServer> {
    let mut answer = std::pin::pin!(fleet.ask(record));
    if let Some((timeout, more)) = fleet.late_answer_times() {
        if let Ok(answer) = tokio::time::timeout(timeout.into(), &mut answer).await {
            return answer;
        }
        tracing::warn!(id = %record.id, %timeout, "the allocator's answer is late");
        if let Err(error) = app.run(AllocationIsLate { asked: record.clone(), more }).await {
            tracing::warn!(id = %record.id, %error, "another attempt may begin meanwhile");
        }
    }
    answer.await
}

async fn attempt(
    app: Arc<App>,
    fleet: Result<Arc<Fleet>, Fault>,
    record: MatchRecord,
    attempts: AllocationAttempts,
) {
    let answer = match fleet {
        Ok(fleet) => ask(&app, &fleet, &record).await,
        Err(fault) => Err(fault.into()),
    };
    let (id, region) = (record.id.clone(), record.line_up.region.clone());
    if let Err(failure) = &answer {
        let (region, cause) = (region.as_deref(), &failure.for_the_log);
        tracing::warn!(%id, region, cause, "the allocator gave no game server");
    }
    let outcome = if answer.is_ok() { "allocated" } else { "failed" };
    attempts.get_or_create(&AllocationLabels { outcome }).inc();

    let store_outcome = async || match &answer {
        Ok(server) => {
            app.run(Allocated { asked: record.clone(), server: server.clone() }).await.map(drop)
        }
        Err(failure) if failure.is_busy => app.run(FleetIsBusy(record.clone())).await,
        Err(failure) => {
            let cause = failure.for_players.to_string();
            app.run(AllocationFailed { asked: record.clone(), cause }).await
        }
    };
    let mut stored = store_outcome().await;
    for _ in 1..TRIES_TO_STORE {
        if !matches!(stored, Err(Error::Unavailable(_) | Error::Full(_))) {
            break;
        }
        tokio::time::sleep(BETWEEN_TRIES).await;
        stored = store_outcome().await;
    }
    if let (Err(error), Ok(server)) = (stored, &answer) {
        tracing::warn!(%id, server = %server.address, %error, "a game server may be left unused");
    }
}
