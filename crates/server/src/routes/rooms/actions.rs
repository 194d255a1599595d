//! What is done to a room. Each route but a party's ticket answers with the room as it then stands.

use evenmatch_engine::commands::{ChangeRoom, QueueParty, RoomAction, Submitted};
use evenmatch_engine::{Refusal, Wishes};
use evenmatch_matcher::{ByName, Value};
use evenmatch_store::{Error, rooms};
use evenmatch_terms::{GroupId, Name, PlayerId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::request::{
    Acting, Kind, Lobby, RoomCall, acting_player, actor, arrival, new_code, read_code,
};
use super::view::RoomView;
use crate::http::{Answer, Call, CreatedOrExisting, Json};
use crate::routes::tickets::{TicketView, read_match, sender};

type RoomAnswer = Answer<Json<RoomView>>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct JoinRequest {
    /// The code, in any case. Spaces and hyphens are ignored.
    code: String,
    /// What the player states.
    wishes: Option<Wishes>,
    /// Whether the party that they lead comes into a lobby too.
    with_party: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct AcceptRequest {
    /// What the player states.
    wishes: Option<Wishes>,
    /// Whether the party that they lead comes too. By default, only if it was challenged.
    with_party: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RoomPlayer {
    /// The player's id.
    player: PlayerId,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct MemberPath {
    id: GroupId,
    player: PlayerId,
}

/// What is left out stays as it is.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct MemberUpdate {
    /// Their ready mark. Each ticket or match clears it.
    ready: Option<bool>,
    /// Replaces all that they have stated, from the next ticket or match on.
    wishes: Option<Wishes>,
    /// Their team in a lobby, counted from 0. The leader may also set another member's.
    team: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PartyTicket {
    /// The queue to wait in.
    queue: Option<Name>,
    /// Several queues to wait in at once.
    #[serde(default)]
    queues: Vec<Name>,
    /// Attributes of every member who does not give their own, such as the mode.
    #[serde(default)]
    attributes: ByName<Value>,
}

pub(super) async fn join<K: Kind>(call: Call<(), Acting, JoinRequest>) -> RoomAnswer {
    let arrival = arrival(&call, &call.body.wishes, call.body.with_party)?;
    let no_room = || Error::from(Refusal::NoRoom(K::KIND));
    let code = read_code(&call.body.code).ok_or_else(no_room)?;
    let sought = code.clone();
    let room = call.app.store.read(move |db| rooms::with_code(db, &sought)).await?;
    let action = RoomAction::Join { arrival, code: Some(code) };
    change::<K, _, _>(&call, &room.ok_or_else(no_room)?, action).await
}

pub(super) async fn accept<K: Kind>(call: RoomCall<AcceptRequest>) -> RoomAnswer {
    let arrival = arrival(&call, &call.body.wishes, call.body.with_party)?;
    act::<K, _>(&call, RoomAction::Join { arrival, code: None }).await
}

pub(super) async fn leave<K: Kind>(call: RoomCall<()>) -> RoomAnswer {
    act::<K, _>(&call, RoomAction::Leave(acting_player(&call)?)).await
}

pub(super) async fn invite<K: Kind>(call: RoomCall<RoomPlayer>) -> RoomAnswer {
    act::<K, _>(&call, RoomAction::Invite(call.body.player.clone())).await
}

pub(super) async fn remove<K: Kind>(call: RoomCall<RoomPlayer>) -> RoomAnswer {
    let (player, new_code) = (call.body.player.clone(), new_code()?);
    act::<K, _>(&call, RoomAction::Remove { player, new_code }).await
}

pub(super) async fn hand_over<K: Kind>(call: RoomCall<RoomPlayer>) -> RoomAnswer {
    act::<K, _>(&call, RoomAction::HandOver(call.body.player.clone())).await
}

pub(super) async fn heartbeat<K: Kind>(call: RoomCall<()>) -> RoomAnswer {
    act::<K, _>(&call, RoomAction::Heartbeat).await
}

pub(super) async fn close<K: Kind>(call: RoomCall<()>) -> RoomAnswer {
    act::<K, _>(&call, RoomAction::Close).await
}

pub(super) async fn balance(call: RoomCall<()>) -> RoomAnswer {
    act::<Lobby, _>(&call, RoomAction::Balance).await
}

pub(super) async fn start(call: RoomCall<()>) -> RoomAnswer {
    act::<Lobby, _>(&call, RoomAction::Start).await
}

pub(super) async fn update<K: Kind>(call: Call<MemberPath, Acting, MemberUpdate>) -> RoomAnswer {
    let (MemberUpdate { ready, wishes, team }, sender) = (&call.body, sender(&call.caller));
    let (player, wishes) = (call.path.player.clone(), wishes.clone());
    let action = RoomAction::Update { player, ready: *ready, wishes, team: *team, sender };
    change::<K, _, _>(&call, &call.path.id, action).await
}

pub(super) async fn queue(call: RoomCall<PartyTicket>) -> Answer<CreatedOrExisting<TicketView>> {
    let actor = actor(&call)?;
    let Call { app, caller, path, body: PartyTicket { queue, queues, attributes }, .. } = call;
    let queues = queue.into_iter().chain(queues).collect();
    let command = QueueParty { party: path.id, actor, queues, attributes, sender: sender(&caller) };
    let Submitted { ticket, is_new } = app.run(command).await?;
    let record = read_match(&app, &ticket).await?;
    Ok(CreatedOrExisting { is_new, value: TicketView::new(&app, &caller, ticket, record) })
}

async fn act<K: Kind, B>(call: &RoomCall<B>, action: RoomAction) -> RoomAnswer {
    change::<K, _, _>(call, &call.path.id, action).await
}

async fn change<K: Kind, P, B>(
    call: &Call<P, Acting, B>,
    id: &GroupId,
    action: RoomAction,
) -> RoomAnswer {
    let actor = actor(call)?;
    let command = ChangeRoom { room: id.clone(), kind: K::KIND, actor: actor.clone(), action };
    Ok(Json(RoomView::new(call.app.run(command).await?, actor.as_ref())))
}
