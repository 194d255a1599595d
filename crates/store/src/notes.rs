//! Small named values that all nodes share.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::sql::{Db, params};
use crate::{Result, Tx};

/// The value under a name, if there is one.
pub fn get<T: DeserializeOwned>(db: &mut Db, name: &str) -> Result<Option<T>> {
    db.one("SELECT body FROM notes WHERE name = $1", params![name], |row| row.json(0))
}

/// Keeps a value under a name.
pub fn put(tx: &mut Tx<'_>, name: &str, value: &impl Serialize) -> Result<()> {
    tx.execute(
        "INSERT INTO notes (name, body) VALUES ($1, $2)
         ON CONFLICT (name) DO UPDATE SET body = excluded.body",
        params![name, serde_json::to_string(value)?],
    )
}
