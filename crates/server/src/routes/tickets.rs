//! Queueing, waiting and cancelling.

use std::time::Duration;

use evenmatch_engine::commands::{Cancel, Heartbeat, Sender, Submit, Submitted};
use evenmatch_engine::{
    Command, MatchRecord, MatchStatus, ReasonCode, TicketRecord, TicketRequest, TicketStatus, Topic,
};
use evenmatch_matcher::{Obstacle, Player};
use evenmatch_store::{Db, Error, matches, tickets, wall_clock};
use evenmatch_terms::{Name, Span, TicketId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::token_ids;
use super::visible::MatchView;
use super::wait::{Deadline, WaitQuery};
use crate::access::{Access, Caller};
use crate::app::App;
use crate::http::{Answer, Api, Call, CreatedOrExisting, Json, Problem};

pub(super) fn register(api: &mut Api) {
    let (backend, read) = (Access::BACKEND.or_player(), Access::READ.or_player());
    api.route("POST /v1/tickets", backend, "Put a player or a party in a queue", submit);
    api.route("GET /v1/tickets/{id}", read, "Get a ticket, or wait for its match", get);
    api.route(
        "DELETE /v1/tickets/{id}",
        backend.unmetered(),
        "Cancel a ticket that is still waiting",
        cancel,
    );
    api.route(
        "POST /v1/tickets/{id}/heartbeat",
        backend.unmetered(),
        "Keep a ticket from lapsing",
        heartbeat,
    );
}

#[derive(Deserialize, JsonSchema)]
struct TicketPath {
    id: TicketId,
}

/// A ticket, and its match once it has one.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Ticket")]
pub(crate) struct TicketView {
    id: TicketId,
    status: TicketStatus,
    /// The queues that it names.
    queues: Vec<Name>,
    /// Its players, as its first queue sees them. A player token is shown only their ids.
    players: Vec<Player>,
    /// When its wait began.
    since: Time,
    /// Seconds that it has waited.
    waited: f64,
    /// Seconds that it can expect to wait in all, once its queue has seen enough to say.
    #[serde(skip_serializing_if = "Option::is_none")]
    estimated_wait: Option<f64>,
    /// What keeps it waiting. Not shown when it is queued, nor to player tokens.
    #[serde(skip_serializing_if = "Option::is_none")]
    held_back_by: Option<Obstacle>,
    /// The same, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    /// Why it ended without a match, or was last sent back to wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// The kind of that reason, for programs.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason_code: Option<ReasonCode>,
    /// Its match.
    r#match: Option<MatchView>,
}

impl TicketView {
    pub(crate) fn new(
        app: &App,
        caller: &Caller,
        ticket: TicketRecord,
        record: Option<MatchRecord>,
    ) -> Self {
        // What holds a ticket back can give away a rating, or a flag.
        Self::with_outlook(app, caller, ticket, record, caller.player().is_none())
    }

    fn with_outlook(
        app: &App,
        caller: &Caller,
        ticket: TicketRecord,
        record: Option<MatchRecord>,
        explains: bool,
    ) -> Self {
        let (book, waited) = (app.book(), ticket.waited(wall_clock()));
        let is_waiting = ticket.status == TicketStatus::Waiting;
        let outlooks = ticket.queues().filter(|_| is_waiting).filter_map(|queue| {
            let (rules, entry) = (&book.queue(queue).ok()?.rules, ticket.for_queue(queue)?);
            let queues = app.queues.read();
            let forecast = &queues.get(queue)?.forecast;
            if !explains {
                return Some((forecast.estimated_wait(rules, &entry, waited), None));
            }
            let outlook = forecast.outlook(rules, &entry, waited);
            Some((outlook.estimated_wait, Some((outlook.held_back_by, outlook.detail))))
        });
        let soonest =
            outlooks.min_by(|a, b| a.0.unwrap_or(f64::MAX).total_cmp(&b.0.unwrap_or(f64::MAX)));
        let (estimated_wait, obstacle) = soonest.unwrap_or_default();
        let (held_back_by, detail) = obstacle.unzip();
        let is_key = caller.player().is_none();
        let queues = ticket.queues().cloned().collect();
        let shown = |player: Player| if is_key { player } else { Player::new(player.id) };
        Self {
            id: ticket.id,
            status: ticket.status,
            queues,
            players: ticket.players.into_iter().map(shown).collect(),
            since: ticket.since,
            waited: waited.secs_f64(),
            estimated_wait,
            held_back_by,
            detail,
            reason: ticket.reason,
            reason_code: ticket.reason_code,
            r#match: record.map(|record| MatchView::new(record, caller, &book.config().server)),
        }
    }
}

/// A ticket's match, if it has one that is still kept.
pub(super) fn match_of(db: &mut Db, ticket: &TicketRecord) -> Result<Option<MatchRecord>, Error> {
    Ok(ticket.match_id.as_ref().map(|id| matches::find(db, id)).transpose()?.flatten())
}

/// The same, with no visit to the store for a ticket that has none.
pub(super) async fn read_match(
    app: &App,
    ticket: &TicketRecord,
) -> Result<Option<MatchRecord>, Error> {
    match ticket.match_id.clone() {
        Some(id) => app.store.read(move |db| matches::find(db, &id)).await,
        None => Ok(None),
    }
}

async fn submit(
    Call { app, caller, mut body, .. }: Call<(), (), TicketRequest>,
) -> Answer<CreatedOrExisting<TicketView>> {
    if let Some(own) = caller.player() {
        body.players.iter().try_for_each(|player| check_stated_by_token(&caller, player))?;
        body.id = body.id.map(|chosen| token_ids::ticket(own, &chosen)).transpose()?;
    }
    let Submitted { ticket, is_new } = app.run(Submit::new(body, sender(&caller))?).await?;
    let record = read_match(&app, &ticket).await?;
    // Nothing has held a new ticket back yet, and working out what might is costly.
    Ok(CreatedOrExisting {
        is_new,
        value: TicketView::with_outlook(&app, &caller, ticket, record, false),
    })
}

/// Whether the engine may trust this caller.
pub(super) fn sender(caller: &Caller) -> Sender {
    if caller.player().is_some() { Sender::Token } else { Sender::Backend }
}

/// The ticket that a path names. A token may name its own by the id that it chose.
async fn resolve(app: &App, caller: &Caller, id: TicketId) -> Answer<TicketId> {
    let Some(player) = caller.player() else { return Ok(id) };
    let own = token_ids::ticket(player, &id)?;
    let read = app.store.read(move |db| match tickets::find(db, &own)? {
        Some(ticket) => Ok(ticket),
        None => tickets::get(db, &id),
    });
    let ticket = read.await?;
    caller.must_pass(|player| ticket.holds(player))?;
    Ok(ticket.id)
}

/// A player may say what they want, but nothing about how good they are.
pub(crate) fn check_stated_by_token(caller: &Caller, player: &Player) -> Answer<()> {
    caller.must_be(&player.id)?;
    let mut wishes = Player::new(player.id.clone());
    let given = player.clone();
    (wishes.roles, wishes.latency, wishes.region) = (given.roles, given.latency, given.region);
    (wishes.attributes, wishes.rating_range) = (given.attributes, given.rating_range);
    (wishes.platform, wishes.crossplay) = (given.platform, given.crossplay);
    (wishes.avoid, wishes.avoid_as_teammate) = (given.avoid, given.avoid_as_teammate);
    wishes.character = given.character;
    if wishes == *player {
        return Ok(());
    }
    Err(Problem::forbidden("a player token cannot state a rating, a record or a flag"))
}

async fn get(
    Call { app, caller, path, query, .. }: Call<TicketPath, WaitQuery>,
) -> Answer<Json<TicketView>> {
    let deadline = Deadline::after(query.wait)?;
    let id = resolve(&app, &caller, path.id).await?;
    // Watching starts before the first read, so that nothing falls between them.
    let mut follower = app.feed.watch(Topic::Ticket(id.clone()));
    loop {
        let (ticket, record) = load(&app, &caller, &id).await?;
        let is_client = Access::BACKEND.or_player().admit(&caller).is_ok();
        let interval = if is_client { keep_alive(&app, &ticket).await? } else { None };
        if !deadline.is_ahead(&app) || ends_long_poll(&ticket, record.as_ref(), &caller) {
            return Ok(Json(TicketView::new(&app, &caller, ticket, record)));
        }
        deadline.next_events(&app, &mut follower, interval).await?;
    }
}

async fn load(
    app: &App,
    caller: &Caller,
    id: &TicketId,
) -> Answer<(TicketRecord, Option<MatchRecord>)> {
    let id = id.clone();
    let read = app.store.read(move |db| {
        let ticket = tickets::get(db, &id)?;
        match_of(db, &ticket).map(|record| (ticket, record))
    });
    let (ticket, record) = read.await?;
    caller.must_pass(|player| ticket.holds(player))?;
    Ok((ticket, record))
}

/// A long poll ends when the ticket has come to an end, or its match wants the caller's answer.
fn ends_long_poll(ticket: &TicketRecord, record: Option<&MatchRecord>, caller: &Caller) -> bool {
    let is_callers = |player: &_| caller.player().map_or(ticket.holds(player), |own| own == player);
    let wants_answer = |record: &MatchRecord| {
        record.status == MatchStatus::Proposed && record.silent().any(is_callers)
    };
    !ticket.is_active() || record.is_some_and(wants_answer)
}

/// Counts a poll as a sign of life, and says how soon to count it again. Most polls write nothing.
async fn keep_alive(app: &App, ticket: &TicketRecord) -> Answer<Option<Duration>> {
    let lapse_after =
        ticket.lapse_after(&app.book()).filter(|_| ticket.status == TicketStatus::Waiting);
    let Some(interval) = lapse_after.map(|span| Span::from_millis(span.millis() / 10 + 1)) else {
        return Ok(None);
    };
    if wall_clock() >= ticket.heard_at.unwrap_or(ticket.since) + interval {
        app.run(Heartbeat(ticket.id.clone())).await?;
    }
    Ok(Some((interval * 3).into()))
}

async fn cancel(call: Call<TicketPath>) -> Answer<Json<TicketView>> {
    change(call, Cancel).await
}

async fn heartbeat(call: Call<TicketPath>) -> Answer<Json<TicketView>> {
    change(call, Heartbeat).await
}

async fn change<C: Command<Answer = TicketRecord> + Send + 'static>(
    Call { app, caller, path, .. }: Call<TicketPath>,
    command: fn(TicketId) -> C,
) -> Answer<Json<TicketView>> {
    let id = resolve(&app, &caller, path.id).await?;
    let ticket = app.run(command(id)).await?;
    let record = read_match(&app, &ticket).await?;
    Ok(Json(TicketView::new(&app, &caller, ticket, record)))
}
