//! Between players' ids and the keys that journals know them by, many at a time.

use std::collections::BTreeSet;

use evenmatch_ladder::JournalEntry;
use evenmatch_terms::{MatchResult, Name, PlayerId};
use foldhash::HashMap;

pub(super) use crate::players::Keys;
use crate::sql::{Db, Value};
use crate::{Error, Result, Tx, players};

/// The id that stands for a key inside a journal.
pub(super) fn alias(key: u64) -> PlayerId {
    PlayerId::numbered("", key)
}

pub(super) fn key_of(alias: &PlayerId) -> Result<u64> {
    alias.parse().map_err(|_| Error::Broken(format!("`{alias}` is not a player's key")))
}

/// The key of a player who must be known.
pub(super) fn known(db: &mut Db, id: &PlayerId) -> Result<u64> {
    players::key(db, id)?.ok_or_else(|| Error::NotFound(format!("there is no player `{id}`")))
}

/// The keys of those of these players whom the store has seen.
pub(super) fn find<'a>(db: &mut Db, ids: impl IntoIterator<Item = &'a PlayerId>) -> Result<Keys> {
    let ids: Vec<Value> = ids.into_iter().map(Value::of).collect();
    let mut keys = Keys::default();
    db.each_in("SELECT id, key FROM players WHERE id", &[], &ids, |row| {
        keys.insert(row.get(0)?, row.get(1)?);
        Ok(())
    })?;
    Ok(keys)
}

/// The keys of these players, made in this order for those who have none.
pub(super) fn find_or_add(tx: &mut Tx<'_>, ids: &[&PlayerId]) -> Result<Keys> {
    let mut keys = find(tx, ids.iter().copied())?;
    players::add_missing(tx, ids.iter().copied(), &mut keys)?;
    Ok(keys)
}

/// The ids behind these keys, but for erased players.
pub(super) fn ids(db: &mut Db, keys: &[u64]) -> Result<HashMap<u64, PlayerId>> {
    let keys: Vec<Value> = keys.iter().map(Value::of).collect();
    let mut ids = HashMap::default();
    db.each_in("SELECT key, id FROM players WHERE key", &[], &keys, |row| {
        ids.insert(row.get(0)?, row.get(1)?);
        Ok(())
    })?;
    Ok(ids)
}

/// The players of a result who are not bots.
pub(super) fn people(result: &MatchResult) -> impl Iterator<Item = &PlayerId> {
    result.players().filter(|seat| seat.fixed_rating.is_none()).map(|seat| &seat.id)
}

/// A result as a journal holds it. Labels of teams, parties and bots may name people, so they go.
/// A player without a key gets 0, which is nobody's.
pub(super) fn anonymous(result: &MatchResult, keys: &Keys) -> MatchResult {
    let mut result = result.clone();
    let mut bots = 0;
    for team in &mut result.teams {
        team.name = None;
        let parties: Vec<Option<Name>> =
            team.players.iter().map(|seat| seat.party.clone()).collect();
        for seat in &mut team.players {
            let first = parties.iter().position(|party| party.is_some() && *party == seat.party);
            seat.party = first.map(|first| Name::numbered("party", first as u64 + 1));
            bots += u64::from(seat.fixed_rating.is_some());
            seat.id = match seat.fixed_rating {
                Some(_) => PlayerId::numbered("bot", bots),
                None => alias(keys.get(&seat.id).copied().unwrap_or(0)),
            };
        }
    }
    result
}

/// The keys of everyone in these results, each once.
pub(super) fn in_results<'a>(
    results: impl IntoIterator<Item = &'a MatchResult>,
) -> Result<Vec<u64>> {
    let keys = results.into_iter().flat_map(people).map(key_of);
    Ok(keys.collect::<Result<BTreeSet<u64>>>()?.into_iter().collect())
}

/// The keys of the players whom an entry names.
pub(super) fn in_entry(entry: &JournalEntry) -> Result<Vec<u64>> {
    entry.act.players().into_iter().map(key_of).collect()
}
