//! Divides players into even teams, and seats them in roles.
//!
//! ```
//! use evenmatch_balance::{Hooks, Player, Request, split};
//!
//! let players = [("Ana", 1900.0), ("Bo", 1600.0), ("Cy", 1500.0), ("Di", 1100.0)]
//!     .map(|(name, rating)| Player::new(name.parse().unwrap(), rating));
//! let answer = split(&Request::new(players.to_vec(), 2), &Hooks::default()).unwrap();
//! assert_eq!(answer.gap, 50.0);
//! assert!(answer.optimal);
//! ```
//!
//! A split is made in four steps:
//!
//! 1. Work out whose turn it is to sit out, and find any teams that keep the rules. If there are
//!    none, name the fewest rules that clash.
//! 2. Search for the lowest cost, and prove as much as the budget allows.
//! 3. Draw one of the splits that are good enough, away from the teammates of recent rounds.
//! 4. Describe it.
//!
//! There is no clock here. Work is counted in steps, so a request always has the same answer unless
//! the caller stops it early.

#![warn(missing_docs)]

mod answer;
mod assignment;
mod budget;
mod clash;
mod cost;
mod draw;
mod feasible;
mod hooks;
mod memory;
mod post;
mod puzzle;
mod report;
mod request;
mod rotation;
mod rule;
mod search;
mod session;

pub use answer::{LaneGap, Seat, SnakeDraft, Split, Team, Warning};
pub use assignment::RoleAssignment;
pub use clash::Clash;
pub use hooks::Hooks;
pub use request::{Player, Request, Round, Weights};
pub use rule::{Rule, RuleKind};
pub use session::{NoSplit, Placement, assess, plan, split};
