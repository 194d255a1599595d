//! Which player an identity logs in as.
//!
//! An identity is its own player, such as `steam:7656…`, so a login stores nothing. Only a link to
//! another player is kept.

use evenmatch_terms::PlayerId;

use crate::sql::{Db, Lock, params};
use crate::{Error, Result, Tx, players};

const MAX_LINKS_OF_A_PLAYER: usize = 8;

/// The player whom an identity logs in as.
pub fn player_of(db: &mut Db, identity: &PlayerId) -> Result<PlayerId> {
    let sql = "SELECT player FROM login_links WHERE identity = $1";
    Ok(db.one(sql, params![identity], |row| row.get(0))?.unwrap_or_else(|| identity.clone()))
}

/// The identities that have been linked to a player.
pub fn links_of(db: &mut Db, player: &PlayerId) -> Result<Vec<PlayerId>> {
    let sql = "SELECT identity FROM login_links WHERE player = $1 ORDER BY identity";
    db.all(sql, params![player], |row| row.get(0))
}

/// Makes an identity log in as this player. It is refused if that would hide another player.
pub fn link(tx: &mut Tx<'_>, identity: &PlayerId, player: &PlayerId) -> Result<()> {
    tx.lock("login links", Lock::Exclusive)?;
    let present = player_of(tx, identity)?;
    if present == *player {
        return Ok(());
    }
    let is_in_use = present != *identity
        || players::key(tx, identity)?.is_some()
        || !links_of(tx, identity)?.is_empty();
    if is_in_use {
        let cause = "this identity already has a player of its own: log in with it instead";
        return Err(Error::Conflict(cause.into()));
    }
    if player_of(tx, player)? != *player {
        return Err(Error::Conflict(format!("`{player}` has itself been linked: log in again")));
    }
    if links_of(tx, player)?.len() >= MAX_LINKS_OF_A_PLAYER {
        let cause = format!("a player can link at most {MAX_LINKS_OF_A_PLAYER} identities");
        return Err(Error::Conflict(cause));
    }
    let sql = "INSERT INTO login_links (identity, player) VALUES ($1, $2)";
    tx.execute(sql, params![identity, player])
}

/// Makes whoever logged in as one player log in as another, once the two have been merged.
pub fn redirect(tx: &mut Tx<'_>, from: &PlayerId, into: &PlayerId) -> Result<()> {
    tx.lock("login links", Lock::Exclusive)?;
    tx.execute("DELETE FROM login_links WHERE identity = $1", params![into])?;
    tx.execute("UPDATE login_links SET player = $2 WHERE player = $1", params![from, into])?;
    tx.execute(
        "INSERT INTO login_links (identity, player) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        params![from, into],
    )
}

/// Removes every link that names a player.
pub(crate) fn erase(tx: &mut Tx<'_>, player: &PlayerId) -> Result<()> {
    tx.execute("DELETE FROM login_links WHERE player = $1 OR identity = $1", params![player])
}
