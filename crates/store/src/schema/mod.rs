//! The tables, and the migrations that bring an older store up to date.

mod v2_groups;
mod v2_safety;
mod v2_service;

use evenmatch_terms::Fault;

use self::Step::{Code, Sql};
use crate::sql::{Db, Lock, Mode, params};
use crate::{Result, ladders, numbers};

/// One part of a migration.
enum Step {
    Sql(&'static str),
    /// For what must be worked out from stored JSON.
    Code(fn(&mut Db) -> Result<()>),
}

/// One entry for each format version. A released entry never changes: add another.
const MIGRATIONS: &[&[Step]] = &[
    &[
        Sql(include_str!("v1_service.sql")),
        Sql(include_str!("v1_board.sql")),
        Sql(include_str!("v1_webhooks.sql")),
        Sql(include_str!("v1_ladders.sql")),
    ],
    &[
        Sql(include_str!("v2_configs.sql")),
        Sql(include_str!("v2_groups.sql")),
        Code(v2_groups::move_groups),
        Sql(include_str!("v2_logins.sql")),
        Sql(include_str!("v2_service.sql")),
        Sql(include_str!("v2_safety.sql")),
        Sql(include_str!("v2_rooms.sql")),
        Code(v2_service::fill_in),
        Sql(include_str!("v2_ladders.sql")),
        Code(ladders::list_all),
        Code(v2_safety::index_texts),
        Sql(include_str!("v2_console.sql")),
    ],
];

/// Creates or updates the tables, all or nothing.
pub(crate) fn migrate(db: &mut Db) -> Result<()> {
    db.begin(Mode::Write)?;
    define_up_to(db, latest())?;
    numbers::catch_up(db)?;
    db.commit()
}

/// Brings the tables to a format version, in the caller's transaction.
pub(crate) fn define_up_to(db: &mut Db, target: usize) -> Result<()> {
    db.lift_time_limits();
    db.lock("schema", Lock::Exclusive)?;
    db.define("CREATE TABLE IF NOT EXISTS format_versions (version BIGINT PRIMARY KEY)")?;
    let from = version(db)?;
    if (1..target).contains(&from) {
        tracing::info!(
            from,
            to = target,
            "migrating the store: older releases cannot open it afterwards"
        );
    }
    for (done, steps) in MIGRATIONS.iter().enumerate().take(target).skip(from) {
        steps.iter().try_for_each(|step| match step {
            Sql(script) => db.define(script),
            Code(run) => run(db),
        })?;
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
