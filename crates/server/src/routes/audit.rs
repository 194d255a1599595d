//! The audit log.

use evenmatch_store::audit::{self, Entry};
use evenmatch_terms::PlayerId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paging::Limit;
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json};

pub(super) fn register(api: &mut Api) {
    api.route("GET /v1/audit", Access::READ, "List who did what and why, newest first", list);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AuditQuery {
    /// Only what was done to this player.
    player: Option<PlayerId>,
    /// Only entries older than this one: the last of the page before.
    before: Option<u64>,
    #[serde(default)]
    limit: Limit,
}

#[derive(Serialize, JsonSchema)]
struct AuditLog {
    /// The entries, newest first.
    entries: Vec<Entry>,
}

async fn list(Call { app, query, .. }: Call<(), AuditQuery>) -> Answer<Json<AuditLog>> {
    let AuditQuery { player, before, limit } = query;
    let read = app.store.read(move |db| audit::entries(db, player.as_ref(), before, limit.get()));
    Ok(Json(AuditLog { entries: read.await? }))
}
