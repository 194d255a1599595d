//! How webhooks are doing, and the deliveries that failed.

use evenmatch_store::Error;
use evenmatch_store::webhooks::{self, Failure, Status};
use evenmatch_terms::Name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paging::Limit;
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json};

pub(super) fn register(api: &mut Api) {
    let admin = Access::ADMIN;
    api.route("GET /v1/webhooks", admin, "See how far each webhook has got", list);
    api.route("GET /v1/webhooks/{name}/failures", admin, "List undelivered events", failures);
    api.route(
        "POST /v1/webhooks/{name}/resend",
        admin,
        "Send undelivered events again, and enable the webhook",
        resend,
    );
    api.route(
        "DELETE /v1/webhooks/{name}/failures",
        admin,
        "Forget events that were given up on",
        dismiss,
    );
}

#[derive(Deserialize, JsonSchema)]
struct WebhookPath {
    /// The webhook's name in the config.
    name: Name,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FailuresQuery {
    /// List the events that wait for another attempt, instead of those that were given up on.
    #[serde(default)]
    retrying: bool,
    /// Start after this position: the `next` of the page before.
    #[serde(default)]
    after: u64,
    /// The most to give.
    #[serde(default)]
    limit: Limit,
}

/// Positions in the stream of events. Both ends are included.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "WebhookRange")]
struct Range {
    /// The first. Left out, the oldest.
    #[serde(default)]
    from: u64,
    /// The last. Left out, the newest.
    to: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
struct Webhooks {
    /// The config's webhooks, by name.
    webhooks: Vec<Status>,
}

#[derive(Serialize, JsonSchema)]
struct WebhookFailures {
    /// In the order of the stream.
    failures: Vec<Failure>,
    /// What to pass as `after` for the next page. Null on the last.
    next: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
struct WebhookEventCount {
    /// How many events it affected.
    events: u64,
}

async fn list(call: Call) -> Answer<Json<Webhooks>> {
    let statuses = call.app.read(|db, book| {
        let names = book.config().webhooks.keys();
        names.map(|name| webhooks::status(db, name)).collect::<Result<_, Error>>()
    });
    Ok(Json(Webhooks { webhooks: statuses.await? }))
}

async fn failures(call: Call<WebhookPath, FailuresQuery>) -> Answer<Json<WebhookFailures>> {
    let Call {
        app,
        path: WebhookPath { name },
        query: FailuresQuery { retrying, after, limit },
        ..
    } = call;
    let most = limit.get();
    let page =
        app.store.read(move |db| webhooks::failures(db, &name, !retrying, after, most)).await?;
    let next = page.next(|failure| failure.event.position);
    Ok(Json(WebhookFailures { failures: page.items, next }))
}

async fn resend(call: Call<WebhookPath, (), Range>) -> Answer<Json<WebhookEventCount>> {
    let Call { app, path: WebhookPath { name }, body: Range { from, to }, .. } = call;
    let events =
        app.store.write(move |tx| webhooks::resend(tx, &name, from, to.unwrap_or(u64::MAX)));
    Ok(Json(WebhookEventCount { events: events.await? }))
}

async fn dismiss(call: Call<WebhookPath, Range>) -> Answer<Json<WebhookEventCount>> {
    let Call { app, path: WebhookPath { name }, query: Range { from, to }, .. } = call;
    let events =
        app.store.write(move |tx| webhooks::dismiss(tx, &name, from, to.unwrap_or(u64::MAX)));
    Ok(Json(WebhookEventCount { events: events.await? }))
}
