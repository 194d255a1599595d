//! Health reports and experiments' figures, worked out from the stored events.
//!
//! Both are cached, so asking again reads only the events that are new.

use std::collections::BTreeMap;
use std::sync::Arc;

use evenmatch_config::Config;
use evenmatch_engine::observe;
use evenmatch_store::{Db, Error, Store, Tx, events, notes, wall_clock};
use evenmatch_telemetry::experiment::{Experiment, ExperimentReport};
use evenmatch_telemetry::{AlertLog, Fact, Health, Period, Report};
use evenmatch_terms::{Name, Time};
use parking_lot::Mutex;

/// The console alone asks about four periods.
const MAX_CACHED_PERIODS: usize = 8;
const EVENTS_PER_READ: u64 = 2000;
/// The note that holds the [`AlertLog`], so that every node gives the same answer.
const ALERT_LOG: &str = "alerts";

/// The figures of the periods that were asked about last, latest first. Each is found by the
/// position after which its period begins.
#[derive(Default)]
pub(crate) struct HealthCache(Mutex<Vec<(u64, Arc<tokio::sync::Mutex<CachedPeriod>>)>>);

struct CachedPeriod {
    /// The position of the last event that it holds.
    cursor: u64,
    health: Health,
}

/// Each experiment's figures, and the position of the last event that they hold.
#[derive(Default)]
pub(crate) struct ExperimentCache(tokio::sync::Mutex<BTreeMap<Name, (Experiment, u64)>>);

impl HealthCache {
    pub(crate) async fn report(
        &self,
        store: &Store,
        config: &Config,
        from: Option<Time>,
        to: Option<Time>,
    ) -> Result<Report, Error> {
        let (after, last) = store.read(move |db| positions_of_period(db, from, to)).await?;
        let cached = self.starting_after(after);
        let mut cached = cached.lock().await;
        if to.is_some() && cached.cursor > last {
            *cached = CachedPeriod::new(after);
        }
        while cached.cursor < last {
            let (facts, cursor) = facts_after(store, cached.cursor, last).await?;
            facts.iter().for_each(|fact| cached.health.record(fact));
            cached.cursor = cursor;
        }
        let period = Period { from, to, now: Some(wall_clock()) };
        Ok(cached.health.report(&observe::settings(config), period))
    }

    fn starting_after(&self, position: u64) -> Arc<tokio::sync::Mutex<CachedPeriod>> {
        let mut periods = self.0.lock();
        let period = match periods.iter().position(|(after, _)| *after == position) {
            Some(place) => periods.remove(place).1,
            None => Arc::new(CachedPeriod::new(position).into()),
        };
        periods.insert(0, (position, Arc::clone(&period)));
        periods.truncate(MAX_CACHED_PERIODS);
        period
    }
}

impl CachedPeriod {
    fn new(cursor: u64) -> Self {
        Self { cursor, health: Health::default() }
    }
}

impl ExperimentCache {
    /// The report of each of the config's experiments, by its queue.
    pub(crate) async fn reports(
        &self,
        store: &Store,
        config: &Config,
    ) -> Result<Vec<(Name, ExperimentReport)>, Error> {
        let (mut cached, mut reports) = (self.0.lock().await, Vec::new());
        cached.retain(|queue, _| config.experiments.contains_key(queue));
        for (queue, experiment) in &config.experiments {
            let fresh = Experiment::new(queue.clone(), experiment.design(config.queue(queue)?));
            let (from, to) = (Some(experiment.starts), Some(fresh.listens_until()));
            let now = wall_clock();
            let (after, last) = store.read(move |db| positions_of_period(db, from, to)).await?;
            cached.retain(|name, (old, _)| name != queue || old.design() == fresh.design());
            let (figures, cursor) = cached.entry(queue.clone()).or_insert((fresh, after));
            while *cursor < last {
                let (facts, next) = facts_after(store, *cursor, last).await?;
                facts.iter().for_each(|fact| figures.record(fact));
                *cursor = next;
            }
            reports.push((queue.clone(), figures.report(now)));
        }
        Ok(reports)
    }
}

/// The position after which a period begins, and the position of its last event.
pub(crate) fn positions_of_period(
    db: &mut Db,
    from: Option<Time>,
    to: Option<Time>,
) -> Result<(u64, u64), Error> {
    let after = match from {
        Some(from) => events::position_before(db, from)?,
        None => events::horizon(db)?,
    };
    let last = match to {
        Some(to) => events::position_before(db, to)?,
        None => events::head(db)?,
    };
    Ok((after, last))
}

/// The facts of one page of events, and the position at which that page ends.
pub(crate) async fn facts_after(
    store: &Store,
    after: u64,
    last: u64,
) -> Result<(Vec<Fact>, u64), Error> {
    let end = last.min(after + EVENTS_PER_READ);
    let facts = store.read(move |db| {
        let events = events::of_types(db, after, end, &observe::TYPES)?;
        Ok(events
            .iter()
            .filter_map(|recorded| observe::fact_of(&recorded.event, recorded.at))
            .collect())
    });
    Ok((facts.await?, end))
}

pub(crate) fn alert_log(db: &mut Db) -> Result<AlertLog, Error> {
    notes::get(db, ALERT_LOG).map(Option::unwrap_or_default)
}

pub(crate) fn save_alert_log(tx: &mut Tx<'_>, log: &AlertLog) -> Result<(), Error> {
    notes::put(tx, ALERT_LOG, log)
}
