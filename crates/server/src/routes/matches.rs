//! A match, from its ready check to its result.

use evenmatch_config::AllocatorKind;
use evenmatch_engine::commands::{
    Abort, AbortRequest, Accept, BackfillRequest, Decline, Leave, MakeMatch, OpenBackfill, Sender,
    WithdrawBackfill,
};
use evenmatch_engine::{
    Command, Data, Event, GameServer, MatchPlan, MatchRecord, MatchStatus, check_data,
};
use evenmatch_matcher::{Backfill, ByName, Player, Vacancy, Value};
use evenmatch_store::matches::{self, Filter};
use evenmatch_store::{Error, ladders};
use evenmatch_terms::{Fault, MatchId, Name, PlayerId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paging::Limit;
use super::paths::MatchPath;
use super::tickets::sender;
use super::visible::MatchView;
use super::wait::{Deadline, WaitQuery};
use crate::access::Access;
use crate::http::{Answer, Api, Call, Created, Json, NoContent, Problem};

pub(super) fn register(api: &mut Api) {
    let (backend, read) = (Access::BACKEND, Access::READ);
    let answer = backend.or_player().unmetered();
    api.route("GET /v1/matches", read, "List matches, newest first", list);
    api.route("POST /v1/matches", backend, "Make a match of named players", make);
    api.route("GET /v1/matches/{id}", read.or_player(), "Get a match", get);
    api.route("POST /v1/matches/{id}/accept", answer, "Accept a proposed match", accept);
    api.route("POST /v1/matches/{id}/decline", answer, "Decline a proposed match", decline);
    api.route("POST /v1/matches/{id}/leave", answer, "Leave a match", leave);
    api.route("POST /v1/matches/{id}/abort", backend, "End a match unrated", abort);
    api.route(
        "PUT /v1/matches/{id}/backfill",
        backend,
        "Ask for players to join a running match",
        ask,
    );
    api.route(
        "GET /v1/matches/{id}/backfill",
        read,
        "Get the seats that a match still wants",
        wanted,
    );
    api.route("DELETE /v1/matches/{id}/backfill", backend, "Stop asking for players", withdraw);
    api.route("POST /v1/claims", backend, "Take a match that waits for a game server", claim);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MatchesQuery {
    /// Only this queue's.
    queue: Option<Name>,
    /// Only those in which this player has a seat.
    player: Option<PlayerId>,
    /// Only those in this status.
    status: Option<MatchStatus>,
    /// Only those older than this one: the `next` of the page before.
    before: Option<MatchId>,
    #[serde(default)]
    limit: Limit,
}

#[derive(Serialize, JsonSchema)]
struct MatchList {
    matches: Vec<MatchRecord>,
    /// Pass this as `before` for the next page. Null on the last; a short page may not be it.
    next: Option<MatchId>,
}

async fn list(Call { app, query, .. }: Call<(), MatchesQuery>) -> Answer<Json<MatchList>> {
    let MatchesQuery { queue, player, status, before, limit } = query;
    if before.as_ref().is_some_and(|id| !matches::is_own_id(id)) {
        return Err(Fault::at("before", "not the id of a match that a queue formed").into());
    }
    let filter = Filter { queue, player, status, before };
    let read = app.store.read(move |db| {
        let mut page = matches::list(db, &filter, limit.get())?;
        ladders::show_revisions(db, &mut page.items).map(|()| page)
    });
    let page = read.await?;
    Ok(Json(MatchList { next: page.next(|record| record.id.clone()), matches: page.items }))
}

async fn get(Call { app, caller, path, .. }: Call<MatchPath>) -> Answer<Json<MatchView>> {
    let read = app.store.read(move |db| {
        let mut found = [matches::get(db, &path.id)?];
        ladders::show_revisions(db, &mut found).map(|()| found)
    });
    let [record] = read.await?;
    caller.must_pass(|player| record.holds(player))?;
    Ok(Json(MatchView::new(record, &caller, &app.book().config().server)))
}

/// Who answers a ready check, or leaves.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
struct AnswerRequest {
    /// The players who answer. A player token may leave it out.
    players: Vec<PlayerId>,
}

async fn accept(call: Call<MatchPath, (), AnswerRequest>) -> Answer<Json<MatchView>> {
    answer(call, |match_id, players, sender| Accept { match_id, players, sender }).await
}

async fn decline(call: Call<MatchPath, (), AnswerRequest>) -> Answer<Json<MatchView>> {
    answer(call, |match_id, players, sender| Decline { match_id, players, sender }).await
}

async fn leave(call: Call<MatchPath, (), AnswerRequest>) -> Answer<Json<MatchView>> {
    answer(call, |match_id, players, sender| Leave { match_id, players, sender }).await
}

async fn answer<C: Command<Answer = MatchRecord> + Send + 'static>(
    call: Call<MatchPath, (), AnswerRequest>,
    command: fn(MatchId, Vec<PlayerId>, Sender) -> C,
) -> Answer<Json<MatchView>> {
    let Call { app, caller, path, body: AnswerRequest { mut players }, .. } = call;
    players.iter().try_for_each(|player| caller.must_be(player))?;
    players.extend(caller.player().cloned());
    if players.is_empty() {
        return Err(Fault::at("players", "name the players who answer").into());
    }
    let answered = app.run(command(path.id, players, sender(&caller)));
    Ok(Json(MatchView::new(answered.await?, &caller, &app.book().config().server)))
}

/// A match that a backend makes, with no queueing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MatchRequest {
    /// The queue whose teams, roles, ladder and game servers it uses. Its limits do not apply.
    queue: Name,
    /// The teams, in the order of the queue's sides.
    teams: Vec<TeamRequest>,
    /// The most games of a set. By default, one match.
    best_of: Option<u32>,
    /// Whether it counts on the queue's ladder.
    #[serde(default)]
    rated: bool,
    /// Where it is played. By default, where the worst latency is lowest.
    region: Option<Name>,
    /// The map, the mode or anything else that the game is to know.
    #[serde(default)]
    attributes: ByName<Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TeamRequest {
    /// Its players, as a ticket states them.
    players: Vec<Player>,
}

async fn make(Call { app, body, .. }: Call<(), (), MatchRequest>) -> Answer<Created<MatchRecord>> {
    let MatchRequest { queue, teams, best_of, rated, region, attributes } = body;
    let plan = MatchPlan { queue, best_of: best_of.unwrap_or(1), rated, attributes };
    let teams = teams.into_iter().map(|team| team.players).collect();
    Ok(Created(app.run(MakeMatch { plan, teams, region, sender: Sender::Backend }).await?))
}

async fn abort(
    Call { app, path, body, .. }: Call<MatchPath, (), AbortRequest>,
) -> Answer<Json<MatchRecord>> {
    Ok(Json(app.run(Abort { match_id: path.id, request: body }).await?))
}

/// The seats that a running match still wants.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "OpenBackfill")]
struct WantedSeats {
    wanted: Vec<Vacancy>,
    expires: Time,
}

impl From<Backfill> for WantedSeats {
    fn from(backfill: Backfill) -> Self {
        Self { wanted: backfill.wanted, expires: backfill.expires }
    }
}

async fn ask(
    Call { app, path, body, .. }: Call<MatchPath, (), BackfillRequest>,
) -> Answer<Json<WantedSeats>> {
    Ok(Json(app.run(OpenBackfill { match_id: path.id, request: body }).await?.into()))
}

async fn wanted(Call { app, path, .. }: Call<MatchPath>) -> Answer<Json<WantedSeats>> {
    let none = Problem::not_found(format!("the match `{}` is not asking for players", path.id));
    let open = app.store.read(move |db| matches::backfills_of(db, [&path.id])).await?.pop();
    Ok(Json(open.ok_or(none)?.into()))
}

async fn withdraw(Call { app, path, .. }: Call<MatchPath>) -> Answer<NoContent> {
    app.run(WithdrawBackfill(path.id)).await?;
    Ok(NoContent)
}

/// A game server that is free.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ClaimRequest {
    /// What players connect to, such as `203.0.113.7:7777`.
    address: Name,
    /// What the fleet calls it.
    name: Option<Name>,
    /// Whatever else the match's players are to know, such as more ports. At most 4 KiB.
    #[serde(default)]
    data: Data,
    /// Where it is. By default, it takes a match of any region.
    region: Option<Name>,
    /// The queues that it can host. By default, all.
    #[serde(default)]
    queues: Vec<Name>,
}

async fn claim(call: Call<(), WaitQuery, ClaimRequest>) -> Answer<Option<Json<MatchRecord>>> {
    let Call { app, query, body, .. } = call;
    let (deadline, book) = (Deadline::after(query.wait)?, app.book());
    if book.config().allocator.kind != AllocatorKind::Poll {
        return Err(Error::Conflict(
            "game servers can ask only if allocator.kind is \"poll\"".into(),
        )
        .into());
    }
    body.queues.iter().try_for_each(|queue| {
        book.queue(queue).map(drop).map_err(|fault| fault.within("queues"))
    })?;
    check_data(&body.data)?;
    let mut follower = app.feed.follow(app.feed.head(), None);
    loop {
        let ClaimRequest { address, name, data, region, queues } = body.clone();
        let server = GameServer { address, name, data };
        let claimed =
            app.write(move |tx, book| matches::claim(tx, book, &queues, region.as_ref(), &server));
        if let Some(record) = claimed.await? {
            return Ok(Some(Json(record)));
        }
        loop {
            if !deadline.is_ahead(&app) {
                return Ok(None);
            }
            let events = deadline.next_events(&app, &mut follower, None).await?;
            if events.iter().any(|recorded| matches!(recorded.event, Event::MatchAllocating { .. }))
            {
                break;
            }
        }
    }
}
