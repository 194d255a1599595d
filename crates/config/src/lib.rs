//! The whole evenmatch config: parse, validate, review and compare.
//!
//! ```
//! use evenmatch_config::Config;
//!
//! let error = Config::parse("[queues.duel]\nteam_sise = 1", "game.toml").unwrap_err();
//! assert_eq!(
//!     error.to_string(),
//!     "game.toml, line 2: queues.duel.team_sise: unknown key (did you mean `team_size`?)"
//! );
//! ```

mod change;
mod config;
mod document;
mod edit;
mod experiment;
mod finding;
mod genre;
mod labels;
mod login;
mod notes;
mod origin;
mod parse;
mod review;
mod service;
mod toml_errors;
mod translations;

pub use config::Config;
pub use evenmatch_terms::Language;
pub use experiment::ExperimentConfig;
pub use finding::{ConfigError, Finding, Level};
pub use genre::Genre;
pub use labels::Selector;
pub use login::{GuestLogin, IssuerLogin, LoginConfig, SteamLogin, secure_address};
pub use notes::{PatchNotes, Section, patch_notes};
pub use parse::{BUILT_IN, MAX_CONFIG_BYTES};
pub use review::GAMES_PER_WEEK;
pub use service::{AllocatorConfig, AllocatorKind, ServerConfig, WebhookConfig};
