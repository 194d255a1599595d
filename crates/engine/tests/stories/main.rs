//! The life of tickets and matches, told with no database, on a clock that the test owns.

#![allow(clippy::unwrap_used, reason = "a test should fail on what it does not expect")]

mod challenges;
mod crashes;
mod experiments;
mod leaving;
mod parties;
mod player_results;
mod ready_checks;
mod rooms;
mod rooms_at_random;
mod schedules;
mod tickets;
mod tokens;
mod world;
