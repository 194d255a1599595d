//! Events and tickets as files, for `evenmatch report` and `evenmatch replay`.

use std::sync::Arc;

use axum::body::Body;
use evenmatch_engine::{Recorded, Tracer};
use evenmatch_store::{Error, events};
use evenmatch_terms::{Name, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::Access;
use crate::app::App;
use crate::health::positions_of_period;
use crate::http::{Answer, Api, Call, JsonLines};

const PAGE: usize = 500;

pub(super) fn register(api: &mut Api) {
    api.route("GET /v1/export/events", Access::READ, "Export events, one a line", export_events);
    api.route(
        "GET /v1/export/tickets",
        Access::READ,
        "Export tickets as a trace for `replay`",
        export_tickets,
    );
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PeriodQuery {
    /// From this time. By default, from the oldest event that is kept.
    from: Option<Time>,
    /// Up to this time, which is left out. By default, up to now.
    to: Option<Time>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TicketsQuery {
    /// Only the tickets that named this queue. By default each is given in its first queue.
    queue: Option<Name>,
    /// From this time. By default, from the oldest event that is kept.
    from: Option<Time>,
    /// Up to this time, which is left out. By default, up to now.
    to: Option<Time>,
}

async fn export_events(Call { app, query, .. }: Call<(), PeriodQuery>) -> Answer<JsonLines> {
    let text = |page: &[Recorded], _| page.iter().map(json_line).collect();
    stream(app, query.from, query.to, text).await
}

async fn export_tickets(Call { app, query, .. }: Call<(), TicketsQuery>) -> Answer<JsonLines> {
    let mut tracer = Tracer::new(query.queue, query.from);
    let text = move |page: &[Recorded], is_last| {
        page.iter().for_each(|recorded| tracer.follow(recorded));
        std::iter::from_fn(|| tracer.next_line(is_last)).map(json_line).collect()
    };
    stream(app, query.from, query.to, text).await
}

fn json_line(value: impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string(&value)? + "\n")
}

/// Streams the text for each page of a period's events, the last of which is empty and marked as
/// such. A failure cuts the answer off unfinished.
async fn stream(
    app: Arc<App>,
    from: Option<Time>,
    to: Option<Time>,
    text: impl FnMut(&[Recorded], bool) -> serde_json::Result<String> + Send + 'static,
) -> Answer<JsonLines> {
    let (after, last) = app.store.read(move |db| positions_of_period(db, from, to)).await?;
    let chunks = futures_util::stream::try_unfold((Some(after), text), move |(after, mut text)| {
        let store = app.store.clone();
        async move {
            let Some(after) = after else { return Ok(None) };
            let most = usize::try_from(last.saturating_sub(after)).unwrap_or(PAGE).min(PAGE);
            let page = store.read(move |db| events::page(db, after, most)).await?;
            let next = page.last().map(|recorded| recorded.position);
            Ok::<_, Error>(Some((text(&page, next.is_none())?, (next, text))))
        }
    });
    Ok(JsonLines(Body::from_stream(chunks)))
}
