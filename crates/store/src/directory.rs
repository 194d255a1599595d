//! Players' display names, and finding a player by any part of an id or a name.
//!
//! The index has a row for each suffix, cut to a few characters, so any part of a name is the start
//! of some rows. A job adds new players to it, which keeps that cost out of their first ticket.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_terms::{Fault, Name, PlayerId};
use schemars::JsonSchema;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::sql::{Db, Row, Value, params};
use crate::{Result, Tx, players};

/// The most characters in a display name.
pub const LONGEST_NAME: usize = 64;
/// The most characters in a search, which is as many as an id has.
pub const LONGEST_SEARCH: usize = 128;

/// Eight digits already tell a hundred million players apart.
const FRAGMENT_CHARS: usize = 8;
/// The most rows that a search reads for one fragment.
const MOST_CANDIDATES: usize = 200;
/// The most players that a search reads of those whom the index has yet to take in.
const MOST_UNINDEXED: usize = 2000;

/// A player, and what they are called.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct NamedPlayer {
    /// Their id.
    pub id: PlayerId,
    /// Their display name, if they have one.
    pub display_name: Option<Name>,
}

/// What a search found.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "FoundPlayers")]
pub struct Found {
    /// The players: whole matches first, and then those that start with the text.
    pub players: Vec<NamedPlayer>,
    /// Whether more may match. A longer text narrows them down.
    pub has_more: bool,
    /// Whether many players are not indexed yet, as after an import. A whole id still finds them.
    pub is_indexing: bool,
}

impl NamedPlayer {
    fn read(row: Row<'_>) -> Result<Self> {
        Ok(Self { id: row.get(0)?, display_name: row.get(1)? })
    }

    fn folded(&self) -> impl Iterator<Item = String> {
        [Some(self.id.as_str()), self.display_name.as_deref()].into_iter().flatten().map(fold)
    }

    fn fragments(&self) -> BTreeSet<String> {
        self.folded().flat_map(|text| fragments(&text)).collect()
    }

    /// 0 for a whole match, 1 for one at the start, and 2 for any other.
    fn distance(&self, wanted: &str) -> Option<u8> {
        let distance =
            |text: String| text.find(wanted).map(|at| u8::from(text != wanted) + u8::from(at > 0));
        self.folded().filter_map(distance).min()
    }
}

/// Up to `most` players whose id or display name holds this text, in any case.
pub fn search(db: &mut Db, text: &str, most: usize) -> Result<Found> {
    if text.chars().count() > LONGEST_SEARCH || text.contains(char::is_control) {
        let cause = format!("at most {LONGEST_SEARCH} characters, and no control characters");
        return Err(Fault::at("search", cause).into());
    }
    let wanted = fold(text.trim());
    let sql = "SELECT id, display_name FROM players WHERE is_searchable = 0
               ORDER BY key DESC LIMIT $1";
    let mut players = db.all(sql, params![MOST_UNINDEXED], NamedPlayer::read)?;
    let is_indexing = players.len() == MOST_UNINDEXED;
    let keys = candidates(db, &wanted)?;
    let sql = "SELECT id, display_name FROM players WHERE key = ANY($1)";
    let query = db.ask_keys(sql, params![], keys.iter().map(Value::of))?;
    players.extend(db.collect(query, NamedPlayer::read)?);
    players.extend(find(db, text.trim())?);

    let ranked = |player: NamedPlayer| {
        let distance = player.distance(&wanted).filter(|_| !wanted.is_empty())?;
        Some(((distance, player.id.clone()), player))
    };
    let found: BTreeMap<_, _> = players.into_iter().filter_map(ranked).collect();
    let has_more = found.len() > most || keys.len() == MOST_CANDIDATES;
    Ok(Found { players: found.into_values().take(most).collect(), has_more, is_indexing })
}

/// The keys of the players who have one fragment of the text: the last that is rare, if any is.
/// Ids tend to differ at their ends.
fn candidates(db: &mut Db, wanted: &str) -> Result<Vec<u64>> {
    const SQL: &str = "SELECT player FROM name_fragments WHERE fragment >= $1 AND fragment < $2
                       ORDER BY fragment, player LIMIT $3";
    let all = fragments(wanted);
    let last_whole = all.len().saturating_sub(FRAGMENT_CHARS);
    let mut keys = Vec::new();
    for (start, fragment) in all.iter().enumerate().take(last_whole + 1).rev() {
        if start == 0 || (last_whole - start).is_multiple_of(FRAGMENT_CHARS / 2) {
            let end = format!("{fragment}{}", char::MAX);
            keys = db.all(SQL, params![fragment, end, MOST_CANDIDATES], |row| row.get(0))?;
            if keys.len() < MOST_CANDIDATES {
                break;
            }
        }
    }
    Ok(keys)
}

/// The stored player with exactly this id.
pub fn find(db: &mut Db, id: &str) -> Result<Option<NamedPlayer>> {
    db.one("SELECT id, display_name FROM players WHERE id = $1", params![id], NamedPlayer::read)
}

/// The display names of those of these players who have one.
pub fn names<'a>(
    db: &mut Db,
    ids: impl IntoIterator<Item = &'a PlayerId>,
) -> Result<BTreeMap<PlayerId, Name>> {
    let sql =
        "SELECT id, display_name FROM players WHERE id = ANY($1) AND display_name IS NOT NULL";
    let query = db.ask_keys(sql, params![], ids.into_iter().map(Value::of))?;
    Ok(db.collect(query, |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect())
}

/// Gives a player a display name, or takes it away. Names need not be unique.
pub fn set_name(tx: &mut Tx<'_>, id: &PlayerId, name: Option<&Name>) -> Result<()> {
    if name.is_some_and(|name| name.chars().count() > LONGEST_NAME) {
        return Err(Fault::at("display_name", format!("at most {LONGEST_NAME} characters")).into());
    }
    let key = match (players::lock(tx, [id])?.remove(id), name) {
        (Some((key, _)), _) => key,
        (None, Some(_)) => players::enrol(tx, id)?,
        (None, None) => return Ok(()),
    };
    unindex(tx, id, key)?;
    let sql = "UPDATE players SET display_name = $2, is_searchable = 0 WHERE id = $1";
    tx.execute(sql, params![id, name])
}

/// Up to `most` players whom the index has yet to take in, oldest first.
pub fn unindexed(db: &mut Db, most: usize) -> Result<Vec<PlayerId>> {
    let sql = "SELECT id FROM players WHERE is_searchable = 0 ORDER BY key LIMIT $1";
    db.all(sql, params![most], |row| row.get(0))
}

/// Takes these players into the index.
pub fn index(tx: &mut Tx<'_>, ids: &[PlayerId]) -> Result<()> {
    // With `is_searchable = 0` here, PostgreSQL would go through every player who waits.
    let sql = "SELECT id, display_name, key FROM players WHERE id = ANY($1) ORDER BY id FOR UPDATE";
    let query = tx.ask_keys(sql, params![], ids.iter().map(Value::of))?;
    let players: Vec<(NamedPlayer, u64)> =
        tx.collect(query, |row| Ok((NamedPlayer::read(row)?, row.get(2)?)))?;
    let mut rows = BTreeSet::new();
    for (player, key) in &players {
        rows.extend(player.fragments().into_iter().map(|fragment| (fragment, *key)));
    }
    tx.execute_rows(
        "INSERT INTO name_fragments (fragment, player) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        rows.iter().map(|(fragment, key)| *params![*fragment, *key]),
    )?;
    let sql = "UPDATE players SET is_searchable = 1 WHERE id = ANY($1)";
    tx.execute_keys(sql, params![], players.iter().map(|(player, _)| Value::of(&player.id)))
}

/// Takes a player whose row is locked out of the index.
pub(crate) fn unindex(db: &mut Db, id: &PlayerId, key: u64) -> Result<()> {
    let fragments = find(db, id)?.map(|player| player.fragments()).unwrap_or_default();
    let sql = "DELETE FROM name_fragments WHERE player = $1 AND fragment = ANY($2)";
    db.execute_keys(sql, params![key], fragments.iter().map(Value::of))
}

/// A text without its case, and without the differences between ways to encode one letter.
fn fold(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

/// The start of each suffix, in order.
fn fragments(text: &str) -> Vec<String> {
    text.char_indices().map(|(at, _)| text[at..].chars().take(FRAGMENT_CHARS).collect()).collect()
}
