//! The ways that a match ends: with a result, by an abort, or by running out of time.

use evenmatch_config::AllocatorKind;
use evenmatch_engine::{
    Event, Finished, MatchRecord, MatchStatus, ResultRequest, Rulebook, TicketStatus,
};
use evenmatch_ladder::{Change, Edge};
use evenmatch_terms::{Fault, MatchId, PlayerId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::ready_check::check_seated;
use super::{
    advance, allocation, announce, backfill, get, read, save, seated_tickets, wrong_status,
};
use crate::sql::{Db, params};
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
        _ => break_up(tx, book, &mut record, &why.reason, &why.culprits, why.requeue)?,
    }
    Ok(record)
}

pub(super) fn break_up(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    record: &mut MatchRecord,
    reason: &str,
    culprits: &[PlayerId],
    requeue: bool,
) -> Result<()> {
    close_unrated(tx, record, reason)?;
    for mut stored in seated_tickets(tx, record)? {
        let is_innocent = stored
            .ticket
            .players
            .iter()
            .all(|player| !culprits.contains(&player.id) && !record.left.contains(&player.id));
        let returns = requeue && is_innocent && has_not_moved_on(tx, &stored)?;
        if returns {
            stored.ticket.send_back(reason, tx.now());
        } else {
            stored.ticket.end(TicketStatus::Cancelled, reason, tx.now());
        }
        tickets::save(tx, book, &mut stored)?;
        let ticket = stored.ticket;
        tx.emit(if returns {
            Event::TicketReturned { ticket }
        } else {
            Event::TicketDropped { ticket }
        })?;
    }
    let guilty = record.line_up.seats().filter(|seat| culprits.contains(&seat.id));
    guilty.into_iter().try_for_each(|seat| players::punish(tx, book, record, &seat.id))
}

fn close_unrated(tx: &mut Tx<'_>, record: &mut MatchRecord, reason: &str) -> Result<()> {
    record.abort(reason);
    announce(tx, record)?;
    backfill::close(tx, record, "its match ended")
}

/// A player who has queued again since must not end up with two tickets.
fn has_not_moved_on(db: &mut Db, stored: &Stored) -> Result<bool> {
    for player in &stored.ticket.players {
        if players::find(db, &player.id)?.and_then(|known| known.newest_ticket)
            != Some(stored.number)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Matches that are past their deadline, less those that are the allocator's to try again.
fn overdue(db: &mut Db, book: &Rulebook, most: usize) -> Result<Vec<MatchRecord>> {
    let calls_out =
        matches!(book.config().allocator.kind, AllocatorKind::Webhook | AllocatorKind::Agones);
    db.all(
        "SELECT body FROM matches WHERE due <= $1 AND status <> $2 ORDER BY due LIMIT $3",
        params![db.now(), if calls_out { MatchStatus::Allocating.as_str() } else { "" }, most],
        read,
    )
}

/// Whether [`sweep`] has anything to do.
pub fn any_due(db: &mut Db, book: &Rulebook) -> Result<bool> {
    Ok(!overdue(db, book, 1)?.is_empty() || !backfill::overdue(db, 1)?.is_empty())
}

/// Deals with up to `most` matches, and as many backfills, whose time is up.
pub fn sweep(tx: &mut Tx<'_>, book: &Rulebook, most: usize) -> Result<()> {
    for mut record in overdue(tx, book, most)? {
        match record.status {
            MatchStatus::Proposed => {
                let silent: Vec<PlayerId> = record.silent().cloned().collect();
                break_up(tx, book, &mut record, "a player did not accept in time", &silent, true)?;
            }
            MatchStatus::Allocating if book.config().allocator.serves(&record.queue) => {
                allocation::try_again(tx, book, &mut record, "none asked for the match")?;
            }
            MatchStatus::Allocating => {
                record.start(None, book, tx.now());
                advance(tx, book, &record)?;
            }
            _ => close_unrated(tx, &mut record, "no result was reported in time")?,
        }
    }
    for record in backfill::overdue(tx, most)? {
        backfill::close(tx, &record, "it expired")?;
    }
    Ok(())
}
