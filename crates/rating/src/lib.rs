//! Rating models: predict a result, learn from it, fit a model to a history.

mod change;
mod config;
mod kind;
mod model;
mod options;
mod skill;

pub use change::{Cause, Change, Factor, Flag, FlagKind};
pub use config::{EloConfig, RatingConfig};
pub use kind::ModelKind;
pub use model::{Fit, Forecast, Learned, Model, TeamSummary, fit};
pub use options::Options;
pub use skill::Skill;
