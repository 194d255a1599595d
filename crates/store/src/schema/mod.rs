//! The tables, and the migrations that bring an older store up to date.

use evenmatch_terms::Fault;

use crate::Result;
use crate::sql::{Db, Lock, Mode, params};

/// One entry for each format version. A released entry never changes: add another.
const MIGRATIONS: &[&[&str]] = &[&[
    include_str!("v1_service.sql"),
    include_str!("v1_board.sql"),
    include_str!("v1_webhooks.sql"),
    include_str!("v1_ladders.sql"),
]];

/// Creates or updates the tables, all or nothing.
pub(crate) fn migrate(db: &mut Db) -> Result<()> {
    db.begin(Mode::Write)?;
    define_up_to(db, latest())?;
    db.commit()
}

/// Brings the tables to a format version, in the caller's transaction.
pub(crate) fn define_up_to(db: &mut Db, target: usize) -> Result<()> {
    db.lift_time_limits();
    db.lock("schema", Lock::Exclusive)?;
    db.define("CREATE TABLE IF NOT EXISTS format_versions (version BIGINT PRIMARY KEY)")?;
    for (done, scripts) in MIGRATIONS.iter().enumerate().take(target).skip(version(db)?) {
        scripts.iter().try_for_each(|script| db.define(script))?;
        db.execute("INSERT INTO format_versions (version) VALUES ($1)", params![done + 1])?;
    }
    Ok(())
}

/// The store's format version, unless it is from a later release.
pub(crate) fn version(db: &mut Db) -> Result<usize> {
    let sql = "SELECT COALESCE(MAX(version), 0) FROM format_versions";
    let version = db.one(sql, params![], |row| row.get(0))?.unwrap_or(0);
    if version > MIGRATIONS.len() {
        let cause = format!("the store has format {version}, and this release knows {}", latest());
        return Err(Fault::new(cause).help("use the release that wrote it, or a later one").into());
    }
    Ok(version)
}

pub(crate) fn latest() -> usize {
    MIGRATIONS.len()
}
