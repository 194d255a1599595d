//! What one player is doing, and their right to see and to erase what is kept of them.

use evenmatch_engine::commands::Forgive;
use evenmatch_store::{players, privacy};
use evenmatch_terms::{PlayerId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tickets::{TicketView, match_of};
use super::visible::MatchView;
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json, NoContent};

pub(super) fn register(api: &mut Api) {
    let admin = Access::ADMIN;
    api.route(
        "GET /v1/players/{id}",
        Access::READ.or_player(),
        "Find a player's ticket and live match",
        get,
    );
    api.route("DELETE /v1/players/{id}/cooldown", admin, "End a player's cooldown", forgive);
    api.route(
        "GET /v1/players/{id}/export",
        admin,
        "Get everything that is kept about a player",
        export,
    );
    api.route(
        "DELETE /v1/players/{id}",
        admin,
        "Erase a player, and leave others' standings as they are",
        erase,
    );
}

#[derive(Deserialize, JsonSchema)]
struct PlayerPath {
    id: PlayerId,
}

/// What a player is doing now.
#[derive(Serialize, JsonSchema)]
struct Presence {
    id: PlayerId,
    /// Their newest ticket, whatever its status. No older one can be active.
    ticket: Option<TicketView>,
    /// The match that they are in, for reconnecting.
    r#match: Option<MatchView>,
    /// When they may queue again, if not now.
    cooldown_until: Option<Time>,
}

async fn get(Call { app, caller, path, .. }: Call<PlayerPath>) -> Answer<Json<Presence>> {
    caller.must_be(&path.id)?;
    let id = path.id.clone();
    let read = app.store.read(move |db| {
        let presence = players::presence(db, &id)?;
        let record = presence.ticket.as_ref().map(|ticket| match_of(db, ticket)).transpose()?;
        Ok((presence, record.flatten()))
    });
    let ((presence, record), book) = (read.await?, app.book());
    Ok(Json(Presence {
        id: path.id,
        ticket: presence.ticket.map(|ticket| TicketView::new(&app, &caller, ticket, record)),
        r#match: presence
            .live_match
            .map(|live| MatchView::new(live, &caller, &book.config().server)),
        cooldown_until: presence.cooldown_until,
    }))
}

async fn forgive(Call { app, path, .. }: Call<PlayerPath>) -> Answer<NoContent> {
    app.run(Forgive(path.id)).await?;
    Ok(NoContent)
}

async fn export(Call { app, path, .. }: Call<PlayerPath>) -> Answer<Json<privacy::Export>> {
    Ok(Json(app.store.read(move |db| privacy::export(db, &path.id)).await?))
}

async fn erase(Call { app, path, .. }: Call<PlayerPath>) -> Answer<NoContent> {
    // A task of its own, so that it goes on if the caller hangs up.
    let erasure = tokio::spawn(async move {
        privacy::erase(&app.store, app.book(), path.id).await?;
        app.gate.load_keys(&app.store).await
    });
    erasure.await??;
    Ok(NoContent)
}
