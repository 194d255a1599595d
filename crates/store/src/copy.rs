//! Copying a whole store: backup, restore, and the move from SQLite to PostgreSQL.
//!
//! One read transaction gives a snapshot of the source, and one write transaction fills the target,
//! in batches. The target gets the source's format, and is migrated when it is first opened. So a
//! backup is itself a SQLite store.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};

use evenmatch_terms::Fault;
use serde::Serialize;

use crate::claim::Claim;
use crate::sql::{Buffer, Db, Lock, Mode, params};
use crate::{Error, Location, Result, leases, schema};

/// The target records its own format, no node holds a job in it, and it signs its own tokens.
const NOT_COPIED: [&str; 3] = ["format_versions", "leases", "token_secret"];
/// Rows are written once this much has been read.
const BATCH_BYTES: usize = 1 << 20;

/// What was copied.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Copied {
    /// The rows of all tables.
    pub rows: u64,
    /// The rows of each table.
    pub tables: BTreeMap<String, u64>,
}

/// Copies a store as it is at one moment, while others may go on writing to it.
///
/// The target must not exist, and appears whole or not at all. `on_row` is called for each row.
/// Call it outside any async runtime.
pub fn snapshot(from: &Location, to: &Location, on_row: &mut dyn FnMut()) -> Result<Copied> {
    let mut source = OpenStore::open(from)?;
    match to {
        Location::Sqlite(path) => into_file(&mut source, path, on_row),
        Location::Postgres(_) => {
            let mut target = Db::connect(to, Mode::Write).map_err(about(to))?;
            source.fill(&mut target, to, on_row)
        }
    }
}

/// Like [`snapshot`], but refuses a source that is being served, whose later writes would be left
/// behind.
pub fn at_rest(from: &Location, to: &Location, on_row: &mut dyn FnMut()) -> Result<Copied> {
    expect_file(from)?;
    let (_claim, is_served) = match from {
        Location::Sqlite(path) => {
            let claim = Claim::take(path).map_err(|error| refusal(from, error))?;
            let is_taken = claim.is_none();
            (claim, is_taken)
        }
        Location::Postgres(_) => (None, leases::any_held(&mut OpenStore::open(from)?.db)?),
    };
    if is_served {
        let fault = Fault::new(format!("{from}: a running service would write after the copy"));
        return Err(fault.help("stop it first, or take a backup instead").into());
    }
    snapshot(from, to, on_row)
}

/// Runs `work` on a store as it is at one moment, without claiming or changing it. An older
/// release's store is read through a migrated copy, since that release may still be serving it.
pub fn peek<T>(location: &Location, work: impl FnOnce(&mut Db) -> Result<T>) -> Result<T> {
    let mut store = OpenStore::open(location)?;
    if store.format == schema::latest() {
        return work(&mut store.db);
    }
    let folder = tempfile::tempdir().map_err(|error| refusal(&"the temporary folder", error))?;
    let path = folder.path().join("migrated.db");
    into_file(&mut store, &path, &mut || ())?;
    let copy = Location::Sqlite(path);
    schema::migrate(&mut Db::connect(&copy, Mode::Write)?)?;
    work(&mut OpenStore::open(&copy)?.db)
}

/// A store, held at one moment.
struct OpenStore<'a> {
    db: Db,
    location: &'a Location,
    format: usize,
}

impl<'a> OpenStore<'a> {
    fn open(location: &'a Location) -> Result<Self> {
        expect_file(location)?;
        let mut db = Db::connect(location, Mode::Snapshot).map_err(about(location))?;
        db.begin(Mode::Snapshot).map_err(about(location))?;
        if !is_store(&tables(&mut db).map_err(about(location))?) {
            return Err(refusal(location, "there is no evenmatch store in it"));
        }
        let format = schema::version(&mut db).map_err(about(location))?;
        Ok(Self { db, location, format })
    }

    fn fill(&mut self, target: &mut Db, to: &Location, on_row: &mut dyn FnMut()) -> Result<Copied> {
        target.begin(Mode::Write).map_err(about(to))?;
        target.lift_time_limits();
        target.lock("schema", Lock::Exclusive)?;
        // A PostgreSQL schema may hold the tables of other programs, on either side.
        let foreign = tables(target).map_err(about(to))?;
        if is_store(&foreign) {
            return Err(refusal(to, "it already holds a store, and nothing is ever overwritten"));
        }
        schema::define_up_to(target, self.format).map_err(about(to))?;
        let mut copied = Copied::default();
        for (table, columns) in tables(target).map_err(about(to))? {
            if !foreign.contains_key(&table) && !NOT_COPIED.contains(&table.as_str()) {
                let rows = self.copy_table(target, to, &table, &columns, on_row)?;
                copied.rows += rows;
                copied.tables.insert(table, rows);
            }
        }
        target.commit().map_err(about(to))?;
        Ok(copied)
    }

    /// The names are those of this release's own schema, never the source's, so they are safe in SQL.
    fn copy_table(
        &mut self,
        target: &mut Db,
        to: &Location,
        table: &str,
        columns: &[String],
        on_row: &mut dyn FnMut(),
    ) -> Result<u64> {
        let select = format!("SELECT {} FROM {table}", columns.join(", "));
        let (mut rows, mut batch, mut at_fault) = (0, Buffer::default(), self.location);
        let outcome = self.db.each(&select, params![], |row| {
            rows += 1;
            on_row();
            batch.push(row.0);
            if batch.size_in_bytes() < BATCH_BYTES {
                return Ok(());
            }
            let full = std::mem::take(&mut batch);
            target.insert_values(table, columns, &full.values()).inspect_err(|_| at_fault = to)
        });
        outcome.map_err(about(at_fault))?;
        target.insert_values(table, columns, &batch.values()).map_err(about(to))?;
        Ok(rows)
    }
}

/// Fills a file beside `path` that only its owner can read, and gives it its name once it is whole.
fn into_file(source: &mut OpenStore<'_>, path: &Path, on_row: &mut dyn FnMut()) -> Result<Copied> {
    let to = &Location::Sqlite(path.into());
    // SQLite would replay another database's log into the new one.
    for ending in ["", "-wal", "-journal"] {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        let name = PathBuf::from(name);
        if name.symlink_metadata().is_ok() {
            return Err(refusal(&name.display(), "it exists, and nothing is ever overwritten"));
        }
    }
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(refusal(to, "there is no such folder"));
    }
    let partial =
        tempfile::Builder::new().prefix("evenmatch-").suffix(".partial").tempfile_in(folder);
    let partial = partial.map_err(|error| refusal(to, error.kind()))?.into_temp_path();

    let mut target =
        Db::connect(&Location::Sqlite(partial.to_path_buf()), Mode::Write).map_err(about(to))?;
    // A partial file is thrown away, so a journal would only write everything twice.
    target.script("PRAGMA journal_mode = OFF").map_err(about(to))?;
    let copied = source.fill(&mut target, to, on_row)?;
    drop(target);

    let synced = File::options().write(true).open(&partial).and_then(|file| file.sync_all());
    synced.map_err(|error| refusal(to, error))?;
    partial.persist_noclobber(path).map_err(|error| refusal(to, error.error))?;
    if cfg!(unix) {
        File::open(folder)
            .and_then(|folder| folder.sync_all())
            .map_err(|error| refusal(to, error))?;
    }
    Ok(copied)
}

type Tables = BTreeMap<String, Vec<String>>;

fn tables(db: &mut Db) -> Result<Tables> {
    let mut tables = Tables::new();
    for (table, column) in db.columns()? {
        tables.entry(table).or_default().push(column);
    }
    Ok(tables)
}

fn is_store(tables: &Tables) -> bool {
    tables.contains_key("format_versions")
}

fn expect_file(location: &Location) -> Result<()> {
    match location {
        Location::Sqlite(path) if !path.is_file() => {
            Err(refusal(location, "there is no such file"))
        }
        _ => Ok(()),
    }
}

fn refusal(place: &dyn Display, cause: impl Display) -> Error {
    Fault::new(format!("{place}: {cause}")).into()
}

/// Says which of the two stores an error came from.
fn about(place: &Location) -> impl FnOnce(Error) -> Error {
    move |error| match error {
        Error::Unavailable(cause) => Error::Unavailable(format!("{place}: {cause}")),
        Error::Broken(cause) | Error::Contended(cause) => refusal(place, cause),
        other => refusal(place, other),
    }
}
