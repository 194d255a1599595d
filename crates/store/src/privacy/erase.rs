//! Erasing a player.

use std::sync::Arc;

use evenmatch_engine::commands::Cancel;
use evenmatch_engine::{Erasure, Event, Rulebook};
use evenmatch_terms::{MatchId, Name, PlayerId};

use super::lookup::PlayerRecords;
use super::rewrite;
use crate::sql::{Db, params};
use crate::text_mentions::{self, ACTS};
use crate::{
    Error, Result, Store, Tx, audit, board, directory, erased_suspensions, events, ladders, logins,
    notes, players, rooms, tokens,
};

const ROWS_IN_A_WRITE: usize = 100;
const LAST_ERASURE: &str = "last erasure";

/// Erases a player, with the ids that were linked to theirs or merged into it. Their results stay,
/// without a name, so that others' ratings stand.
///
/// It takes several writes. If it is cut short, calling it again finishes the job: an id's events and
/// its link, which lead to everything else, are dealt with last.
pub async fn erase(store: &Store, book: Arc<Rulebook>, id: PlayerId) -> Result<()> {
    let ids = store.read(move |db| {
        let mut ids = logins::links_of(db, &id)?;
        ids.push(id);
        ids.iter().try_for_each(|id| check_no_live_match(db, id)).map(|()| ids)
    });
    for id in ids.await? {
        erase_id(store, Arc::clone(&book), id).await?;
    }
    Ok(())
}

async fn erase_id(store: &Store, book: Arc<Rulebook>, id: PlayerId) -> Result<()> {
    let (player, rules) = (id.clone(), Arc::clone(&book));
    let alias = store.write(move |tx| unlink(tx, &rules, &player)).await?;
    let player = id.clone();
    let rooms = store.read(move |db| rooms::mentioning(db, &player)).await?;
    let player = id.clone();
    let records = store.read(move |db| PlayerRecords::find(db, &player, |_| Ok(()))).await?;
    let erasure = Arc::new(Erasure::new(&book, id, alias, records.own_tickets));

    for ids in rooms.chunks(ROWS_IN_A_WRITE) {
        let (erasure, ids) = (Arc::clone(&erasure), ids.to_vec());
        store.write(move |tx| rewrite::rooms(tx, &erasure, &ids)).await?;
    }
    type Rewrite = fn(&mut Tx<'_>, &Erasure, &[u64]) -> Result<()>;
    let tables: [(Rewrite, Vec<u64>); 3] = [
        (rewrite::matches, records.matches.into_iter().collect()),
        (rewrite::tickets, records.tickets.into_keys().collect()),
        (rewrite::events, records.events),
    ];
    for (rewrite, keys) in tables {
        for keys in keys.chunks(ROWS_IN_A_WRITE) {
            let (erasure, keys) = (Arc::clone(&erasure), keys.to_vec());
            store.write(move |tx| rewrite(tx, &erasure, &keys)).await?;
        }
    }
    let finish = store.write(move |tx| {
        rewrite_texts(tx, &erasure)?;
        logins::erase(tx, erasure.player())?;
        announce(tx)
    });
    finish.await
}

/// The position of the last event before the newest erasure. Whatever was worked out from fewer
/// events may name the erased player, and must not be stored.
pub fn last_erasure(db: &mut Db) -> Result<u64> {
    Ok(notes::get(db, LAST_ERASURE)?.unwrap_or(0))
}

/// A match that they have left counts too, since its result will rate them.
fn check_no_live_match(db: &mut Db, id: &PlayerId) -> Result<()> {
    let records = PlayerRecords::find(db, id, |_| Ok(()))?.seated_in(db, id)?;
    let live = records.iter().find(|record| record.is_live() && record.has_seat_for(id));
    live.map_or(Ok(()), |live| Err(in_a_match(id, &live.id)))
}

fn in_a_match(id: &PlayerId, live: &MatchId) -> Error {
    Error::Conflict(format!("`{id}` is in the match `{live}`: finish or abort it first"))
}

/// Deletes the rows that are keyed by the player, and gives the alias that is to replace their id.
fn unlink(tx: &mut Tx<'_>, book: &Rulebook, id: &PlayerId) -> Result<PlayerId> {
    if let Some((key, player)) = players::lock(tx, [id])?.remove(id) {
        if let Some(live) = player.matches.last() {
            return Err(in_a_match(id, live));
        }
        if let Some(ticket) = player.active_ticket() {
            tx.run(book, Cancel(ticket.clone()))?;
        }
        keep_suspensions(tx, id, key)?;
        audit::erase(tx, key)?;
        directory::unindex(tx, id, key)?;
    }
    ladders::erase(tx, id)?;
    board::erase(tx, id)?;
    rooms::erase(tx, book, id)?;
    tokens::revoke(tx, id)?;
    tx.execute("DELETE FROM players WHERE id = $1", params![id])?;
    Ok(PlayerId::numbered("erased-", tx.next("erasures")?))
}

/// Of what admins did to the player, only a suspension that is in force is to be kept.
fn keep_suspensions(tx: &mut Tx<'_>, id: &PlayerId, key: u64) -> Result<()> {
    let acts: Vec<(Name, u64, u64)> = tx.all(
        "SELECT f.name, a.ladder, a.position FROM ladder_acts a
         JOIN ladder_folds f ON f.ladder = a.ladder AND f.stage = 'live'
         WHERE a.player = $1 ORDER BY f.name",
        params![key],
        |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)),
    )?;
    for of_a_ladder in acts.chunk_by(|a, b| a.0 == b.0) {
        let ladder = &of_a_ladder[0].0;
        let suspension = match ladders::view(tx, ladder, id, None) {
            Err(Error::NotFound(_)) => None,
            view => view?.suspension,
        };
        if let Some(suspension) = suspension {
            erased_suspensions::keep(tx, ladder, id, suspension.until)?;
        }
    }
    acts.iter().try_for_each(|act| text_mentions::set(tx, ACTS, (act.1, act.2), []))
}

/// Rewrites the free text that is kept outside tickets, matches and events.
fn rewrite_texts(tx: &mut Tx<'_>, erasure: &Erasure) -> Result<()> {
    board::erase_from_texts(tx, erasure)?;
    rewrite::reasons(tx, erasure)?;
    audit::erase_from_reasons(tx, erasure)?;
    rewrite::forecasts(tx, erasure)
}

fn announce(tx: &mut Tx<'_>) -> Result<()> {
    let head = events::head(tx)?;
    notes::put(tx, LAST_ERASURE, &head)?;
    tx.scrub_after_commit();
    tx.emit(Event::PlayerErased {})
}
