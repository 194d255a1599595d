//! Loading and saving, on SQLite and PostgreSQL.
//!
//! [`Store::run`] takes the engine's commands, and runs those that wait together as one batch. Any
//! other write is a function on a [`Tx`], run by [`Store::write`]. A query is a function on a [`Db`].

pub mod board;
pub mod configs;
pub mod copy;
pub mod custom_games;
pub mod events;
pub mod keys;
pub mod ladders;
pub mod leases;
pub mod matches;
pub mod mentions;
pub mod notes;
pub mod players;
pub mod privacy;
pub mod queues;
pub mod retention;
pub mod tickets;
pub mod webhooks;

mod batch;
mod claim;
mod connection;
mod error;
mod location;
mod numbers;
mod schema;
mod sql;
mod store;
mod tx;
mod writer;

use std::time::SystemTime;

use evenmatch_terms::Time;

pub use error::{Error, Result};
pub use location::Location;
pub use sql::Db;
pub use store::{Pending, Store};
pub use tx::Tx;

/// This machine's time.
pub fn wall_clock() -> Time {
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Time::from_millis(i64::try_from(since_1970.as_millis()).unwrap_or(i64::MAX))
}
