//! Private groups and their records. Whoever holds a group's key may use it, and only a digest of
//! the key is kept.

use evenmatch_ladder::{GroupAction, GroupRecord};
use evenmatch_terms::{MatchId, Name};
use sha2::{Digest, Sha256};

use crate::sql::{Db, Lock, params};
use crate::{Error, Result, Tx};

const MAX_GROUPS: i64 = 100_000;
/// Every read rates all of a group's games, so they are bounded: 10,000 games of five a side.
const MAX_SEATS: u64 = 100_000;
/// In format 1, all hosts who gave no name shared this group. Each of them may take a copy.
const SHARED_NAME: &str = "custom-games";

/// A group, whole.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CustomGroup {
    /// What its host calls it. Other groups may have the same name.
    pub name: Option<Name>,
    /// Oldest first.
    pub records: Vec<GroupRecord>,
}

struct GroupRow {
    number: u64,
    name: Option<Name>,
    records: u64,
}

/// Makes a group that this key opens. It takes over the group that format 1 had under the same
/// name, if nobody has yet.
pub fn create(tx: &mut Tx<'_>, key: &str, name: Option<&Name>) -> Result<()> {
    // The counter's lock also keeps two hosts from taking over one group.
    let groups = tx.add("custom groups", 0)?;
    let sql = "SELECT number, records FROM custom_groups WHERE digest IS NULL AND name = $1";
    let old: Option<(u64, u64)> = match name {
        Some(name) => tx.one(sql, params![name], |row| Ok((row.get(0)?, row.get(1)?)))?,
        None => None,
    };
    let digest = digest(key);
    if let Some((number, _)) = old.filter(|_| name.is_some_and(|name| name.as_str() != SHARED_NAME))
    {
        let sql = "UPDATE custom_groups SET digest = $2 WHERE number = $1";
        return tx.execute(sql, params![number, digest]);
    }
    if groups >= MAX_GROUPS {
        return Err(Error::Conflict(format!("a store holds at most {MAX_GROUPS} groups")));
    }
    tx.add("custom groups", 1)?;
    let (number, records) = (tx.next("custom groups made")?, old.map_or(0, |(_, records)| records));
    let sql = "INSERT INTO custom_groups (number, digest, name, records) VALUES ($1, $2, $3, $4)";
    tx.execute(sql, params![number, digest, name, records])?;
    let Some((shared, _)) = old else { return Ok(()) };
    let mut copies = (1..).zip(self::records(tx, shared)?);
    copies.try_for_each(|(place, record)| insert(tx, number, place, &record))
}

/// The group that this key opens.
pub fn load(db: &mut Db, key: &str) -> Result<CustomGroup> {
    let GroupRow { number, name, .. } = find(db, key)?;
    Ok(CustomGroup { name, records: records(db, number)? })
}

/// Adds a record, and says whether it was new. The same id again changes nothing.
pub fn add(tx: &mut Tx<'_>, key: &str, id: &MatchId, action: &GroupAction) -> Result<bool> {
    let group = lock(tx, key)?;
    let sql = "SELECT body FROM custom_records WHERE group_number = $1 AND id = $2";
    let earlier: Option<GroupRecord> = tx.one(sql, params![group.number, id], |row| row.json(0))?;
    match (earlier.map(|record| record.action), action) {
        (None, _) => {}
        (Some(GroupAction::Game(old)), GroupAction::Game(new)) if old.result == new.result => {
            return Ok(false);
        }
        _ => return Err(Error::Conflict(format!("the group has another record `{id}`"))),
    }
    let sql = "SELECT CAST(COALESCE(SUM(seats), 0) AS BIGINT) FROM custom_records
               WHERE group_number = $1";
    let taken: u64 = tx.one(sql, params![group.number], |row| row.get(0))?.unwrap_or(0);
    if taken + seats(action) > MAX_SEATS {
        let cause = format!("a group's games have at most {MAX_SEATS} seats in all: start another");
        return Err(Error::Conflict(cause));
    }
    let record = GroupRecord { id: id.clone(), at: tx.now(), action: action.clone() };
    insert(tx, group.number, group.records + 1, &record)?;
    let sql = "UPDATE custom_groups SET records = records + 1 WHERE number = $1";
    tx.execute(sql, params![group.number]).map(|()| true)
}

/// Takes a record out, if the group has it.
pub fn undo(tx: &mut Tx<'_>, key: &str, id: &MatchId) -> Result<()> {
    let group = lock(tx, key)?;
    let sql = "DELETE FROM custom_records WHERE group_number = $1 AND id = $2";
    tx.execute(sql, params![group.number, id])
}

/// Deletes a group with all its records.
pub fn delete(tx: &mut Tx<'_>, key: &str) -> Result<()> {
    let group = lock(tx, key)?;
    tx.execute("DELETE FROM custom_records WHERE group_number = $1", params![group.number])?;
    tx.execute("DELETE FROM custom_groups WHERE number = $1", params![group.number])?;
    tx.add("custom groups", -1).map(drop)
}

pub(crate) fn insert(db: &mut Db, group: u64, number: u64, record: &GroupRecord) -> Result<()> {
    db.execute(
        "INSERT INTO custom_records (group_number, number, id, seats, body)
         VALUES ($1, $2, $3, $4, $5)",
        params![group, number, record.id, seats(&record.action), serde_json::to_string(record)?],
    )
}

fn records(db: &mut Db, group: u64) -> Result<Vec<GroupRecord>> {
    let sql = "SELECT body FROM custom_records WHERE group_number = $1 ORDER BY number";
    db.all(sql, params![group], |row| row.json(0))
}

fn lock(tx: &mut Tx<'_>, key: &str) -> Result<GroupRow> {
    let number = find(tx, key)?.number;
    tx.lock(&format!("custom group {number}"), Lock::Exclusive)?;
    find(tx, key)
}

fn find(db: &mut Db, key: &str) -> Result<GroupRow> {
    let sql = "SELECT number, name, records FROM custom_groups WHERE digest = $1";
    let group = db.one(sql, params![digest(key)], |row| {
        Ok(GroupRow { number: row.get(0)?, name: row.get(1)?, records: row.get(2)? })
    })?;
    group.ok_or_else(|| Error::NotFound("no group has this key".into()))
}

fn seats(action: &GroupAction) -> u64 {
    match action {
        GroupAction::Game(game) => game.result.players().count() as u64,
        GroupAction::Reset(_) => 1,
    }
}

fn digest(key: &str) -> Vec<u8> {
    Sha256::digest(key).to_vec()
}
