//! The store's one suite. Each test runs on SQLite, and again on PostgreSQL.

#![allow(clippy::unwrap_used)]

mod batches;
mod board;
mod commits;
mod copy;
mod directory;
mod ladders;
mod matches;
mod story;
mod tickets;
mod webhooks;
mod world;
