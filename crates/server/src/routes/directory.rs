//! Display names, and the search for a player.

use evenmatch_store::directory::{self, Found, NamedPlayer};
use evenmatch_terms::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use super::paths::PlayerPath;
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json};

/// The most players that one search gives.
pub(super) const MOST_FOUND: usize = 50;

pub(super) fn register(api: &mut Api) {
    let summary = "Find players by any part of an id or a display name";
    api.route("GET /v1/players", Access::READ, summary, search);
    let summary = "Set or remove a player's display name";
    api.route("PUT /v1/players/{id}/name", Access::BACKEND.or_player(), summary, set_name);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SearchQuery {
    /// Any part of an id or a display name, in any case.
    search: Name,
}

async fn search(Call { app, query, .. }: Call<(), SearchQuery>) -> Answer<Json<Found>> {
    Ok(Json(app.store.read(move |db| directory::search(db, &query.search, MOST_FOUND)).await?))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NameRequest {
    /// What the console calls them. Null removes it.
    #[schemars(length(max = directory::LONGEST_NAME))]
    display_name: Option<Name>,
}

async fn set_name(call: Call<PlayerPath, (), NameRequest>) -> Answer<Json<NamedPlayer>> {
    call.caller.must_be(&call.path.id)?;
    let player = NamedPlayer { id: call.path.id, display_name: call.body.display_name };
    let write = call.app.store.write(move |tx| {
        directory::set_name(tx, &player.id, player.display_name.as_ref()).map(|()| player.clone())
    });
    Ok(Json(write.await?))
}
