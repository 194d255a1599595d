//! Players for matches that are already running.

mod opening;
mod request;

pub(crate) use opening::OpenBackfill;
pub use request::{Backfill, Fill, FilledSeat, Vacancy};
