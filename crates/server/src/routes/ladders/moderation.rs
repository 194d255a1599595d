//! Flags, suspensions, adjustments, and the record of what admins did.

use evenmatch_ladder::View;
use evenmatch_store::ladders::{self, ActRecord, FlagRecord, FlagStatus};
use evenmatch_terms::{Name, PlayerId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::request::{LadderPath, Reason, ReasonRequest, StandingPath, sign};
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json};
use crate::routes::paging::{Limit, page_of};

pub(super) fn register(api: &mut Api) {
    let admin = Access::ADMIN;
    let summary = "List suspected smurfs, boosting, thrown games and win trading, newest first";
    api.route("GET /v1/ladders/{ladder}/flags", Access::READ, summary, flags);
    api.route(
        "POST /v1/ladders/{ladder}/flags/{flag}/review",
        admin,
        "Confirm or clear a flag",
        review,
    );
    let summary = "Suspend a player from the ladder's queues and leaderboards";
    api.route("POST /v1/ladders/{ladder}/players/{id}/suspend", admin, summary, suspend);
    api.route(
        "POST /v1/ladders/{ladder}/players/{id}/reinstate",
        admin,
        "Lift a suspension",
        reinstate,
    );
    api.route(
        "POST /v1/ladders/{ladder}/players/{id}/adjust",
        admin,
        "Give or take points",
        adjust,
    );
    let summary = "Merge a player's standings and results into another id's, on every ladder";
    api.route("POST /v1/players/{id}/merge", admin, summary, merge);
    api.route(
        "GET /v1/ladders/{ladder}/acts",
        Access::READ,
        "List what admins did, newest first",
        acts,
    );
}

#[derive(Deserialize, JsonSchema)]
struct FlagPath {
    /// The ladder's name.
    ladder: Name,
    /// The flag's number.
    flag: u64,
}

#[derive(Deserialize, JsonSchema)]
struct FlagsQuery {
    /// Only flags of this status.
    status: Option<FlagStatus>,
    /// Only this player's.
    player: Option<PlayerId>,
    /// How many to give.
    #[serde(default)]
    limit: Limit,
    /// The `next` of the page before.
    before: Option<u64>,
}

#[derive(Deserialize, JsonSchema)]
struct ActsQuery {
    /// Only what was done to this player.
    player: Option<PlayerId>,
    /// How many to give.
    #[serde(default)]
    limit: Limit,
    /// The `next` of the page before.
    before: Option<u64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReviewRequest {
    /// `confirmed` or `cleared`.
    #[schemars(with = "String", extend("enum" = ["confirmed", "cleared"]))]
    status: FlagStatus,
    /// Why, for the record.
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SuspendRequest {
    /// When the suspension ends. By default, when it is lifted.
    until: Option<Time>,
    /// Why, for the record.
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AdjustRequest {
    /// The points to give, or to take if negative.
    #[schemars(range(min = -ladders::MOST_ADJUSTED, max = ladders::MOST_ADJUSTED), extend("not" = {"const": 0}))]
    points: i32,
    /// Why, for the record.
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, JsonSchema)]
struct MergePath {
    /// The id that gives up its standings.
    id: PlayerId,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MergeRequest {
    /// The id that goes on.
    into: PlayerId,
    /// Why, for the record.
    #[serde(default)]
    reason: Reason,
}

#[derive(Serialize, JsonSchema)]
struct Merged {
    /// The ladders on which there was a standing to merge.
    ladders: Vec<Name>,
}

#[derive(Serialize, JsonSchema)]
struct Flags {
    /// The flags, newest first.
    flags: Vec<FlagRecord>,
    /// Pass this as `before` for the next page. Null on the last.
    next: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
struct AdminActs {
    /// The acts, newest first.
    acts: Vec<ActRecord>,
    /// Pass this as `before` for the next page. Null on the last.
    next: Option<u64>,
}

async fn flags(Call { app, path, query, .. }: Call<LadderPath, FlagsQuery>) -> Answer<Json<Flags>> {
    let most = query.limit.get();
    let read = app.read(move |db, _| {
        ladders::flags(
            db,
            &path.ladder,
            (query.status, query.player.as_ref()),
            query.before,
            most + 1,
        )
    });
    let page = page_of(read.await?, most)?;
    Ok(Json(Flags { next: page.next(|flag| flag.number), flags: page.items }))
}

async fn acts(
    Call { app, path, query, .. }: Call<LadderPath, ActsQuery>,
) -> Answer<Json<AdminActs>> {
    let most = query.limit.get();
    let read = app.read(move |db, _| {
        ladders::acts(db, &path.ladder, query.player.as_ref(), query.before, most + 1)
    });
    let page = page_of(read.await?, most)?;
    Ok(Json(AdminActs { next: page.next(|act| act.number), acts: page.items }))
}

async fn review(
    Call { app, caller, path, body, .. }: Call<FlagPath, (), ReviewRequest>,
) -> Answer<Json<FlagRecord>> {
    let signature = sign(&caller, body.reason);
    let write = app
        .write(move |tx, _| ladders::review(tx, &path.ladder, path.flag, body.status, &signature));
    Ok(Json(write.await?))
}

async fn suspend(
    Call { app, caller, path, body, .. }: Call<StandingPath, (), SuspendRequest>,
) -> Answer<Json<View>> {
    let signature = sign(&caller, body.reason);
    let write = app.write(move |tx, book| {
        ladders::suspend(tx, book, &path.ladder, &path.id, body.until, &signature)?;
        ladders::view(tx, &path.ladder, &path.id, None)
    });
    Ok(Json(write.await?))
}

async fn reinstate(
    Call { app, caller, path, body, .. }: Call<StandingPath, (), ReasonRequest>,
) -> Answer<Json<View>> {
    let signature = sign(&caller, body.reason);
    let write = app.write(move |tx, _| {
        ladders::reinstate(tx, &path.ladder, &path.id, &signature)?;
        ladders::view(tx, &path.ladder, &path.id, None)
    });
    Ok(Json(write.await?))
}

async fn adjust(
    Call { app, caller, path, body, .. }: Call<StandingPath, (), AdjustRequest>,
) -> Answer<Json<View>> {
    let signature = sign(&caller, body.reason);
    let write = app.write(move |tx, _| {
        ladders::adjust(tx, &path.ladder, &path.id, body.points, &signature)?;
        ladders::view(tx, &path.ladder, &path.id, None)
    });
    Ok(Json(write.await?))
}

async fn merge(
    Call { app, caller, path, body, .. }: Call<MergePath, (), MergeRequest>,
) -> Answer<Json<Merged>> {
    let signature = sign(&caller, body.reason);
    let write = app.write(move |tx, _| ladders::merge(tx, &path.id, &body.into, &signature));
    Ok(Json(Merged { ladders: write.await? }))
}
