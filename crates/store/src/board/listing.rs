//! Lists of groups, newest first.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use evenmatch_board::{Group, Search};
use evenmatch_engine::Rulebook;
use evenmatch_terms::PlayerId;

use crate::Result;
use crate::sql::{Db, Row, params};

/// One search reads so many posts at most, and then gives what it has found.
const MOST_READ: usize = 2000;
const READ_AT_ONCE: usize = 100;

/// Some groups, newest first.
#[derive(Default)]
pub struct Page {
    /// The groups.
    pub groups: Vec<Group>,
    /// What to pass as `before` for the next page, if there may be one.
    pub next: Option<u64>,
}

/// Up to `most` groups that a search finds. A page may be short although it is not the last.
pub fn search(
    db: &mut Db,
    book: &Rulebook,
    search: &Search,
    before: Option<u64>,
    most: usize,
) -> Result<Page> {
    let mut page = Page { groups: Vec::new(), next: before };
    let mut contexts = BTreeMap::new();
    for _ in 0..MOST_READ / READ_AT_ONCE {
        let posts = live_posts(db, search, page.next)?;
        let are_the_last = posts.len() < READ_AT_ONCE;
        for (number, group) in posts {
            let context = match contexts.entry(group.conditions.ladder.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(super::context(
                    db,
                    book,
                    &group.conditions,
                    search.open_to.as_ref(),
                )?),
            };
            if search.finds(&group, context) {
                if page.groups.len() == most {
                    return Ok(page);
                }
                page.groups.push(group);
            }
            page.next = Some(number);
        }
        if are_the_last {
            page.next = None;
            break;
        }
    }
    Ok(page)
}

fn live_posts(db: &mut Db, search: &Search, before: Option<u64>) -> Result<Vec<(u64, Group)>> {
    let before = before.unwrap_or(u64::MAX);
    match &search.activity {
        Some(activity) => db.all(
            "SELECT number, body FROM posts WHERE ended_at IS NULL AND number < $1 AND activity = $3
             ORDER BY number DESC LIMIT $2",
            params![before, READ_AT_ONCE, activity],
            numbered,
        ),
        None => db.all(
            "SELECT number, body FROM posts WHERE ended_at IS NULL AND number < $1
             ORDER BY number DESC LIMIT $2",
            params![before, READ_AT_ONCE],
            numbered,
        ),
    }
}

/// Up to `most` live groups that a player is in, has applied to or is invited to.
pub fn of_player(db: &mut Db, player: &PlayerId, before: Option<u64>, most: usize) -> Result<Page> {
    let mut posts = db.all(
        "SELECT number, body FROM post_players JOIN posts ON number = post
         WHERE player = $1 AND tie IN ('leader', 'member', 'applicant', 'invited') AND post < $2
         ORDER BY post DESC LIMIT $3",
        params![player, before.unwrap_or(u64::MAX), most + 1],
        numbered,
    )?;
    let has_more = posts.len() > most;
    posts.truncate(most);
    let next = posts.last().filter(|_| has_more).map(|(number, _)| *number);
    Ok(Page { groups: posts.into_iter().map(|(_, group)| group).collect(), next })
}

/// Every stored group that names a player, with only what that player may see of the others.
pub fn export(db: &mut Db, player: &PlayerId) -> Result<Vec<Group>> {
    db.all(NAMING_A_PLAYER, params![player], |row| {
        let mut group = row.json::<Group>(1)?.seen_by(player);
        let everyone = group.members.iter_mut().chain(&mut group.applicants);
        for other in everyone.filter(|other| other.player.id != *player) {
            other.player.rating = None;
        }
        Ok(group)
    })
}

pub(super) const NAMING_A_PLAYER: &str = "
    SELECT number, body FROM post_players JOIN posts ON number = post
    WHERE player = $1 ORDER BY post DESC";

fn numbered(row: Row<'_>) -> Result<(u64, Group)> {
    Ok((row.get(0)?, row.json(1)?))
}
