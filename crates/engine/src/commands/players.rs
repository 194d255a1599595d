//! What reaches a player from outside their ticket: a new standing, or a pardon.

use evenmatch_terms::{PlayerId, TicketId};

use crate::command::Command;
use crate::event::Event;
use crate::needs::Needs;
use crate::reason::Reason;
use crate::refusal::Refusal;
use crate::step::Step;
use crate::ticket::TicketStatus;

/// Brings a waiting ticket in line with its players' standings and the rules in force, in every
/// queue that it names. It ends if one of its players is suspended, or no queue admits it any more.
#[derive(Clone, Debug)]
pub struct Rerate(pub TicketId);

impl Command for Rerate {
    type Answer = ();

    fn needs(&self, needs: &mut Needs<'_>) {
        if let Some(ticket) = needs.ticket_to_change(&self.0) {
            needs.standings_of(ticket);
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<(), Refusal> {
        let Some(before) = step.waiting_ticket(&self.0) else { return Ok(()) };
        let Some(ticket) = step.rerated(&self.0) else {
            step.end_ticket(&self.0, TicketStatus::Cancelled, &Reason::Barred);
            return Ok(());
        };
        let stored_due = step.records.tickets.get(&self.0).and_then(|state| state.due);
        if let Err(fault) = ticket.check_any(step.book) {
            let has_queue = ticket.queues().any(|name| step.book.find_queue(name).is_some());
            let reason = if has_queue {
                Reason::NotAdmitted(fault.to_string())
            } else {
                Reason::QueueRemoved
            };
            step.end_ticket(&self.0, TicketStatus::Expired, &reason);
        } else if ticket != *before {
            step.change_ticket(&self.0, |stored| stored.clone_from(&ticket));
            step.emit(Event::TicketUpdated { ticket });
        } else if ticket.deadline(step.book).map(|(due, _)| due) != stored_due {
            step.change_ticket(&self.0, |_| ());
        }
        Ok(())
    }
}

/// Ends a player's cooldown, and forgets their dodges.
#[derive(Clone, Debug)]
pub struct Forgive(pub PlayerId);

impl Command for Forgive {
    type Answer = ();

    fn needs(&self, needs: &mut Needs<'_>) {
        needs.player(&self.0);
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<(), Refusal> {
        if let Some(player) = step.records.players.get_mut(&self.0) {
            (player.dodges, player.dodged_at, player.cooldown_until) = (0, None, None);
        }
        Ok(())
    }
}
