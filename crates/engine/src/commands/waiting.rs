//! What can be done to a ticket while it waits.

use evenmatch_terms::{Name, TicketId};

use super::allocation::is_stuck;
use crate::command::Command;
use crate::needs::Needs;
use crate::reason::Reason;
use crate::refusal::Refusal;
use crate::step::{Others, Step};
use crate::ticket::{TicketRecord, TicketStatus};

/// Withdraws a ticket that is waiting, or whose match can get no game server. One that has already
/// ended without a match stays as it is.
#[derive(Clone, Debug)]
pub struct Cancel(pub TicketId);

impl Command for Cancel {
    type Answer = TicketRecord;

    fn needs(&self, needs: &mut Needs<'_>) {
        let ticket = needs.ticket_to_change(&self.0).filter(|ticket| ticket.is_active());
        if let Some(ticket) = ticket
            && let Some(record) = ticket.match_id.as_ref().and_then(|id| needs.r#match(id))
            && is_stuck(record, ticket)
        {
            needs.break_up_of(record);
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<TicketRecord, Refusal> {
        let ticket = step.ticket(&self.0)?;
        let mut stuck = None;
        if let Some(match_id) = &ticket.match_id {
            let record = ticket.is_active().then(|| step.r#match(match_id).ok()).flatten();
            stuck = record.filter(|record| is_stuck(record, ticket)).cloned();
            if stuck.is_none() {
                let (ticket, match_id) = (self.0.clone(), match_id.clone());
                return Err(Refusal::TooLate { ticket, match_id });
            }
        }
        if ticket.is_active() {
            step.end_ticket(&self.0, TicketStatus::Cancelled, &Reason::Withdrawn);
        }
        if let Some(mut record) = stuck {
            let region = record.line_up.region.clone();
            let reason = Reason::NoServer { region, cause: Reason::PlayerLeft.to_string() };
            step.break_up(&mut record, &reason, &[], Others::WaitOn);
        }
        step.ticket(&self.0).cloned()
    }
}

/// Notes that a waiting ticket's client is still there.
#[derive(Clone, Debug)]
pub struct Heartbeat(pub TicketId);

impl Command for Heartbeat {
    type Answer = TicketRecord;

    fn needs(&self, needs: &mut Needs<'_>) {
        needs.ticket(&self.0);
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<TicketRecord, Refusal> {
        if step.waiting_ticket(&self.0).is_some() {
            let now = step.now;
            step.change_ticket(&self.0, |ticket| ticket.heard_at = Some(now));
        }
        step.ticket(&self.0).cloned()
    }
}

/// Ends a waiting ticket that a matcher has let go of, unless another of its queues may yet match it.
#[derive(Clone, Debug)]
pub struct GiveUp {
    /// The ticket.
    pub ticket: TicketId,
    /// Why the matcher let go of it.
    pub reason: Reason,
}

impl Command for GiveUp {
    type Answer = ();

    fn needs(&self, needs: &mut Needs<'_>) {
        needs.ticket_to_change(&self.ticket);
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<(), Refusal> {
        let Some(ticket) = step.waiting_ticket(&self.ticket) else { return Ok(()) };
        let may_match = |name: &Name| {
            step.book.find_queue(name).zip(ticket.for_queue(name)).is_some_and(|(queue, entry)| {
                ticket.waited(step.now) < queue.config().timeout
                    && queue.rules.check(&entry).is_ok()
            })
        };
        if !ticket.queues().any(may_match) {
            step.end_ticket(&self.ticket, TicketStatus::Expired, &self.reason);
        }
        Ok(())
    }
}
