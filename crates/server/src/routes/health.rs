//! The health report and its alerts.

use evenmatch_store::configs;
use evenmatch_telemetry::{AlertLog, Report};
use evenmatch_terms::{Fault, Name, Time};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::access::Access;
use crate::health::alert_log;
use crate::http::{Answer, Api, Call, Json, Problem};

pub(super) fn register(api: &mut Api) {
    api.route("GET /v1/health/report", Access::READ, "Get the health report of a period", report);
    api.route("GET /v1/health/alerts", Access::READ, "List the active and the sent alerts", alerts);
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
    let mut report = app.health_report(from, to).await?;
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
