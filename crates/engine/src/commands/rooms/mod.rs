//! Parties, lobbies and challenges. Each command changes a draft of one room, and commits it last.

mod actions;
mod draft;
mod joining;
mod opening;
mod playing;
mod queueing;
mod upkeep;

pub use actions::{ChangeRoom, RoomAction};
pub use joining::Arrival;
pub use opening::{OfferRematch, OpenRoom, Opened};
pub use queueing::QueueParty;
pub use upkeep::{ForgetInRoom, WakeRoom};
