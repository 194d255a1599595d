//! Getting a game server for a match.

use evenmatch_engine::{GameServer, MatchRecord, MatchStatus, Rulebook, TicketRecord};
use evenmatch_terms::Name;

use super::ending::{Others, break_up};
use super::{advance, announce, by_number, get, read, save, wrong_status};
use crate::sql::{Db, params};
use crate::{Result, Tx, queues};

const NO_SERVER: &str = "no game server could be had";

const DUE: &str =
    "SELECT body FROM matches WHERE status = 'allocating' AND due <= $1 ORDER BY number LIMIT $2";

/// Whether [`take_attempts`] has anything to give.
pub fn any_to_allocate(db: &mut Db) -> Result<bool> {
    Ok(db.one(DUE, params![db.now(), 1], |_| Ok(()))?.is_some())
}

/// Up to `most` matches for which the caller is now to ask for a server, and nobody else is.
///
/// It answers each with [`allocated`] or [`allocation_failed`]. If it does not, as when its node
/// dies, the attempt counts as failed a little after the allocator's timeout.
pub fn take_attempts(tx: &mut Tx<'_>, book: &Rulebook, most: usize) -> Result<Vec<MatchRecord>> {
    let (allocator, now) = (&book.config().allocator, tx.now());
    let mut taken = Vec::new();
    for mut record in tx.all(DUE, params![now, most], read)? {
        if record.attempts.is_some_and(|attempts| attempts >= allocator.attempts) {
            try_again(tx, book, &mut record, "the allocator did not answer")?;
            continue;
        }
        record.begin_attempt(allocator, now);
        save(tx, &record)?;
        taken.push(record);
    }
    Ok(taken)
}

/// Puts a server on the match that [`take_attempts`] gave. A conflict if it has since moved on.
pub fn allocated(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    asked: &MatchRecord,
    server: GameServer,
) -> Result<MatchRecord> {
    let mut record = get(tx, &asked.id)?;
    if record.status != MatchStatus::Allocating || record.line_up.region != asked.line_up.region {
        return Err(wrong_status(&record));
    }
    record.start(Some(server), book, tx.now());
    advance(tx, book, &record).map(|()| record)
}

/// Notes that an attempt failed: tries again, or the next region, or sends the tickets back.
pub fn allocation_failed(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    asked: &MatchRecord,
    cause: &str,
) -> Result<()> {
    let mut record = get(tx, &asked.id)?;
    let attempt =
        |record: &MatchRecord| (record.status, record.attempts, record.line_up.region.clone());
    if attempt(&record) == attempt(asked) {
        try_again(tx, book, &mut record, cause)
    } else {
        Ok(())
    }
}

pub(super) fn try_again(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    record: &mut MatchRecord,
    cause: &str,
) -> Result<()> {
    let regions = queues::regions(tx)?;
    let is_open = |region: &Name| regions.get(region).is_none_or(|terms| !terms.closed);
    let (region, reason) = (record.line_up.region.clone(), format!("{NO_SERVER}: {cause}"));
    record.reason = Some(reason.clone());
    if !record.retry(&book.config().allocator, is_open, tx.now()) {
        break_up(tx, book, record, &reason, &[], Others::WaitOn)
    } else if record.line_up.region == region {
        save(tx, record)
    } else {
        announce(tx, record)
    }
}

/// A ticket's match, if it waits for a server and the ticket has already seen an attempt fail.
///
/// Its players may then leave it. Leaving any sooner would be a way to dodge without a cooldown.
pub(crate) fn stuck_match(db: &mut Db, ticket: &TicketRecord) -> Result<Option<MatchRecord>> {
    let record = by_number(db, ticket.match_id.as_ref().and_then(super::number))?;
    Ok(record.filter(|record| {
        let mut reasons = record.reason.iter().chain(&ticket.reason);
        record.status == MatchStatus::Allocating && reasons.any(|why| why.starts_with(NO_SERVER))
    }))
}

/// Ends a match that a ticket has left, as [`stuck_match`] allows.
pub(crate) fn abandon(tx: &mut Tx<'_>, book: &Rulebook, mut record: MatchRecord) -> Result<()> {
    let reason = format!("{NO_SERVER}, and a player left");
    break_up(tx, book, &mut record, &reason, &[], Others::WaitOn)
}

/// The oldest match that waits for a server, of these queues if any are named. A match without a
/// region suits any server, and a server without one suits any match.
pub fn claimable(
    db: &mut Db,
    queues: &[Name],
    region: Option<&Name>,
) -> Result<Option<MatchRecord>> {
    const PAGE: usize = 64;
    let suits = |record: &MatchRecord| {
        (queues.is_empty() || queues.contains(&record.queue))
            && region.zip(record.line_up.region.as_ref()).is_none_or(|(here, there)| here == there)
    };
    let mut after = Some(0);
    while after.is_some() {
        let page = db.all(
            "SELECT body FROM matches WHERE status = 'allocating' AND number > $1
             ORDER BY number LIMIT $2",
            params![after, PAGE],
            read,
        )?;
        after = page.get(PAGE - 1).and_then(|last| super::number(&last.id));
        if let Some(found) = page.into_iter().find(suits) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// Gives a game server that asks for work the match that [`claimable`] finds.
pub fn claim(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    queues: &[Name],
    region: Option<&Name>,
    server: &GameServer,
) -> Result<Option<MatchRecord>> {
    let found = claimable(tx, queues, region)?;
    found.map(|record| allocated(tx, book, &record, server.clone())).transpose()
}
