//! One small, synchronous SQL interface over both engines.
//!
//! Statements are written once, with `$1` for parameters. Columns are `BIGINT`, `DOUBLE PRECISION`,
//! `TEXT` or `BYTEA`. PostgreSQL needs a cast on `SUM` and `AVG`, and on a NULL parameter whose
//! type the statement does not show. A query may end in `FOR UPDATE` or `FOR SHARE`, which SQLite,
//! with its one writer, leaves out.

mod batch;
mod buffer;
mod db;
mod driver;
mod postgres;
mod sqlite;
#[cfg(test)]
pub(crate) mod tests;
mod value;

pub(crate) use self::batch::Query;
pub(crate) use self::buffer::Buffer;
pub use self::db::Db;
pub(crate) use self::driver::{Lock, Mode};
pub(crate) use self::value::{FromValue, Row, Value, params};
