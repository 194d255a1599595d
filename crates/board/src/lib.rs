//! Groups that players form by hand.

mod event;

pub use event::{GroupEvent, GroupNews};
