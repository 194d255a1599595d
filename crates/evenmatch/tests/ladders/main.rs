//! Ladders through the real binary: its commands and its routes.

#![allow(clippy::unwrap_used)]

mod desk;
mod flags;
mod import;
mod rate;
mod reported;
mod rollover;
mod routes;
