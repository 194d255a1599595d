//! The stream of events: as server-sent events, or a page at a time.

use std::convert::Infallible;
use std::fmt::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use evenmatch_engine::{Event, ReasonCode, Recorded, TicketStatus, Topic};
use evenmatch_store::{Error, events};
use evenmatch_terms::{Fault, MatchId, Name, PlayerId, Span, TicketId, Time};
use futures_util::StreamExt;
use schemars::{JsonSchema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use super::paging::Limit;
use super::rooms::presence;
use super::visible::{self, MatchView, VisibleChange};
use super::wait::Deadline;
use crate::access::{Access, Caller};
use crate::app::App;
use crate::feed::{Events, Follower};
use crate::http::{Answer, Api, Call, Json, Problem, Reply, ResponseSpec, bearer, with_type};

const EVENT_STREAM: &str = "text/event-stream";
/// Proxies close a stream that stays silent.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

pub(super) fn register(api: &mut Api) {
    let summary = "Follow events: a stream with `Accept: text/event-stream`, and otherwise a page";
    api.route("GET /v1/events", Access::READ.or_player(), summary, follow);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct EventsQuery {
    /// Only events after this position. `Last-Event-ID` overrides it. By default a stream starts
    /// now, and a page at the oldest event that is kept.
    after: Option<u64>,
    /// Only those about this player. A player token gets only its own.
    player: Option<PlayerId>,
    /// Only those about this ticket.
    ticket: Option<TicketId>,
    /// Only those about this queue.
    queue: Option<Name>,
    /// Only these types, between commas, such as `match.ready,ladder.*`.
    types: Option<String>,
    /// For a page: how long to wait for a first event, such as `10s`. At most `120s`.
    wait: Option<Span>,
    /// For a page: the most events to give. It holds 500 at most, and about 1 MiB.
    limit: Option<Limit>,
    /// A player token, for a browser's `EventSource`, which cannot send a header. Never a key.
    #[expect(dead_code, reason = "the route table reads it, before any handler")]
    access_token: Option<String>,
}

/// One event: whole for a key, and with fewer fields for a player token.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum EventView {
    Whole(Arc<Recorded>),
    Visible(#[schemars(with = "VisibleEvent")] serde_json::Value),
}

/// What a player token sees of an event. The other fields are those of its type, less any rating.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "it only describes the JSON")]
struct VisibleEvent {
    position: u64,
    at: Time,
    r#type: String,
    /// In `ticket.*`.
    #[serde(skip_serializing_if = "Option::is_none")]
    ticket: Option<VisibleTicket>,
    /// In `match.*` but for `match.finished`, and in `set.finished`.
    #[serde(skip_serializing_if = "Option::is_none")]
    r#match: Option<MatchView>,
    /// Who accepted, left or reported.
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<PlayerId>,
    /// In `match.finished`.
    #[serde(skip_serializing_if = "Option::is_none")]
    match_id: Option<MatchId>,
    /// In `match.finished`: each team's place.
    #[serde(skip_serializing_if = "Option::is_none")]
    ranks: Option<Vec<u32>>,
    /// In `match.finished`: the player's own change, if it was rated.
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Vec<VisibleChange>>,
}

/// What a player token sees of a ticket in an event.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "it only describes the JSON")]
struct VisibleTicket {
    id: TicketId,
    status: TicketStatus,
    queue: Name,
    since: Time,
    reason: Option<String>,
    reason_code: Option<ReasonCode>,
}

#[derive(Serialize, JsonSchema)]
struct EventPage {
    /// In order. With a filter there may be none, although `next` has moved on.
    events: Vec<EventView>,
    /// The `after` for the next page.
    next: u64,
    /// The newest position when the request came. As `after`, it follows events from now on.
    head: u64,
}

enum EventsReply {
    Page(EventPage),
    Stream(Body),
}

impl Reply for EventsReply {
    fn into_response(self) -> Response {
        match self {
            Self::Page(page) => Json(page).into_response(),
            Self::Stream(body) => {
                let unbuffered = [("cache-control", "no-store"), ("x-accel-buffering", "no")];
                (unbuffered, with_type(EVENT_STREAM, body)).into_response()
            }
        }
    }

    fn responses(generator: &mut SchemaGenerator) -> Vec<ResponseSpec> {
        vec![
            ResponseSpec::json::<EventPage>(StatusCode::OK, generator),
            ResponseSpec::text(EVENT_STREAM),
        ]
    }
}

struct Reader {
    app: Arc<App>,
    caller: Caller,
    /// The key or token that opened it, and with which it ends.
    secret: Option<String>,
    follower: Follower,
    topics: Vec<Topic>,
    types: Option<String>,
    /// When the caller is next marked as present in their party and lobby.
    next_heartbeat: Instant,
}

async fn follow(
    Call { app, caller, headers, query, .. }: Call<(), EventsQuery>,
) -> Answer<EventsReply> {
    query.player.iter().try_for_each(|player| caller.must_be(player))?;
    for pattern in query.types.iter().flat_map(|types| types.split(',')) {
        Event::check_pattern(pattern).map_err(|fault| fault.within("types"))?;
    }
    let deadline = Deadline::after(query.wait)?;
    let wants_stream = headers
        .get_all(header::ACCEPT)
        .iter()
        .any(|accept| accept.to_str().is_ok_and(|accept| accept.contains(EVENT_STREAM)));
    let (horizon, head) =
        app.store.read(|db| Ok((events::horizon(db)?, events::head(db)?))).await?;
    let after = last_event_id(&headers)?.or(query.after).unwrap_or(if wants_stream {
        head
    } else {
        horizon
    });
    if !(horizon..=head).contains(&after) {
        let detail =
            format!("cannot go on after event {after}: `after` can be from {horizon} to {head}");
        return Err(Problem::new(StatusCode::GONE, detail));
    }

    let player = caller.player().cloned().or(query.player).map(Topic::Player);
    // The first is followed, and only a player's events are indexed.
    let topics = [player, query.ticket.map(Topic::Ticket), query.queue.map(Topic::Queue)];
    let mut topics = topics.into_iter().flatten();
    let follower = app.feed.follow(after, topics.next());
    let (topics, next_heartbeat) = (topics.collect(), Instant::now());
    let secret = bearer(&headers).map(str::to_owned);
    let mut reader =
        Reader { app, caller, secret, follower, topics, types: query.types, next_heartbeat };
    reader.renew_presence().await;
    if wants_stream {
        return Ok(EventsReply::Stream(reader.into_stream()));
    }
    let page = reader.read_page(head, deadline, query.limit.map_or(usize::MAX, Limit::get)).await?;
    reader.charge_read();
    reader.check_secret().map(|()| EventsReply::Page(page))
}

fn last_event_id(headers: &HeaderMap) -> Answer<Option<u64>> {
    let position = |id: &header::HeaderValue| id.to_str().ok()?.parse().ok();
    let not_a_position =
        || Problem::malformed(Fault::at("Last-Event-ID", "not an event's position"));
    headers.get("last-event-id").map(|id| position(id).ok_or_else(not_a_position)).transpose()
}

impl Reader {
    /// A player who follows their events is not silent. A failure is left to the next heartbeat.
    async fn renew_presence(&mut self) {
        if let Some(player) = self.caller.player().filter(|_| self.next_heartbeat <= Instant::now())
        {
            let _ = presence::renew_presence(&self.app, player).await;
            self.next_heartbeat =
                Instant::now() + Duration::from(presence::heartbeat_interval(&self.app)) / 2;
        }
    }

    /// A player is sent little or nothing of a large event, but it was read all the same.
    fn charge_read(&mut self) {
        let bytes = self.follower.take_bytes_read();
        self.app.gate.charge_read(&self.caller, bytes, &self.app.book().config().server);
    }

    fn check_secret(&self) -> Answer<()> {
        self.app.gate.identify(self.secret.as_deref()).map(drop)
    }

    fn view(&self, recorded: &Arc<Recorded>) -> Option<EventView> {
        let event = &recorded.event;
        let is_wanted =
            self.types.as_ref().is_none_or(|types| types.split(',').any(|kind| event.is(kind)))
                && self.topics.iter().all(|topic| event.topics().contains(topic));
        match self.caller.player() {
            _ if !is_wanted => None,
            None => Some(EventView::Whole(Arc::clone(recorded))),
            Some(player) => visible::event_for(recorded, player, &self.app.book().config().server)
                .map(EventView::Visible),
        }
    }

    async fn read_page(&mut self, head: u64, deadline: Deadline, most: usize) -> Answer<EventPage> {
        // A filter may pass over much. After so many pages the caller is told how far it got.
        const MAX_PAGES_SEARCHED: usize = 200;
        self.app.feed.reach(head).await;
        let mut events = Vec::new();
        for _ in 0..MAX_PAGES_SEARCHED {
            let batch = if self.follower.cursor() < head {
                self.follower.step().await?
            } else if deadline.is_ahead(&self.app) {
                deadline.next_events(&self.app, &mut self.follower, None).await?
            } else {
                break;
            };
            for recorded in &batch {
                events.extend(self.view(recorded));
                if events.len() == most {
                    return Ok(EventPage { events, next: recorded.position, head });
                }
            }
            if !events.is_empty() {
                break;
            }
        }
        Ok(EventPage { events, next: self.follower.cursor(), head })
    }

    /// It is asked for more only when the client has taken the last, so a slow one piles nothing up.
    fn into_stream(self) -> Body {
        let opening = format!("retry: 1000\nid: {}\n\n", self.follower.cursor());
        let chunks = futures_util::stream::unfold(self, async |mut reader| {
            let chunk = reader.next_chunk().await?;
            reader.renew_presence().await;
            reader.check_secret().ok().map(|()| (chunk, reader))
        });
        Body::from_stream(
            futures_util::stream::iter([opening]).chain(chunks).map(Ok::<_, Infallible>),
        )
    }

    async fn next_events(&mut self) -> Result<Events, Error> {
        let events = if self.follower.is_catching_up() {
            let book = self.app.book();
            self.app.gate.read_for(&self.caller, &book.config().server, self.follower.step()).await
        } else {
            self.follower.next().await
        };
        self.charge_read();
        events
    }

    /// `None` ends the stream, and the client resumes from its last id.
    async fn next_chunk(&mut self) -> Option<String> {
        let mut chunk = String::new();
        let mut silence = std::pin::pin!(tokio::time::sleep(KEEP_ALIVE));
        let app = Arc::clone(&self.app);
        let mut revocations = app.gate.changes();
        while chunk.is_empty() {
            self.check_secret().ok()?;
            let batch = tokio::select! {
                biased;
                () = app.stopped() => return None,
                () = &mut silence => return Some(format!(": still here\nid: {}\n\n", self.follower.cursor())),
                _ = revocations.changed() => continue,
                batch = self.next_events() => batch.ok()?,
            };
            for recorded in &batch {
                let Some(view) = self.view(recorded) else { continue };
                let (id, kind) = (recorded.position, recorded.event.name());
                write!(
                    chunk,
                    "id: {id}\nevent: {kind}\ndata: {}\n\n",
                    serde_json::to_string(&view).ok()?
                )
                .ok()?;
            }
        }
        Some(chunk)
    }
}
