//! What happens to tickets, matches and backfills whose time is up.
//!
//! Nobody is blamed for a silence before `up_since`, when the service may have been out of reach.

use evenmatch_config::AllocatorKind;
use evenmatch_terms::{MatchId, PlayerId, Span, TicketId, Time};

use super::allocation::try_again;
use super::reporting::{let_stand, time_to_contest};
use crate::command::Command;
use crate::matches::{MatchRecord, MatchStatus};
use crate::needs::Needs;
use crate::reason::Reason;
use crate::refusal::Refusal;
use crate::step::{Others, Step};
use crate::ticket::TicketStatus;

/// How long after an outage a game server has to report a result that fell due meanwhile.
const TIME_TO_REPORT_AGAIN: Span = Span::from_secs(300);

/// Ends a ticket that has waited too long, or whose client has gone silent.
#[derive(Clone, Debug)]
pub struct WakeTicket {
    /// A ticket whose `due` has passed.
    pub ticket: TicketId,
    /// Since when the service has been running without a break.
    pub up_since: Time,
}

impl Command for WakeTicket {
    type Answer = ();

    fn needs(&self, needs: &mut Needs<'_>) {
        needs.ticket_to_change(&self.ticket);
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<(), Refusal> {
        if step.waiting_ticket(&self.ticket).is_none() {
            return Ok(());
        }
        // This also stores a deadline that a reload has put off.
        let book = step.book;
        let deadline = step.change_ticket(&self.ticket, |ticket| {
            if ticket.heard_at.unwrap_or(ticket.since) < self.up_since {
                ticket.heard_at = Some(self.up_since);
            }
            ticket.deadline(book)
        });
        if let Some((_, reason)) = deadline.filter(|(due, _)| *due < step.now) {
            step.end_ticket(&self.ticket, TicketStatus::Expired, &reason);
        }
        Ok(())
    }
}

/// Ends a ready check, a wait for a game server or a result, or a backfill, that has run out.
#[derive(Clone, Debug)]
pub struct WakeMatch {
    /// A match whose `due` has come.
    pub match_id: MatchId,
    /// Since when the service has been running without a break.
    pub up_since: Time,
}

impl Command for WakeMatch {
    type Answer = ();

    fn needs(&self, needs: &mut Needs<'_>) {
        let Some(record) = needs.r#match(&self.match_id) else { return };
        match record.status {
            MatchStatus::Proposed | MatchStatus::Allocating => {
                needs.regions();
                needs.break_up_of(record);
            }
            MatchStatus::Ready | MatchStatus::Disputed => needs.conclusion_of(record),
            MatchStatus::Finished | MatchStatus::Aborted => {}
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<(), Refusal> {
        let Some(state) = step.records.matches.get(&self.match_id) else { return Ok(()) };
        let is_expired = state.backfill.as_ref().is_some_and(|open| open.expires <= step.now);
        if state.record.deadline.is_some_and(|deadline| deadline <= step.now) {
            self.pass_deadline(state.record.clone(), step);
        }
        if is_expired {
            step.close_backfill(&self.match_id, "it expired");
        }
        Ok(())
    }

    fn weight(&self) -> usize {
        10
    }
}

impl WakeMatch {
    fn pass_deadline(&self, mut record: MatchRecord, step: &mut Step<'_>) {
        let allocator = &step.book.config().allocator;
        match record.status {
            MatchStatus::Proposed if record.at < self.up_since => {
                step.break_up(&mut record, &Reason::Interrupted, &[], Others::Return);
            }
            MatchStatus::Proposed => {
                let silent: Vec<PlayerId> = record.silent().cloned().collect();
                step.break_up(&mut record, &Reason::NotAccepted, &silent, Others::Return);
            }
            // A reload has taken the allocator away from this queue.
            MatchStatus::Allocating if !allocator.serves(&record.queue) => {
                record.start(None, step.book, step.now);
                step.advance(&record);
            }
            MatchStatus::Allocating if allocator.kind == AllocatorKind::Poll => {
                try_again(step, record, "none asked for the match");
            }
            // The next attempt is due, which `BeginAllocation` makes.
            MatchStatus::Allocating => {}
            MatchStatus::Disputed => step.abort(&mut record, &Reason::Unsettled),
            _ => {
                let config = step.book.queue_config(&record.queue);
                let claim = record.reports.first().map(|report| report.ranks.clone());
                let patience =
                    if claim.is_some() { time_to_contest(config) } else { config.result_timeout };
                record.deadline = Some(self.up_since + patience.min(TIME_TO_REPORT_AGAIN));
                if record.deadline > Some(step.now) {
                    step.save(record);
                } else if claim.is_none_or(|ranks| let_stand(step, record.clone(), ranks).is_err())
                {
                    step.abort(&mut record, &Reason::NoResult);
                }
            }
        }
    }
}
