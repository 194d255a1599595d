//! Every version of the config that has been in force.

use evenmatch_config::Config;
use evenmatch_engine::{Event, Rulebook};
use evenmatch_terms::{Name, Time};
use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::sql::{Db, Lock, Row, params};
use crate::{Error, Page, Result, Tx, ladders, leases, notes, queues, tickets, tokens, webhooks};

/// The digest of the config file that was last put in force.
const LAST_FILE: &str = "config file";

/// One version of the config.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "ConfigVersion")]
pub struct Version {
    /// Its number, from 1. Every match names the version that formed it.
    pub version: u64,
    /// When it came into force.
    pub at: Time,
    /// Its TOML.
    pub source: String,
    /// The key that put it in force. Null if it came from the config file.
    pub author: Option<Name>,
}

impl Version {
    /// The config that it holds.
    pub fn parse(&self) -> Result<Config> {
        let config = Config::parse(&self.source, &format!("config version {}", self.version));
        config.map_err(|error| Error::Broken(error.to_string()))
    }
}

/// Puts the config file in force on every node, unless it is the one in force already.
pub fn adopt(tx: &mut Tx<'_>, config: &Config) -> Result<Rulebook> {
    tx.lock("config", Lock::Exclusive)?;
    put_in_force(tx, config, None)
}

/// Puts an admin's config in force, unless another has come since the version that it was made from.
pub fn change(tx: &mut Tx<'_>, config: &Config, base: u64, author: &Name) -> Result<Rulebook> {
    tx.lock("config", Lock::Exclusive)?;
    let version = newest(tx)?.version;
    if version != base {
        return Err(Error::Conflict(format!("the config is now at version {version}, not {base}")));
    }
    put_in_force(tx, config, Some(author))
}

fn put_in_force(tx: &mut Tx<'_>, config: &Config, author: Option<&Name>) -> Result<Rulebook> {
    for (ladder, settings) in &config.ladders {
        ladders::adopt(tx, ladder, settings)?;
    }
    if author.is_none() {
        notes::put(tx, LAST_FILE, &digest(config))?;
    }
    add_version(tx, config, author)
}

fn add_version(tx: &mut Tx<'_>, config: &Config, author: Option<&Name>) -> Result<Rulebook> {
    let newest = list(tx, 1)?.pop();
    let is_new = newest.as_ref().is_none_or(|newest| newest.source != config.text());
    let version = newest.as_ref().map_or(0, |newest| newest.version) + u64::from(is_new);
    let book = Rulebook::new(config.clone(), version)?;
    webhooks::adopt(tx, config)?;
    tokens::adopt(tx, config)?;
    if is_new {
        let sql = "INSERT INTO configs (version, at, source, author) VALUES ($1, $2, $3, $4)";
        let (now, author) = (tx.now(), author.cloned());
        tx.execute(sql, params![version, now, config.text(), author])?;
        tx.emit(Event::ConfigChanged { version })?;
        let old = newest.and_then(|newest| newest.parse().ok());
        if old.is_none_or(|old| old.changes_a_queue(config)) {
            tickets::mark_all_for_rerating(tx)?;
        }
    }
    Ok(book)
}

fn digest(config: &Config) -> Vec<u8> {
    Sha256::digest(config.text()).to_vec()
}

/// Like [`adopt`], but refuses a config that drops a queue in which tickets wait.
pub fn replace(tx: &mut Tx<'_>, old: &Rulebook, config: &Config) -> Result<Rulebook> {
    let is_dropped = |queue: &&Name| !config.queues.contains_key(*queue);
    for queue in old.config().queues.keys().filter(is_dropped) {
        let waiting = queues::waiting(tx, queue)?;
        if waiting > 0 {
            return Err(Error::Conflict(format!(
                "the new config drops the queue `{queue}`, where {waiting} tickets wait: drain it first"
            )));
        }
    }
    adopt(tx, config)
}

/// How many waiting tickets could wait in none of their queues under a new config, and would end.
pub fn count_misfits(db: &mut Db, old: &Config, new: &Config) -> Result<u64> {
    let mut misfits = 0;
    if old.changes_a_queue(new) {
        let new = Rulebook::new(new.clone(), 0)?;
        tickets::each_waiting(db, |ticket| misfits += u64::from(ticket.check_any(&new).is_err()))?;
    }
    Ok(misfits)
}

/// The config for a node that starts.
///
/// Without a config of its own, a node changes nothing that the store has: it runs the stored
/// config, and `config` only where there is none. So it does with a file that has not changed since
/// it was last put in force. With a new file, it may not strand the tickets of
/// live nodes. One that starts alone is never refused, since nobody could drain a queue for it.
pub fn on_start(tx: &mut Tx<'_>, config: &Config, is_its_own: bool) -> Result<Rulebook> {
    tx.lock("config", Lock::Exclusive)?;
    let is_a_new_file = is_its_own && notes::get(tx, LAST_FILE)? != Some(digest(config));
    match (list(tx, 1)?.pop(), is_a_new_file) {
        (Some(stored), true) if leases::any_held(tx)? => {
            replace(tx, &Rulebook::new(stored.parse()?, stored.version)?, config)
        }
        (_, true) => adopt(tx, config),
        (Some(stored), false) => add_version(tx, &stored.parse()?, None),
        (None, false) => {
            // An import may have made a ladder of the same name, with settings of its own.
            for (ladder, settings) in &config.ladders {
                ladders::create(tx, ladder, settings)?;
            }
            add_version(tx, config, None)
        }
    }
}

/// The version with this number.
pub fn get(db: &mut Db, version: u64) -> Result<Version> {
    db.one(
        "SELECT version, at, source, author FROM configs WHERE version = $1",
        params![version],
        read,
    )?
    .ok_or_else(|| Error::NotFound(format!("there is no config version {version}")))
}

/// When a version came into force, and when the next one did.
pub fn period_of(db: &mut Db, version: u64) -> Result<(Time, Option<Time>)> {
    let began = get(db, version)?.at;
    let sql = "SELECT at FROM configs WHERE version = $1";
    Ok((began, db.one(sql, params![version + 1], |row| row.get(0))?))
}

/// The version in force.
pub fn newest(db: &mut Db) -> Result<Version> {
    list(db, 1)?.pop().ok_or_else(|| Error::NotFound("the store has no config yet".into()))
}

/// Up to `most` versions, newest first.
pub fn list(db: &mut Db, most: usize) -> Result<Vec<Version>> {
    let sql = "SELECT version, at, source, author FROM configs ORDER BY version DESC LIMIT $1";
    db.all(sql, params![most], read)
}

/// A page of up to `most` versions from under `before`, newest first.
pub fn page(db: &mut Db, before: Option<u64>, most: usize) -> Result<Page<Version>> {
    let sql = "SELECT version, at, source, author FROM configs WHERE version < $1
               ORDER BY version DESC LIMIT $2";
    db.page(sql, params![before.unwrap_or(u64::MAX), most + 1], most, read)
}

fn read(row: Row<'_>) -> Result<Version> {
    Ok(Version { version: row.get(0)?, at: row.get(1)?, source: row.get(2)?, author: row.get(3)? })
}
