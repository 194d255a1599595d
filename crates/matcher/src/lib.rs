//! One matchmaking queue: tickets in, matches out.
//!
//! ```
//! use evenmatch_matcher::{Player, Queue, QueueConfig, Rules, Ticket, WinChance};
//! use evenmatch_terms::Time;
//!
//! let rules = Rules::new(&QueueConfig::default()).expect("the default is a sound 1v1 queue");
//! let mut queue = Queue::new(rules, WinChance::default());
//! for (id, rating) in [("ana", 1500.0), ("bo", 1520.0)] {
//!     let ticket = Ticket::new(id.parse()?, vec![Player::rated(id.parse()?, rating)]);
//!     queue.join(ticket, Time::ZERO)?;
//! }
//! let mut ticks = (0..300).map(|second| queue.tick(Time::from_millis(1000 * second)));
//! let formed = ticks.find_map(|mut tick| tick.matches.pop()).expect("none starves");
//! assert_eq!(formed.measures.spread, 20.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backfill;
mod by_name;
mod chance;
mod config;
mod entry;
mod forecast;
mod history;
mod lookahead;
mod matches;
mod noise;
mod pool;
mod queue;
mod region;
mod rules;
mod search;
mod seating;
mod stored;
mod ticket;
mod trace_run;
mod value;
mod view;
mod weights;

pub use backfill::{Backfill, Fill, FilledSeat, Vacancy};
pub use by_name::ByName;
pub use chance::{TeamSummary, WinChance};
pub use config::{
    Asynchronous, AttributeRule, AttributeTest, Autofill, BadRuns, Bots, Costs, Estimate, Limit,
    LimitStep, Limits, LinearLimit, Met, Minimum, MinimumStep, PartyValue, Policy, Pools,
    QueueConfig, Rematch, Schedule, Scope, Side, Weekday, WidenBy,
};
pub use config::{HostedBy, ResultsFrom};
pub use forecast::{Forecast, Obstacle, Outlook};
pub use matches::{Match, Measures, Seat, StandIn, Team};
pub use queue::{Queue, Tick};
pub use region::RegionState;
pub use rules::Rules;
pub use ticket::{Player, RatingRange, Ticket};
pub use trace_run::{TraceRun, TraceStep};
pub use value::Value;
pub use weights::Weights;

/// The most players in a match that a queue forms.
pub const MAX_MATCH_SIZE: usize = 200;

/// The most different roles in one queue.
pub const MAX_ROLES: usize = 16;
