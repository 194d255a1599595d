//! Stored players: their ids, the keys that ladders know them by, and what they are doing now.

use evenmatch_engine::{Changed, MatchRecord, PlayerRecord, TicketRecord};
use evenmatch_terms::{PlayerId, Time};
use foldhash::HashMap;

use crate::numbers::Sequence;
use crate::sql::{Db, Row, Value, params};
use crate::{Result, Tx, matches, tickets};

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, key, ticket, is_queued, matches, unlisted_matches, dodges, dodged_at,
                    cooldown_until, party, lobby, disputes FROM players ",
            $rest
        )
    };
}

pub(crate) const LOCK: &str = select!("WHERE id = ANY($1) ORDER BY id FOR UPDATE");

/// Players' keys, by id.
pub type Keys = HashMap<PlayerId, u64>;

/// What a player is doing now.
#[derive(Default)]
pub struct Presence {
    /// Their newest ticket, if it is still kept.
    pub ticket: Option<TicketRecord>,
    /// The newest of the matches that they are in and that have not ended.
    pub live_match: Option<MatchRecord>,
    /// When they may queue again, if not now.
    pub cooldown_until: Option<Time>,
}

/// The key of a player whom the store has seen.
pub fn key(db: &mut Db, id: &str) -> Result<Option<u64>> {
    db.one("SELECT key FROM players WHERE id = $1", params![id], |row| row.get(0))
}

/// Those of these ids that stored players have.
pub fn stored_among<'a>(db: &mut Db, ids: impl Iterator<Item = &'a str>) -> Result<Vec<PlayerId>> {
    let sql = "SELECT id FROM players WHERE id = ANY($1)";
    let ids = ids.filter(|id| PlayerId::new(id).is_ok()).map(Value::Text);
    let query = db.ask_keys(sql, params![], ids)?;
    db.collect(query, |row| row.get(0))
}

/// The id behind a key, unless that player has been erased.
pub fn id(db: &mut Db, key: u64) -> Result<Option<PlayerId>> {
    db.one("SELECT id FROM players WHERE key = $1", params![key], |row| row.get(0))
}

/// A player's key, which is made at first sight. Keys count up from 1 and are never used again.
pub fn enrol(tx: &mut Tx<'_>, id: &PlayerId) -> Result<u64> {
    let mut keys = Keys::from_iter(key(tx, id)?.map(|key| (id.clone(), key)));
    add_missing(tx, [id], &mut keys)?;
    Ok(keys[id])
}

/// Stores those of these players who have no key yet, and makes their keys in this order.
pub(crate) fn add_missing<'a>(
    tx: &mut Tx<'_>,
    ids: impl IntoIterator<Item = &'a PlayerId>,
    keys: &mut Keys,
) -> Result<()> {
    let mut new = Vec::new();
    for id in ids {
        if !keys.contains_key(id) {
            keys.insert(id.clone(), 0);
            new.push(id);
        }
    }
    let reserved = tx.reserve(Sequence::Players, new.len())?;
    let mut rows: Vec<(&PlayerId, u64)> = new.into_iter().zip(tx.numbers(reserved)?).collect();
    keys.extend(rows.iter().map(|(id, key)| ((*id).clone(), *key)));
    rows.sort_unstable();
    let sql = "INSERT INTO players (id, key) VALUES ($1, $2)";
    tx.execute_rows(sql, rows.iter().map(|(id, key)| *params![*id, *key]))
}

/// Locks those of these players who are stored, so that none of them queues until the commit.
pub(crate) fn lock<'a>(
    db: &mut Db,
    ids: impl IntoIterator<Item = &'a PlayerId>,
) -> Result<HashMap<PlayerId, (u64, PlayerRecord)>> {
    let query = db.ask_keys(LOCK, params![], ids.into_iter().map(Value::of))?;
    let rows = db.collect(query, read)?;
    Ok(rows.into_iter().map(|(id, key, record)| (id, (key, record))).collect())
}

/// What a player is doing now. One who was never seen is doing nothing.
pub fn presence(db: &mut Db, id: &PlayerId) -> Result<Presence> {
    let Some(player) = find(db, id)? else { return Ok(Presence::default()) };
    let ticket = player.ticket.map(|ticket| tickets::find(db, &ticket)).transpose()?;
    Ok(Presence {
        // After retention, somebody else's ticket may have the same id.
        ticket: ticket.flatten().filter(|ticket| ticket.holds(id)),
        live_match: player.matches.last().map(|id| matches::find(db, id)).transpose()?.flatten(),
        cooldown_until: player.cooldown_until.filter(|until| *until > db.now()),
    })
}

pub(crate) fn find(db: &mut Db, id: &PlayerId) -> Result<Option<PlayerRecord>> {
    db.one(select!("WHERE id = $1"), params![id], |row| read(row).map(|(_, _, record)| record))
}

/// Reads a row of [`LOCK`]: a player's id, key and record.
pub(crate) fn read(row: Row<'_>) -> Result<(PlayerId, u64, PlayerRecord)> {
    let record = PlayerRecord {
        ticket: row.get(2)?,
        is_queued: row.get(3)?,
        matches: row.json::<Option<_>>(4)?.unwrap_or_default(),
        unlisted_matches: row.get(5)?,
        dodges: row.get(6)?,
        dodged_at: row.get(7)?,
        cooldown_until: row.get(8)?,
        party: row.get(9)?,
        lobby: row.get(10)?,
        disputes: row.get(11)?,
    };
    Ok((row.get(0)?, row.get(1)?, record))
}

pub(crate) fn save(
    db: &mut Db,
    players: &[Changed<'_, PlayerId, PlayerRecord>],
    keys: &Keys,
) -> Result<()> {
    let mut rows = Vec::with_capacity(players.len());
    for player in players {
        let matches = Some(&player.value.matches).filter(|matches| !matches.is_empty());
        rows.push((player, matches.map(serde_json::to_string).transpose()?));
    }
    fn columns<'a>(
        (player, matches): &'a (&Changed<'_, PlayerId, PlayerRecord>, Option<String>),
    ) -> [Value<'a>; 11] {
        let record = player.value;
        *params![
            player.key,
            record.ticket,
            record.is_queued,
            *matches,
            record.unlisted_matches,
            record.dodges,
            record.dodged_at,
            record.cooldown_until,
            record.party,
            record.lobby,
            record.disputes
        ]
    }
    db.execute_rows(
        "UPDATE players SET ticket = $2, is_queued = $3, matches = $4, unlisted_matches = $5,
             dodges = $6, dodged_at = $7, cooldown_until = $8, party = $9, lobby = $10,
             disputes = $11 WHERE id = $1",
        rows.iter().filter(|(player, _)| !player.is_new).map(columns),
    )?;
    // If another node has just stored the same player, the unique key has the batch run again.
    db.execute_rows(
        "INSERT INTO players
             (id, ticket, is_queued, matches, unlisted_matches, dodges, dodged_at, cooldown_until,
              party, lobby, disputes, key)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
        rows.iter().filter(|(player, _)| player.is_new).map(|row| {
            let mut values = [Value::of(&keys[&row.0.key]); 12];
            values[..11].copy_from_slice(&columns(row));
            values
        }),
    )
}
