//! Running matches that ask for more players.

use evenmatch_engine::{Event, MatchRecord, MatchStatus, Rulebook};
use evenmatch_matcher::{Backfill, Fill, Vacancy};
use evenmatch_terms::{Fault, MAX_PLAYERS, MatchId, Name, PlayerId, Span, Time};
use schemars::JsonSchema;
use serde::Deserialize;

use super::forming::{Outcome, seat, still_waiting};
use super::ready_check::check_seated;
use super::{by_number, get, number, read, save, seated_tickets, wrong_status};
use crate::sql::{Db, params};
use crate::{Error, Result, Tx};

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

/// Asks the match's queue for players.
pub fn open_backfill(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    id: &MatchId,
    request: &BackfillRequest,
) -> Result<Backfill> {
    let mut record = get(tx, id)?;
    if record.status != MatchStatus::Ready {
        return Err(wrong_status(&record));
    }
    check_seated(&record, "left", &request.left)?;
    if record.line_up.seats().count() + request.wanted.len() > MAX_PLAYERS {
        let cause = format!("at most {MAX_PLAYERS} players may pass through one match");
        return Err(Fault::at("wanted", cause).into());
    }
    record.left.extend(request.left.iter().cloned());
    record.left.sort();
    record.left.dedup();
    let queue = book.queue(&record.queue)?;
    let expires = tx.now() + request.timeout.unwrap_or(queue.config().timeout);
    let backfill = describe(tx, book, &record, request.wanted.clone(), expires)?;
    queue.rules.check_backfill(&backfill)?;
    save(tx, &record)?;
    keep(tx, &record, &backfill)?;
    let (r#match, wanted) = (Box::new(record), request.wanted.clone());
    tx.emit(Event::BackfillOpened { r#match, wanted, expires }).map(|()| backfill)
}

fn describe(
    db: &mut Db,
    book: &Rulebook,
    record: &MatchRecord,
    wanted: Vec<Vacancy>,
    expires: Time,
) -> Result<Backfill> {
    let rules = &book.queue(&record.queue)?.rules;
    let seated = seated_tickets(db, record)?;
    let tickets = seated.iter().filter_map(|stored| stored.ticket.for_queue(&record.queue));
    // A reload may have changed the rules under a running match.
    let tickets = tickets.filter(|ticket| rules.check(ticket).is_ok());
    Ok(record.backfill(wanted, expires, tickets.collect()))
}

/// Stops looking for players for a match. One that is not looking stays as it is.
pub fn withdraw_backfill(tx: &mut Tx<'_>, id: &MatchId) -> Result<()> {
    let record = get(tx, id)?;
    close(tx, &record, "it was withdrawn")
}

/// A match's open backfill.
pub fn backfill_of(db: &mut Db, id: &MatchId) -> Result<Option<Backfill>> {
    let sql = "SELECT body FROM backfills WHERE match_number = $1";
    db.one(sql, params![number(id)], |row| row.json(0))
}

/// A queue's open backfills.
pub fn open_backfills(db: &mut Db, queue: &Name) -> Result<Vec<Backfill>> {
    let sql = "SELECT body FROM backfills WHERE queue = $1 ORDER BY match_number";
    db.all(sql, params![queue], |row| row.json(0))
}

/// Seats waiting tickets in a running match, if they still wait and it still wants those seats.
pub fn fill(tx: &mut Tx<'_>, book: &Rulebook, queue: &Name, fill: &Fill) -> Result<Outcome> {
    let (waiting, is_whole) = still_waiting(tx, queue, fill.tickets())?;
    let open = backfill_of(tx, &fill.match_id)?.filter(|open| is_whole && open.expires >= tx.now());
    let (Some(open), Some(mut record)) = (open, by_number(tx, number(&fill.match_id))?) else {
        return Ok(Outcome::stale(waiting));
    };
    let Some(wanted) = record.take_in(fill, open.wanted) else {
        return Ok(Outcome::stale(waiting));
    };
    seat(tx, book, &record, waiting)?;
    save(tx, &record)?;
    if wanted.is_empty() {
        remove(tx, &record)?;
    } else {
        let rest = describe(tx, book, &record, wanted.clone(), open.expires)?;
        keep(tx, &record, &rest)?;
    }
    let joined = fill.seats.iter().map(|filled| filled.seat.id.clone()).collect();
    tx.emit(Event::BackfillFilled { r#match: Box::new(record), joined, wanted })?;
    Ok(Outcome::Done(fill.match_id.clone()))
}

pub(super) fn overdue(db: &mut Db, most: usize) -> Result<Vec<MatchRecord>> {
    db.all(
        "SELECT matches.body FROM backfills JOIN matches ON number = match_number
         WHERE backfills.due < $1 LIMIT $2",
        params![db.now(), most],
        read,
    )
}

pub(super) fn close(tx: &mut Tx<'_>, record: &MatchRecord, reason: &str) -> Result<()> {
    if !remove(tx, record)? {
        return Ok(());
    }
    let (match_id, queue) = (record.id.clone(), record.queue.clone());
    tx.emit(Event::BackfillClosed { match_id, queue, reason: reason.into() })
}

fn remove(tx: &mut Tx<'_>, record: &MatchRecord) -> Result<bool> {
    let sql = "DELETE FROM backfills WHERE match_number = $1";
    Ok(tx.changed(sql, params![number(&record.id)])? > 0)
}

fn keep(tx: &mut Tx<'_>, record: &MatchRecord, backfill: &Backfill) -> Result<(), Error> {
    tx.execute(
        "INSERT INTO backfills (match_number, queue, due, body) VALUES ($1, $2, $3, $4)
         ON CONFLICT (match_number) DO UPDATE SET due = $3, body = $4",
        params![
            number(&record.id),
            record.queue,
            backfill.expires,
            serde_json::to_string(backfill)?
        ],
    )
}
