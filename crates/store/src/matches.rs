//! Stored matches, and their backfills.

use std::collections::BTreeSet;

use evenmatch_config::AllocatorKind;
use evenmatch_engine::commands::Allocated;
use evenmatch_engine::{
    Changed, GameServer, MatchRecord, MatchState, MatchStatus, Rulebook, match_id, match_number,
};
use evenmatch_matcher::Backfill;
use evenmatch_terms::{MatchId, Name, PlayerId, Time};

use crate::sql::{Db, Lock, Row, Value, params};
use crate::{Error, Page, Result, Tx, events, mentions};

pub(crate) const LOCK: &str =
    "SELECT number, body, backfill FROM matches WHERE number = ANY($1) ORDER BY number FOR UPDATE";

/// Which matches to list.
#[derive(Clone, Default)]
pub struct Filter {
    /// Only this queue's.
    pub queue: Option<Name>,
    /// Only those in which this player has a seat.
    pub player: Option<PlayerId>,
    /// Only those in this status.
    pub status: Option<MatchStatus>,
    /// Only those older than this one.
    pub before: Option<MatchId>,
}

/// The match with this id.
pub fn get(db: &mut Db, id: &MatchId) -> Result<MatchRecord> {
    find(db, id)?.ok_or_else(|| Error::NotFound(format!("there is no match `{id}`")))
}

/// The match with this id, if it is still kept.
pub fn find(db: &mut Db, id: &MatchId) -> Result<Option<MatchRecord>> {
    let Some(number) = match_number(id) else { return Ok(None) };
    db.one("SELECT body FROM matches WHERE number = $1", params![number], read)
}

/// Whether an id has the form that the service gives its own matches.
pub fn is_own_id(id: &MatchId) -> bool {
    match_number(id).is_some()
}

/// A page of up to `most` matches, newest first.
pub fn list(db: &mut Db, filter: &Filter, most: usize) -> Result<Page<MatchRecord>> {
    let before = filter.before.as_ref().and_then(match_number).unwrap_or(u64::MAX);
    if let Some(player) = &filter.player {
        return list_of_player(db, player, filter, before, most);
    }
    let status = filter.status.map_or("", MatchStatus::as_str);
    let in_queue = if filter.queue.is_some() { "queue = $4" } else { "$4 = ''" };
    let sql = format!(
        "SELECT body FROM matches WHERE number < $1 AND ($2 = '' OR status = $2) AND {in_queue}
         ORDER BY number DESC LIMIT $3"
    );
    let queue = filter.queue.as_deref().unwrap_or("");
    db.page(&sql, params![before, status, most + 1, queue], most, read)
}

/// A match's events are kept for as long as it is, so those that name the player lead to it.
fn list_of_player(
    db: &mut Db,
    player: &PlayerId,
    filter: &Filter,
    before: u64,
    most: usize,
) -> Result<Page<MatchRecord>> {
    const READ_AT_ONCE: usize = 100;
    let mut numbers = BTreeSet::new();
    for positions in mentions::after(db, player, 0)?.chunks(READ_AT_ONCE) {
        let events = events::at(db, positions)?;
        let records = events.iter().filter_map(|recorded| recorded.event.r#match());
        numbers.extend(records.filter_map(|record| match_number(&record.id)));
    }
    let is_wanted = |record: &MatchRecord| {
        record.has_seat_for(player)
            && filter.queue.as_ref().is_none_or(|queue| *queue == record.queue)
            && filter.status.is_none_or(|status| status == record.status)
    };
    let (older, mut page) = (Vec::from_iter(numbers.range(..before).copied()), Page::new(most));
    for numbers in older.rchunks(READ_AT_ONCE) {
        let sql = "SELECT number, body FROM matches WHERE number = ANY($1)";
        let query = db.ask_keys(sql, params![], numbers.iter().map(Value::of))?;
        let mut rows: Vec<(u64, usize, MatchRecord)> =
            db.collect(query, |row| Ok((row.get(0)?, row.get::<&str>(1)?.len(), row.json(1)?)))?;
        rows.sort_unstable_by_key(|(number, ..)| *number);
        for (_, bytes, record) in rows.into_iter().rev().filter(|(.., record)| is_wanted(record)) {
            page.offer(bytes, || Ok(record))?;
        }
        if page.has_more {
            break;
        }
    }
    Ok(page)
}

/// A page of up to `most` disputed matches after this one, oldest first.
pub fn disputed(db: &mut Db, after: Option<&MatchId>, most: usize) -> Result<Page<MatchRecord>> {
    let sql = "SELECT body FROM matches WHERE status = 'disputed' AND number > $1
               ORDER BY number LIMIT $2";
    db.page(sql, params![after.and_then(match_number).unwrap_or(0), most + 1], most, read)
}

/// The ladders of the queues that their schedules have closed, and whose last matches are still
/// being played. Their seasons wait, so that a match that began before an event's end counts in it.
pub fn ladders_in_overtime(db: &mut Db, book: &Rulebook) -> Result<Vec<Name>> {
    // A little ahead, since the season's end is looked at a moment later.
    let (soon, mut ladders) = (db.now() + evenmatch_terms::Span::from_secs(5), Vec::new());
    for queue in book.queues().filter(|queue| !queue.config().is_open(soon)) {
        let sql = "SELECT 1 FROM matches WHERE due >= $1 AND queue = $2 LIMIT 1";
        let live = db.one(sql, params![Time::from_millis(i64::MIN), queue.name], |_| Ok(()))?;
        ladders.extend(live.map(|()| queue.ladder.clone()));
    }
    Ok(ladders)
}

/// Visits, oldest first, the matches that went ahead among a queue's newest `most`, but for those
/// that ended before `since`.
pub fn each_recent(
    db: &mut Db,
    queue: &Name,
    since: Time,
    most: usize,
    mut visit: impl FnMut(MatchRecord),
) -> Result<()> {
    let sql = "SELECT number FROM matches WHERE queue = $1 ORDER BY number DESC LIMIT 1 OFFSET $2";
    let after: Option<u64> = db.one(sql, params![queue, most], |row| row.get(0))?;
    db.each(
        "SELECT body FROM matches WHERE queue = $1 AND number > $2 AND changed_at >= $3
         AND status IN ('ready', 'finished') ORDER BY number",
        params![queue, after.unwrap_or(0), since],
        |row| {
            read(row).map(|record| {
                if !record.private {
                    visit(record)
                }
            })
        },
    )
}

/// Up to `most` matches whose time is up, less those that are the allocator's to try again.
pub fn due(db: &mut Db, book: &Rulebook, most: usize) -> Result<Vec<MatchId>> {
    let calls_out =
        matches!(book.config().allocator.kind, AllocatorKind::Webhook | AllocatorKind::Agones);
    db.all(
        "SELECT number FROM matches WHERE due <= $1 AND status <> $2 ORDER BY due LIMIT $3",
        params![db.now(), if calls_out { MatchStatus::Allocating.as_str() } else { "" }, most],
        |row| row.get(0).map(match_id),
    )
}

/// Up to `most` matches for which a game server is due to be asked for.
pub fn to_allocate(db: &mut Db, most: usize) -> Result<Vec<MatchId>> {
    db.all(
        "SELECT number FROM matches WHERE status = 'allocating' AND due <= $1
         ORDER BY number LIMIT $2",
        params![db.now(), most],
        |row| row.get(0).map(match_id),
    )
}

/// Gives a game server that asks for work the oldest match that waits for one, of these queues if
/// any are named. A match without a region suits any server, and a server without one any match.
pub fn claim(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    queues: &[Name],
    region: Option<&Name>,
    server: &GameServer,
) -> Result<Option<MatchRecord>> {
    const PAGE: usize = 64;
    let suits = |record: &MatchRecord| {
        (queues.is_empty() || queues.contains(&record.queue))
            && region.zip(record.line_up.region.as_ref()).is_none_or(|(here, there)| here == there)
    };
    // Servers that ask at once would all pick the same match.
    tx.lock("claims", Lock::Exclusive)?;
    let mut after = Some(0);
    while after.is_some() {
        let page = tx.all(
            "SELECT body FROM matches WHERE status = 'allocating' AND number > $1
             ORDER BY number LIMIT $2",
            params![after, PAGE],
            read,
        )?;
        after = page.get(PAGE - 1).and_then(|last| match_number(&last.id));
        for asked in page.into_iter().filter(suits) {
            let command = Allocated { asked, server: server.clone() };
            if let Some(Ok(record)) = tx.run_all(book, [command])?.pop() {
                return Ok(Some(record));
            }
        }
    }
    Ok(None)
}

/// The open backfills of these matches.
pub fn backfills_of<'a>(
    db: &mut Db,
    ids: impl IntoIterator<Item = &'a MatchId>,
) -> Result<Vec<Backfill>> {
    let numbers = ids.into_iter().filter_map(match_number).map(|n| Value::Int(n.cast_signed()));
    let sql = "SELECT backfill FROM matches WHERE number = ANY($1) AND backfill IS NOT NULL";
    let query = db.ask_keys(sql, params![], numbers)?;
    db.collect(query, |row| row.json(0))
}

/// A queue's open backfills.
pub fn open_backfills(db: &mut Db, queue: &Name) -> Result<Vec<Backfill>> {
    let sql =
        "SELECT backfill FROM matches WHERE queue = $1 AND backfill IS NOT NULL ORDER BY number";
    db.all(sql, params![queue], |row| row.json(0))
}

/// Those of these matches that have yet to end.
pub(crate) fn live_among<'a>(
    db: &mut Db,
    ids: impl IntoIterator<Item = &'a MatchId>,
) -> Result<Vec<MatchId>> {
    let numbers = ids.into_iter().filter_map(match_number).map(|n| Value::Int(n.cast_signed()));
    let sql = "SELECT number FROM matches WHERE number = ANY($1) AND due IS NOT NULL";
    let query = db.ask_keys(sql, params![], numbers)?;
    db.collect(query, |row| row.get(0).map(match_id))
}

fn read(row: Row<'_>) -> Result<MatchRecord> {
    row.json(0)
}

/// Reads a row of [`LOCK`].
pub(crate) fn read_state(row: Row<'_>) -> Result<MatchState> {
    Ok(MatchState { record: row.json(1)?, backfill: row.json(2)? })
}

pub(crate) fn save(db: &mut Db, matches: &[Changed<'_, MatchId, MatchState>]) -> Result<()> {
    let (now, mut rows) = (db.now(), Vec::with_capacity(matches.len()));
    for Changed { key, value: state, .. } in matches {
        let backfill = state.backfill.as_ref().map(serde_json::to_string).transpose()?;
        let body = serde_json::to_string(&state.record)?;
        let (status, queue) = (state.record.status.as_str(), &state.record.queue);
        rows.push((match_number(key), queue, status, state.due(), body, backfill));
    }
    db.execute_rows(
        "INSERT INTO matches (number, queue, status, changed_at, due, body, backfill)
         VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (number) DO UPDATE SET status = excluded.status, due = excluded.due,
             changed_at = excluded.changed_at, body = excluded.body, backfill = excluded.backfill",
        rows.iter().map(|(number, queue, status, due, body, backfill)| {
            *params![*number, *queue, *status, now, *due, *body, *backfill]
        }),
    )
}
