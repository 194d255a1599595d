//! Everything that can be asked of the engine, in the order of a ticket's life.

mod allocation;
mod backfill;
mod deadlines;
mod ending;
mod forming;
mod players;
mod ready_check;
mod submit;
mod token_rules;
mod waiting;

pub use allocation::{Allocated, AllocationFailed, BeginAllocation};
pub use backfill::{BackfillRequest, FillSeats, OpenBackfill, WithdrawBackfill};
pub use deadlines::{WakeMatch, WakeTicket};
pub use ending::{Abort, AbortRequest, Finish, Leave, Reported};
pub use forming::{Form, Outcome};
pub use players::{Forgive, Rerate};
pub use ready_check::{Accept, Decline};
pub use submit::{Sender, Submit, Submitted};
pub use waiting::{Cancel, GiveUp, Heartbeat};
