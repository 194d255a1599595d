//! The service, through the real binary and HTTP.

#![allow(clippy::unwrap_used)]

mod access;
mod board;
mod data_loss;
mod events;
mod fair_play;
mod limits;
mod live_config;
mod loose_clock;
mod main_loop;
mod operations;
mod pages;
mod parties;
mod privacy;
mod story;
mod tokens;
