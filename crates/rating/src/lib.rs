//! Rating models: predict a result, learn from it, fit a model to a history.
//!
//! Six models stand behind one [`Model`], and all speak in points around 1500. A model holds no
//! players: the caller keeps a [`Skill`] for each, and one [`Learned`] for the ladder.
//!
//! ```
//! use evenmatch_rating::{Learned, Model, ModelKind, Options, RatingConfig};
//! use evenmatch_terms::{MatchResult, PlayerId, PlayerResult, TeamResult};
//!
//! let model = Model::new(ModelKind::Elo, &RatingConfig::default());
//! let solo = |rank, id| TeamResult::new(rank, vec![PlayerResult::new(PlayerId::literal(id))]);
//! let result = MatchResult::new(vec![solo(1, "ana"), solo(2, "bo")]);
//!
//! let (mut learned, mut changes) = (Learned::default(), Vec::new());
//! let mut skills = [model.newcomer(), model.newcomer()];
//! model.update(&mut learned, &mut skills, &result, None, &Options::default(), &mut changes);
//!
//! assert_eq!(skills[0].rating(), 1520.0);
//! assert_eq!(changes[0].to_string(), "+20.0: expected 50%, got 100% (result +20.0)");
//! ```

mod change;
mod compare;
mod config;
mod curve;
mod defaults;
mod even;
mod field;
mod fit;
mod flags;
mod glicko2_period;
mod kind;
mod leavers;
mod model;
mod norms;
mod options;
mod published;
mod range;
mod replay;
mod settle;
mod skill;
pub mod standard;
mod throwaways;

pub use change::{Cause, Change, Factor, Flag, FlagKind};
pub use compare::{Band, Comparison, ModelScores, Score, compare};
pub use config::RatingConfig;
pub use even::{EvenConfig, Learned};
pub use field::TeamSummary;
pub use fit::{Estimate, Fit, fit};
pub use flags::FlagsConfig;
pub use kind::ModelKind;
pub use model::{Forecast, Model};
pub use options::Options;
pub use skill::Skill;
pub use standard::elo::{EloConfig, KStep};
pub use standard::factor_graph::FactorGraphConfig;
pub use standard::glicko2::Glicko2Config;
pub use standard::weng_lin::WengLinConfig;
