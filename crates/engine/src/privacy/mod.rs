//! Taking players' names out of records: one player's for an erasure, and all others' for an export.
//!
//! Both work on JSON, by the table in `fields`. A new field that can name a player goes in that
//! table, and in [`Event::mentions`](crate::Event::mentions) if an event carries it.

mod erasure;
mod fields;
mod redaction;
mod words;

pub use erasure::{Erasure, erased_match_id, is_made_from};
pub(crate) use fields::is_generated;
pub use redaction::Redaction;
pub use words::words;
