//! The config's versions, and reloading it.

use evenmatch_config::{Language, PatchNotes, patch_notes};
use evenmatch_store::configs::{self, Version};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paging::Limit;
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json};

pub(super) fn register(api: &mut Api) {
    api.route("GET /v1/configs", Access::READ, "List the config's versions, newest first", list);
    api.route("GET /v1/configs/{version}", Access::READ, "Get one version of the config", get);
    api.route(
        "GET /v1/configs/{version}/notes",
        Access::READ,
        "Say what a version changed, in players' words",
        notes,
    );
    api.route("POST /v1/reload", Access::ADMIN, "Read this node's config file again", reload);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListQuery {
    #[serde(default)]
    limit: Limit,
}

#[derive(Serialize, JsonSchema)]
struct ConfigList {
    configs: Vec<Version>,
}

async fn list(Call { app, query, .. }: Call<(), ListQuery>) -> Answer<Json<ConfigList>> {
    Ok(Json(ConfigList {
        configs: app.store.read(move |db| configs::list(db, query.limit.get())).await?,
    }))
}

#[derive(Deserialize, JsonSchema)]
struct VersionPath {
    version: u64,
}

async fn get(Call { app, path, .. }: Call<VersionPath>) -> Answer<Json<Version>> {
    Ok(Json(app.store.read(move |db| configs::get(db, path.version)).await?))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NotesQuery {
    /// The version to compare with. By default, the one before.
    since: Option<u64>,
    /// By default, English.
    language: Option<Language>,
}

#[derive(Serialize, JsonSchema)]
struct WrittenNotes {
    /// The notes, ready to publish.
    markdown: String,
    notes: PatchNotes,
}

async fn notes(
    Call { app, path, query, .. }: Call<VersionPath, NotesQuery>,
) -> Answer<Json<WrittenNotes>> {
    let since = query.since.unwrap_or(path.version.saturating_sub(1).max(1));
    let notes = app.store.read(move |db| {
        let (old, new) =
            (configs::get(db, since)?.parse()?, configs::get(db, path.version)?.parse()?);
        Ok(patch_notes(&old, &new, query.language.unwrap_or(Language::English)))
    });
    let notes = notes.await?;
    Ok(Json(WrittenNotes { markdown: notes.to_string(), notes }))
}

async fn reload(Call { app, .. }: Call) -> Answer<Json<Version>> {
    let version = app.reload().await?;
    Ok(Json(app.store.read(move |db| configs::get(db, version)).await?))
}
