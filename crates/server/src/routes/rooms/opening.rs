//! Forming a party, opening a lobby, and offering a challenge or a rematch.

use evenmatch_engine::commands::{OfferRematch, OpenRoom, Opened};
use evenmatch_engine::{MatchPlan, Refusal, RoomKind, Wishes};
use evenmatch_matcher::{ByName, Value};
use evenmatch_store::{Error, rooms};
use evenmatch_terms::{Fault, GroupId, Name, PlayerId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::request::{Acting, acting_player, arrival, new_code, new_id};
use super::view::RoomView;
use crate::app::App;
use crate::http::{Answer, Call, Created, CreatedOrExisting};
use crate::routes::paths::MatchPath;
use crate::routes::tickets::sender;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PartyRequest {
    /// Whether all but the leader must be marked ready before each ticket.
    #[serde(default)]
    require_ready: bool,
    /// What the leader states.
    wishes: Option<Wishes>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct LobbyRequest {
    /// The queue whose teams, roles, ladder and game servers its matches use.
    queue: Name,
    /// The most games of a set. By default, one match.
    best_of: Option<u32>,
    /// Whether its matches count on the ladder. A token needs the queue's `rate_private_matches`.
    #[serde(default)]
    rated: bool,
    /// The map, the mode or anything else that the game is to know.
    #[serde(default)]
    attributes: ByName<Value>,
    /// Whether all but the leader must be marked ready before each match.
    #[serde(default)]
    require_ready: bool,
    /// Whether the party that the leader leads comes too.
    with_party: Option<bool>,
    /// What the leader states.
    wishes: Option<Wishes>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ChallengeRequest {
    /// The queue whose teams, roles, ladder and game servers the match uses.
    queue: Name,
    /// The player who is challenged.
    player: Option<PlayerId>,
    /// Or the party that is challenged. Its leader answers for it.
    party: Option<GroupId>,
    /// The most games of a set. By default, one match.
    best_of: Option<u32>,
    /// Whether it counts on the ladder. A token needs the queue's `rate_private_matches`.
    #[serde(default)]
    rated: bool,
    /// The map, the mode or anything else that the game is to know.
    #[serde(default)]
    attributes: ByName<Value>,
    /// Whether each side brings the party that it leads. By default, only if `party` is given.
    with_party: Option<bool>,
    /// What the challenger states.
    wishes: Option<Wishes>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RematchRequest {
    /// The most games of a set. By default, as before.
    best_of: Option<u32>,
    /// Whether it counts on the ladder. A token needs the queue's `rate_private_matches`.
    #[serde(default)]
    rated: bool,
}

pub(super) async fn party(call: Call<(), Acting, PartyRequest>) -> Answer<Created<RoomView>> {
    let (id, code) = (new_id(RoomKind::Party)?, new_code()?);
    let (leader, require_ready) =
        (arrival(&call, &call.body.wishes, None)?, call.body.require_ready);
    open(&call.app, OpenRoom { id, code, leader, require_ready, plan: None, opponent: None }).await
}

pub(super) async fn lobby(call: Call<(), Acting, LobbyRequest>) -> Answer<Created<RoomView>> {
    let (id, code) = (new_id(RoomKind::Lobby)?, new_code()?);
    let leader = arrival(&call, &call.body.wishes, call.body.with_party)?;
    let LobbyRequest { queue, best_of, rated, attributes, require_ready, .. } = call.body;
    let plan = Some(MatchPlan { queue, best_of: best_of.unwrap_or(1), rated, attributes });
    open(&call.app, OpenRoom { id, code, leader, require_ready, plan, opponent: None }).await
}

pub(super) async fn challenge(
    call: Call<(), Acting, ChallengeRequest>,
) -> Answer<Created<RoomView>> {
    let (id, code) = (new_id(RoomKind::Challenge)?, new_code()?);
    let with_party = call.body.with_party.unwrap_or(call.body.party.is_some());
    let leader = arrival(&call, &call.body.wishes, Some(with_party))?;
    let ChallengeRequest { queue, player, party, best_of, rated, attributes, .. } = call.body;
    let opponent = match (player, party) {
        (Some(player), None) => (player, with_party),
        (None, Some(id)) => {
            let party = call.app.store.read(move |db| rooms::get(db, &id, RoomKind::Party)).await?;
            let leader = party.leader.clone().filter(|_| party.is_open());
            (leader.ok_or(Error::from(Refusal::NoRoom(RoomKind::Party)))?, true)
        }
        _ => return Err(Fault::at("player", "name either a `player` or a `party`").into()),
    };
    let plan = Some(MatchPlan { queue, best_of: best_of.unwrap_or(1), rated, attributes });
    let opponent = Some(opponent);
    open(&call.app, OpenRoom { id, code, leader, require_ready: false, plan, opponent }).await
}

async fn open(app: &App, command: OpenRoom) -> Answer<Created<RoomView>> {
    let leader = command.leader.player.clone();
    Ok(Created(RoomView::new(app.run(command).await?, Some(&leader))))
}

pub(super) async fn rematch(
    call: Call<MatchPath, Acting, RematchRequest>,
) -> Answer<CreatedOrExisting<RoomView>> {
    let (player, sender) = (acting_player(&call)?, sender(&call.caller));
    let (match_id, RematchRequest { best_of, rated }) = (call.path.id, call.body);
    let offer = OfferRematch { match_id, player: player.clone(), rated, best_of, sender };
    let Opened { room, is_new } = call.app.run(offer).await?;
    Ok(CreatedOrExisting { is_new, value: RoomView::new(room, Some(&player)) })
}
