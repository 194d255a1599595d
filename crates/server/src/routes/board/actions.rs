//! What is done to a group. Each route answers with the group as it then stands.

use evenmatch_board::{Action, Actor, Edit, Group, Profile};
use evenmatch_store::board::{self, GroupTicket};
use evenmatch_terms::{Name, PlayerId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{OfGroup, admit_conditions, admit_profile, backend_only, sees_ratings, shown};
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json};

pub(super) fn register(api: &mut Api, write: Access) {
    api.route("PATCH /v1/groups/{id}", write, "Edit a group's post", edit);
    api.route("DELETE /v1/groups/{id}", write, "Close a group", close);
    api.route("POST /v1/groups/{id}/apply", write, "Apply, or take up an invitation", apply);
    api.route("POST /v1/groups/{id}/invite", write, "Invite a player", invite);
    api.route("POST /v1/groups/{id}/accept", write, "Accept an application or invitation", accept);
    api.route(
        "POST /v1/groups/{id}/refuse",
        write,
        "Refuse an application or end an invitation",
        refuse,
    );
    api.route("POST /v1/groups/{id}/remove", write, "Remove a member", remove);
    api.route("POST /v1/groups/{id}/hand-over", write, "Make another member the leader", hand_over);
    api.route("POST /v1/groups/{id}/leave", write, "Leave, withdraw or decline", leave);
    api.route(
        "POST /v1/groups/{id}/ticket",
        write,
        "Queue a group, to fill its empty seats",
        queue,
    );
}

type Request<B> = Call<OfGroup, Acting, B>;
type Changed = Answer<Json<Group>>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Acting {
    /// Refuse whatever this player could not do themselves. For a backend that passes on a request.
    r#as: Option<PlayerId>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GroupApplication {
    /// Who applies.
    player: Profile,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GroupPlayer {
    /// The player's id.
    player: PlayerId,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GroupAcceptance {
    /// Who joins.
    player: PlayerId,
    /// The one role that they are to play. Left out, any that they offered.
    role: Option<Name>,
}

async fn edit(mut call: Request<Edit>) -> Changed {
    if let Some(conditions) = &call.body.conditions {
        admit_conditions(&call.app, &call.caller, conditions)?;
    }
    call.body.keeps_rating = !sees_ratings(&call.app, &call.caller);
    act(call, Action::Edit).await
}

async fn close(call: Request<()>) -> Changed {
    act(call, |()| Action::Close).await
}

async fn apply(call: Request<GroupApplication>) -> Changed {
    admit_profile(&call.caller, &call.body.player)?;
    act(call, |body| Action::Apply(body.player)).await
}

async fn invite(call: Request<GroupPlayer>) -> Changed {
    act(call, |body| Action::Invite(body.player)).await
}

async fn accept(call: Request<GroupAcceptance>) -> Changed {
    act(call, |body| Action::Accept { player: body.player, role: body.role }).await
}

async fn refuse(call: Request<GroupPlayer>) -> Changed {
    act(call, |body| Action::Refuse(body.player)).await
}

async fn remove(call: Request<GroupPlayer>) -> Changed {
    act(call, |body| Action::Remove(body.player)).await
}

async fn hand_over(call: Request<GroupPlayer>) -> Changed {
    act(call, |body| Action::HandOver(body.player)).await
}

async fn leave(call: Request<GroupPlayer>) -> Changed {
    act(call, |body| Action::Leave(body.player)).await
}

async fn queue(call: Request<GroupTicket>) -> Changed {
    let actor = actor(&call)?;
    let Call { app, caller, path: OfGroup { id }, body: wish, .. } = call;
    backend_only(&caller, !wish.players.is_empty(), "speak for the group's members")?;
    let group = app.write(move |tx, book| board::queue(tx, book, &id, &actor, &wish)).await?;
    Ok(Json(shown(&app, &caller, group)))
}

async fn act<B>(call: Request<B>, action: impl FnOnce(B) -> Action) -> Changed {
    let actor = actor(&call)?;
    let Call { app, caller, path: OfGroup { id }, body, .. } = call;
    let action = action(body);
    let group =
        app.write(move |tx, book| board::act(tx, book, &id, &actor, action.clone())).await?;
    Ok(Json(shown(&app, &caller, group)))
}

fn actor<B>(call: &Request<B>) -> Answer<Actor> {
    let Some(player) = call.query.r#as.as_ref().or(call.caller.player()) else {
        return Ok(Actor::Backend);
    };
    call.caller.must_be(player).map(|()| Actor::Player(player.clone()))
}
