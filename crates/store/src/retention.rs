//! Removing old tickets, matches and events. A ladder's journal is never touched.

use evenmatch_terms::{MatchId, Time};
use serde::Deserialize;

use crate::sql::{Db, Value, params};
use crate::{Result, Tx, events, matches, mentions};

/// All that retention reads of a stored ticket.
#[derive(Deserialize)]
struct OldTicket {
    since: Time,
    match_id: Option<MatchId>,
}

/// All that it reads of a stored match.
#[derive(Deserialize)]
struct OldMatch {
    at: Time,
}

/// Removes up to `most` each of the tickets and matches that ended, and the events that happened,
/// before `cutoff`. Events after the position `keep_after` stay. True if there may be more to remove.
///
/// Erasure finds tickets and matches through their events, so those stay as long as they do.
pub fn prune(tx: &mut Tx<'_>, cutoff: Time, keep_after: u64, most: usize) -> Result<bool> {
    let tickets = prune_tickets(tx, cutoff, most)?;
    // Rows are numbered in order of age, so the oldest few are found without an index on time.
    let matches = tx.changed(
        "DELETE FROM matches WHERE changed_at < $1 AND number IN
         (SELECT number FROM matches WHERE due IS NULL ORDER BY number LIMIT $2)",
        params![cutoff, most],
    )?;

    let horizon = events::horizon(tx)?;
    let mut old_events = events::position_before(tx, cutoff)?.min(keep_after);
    if old_events > horizon {
        let needed_since = oldest_record(tx, most)?.unwrap_or(cutoff);
        old_events = old_events.min(events::position_before(tx, needed_since)?);
    }
    let last = old_events.min(horizon + most as u64);
    if last > horizon {
        tx.execute("DELETE FROM events WHERE position <= $1", params![last])?;
        mentions::prune(tx, horizon, last, last < old_events)?;
    }
    Ok(tickets.max(matches).max(last.saturating_sub(horizon)) * 2 >= most as u64)
}

fn prune_tickets(db: &mut Db, cutoff: Time, most: usize) -> Result<u64> {
    let mut old: Vec<(u64, OldTicket)> = db.all(
        "SELECT number, body FROM (SELECT * FROM tickets WHERE due IS NULL ORDER BY number LIMIT $2)
         AS oldest WHERE changed_at < $1",
        params![cutoff, most],
        |row| Ok((row.get(0)?, row.json(1)?)),
    )?;
    // A match that falls apart sends its tickets back, so they stay for as long as it is live.
    let live = matches::live_among(db, old.iter().flat_map(|(_, ticket)| &ticket.match_id))?;
    old.retain(|(_, ticket)| ticket.match_id.as_ref().is_none_or(|id| !live.contains(id)));
    db.execute_keys(
        "DELETE FROM tickets WHERE changed_at < $1 AND number = ANY($2)",
        params![cutoff],
        old.iter().map(|(number, _)| Value::of(number)),
    )?;
    Ok(old.len() as u64)
}

/// When the oldest ticket or match that is kept was last announced whole.
fn oldest_record(db: &mut Db, most: usize) -> Result<Option<Time>> {
    let sql = "SELECT body FROM tickets ORDER BY number LIMIT $1";
    let tickets = db.all(sql, params![most], |row| Ok(row.json::<OldTicket>(0)?.since))?;
    let sql = "SELECT body FROM matches ORDER BY number LIMIT $1";
    let matches = db.all(sql, params![most / 10 + 1], |row| Ok(row.json::<OldMatch>(0)?.at))?;
    Ok(tickets.into_iter().chain(matches).min())
}
