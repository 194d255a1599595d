//! Lists of groups, newest first.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use evenmatch_board::{Group, Search};
use evenmatch_engine::Rulebook;
use evenmatch_terms::PlayerId;

use super::context::context;
use crate::Result;
use crate::sql::{Db, Row, params};

/// One page reads so many posts, or about so many bytes, and then gives what it has found.
const MOST_READ: usize = 2000;
const MOST_BYTES_READ: usize = 512 << 10;
const READ_AT_ONCE: usize = 25;

/// Some groups, newest first.
#[derive(Default)]
pub struct Page {
    /// The groups.
    pub groups: Vec<Group>,
    /// What to pass as `before` for the next page, if there may be one.
    pub next: Option<u64>,
    /// The bytes of the posts that were read to find them.
    pub bytes_read: usize,
}

/// A post's number and its JSON.
type Unread = (u64, String);

/// Up to `most` groups that a search finds. A page may be short although it is not the last.
pub fn search(
    db: &mut Db,
    book: &Rulebook,
    search: &Search,
    before: Option<u64>,
    most: usize,
) -> Result<Page> {
    let mut contexts = BTreeMap::new();
    let is_found = |db: &mut Db, group: &Group| {
        let context = match contexts.entry(group.conditions.ladder.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                place.insert(context(db, book, &group.conditions, search.open_to.as_ref())?)
            }
        };
        Ok(search.finds(group, context))
    };
    page(db, before, most, |db, before| live_posts(db, search, before), is_found)
}

fn page(
    db: &mut Db,
    before: Option<u64>,
    most: usize,
    posts_before: impl Fn(&mut Db, u64) -> Result<Vec<Unread>>,
    mut is_found: impl FnMut(&mut Db, &Group) -> Result<bool>,
) -> Result<Page> {
    let mut page = Page { next: before, ..Page::default() };
    for _ in 0..MOST_READ / READ_AT_ONCE {
        let posts = posts_before(db, page.next.unwrap_or(u64::MAX))?;
        let are_the_last = posts.len() < READ_AT_ONCE;
        for (number, body) in posts {
            if page.bytes_read >= MOST_BYTES_READ {
                return Ok(page);
            }
            page.bytes_read += body.len();
            let group = serde_json::from_str(&body)?;
            if is_found(db, &group)? {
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

fn live_posts(db: &mut Db, search: &Search, before: u64) -> Result<Vec<Unread>> {
    match &search.activity {
        Some(activity) => db.all(
            "SELECT number, body FROM posts WHERE ended_at IS NULL AND number < $1 AND activity = $3
             ORDER BY number DESC LIMIT $2",
            params![before, READ_AT_ONCE, activity],
            unread,
        ),
        None => db.all(
            "SELECT number, body FROM posts WHERE ended_at IS NULL AND number < $1
             ORDER BY number DESC LIMIT $2",
            params![before, READ_AT_ONCE],
            unread,
        ),
    }
}

/// Up to `most` live groups that a player is in, has applied to or is invited to.
pub fn of_player(db: &mut Db, player: &PlayerId, before: Option<u64>, most: usize) -> Result<Page> {
    let theirs = |db: &mut Db, before: u64| {
        db.all(
            "SELECT number, body FROM posts WHERE number IN (SELECT post FROM post_players
                 WHERE player = $1 AND tie IN ('leader', 'member', 'applicant', 'invited') AND post < $2
                 ORDER BY post DESC LIMIT $3)
             ORDER BY number DESC",
            params![player, before, READ_AT_ONCE],
            unread,
        )
    };
    page(db, before, most, theirs, |_, _| Ok(true))
}

/// Every stored group that names a player, without the other players.
pub fn export(db: &mut Db, player: &PlayerId) -> Result<Vec<Group>> {
    db.all(NAMING_A_PLAYER, params![player], |row| {
        let mut group = row.json::<Group>(1)?.seen_by(player);
        group.members.retain(|member| member.player.id == *player);
        group.applicants.retain(|applicant| applicant.player.id == *player);
        if group.leader.as_ref() != Some(player) {
            group.title.clear();
        }
        Ok(group)
    })
}

pub(super) const NAMING_A_PLAYER: &str = "
    SELECT number, body FROM post_players JOIN posts ON number = post
    WHERE player = $1 ORDER BY post DESC";

fn unread(row: Row<'_>) -> Result<Unread> {
    Ok((row.get(0)?, row.get(1)?))
}
