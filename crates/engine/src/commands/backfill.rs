//! Running matches that ask for more players.

use evenmatch_matcher::{Backfill, Fill, Vacancy};
use evenmatch_terms::{Fault, MAX_PLAYERS, MatchId, Name, PlayerId, Span};
use schemars::JsonSchema;
use serde::Deserialize;

use super::forming::{Outcome, all_wait, stale};
use crate::command::Command;
use crate::event::Event;
use crate::matches::MatchStatus;
use crate::needs::Needs;
use crate::refusal::Refusal;
use crate::step::{Step, check_seated};

/// The seats that a running match wants filled. It replaces any earlier request of that match.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BackfillRequest {
    /// The seats, each by its team, counted from 0, and its role.
    pub wanted: Vec<Vacancy>,
    /// The players who have left, and so made room. No backfill brings them back.
    #[serde(default)]
    pub left: Vec<PlayerId>,
    /// How long to look. By default, the queue's timeout.
    pub timeout: Option<Span>,
}

/// Asks a match's queue for players.
#[derive(Clone, Debug)]
pub struct OpenBackfill {
    /// The match.
    pub match_id: MatchId,
    /// The seats that it wants filled.
    pub request: BackfillRequest,
}

impl Command for OpenBackfill {
    type Answer = Backfill;

    fn needs(&self, needs: &mut Needs<'_>) {
        let Some(record) = needs.r#match(&self.match_id) else { return };
        needs.tickets_of(record);
        for leaver in self.request.left.iter().filter(|player| record.holds(player)) {
            needs.cooldown_of(leaver);
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<Backfill, Refusal> {
        let BackfillRequest { wanted, left, timeout } = &self.request;
        let mut record = step.r#match(&self.match_id)?.clone();
        if record.status != MatchStatus::Ready {
            return Err(Refusal::wrong_status(&record));
        }
        check_seated(&record, "left", left)?;
        if record.line_up.seats().count() + wanted.len() > MAX_PLAYERS {
            let cause = format!("at most {MAX_PLAYERS} players may pass through one match");
            return Err(Fault::at("wanted", cause).into());
        }
        let queue = step.book.queue(&record.queue)?;
        let expires = step.now + timeout.unwrap_or(queue.config().timeout);
        let mut without_leavers = record.clone();
        without_leavers.left.extend(left.iter().filter(|id| record.holds(id)).cloned());
        let backfill = step.describe_backfill(queue, &without_leavers, wanted.clone(), expires);
        queue.rules.check_backfill(&backfill)?;

        left.iter().for_each(|leaver| step.mark_left(&mut record, leaver));
        step.open_backfill(record, backfill.clone());
        Ok(backfill)
    }
}

/// Stops looking for players for a match. One that is not looking stays as it is.
#[derive(Clone, Debug)]
pub struct WithdrawBackfill(pub MatchId);

impl Command for WithdrawBackfill {
    type Answer = ();

    fn needs(&self, needs: &mut Needs<'_>) {
        needs.r#match(&self.0);
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<(), Refusal> {
        step.r#match(&self.0)?;
        step.close_backfill(&self.0, "it was withdrawn");
        Ok(())
    }
}

/// Seats waiting tickets in a running match, if they still wait and it still wants those seats.
#[derive(Clone, Debug)]
pub struct FillSeats {
    /// The queue whose matcher found them.
    pub queue: Name,
    /// The match, and who takes which seat.
    pub fill: Fill,
}

impl Command for FillSeats {
    type Answer = Outcome;

    fn needs(&self, needs: &mut Needs<'_>) {
        if let Some(record) = needs.r#match(&self.fill.match_id) {
            needs.tickets_of(record);
        }
        for filled in self.fill.seats.iter().filter(|filled| filled.seat.stand_in.is_none()) {
            needs.player(&filled.seat.id);
        }
        for ticket in self.fill.tickets() {
            needs.seated_ticket(ticket);
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<Outcome, Refusal> {
        let (fill, queue) = (&self.fill, step.book.queue(&self.queue)?);
        let filled = step.records.matches.get(&fill.match_id).and_then(|state| {
            let open = state.backfill.as_ref().filter(|open| open.expires >= step.now)?;
            let mut record = state.record.clone();
            let wanted = record.take_in(fill, open.wanted.clone(), step.now)?;
            Some((record, wanted, open.expires))
        });
        let Some((record, wanted, expires)) =
            filled.filter(|_| all_wait(step, &self.queue, fill.tickets()))
        else {
            return Ok(stale(step, &self.queue, fill.tickets()));
        };
        step.seat(&record, fill.tickets());
        let rest = (!wanted.is_empty())
            .then(|| step.describe_backfill(queue, &record, wanted.clone(), expires));
        step.save(record.clone()).backfill = rest;
        let joined = fill.seats.iter().map(|filled| filled.seat.id.clone()).collect();
        step.emit(Event::BackfillFilled { r#match: Box::new(record), joined, wanted });
        Ok(Outcome::Done(fill.match_id.clone()))
    }
}
