//! The index from a player to the events that name them.
//!
//! A lookup costs one probe for each 8192 events that are kept, and a row for each mention.

use evenmatch_engine::Event;

use crate::sql::{Db, Value, params};
use crate::{Result, events};

/// The events that share a `bucket`.
const BUCKET: u64 = 8192;

/// Indexes events whose positions are known.
pub(crate) fn write<'a>(db: &mut Db, events: impl Iterator<Item = (u64, &'a Event)>) -> Result<()> {
    let sql = "INSERT INTO mentions (bucket, player, position) VALUES ($1, $2, $3)";
    let rows = events.flat_map(|(position, event)| {
        let (bucket, position) = ((position / BUCKET).cast_signed(), position.cast_signed());
        let row = move |player| [Value::Int(bucket), Value::Text(player), Value::Int(position)];
        event.mentions().into_iter().map(row)
    });
    db.execute_rows(sql, rows)
}

/// Indexes the events that end at the counter's position, with no need to read it first.
pub(crate) fn write_newest(db: &mut Db, events: &[Event]) -> Result<()> {
    let position = "((SELECT value FROM counters WHERE name = 'events') - $1)";
    let sql = format!(
        "INSERT INTO mentions (bucket, player, position) VALUES ({position} / {BUCKET}, $2, {position})"
    );
    let rows = (0..).zip(events.iter().rev()).flat_map(|(from_end, event)| {
        event.mentions().into_iter().map(move |player| [Value::Int(from_end), Value::Text(player)])
    });
    db.execute_rows(&sql, rows)
}

/// The positions after this one of the events that name a player, in order.
pub fn after(db: &mut Db, player: &str, position: u64) -> Result<Vec<u64>> {
    let first = position.max(events::horizon(db)?);
    let buckets = (first / BUCKET..=events::head(db)? / BUCKET).map(u64::cast_signed);
    let query = db.ask_keys(
        "SELECT position FROM mentions WHERE player = $1 AND position > $2 AND bucket = ANY($3)",
        params![player, first],
        buckets.map(Value::Int),
    )?;
    let mut positions = db.collect(query, |row| row.get(0))?;
    positions.sort_unstable();
    Ok(positions)
}

/// Removes the mentions of the events up to `last`, once retention has removed those after `from`.
/// A bucket is only scanned when it is finished, or when there is nothing more to remove.
pub(crate) fn prune(db: &mut Db, from: u64, last: u64, has_more: bool) -> Result<()> {
    if has_more && from / BUCKET == last / BUCKET {
        return Ok(());
    }
    let sql = "DELETE FROM mentions WHERE bucket <= $1 AND position <= $2";
    db.execute(sql, params![last / BUCKET, last])
}
