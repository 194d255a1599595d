//! API keys. Only a digest of each secret is kept.

use evenmatch_terms::{Name, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sql::{Db, Lock, params};
use crate::{Error, Result, Tx};

const LOCK: &str = "keys";
const MAX_KEYS: usize = 1000;

/// What a key may do. Each scope includes those before it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "KeyScope")]
pub enum Scope {
    /// It reads everything, and changes nothing.
    ReadOnly,
    /// It runs the game: tickets, matches, results and player tokens.
    Backend,
    /// It also moderates, corrects, erases, and manages keys, queues and the config.
    Admin,
}

/// An API key, without its secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ApiKey")]
pub struct Key {
    /// Its id, which is no secret.
    pub id: Name,
    /// What it is for.
    pub name: Name,
    /// What it may do.
    pub scope: Scope,
    /// When it was made.
    pub created_at: Time,
    /// When it stops working, once it has been rotated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Time>,
}

/// Adds a key.
pub fn create(tx: &mut Tx<'_>, name: &Name, scope: Scope, digest: &[u8]) -> Result<Key> {
    tx.lock(LOCK, Lock::Exclusive)?;
    let now = tx.now();
    let (expired, live): (Vec<_>, Vec<_>) =
        all(tx)?.into_iter().partition(|(key, _)| key.expires_at.is_some_and(|at| at <= now));
    if live.len() >= MAX_KEYS {
        return Err(Error::Conflict(format!("there are {MAX_KEYS} keys: revoke one first")));
    }
    expired.iter().try_for_each(|(key, _)| revoke(tx, &key.id))?;
    let id = Name::numbered("key-", tx.next("keys")?);
    let key = Key { id, name: name.clone(), scope, created_at: now, expires_at: None };
    let sql = "INSERT INTO api_keys (id, digest, body) VALUES ($1, $2, $3)";
    tx.execute(sql, params![key.id, digest, serde_json::to_string(&key)?]).map(|()| key)
}

/// Adds a key like this one. The old one works on for `grace`, while callers change over.
pub fn rotate(tx: &mut Tx<'_>, id: &Name, grace: Span, digest: &[u8]) -> Result<Key> {
    tx.lock(LOCK, Lock::Exclusive)?;
    let found =
        tx.one("SELECT body FROM api_keys WHERE id = $1", params![id], |row| row.json(0))?;
    let mut old: Key = found.ok_or_else(|| no_such_key(id))?;
    let end_of_grace = tx.now() + grace;
    old.expires_at = Some(old.expires_at.map_or(end_of_grace, |at| at.min(end_of_grace)));
    let sql = "UPDATE api_keys SET body = $2 WHERE id = $1";
    tx.execute(sql, params![id, serde_json::to_string(&old)?])?;
    create(tx, &old.name, old.scope, digest)
}

/// Removes a key.
pub fn revoke(tx: &mut Tx<'_>, id: &Name) -> Result<()> {
    match tx.changed("DELETE FROM api_keys WHERE id = $1", params![id])? {
        0 => Err(no_such_key(id)),
        _ => Ok(()),
    }
}

/// Every key, with its digest.
pub fn all(db: &mut Db) -> Result<Vec<(Key, Vec<u8>)>> {
    let sql = "SELECT body, digest FROM api_keys ORDER BY length(id), id";
    db.all(sql, params![], |row| Ok((row.json(0)?, row.get(1)?)))
}

fn no_such_key(id: &Name) -> Error {
    Error::NotFound(format!("there is no key `{id}`"))
}
