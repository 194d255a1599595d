//! A player's id, the key that ladders know them by, and what they are doing now.

use evenmatch_engine::{Event, MatchRecord, Rulebook, TicketRecord};
use evenmatch_terms::{PlayerId, Time};

use crate::sql::{Db, params};
use crate::{Result, Tx, ladders, matches, tickets};

/// What a player is doing now.
#[derive(Default)]
pub struct Presence {
    /// Their newest ticket, if it is still kept.
    pub ticket: Option<TicketRecord>,
    /// The match that they are in, if it has not ended.
    pub live_match: Option<MatchRecord>,
    /// When they may queue again, if not now.
    pub cooldown_until: Option<Time>,
}

pub(crate) struct Known {
    pub(crate) key: u64,
    pub(crate) newest_ticket: Option<u64>,
    pub(crate) newest_match: Option<u64>,
    pub(crate) cooldown_until: Option<Time>,
    pub(crate) dodges: usize,
    pub(crate) dodged_at: Option<Time>,
}

/// The key of a player whom the store has seen.
pub fn key(db: &mut Db, id: &str) -> Result<Option<u64>> {
    db.one("SELECT key FROM players WHERE id = $1", params![id], |row| row.get(0))
}

/// A player's key, which is made at first sight. Keys count up from 1 and are never used again.
pub fn enrol(tx: &mut Tx<'_>, id: &PlayerId) -> Result<u64> {
    key(tx, id)?.map_or_else(|| add(tx, id, None), Ok)
}

/// The id behind a key, unless that player has been erased.
pub fn id(db: &mut Db, key: u64) -> Result<Option<PlayerId>> {
    db.one("SELECT id FROM players WHERE key = $1", params![key], |row| row.get(0))
}

/// What a player is doing now. One who was never seen is doing nothing.
pub fn presence(db: &mut Db, id: &PlayerId) -> Result<Presence> {
    let Some(known) = find(db, id)? else { return Ok(Presence::default()) };
    Ok(Presence {
        ticket: tickets::by_number(db, known.newest_ticket)?,
        live_match: matches::live_for(db, id, &known)?,
        cooldown_until: known.cooldown_until.filter(|until| *until > db.now()),
    })
}

/// Ends a player's cooldown, and forgets their dodges.
pub fn forgive(tx: &mut Tx<'_>, id: &PlayerId) -> Result<()> {
    tx.execute(
        "UPDATE players SET dodges = 0, dodged_at = NULL, cooldown_until = NULL WHERE id = $1",
        params![id],
    )
}

pub(crate) fn find(db: &mut Db, id: &PlayerId) -> Result<Option<Known>> {
    db.one(
        "SELECT key, newest_ticket, newest_match, cooldown_until, dodges, dodged_at
         FROM players WHERE id = $1",
        params![id],
        |row| {
            Ok(Known {
                key: row.get(0)?,
                newest_ticket: row.get(1)?,
                newest_match: row.get(2)?,
                cooldown_until: row.get(3)?,
                dodges: row.get(4)?,
                dodged_at: row.get(5)?,
            })
        },
    )
}

pub(crate) fn add(tx: &mut Tx<'_>, id: &PlayerId, ticket: Option<u64>) -> Result<u64> {
    let key = tx.next("players")?;
    let sql = "INSERT INTO players (id, key, newest_ticket) VALUES ($1, $2, $3)";
    tx.execute(sql, params![id, key, ticket]).map(|()| key)
}

pub(crate) fn give_ticket(tx: &mut Tx<'_>, id: &PlayerId, number: u64) -> Result<()> {
    tx.execute("UPDATE players SET newest_ticket = $2 WHERE id = $1", params![id, number])
}

pub(crate) fn give_match(tx: &mut Tx<'_>, id: &PlayerId, number: u64) -> Result<()> {
    tx.execute("UPDATE players SET newest_match = $2 WHERE id = $1", params![id, number])
}

/// Gives a player who dodged this match the next of its queue's cooldowns, and the ladder's penalty.
pub(crate) fn punish(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    dodged: &MatchRecord,
    id: &PlayerId,
) -> Result<()> {
    let (Some(known), now) = (find(tx, id)?, tx.now()) else { return Ok(()) };
    let memory = book.config().server.forgive_dodges_after;
    let earlier =
        if known.dodged_at.is_some_and(|at| now < at + memory) { known.dodges } else { 0 };
    let cooldowns = &book.queue_config(&dodged.queue).cooldowns;
    let until = cooldowns.get(earlier).or(cooldowns.last()).map(|cooldown| now + *cooldown);
    tx.execute(
        "UPDATE players SET dodges = $2, dodged_at = $3, cooldown_until = $4 WHERE id = $1",
        params![id, earlier + 1, now, until.max(known.cooldown_until)],
    )?;
    if let Some(until) = until {
        tickets::turn_out(tx, book, id, None)?;
        tx.emit(Event::PlayerCooldown { player: id.clone(), queue: dodged.queue.clone(), until })?;
    }
    ladders::dodge(tx, &dodged.ladder, id)
}
