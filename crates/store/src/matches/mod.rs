//! Matches, from the matcher's proposal to their end.

mod allocation;
mod backfill;
mod deadlines;
mod ending;
mod forming;
mod ready_check;

use evenmatch_engine::{Event, MatchRecord, MatchStatus, Rulebook, TicketStatus};
use evenmatch_terms::{MatchId, Name, PlayerId, Time};

pub(crate) use allocation::{abandon, stuck_match};
pub use allocation::{
    allocated, allocation_failed, any_to_allocate, claim, claimable, take_attempts,
};
pub use backfill::{
    BackfillRequest, backfill_of, fill, open_backfill, open_backfills, withdraw_backfill,
};
pub use deadlines::{any_due, sweep};
pub use ending::{Abort, abort, finish};
pub use forming::{Outcome, form};
pub use ready_check::{accept, decline};

use crate::sql::{Db, Row, params};
use crate::{Error, Result, Tx, players, tickets};

/// Keeps the service's ids apart from those of histories and of matches made elsewhere.
const ID_PREFIX: &str = "em-";

/// Which matches to list.
#[derive(Clone, Default)]
pub struct Filter {
    /// Only this queue's.
    pub queue: Option<Name>,
    /// Only those in this status.
    pub status: Option<MatchStatus>,
    /// Only those older than this one.
    pub before: Option<MatchId>,
}

/// The match with this id.
pub fn get(db: &mut Db, id: &MatchId) -> Result<MatchRecord> {
    by_number(db, number(id))?.ok_or_else(|| Error::NotFound(format!("there is no match `{id}`")))
}

/// Whether an id has the form that the service gives its own matches.
pub fn is_own_id(id: &MatchId) -> bool {
    number(id).is_some()
}

/// Up to `most` matches, newest first.
pub fn list(db: &mut Db, filter: &Filter, most: usize) -> Result<Vec<MatchRecord>> {
    let before = filter.before.as_ref().and_then(number).unwrap_or(u64::MAX);
    db.all(
        "SELECT body FROM matches
         WHERE number < $1 AND queue = COALESCE($2, queue) AND status = COALESCE($3, status)
         ORDER BY number DESC LIMIT $4",
        params![before, filter.queue, filter.status.map(MatchStatus::as_str), most],
        read,
    )
}

/// Visits, oldest first, the matches that a queue has played among the `most` newest of all queues.
pub fn each_recent(
    db: &mut Db,
    queue: &Name,
    most: i64,
    mut visit: impl FnMut(MatchRecord),
) -> Result<()> {
    let after = db.counter("matches")? - most;
    db.each(
        "SELECT body FROM matches
         WHERE number > $1 AND queue = $2 AND status IN ('ready', 'finished') ORDER BY number",
        params![after, queue],
        |row| read(row).map(&mut visit),
    )
}

pub(crate) fn live_for(
    db: &mut Db,
    player: &PlayerId,
    known: &players::Known,
) -> Result<Option<MatchRecord>> {
    Ok(by_number(db, known.newest_match)?.filter(|record| record.is_live() && record.holds(player)))
}

pub(crate) fn is_live(db: &mut Db, id: &MatchId) -> Result<bool> {
    let sql = "SELECT number FROM matches WHERE number = $1 AND due IS NOT NULL";
    Ok(db.one(sql, params![number(id)], |_| Ok(()))?.is_some())
}

fn number(id: &MatchId) -> Option<u64> {
    let number = id.strip_prefix(ID_PREFIX)?.parse().ok()?;
    (MatchId::numbered(ID_PREFIX, number) == *id).then_some(number)
}

fn by_number(db: &mut Db, number: Option<u64>) -> Result<Option<MatchRecord>> {
    let Some(number) = number else { return Ok(None) };
    db.one("SELECT body FROM matches WHERE number = $1", params![number], read)
}

fn read(row: Row<'_>) -> Result<MatchRecord> {
    row.json(0)
}

fn wrong_status(record: &MatchRecord) -> Error {
    let reason = record.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    Error::Conflict(format!("the match `{}` is {}{reason}", record.id, record.status))
}

fn save(tx: &mut Tx<'_>, record: &MatchRecord) -> Result<()> {
    let (now, body): (Time, _) = (tx.now(), serde_json::to_string(record)?);
    tx.execute(
        "INSERT INTO matches (number, queue, status, changed_at, due, body)
         VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (number) DO UPDATE SET status = $3, changed_at = $4, due = $5, body = $6",
        params![
            number(&record.id),
            record.queue,
            record.status.as_str(),
            now,
            record.deadline,
            body
        ],
    )
}

/// Writes a match that has reached a new stage, and says so.
fn announce(tx: &mut Tx<'_>, record: &MatchRecord) -> Result<()> {
    save(tx, record)?;
    let r#match = Box::new(record.clone());
    tx.emit(match record.status {
        MatchStatus::Proposed => Event::MatchProposed { r#match },
        MatchStatus::Allocating => Event::MatchAllocating { r#match },
        MatchStatus::Ready => Event::MatchReady { r#match },
        MatchStatus::Finished | MatchStatus::Aborted => Event::MatchAborted { r#match },
    })
}

/// Like [`announce`], for a match whose tickets are proposed: once it is ready, they are matched.
fn advance(tx: &mut Tx<'_>, book: &Rulebook, record: &MatchRecord) -> Result<()> {
    if record.status == MatchStatus::Ready {
        for mut stored in seated_tickets(tx, record)? {
            stored.ticket.seat(&record.id, TicketStatus::Matched, tx.now());
            tickets::save(tx, book, &mut stored)?;
        }
    }
    announce(tx, record)
}

/// The match's tickets that are still kept, and still belong to it.
fn seated_tickets(db: &mut Db, record: &MatchRecord) -> Result<Vec<tickets::Stored>> {
    let mut seated = Vec::new();
    for id in record.line_up.tickets() {
        let found = tickets::find(db, id)?;
        seated.extend(found.filter(|stored| stored.ticket.match_id.as_ref() == Some(&record.id)));
    }
    Ok(seated)
}
