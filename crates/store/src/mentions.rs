//! The index from a player to the events that name them.
//!
//! A lookup costs one probe for each 8192 events that are kept, and a row for each mention.

use std::collections::BTreeSet;

use evenmatch_engine::{Event, Recorded, Topic, words};

use crate::sql::{Db, Value, params};
use crate::{Error, Result, events};

/// The events that share a `bucket`.
const BUCKET: u64 = 8192;

/// Indexes events whose positions are known.
pub(crate) fn write<'a>(db: &mut Db, events: impl Iterator<Item = (u64, &'a Event)>) -> Result<()> {
    let sql = "INSERT INTO mentions (bucket, player, position) VALUES ($1, $2, $3)";
    let rows = events.flat_map(|(position, event)| {
        let (bucket, position) = ((position / BUCKET).cast_signed(), position.cast_signed());
        let row = move |player| [Value::Int(bucket), Value::Text(player), Value::Int(position)];
        let mentions = event.mentions();
        debug_assert!(lists_its_players(event, &mentions), "`mentions` misses one in {event:?}");
        mentions.into_iter().map(row)
    });
    db.execute_rows(sql, rows)
}

fn lists_its_players(event: &Event, mentions: &[&str]) -> bool {
    event.topics().iter().all(|topic| match topic {
        Topic::Player(id) => mentions.binary_search(&id.as_str()).is_ok(),
        _ => true,
    })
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

/// Some of the events that name a player, after one position and up to `last`, with the position
/// that the next page is to follow.
pub fn page(
    db: &mut Db,
    player: &str,
    (position, last): (u64, u64),
    most: usize,
) -> Result<(Vec<Recorded>, u64)> {
    if position < events::horizon(db)? {
        return Err(Error::NotFound(format!("the events after {position} are no longer kept")));
    }
    let mut positions = after(db, player, position)?;
    positions.retain(|found| *found <= last);
    let page = events::page_at(db, &positions[..most.min(positions.len())])?;
    let cut_at = page.last().filter(|_| page.len() < positions.len());
    let next = cut_at.map_or(last, |recorded| recorded.position);
    Ok((page, next))
}

/// The positions of the events that name a player, or whose text has every word of their id.
pub(crate) fn anywhere(db: &mut Db, player: &str) -> Result<Vec<u64>> {
    let mut in_text: Option<BTreeSet<u64>> = None;
    for word in words(player).filter(|word| *word != player) {
        let has_the_others = |at: &u64| in_text.as_ref().is_none_or(|found| found.contains(at));
        in_text = Some(after(db, word, 0)?.into_iter().filter(has_the_others).collect());
    }
    let mut found = in_text.unwrap_or_default();
    found.extend(after(db, player, 0)?);
    Ok(found.into_iter().collect())
}

/// Removes what these rewritten events named before, and no longer do.
pub(crate) fn remove_outdated(db: &mut Db, events: &[(u64, Event, Event)]) -> Result<()> {
    let rows = events.iter().flat_map(|(position, old, new)| {
        let (bucket, kept) = ((position / BUCKET).cast_signed(), new.mentions());
        let gone = old.mentions().into_iter().filter(move |word| kept.binary_search(word).is_err());
        gone.map(move |word| [Value::Int(bucket), Value::Text(word), Value::of(position)])
    });
    db.execute_rows(
        "DELETE FROM mentions WHERE bucket = $1 AND player = $2 AND position = $3",
        rows,
    )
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
