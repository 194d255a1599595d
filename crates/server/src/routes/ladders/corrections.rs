//! Voiding and correcting results, and rebuilding the standings.

use evenmatch_rating::ModelKind;
use evenmatch_store::ladders::{
    self, LadderSummary, RebuildPreview, RebuildProposal, Recount, ResultRef, StoredResult,
};
use evenmatch_terms::{Fault, MAX_PLAYERS, MatchId, MatchResult, Name, PlayerId, TeamResult, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use super::request::{LadderPath, Reason, StandingPath, sign};
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json, Problem};

/// A preview holds a whole ladder in memory, so a process works out one at a time.
static PREVIEWS: Semaphore = Semaphore::const_new(1);

pub(super) fn register(api: &mut Api) {
    let admin = Access::ADMIN;
    api.route(
        "GET /v1/ladders/{ladder}/results/{id}",
        Access::READ,
        "Read a stored result",
        result,
    );
    api.route(
        "PUT /v1/ladders/{ladder}/results/{id}",
        admin,
        "Correct a result, or restore a void one",
        correct,
    );
    api.route(
        "POST /v1/ladders/{ladder}/results/{id}/void",
        admin,
        "Void a result, and refund its players",
        void,
    );
    api.route(
        "POST /v1/ladders/{ladder}/players/{id}/void",
        admin,
        "Void a cheater's results, and refund their victims",
        void_player,
    );
    let summary = "Preview what a rebuild would change, with any amendments to try";
    api.route("POST /v1/ladders/{ladder}/rebuild/preview", admin, summary, preview);
    let summary = "Rebuild the standings from the journal, in the background";
    api.route("POST /v1/ladders/{ladder}/rebuild", admin, summary, rebuild);
}

#[derive(Deserialize, JsonSchema)]
struct ResultPath {
    /// The ladder's name.
    ladder: Name,
    /// The match's id.
    id: MatchId,
}

#[derive(Deserialize, JsonSchema)]
struct OriginQuery {
    /// Needed only if one of our queues and an outside source both used the id: true for ours.
    queued: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CorrectRequest {
    /// The teams as they really finished.
    #[schemars(length(min = 1))]
    teams: Vec<TeamResult>,
    /// Whether to rebuild too, which also moves players who were not in the match. By default, false.
    rebuild: Option<bool>,
    /// Why, for the record.
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct VoidRequest {
    /// Who cheated in it. They and their parties give back what they gained, and other winners keep
    /// it. With none named, a winner gives points back only if they won alone or as one party.
    #[serde(default)]
    #[schemars(length(max = MAX_PLAYERS))]
    cheaters: Vec<PlayerId>,
    /// Whether to rebuild too, which also moves players who were not in the match. By default, false.
    rebuild: Option<bool>,
    /// Why, for the record.
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct VoidPlayerRequest {
    /// Only the results from this time on.
    since: Option<Time>,
    /// Whether to rebuild too, which also moves players who were not in the match. By default, false.
    rebuild: Option<bool>,
    /// Why, for the record.
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RebuildRequest {
    /// Rate every result by this model and the ladder's present parameters. It then stays the
    /// ladder's model until the config's `model` changes.
    model: Option<ModelKind>,
    /// Also rate again the results that an earlier release rated, by this release's rules.
    #[serde(default)]
    full: bool,
    /// Why, for the record.
    #[serde(default)]
    reason: Reason,
}

#[derive(Serialize, JsonSchema)]
struct Voided {
    /// How many results were voided.
    results: usize,
    /// The ladder, with the progress of any rebuild.
    ladder: LadderSummary,
}

async fn result(
    Call { app, path, query, .. }: Call<ResultPath, OriginQuery>,
) -> Answer<Json<StoredResult>> {
    let which = ResultRef::new(path.id, query.queued);
    Ok(Json(app.read(move |db, _| ladders::result(db, &path.ladder, &which)).await?))
}

async fn correct(
    call: Call<ResultPath, OriginQuery, CorrectRequest>,
) -> Answer<Json<LadderSummary>> {
    let Call { app, caller, path, query, body, .. } = call;
    let (which, result) = (ResultRef::new(path.id, query.queued), MatchResult::new(body.teams));
    let signature = sign(&caller, body.reason);
    let write = app.write(move |tx, _| {
        ladders::correct(tx, &path.ladder, &which, &result, &signature)?;
        if body.rebuild == Some(true) {
            ladders::rebuild(tx, &path.ladder, Recount::default(), &signature)?;
        }
        ladders::summary(tx, &path.ladder)
    });
    Ok(Json(write.await?))
}

async fn void(
    Call { app, caller, path, query, body, .. }: Call<ResultPath, OriginQuery, VoidRequest>,
) -> Answer<Json<Voided>> {
    let (which, signature) = (ResultRef::new(path.id, query.queued), sign(&caller, body.reason));
    if body.cheaters.len() > MAX_PLAYERS {
        return Err(Fault::at("cheaters", format!("at most {MAX_PLAYERS} players")).into());
    }
    let write = app.write(move |tx, _| {
        ladders::void(tx, &path.ladder, &which, &body.cheaters, &signature)?;
        if body.rebuild == Some(true) {
            ladders::rebuild(tx, &path.ladder, Recount::default(), &signature)?;
        }
        Ok(Voided { results: 1, ladder: ladders::summary(tx, &path.ladder)? })
    });
    Ok(Json(write.await?))
}

async fn void_player(
    Call { app, caller, path, body, .. }: Call<StandingPath, (), VoidPlayerRequest>,
) -> Answer<Json<Voided>> {
    let signature = sign(&caller, body.reason);
    let write = app.write(move |tx, _| {
        let results = ladders::void_player(tx, &path.ladder, &path.id, body.since, &signature)?;
        if body.rebuild == Some(true) {
            ladders::rebuild(tx, &path.ladder, Recount::default(), &signature)?;
        }
        Ok(Voided { results, ladder: ladders::summary(tx, &path.ladder)? })
    });
    Ok(Json(write.await?))
}

async fn preview(
    Call { app, path, body, .. }: Call<LadderPath, (), RebuildProposal>,
) -> Answer<Json<RebuildPreview>> {
    let (turn, store) = (PREVIEWS.acquire().await.map_err(Problem::internal)?, app.store.clone());
    let preview = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        ladders::preview(&store, &path.ladder, &body, |_, _| {})
    });
    Ok(Json(preview.await??))
}

async fn rebuild(
    Call { app, caller, path, body, .. }: Call<LadderPath, (), RebuildRequest>,
) -> Answer<Json<LadderSummary>> {
    let signature = sign(&caller, body.reason);
    let write = app.write(move |tx, _| {
        ladders::rebuild(tx, &path.ladder, Recount::new(body.full, body.model), &signature)?;
        ladders::summary(tx, &path.ladder)
    });
    Ok(Json(write.await?))
}
