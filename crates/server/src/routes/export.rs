//! Events and tickets as files, for `evenmatch report` and `evenmatch replay`.

use std::sync::Arc;

use axum::body::Body;
use evenmatch_engine::{Event, Recorded};
use evenmatch_matcher::Ticket;
use evenmatch_store::{Error, events};
use evenmatch_terms::{Name, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::Access;
use crate::app::App;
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
struct EventsQuery {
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

#[derive(Serialize)]
struct TraceLine<'a> {
    at: f64,
    queue: &'a Name,
    #[serde(flatten)]
    ticket: Ticket,
}

async fn export_events(Call { app, query, .. }: Call<(), EventsQuery>) -> Answer<JsonLines> {
    lines(app, query.from, query.to, |recorded| Some(serde_json::to_string(recorded))).await
}

async fn export_tickets(Call { app, query, .. }: Call<(), TicketsQuery>) -> Answer<JsonLines> {
    let mut start = query.from;
    let line = move |recorded: &Recorded| {
        let Event::TicketQueued { ticket } = &recorded.event else { return None };
        let queue = query.queue.as_ref().unwrap_or(&ticket.queue);
        let ticket = ticket.for_queue(queue)?;
        let at = (recorded.at - *start.get_or_insert(recorded.at)).secs_f64().max(0.0);
        Some(serde_json::to_string(&TraceLine { at, queue, ticket }))
    };
    lines(app, query.from, query.to, line).await
}

/// Streams a line for each event of a period that has one. A failure cuts the answer off unfinished.
async fn lines(
    app: Arc<App>,
    from: Option<Time>,
    to: Option<Time>,
    line: impl FnMut(&Recorded) -> Option<serde_json::Result<String>> + Send + 'static,
) -> Answer<JsonLines> {
    let bounds = app.store.read(move |db| {
        let after = match from {
            Some(from) => events::position_before(db, from)?,
            None => events::horizon(db)?,
        };
        let last = match to {
            Some(to) => events::position_before(db, to)?,
            None => events::head(db)?,
        };
        Ok((after, last))
    });
    let (after, last) = bounds.await?;
    let chunks = futures_util::stream::try_unfold((after, line), move |(after, mut line)| {
        let store = app.store.clone();
        async move {
            let most = usize::try_from(last.saturating_sub(after)).unwrap_or(PAGE).min(PAGE);
            let page = store.read(move |db| events::after(db, after, most)).await?;
            let Some(next) = page.last().map(|recorded| recorded.position) else { return Ok(None) };
            let mut chunk = String::new();
            for text in page.iter().filter_map(&mut line) {
                chunk.extend([text?.as_str(), "\n"]);
            }
            Ok::<_, Error>(Some((chunk, (next, line))))
        }
    });
    Ok(JsonLines(Body::from_stream(chunks)))
}
