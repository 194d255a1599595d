//! Getting a game server for a match.

use evenmatch_terms::{MatchId, Name, Span};

use crate::command::Command;
use crate::matches::{GameServer, MatchRecord, MatchStatus};
use crate::needs::Needs;
use crate::reason::{Reason, ReasonCode};
use crate::refusal::Refusal;
use crate::step::{Others, Step};
use crate::ticket::TicketRecord;

/// Gives the match if the caller is now to ask for its server, and nobody else is.
///
/// The caller answers with [`Allocated`] or [`AllocationFailed`]. If it does not, as when its node
/// dies, the attempt counts as failed a little after the allocator's timeout.
#[derive(Clone, Debug)]
pub struct BeginAllocation(pub MatchId);

impl Command for BeginAllocation {
    type Answer = Option<MatchRecord>;

    fn needs(&self, needs: &mut Needs<'_>) {
        if let Some(record) = needs.r#match(&self.0).filter(|record| record.attempts.is_some()) {
            needs.regions();
            needs.break_up_of(record);
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<Option<MatchRecord>, Refusal> {
        let (mut record, allocator) =
            (step.r#match(&self.0)?.clone(), &step.book.config().allocator);
        if record.status != MatchStatus::Allocating || record.deadline > Some(step.now) {
            return Ok(None);
        }
        if record.attempts.is_some_and(|attempts| attempts >= allocator.attempts) {
            try_again(step, record, "the allocator did not answer");
            return Ok(None);
        }
        record.begin_attempt(allocator, step.now);
        step.save(record.clone());
        Ok(Some(record))
    }
}

/// Puts a server on a match. It is refused if the match has since ended, or moved to another region.
#[derive(Clone, Debug)]
pub struct Allocated {
    /// The match, as it was when the server was asked for.
    pub asked: MatchRecord,
    /// Its server.
    pub server: GameServer,
}

impl Command for Allocated {
    type Answer = MatchRecord;

    fn needs(&self, needs: &mut Needs<'_>) {
        needs.r#match(&self.asked.id).into_iter().for_each(|record| needs.tickets_of(record));
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<MatchRecord, Refusal> {
        let mut record = step.r#match(&self.asked.id)?.clone();
        let has_moved = record.line_up.region != self.asked.line_up.region;
        if record.status != MatchStatus::Allocating || has_moved {
            return Err(Refusal::wrong_status(&record));
        }
        record.start(Some(self.server.clone()), step.book, step.now);
        step.advance(&record);
        Ok(record)
    }
}

/// Notes that an attempt failed: tries again, or the next region, or sends the tickets back.
#[derive(Clone, Debug)]
pub struct AllocationFailed {
    /// The match, as it was when the server was asked for.
    pub asked: MatchRecord,
    /// Why, in words that players may read.
    pub cause: String,
}

impl Command for AllocationFailed {
    type Answer = ();

    fn needs(&self, needs: &mut Needs<'_>) {
        needs.regions();
        needs.r#match(&self.asked.id).into_iter().for_each(|record| needs.break_up_of(record));
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<(), Refusal> {
        let record = step.r#match(&self.asked.id)?.clone();
        if is_same_attempt(&record, &self.asked) {
            try_again(step, record, &self.cause);
        }
        Ok(())
    }
}

/// Notes that the fleet has no free server. The match keeps its players and goes on asking, in each
/// of its regions in turn, until one of them has waited for the queue's `timeout`. A fleet takes
/// longer to grow than the attempts last.
#[derive(Clone, Debug)]
pub struct FleetIsBusy(pub MatchRecord);

impl Command for FleetIsBusy {
    type Answer = ();

    fn needs(&self, needs: &mut Needs<'_>) {
        needs.regions();
        needs.r#match(&self.0.id).into_iter().for_each(|record| needs.break_up_of(record));
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<(), Refusal> {
        const CAUSE: &str = "every game server is busy";
        const SHORTEST_PAUSE: Span = Span::from_secs(2);
        let mut record = step.r#match(&self.0.id)?.clone();
        if !is_same_attempt(&record, &self.0) {
            return Ok(());
        }
        let longest_wait = record.line_up.seats().map(|seat| seat.wait).fold(0.0, f64::max);
        let timeout = step.book.queue_config(&record.queue).timeout;
        let has_time = step.now < record.at - Span::from_secs_f64(longest_wait) + timeout;
        let regions = step.records.regions.as_ref().expect("it named the regions");
        let is_open = |region: &Name| regions.get(region).is_none_or(|terms| !terms.closed);
        let allocator = &step.book.config().allocator;
        let has_attempts = record.attempts.unwrap_or(0) < allocator.attempts;
        if has_attempts || !has_time || !record.line_up.region.as_ref().is_none_or(is_open) {
            try_again(step, record, CAUSE);
            return Ok(());
        }
        let region = record.line_up.region.clone();
        let reason = Reason::NoServer { region: region.clone(), cause: CAUSE.into() };
        (record.reason, record.reason_code) = reason.fields();
        record.line_up.other_regions.retain(is_open);
        record.attempts = None;
        if record.line_up.other_regions.is_empty() {
            record.deadline = Some(step.now + allocator.backoff.max(SHORTEST_PAUSE));
            step.save(record);
        } else {
            record.line_up.region = Some(record.line_up.other_regions.remove(0));
            record.line_up.other_regions.extend(region);
            record.deadline = Some(step.now + allocator.backoff);
            step.advance(&record);
        }
        Ok(())
    }
}

/// Notes that an answer is overdue, and is still being waited for. No other attempt begins
/// meanwhile, since it would take a second server. The players may now leave at no cost.
#[derive(Clone, Debug)]
pub struct AllocationIsLate {
    /// The match, as it was when the server was asked for.
    pub asked: MatchRecord,
    /// How much longer the caller waits.
    pub more: Span,
}

impl Command for AllocationIsLate {
    type Answer = ();

    fn needs(&self, needs: &mut Needs<'_>) {
        needs.r#match(&self.asked.id);
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<(), Refusal> {
        let mut record = step.r#match(&self.asked.id)?.clone();
        if is_same_attempt(&record, &self.asked) {
            let (region, cause) = (record.line_up.region.clone(), "the allocator is slow".into());
            (record.reason, record.reason_code) = Reason::NoServer { region, cause }.fields();
            record.deadline = self.asked.deadline.map(|deadline| deadline + self.more);
            step.save(record);
        }
        Ok(())
    }
}

fn is_same_attempt(record: &MatchRecord, asked: &MatchRecord) -> bool {
    (record.status, record.attempts, &record.line_up.region)
        == (asked.status, asked.attempts, &asked.line_up.region)
}

pub(super) fn try_again(step: &mut Step<'_>, mut record: MatchRecord, cause: &str) {
    let regions = step.records.regions.as_ref().expect("it named the regions");
    let is_open = |region: &Name| regions.get(region).is_none_or(|terms| !terms.closed);
    let region = record.line_up.region.clone();
    let reason = Reason::NoServer { region: region.clone(), cause: cause.into() };
    (record.reason, record.reason_code) = reason.fields();
    if !record.retry(&step.book.config().allocator, is_open, step.now) {
        step.break_up(&mut record, &reason, &[], Others::WaitOn);
    } else if record.line_up.region == region {
        step.save(record);
    } else {
        step.advance(&record);
    }
}

/// Whether a match waits for a server, and this ticket has already seen an attempt fail.
///
/// Its players may then leave it. Leaving any sooner would be a way to dodge without a cooldown.
pub(super) fn is_stuck(record: &MatchRecord, ticket: &TicketRecord) -> bool {
    record.status == MatchStatus::Allocating
        && [record.reason_code, ticket.reason_code].contains(&Some(ReasonCode::NoServer))
}
