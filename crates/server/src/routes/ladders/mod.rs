//! Standings, leaderboards, seasons and corrections.

mod corrections;
mod leaderboards;
mod moderation;
mod results;
mod seasons;
mod standings;

use std::time::Duration;

use evenmatch_store::ladders::{self, Signature};
use evenmatch_store::{Db, Error, matches};
use evenmatch_terms::{Name, PlayerId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::Caller;
use crate::http::Api;
use crate::jobs::{Jobs, Pace};

pub(super) fn register(api: &mut Api) {
    standings::register(api);
    leaderboards::register(api);
    results::register(api);
    seasons::register(api);
    moderation::register(api);
    corrections::register(api);
}

pub(super) fn start(jobs: &mut Jobs) {
    jobs.owned("ladders", Duration::from_millis(250), async |app, _| {
        let (store, overtime) = (app.store.clone(), app.read(matches::ladders_in_overtime).await?);
        let more = tokio::task::spawn_blocking(move || ladders::upkeep(&store, &overtime)).await;
        more.map_err(|error| Error::Broken(error.to_string()))?.map(Pace::again_if)
    });
}

#[derive(Deserialize, JsonSchema)]
struct OfLadder {
    /// The ladder's name.
    ladder: Name,
}

#[derive(Deserialize, JsonSchema)]
struct OfPlayer {
    /// The ladder's name.
    ladder: Name,
    /// The player's id.
    id: PlayerId,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[schemars(inline, extend("maxLength" = Signature::LONGEST_REASON, "pattern" = "^[^\\x00]*$"))]
struct Reason(Option<String>);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReasonRequest {
    /// Why, for the record.
    #[serde(default)]
    reason: Reason,
}

/// Cuts rows that were read with one to spare down to a page, and gives the next page's `before`.
fn page<T>(rows: &mut Vec<T>, most: usize, number: impl Fn(&T) -> u64) -> Option<u64> {
    let has_more = rows.len() > most;
    rows.truncate(most);
    rows.last().filter(|_| has_more).map(number)
}

/// Whether a ladder's ratings may be shown to a caller who does, or does not, see all ratings.
fn shows_ratings(db: &mut Db, ladder: &Name, sees_all: bool) -> Result<bool, Error> {
    Ok(sees_all || ladders::config(db, ladder)?.shows_rating)
}

fn sign(caller: &Caller, reason: Reason) -> Signature {
    caller.sign(reason.0)
}
