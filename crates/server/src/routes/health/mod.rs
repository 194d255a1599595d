//! The health report and its alerts.

mod folds;
mod gauge;
mod watchman;

use std::time::Duration;

use evenmatch_store::{Db, Error, configs, notes};
use evenmatch_telemetry::{AlertLog, Report};
use evenmatch_terms::{Fault, Name, Time};
use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) use self::folds::{Folds, facts_after};
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json, Problem};
use crate::jobs::Jobs;

/// The note that holds the [`AlertLog`], so that every node gives the same answer.
const ALERTS: &str = "alerts";
const PERIOD: Duration = Duration::from_secs(1);

pub(super) fn register(api: &mut Api) {
    api.route("GET /v1/health/report", Access::READ, "Get the health report of a period", report);
    api.route("GET /v1/health/alerts", Access::READ, "List the active and the sent alerts", alerts);
}

pub(super) fn start(jobs: &mut Jobs) {
    watchman::start(jobs);
    gauge::start(jobs);
}

pub(super) fn alert_log(db: &mut Db) -> Result<AlertLog, Error> {
    notes::get(db, ALERTS).map(Option::unwrap_or_default)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReportQuery {
    /// Only this queue, and its ladder.
    queue: Option<Name>,
    /// From this time. By default, from the oldest event that is kept.
    from: Option<Time>,
    /// Up to this time, which is left out. By default, up to now.
    to: Option<Time>,
    /// Only the time in which this version of the config was in force.
    config_version: Option<u64>,
}

async fn report(Call { app, query, .. }: Call<(), ReportQuery>) -> Answer<Json<Report>> {
    if query.from.zip(query.to).is_some_and(|(from, to)| from >= to) {
        return Err(Fault::at("to", "must be after `from`").into());
    }
    let (mut from, mut to) = (query.from, query.to);
    if let Some(version) = query.config_version {
        let (began, ended) = app.store.read(move |db| configs::period_of(db, version)).await?;
        (from, to) = (from.max(Some(began)), to.into_iter().chain(ended).min());
    }
    let mut report = app.health.report(&app, from, to).await?;
    if let Some(queue) = &query.queue {
        // A queue that has left the config still has its past.
        if report.queue(queue).is_none() {
            app.book().queue(queue).map_err(Problem::not_found)?;
        }
        report.keep_queue(queue);
    }
    Ok(Json(report))
}

async fn alerts(Call { app, .. }: Call) -> Answer<Json<AlertLog>> {
    Ok(Json(app.store.read(alert_log).await?))
}
