//! Trading an identity for a player token, with no backend in between.

use evenmatch_store::{logins, players, wall_clock};
use evenmatch_terms::{Fault, Name, PlayerId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paths::PlayerPath;
use crate::access::{Access, Purpose};
use crate::app::App;
use crate::http::{Answer, Api, Call, Json, Problem};
use crate::login::{GUEST, MAX_PROOF_BYTES, MIN_SECRET_CHARS, client_address};

pub(super) fn register(api: &mut Api) {
    api.route("POST /v1/login", Access::LOGIN, "Trade an identity for a player token", log_in);
    api.route("POST /v1/login/refresh", Access::LOGIN, "Get a new token for a login", refresh);
    let summary = "Let another identity log in as this player";
    api.route("POST /v1/players/{id}/links", Access::BACKEND.or_player(), summary, link);
}

/// A provider, and the one proof that it takes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LoginRequest {
    /// `guest`, `steam`, or the name of one of the config's `login.issuers`.
    provider: Name,
    /// For a guest: at least 16 random characters, which the device made up and keeps.
    secret: Option<String>,
    /// For Steam: the session ticket, in hexadecimal.
    ticket: Option<String>,
    /// For an issuer: the JWT that it gave the player.
    token: Option<String>,
}

/// A player who has logged in.
#[derive(Serialize, JsonSchema)]
struct Login {
    /// Their id, which is the same at every login.
    player: PlayerId,
    /// Their device sends it as `Authorization: Bearer TOKEN`.
    token: String,
    /// When `token` stops working.
    expires_at: Time,
    /// It gets a new `token` from `/v1/login/refresh`.
    refresh_token: String,
    /// When they must log in again.
    refresh_expires_at: Time,
}

impl LoginRequest {
    fn proof(&self) -> Result<&str, Fault> {
        let needed = match self.provider.as_str() {
            GUEST => "secret",
            "steam" => "ticket",
            _ => "token",
        };
        let given = [("secret", &self.secret), ("ticket", &self.ticket), ("token", &self.token)];
        let mut given = given.into_iter().filter_map(|(key, text)| Some((key, text.as_deref()?)));
        let proof = match (given.next(), given.next()) {
            (Some((key, proof)), None) if key == needed && !proof.is_empty() => proof,
            _ => {
                let cause =
                    format!("login with `{}` takes a `{needed}`, and nothing else", self.provider);
                return Err(Fault::at(needed, cause));
            }
        };
        if proof.len() > MAX_PROOF_BYTES {
            return Err(Fault::at(needed, format!("at most {MAX_PROOF_BYTES} bytes")));
        }
        if self.provider == GUEST && proof.chars().count() < MIN_SECRET_CHARS {
            let fault = Fault::at(needed, format!("at least {MIN_SECRET_CHARS} characters"));
            return Err(fault.help("use a random UUID, and keep it on the device"));
        }
        Ok(proof)
    }

    async fn identity(&self, app: &App) -> Answer<PlayerId> {
        let book = app.book();
        app.logins.identify((&book.config().login, &app.store), &self.provider, self.proof()?).await
    }
}

async fn log_in(
    Call { app, peer, headers, body, .. }: Call<(), (), LoginRequest>,
) -> Answer<Json<Login>> {
    let book = app.book();
    let (config, limits) = (&book.config().login, &app.logins.limits);
    let address = client_address(peer, &headers, config);
    limits.count_attempt(address, config)?;
    let identity = body.identity(&app).await?;
    let find = app.store.read(move |db| {
        let player = logins::player_of(db, &identity)?;
        Ok((players::key(db, &player)?.is_none(), player))
    });
    let (is_new, player) = find.await?;
    if is_new && body.provider == GUEST {
        limits.count_new_guest(address, config)?;
    }
    grant(&app, player, wall_clock() + config.refresh_lifetime).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RefreshRequest {
    /// From a login, or from an earlier refresh.
    refresh_token: String,
}

/// A refresh never lengthens a login, so a provider that has closed an account is heeded in the end.
async fn refresh(
    Call { app, peer, headers, body, .. }: Call<(), (), RefreshRequest>,
) -> Answer<Json<Login>> {
    let book = app.book();
    let config = &book.config().login;
    app.logins.limits.count_attempt(client_address(peer, &headers, config), config)?;
    if config.providers().next().is_none() {
        return Err(Problem::login_refused("no login is turned on in `[login]`"));
    }
    let (player, until) = app.gate.read_refresh_token(&app.store, &body.refresh_token).await?;
    let player = app.store.read(move |db| logins::player_of(db, &player)).await?;
    grant(&app, player, until).await
}

async fn grant(app: &App, player: PlayerId, refresh_expires_at: Time) -> Answer<Json<Login>> {
    let expires_at = wall_clock() + app.book().config().server.player_token_lifetime;
    let wanted = [(Purpose::Play, expires_at), (Purpose::Refresh, refresh_expires_at)];
    let [token, refresh_token] = app.gate.issue_tokens(&app.store, &player, wanted).await?;
    Ok(Json(Login { player, token, expires_at, refresh_token, refresh_expires_at }))
}

/// The identities that log in as a player, besides their own.
#[derive(Serialize, JsonSchema)]
struct Links {
    identities: Vec<PlayerId>,
}

async fn link(
    Call { app, caller, peer, headers, path, body, .. }: Call<PlayerPath, (), LoginRequest>,
) -> Answer<Json<Links>> {
    caller.must_be(&path.id)?;
    if caller.player().is_some() {
        let book = app.book();
        let config = &book.config().login;
        app.logins.limits.count_attempt(client_address(peer, &headers, config), config)?;
    }
    if body.provider == GUEST {
        return Err(Fault::at("provider", "a guest cannot be linked to another player").into());
    }
    let identity = body.identity(&app).await?;
    let linked = app.store.write(move |tx| {
        logins::link(tx, &identity, &path.id)?;
        logins::links_of(tx, &path.id)
    });
    Ok(Json(Links { identities: linked.await? }))
}
