//! How a match ended: from a game server, from its players, or from a moderator.

use evenmatch_engine::commands::{Finish, ReportResult, Reported};
use evenmatch_engine::{MatchRecord, MatchStatus, ResultRequest};
use evenmatch_store::{ladders, matches};
use evenmatch_terms::{Fault, MatchId, Name, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paging::Limit;
use super::paths::MatchPath;
use super::visible::ChangeView;
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json};

pub(super) fn register(api: &mut Api) {
    let summary = "Report how a match ended, or settle a dispute";
    let answer = Access::BACKEND.or_player().unmetered();
    api.route("POST /v1/matches/{id}/result", answer, summary, report);
    api.route("GET /v1/disputes", Access::READ, "List disputed matches, oldest first", disputes);
}

/// What a result did.
#[derive(Serialize, JsonSchema)]
struct Settled {
    /// The match.
    match_id: MatchId,
    /// The ladder that rates it.
    ladder: Name,
    /// Whether the result counts. One from a key always does.
    status: ResultStatus,
    /// When a pending result stands, or a disputed match ends unrated.
    #[serde(skip_serializing_if = "Option::is_none")]
    deadline: Option<Time>,
    /// The change of each player who was rated. A player token is shown only its own.
    changes: Vec<ChangeView>,
}

/// Whether a result counts, waits for the other players, or waits for a moderator.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ResultStatus {
    Finished,
    Pending,
    Disputed,
}

async fn report(call: Call<MatchPath, (), ResultRequest>) -> Answer<Json<Settled>> {
    let Call { app, caller, path: MatchPath { id }, body: result, .. } = call;
    let match_id = id.clone();
    let Reported { ladder, status, deadline, changes, .. } = match caller.player().cloned() {
        Some(player) => app.run(ReportResult { match_id, player, result }).await?,
        None => app.run(Finish { match_id, result }).await?,
    };
    let changes = match changes {
        Some(changes) => changes,
        None => {
            let (ladder, id) = (ladder.clone(), id.clone());
            app.store.read(move |db| ladders::changes_of(db, &ladder, &id)).await?
        }
    };
    let status = match status {
        MatchStatus::Finished => ResultStatus::Finished,
        MatchStatus::Disputed => ResultStatus::Disputed,
        _ => ResultStatus::Pending,
    };
    let changes = ChangeView::all(changes, caller.player(), &app.book().config().server);
    Ok(Json(Settled { match_id: id, ladder, status, deadline, changes }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DisputesQuery {
    /// Only those newer than this one: the `next` of the page before.
    after: Option<MatchId>,
    #[serde(default)]
    limit: Limit,
}

#[derive(Serialize, JsonSchema)]
struct Disputes {
    /// Each with its players' `reports`. Settle one by giving it a result, or by aborting it.
    matches: Vec<MatchRecord>,
    /// Pass this as `after` for the next page. Null on the last; a short page may not be it.
    next: Option<MatchId>,
}

async fn disputes(Call { app, query, .. }: Call<(), DisputesQuery>) -> Answer<Json<Disputes>> {
    let DisputesQuery { after, limit } = query;
    if after.as_ref().is_some_and(|id| !matches::is_own_id(id)) {
        return Err(Fault::at("after", "not the id of one of the service's matches").into());
    }
    let read = app.store.read(move |db| matches::disputed(db, after.as_ref(), limit.get()));
    let page = read.await?;
    Ok(Json(Disputes { next: page.next(|record| record.id.clone()), matches: page.items }))
}
