//! What is done to a group. Each route answers with the group as it then stands.

use evenmatch_board::{Action, Actor, Edit, Group, Profile};
use evenmatch_store::board::{self, GroupTicket};
use evenmatch_terms::{GroupId, Name, PlayerId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::permissions::{
    admit_conditions, admit_profile, backend_only, resolve, sees_ratings, shown,
};
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json};

pub(super) fn register(api: &mut Api, write: Access) {
    api.route("PATCH /v1/groups/{id}", write, "Edit a group's post", edit);
    api.route("DELETE /v1/groups/{id}", write.unmetered(), "Close a group", close);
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

#[derive(Deserialize, JsonSchema)]
pub(super) struct GroupPath {
    /// The group's id.
    pub(super) id: GroupId,
}

type GroupCall<B> = Call<GroupPath, GroupActor, B>;
type GroupAnswer = Answer<Json<Group>>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GroupActor {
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

async fn edit(mut call: GroupCall<Edit>) -> GroupAnswer {
    if let Some(conditions) = &call.body.conditions {
        admit_conditions(&call.app, &call.caller, conditions)?;
    }
    call.body.keeps_rating = !sees_ratings(&call.app, &call.caller);
    act(call, Action::Edit).await
}

async fn close(call: GroupCall<()>) -> GroupAnswer {
    act(call, |()| Action::Close).await
}

async fn apply(call: GroupCall<GroupApplication>) -> GroupAnswer {
    admit_profile(&call.caller, &call.body.player)?;
    act(call, |body| Action::Apply(body.player)).await
}

async fn invite(call: GroupCall<GroupPlayer>) -> GroupAnswer {
    act(call, |body| Action::Invite(body.player)).await
}

async fn accept(call: GroupCall<GroupAcceptance>) -> GroupAnswer {
    act(call, |body| Action::Accept { player: body.player, role: body.role }).await
}

async fn refuse(call: GroupCall<GroupPlayer>) -> GroupAnswer {
    act(call, |body| Action::Refuse(body.player)).await
}

async fn remove(call: GroupCall<GroupPlayer>) -> GroupAnswer {
    act(call, |body| Action::Remove(body.player)).await
}

async fn hand_over(call: GroupCall<GroupPlayer>) -> GroupAnswer {
    act(call, |body| Action::HandOver(body.player)).await
}

async fn leave(call: GroupCall<GroupPlayer>) -> GroupAnswer {
    act(call, |body| Action::Leave(body.player)).await
}

async fn queue(call: GroupCall<GroupTicket>) -> GroupAnswer {
    let actor = actor(&call)?;
    let Call { app, caller, path: GroupPath { id }, body: wish, .. } = call;
    backend_only(&caller, !wish.players.is_empty(), "speak for the group's members")?;
    let id = resolve(&app, &caller, id).await?;
    let group = app.write(move |tx, book| board::queue(tx, book, &id, &actor, &wish)).await?;
    Ok(Json(shown(&app, &caller, group)))
}

async fn act<B>(call: GroupCall<B>, action: impl FnOnce(B) -> Action) -> GroupAnswer {
    let actor = actor(&call)?;
    let Call { app, caller, path: GroupPath { id }, body, .. } = call;
    let (id, action) = (resolve(&app, &caller, id).await?, action(body));
    let group =
        app.write(move |tx, book| board::act(tx, book, &id, &actor, action.clone())).await?;
    Ok(Json(shown(&app, &caller, group)))
}

fn actor<B>(call: &GroupCall<B>) -> Answer<Actor> {
    let Some(player) = call.query.r#as.as_ref().or(call.caller.player()) else {
        return Ok(Actor::Backend);
    };
    call.caller.must_be(player).map(|()| Actor::Player(player.clone()))
}
