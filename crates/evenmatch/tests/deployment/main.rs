//! The real binary among the things that it is deployed with: webhooks, game server allocators,
//! backups and a PostgreSQL that speaks TLS. Each of those runs here, on the loopback address.

#![allow(clippy::unwrap_used, reason = "a test should fail on what it does not expect")]

mod agones;
mod backups;
mod certificates;
mod endpoint;
mod game_servers;
mod login;
mod migration;
mod postgres;
mod postgres_tls;
mod real_history;
mod service;
mod stopped_store;
mod webhooks;
