//! Committing what a matcher proposes.

use evenmatch_engine::{
    MatchRecord, MatchStatus, QueueState, Rulebook, TicketRecord, TicketStatus,
};
use evenmatch_matcher::Match;
use evenmatch_terms::{MatchId, Name, TicketId};

use super::{ID_PREFIX, announce};
use crate::sql::Db;
use crate::tickets::{self, Stored};
use crate::{Result, Tx, players, queues};

/// What became of a matcher's proposal.
#[derive(Debug)]
pub enum Outcome {
    /// It stands.
    Done(MatchId),
    /// Something had changed. These of its tickets are still waiting.
    Stale(Vec<TicketRecord>),
}

/// Stores a match, if all its tickets are still waiting and its queue is not paused.
pub fn form(tx: &mut Tx<'_>, book: &Rulebook, queue: &Name, line_up: &Match) -> Result<Outcome> {
    let (waiting, is_whole) = still_waiting(tx, queue, line_up.tickets())?;
    if !is_whole || queues::state(tx, queue)? == QueueState::Paused {
        return Ok(Outcome::stale(waiting));
    }
    let queue = book.queue(queue)?;
    let number = tx.next("matches")?;
    let id = MatchId::numbered(ID_PREFIX, number);
    let record = MatchRecord::new(id, line_up.clone(), queue, book, tx.now());
    seat(tx, book, &record, waiting)?;
    announce(tx, &record)?;
    Ok(Outcome::Done(record.id))
}

impl Outcome {
    pub(super) fn stale(waiting: Vec<Stored>) -> Self {
        Self::Stale(waiting.into_iter().map(|stored| stored.ticket).collect())
    }
}

/// Those of these tickets that wait in this queue, and whether that is all of them.
pub(super) fn still_waiting<'a>(
    db: &mut Db,
    queue: &Name,
    ids: impl Iterator<Item = &'a TicketId>,
) -> Result<(Vec<Stored>, bool)> {
    let (mut waiting, mut is_whole) = (Vec::new(), true);
    for id in ids {
        let found = tickets::find(db, id)?.filter(|Stored { ticket, .. }| {
            ticket.status == TicketStatus::Waiting && ticket.queues().any(|name| name == queue)
        });
        is_whole &= found.is_some();
        waiting.extend(found);
    }
    Ok((waiting, is_whole))
}

/// Gives these tickets, and their players, this match.
pub(super) fn seat(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    record: &MatchRecord,
    waiting: Vec<Stored>,
) -> Result<()> {
    let is_ready = record.status == MatchStatus::Ready;
    let status = if is_ready { TicketStatus::Matched } else { TicketStatus::Proposed };
    let number = super::number(&record.id).unwrap_or_default();
    for mut stored in waiting {
        stored.ticket.seat(&record.id, status, tx.now());
        tickets::save(tx, book, &mut stored)?;
        for player in &stored.ticket.players {
            players::give_match(tx, &player.id, number)?;
        }
    }
    Ok(())
}
