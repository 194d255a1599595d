//! API keys and player tokens.

use evenmatch_store::keys::{self, Key, Scope};
use evenmatch_store::{Error, Tx, tokens, wall_clock};
use evenmatch_terms::{Fault, Name, PlayerId, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paths::PlayerPath;
use crate::access::{self, Access, Purpose};
use crate::app::App;
use crate::http::{Answer, Api, Call, Created, Json, NoContent};

pub(super) fn register(api: &mut Api) {
    let admin = Access::ADMIN;
    api.route(
        "POST /v1/tokens",
        Access::BACKEND,
        "Make a short-lived token for one player",
        issue_token,
    );
    api.route(
        "DELETE /v1/players/{id}/tokens",
        Access::BACKEND,
        "Revoke every token that a player has",
        revoke_tokens,
    );
    api.route(
        "POST /v1/tokens/rotate",
        admin,
        "Replace the signing secret, which ends every token and changes the join key",
        rotate_secret,
    );
    api.route("GET /v1/keys", admin, "List the API keys", list);
    api.route("POST /v1/keys", admin, "Make an API key", create);
    api.route(
        "POST /v1/keys/{id}/rotate",
        admin,
        "Replace a key, with time to change over",
        rotate,
    );
    api.route("DELETE /v1/keys/{id}", admin, "Revoke a key", revoke);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TokenRequest {
    /// The only player that the token acts for.
    player: PlayerId,
    /// How long it lives. By default, and at most, `server.player_token_lifetime`.
    lifetime: Option<Span>,
}

#[derive(Serialize, JsonSchema)]
struct PlayerToken {
    /// The player's device sends it as `Authorization: Bearer TOKEN`.
    token: String,
    expires_at: Time,
}

async fn issue_token(
    Call { app, body, .. }: Call<(), (), TokenRequest>,
) -> Answer<Created<PlayerToken>> {
    let longest = app.book().config().server.player_token_lifetime;
    let lifetime = body.lifetime.unwrap_or(longest);
    if lifetime > longest {
        return Err(Fault::at("lifetime", format!("at most {longest}")).into());
    }
    let expires_at = wall_clock() + lifetime;
    let wanted = [(Purpose::Play, expires_at)];
    let [token] = app.gate.issue_tokens(&app.store, &body.player, wanted).await?;
    Ok(Created(PlayerToken { token, expires_at }))
}

async fn revoke_tokens(Call { app, path, .. }: Call<PlayerPath>) -> Answer<NoContent> {
    change(&app, move |tx| tokens::revoke(tx, &path.id)).await.map(|()| NoContent)
}

async fn rotate_secret(Call { app, .. }: Call) -> Answer<NoContent> {
    change(&app, tokens::rotate).await.map(|()| NoContent)
}

#[derive(Serialize, JsonSchema)]
struct KeyList {
    keys: Vec<Key>,
}

async fn list(Call { app, .. }: Call) -> Answer<Json<KeyList>> {
    let keys = app.store.read(keys::all).await?;
    Ok(Json(KeyList { keys: keys.into_iter().map(|(key, _)| key).collect() }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct KeyRequest {
    /// What it is for.
    name: Name,
    scope: Scope,
}

#[derive(Serialize, JsonSchema)]
struct NewKey {
    #[serde(flatten)]
    key: Key,
    /// Shown only this once.
    secret: String,
}

async fn create(Call { app, body, .. }: Call<(), (), KeyRequest>) -> Answer<Created<NewKey>> {
    add_key(&app, move |tx, digest| keys::create(tx, &body.name, body.scope, digest)).await
}

#[derive(Deserialize, JsonSchema)]
struct KeyPath {
    id: Name,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RotateRequest {
    /// How long the old key works on. By default, a day.
    grace: Option<Span>,
}

async fn rotate(
    Call { app, path, body, .. }: Call<KeyPath, (), RotateRequest>,
) -> Answer<Created<NewKey>> {
    let grace = body.grace.unwrap_or(Span::from_days(1));
    add_key(&app, move |tx, digest| keys::rotate(tx, &path.id, grace, digest)).await
}

async fn revoke(Call { app, path, .. }: Call<KeyPath>) -> Answer<NoContent> {
    change(&app, move |tx| keys::revoke(tx, &path.id)).await.map(|()| NoContent)
}

async fn add_key(
    app: &App,
    add: impl Fn(&mut Tx<'_>, &[u8]) -> Result<Key, Error> + Send + 'static,
) -> Answer<Created<NewKey>> {
    let secret = access::new_key_secret()?;
    let digest = access::digest(&secret);
    Ok(Created(NewKey { key: change(app, move |tx| add(tx, &digest)).await?, secret }))
}

/// Changes the keys or tokens. This node knows of it at once, and the others within a second.
async fn change<T: Send + 'static>(
    app: &App,
    work: impl FnMut(&mut Tx<'_>) -> Result<T, Error> + Send + 'static,
) -> Answer<T> {
    let outcome = app.store.write(work).await?;
    app.gate.load_keys(&app.store).await?;
    Ok(outcome)
}
