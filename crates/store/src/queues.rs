//! The state of queues and regions, which all nodes share.

use std::collections::BTreeMap;

use evenmatch_engine::{Event, QueueState, RegionTerms};
use evenmatch_matcher::Forecast;
use evenmatch_terms::{Fault, Name};

use crate::sql::{Db, Lock, Row, params};
use crate::{Error, Result, Tx};

const MAX_REGIONS: usize = 256;
const MAX_REGION_COST: f64 = 100_000.0;

pub(crate) const REGIONS: &str = "SELECT name, cost, closed FROM regions";

/// How a queue is doing.
#[derive(Clone, Default)]
pub struct Status {
    /// Whether it takes tickets and forms matches.
    pub state: QueueState,
    /// How many tickets wait in it.
    pub waiting: u64,
    /// What its owner last expected of waiting.
    pub forecast: Forecast,
}

/// How a queue is doing.
pub fn status(db: &mut Db, queue: &Name) -> Result<Status> {
    // A forecast is remade every few seconds, so one from another release may be passed over.
    let forecast =
        db.one("SELECT forecast FROM queues WHERE name = $1", params![queue], |row| {
            Ok(row.json(0).unwrap_or_default())
        })?;
    Ok(Status {
        state: state(db, queue)?,
        waiting: waiting(db, queue)?,
        forecast: forecast.unwrap_or_default(),
    })
}

/// How many tickets wait in a queue.
pub fn waiting(db: &mut Db, queue: &Name) -> Result<u64> {
    db.counter(&waiting_counter(queue)).map(i64::unsigned_abs)
}

/// Whether a queue takes tickets and forms matches.
pub fn state(db: &mut Db, queue: &Name) -> Result<QueueState> {
    let sql = "SELECT state FROM queues WHERE name = $1";
    let stored: Option<Option<QueueState>> = db.one(sql, params![queue], |row| row.json(0))?;
    Ok(stored.flatten().unwrap_or_default())
}

/// Pauses, drains or opens a queue.
pub fn set_state(tx: &mut Tx<'_>, queue: &Name, state: QueueState) -> Result<()> {
    tx.execute(
        "INSERT INTO queues (name, state) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET state = $2",
        params![queue, serde_json::to_string(&state)?],
    )?;
    tx.emit(Event::QueueChanged { queue: queue.clone(), state })
}

/// Shares what a queue's owner expects of waiting, so that any node can tell a ticket.
pub fn set_forecast(tx: &mut Tx<'_>, queue: &Name, forecast: &Forecast) -> Result<()> {
    tx.execute(
        "INSERT INTO queues (name, forecast) VALUES ($1, $2)
         ON CONFLICT (name) DO UPDATE SET forecast = $2",
        params![queue, serde_json::to_string(forecast)?],
    )
}

/// The regions that have a cost, or are closed.
pub fn regions(db: &mut Db) -> Result<BTreeMap<Name, RegionTerms>> {
    Ok(db.all(REGIONS, params![], read_region)?.into_iter().collect())
}

/// Reads a row of [`REGIONS`].
pub(crate) fn read_region(row: Row<'_>) -> Result<(Name, RegionTerms)> {
    Ok((row.get(0)?, RegionTerms { cost: row.get(1)?, closed: row.get(2)? }))
}

/// Gives a region a cost, closes it, or with the default terms opens it again.
pub fn set_region(tx: &mut Tx<'_>, region: &Name, terms: RegionTerms) -> Result<()> {
    if !(0.0..=MAX_REGION_COST).contains(&terms.cost) {
        return Err(Fault::at("cost", format!("must be from 0 to {MAX_REGION_COST}")).into());
    }
    tx.lock("regions", Lock::Exclusive)?;
    let known = regions(tx)?;
    if known.len() >= MAX_REGIONS && !known.contains_key(region) {
        return Err(Error::Conflict(format!("at most {MAX_REGIONS} regions may have terms")));
    }
    tx.execute("DELETE FROM regions WHERE name = $1", params![region])?;
    if terms != RegionTerms::default() {
        let sql = "INSERT INTO regions (name, cost, closed) VALUES ($1, $2, $3)";
        tx.execute(sql, params![region, terms.cost, terms.closed])?;
    }
    tx.emit(Event::RegionChanged { region: region.clone(), terms })
}

pub(crate) fn waiting_counter(queue: &Name) -> String {
    ["waiting in ", queue].concat()
}
