//! The config's versions, and changing it.

use evenmatch_config::{Language, PatchNotes, patch_notes};
use evenmatch_store::configs::{self, Version};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paging::Limit;
use crate::access::{Access, Caller};
use crate::app::App;
use crate::http::{Answer, Api, Call, Json};
use crate::live_config::{Approval, Preview};

pub(super) fn register(api: &mut Api) {
    let admin = Access::ADMIN;
    api.route("GET /v1/config", Access::READ, "Get the config in force", in_force);
    api.route("PUT /v1/config", admin, "Put a new config in force", change);
    api.route("POST /v1/config/preview", admin, "See what a new config would do", preview);
    api.route("POST /v1/configs/{version}/restore", admin, "Go back to a version", restore);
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
struct VersionsQuery {
    /// The `next` of the page before.
    before: Option<u64>,
    #[serde(default)]
    limit: Limit,
}

#[derive(Serialize, JsonSchema)]
struct ConfigList {
    configs: Vec<Version>,
    /// Pass this as `before` for the next page. Null on the last.
    next: Option<u64>,
}

async fn list(
    Call { app, caller, query, .. }: Call<(), VersionsQuery>,
) -> Answer<Json<ConfigList>> {
    let read = app.store.read(move |db| {
        let page = configs::page(db, query.before, query.limit.get())?;
        let next = page.next(|version| version.version);
        let configs = page.items.into_iter().map(|version| shown(version, &caller)).collect();
        Ok(ConfigList { configs, next })
    });
    Ok(Json(read.await?))
}

/// An address may hold a secret, as a chat service's webhook does, so only an admin sees it whole.
pub(super) fn shown(mut version: Version, caller: &Caller) -> Version {
    if Access::ADMIN.admit(caller).is_ok() {
        return version;
    }
    let Ok(config) = version.parse() else {
        version.source.clear();
        return version;
    };
    let allocators = config.allocator.url.iter().chain(config.allocator.region_urls.values());
    let webhooks = config.webhooks.values().map(|webhook| &webhook.url);
    let mut urls: Vec<&String> = webhooks.chain(allocators).collect();
    // One may begin with another.
    urls.sort_by_key(|url| std::cmp::Reverse(url.len()));
    for url in urls {
        version.source = version.source.replace(url.as_str(), "https://hidden.invalid");
    }
    version
}

#[derive(Deserialize, JsonSchema)]
struct VersionPath {
    version: u64,
}

async fn get(Call { app, caller, path, .. }: Call<VersionPath>) -> Answer<Json<Version>> {
    Ok(Json(shown(app.store.read(move |db| configs::get(db, path.version)).await?, &caller)))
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

async fn in_force(Call { app, caller, .. }: Call) -> Answer<Json<Version>> {
    Ok(Json(shown(app.store.read(configs::newest).await?, &caller)))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ConfigRequest {
    /// The whole config, as TOML.
    source: String,
    /// The version that it was made from. If another has come since, the change is refused.
    base_version: Option<u64>,
    /// Accepts what cannot be undone, such as a shorter `retention`.
    #[serde(default)]
    confirm: bool,
}

async fn change(
    Call { app, caller, body, .. }: Call<(), (), ConfigRequest>,
) -> Answer<Json<Version>> {
    put_in_force(&app, &caller, body).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PreviewRequest {
    /// The whole config, as TOML.
    source: String,
    /// The language of the patch notes. By default, English.
    language: Option<Language>,
}

async fn preview(Call { app, body, .. }: Call<(), (), PreviewRequest>) -> Answer<Json<Preview>> {
    app.preview_config(body.source, body.language.unwrap_or(Language::English)).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RestoreRequest {
    /// Accepts what cannot be undone, such as a shorter `retention`.
    #[serde(default)]
    confirm: bool,
}

async fn restore(
    Call { app, caller, path, body, .. }: Call<VersionPath, (), RestoreRequest>,
) -> Answer<Json<Version>> {
    let source = app.earlier_config(path.version).await?;
    put_in_force(&app, &caller, ConfigRequest { source, base_version: None, confirm: body.confirm })
        .await
}

async fn put_in_force(app: &App, caller: &Caller, request: ConfigRequest) -> Answer<Json<Version>> {
    let ConfigRequest { source, base_version, confirm } = request;
    let approval = Approval { signature: caller.sign(None), base_version, is_confirmed: confirm };
    let version = app.change_config(source, approval).await?;
    Ok(Json(app.store.read(move |db| configs::get(db, version)).await?))
}

async fn reload(Call { app, .. }: Call) -> Answer<Json<Version>> {
    let version = app.reload().await?;
    Ok(Json(app.store.read(move |db| configs::get(db, version)).await?))
}
