//! The index from a word to the records, other than events, whose free text has it.
//!
//! Whatever stores a caller's text calls [`set`], so that an erasure finds a player's id in it.

use std::collections::BTreeSet;

use evenmatch_engine::words;

use crate::Result;
use crate::sql::{Db, Value, params};

/// A table whose text is indexed. A record's key is two numbers, and the first is 0 if one will do.
pub(crate) type Source = &'static str;
pub(crate) type Key = (u64, u64);

/// A post's id, activity, title and notes, by its number.
pub(crate) const POSTS: Source = "posts";
/// An admin's reason, by ladder and position.
pub(crate) const ACTS: Source = "acts";
/// The reason of an entry of the audit log, by its number.
pub(crate) const AUDIT: Source = "audit";

/// Replaces what is indexed of a record. With no texts, it takes the record out.
pub(crate) fn set<'a>(
    db: &mut Db,
    source: Source,
    (part, record): Key,
    texts: impl IntoIterator<Item = &'a str>,
) -> Result<()> {
    let sql = "DELETE FROM text_mentions WHERE source = $1 AND part = $2 AND record = $3";
    db.execute(sql, params![source, part, record])?;
    let words: BTreeSet<&str> = texts.into_iter().flat_map(words).collect();
    let row = |word| [Value::Text(source), Value::of(&part), Value::of(&record), Value::Text(word)];
    db.execute_rows(
        "INSERT INTO text_mentions (source, part, record, word) VALUES ($1, $2, $3, $4)",
        words.into_iter().map(row),
    )
}

/// The records whose text has every word of an id.
pub(crate) fn find(db: &mut Db, source: Source, id: &str) -> Result<BTreeSet<Key>> {
    let mut found: Option<BTreeSet<Key>> = None;
    for word in words(id) {
        let sql = "SELECT part, record FROM text_mentions WHERE word = $1 AND source = $2";
        let keys = db.all(sql, params![word, source], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let has_the_others = |key: &Key| found.as_ref().is_none_or(|found| found.contains(key));
        found = Some(keys.into_iter().filter(has_the_others).collect());
    }
    Ok(found.unwrap_or_default())
}

/// An id as it is spelled inside a JSON string, for searching a table that has no index of words.
pub(crate) fn as_in_json(id: &str) -> Result<String> {
    let quoted = serde_json::to_string(id)?;
    Ok(quoted[1..quoted.len() - 1].to_owned())
}
