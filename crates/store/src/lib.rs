//! Loading and saving, on SQLite and PostgreSQL.
//!
//! [`Store::run`] takes the engine's commands, and runs those that wait together as one batch. Any
//! other write is a function on a [`Tx`], run by [`Store::write`]. A query is a function on a [`Db`].

pub mod audit;
pub mod board;
pub mod clock;
pub mod configs;
pub mod copy;
pub mod custom_games;
pub mod directory;
pub mod events;
pub mod keys;
pub mod ladders;
pub mod leases;
pub mod logins;
pub mod matches;
pub mod mentions;
pub mod notes;
pub mod players;
pub mod privacy;
pub mod queues;
pub mod retention;
pub mod rooms;
pub mod tickets;
pub mod tokens;
pub mod webhooks;

mod batch;
mod claim;
mod connection;
mod erased_suspensions;
mod error;
mod location;
mod numbers;
mod page;
mod schema;
mod signature;
mod sql;
mod store;
mod text_mentions;
mod tx;
mod writer;

pub use clock::wall_clock;
pub use error::{Error, Result};
pub use location::Location;
pub use page::{PAGE_BYTES, Page};
pub use sql::Db;
pub use store::{Pending, Store};
pub use tx::Tx;
