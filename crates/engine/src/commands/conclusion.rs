//! Ending a match with its result, whoever gave that: the ladder, cooldowns and a set's next game.

use evenmatch_ladder::{Change, QueueBonuses};
use evenmatch_terms::{MatchResult, Name, Time};

use crate::event::{Event, Finished};
use crate::matches::{MatchRecord, MatchStatus};
use crate::records::LadderRequest;
use crate::reports::places;
use crate::step::Step;

/// What a result did.
#[derive(Clone, Debug, PartialEq)]
pub struct Reported {
    /// The ladder that rates the match.
    pub ladder: Name,
    /// Where the match now stands. Only a player's report can leave it unfinished.
    pub status: MatchStatus,
    /// When an unfinished match ends, unless something happens first.
    pub deadline: Option<Time>,
    /// The change of each player who was rated. `None` for a repeat, whose changes the ladder has.
    pub changes: Option<Vec<Change>>,
    /// The place of its `match.finished` among the events.
    event: Option<usize>,
}

impl Reported {
    /// The answer for a match that this command has not finished.
    pub(super) fn of(record: &MatchRecord) -> Self {
        let was_rated = record.status == MatchStatus::Finished && !record.unrated;
        Self {
            ladder: record.ladder.clone(),
            status: record.status,
            deadline: record.deadline,
            changes: (!was_rated).then(Vec::new),
            event: None,
        }
    }

    pub(super) fn complete(&mut self, events: &[Event]) {
        if let Some(Event::MatchFinished(finished)) = self.event.map(|place| &events[place]) {
            self.changes = Some(finished.changes.clone());
        }
    }
}

/// Ends a match that is ready or disputed. It takes the records of `Needs::conclusion_of`.
pub(super) fn conclude(
    step: &mut Step<'_>,
    mut record: MatchRecord,
    result: MatchResult,
) -> Reported {
    step.release(&record);
    let event = step.records.events.len();
    if !record.unrated {
        let bonuses = QueueBonuses::new(record.party_bonus.clone(), record.role_weights.clone());
        let ladder = record.ladder.clone();
        step.records.ladder_requests.push(LadderRequest::Rate { ladder, event, bonuses });
    }
    step.emit(Event::MatchFinished(Box::new(Finished {
        match_id: record.id.clone(),
        queue: Some(record.queue.clone()),
        ladder: record.ladder.clone(),
        unrated: record.unrated,
        region: record.line_up.region.clone(),
        tickets: record.tickets(),
        result: result.clone(),
        changes: Vec::new(),
    })));
    // Those who are in `record.left` got their cooldown when they left.
    for leaver in result.players().filter(|seat| seat.left && record.holds(&seat.id)) {
        if record.is_ranked(step.book) {
            step.give_cooldown(&record, &leaver.id);
        }
    }
    if record.was_disputed && !record.unrated {
        clear_upheld_reports(step, &record, &result);
    }
    let next_game = advance_set(step, &mut record, &result);
    record.finish(result);
    match next_game {
        Some(next) => step.open_private(&next),
        None if record.set.is_some() => {
            step.emit(Event::SetFinished { r#match: Box::new(record.clone()) });
        }
        None => {}
    }
    let reported = Reported { event: Some(event), ..Reported::of(&record) };
    step.save(record);
    reported
}

/// A dispute no longer counts against those whose report turns out to be right.
fn clear_upheld_reports(step: &mut Step<'_>, record: &MatchRecord, result: &MatchResult) {
    let ranks = places(result.teams.iter().map(|team| team.rank));
    for report in record.reports.iter().filter(|report| report.ranks == ranks) {
        if let Some(player) = step.records.players.get_mut(&report.player) {
            player.disputes &= player.disputes.wrapping_sub(1);
        }
    }
}

/// Counts a set's game, and gives the next. A dispute, or a player who is busy, breaks it off.
fn advance_set(
    step: &Step<'_>,
    record: &mut MatchRecord,
    result: &MatchResult,
) -> Option<MatchRecord> {
    let mut set = record.set.take()?;
    set.add_game(&record.id, result);
    let is_free = |id| {
        let player = step.records.players.get(id);
        player.is_some_and(|player| !player.is_queued && !player.is_playing())
    };
    let may_go_on = !record.was_disputed && record.people().all(|seat| is_free(&seat.id));
    let queue = step.book.find_queue(&record.queue).filter(|_| may_go_on && !set.is_over);
    let next = queue.map(|queue| {
        let (id, line_up) = (step.next_match_id(), record.line_up.clone());
        let mut next = MatchRecord::new_private(id, line_up, queue, step.book, step.now);
        (next.unrated, next.set) = (record.unrated, Some(set.clone()));
        if next.host.is_some() && record.host.is_some() {
            next.host.clone_from(&record.host);
        }
        next
    });
    (set.next_match, set.is_over) = (next.as_ref().map(|next| next.id.clone()), next.is_none());
    record.set = Some(set);
    next
}
