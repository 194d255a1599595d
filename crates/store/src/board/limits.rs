//! How many posts the board holds, and how many groups one player may lead or join.

use evenmatch_board::{Group, limits};
use evenmatch_engine::Rulebook;
use evenmatch_terms::PlayerId;

use super::rows;
use crate::sql::{Db, params};
use crate::{Error, Result, Tx};

pub(super) fn check_room(tx: &mut Tx<'_>, book: &Rulebook, leader: &PlayerId) -> Result<()> {
    let most = book.config().server.max_posts;
    if tx.add(rows::LIVE, 0)? >= i64::from(most) {
        return Err(Error::Full(format!("the board is full: it holds {most} posts")));
    }
    let sql = "SELECT COUNT(*) FROM post_players WHERE player = $1 AND tie = 'leader'";
    let led: usize = tx.one(sql, params![leader], |row| row.get(0))?.unwrap_or(0);
    if led >= limits::POSTS_OF_A_PLAYER {
        return Err(Error::Conflict(format!("`{leader}` already leads {led} groups: close one")));
    }
    check_commitments(tx, leader)
}

/// A matched group that queues again counts against the limits as a new post does.
pub(super) fn check_return(tx: &mut Tx<'_>, book: &Rulebook, group: &Group) -> Result<()> {
    group.leader.iter().try_for_each(|leader| check_room(tx, book, leader))?;
    group.members.iter().try_for_each(|member| check_commitments(tx, &member.player.id))
}

pub(super) fn check_commitments(db: &mut Db, player: &PlayerId) -> Result<()> {
    let sql = "SELECT COUNT(*) FROM post_players
               WHERE player = $1 AND tie IN ('leader', 'member', 'applicant')";
    let groups: usize = db.one(sql, params![player], |row| row.get(0))?.unwrap_or(0);
    if groups >= limits::GROUPS_OF_A_PLAYER {
        let cause = format!("`{player}` is in, or has applied to, {groups} groups: leave one");
        return Err(Error::Conflict(cause));
    }
    Ok(())
}
