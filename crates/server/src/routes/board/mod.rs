//! The looking-for-group board.

mod actions;
mod search;

use std::sync::Arc;
use std::time::Duration;

use evenmatch_board::{Conditions, Group, Post, Profile};
use evenmatch_store::{Error, board};
use evenmatch_terms::GroupId;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::access::{Access, Caller};
use crate::app::App;
use crate::http::{Answer, Api, Call, Json, Made, Problem};
use crate::jobs::{Jobs, Pace};

/// Groups in one write, which keeps it to a few milliseconds.
const BATCH: usize = 50;

pub(super) fn register(api: &mut Api) {
    let (read, write) = (Access::READ.or_player(), Access::BACKEND.or_player());
    api.route("POST /v1/groups", write, "Post a group", post);
    api.route("GET /v1/groups", read, "Search the board, or list a player's groups", search::find);
    api.route("GET /v1/groups/{id}", read, "Get a group", get);
    actions::register(api, write);
}

pub(super) fn start(jobs: &mut Jobs) {
    jobs.owned("board", Duration::from_millis(250), |app, _| settle(app));
}

async fn settle(app: Arc<App>) -> Result<Pace, Error> {
    let due = app.store.read(|db| board::due(db, BATCH)).await?;
    let pace = Pace::again_if(due.len() == BATCH);
    if !due.is_empty() {
        app.store.write(move |tx| board::settle(tx, &due)).await?;
    }
    Ok(pace)
}

#[derive(Deserialize, JsonSchema)]
struct OfGroup {
    /// The group's id.
    id: GroupId,
}

async fn post(call: Call<(), (), Post>) -> Answer<Made<Group>> {
    let Call { app, caller, body: post, .. } = call;
    admit_profile(&caller, &post.leader)?;
    admit_conditions(&app, &caller, &post.conditions)?;
    let posted = app.write(move |tx, book| board::post(tx, book, &post)).await?;
    Ok(Made { is_new: posted.is_new, value: shown(&app, &caller, posted.group) })
}

async fn get(call: Call<OfGroup>) -> Answer<Json<Group>> {
    let Call { app, caller, path: OfGroup { id }, .. } = call;
    let group = app.store.read(move |db| board::get(db, &id)).await?;
    Ok(Json(shown(&app, &caller, group)))
}

fn shown(app: &App, caller: &Caller, group: Group) -> Group {
    let Some(player) = caller.player() else { return group };
    let group = group.seen_by(player);
    if sees_ratings(app, caller) { group } else { group.without_ratings() }
}

fn sees_ratings(app: &App, caller: &Caller) -> bool {
    caller.sees_ratings(&app.book().config().server)
}

fn admit_profile(caller: &Caller, profile: &Profile) -> Answer<()> {
    caller.must_be(&profile.id)?;
    backend_only(caller, profile.rating.is_some(), "state a rating")
}

fn backend_only(caller: &Caller, is_done: bool, what: &str) -> Answer<()> {
    if is_done && caller.player().is_some() {
        return Err(Problem::forbidden(format!("a player token cannot {what}")));
    }
    Ok(())
}

/// A player who could set a range could find anyone's rating, by halving it.
fn admit_conditions(app: &App, caller: &Caller, conditions: &Conditions) -> Answer<()> {
    let is_hidden = conditions.rating.is_some() && !sees_ratings(app, caller);
    backend_only(caller, is_hidden, "ask for a hidden rating: ask for a tier")
}
