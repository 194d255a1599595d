//! The whole life of tickets and matches, with no I/O and no clock.
//!
//! A [`Command`] names the records that it [`Needs`]. A host loads those into [`Records`], lets the
//! command decide, and saves the changes with their events. The store is one such host, and
//! [`InMemory`] is the other. A [`Pool`] follows the events, and proposes matches.

pub mod commands;
pub mod observe;

mod command;
mod controls;
mod event;
mod event_types;
mod in_memory;
mod known_values;
mod matches;
mod mentions;
mod needs;
mod plan;
mod player;
mod pool;
mod privacy;
mod reason;
mod records;
mod refusal;
mod reports;
mod result;
mod room;
mod rulebook;
mod set;
mod size;
mod stated;
mod step;
mod stint;
mod table;
mod ticket;
mod trace;

pub use command::Command;
pub use controls::{QueueState, RegionTerms};
pub use event::{Event, Finished, Recorded, Topic};
pub use in_memory::InMemory;
pub use known_values::KnownValues;
pub use matches::{Data, GameServer, Host, MatchRecord, MatchStatus, check_data};
pub use needs::{Missing, Needs};
pub use plan::MatchPlan;
pub use player::PlayerRecord;
pub use pool::{Pool, Proposals};
pub use privacy::{Erasure, Redaction, erased_match_id, is_made_from, words};
pub use reason::{Reason, ReasonCode};
pub use records::{
    LadderRequest, MatchState, QueueLoad, Records, RoomState, TicketState, match_id, match_number,
    ticket_id,
};
pub use refusal::Refusal;
pub use reports::Report;
pub use result::{PlayerReport, ResultRequest, result_of};
pub use room::{Invitation, Member, Room, RoomChange, RoomEvent, RoomKind, RoomStatus, Wishes};
pub use rulebook::{QueueRules, Rulebook};
pub use set::{MatchSet, SetGame};
pub use stated::Stated;
pub use step::Step;
pub use stint::Stint;
pub use table::{Changed, Table};
pub use ticket::{QueueEntry, TicketRecord, TicketRequest, TicketStatus};
pub use trace::{Ending, TraceLine, Tracer};
