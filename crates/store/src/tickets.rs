//! Stored tickets.

use evenmatch_engine::commands::Rerate;
use evenmatch_engine::{Changed, Rulebook, Stated, TicketRecord, TicketState};
use evenmatch_terms::{TicketId, Time};

use crate::sql::{Db, Row, Value, params};
use crate::{Error, Result, Tx};

pub(crate) const LOCK: &str = "SELECT body, number, digest, stated, due FROM tickets
    WHERE id = ANY($1) ORDER BY id FOR UPDATE";

/// The ticket with this id.
pub fn get(db: &mut Db, id: &TicketId) -> Result<TicketRecord> {
    find(db, id)?.ok_or_else(|| Error::NotFound(format!("there is no ticket `{id}`")))
}

/// The ticket with this id, if there is one.
pub fn find(db: &mut Db, id: &TicketId) -> Result<Option<TicketRecord>> {
    db.one("SELECT body FROM tickets WHERE id = $1", params![id], |row| row.json(0))
}

/// Up to `most` waiting tickets whose time is up.
pub fn due(db: &mut Db, most: usize) -> Result<Vec<TicketId>> {
    let sql = "SELECT id FROM tickets WHERE due < $1 ORDER BY due LIMIT $2";
    db.all(sql, params![db.now(), most], |row| row.get(0))
}

/// Visits every waiting ticket, of all queues.
pub fn each_waiting(db: &mut Db, mut visit: impl FnMut(TicketRecord)) -> Result<()> {
    let sql = "SELECT body FROM tickets WHERE due >= $1 ORDER BY due, number";
    db.each(sql, params![Time::from_millis(i64::MIN)], |row| row.json(0).map(&mut visit))
}

/// Notes that these players' standings have changed, so that [`rerate`] updates their tickets.
///
/// It locks no ticket, since its caller holds a ladder, which comes after tickets in the lock order.
pub(crate) fn mark_for_rerating(db: &mut Db, keys: impl Iterator<Item = u64>) -> Result<()> {
    db.execute_keys(
        "INSERT INTO tickets_to_rerate (ticket)
         SELECT ticket FROM players WHERE key = ANY($1) AND is_queued = 1",
        params![],
        keys.map(|key| Value::Int(key.cast_signed())),
    )
}

/// The same for every waiting ticket, as when a season ends.
pub(crate) fn mark_all_for_rerating(db: &mut Db) -> Result<()> {
    let sql = "INSERT INTO tickets_to_rerate (ticket) SELECT id FROM tickets WHERE due >= $1";
    db.execute(sql, params![Time::from_millis(i64::MIN)])
}

/// Whether [`rerate`] has anything to do.
pub fn any_to_rerate(db: &mut Db, book: &Rulebook) -> Result<bool> {
    // The marks of a new config must not be used up under the old one.
    let sql = "SELECT ticket FROM tickets_to_rerate
        WHERE NOT EXISTS (SELECT 1 FROM configs WHERE version > $1) ORDER BY ticket LIMIT 1";
    Ok(db.one(sql, params![book.version()], |_| Ok(()))?.is_some())
}

/// Brings up to `most` waiting tickets in line with their players' standings and the config.
pub fn rerate(tx: &mut Tx<'_>, book: &Rulebook, most: usize) -> Result<()> {
    let mut marked: Vec<TicketId> = tx.all(
        "DELETE FROM tickets_to_rerate
         WHERE ticket IN (SELECT ticket FROM tickets_to_rerate ORDER BY ticket LIMIT $1)
         RETURNING ticket",
        params![most],
        |row| row.get(0),
    )?;
    marked.sort_unstable();
    marked.dedup();
    tx.run_all(book, marked.into_iter().map(Rerate)).map(drop)
}

/// Reads a row of [`LOCK`].
pub(crate) fn read_state(row: Row<'_>) -> Result<TicketState> {
    let stated = row.get::<Option<&[u8]>>(3)?.unwrap_or_default();
    Ok(TicketState {
        record: row.json(0)?,
        number: row.get(1)?,
        digest: row.get(2)?,
        stated: stated.iter().copied().map(Stated).collect(),
        due: row.get(4)?,
    })
}

pub(crate) fn save(db: &mut Db, tickets: &[Changed<'_, TicketId, TicketState>]) -> Result<()> {
    let (now, mut new, mut old) = (db.now(), Vec::new(), Vec::new());
    for Changed { value: state, is_new, .. } in tickets {
        let body = serde_json::to_string(&state.record)?;
        if *is_new {
            new.push((*state, body, state.stated.iter().map(|bits| bits.0).collect::<Vec<u8>>()));
        } else {
            old.push((*state, body));
        }
    }
    db.execute_rows(
        "UPDATE tickets SET changed_at = $2, due = $3, body = $4 WHERE number = $1",
        old.iter().map(|(state, body)| *params![state.number, now, state.due, *body]),
    )?;
    // SQLite appends in the order of numbers. PostgreSQL locks new ids in the order of the rows.
    if !db.is_shared() {
        new.sort_unstable_by_key(|(state, ..)| state.number);
    }
    db.execute_rows(
        "INSERT INTO tickets (number, id, digest, stated, changed_at, due, body)
         VALUES ($1, $2, $3, $4, $5, $6, $7)",
        new.iter().map(|(state, body, stated)| {
            *params![state.number, state.record.id, state.digest, *stated, now, state.due, *body]
        }),
    )
}
