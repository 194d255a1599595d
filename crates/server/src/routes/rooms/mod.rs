//! Parties, lobbies and challenges. Routes that they share are written once, for any [`Kind`].

mod actions;
mod opening;
pub(super) mod presence;
mod request;
mod view;

use evenmatch_store::rooms;
use schemars::JsonSchema;
use serde::Serialize;

use self::actions::{
    accept, balance, close, hand_over, heartbeat, invite, join, leave, queue, remove, start, update,
};
use self::request::{Challenge, Kind, Lobby, Party, RoomCall, actor};
use self::view::RoomView;
use super::paths::PlayerPath;
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json};

#[rustfmt::skip]
pub(super) fn register(api: &mut Api) {
    let (read, write) = (Access::READ.or_player(), Access::BACKEND.or_player());
    api.route("GET /v1/players/{id}/rooms", read, "Find a player's party, lobby and invitations", of_player);

    api.route("POST /v1/parties", write, "Form a party", opening::party);
    api.route("POST /v1/parties/join", write, "Join a party by its code", join::<Party>);
    api.route("GET /v1/parties/{id}", read, "Get a party", get::<Party>);
    api.route("DELETE /v1/parties/{id}", write.unmetered(), "Close a party", close::<Party>);
    api.route("POST /v1/parties/{id}/invite", write, "Invite a player to a party", invite::<Party>);
    api.route("POST /v1/parties/{id}/accept", write, "Accept an invitation to a party", accept::<Party>);
    api.route("POST /v1/parties/{id}/decline", write.unmetered(), "Decline an invitation to a party", leave::<Party>);
    api.route("POST /v1/parties/{id}/leave", write.unmetered(), "Leave a party", leave::<Party>);
    api.route("POST /v1/parties/{id}/remove", write, "Remove a party's member or invitation", remove::<Party>);
    api.route("POST /v1/parties/{id}/hand-over", write, "Make another member a party's leader", hand_over::<Party>);
    api.route("POST /v1/parties/{id}/heartbeat", write, "Keep a place in a party", heartbeat::<Party>);
    api.route("PATCH /v1/parties/{id}/members/{player}", write, "State wishes, or mark ready", update::<Party>);
    api.route("POST /v1/parties/{id}/ticket", write, "Queue a party", queue);

    api.route("POST /v1/lobbies", write, "Open a lobby", opening::lobby);
    api.route("POST /v1/lobbies/join", write, "Join a lobby by its code", join::<Lobby>);
    api.route("GET /v1/lobbies/{id}", read, "Get a lobby", get::<Lobby>);
    api.route("DELETE /v1/lobbies/{id}", write.unmetered(), "Close a lobby", close::<Lobby>);
    api.route("POST /v1/lobbies/{id}/invite", write, "Invite a player to a lobby", invite::<Lobby>);
    api.route("POST /v1/lobbies/{id}/accept", write, "Accept an invitation to a lobby", accept::<Lobby>);
    api.route("POST /v1/lobbies/{id}/decline", write.unmetered(), "Decline an invitation to a lobby", leave::<Lobby>);
    api.route("POST /v1/lobbies/{id}/leave", write.unmetered(), "Leave a lobby", leave::<Lobby>);
    api.route("POST /v1/lobbies/{id}/remove", write, "Remove a lobby's member or invitation", remove::<Lobby>);
    api.route("POST /v1/lobbies/{id}/hand-over", write, "Make another member a lobby's leader", hand_over::<Lobby>);
    api.route("POST /v1/lobbies/{id}/heartbeat", write, "Keep a place in a lobby", heartbeat::<Lobby>);
    api.route("PATCH /v1/lobbies/{id}/members/{player}", write, "State wishes, change team, or mark ready", update::<Lobby>);
    api.route("POST /v1/lobbies/{id}/balance", write, "Even out a lobby's teams", balance);
    api.route("POST /v1/lobbies/{id}/start", write, "Start a lobby's match", start);

    api.route("POST /v1/challenges", write, "Challenge a player or a party", opening::challenge);
    api.route("POST /v1/matches/{id}/rematch", write, "Offer a rematch, or accept the offer of one", opening::rematch);
    api.route("GET /v1/challenges/{id}", read, "Get a challenge", get::<Challenge>);
    api.route("DELETE /v1/challenges/{id}", write.unmetered(), "Withdraw a challenge", close::<Challenge>);
    api.route("POST /v1/challenges/{id}/accept", write, "Accept a challenge", accept::<Challenge>);
    api.route("POST /v1/challenges/{id}/decline", write.unmetered(), "Decline a challenge", leave::<Challenge>);
}

/// A member's own read counts as a sign of life.
async fn get<K: Kind>(call: RoomCall<()>) -> Answer<Json<RoomView>> {
    let (actor, id) = (actor(&call)?, call.path.id.clone());
    let Call { app, caller, .. } = call;
    let room = app.store.read(move |db| rooms::get(db, &id, K::KIND)).await?;
    view::check_shown(&room, actor.as_ref())?;
    if let Some(player) = caller.player() {
        presence::renew_presence_in(&app, &room, player).await?;
    }
    Ok(Json(RoomView::new(room, actor.as_ref())))
}

/// The rooms that a player is in, or is invited to.
#[derive(Serialize, JsonSchema)]
struct PlayerRooms {
    /// Their party.
    party: Option<RoomView>,
    /// Their lobby, or a challenge that waits for the other side.
    lobby: Option<RoomView>,
    /// The parties, lobbies and challenges that wait for their answer. At most 100, and about 1 MiB.
    invitations: Vec<RoomView>,
}

async fn of_player(Call { app, caller, path, .. }: Call<PlayerPath>) -> Answer<Json<PlayerRooms>> {
    caller.must_be(&path.id)?;
    let found = app.store.read(move |db| rooms::of_player(db, &path.id)).await?;
    let view = |room| RoomView::new(room, caller.player());
    Ok(Json(PlayerRooms {
        party: found.party.map(view),
        lobby: found.lobby.map(view),
        invitations: found.invitations.into_iter().map(view).collect(),
    }))
}
