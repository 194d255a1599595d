//! What a player token may state on the board, and what it is shown.

use evenmatch_board::{Conditions, Group, Profile};
use evenmatch_store::{Error, board};
use evenmatch_terms::GroupId;

use crate::access::Caller;
use crate::app::App;
use crate::http::{Answer, Problem};
use crate::routes::token_ids;

/// The group that a path names. A token may name one that it posted by the id that it chose.
pub(super) async fn resolve(app: &App, caller: &Caller, id: GroupId) -> Answer<GroupId> {
    let Some(player) = caller.player() else { return Ok(id) };
    let own = token_ids::group(player, &id)?;
    match app.store.read(move |db| board::get(db, &own)).await {
        Err(Error::NotFound(_)) => Ok(id),
        found => Ok(found?.id),
    }
}

pub(super) fn shown(app: &App, caller: &Caller, group: Group) -> Group {
    let Some(player) = caller.player() else { return group };
    let group = group.seen_by(player);
    if sees_ratings(app, caller) { group } else { group.without_ratings() }
}

pub(super) fn sees_ratings(app: &App, caller: &Caller) -> bool {
    caller.sees_ratings(&app.book().config().server)
}

pub(super) fn admit_profile(caller: &Caller, profile: &Profile) -> Answer<()> {
    caller.must_be(&profile.id)?;
    backend_only(caller, profile.rating.is_some(), "state a rating")
}

pub(super) fn backend_only(caller: &Caller, is_done: bool, what: &str) -> Answer<()> {
    if is_done && caller.player().is_some() {
        return Err(Problem::forbidden(format!("a player token cannot {what}")));
    }
    Ok(())
}

/// A player who could set a range could find anyone's rating, by halving it.
pub(super) fn admit_conditions(app: &App, caller: &Caller, conditions: &Conditions) -> Answer<()> {
    let is_hidden = conditions.rating.is_some() && !sees_ratings(app, caller);
    backend_only(caller, is_hidden, "ask for a hidden rating: ask for a tier")
}
