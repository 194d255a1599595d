//! Evidence of smurfing, boosting and thrown games. It raises flags, and punishes nobody.

mod config;
mod evidence;
mod observe;
mod streak;

pub use config::FlagsConfig;
pub(crate) use evidence::{Evidence, Observation};
pub(crate) use observe::observe;
