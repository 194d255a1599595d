//! The secret behind player tokens and join tokens, and which player tokens are revoked.
//!
//! Revocations are numbered. A token carries the number of the newest at its issue, and any later
//! one of its player ends it. So no clock decides which came first.

use evenmatch_config::Config;
use evenmatch_terms::{PlayerId, Span, Time};
use foldhash::HashMap;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::sql::{Db, params};
use crate::{Error, Result, Tx, notes};

const REVOCATIONS: &str = "token revocations";
pub(crate) const DIGEST_KEY: &str = "player digest key";
/// A revocation is kept for the longest that a token could ever have been given.
const LONGEST_LIFETIME: &str = "longest token lifetime";

/// What a token that is issued now is made from.
#[derive(Clone, PartialEq, Eq)]
pub struct Signing {
    /// The store's part of the signing key. No copy of the store gets it.
    pub secret: Vec<u8>,
    /// The number of the newest revocation.
    pub revocation: u64,
}

/// The players whose tokens are revoked. It names none of them, since some have been erased.
#[derive(Default)]
pub struct Revoked {
    key: Vec<u8>,
    newest: HashMap<Vec<u8>, u64>,
}

impl Revoked {
    /// Whether it ends a player's token that was issued after the revocation with this number.
    pub fn ends(&self, player: &PlayerId, revocation: u64) -> bool {
        self.newest_of(player).is_some_and(|last| last > revocation)
    }

    /// Whether this session of the console has been logged out of.
    pub fn ends_session(&self, session: &str) -> bool {
        self.newest_of(&session_subject(session)).is_some()
    }

    fn newest_of(&self, subject: &str) -> Option<u64> {
        (!self.newest.is_empty()).then(|| self.newest.get(&digest(&self.key, subject)).copied())?
    }
}

/// Makes a signing secret if there is none. True if it did, as in a new, restored or copied store.
pub fn prepare(tx: &mut Tx<'_>) -> Result<bool> {
    let sql = "INSERT INTO token_secret (id, secret) VALUES (1, $1) ON CONFLICT (id) DO NOTHING";
    let is_new = tx.changed(sql, params![random_key()?])? == 1;
    make_digest_key(tx).map(|()| is_new)
}

/// Replaces the signing secret, which ends every token.
pub fn rotate(tx: &mut Tx<'_>) -> Result<()> {
    tx.execute("UPDATE token_secret SET secret = $1", params![random_key()?])
}

/// What a token that is issued now is made from.
pub fn signing(db: &mut Db) -> Result<Signing> {
    let secret = db.one("SELECT secret FROM token_secret", params![], |row| row.get(0))?;
    let secret = secret.ok_or_else(|| Error::Broken("the signing secret is missing".into()))?;
    Ok(Signing { secret, revocation: db.counter(REVOCATIONS)?.unsigned_abs() })
}

/// Ends every token that a player has been given so far.
pub fn revoke(tx: &mut Tx<'_>, player: &PlayerId) -> Result<()> {
    let lifetime: Span = notes::get(tx, LONGEST_LIFETIME)?.unwrap_or_default();
    let (player, until) = (player_digest(tx, player)?, tx.now() + lifetime);
    add_revocation(tx, &player, until)
}

/// Ends a session of the console, which would otherwise last until `expires`.
pub fn end_session(tx: &mut Tx<'_>, session: &str, expires: Time) -> Result<()> {
    let session = keyed_digest(tx, &session_subject(session))?;
    add_revocation(tx, &session, expires)
}

/// No player's id has a control character.
fn session_subject(session: &str) -> String {
    format!("\0{session}")
}

fn add_revocation(tx: &mut Tx<'_>, subject: &[u8], until: Time) -> Result<()> {
    let (number, confirmed) = (tx.next(REVOCATIONS)?, tx.confirmed_now());
    tx.execute("DELETE FROM revoked_tokens WHERE until < $1", params![confirmed])?;
    tx.execute(
        "INSERT INTO revoked_tokens (player, number, until) VALUES ($1, $2, $3)
         ON CONFLICT (player) DO UPDATE SET number = excluded.number, until = excluded.until",
        params![subject, number, until + Span::from_hours(1)],
    )
}

/// The revocations that may still end a token.
pub fn revoked(db: &mut Db) -> Result<Revoked> {
    let sql = "SELECT player, number FROM revoked_tokens";
    let newest = db.all(sql, params![], |row| Ok((row.get(0)?, row.get(1)?)))?;
    let key = notes::get(db, DIGEST_KEY)?.unwrap_or_default();
    Ok(Revoked { key, newest: newest.into_iter().collect() })
}

/// Takes note of how long a config lets tokens live.
pub(crate) fn adopt(tx: &mut Tx<'_>, config: &Config) -> Result<()> {
    let longest = notes::get(tx, LONGEST_LIFETIME)?.unwrap_or(Span::ZERO);
    let refresh =
        config.login.providers().next().map_or(Span::ZERO, |_| config.login.refresh_lifetime);
    notes::put(tx, LONGEST_LIFETIME, &longest.max(refresh).max(config.server.player_token_lifetime))
}

/// Stands for a player where something must outlive their erasure.
pub(crate) fn player_digest(tx: &mut Tx<'_>, player: &PlayerId) -> Result<Vec<u8>> {
    if let Some(digest) = known_digest(tx, player)? {
        return Ok(digest);
    }
    make_digest_key(tx)?;
    keyed_digest(tx, player)
}

/// A digest that only this store and its copies can work out.
pub fn keyed_digest(db: &mut Db, text: &str) -> Result<Vec<u8>> {
    let key: Option<Vec<u8>> = notes::get(db, DIGEST_KEY)?;
    key.map(|key| digest(&key, text))
        .ok_or_else(|| Error::Broken("the digest key is missing".into()))
}

fn make_digest_key(tx: &mut Tx<'_>) -> Result<()> {
    let sql = "INSERT INTO notes (name, body) VALUES ($1, $2) ON CONFLICT (name) DO NOTHING";
    tx.execute(sql, params![DIGEST_KEY, serde_json::to_string(&random_key()?)?])
}

/// Like [`player_digest`], but `None` if the store has never needed one.
pub(crate) fn known_digest(db: &mut Db, player: &PlayerId) -> Result<Option<Vec<u8>>> {
    Ok(notes::get::<Vec<u8>>(db, DIGEST_KEY)?.map(|key| digest(&key, player)))
}

pub(crate) fn digest(key: &[u8], text: &str) -> Vec<u8> {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.chain_update(text).finalize().into_bytes().to_vec()
}

fn random_key() -> Result<Vec<u8>> {
    let mut key = vec![0; 32];
    getrandom::fill(&mut key).map_err(|error| Error::Broken(format!("no randomness: {error}")))?;
    Ok(key)
}
