//! The looking-for-group board.

mod actions;
mod permissions;
mod search;

use evenmatch_board::{Group, Post};
use evenmatch_store::board;

use self::actions::GroupPath;
use self::permissions::{admit_conditions, admit_profile, shown};
use crate::access::Access;
use crate::http::{Answer, Api, Call, CreatedOrExisting, Json};

pub(super) fn register(api: &mut Api) {
    let (read, write) = (Access::READ.or_player(), Access::BACKEND.or_player());
    api.route("POST /v1/groups", write, "Post a group", post);
    api.route("GET /v1/groups", read, "Search the board, or list a player's groups", search::find);
    api.route("GET /v1/groups/{id}", read, "Get a group", get);
    actions::register(api, write);
}

async fn post(call: Call<(), (), Post>) -> Answer<CreatedOrExisting<Group>> {
    let Call { app, caller, body: post, .. } = call;
    admit_profile(&caller, &post.leader)?;
    admit_conditions(&app, &caller, &post.conditions)?;
    let posted = app.write(move |tx, book| board::post(tx, book, &post)).await?;
    Ok(CreatedOrExisting { is_new: posted.is_new, value: shown(&app, &caller, posted.group) })
}

async fn get(call: Call<GroupPath>) -> Answer<Json<Group>> {
    let Call { app, caller, path: GroupPath { id }, .. } = call;
    let group = app.store.read(move |db| board::get(db, &id)).await?;
    Ok(Json(shown(&app, &caller, group)))
}
