//! Ladders, and one player's standing and history on one.

use evenmatch_ladder::View;
use evenmatch_store::ladders::{self, HistoryEntry, LadderSummary};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::request::{LadderPath, StandingPath, shows_ratings};
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json};
use crate::routes::paging::{Limit, page_of};

pub(super) fn register(api: &mut Api) {
    let anyone = Access::READ.or_player();
    api.route("GET /v1/ladders", anyone, "List the ladders", list);
    api.route("GET /v1/ladders/{ladder}", anyone, "Read a ladder's season and model", summary);
    api.route(
        "GET /v1/ladders/{ladder}/players/{id}",
        anyone,
        "Read a player's standing",
        standing,
    );
    let summary = "List a player's changes with their reasons, newest first";
    api.route("GET /v1/ladders/{ladder}/players/{id}/history", anyone, summary, history);
}

#[derive(Serialize, JsonSchema)]
struct Ladders {
    /// Every ladder, by name.
    ladders: Vec<LadderSummary>,
}

#[derive(Deserialize, JsonSchema)]
struct SeasonQuery {
    /// An earlier season, for the final standing in it.
    season: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
struct HistoryQuery {
    /// How many changes to give.
    #[serde(default)]
    limit: Limit,
    /// The `next` of the page before.
    before: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
struct PlayerHistory {
    /// The changes, newest first.
    changes: Vec<HistoryEntry>,
    /// Pass this as `before` for the next page. Null on the last.
    next: Option<u64>,
}

async fn list(call: Call) -> Answer<Json<Ladders>> {
    let read = call
        .app
        .read(|db, _| ladders::names(db)?.iter().map(|name| ladders::summary(db, name)).collect());
    Ok(Json(Ladders { ladders: read.await? }))
}

async fn summary(Call { app, path, .. }: Call<LadderPath>) -> Answer<Json<LadderSummary>> {
    Ok(Json(app.read(move |db, _| ladders::summary(db, &path.ladder)).await?))
}

async fn standing(
    Call { app, caller, path, query, .. }: Call<StandingPath, SeasonQuery>,
) -> Answer<Json<View>> {
    caller.must_be(&path.id)?;
    let read = app.read(move |db, book| {
        let mut view = ladders::view(db, &path.ladder, &path.id, query.season)?;
        if !shows_ratings(db, &path.ladder, caller.sees_ratings(&book.config().server))? {
            view.hide_rating();
        }
        Ok(view)
    });
    Ok(Json(read.await?))
}

async fn history(
    Call { app, caller, path, query, .. }: Call<StandingPath, HistoryQuery>,
) -> Answer<Json<PlayerHistory>> {
    caller.must_be(&path.id)?;
    let most = query.limit.get();
    let read = app.read(move |db, book| {
        let mut changes = ladders::history(db, &path.ladder, &path.id, query.before, most + 1)?;
        let shown = shows_ratings(db, &path.ladder, caller.sees_ratings(&book.config().server))?;
        for change in changes.iter_mut().filter(|_| caller.player().is_some()) {
            change.rating =
                change.rating.take().filter(|_| shown).map(evenmatch_ladder::without_suspicion);
            if !shown {
                change.rank.hide_pull();
                change.explanation = change.rank.to_string();
            }
        }
        Ok(changes)
    });
    let page = page_of(read.await?, most)?;
    Ok(Json(PlayerHistory { next: page.next(|change| change.number), changes: page.items }))
}
