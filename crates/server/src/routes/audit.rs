//! The audit log.

use evenmatch_store::audit::{self, Entry};
use evenmatch_terms::PlayerId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paging::{Limit, page_of};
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
    /// The `next` of the page before.
    before: Option<u64>,
    #[serde(default)]
    limit: Limit,
}

#[derive(Serialize, JsonSchema)]
struct AuditLog {
    /// The entries, newest first.
    entries: Vec<Entry>,
    /// Pass this as `before` for the next page. Null on the last.
    next: Option<u64>,
}

async fn list(Call { app, query, .. }: Call<(), AuditQuery>) -> Answer<Json<AuditLog>> {
    let AuditQuery { player, before, limit } = query;
    let most = limit.get();
    let read = app.store.read(move |db| audit::entries(db, player.as_ref(), before, most + 1));
    let page = page_of(read.await?, most)?;
    Ok(Json(AuditLog { next: page.next(|entry| entry.number), entries: page.items }))
}
