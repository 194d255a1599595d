//! What one player is doing, and their right to see and to erase what is kept of them.

use evenmatch_store::{directory, players, privacy};
use evenmatch_terms::{Name, PlayerId, Time};
use schemars::JsonSchema;
use serde::Serialize;

use super::paths::PlayerPath;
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

/// What a player is doing now.
#[derive(Serialize, JsonSchema)]
struct Presence {
    id: PlayerId,
    /// Their display name, if they have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    display_name: Option<Name>,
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
        Ok((presence, record.flatten(), directory::find(db, &id)?))
    });
    let ((presence, record, named), book) = (read.await?, app.book());
    Ok(Json(Presence {
        id: path.id,
        display_name: named.and_then(|player| player.display_name),
        ticket: presence.ticket.map(|ticket| TicketView::new(&app, &caller, ticket, record)),
        r#match: presence
            .live_match
            .map(|live| MatchView::new(live, &caller, &book.config().server)),
        cooldown_until: presence.cooldown_until,
    }))
}

async fn forgive(Call { app, caller, path, .. }: Call<PlayerPath>) -> Answer<NoContent> {
    app.lift_cooldown(path.id, caller.sign(None)).await.map(|()| NoContent)
}

async fn export(Call { app, caller, path, .. }: Call<PlayerPath>) -> Answer<Json<privacy::Export>> {
    app.export_player(path.id, caller.sign(None)).await.map(Json)
}

async fn erase(Call { app, caller, path, .. }: Call<PlayerPath>) -> Answer<NoContent> {
    app.erase_player(path.id, caller.sign(None)).await.map(|()| NoContent)
}
