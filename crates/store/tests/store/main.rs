//! The store's one suite. Each test runs on SQLite, and again on PostgreSQL.

#![allow(clippy::unwrap_used)]

mod board;
mod copy;
mod ladders;
mod webhooks;
mod world;
