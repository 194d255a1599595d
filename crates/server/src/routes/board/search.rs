//! Searching the board, with a query that fits in a URL.

use evenmatch_board::{Group, Search, limits};
use evenmatch_store::board;
use evenmatch_terms::{Fault, Name, PlayerId, Points, Time, is_sane};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::permissions::{backend_only, shown};
use crate::http::{Answer, Call, Json};
use crate::routes::paging::Limit;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub(super) struct BoardQuery {
    /// The activity.
    activity: Option<Name>,
    /// Words that must all be in the title or the activity, in any case.
    #[schemars(length(max = limits::TEXT))]
    text: String,
    /// Roles, as `tank,healer`. The group has a seat for one of them.
    roles: String,
    /// Languages, as `en,ko`. The group accepts one of them.
    languages: String,
    /// Stats, as `level:60,gear:410`. They meet the group's conditions on those stats.
    stats: String,
    /// The earliest start. A group with no start time starts now.
    starts_after: Option<Time>,
    /// The latest start.
    starts_before: Option<Time>,
    /// A player whose rating and tier meet the group's conditions, and whom it has not turned away.
    open_to: Option<PlayerId>,
    /// A rating for the player of `open_to`, in place of the stored one. For the backend only.
    rating: Option<Points>,
    /// Whether to find full and queued groups too.
    include_full: bool,
    /// Instead of searching, list the groups that this player is in, applied to or is invited to.
    player: Option<PlayerId>,
    /// The `next` of the page before.
    before: Option<u64>,
    /// The most to give.
    limit: Limit,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Groups {
    /// Newest first.
    groups: Vec<Group>,
    /// What to pass as `before` for the next page. Null on the last; a short page may not be it.
    next: Option<u64>,
}

pub(super) async fn find(call: Call<(), BoardQuery>) -> Answer<Json<Groups>> {
    let Call { app, caller, query, .. } = call;
    query.open_to.iter().chain(&query.player).try_for_each(|player| caller.must_be(player))?;
    backend_only(&caller, query.rating.is_some(), "state a rating")?;
    let (search, limit) = (query.search()?, query.limit.get());
    let page = app.read(move |db, book| match &query.player {
        Some(player) => board::of_player(db, player, query.before, limit),
        None => board::search(db, book, &search, query.before, limit),
    });
    let page = page.await?;
    app.gate.charge_read(&caller, page.bytes_read, &app.book().config().server);
    let groups = page.groups.into_iter().map(|group| shown(&app, &caller, group)).collect();
    Ok(Json(Groups { groups, next: page.next }))
}

impl BoardQuery {
    fn search(&self) -> Result<Search, Fault> {
        if self.text.chars().count() > limits::TEXT {
            return Err(Fault::at("text", format!("has at most {} characters", limits::TEXT)));
        }
        if self.rating.is_some_and(|rating| !is_sane(rating) || self.open_to.is_none()) {
            return Err(Fault::at(
                "rating",
                "must be the finite rating of the player in `open_to`",
            ));
        }
        let mut search = Search::default();
        search.activity.clone_from(&self.activity);
        search.text.clone_from(&self.text);
        search.roles = list("roles", &self.roles, "tank,healer", |role| role.parse().ok())?;
        search.languages = list("languages", &self.languages, "en,ko", |tag| tag.parse().ok())?;
        search.stats = list("stats", &self.stats, "level:60,gear:410", stat)?;
        (search.starts_after, search.starts_before) = (self.starts_after, self.starts_before);
        (search.open_to, search.rating) = (self.open_to.clone(), self.rating);
        search.include_full = self.include_full;
        if self.player.is_some() && search != Search::default() {
            let fault = Fault::at("player", "lists all of a player's groups, and takes no filter");
            return Err(fault.help("to search for groups that a player may join, use `open_to`"));
        }
        Ok(search)
    }
}

fn list<T, L: FromIterator<T>>(
    key: &str,
    text: &str,
    example: &str,
    read: impl Fn(&str) -> Option<T>,
) -> Result<L, Fault> {
    let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
    let read = items.enumerate().map(|(place, item)| read(item).filter(|_| place < limits::LIST));
    read.collect::<Option<L>>().ok_or_else(|| {
        Fault::at(
            key,
            format!("must be a list like `{example}`, of at most {} entries", limits::LIST),
        )
    })
}

fn stat(text: &str) -> Option<(Name, f64)> {
    let (name, value) = text.rsplit_once(':')?;
    Some((name.parse().ok()?, value.parse().ok().filter(|value| is_sane(*value))?))
}
