//! Every version of the config that has been in force.

use evenmatch_config::Config;
use evenmatch_engine::{Event, Rulebook};
use evenmatch_terms::{Name, Time};
use schemars::JsonSchema;
use serde::Serialize;

use crate::sql::{Db, Lock, Row, params};
use crate::{Error, Result, Tx, ladders, leases, queues, tickets, tokens, webhooks};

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
}

impl Version {
    /// The config that it holds.
    pub fn parse(&self) -> Result<Config> {
        let config = Config::parse(&self.source, &format!("config version {}", self.version));
        config.map_err(|error| Error::Broken(error.to_string()))
    }
}

/// Puts a config in force on every node, unless it is the one in force already.
pub fn adopt(tx: &mut Tx<'_>, config: &Config) -> Result<Rulebook> {
    tx.lock("config", Lock::Exclusive)?;
    for (ladder, settings) in &config.ladders {
        ladders::adopt(tx, ladder, settings)?;
    }
    add_version(tx, config)
}

fn add_version(tx: &mut Tx<'_>, config: &Config) -> Result<Rulebook> {
    let newest = list(tx, 1)?.pop();
    let is_new = newest.as_ref().is_none_or(|newest| newest.source != config.text());
    let version = newest.map_or(0, |newest| newest.version) + u64::from(is_new);
    let book = Rulebook::new(config.clone(), version)?;
    webhooks::adopt(tx, config)?;
    tokens::adopt(tx, config)?;
    if is_new {
        let sql = "INSERT INTO configs (version, at, source) VALUES ($1, $2, $3)";
        let now = tx.now();
        tx.execute(sql, params![version, now, config.text()])?;
        tx.emit(Event::ConfigChanged { version })?;
    }
    Ok(book)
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

/// Refuses a config under which a waiting ticket could wait in none of its queues.
///
/// It may read every waiting ticket, so it is made before [`replace`] rather than within a write.
pub fn check_fit(db: &mut Db, old: &Rulebook, config: &Config) -> Result<()> {
    let mut queues = old.config().queues.iter();
    if queues.all(|(name, queue)| config.queues.get(name).is_none_or(|new| new == queue)) {
        return Ok(());
    }
    let (new, mut misfits, mut example) = (Rulebook::new(config.clone(), 0)?, 0, None);
    tickets::each_waiting(db, |ticket| {
        if let (Err(fault), Ok(())) = (ticket.check_any(&new), ticket.check_any(old)) {
            misfits += 1;
            example
                .get_or_insert_with(|| format!("`{}` in `{}` ({fault})", ticket.id, ticket.queue));
        }
    })?;
    example.map_or(Ok(()), |example| {
        Err(Error::Conflict(format!(
            "the new config does not admit {misfits} waiting tickets, such as {example}: drain it first"
        )))
    })
}

/// The config for a node that starts.
///
/// Without a config of its own, a node changes nothing that the store has: it runs the stored
/// config, and `config` only where there is none. With its own, it may not strand the tickets of
/// live nodes. One that starts alone is never refused, since nobody could drain a queue for it.
pub fn on_start(tx: &mut Tx<'_>, config: &Config, is_its_own: bool) -> Result<Rulebook> {
    tx.lock("config", Lock::Exclusive)?;
    match (list(tx, 1)?.pop(), is_its_own) {
        (Some(stored), true) if leases::any_held(tx)? => {
            replace(tx, &Rulebook::new(stored.parse()?, stored.version)?, config)
        }
        (_, true) => adopt(tx, config),
        (Some(stored), false) => add_version(tx, &stored.parse()?),
        (None, false) => {
            // An import may have made a ladder of the same name, with settings of its own.
            for (ladder, settings) in &config.ladders {
                ladders::create(tx, ladder, settings)?;
            }
            add_version(tx, config)
        }
    }
}

/// The version with this number.
pub fn get(db: &mut Db, version: u64) -> Result<Version> {
    db.one("SELECT version, at, source FROM configs WHERE version = $1", params![version], read)?
        .ok_or_else(|| Error::NotFound(format!("there is no config version {version}")))
}

/// Up to `most` versions, newest first.
pub fn list(db: &mut Db, most: usize) -> Result<Vec<Version>> {
    let sql = "SELECT version, at, source FROM configs ORDER BY version DESC LIMIT $1";
    db.all(sql, params![most], read)
}

fn read(row: Row<'_>) -> Result<Version> {
    Ok(Version { version: row.get(0)?, at: row.get(1)?, source: row.get(2)? })
}
