//! One matchmaking queue: tickets in, matches out.

mod by_name;
mod chance;
mod config;
mod matches;
mod ticket;
mod value;

pub use by_name::ByName;
pub use chance::{TeamSummary, WinChance};
pub use config::{
    Asynchronous, AttributeRule, AttributeTest, Autofill, BadRuns, Bots, Costs, Estimate, Limit,
    LimitStep, Limits, LinearLimit, Met, Minimum, MinimumStep, Policy, Pools, QueueConfig, Rematch,
    Scope, Side, WidenBy,
};
pub use matches::{Match, Measures, Seat, StandIn, Team};
pub use ticket::{Player, RatingRange, Ticket};
pub use value::Value;

/// The most players in a match that a queue forms.
pub const MAX_MATCH_SIZE: usize = 200;

/// The most different roles in one queue.
pub const MAX_ROLES: usize = 16;
