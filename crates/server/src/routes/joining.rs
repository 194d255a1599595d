//! Getting into a match that is ready: a token for each seat, and the address of a hosting player.

use evenmatch_engine::commands::SetHostAddress;
use evenmatch_engine::{Data, MatchStatus, Refusal};
use evenmatch_store::{Error, matches, wall_clock};
use evenmatch_terms::{Name, PlayerId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paths::MatchPath;
use super::visible::MatchView;
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json, Problem};
use crate::join_tokens::{self, Jwk};

pub(super) fn register(api: &mut Api) {
    let (write, read) = (Access::BACKEND.or_player(), Access::READ.or_player());
    api.route(
        "GET /v1/matches/{id}/join-tokens",
        write.unmetered(),
        "Get a token for each seat",
        tokens,
    );
    api.route("GET /v1/join-keys", read, "Get the public keys that check join tokens", keys);
    api.route("PUT /v1/matches/{id}/host", write, "Give the address of a match's host", host);
}

#[derive(Serialize, JsonSchema)]
struct JoinTokens {
    /// One for each player who is in the match. A player token is given only its own.
    tokens: Vec<JoinToken>,
    /// When they expire.
    expires: Time,
}

#[derive(Serialize, JsonSchema)]
struct JoinToken {
    player: PlayerId,
    /// A JWT, which the player shows to the game server.
    token: String,
}

async fn tokens(Call { app, caller, path, .. }: Call<MatchPath>) -> Answer<Json<JoinTokens>> {
    let record = app.store.read(move |db| matches::get(db, &path.id)).await?;
    caller.must_pass(|player| record.holds(player))?;
    if record.status != MatchStatus::Ready {
        return Err(Error::from(Refusal::wrong_status(&record)).into());
    }
    let keys = app.gate.join_keys(&app.store).await?;
    let key = keys.first().ok_or_else(|| Problem::internal("there is no key for join tokens"))?;
    let (expires, mut tokens) = (wall_clock() + join_tokens::LIFETIME, Vec::new());
    for (place, team) in record.line_up.teams.iter().enumerate() {
        for seat in &team.players {
            if caller.player().is_none_or(|own| *own == seat.id) && record.holds(&seat.id) {
                let token = key.sign(&record, place, seat, expires);
                tokens.push(JoinToken { player: seat.id.clone(), token });
            }
        }
    }
    Ok(Json(JoinTokens { tokens, expires }))
}

/// A JSON Web Key Set.
#[derive(Serialize, JsonSchema)]
struct JoinKeys {
    keys: Vec<Jwk>,
}

async fn keys(Call { app, .. }: Call) -> Answer<Json<JoinKeys>> {
    let keys = app.gate.join_keys(&app.store).await?;
    Ok(Json(JoinKeys { keys: keys.iter().map(|key| key.public.clone()).collect() }))
}

/// How the other players reach the host.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct HostRequest {
    /// An address, a relay's join code or a platform's lobby id.
    address: Name,
    /// Whatever else they need. At most 4 KiB.
    #[serde(default)]
    data: Data,
}

async fn host(call: Call<MatchPath, (), HostRequest>) -> Answer<Json<MatchView>> {
    let Call { app, caller, path, body: HostRequest { address, data }, .. } = call;
    let player = caller.player().cloned();
    let record = app.run(SetHostAddress { match_id: path.id, player, address, data }).await?;
    Ok(Json(MatchView::new(record, &caller, &app.book().config().server)))
}
