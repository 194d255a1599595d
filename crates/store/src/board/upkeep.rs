//! What happens to groups without anyone acting: expiry, the end of a ticket, and removal.

use evenmatch_board::{Group, GroupEvent, GroupStatus};
use evenmatch_engine::{Erasure, TicketStatus};
use evenmatch_terms::{GroupId, PlayerId, Time};

use super::listing::NAMING_A_PLAYER;
use super::rows::Stored;
use crate::sql::{Db, params};
use crate::text_mentions::{self, POSTS};
use crate::{Result, Tx, tickets};

/// Up to `most` groups that [`settle`] would change.
pub fn due(db: &mut Db, most: usize) -> Result<Vec<GroupId>> {
    let sql = "SELECT id FROM posts WHERE due <= $1 ORDER BY due LIMIT $2";
    let mut due = db.all(sql, params![db.now(), most], |row| row.get(0))?;
    let no_longer_waiting: Vec<(GroupId, _)> = db.all(
        "SELECT id, ticket FROM posts WHERE ticket IS NOT NULL AND NOT EXISTS
         (SELECT 1 FROM tickets WHERE tickets.id = posts.ticket AND tickets.due IS NOT NULL)",
        params![],
        |row| Ok((row.get(0)?, row.get(1)?)),
    )?;
    for (group, ticket) in no_longer_waiting {
        if due.len() < most && tickets::find(db, &ticket)?.is_none_or(|it| !it.is_active()) {
            due.push(group);
        }
    }
    Ok(due)
}

/// Expires each of these groups whose time has run out, and ends or reopens each whose ticket ended.
pub fn settle(tx: &mut Tx<'_>, groups: &[GroupId]) -> Result<()> {
    for id in groups {
        let mut stored = Stored::load(tx, id)?;
        let events = catch_up(tx, &mut stored.group)?;
        if !events.is_empty() {
            stored.save(tx, events)?;
        }
    }
    Ok(())
}

pub(super) fn catch_up(db: &mut Db, group: &mut Group) -> Result<Vec<GroupEvent>> {
    let mut events = match group.ticket_id.as_ref().filter(|_| group.status == GroupStatus::Queued)
    {
        None => Vec::new(),
        Some(ticket) => match tickets::find(db, ticket)?.map(|ticket| ticket.status) {
            Some(TicketStatus::Waiting | TicketStatus::Proposed) => Vec::new(),
            Some(TicketStatus::Matched) => group.matched(),
            _ => group.reopen(),
        },
    };
    events.extend(group.expire(db.now()));
    Ok(events)
}

/// Removes up to `most` groups that ended before `cutoff`. True if there may be more to remove.
pub fn prune(tx: &mut Tx<'_>, cutoff: Time, most: usize) -> Result<bool> {
    let sql = "SELECT number, body FROM posts WHERE ended_at < $1 ORDER BY ended_at LIMIT $2";
    let old = tx.all(sql, params![cutoff, most], Stored::read)?;
    let may_be_more = old.len() == most;
    old.into_iter().try_for_each(|stored| stored.delete(tx)).map(|()| may_be_more)
}

/// Takes a player, and all that they wrote, out of every group.
pub fn erase(tx: &mut Tx<'_>, player: &PlayerId) -> Result<()> {
    super::rows::lock(tx)?;
    for mut stored in tx.all(NAMING_A_PLAYER, params![player], Stored::read)? {
        let events = stored.group.forget(player);
        stored.save(tx, events)?;
    }
    Ok(())
}

/// Takes an erased player's id out of the text that others wrote, and out of groups' own ids.
pub(crate) fn erase_from_texts(tx: &mut Tx<'_>, erasure: &Erasure) -> Result<()> {
    super::rows::lock(tx)?;
    for (_, number) in text_mentions::find(tx, POSTS, erasure.player())? {
        let sql = "SELECT number, body FROM posts WHERE number = $1";
        let Some(mut stored) = tx.one(sql, params![number], Stored::read)? else { continue };
        let Some(erased) = erasure.of_record(&serde_json::to_value(&stored.group)?) else {
            continue;
        };
        stored.group = serde_json::from_value(erased)?;
        let group = stored.save(tx, Vec::new())?;
        let sql = "UPDATE posts SET id = $2, activity = $3 WHERE number = $1";
        tx.execute(sql, params![number, group.id, group.activity])?;
    }
    Ok(())
}
