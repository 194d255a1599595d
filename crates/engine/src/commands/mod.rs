//! Everything that can be asked of the engine, in the order of a ticket's life.

mod allocation;
mod backfill;
mod conclusion;
mod deadlines;
mod ending;
mod forming;
mod hosting;
mod players;
mod private_match;
mod ready_check;
mod reporting;
mod rooms;
mod submit;
mod token_rules;
mod waiting;

pub use allocation::{Allocated, AllocationFailed, AllocationIsLate, BeginAllocation, FleetIsBusy};
pub use backfill::{BackfillRequest, FillSeats, OpenBackfill, WithdrawBackfill};
pub use conclusion::Reported;
pub use deadlines::{WakeMatch, WakeTicket};
pub use ending::{Abort, AbortRequest, Finish, Leave};
pub use forming::{Form, Outcome};
pub use hosting::SetHostAddress;
pub use players::{Forgive, Rerate};
pub use private_match::MakeMatch;
pub use ready_check::{Accept, Decline};
pub use reporting::ReportResult;
pub use rooms::{
    Arrival, ChangeRoom, ForgetInRoom, OfferRematch, OpenRoom, Opened, QueueParty, RoomAction,
    WakeRoom,
};
pub use submit::{Sender, Submit, Submitted};
pub use waiting::{Cancel, GiveUp, Heartbeat};
