//! Taking, finding and ending tickets.

use evenmatch_engine::{Event, QueueState, Rulebook, TicketRecord, TicketRequest, TicketStatus};
use evenmatch_terms::{Name, PlayerId, TicketId, Time};
use sha2::{Digest, Sha256};

use crate::sql::{Db, Row, params};
use crate::{Error, Result, Tx, ladders, matches, players, queues};

/// A ticket, and whether this request made it.
pub struct Submitted {
    /// The ticket as it now stands.
    pub ticket: TicketRecord,
    /// False when the same request had been sent before.
    pub is_new: bool,
}

/// A ticket with the number of its row.
pub(crate) struct Stored {
    pub(crate) number: u64,
    pub(crate) ticket: TicketRecord,
    was_waiting: bool,
}

/// Puts a ticket in its queues. The same request again changes nothing.
pub fn submit(tx: &mut Tx<'_>, book: &Rulebook, request: &TicketRequest) -> Result<Submitted> {
    let digest = Sha256::digest(serde_json::to_vec(request)?)[..16].to_vec();
    let id = match &request.id {
        Some(id) => match sent_before(tx, id, &digest)? {
            Some(ticket) => return Ok(Submitted { ticket, is_new: false }),
            None => id.clone(),
        },
        None => unused_id(tx)?,
    };

    let mut ticket = request.to_record(id, book, tx.now())?;
    // A party too large to be seated is refused before anyone is looked up.
    if ticket.players.len() > evenmatch_matcher::MAX_MATCH_SIZE {
        ticket.check(book)?;
    }
    let known = ticket.players.iter().map(|player| players::find(tx, &player.id));
    let known = known.collect::<Result<Vec<_>>>()?;
    fill_from_ladders(tx, book, &mut ticket, &known)?;
    ticket.check(book)?;
    for (player, known) in ticket.players.iter().zip(&known) {
        if let Some(known) = known {
            check_free(tx, book, &ticket, &player.id, known)?;
        }
    }
    ticket.queues().try_for_each(|queue| check_room(tx, book, queue))?;

    let number = tx.next("tickets")?;
    let due = ticket.deadline(book).map(|(due, _)| due);
    tx.execute(
        "INSERT INTO tickets (number, id, digest, changed_at, due, body)
         VALUES ($1, $2, $3, $4, $5, $6)",
        params![number, ticket.id, digest, ticket.since, due, serde_json::to_string(&ticket)?],
    )?;
    for (player, known) in ticket.players.iter().zip(&known) {
        match known {
            Some(_) => players::give_ticket(tx, &player.id, number)?,
            None => drop(players::add(tx, &player.id, Some(number))?),
        }
    }
    count_waiting(tx, &ticket, 1)?;
    tx.emit(Event::TicketQueued { ticket: ticket.clone() })?;
    Ok(Submitted { ticket, is_new: true })
}

fn sent_before(db: &mut Db, id: &TicketId, digest: &[u8]) -> Result<Option<TicketRecord>> {
    db.one("SELECT digest, body FROM tickets WHERE id = $1", params![id], |row| {
        if row.get::<&[u8]>(0)? != digest {
            return Err(Error::Conflict(format!("another ticket has the id `{id}`")));
        }
        row.json(1)
    })
}

fn unused_id(tx: &mut Tx<'_>) -> Result<TicketId> {
    loop {
        let id = TicketId::numbered("ticket-", tx.next("ticket ids")?);
        if find(tx, &id)?.is_none() {
            return Ok(id);
        }
    }
}

fn fill_from_ladders(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    ticket: &mut TicketRecord,
    known: &[Option<players::Known>],
) -> Result<()> {
    let keys: Vec<Option<u64>> = known.iter().map(|known| Some(known.as_ref()?.key)).collect();
    for (queue, players) in ticket.entries_mut() {
        let queue = book.queue(queue)?;
        for (player, standing) in
            players.iter_mut().zip(ladders::matchable(tx, &queue.ladder, &keys)?)
        {
            if standing.suspended {
                return Err(Error::Forbidden(format!("`{}` is suspended", player.id)));
            }
            queue.fill(player, &standing);
        }
    }
    Ok(())
}

fn check_free(
    db: &mut Db,
    book: &Rulebook,
    ticket: &TicketRecord,
    player: &PlayerId,
    known: &players::Known,
) -> Result<()> {
    if let Some(active) = by_number(db, known.newest_ticket)?.filter(TicketRecord::is_active) {
        return Err(Error::Conflict(format!("`{player}` already has the ticket `{}`", active.id)));
    }
    if let Some(until) = known.cooldown_until.filter(|until| *until > db.now()) {
        let cause = format!("`{player}` dodged a match, and cannot queue until {until}");
        return Err(Error::CoolingDown(cause, until - db.now()));
    }
    if ticket.queues().any(|queue| book.queue_config(queue).block_while_playing)
        && let Some(live) = matches::live_for(db, player, known)?
    {
        return Err(Error::Conflict(format!("`{player}` is playing the match `{}`", live.id)));
    }
    Ok(())
}

fn check_room(tx: &mut Tx<'_>, book: &Rulebook, queue: &Name) -> Result<()> {
    let most = book.queue_config(queue).max_tickets;
    if queues::state(tx, queue)? == QueueState::Draining {
        Err(Error::Conflict(format!("the queue `{queue}` is draining, and takes no tickets")))
    } else if tx.add(&queues::waiting_counter(queue), 0)?.unsigned_abs() >= most as u64 {
        Err(Error::Full(format!("the queue `{queue}` is full: {most} tickets are waiting")))
    } else {
        Ok(())
    }
}

/// The ticket with this id.
pub fn get(db: &mut Db, id: &TicketId) -> Result<TicketRecord> {
    load(db, id).map(|stored| stored.ticket)
}

/// Withdraws a ticket that is waiting, or whose match can get no game server. One that has already
/// ended without a match stays as it is.
pub fn cancel(tx: &mut Tx<'_>, book: &Rulebook, id: &TicketId) -> Result<TicketRecord> {
    let mut stored = load(tx, id)?;
    let stuck = matches::stuck_match(tx, &stored.ticket)?;
    if let (Some(match_id), None) = (&stored.ticket.match_id, &stuck) {
        let cause = format!("too late: the ticket `{id}` is in the match `{match_id}`");
        return Err(Error::Conflict(cause));
    }
    if stored.ticket.is_active() {
        withdraw(tx, book, &mut stored, "it was withdrawn")?;
    }
    if let Some(record) = stuck {
        matches::abandon(tx, book, record)?;
    }
    Ok(stored.ticket)
}

/// Cancels the waiting ticket of a player who may no longer queue: anywhere, or on one ladder.
pub fn turn_out(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    player: &PlayerId,
    ladder: Option<&Name>,
) -> Result<()> {
    let newest = players::find(tx, player)?.and_then(|known| known.newest_ticket);
    let sql = "SELECT number, body FROM tickets WHERE number = $1 AND due IS NOT NULL";
    let Some(mut stored) = tx.one(sql, params![newest], read)? else { return Ok(()) };
    let is_barred = |queue: &Name| {
        ladder.is_none_or(|ladder| book.queue(queue).is_ok_and(|queue| queue.ladder == *ladder))
    };
    if stored.ticket.queues().any(is_barred) {
        withdraw(tx, book, &mut stored, "one of its players may not queue for now")?;
    }
    Ok(())
}

fn withdraw(tx: &mut Tx<'_>, book: &Rulebook, stored: &mut Stored, reason: &str) -> Result<()> {
    stored.ticket.end(TicketStatus::Cancelled, reason, tx.now());
    save(tx, book, stored)?;
    tx.emit(Event::TicketCancelled { ticket: stored.ticket.clone() })
}

/// Notes that a waiting ticket's client is still there.
pub fn hear(tx: &mut Tx<'_>, book: &Rulebook, id: &TicketId) -> Result<TicketRecord> {
    let mut stored = load(tx, id)?;
    if stored.was_waiting {
        stored.ticket.heard_at = Some(tx.now());
        save(tx, book, &mut stored)?;
    }
    Ok(stored.ticket)
}

/// Whether [`expire`] has anything to do.
pub fn any_due(db: &mut Db) -> Result<bool> {
    let sql = "SELECT number FROM tickets WHERE due < $1 LIMIT 1";
    Ok(db.one(sql, params![db.now()], |_| Ok(()))?.is_some())
}

/// Ends up to `most` tickets that have waited too long, or whose clients have gone silent.
///
/// Silence before `up_since`, when the service may have been out of reach, does not count.
pub fn expire(tx: &mut Tx<'_>, book: &Rulebook, up_since: Time, most: usize) -> Result<()> {
    let (sql, now) =
        ("SELECT number, body FROM tickets WHERE due < $1 ORDER BY due LIMIT $2", tx.now());
    for mut stored in tx.all(sql, params![now, most], read)? {
        if stored.ticket.heard_at.unwrap_or(stored.ticket.since) < up_since {
            stored.ticket.heard_at = Some(up_since);
        }
        // A reload may have put the deadline off since it was stored.
        match stored.ticket.deadline(book) {
            Some((due, reason)) if due < now => end_unmatched(tx, book, stored, reason)?,
            _ => save(tx, book, &mut stored)?,
        }
    }
    Ok(())
}

/// Ends a waiting ticket that a matcher has let go of, unless another of its queues may yet match it.
pub fn give_up(tx: &mut Tx<'_>, book: &Rulebook, id: &TicketId, reason: &str) -> Result<()> {
    let Some(stored) = find(tx, id)?.filter(|stored| stored.was_waiting) else { return Ok(()) };
    let ticket = &stored.ticket;
    let has_hope = |queue: &Name| {
        book.queue(queue).ok().zip(ticket.for_queue(queue)).is_some_and(|(queue, entry)| {
            ticket.waited(tx.now()) < queue.config().timeout && queue.rules.check(&entry).is_ok()
        })
    };
    if ticket.queues().any(has_hope) { Ok(()) } else { end_unmatched(tx, book, stored, reason) }
}

fn end_unmatched(tx: &mut Tx<'_>, book: &Rulebook, mut stored: Stored, reason: &str) -> Result<()> {
    stored.ticket.end(TicketStatus::Expired, reason, tx.now());
    save(tx, book, &mut stored)?;
    tx.emit(Event::TicketExpired { ticket: stored.ticket })
}

/// Visits every waiting ticket, of all queues.
pub fn each_waiting(db: &mut Db, mut visit: impl FnMut(TicketRecord)) -> Result<()> {
    let sql = "SELECT body FROM tickets WHERE due >= $1 ORDER BY due, number";
    db.each(sql, params![Time::from_millis(i64::MIN)], |row| row.json(0).map(&mut visit))
}

pub(crate) fn by_number(db: &mut Db, number: Option<u64>) -> Result<Option<TicketRecord>> {
    let Some(number) = number else { return Ok(None) };
    db.one("SELECT body FROM tickets WHERE number = $1", params![number], |row| row.json(0))
}

pub(crate) fn find(db: &mut Db, id: &TicketId) -> Result<Option<Stored>> {
    db.one("SELECT number, body FROM tickets WHERE id = $1", params![id], read)
}

fn load(db: &mut Db, id: &TicketId) -> Result<Stored> {
    find(db, id)?.ok_or_else(|| Error::NotFound(format!("there is no ticket `{id}`")))
}

fn read(row: Row<'_>) -> Result<Stored> {
    let ticket: TicketRecord = row.json(1)?;
    Ok(Stored { number: row.get(0)?, was_waiting: ticket.status == TicketStatus::Waiting, ticket })
}

/// Writes a changed ticket, and keeps its queues' counts true.
pub(crate) fn save(tx: &mut Tx<'_>, book: &Rulebook, stored: &mut Stored) -> Result<()> {
    let (due, now) = (stored.ticket.deadline(book).map(|(due, _)| due), tx.now());
    tx.execute(
        "UPDATE tickets SET changed_at = $2, due = $3, body = $4 WHERE number = $1",
        params![stored.number, now, due, serde_json::to_string(&stored.ticket)?],
    )?;
    let was_waiting = std::mem::replace(&mut stored.was_waiting, due.is_some());
    count_waiting(tx, &stored.ticket, i64::from(due.is_some()) - i64::from(was_waiting))
}

fn count_waiting(tx: &mut Tx<'_>, ticket: &TicketRecord, change: i64) -> Result<()> {
    ticket.queues().try_for_each(|queue| tx.add(&queues::waiting_counter(queue), change).map(drop))
}
