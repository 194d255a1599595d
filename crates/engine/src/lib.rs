//! The loop's decisions and events, from ticket to result.
//!
//! Nothing here reads a clock or a database. The store loads a record, calls it with the time, and
//! writes it back; the simulator joins the same matcher to the same ladder through [`QueueRules`].

pub mod observe;

mod controls;
mod erasure;
mod event;
mod event_types;
mod matches;
mod result;
mod rulebook;
mod ticket;

pub use controls::{QueueState, RegionTerms};
pub use erasure::Erasure;
pub use event::{Event, Finished, Recorded, Topic};
pub use matches::{GameServer, MatchRecord, MatchStatus};
pub use result::{PlayerReport, ResultRequest, result_of};
pub use rulebook::{QueueRules, Rulebook};
pub use ticket::{Entry, TicketRecord, TicketRequest, TicketStatus};
