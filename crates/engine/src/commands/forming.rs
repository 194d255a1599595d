//! Accepting what a matcher proposes.

use evenmatch_matcher::Match;
use evenmatch_terms::{MatchId, Name, TicketId};

use crate::command::Command;
use crate::controls::QueueState;
use crate::matches::MatchRecord;
use crate::needs::Needs;
use crate::records::{MatchState, match_id};
use crate::refusal::Refusal;
use crate::step::Step;
use crate::ticket::TicketRecord;

/// Makes a match, if all its tickets are still waiting and its queue is neither paused nor closed.
#[derive(Clone, Debug)]
pub struct Form {
    /// The queue whose matcher found it.
    pub queue: Name,
    /// Who plays whom.
    pub line_up: Match,
}

/// What became of a matcher's proposal.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// It stands.
    Done(MatchId),
    /// Something had changed. These of its tickets are still waiting.
    Stale(Vec<TicketRecord>),
}

impl Command for Form {
    type Answer = Outcome;

    fn needs(&self, needs: &mut Needs<'_>) {
        needs.new_match();
        needs.queue(&self.queue);
        for seat in self.line_up.seats().filter(|seat| seat.stand_in.is_none()) {
            needs.player(&seat.id);
        }
        for ticket in self.line_up.tickets() {
            needs.seated_ticket(ticket);
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<Outcome, Refusal> {
        let tickets = || self.line_up.tickets();
        let is_paused = step.records.queues[&self.queue].state == QueueState::Paused;
        let is_open = step.book.queue_config(&self.queue).is_open(step.now);
        if is_paused || !is_open || !all_wait(step, &self.queue, tickets()) {
            return Ok(stale(step, &self.queue, tickets()));
        }
        let queue = step.book.queue(&self.queue)?.at(step.now);
        let id = match_id(step.records.match_numbers.pop_front().expect("it named a new match"));
        let record = MatchRecord::new(id.clone(), self.line_up.clone(), queue, step.book, step.now);
        step.seat(&record, tickets());
        step.announce(&record);
        step.records.matches.insert(id.clone(), MatchState { record, backfill: None });
        step.backfill_if_short(&id);
        Ok(Outcome::Done(id))
    }

    fn weight(&self) -> usize {
        self.line_up.seats().count()
    }
}

fn waiting_in<'s>(step: &'s Step<'_>, queue: &Name, id: &TicketId) -> Option<&'s TicketRecord> {
    step.waiting_ticket(id).filter(|ticket| ticket.queues().any(|name| name == queue))
}

pub(super) fn all_wait<'t>(
    step: &Step<'_>,
    queue: &Name,
    mut tickets: impl Iterator<Item = &'t TicketId>,
) -> bool {
    tickets.all(|id| waiting_in(step, queue, id).is_some())
}

pub(super) fn stale<'t>(
    step: &Step<'_>,
    queue: &Name,
    tickets: impl Iterator<Item = &'t TicketId>,
) -> Outcome {
    Outcome::Stale(tickets.filter_map(|id| waiting_in(step, queue, id).cloned()).collect())
}
