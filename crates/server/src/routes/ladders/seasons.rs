//! Seasons: the archive, and ending one by command.

use evenmatch_ladder::Census;
use evenmatch_store::ladders::{self, Season, SeasonPreview};
use evenmatch_terms::Name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::request::{LadderPath, ReasonRequest, sign};
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json};

pub(super) fn register(api: &mut Api) {
    api.route(
        "GET /v1/ladders/{ladder}/seasons",
        Access::READ.or_player(),
        "List a ladder's seasons",
        list,
    );
    let summary = "Count a season's players by tier, and read its cuts";
    api.route("GET /v1/ladders/{ladder}/seasons/{season}", Access::READ, summary, census);
    let summary = "Preview what ending the current season now would do";
    api.route("GET /v1/ladders/{ladder}/next-season", Access::READ, summary, preview);
    let summary = "End a season and open the next. Asking again changes nothing";
    api.route("POST /v1/ladders/{ladder}/seasons/{season}/end", Access::ADMIN, summary, end);
}

#[derive(Deserialize, JsonSchema)]
struct SeasonPath {
    /// The ladder's name.
    ladder: Name,
    /// The season's number, from 1.
    season: u32,
}

#[derive(Serialize, JsonSchema)]
struct Seasons {
    /// Every season, oldest first. The last is the current one.
    seasons: Vec<Season>,
}

async fn list(Call { app, path, .. }: Call<LadderPath>) -> Answer<Json<Seasons>> {
    Ok(Json(Seasons { seasons: app.read(move |db, _| ladders::seasons(db, &path.ladder)).await? }))
}

async fn census(Call { app, path, .. }: Call<SeasonPath>) -> Answer<Json<Census>> {
    let (ladder, season) = (path.ladder, Some(path.season));
    Ok(Json(app.read_settled(move |db, _| ladders::season(db, &ladder, season)).await?))
}

async fn preview(Call { app, path, .. }: Call<LadderPath>) -> Answer<Json<SeasonPreview>> {
    Ok(Json(app.read(move |db, _| ladders::preview_season(db, &path.ladder)).await?))
}

async fn end(
    Call { app, caller, path, body, .. }: Call<SeasonPath, (), ReasonRequest>,
) -> Answer<Json<Seasons>> {
    let (store, signature) = (app.store.clone(), sign(&caller, body.reason));
    let seasons = tokio::task::spawn_blocking(move || {
        ladders::end_season(&store, &path.ladder, path.season, &signature)?;
        store.read(move |db| ladders::seasons(db, &path.ladder)).wait()
    });
    Ok(Json(Seasons { seasons: seasons.await?? }))
}
