//! Removing old tickets, matches and events. A ladder's journal is never touched.

use evenmatch_engine::TicketRecord;
use evenmatch_terms::Time;

use crate::sql::params;
use crate::{Result, Tx};

/// Removes up to `most` each of the tickets and matches that ended, and the events that happened,
/// before `cutoff`. Events after the position `keep_after` stay. True if there may be more to remove.
pub fn prune(tx: &mut Tx<'_>, cutoff: Time, keep_after: u64, most: usize) -> Result<bool> {
    // Rows are numbered in order of age, so the oldest few are found without an index on time.
    let old_tickets: Vec<(u64, TicketRecord)> = tx.all(
        "SELECT number, body FROM (SELECT * FROM tickets WHERE due IS NULL ORDER BY number LIMIT $2)
         AS oldest WHERE changed_at < $1",
        params![cutoff, most],
        |row| Ok((row.get(0)?, row.json(1)?)),
    )?;
    let mut tickets = 0;
    for (number, ticket) in old_tickets {
        // A match that falls apart sends its tickets back, so they stay for as long as it is live.
        if !ticket.match_id.map_or(Ok(false), |id| crate::matches::is_live(tx, &id))? {
            tx.execute("DELETE FROM tickets WHERE number = $1", params![number])?;
            tickets += 1;
        }
    }
    let matches = tx.changed(
        "DELETE FROM matches WHERE changed_at < $1 AND number IN
         (SELECT number FROM matches WHERE due IS NULL ORDER BY number LIMIT $2)",
        params![cutoff, most],
    )?;
    let old_events = crate::events::position_before(tx, cutoff)?.min(keep_after);
    let last = old_events.min(crate::events::horizon(tx)? + most as u64);
    let events = tx.changed("DELETE FROM events WHERE position <= $1", params![last])?;
    Ok(tickets.max(matches).max(events) * 2 >= most as u64)
}
