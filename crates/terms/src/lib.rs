//! The words that every part of evenmatch shares: ids, times, results, faults and translation.
//!
//! Each type is checked once, where input is parsed, so the code behind the edge can trust it.

mod catalog;
mod fault;
mod id;
mod language;
mod result;
mod time;
mod translations;

pub use catalog::{Catalog, Message, MessageId};
pub use fault::{Fault, closest};
pub use id::{BadId, GroupId, MatchId, Name, PlayerId, TicketId};
pub use language::{Language, UnknownLanguage};
pub use result::{MatchResult, PlayedMatch, PlayerResult, TeamResult};
pub use time::{BadTime, Span, Time};

/// Rating points. Every model speaks in them: a population centres on 1500.
pub type Points = f64;

/// The rating of a player about whom nothing is known.
pub const START_RATING: Points = 1500.0;

/// No rating, score or stat is accepted beyond this size, which keeps sums of squares finite.
pub const MAX_MAGNITUDE: f64 = 1e9;

/// The most players in one match.
pub const MAX_PLAYERS: usize = 1000;

/// Whether a number from outside is finite and within [`MAX_MAGNITUDE`].
pub fn is_sane(number: f64) -> bool {
    number.abs() <= MAX_MAGNITUDE
}
