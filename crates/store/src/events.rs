//! Reading the stream of events.

use evenmatch_engine::Recorded;
use evenmatch_terms::Time;

use crate::Result;
use crate::page::PAGE_BYTES;
use crate::sql::{Db, Row, Value, params};

/// The counter that numbers events.
pub(crate) const POSITION: &str = "events";

/// The position of the newest event, or 0 before the first.
pub fn head(db: &mut Db) -> Result<u64> {
    db.counter(POSITION).map(i64::unsigned_abs)
}

/// The position after which every event is still kept.
pub fn horizon(db: &mut Db) -> Result<u64> {
    let sql = "SELECT position - 1 FROM events ORDER BY position LIMIT 1";
    db.one(sql, params![], |row| row.get(0))?.map_or_else(|| head(db), Ok)
}

/// Up to `most` events after a position, in order.
pub fn after(db: &mut Db, position: u64, most: usize) -> Result<Vec<Recorded>> {
    db.all(
        "SELECT position, at, body FROM events WHERE position > $1 ORDER BY position LIMIT $2",
        params![position, most],
        read,
    )
}

/// Like [`after`], but it ends early where events are large.
pub fn page(db: &mut Db, position: u64, most: usize) -> Result<Vec<Recorded>> {
    let (mut page, mut bytes) = (Vec::new(), 0);
    db.each(
        "SELECT position, at, body FROM events WHERE position > $1 ORDER BY position LIMIT $2",
        params![position, most],
        |row| add_to_page(row, &mut page, &mut bytes),
    )?;
    Ok(page)
}

/// Like [`at`], but it ends early where events are large.
pub(crate) fn page_at(db: &mut Db, positions: &[u64]) -> Result<Vec<Recorded>> {
    let query = db.ask_keys(AT_POSITIONS, params![], positions.iter().map(Value::of))?;
    let (mut page, mut bytes) = (Vec::new(), 0);
    db.visit(query, |row| add_to_page(row, &mut page, &mut bytes))?;
    Ok(page)
}

/// The events at these positions, in order.
pub(crate) fn at(db: &mut Db, positions: &[u64]) -> Result<Vec<Recorded>> {
    let query = db.ask_keys(AT_POSITIONS, params![], positions.iter().map(Value::of))?;
    db.collect(query, read)
}

const AT_POSITIONS: &str =
    "SELECT position, at, body FROM events WHERE position = ANY($1) ORDER BY position";

fn add_to_page(row: Row<'_>, page: &mut Vec<Recorded>, bytes: &mut usize) -> Result<()> {
    if *bytes < PAGE_BYTES {
        *bytes += row.get::<&str>(2)?.len();
        page.push(read(row)?);
    }
    Ok(())
}

fn read(row: Row<'_>) -> Result<Recorded> {
    Ok(Recorded::new(row.get(0)?, row.get(1)?, row.json(2)?))
}

/// The events of these types, after one position and up to another. The rest are not parsed.
pub fn of_types(db: &mut Db, after: u64, last: u64, types: &[&str]) -> Result<Vec<Recorded>> {
    let markers: Vec<String> = types.iter().map(|kind| format!(r#""type":"{kind}""#)).collect();
    let mut found = Vec::new();
    db.each(
        "SELECT position, at, body FROM events WHERE position > $1 AND position <= $2 ORDER BY 1",
        params![after, last],
        |row| {
            let body: &str = row.get(2)?;
            if markers.iter().any(|marker| body.contains(marker)) {
                found.push(Recorded::new(row.get(0)?, row.get(1)?, row.json(2)?));
            }
            Ok(())
        },
    )?;
    found.retain(|recorded| types.contains(&recorded.event.name()));
    Ok(found)
}

/// The position after which events are from `time` or later.
pub fn position_before(db: &mut Db, time: Time) -> Result<u64> {
    /// The positions that one round trip looks at.
    const PROBES: u64 = 32;
    // Positions have no gaps and follow the clock, so narrowing in needs no index on time.
    let (mut low, mut high) = (horizon(db)?, head(db)?);
    while low < high {
        let probes: Vec<u64> = (low + 1..=high).step_by(((high - low) / PROBES + 1) as _).collect();
        let sql = "SELECT position FROM events WHERE at >= $1 AND position = ANY($2)";
        let query = db.ask_keys(sql, params![time], probes.iter().map(Value::of))?;
        let first_late = db.collect(query, |row| row.get::<u64>(0))?.into_iter().min();
        high = first_late.map_or(high, |position| position - 1);
        low = probes.into_iter().rfind(|position| *position <= high).unwrap_or(low);
    }
    Ok(low)
}
