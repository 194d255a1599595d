//! Putting an erased player's alias in the rows that name them.

use evenmatch_engine::{Erasure, Event, TicketRecord, TicketStatus};
use evenmatch_terms::GroupId;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::sql::{Value, params};
use crate::text_mentions::{self, ACTS};
use crate::{Result, Tx, mentions};

/// The rows of a query for `key, body` that the erasure changes, each before and after.
fn changed(
    tx: &mut Tx<'_>,
    erasure: &Erasure,
    sql: &str,
    keys: &[u64],
) -> Result<Vec<(u64, Json, Json)>> {
    let query = tx.ask_keys(sql, params![], keys.iter().map(Value::of))?;
    let rows: Vec<(u64, Option<Json>)> =
        tx.collect(query, |row| Ok((row.get(0)?, row.json(1)?)))?;
    let erased = |(key, old): (u64, Option<Json>)| {
        let new = erasure.of_record(old.as_ref()?)?;
        Some((key, old?, new))
    };
    Ok(rows.into_iter().filter_map(erased).collect())
}

fn save(tx: &mut Tx<'_>, sql: &str, rows: &[(u64, Json, Json)]) -> Result<()> {
    let bodies: Vec<(u64, String)> = rows.iter().map(|row| (row.0, row.2.to_string())).collect();
    tx.execute_rows(sql, bodies.iter().map(|(key, body)| *params![*key, *body]))
}

pub(super) fn matches(tx: &mut Tx<'_>, erasure: &Erasure, numbers: &[u64]) -> Result<()> {
    for column in ["body", "backfill"] {
        let sql = format!(
            "SELECT number, {column} FROM matches WHERE number = ANY($1) ORDER BY number FOR UPDATE"
        );
        let rows = changed(tx, erasure, &sql, numbers)?;
        save(tx, &format!("UPDATE matches SET {column} = $2 WHERE number = $1"), &rows)?;
    }
    Ok(())
}

/// The player's own tickets are deleted. Those that wait and name them are announced anew, which
/// brings each matcher's copy up to date.
pub(super) fn tickets(tx: &mut Tx<'_>, erasure: &Erasure, numbers: &[u64]) -> Result<()> {
    let sql = "SELECT number, body FROM tickets WHERE number = ANY($1) ORDER BY id FOR UPDATE";
    let mut others = Vec::new();
    for (number, old, new) in changed(tx, erasure, sql, numbers)? {
        let before = TicketRecord::deserialize(&old)?;
        if !before.holds(erasure.player()) {
            let mut ticket = TicketRecord::deserialize(&new)?;
            // After retention, somebody else's ticket may have an id that was once the player's.
            ticket.id = before.id;
            others.push((number, old, serde_json::to_value(&ticket)?));
            if ticket.status == TicketStatus::Waiting {
                tx.emit(Event::TicketUpdated { ticket })?;
            }
        } else if !before.is_active() {
            tx.execute("DELETE FROM tickets WHERE number = $1", params![number])?;
            tx.execute("DELETE FROM tickets_to_rerate WHERE ticket = $1", params![before.id])?;
            tx.execute_keys(
                "UPDATE players SET ticket = NULL WHERE ticket = $1 AND id = ANY($2)",
                params![before.id],
                before.players.iter().map(|player| Value::of(&player.id)),
            )?;
        }
    }
    save(tx, "UPDATE tickets SET body = $2 WHERE number = $1", &others)
}

pub(super) fn events(tx: &mut Tx<'_>, erasure: &Erasure, positions: &[u64]) -> Result<()> {
    let sql =
        "SELECT position, body FROM events WHERE position = ANY($1) ORDER BY position FOR UPDATE";
    let rows = changed(tx, erasure, sql, positions)?;
    let mut events = Vec::with_capacity(rows.len());
    for (position, old, new) in &rows {
        events.push((*position, Event::deserialize(old)?, Event::deserialize(new)?));
    }
    mentions::remove_outdated(tx, &events)?;
    save(tx, "UPDATE events SET body = $2 WHERE position = $1", &rows)
}

/// What other players have stated in their parties, lobbies and challenges.
pub(super) fn rooms(tx: &mut Tx<'_>, erasure: &Erasure, ids: &[GroupId]) -> Result<()> {
    let sql = "SELECT id, body FROM rooms WHERE id = ANY($1) ORDER BY id FOR UPDATE";
    let query = tx.ask_keys(sql, params![], ids.iter().map(Value::of))?;
    let rows: Vec<(GroupId, Json)> = tx.collect(query, |row| Ok((row.get(0)?, row.json(1)?)))?;
    for (id, body) in rows {
        if let Some(erased) = erasure.of_record(&body) {
            let sql = "UPDATE rooms SET body = $2 WHERE id = $1";
            tx.execute(sql, params![id, erased.to_string()])?;
        }
    }
    Ok(())
}

/// Admins' reasons for what they did to others.
pub(super) fn reasons(tx: &mut Tx<'_>, erasure: &Erasure) -> Result<()> {
    for (ladder, position) in text_mentions::find(tx, ACTS, erasure.player())? {
        let sql = "SELECT reason FROM ladder_acts WHERE ladder = $1 AND position = $2 FOR UPDATE";
        let reason = tx.one(sql, params![ladder, position], |row| row.get::<Option<String>>(0))?;
        let reason = reason.flatten().map(|reason| erasure.of_text(&reason));
        let sql = "UPDATE ladder_acts SET reason = $3 WHERE ladder = $1 AND position = $2";
        tx.execute(sql, params![ladder, position, reason])?;
        text_mentions::set(tx, ACTS, (ladder, position), reason.as_deref())?;
    }
    Ok(())
}

/// A queue's forecast holds a sample of its tickets. Its matcher makes a new one within seconds.
pub(super) fn forecasts(tx: &mut Tx<'_>, erasure: &Erasure) -> Result<()> {
    let sql = "UPDATE queues SET forecast = NULL WHERE replace(forecast, $1, '') <> forecast";
    tx.execute(sql, params![text_mentions::as_in_json(erasure.player())?])
}
