//! The evenmatch service: HTTP, events, webhooks and pages.
//!
//! `routes` turn requests into commands on the store. `jobs` do what nobody asks for: they run the
//! queues, watch deadlines and call out. Both follow the `feed` of committed events.

mod access;
mod admin;
mod app;
mod feed;
mod health;
mod http;
mod jobs;
mod join_tokens;
mod live_config;
mod login;
mod metrics;
mod outgoing;
mod routes;
mod server;

pub use http::Site;
pub use server::{Options, Server, StartError};

/// The OpenAPI document that `/openapi.json` serves.
pub fn openapi() -> serde_json::Value {
    routes::all().document()
}
