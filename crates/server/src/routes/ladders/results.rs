//! Results of matches that were made elsewhere, and imports.

use evenmatch_ladder::{Imported, LadderConfig};
use evenmatch_store::ladders::{self, ImportTally, SettledResult};
use evenmatch_store::{Error, Tx};
use evenmatch_terms::{Fault, MatchId, MatchResult, Name, PlayedMatch, TeamResult, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::request::LadderPath;
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json};

/// Every other write waits for an import, so it is kept to some tens of milliseconds.
const MAX_IMPORTED: usize = 2000;

pub(super) fn register(api: &mut Api) {
    let summary = "Report the result of a match that was made elsewhere";
    api.route("POST /v1/ladders/{ladder}/results", Access::BACKEND, summary, report);
    let summary = "Import past matches, with no events for what they change";
    api.route("POST /v1/ladders/{ladder}/imports/matches", Access::ADMIN, summary, import_matches);
    let summary = "Import ratings from another system";
    api.route("POST /v1/ladders/{ladder}/imports/ratings", Access::ADMIN, summary, import_ratings);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OutsideResultRequest {
    /// The match's id. With one, sending the result again changes nothing.
    id: Option<MatchId>,
    /// When it was played. By default, now.
    time: Option<Time>,
    /// The teams, in any order.
    #[schemars(length(min = 1))]
    teams: Vec<TeamResult>,
    /// Open the ladder, with default settings, if it does not exist.
    #[serde(default)]
    create: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ImportMatchesRequest {
    /// The matches, oldest first, with at most 2,000 seats in all.
    matches: Vec<PlayedMatch>,
    /// Open the ladder, with default settings, if it does not exist.
    #[serde(default)]
    create: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ImportRatingsRequest {
    /// The ratings, on a scale of about 1500 ± 300.
    #[schemars(length(max = MAX_IMPORTED))]
    players: Vec<Imported>,
    /// Also replace the ratings of players who have one here.
    #[serde(default)]
    replace: bool,
    /// Open the ladder, with default settings, if it does not exist.
    #[serde(default)]
    create: bool,
}

#[derive(Serialize, JsonSchema)]
struct ImportedRatings {
    /// How many players took their rating.
    imported: u64,
    /// How many kept the one that they had here.
    kept: u64,
}

async fn report(
    Call { app, path, body, .. }: Call<LadderPath, (), OutsideResultRequest>,
) -> Answer<Json<SettledResult>> {
    let result = MatchResult::new(body.teams);
    result.check()?;
    let (ladder, id, time) = (path.ladder, body.id, body.time);
    let write = if body.create {
        app.store.write(move |tx| {
            open_if(tx, &ladder, true)?;
            ladders::report(tx, &ladder, id.as_ref(), &result, time)
        })
    } else {
        app.store.report(ladders::OutsideResult { ladder, id, result, time })
    };
    Ok(Json(write.await?))
}

async fn import_matches(
    Call { app, path, body, .. }: Call<LadderPath, (), ImportMatchesRequest>,
) -> Answer<Json<ImportTally>> {
    within_limit(
        "matches",
        body.matches.iter().map(|played| played.result.players().count()).sum(),
    )?;
    let write = app.write(move |tx, _| {
        open_if(tx, &path.ladder, body.create)?;
        ladders::import_matches(tx, &path.ladder, &body.matches)
    });
    Ok(Json(write.await?))
}

async fn import_ratings(
    Call { app, path, body, .. }: Call<LadderPath, (), ImportRatingsRequest>,
) -> Answer<Json<ImportedRatings>> {
    let given = body.players.len();
    within_limit("players", given)?;
    let write = app.write(move |tx, _| {
        open_if(tx, &path.ladder, body.create)?;
        ladders::import_ratings(tx, &path.ladder, &body.players, body.replace)
    });
    let imported = write.await?;
    Ok(Json(ImportedRatings { imported, kept: given as u64 - imported }))
}

fn within_limit(key: &str, players: usize) -> Result<(), Fault> {
    if players <= MAX_IMPORTED {
        return Ok(());
    }
    let cause = format!("{players} players, but one request imports at most {MAX_IMPORTED}");
    Err(Fault::at(key, cause).help("send them in parts"))
}

fn open_if(tx: &mut Tx<'_>, ladder: &Name, create: bool) -> Result<(), Error> {
    if create {
        ladders::create(tx, ladder, &LadderConfig::default())?;
    }
    Ok(())
}
