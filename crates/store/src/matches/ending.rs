//! The ways that a match ends: with a result, or by falling apart.

use evenmatch_engine::{
    Event, Finished, MatchRecord, MatchStatus, ResultRequest, Rulebook, TicketStatus,
};
use evenmatch_ladder::{Change, Edge};
use evenmatch_terms::{Fault, MatchId, PlayerId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::ready_check::check_seated;
use super::{announce, backfill, get, save, seated_tickets, wrong_status};
use crate::sql::Db;
use crate::tickets::{self, Stored};
use crate::{Error, Result, Tx, ladders, players};

const MAX_REASON_CHARS: usize = 500;

/// Why a match is ended unrated, and what becomes of its players.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Abort {
    /// The players at fault. They get a cooldown, and their tickets are cancelled.
    pub culprits: Vec<PlayerId>,
    /// Whether the other tickets wait again, with the time that they had waited.
    pub requeue: bool,
    /// What happened. Players can read it.
    #[schemars(length(max = MAX_REASON_CHARS))]
    pub reason: String,
}

impl Default for Abort {
    fn default() -> Self {
        Self { culprits: Vec::new(), requeue: true, reason: "the game aborted it".into() }
    }
}

/// Rates a match, and gives each player's change. The same result again changes nothing.
pub fn finish(
    tx: &mut Tx<'_>,
    id: &MatchId,
    request: &ResultRequest,
) -> Result<(MatchRecord, Vec<Change>)> {
    let mut record = get(tx, id)?;
    let result = request.to_result(&record)?;
    match &record.result {
        Some(earlier) if *earlier == result => {
            return ladders::changes_of(tx, &record.ladder, id).map(|changes| (record, changes));
        }
        Some(_) => return Err(Error::Conflict(format!("the match `{id}` has another result"))),
        None if record.status != MatchStatus::Ready => return Err(wrong_status(&record)),
        None => {}
    }
    let edge = Edge::new(record.party_bonus.clone(), record.role_weights.clone());
    let changes = ladders::record(tx, &record.ladder, id, &result, &edge)?;
    record.finish(result.clone());
    save(tx, &record)?;
    backfill::close(tx, &record, "its match ended")?;
    tx.emit(Event::MatchFinished(Box::new(Finished {
        match_id: id.clone(),
        queue: Some(record.queue.clone()),
        ladder: record.ladder.clone(),
        region: record.line_up.region.clone(),
        tickets: record.tickets(),
        result,
        changes: changes.clone(),
    })))?;
    Ok((record, changes))
}

/// Ends a match unrated. One that is already aborted stays as it is.
pub fn abort(tx: &mut Tx<'_>, book: &Rulebook, id: &MatchId, why: &Abort) -> Result<MatchRecord> {
    let mut record = get(tx, id)?;
    check_seated(&record, "culprits", &why.culprits)?;
    if why.reason.chars().count() > MAX_REASON_CHARS {
        return Err(Fault::at("reason", format!("at most {MAX_REASON_CHARS} characters")).into());
    }
    match record.status {
        MatchStatus::Finished => return Err(wrong_status(&record)),
        MatchStatus::Aborted => {}
        _ => {
            let others = if why.requeue { Others::Return } else { Others::Cancel };
            break_up(tx, book, &mut record, &why.reason, &why.culprits, others)?;
        }
    }
    Ok(record)
}

/// What becomes of the tickets that are not at fault, when a match falls apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Others {
    Cancel,
    /// They wait again, from the time that they had waited.
    Return,
    /// The time in the match counts as waited too, so that endless failures end at the timeout.
    WaitOn,
}

pub(super) fn break_up(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    record: &mut MatchRecord,
    reason: &str,
    culprits: &[PlayerId],
    others: Others,
) -> Result<()> {
    close_unrated(tx, record, reason)?;
    let now = tx.now();
    for mut stored in seated_tickets(tx, record)? {
        let is_innocent = stored
            .ticket
            .players
            .iter()
            .all(|player| !culprits.contains(&player.id) && !record.left.contains(&player.id));
        let returns = others != Others::Cancel && is_innocent && may_return(tx, record, &stored)?;
        let ticket = &mut stored.ticket;
        if others == Others::WaitOn {
            ticket.wait_on(now);
        }
        if returns {
            ticket.send_back(reason, now);
        }
        let is_overdue = ticket.deadline(book).is_some_and(|(due, _)| due < now);
        let event = if !returns {
            ticket.end(TicketStatus::Cancelled, reason, now);
            Event::TicketDropped { ticket: ticket.clone() }
        } else if is_overdue {
            ticket.end(TicketStatus::Expired, reason, now);
            Event::TicketExpired { ticket: ticket.clone() }
        } else {
            Event::TicketReturned { ticket: ticket.clone() }
        };
        tickets::save(tx, book, &mut stored)?;
        tx.emit(event)?;
    }
    let guilty = record.line_up.seats().filter(|seat| culprits.contains(&seat.id));
    guilty.into_iter().try_for_each(|seat| players::punish(tx, book, record, &seat.id))
}

pub(super) fn close_unrated(tx: &mut Tx<'_>, record: &mut MatchRecord, reason: &str) -> Result<()> {
    record.abort(reason);
    announce(tx, record)?;
    backfill::close(tx, record, "its match ended")
}

/// Not if one of its players has since queued again, or been suspended.
fn may_return(db: &mut Db, record: &MatchRecord, stored: &Stored) -> Result<bool> {
    let mut keys = Vec::new();
    for player in &stored.ticket.players {
        match players::find(db, &player.id)? {
            Some(known) if known.newest_ticket == Some(stored.number) => keys.push(Some(known.key)),
            _ => return Ok(false),
        }
    }
    Ok(ladders::matchable(db, &record.ladder, &keys)?.iter().all(|standing| !standing.suspended))
}
