//! The looking-for-group board.

mod actions;
mod permissions;
mod search;

use evenmatch_board::{Group, Post};
use evenmatch_store::board;

use self::actions::GroupPath;
use self::permissions::{admit_conditions, admit_profile, resolve, shown};
use super::token_ids;
use crate::access::{Access, random_text};
use crate::http::{Answer, Api, Call, CreatedOrExisting, Json};

pub(super) fn register(api: &mut Api) {
    let (read, write) = (Access::READ.or_player(), Access::BACKEND.or_player());
    api.route("POST /v1/groups", write, "Post a group", post);
    api.route("GET /v1/groups", read, "Search the board, or list a player's groups", search::find);
    api.route("GET /v1/groups/{id}", read, "Get a group", get);
    actions::register(api, write);
}

async fn post(call: Call<(), (), Post>) -> Answer<CreatedOrExisting<Group>> {
    let Call { app, caller, body: mut post, .. } = call;
    admit_profile(&caller, &post.leader)?;
    admit_conditions(&app, &caller, &post.conditions)?;
    if let Some(player) = caller.player() {
        let chosen = post.id.take().map_or_else(|| random_text(16), |id| Ok(id.to_string()))?;
        post.id = Some(token_ids::group(player, &chosen)?);
    }
    let posted = app.write(move |tx, book| board::post(tx, book, &post)).await?;
    Ok(CreatedOrExisting { is_new: posted.is_new, value: shown(&app, &caller, posted.group) })
}

async fn get(call: Call<GroupPath>) -> Answer<Json<Group>> {
    let Call { app, caller, path: GroupPath { id }, .. } = call;
    let id = resolve(&app, &caller, id).await?;
    let group = app.store.read(move |db| board::get(db, &id)).await?;
    Ok(Json(shown(&app, &caller, group)))
}
