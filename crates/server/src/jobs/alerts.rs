//! The job that follows the events, counts the ladders and raises alerts. One node runs it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use evenmatch_engine::{Event, observe};
use evenmatch_store::leases::Lease;
use evenmatch_store::{Error, events, ladders, wall_clock};
use evenmatch_telemetry::{Alert, AlertMonitor, Census};
use evenmatch_terms::{Name, Span, Time};
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use super::runner::{Jobs, Pace};
use crate::app::App;
use crate::health::{alert_log, facts_after, save_alert_log};

/// How often the alerts are worked out.
pub(super) const PERIOD: Duration = Duration::from_secs(1);
/// Ladders are counted often at first, so that a new server has charts, and then ever more rarely.
const CENSUS_PAUSES: (Span, Span) = (Span::from_secs(5), Span::from_secs(600));
/// A count that has not changed is still announced this often, so that every period has one.
const SAME_CENSUS_PAUSE: Span = Span::from_secs(1800);

pub(super) fn start(jobs: &mut Jobs) {
    let running = Arc::new(Mutex::new(None));
    jobs.owned("health", PERIOD, move |app, lease| {
        let running = Arc::clone(&running);
        async move { step(&app, lease, &mut *running.lock().await).await }
    });
}

struct AlertJob {
    lease: Lease,
    monitor: AlertMonitor,
    cursor: u64,
    /// What the store was last told.
    active: Option<Vec<Alert>>,
    began: Time,
    next_census: Time,
    censuses: BTreeMap<Name, Census>,
}

async fn step(app: &App, lease: Lease, running: &mut Option<AlertJob>) -> Result<Pace, Error> {
    let is_current = |job: &AlertJob| {
        job.lease == lease && *job.monitor.settings() == observe::settings(app.book().config())
    };
    let job = match running.take().filter(is_current) {
        Some(job) => running.insert(job),
        None => running.insert(AlertJob::new(app, lease).await?),
    };
    job.follow(app).await?;
    job.count_ladders(app).await?;
    job.publish_alerts(app).await?;
    Ok(Pace::Again)
}

impl AlertJob {
    async fn new(app: &App, lease: Lease) -> Result<Self, Error> {
        let (monitor, now) =
            (AlertMonitor::new(observe::settings(app.book().config())), wall_clock());
        let from =
            if monitor.settings().alerts.any_enabled() { now - monitor.memory() } else { now };
        let cursor = app.store.read(move |db| events::position_before(db, from)).await?;
        let (next_census, censuses) = (now + CENSUS_PAUSES.0, BTreeMap::new());
        Ok(Self { lease, monitor, cursor, active: None, began: now, next_census, censuses })
    }

    /// Catches up from the store, then for one period takes events from memory as they come.
    async fn follow(&mut self, app: &App) -> Result<(), Error> {
        const MAX_LAG: u64 = 2000;
        while self.cursor + MAX_LAG < app.feed.head() {
            let (facts, cursor) = facts_after(&app.store, self.cursor, app.feed.head()).await?;
            facts.iter().for_each(|fact| self.monitor.record(fact));
            self.cursor = cursor;
        }
        let (mut follower, until) = (app.feed.follow(self.cursor, None), Instant::now() + PERIOD);
        while Instant::now() < until
            && let Ok(page) = timeout_at(until, follower.next()).await
        {
            if matches!(page, Err(Error::NotFound(_))) {
                self.cursor = app.store.read(events::horizon).await?;
                break;
            }
            let page = page?;
            page.iter()
                .filter_map(|recorded| observe::fact_of(&recorded.event, recorded.at))
                .for_each(|fact| self.monitor.record(&fact));
            self.cursor = follower.cursor();
            // Waking for every commit would cost a busy server more than recording the events does.
            tokio::time::sleep(PERIOD / 100).await;
        }
        Ok(())
    }

    async fn count_ladders(&mut self, app: &App) -> Result<(), Error> {
        let now = wall_clock();
        if now < self.next_census {
            return Ok(());
        }
        let pause = Span::from_millis((now - self.began).millis() / 10);
        self.next_census = now + pause.clamp(CENSUS_PAUSES.0, CENSUS_PAUSES.1);
        for name in app.book().config().ladders.keys() {
            let ladder = name.clone();
            let counted = match app.store.read(move |db| ladders::census(db, &ladder)).await {
                Err(Error::Settling(_)) => continue,
                counted => counted?,
            };
            let census = observe::census(now, name, &counted);
            let is_known = self.censuses.get(name).is_some_and(|last| {
                now - last.at < SAME_CENSUS_PAUSE
                    && observe::census(last.at, name, &counted) == *last
            });
            if census.players > 0 && !is_known {
                let event = Event::Census { census: Box::new(census.clone()) };
                app.store.write(move |tx| tx.emit(event.clone())).await?;
                self.censuses.insert(name.clone(), census);
            }
        }
        Ok(())
    }

    async fn publish_alerts(&mut self, app: &App) -> Result<(), Error> {
        let active = self.monitor.active(wall_clock());
        if active.is_empty() && self.active.as_ref().is_some_and(Vec::is_empty) {
            return Ok(());
        }
        let (lease, repeat, alerts) =
            (self.lease.clone(), self.monitor.settings().alerts.repeat, active.clone());
        let publish = app.store.write(move |tx| {
            lease.check(tx)?;
            let mut log = alert_log(tx)?;
            let is_changed = log.active != alerts;
            let due = log.update(tx.now(), alerts.clone(), repeat);
            if is_changed || !due.is_empty() {
                save_alert_log(tx, &log)?;
            }
            for alert in &due {
                tx.emit(Event::Alert { alert: Box::new(alert.clone()) })?;
            }
            Ok(due)
        });
        for alert in publish.await? {
            tracing::warn!(
                kind = alert.kind.as_str(),
                severity = alert.severity.as_str(),
                "{}",
                alert.message
            );
        }
        self.active = Some(active);
        Ok(())
    }
}
