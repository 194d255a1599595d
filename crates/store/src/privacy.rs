//! Everything that is kept about one player: giving it to them, and erasing it.

use std::sync::Arc;

use evenmatch_board::Group;
use evenmatch_engine::commands::Cancel;
use evenmatch_engine::{
    Erasure, Event, MatchRecord, Recorded, Room, Rulebook, TicketRecord, Topic,
};
use evenmatch_terms::{PlayerId, Time};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::sql::{Db, params};
use crate::{Error, Result, Store, Tx, board, ladders, players, rooms};

/// The tables whose JSON may name a player, each with its key.
const TICKETS: Table = ("tickets", "number");
const MATCHES: Table = ("matches", "number");
const EVENTS: Table = ("events", "position");
const ROWS_IN_A_WRITE: usize = 50;

type Table = (&'static str, &'static str);

/// Everything that is kept about one player.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PlayerExport")]
pub struct Export {
    /// The player.
    pub id: PlayerId,
    /// The dodges that count toward their next cooldown.
    pub dodges: usize,
    /// When their last cooldown ends, or ended.
    pub cooldown_until: Option<Time>,
    /// Their tickets, without the others of their party.
    pub tickets: Vec<TicketRecord>,
    /// Their matches.
    pub matches: Vec<MatchRecord>,
    /// The events about them that their tickets and matches do not already show.
    pub events: Vec<Recorded>,
    /// Their standings, histories, flags and seasons.
    pub ladders: Vec<ladders::Export>,
    /// The groups on the board that name them.
    pub groups: Vec<Group>,
    /// Their parties, lobbies, challenges and invitations, without the other players.
    pub rooms: Vec<Room>,
}

/// Everything that is kept about a player. It reads every ticket, match and event.
pub fn export(db: &mut Db, id: &PlayerId) -> Result<Export> {
    let known = players::find(db, id)?;
    let mut export = Export {
        id: id.clone(),
        dodges: known.as_ref().map_or(0, |known| known.dodges),
        cooldown_until: known.as_ref().and_then(|known| known.cooldown_until),
        tickets: Vec::new(),
        matches: Vec::new(),
        events: Vec::new(),
        ladders: ladders::export(db, id)?,
        groups: board::export(db, id)?,
        rooms: rooms::export(db, id)?,
    };
    each_mention(db, TICKETS, id, |_, body| {
        let mut ticket: TicketRecord = serde_json::from_value(body)?;
        ticket.entries_mut().for_each(|(_, players)| players.retain(|player| player.id == *id));
        export.tickets.extend(ticket.holds(id).then_some(ticket));
        Ok(())
    })?;
    each_mention(db, MATCHES, id, |_, body| {
        let record: MatchRecord = serde_json::from_value(body)?;
        let is_theirs = record.line_up.seats().any(|seat| seat.id == *id);
        export.matches.extend(is_theirs.then_some(record));
        Ok(())
    })?;
    let mut positions = Vec::new();
    each_mention(db, EVENTS, id, |position, body| {
        let event: Event = serde_json::from_value(body)?;
        let is_news =
            matches!(event, Event::PlayerCooldown { .. } | Event::Ladder(_) | Event::Group(_))
                || event.room().is_some();
        positions.extend(
            (is_news && event.topics().contains(&Topic::Player(id.clone()))).then_some(position),
        );
        Ok(())
    })?;
    for position in positions {
        export.events.extend(crate::events::after(db, position - 1, 1)?);
    }
    // The board names players whom no queue or ladder has seen.
    if known.is_none()
        && export.groups.is_empty()
        && export.rooms.is_empty()
        && export.events.is_empty()
    {
        return Err(Error::NotFound(format!("nothing is kept about `{id}`")));
    }
    Ok(export)
}

/// Erases a player. Their results stay, without a name, so that others' ratings stand.
///
/// It takes several writes. If it is cut short, calling it again finishes the job.
pub async fn erase(store: &Store, book: Arc<Rulebook>, id: PlayerId) -> Result<()> {
    let player = id.clone();
    let alias = store.write(move |tx| unlink(tx, &book, &player)).await?;
    let search = store.read(move |db| {
        let (mut erasure, mut rows) = (Erasure::new(id.clone(), alias), Vec::new());
        for table in [EVENTS, MATCHES, TICKETS] {
            each_mention(db, table, &id, |key, body| {
                erasure.learn(&body);
                rows.push((table, key));
                Ok(())
            })?;
        }
        Ok((Arc::new(erasure), rows))
    });
    let (erasure, rows) = search.await?;
    for rows in rows.chunks(ROWS_IN_A_WRITE) {
        let (erasure, rows) = (Arc::clone(&erasure), rows.to_vec());
        store.write(move |tx| rows.iter().try_for_each(|row| rewrite(tx, &erasure, *row))).await?;
    }
    store.write(|tx| tx.emit(Event::PlayerErased {})).await
}

/// Cuts the link from a player's id to their key, and gives the alias that is to replace the id.
fn unlink(tx: &mut Tx<'_>, book: &Rulebook, id: &PlayerId) -> Result<PlayerId> {
    let presence = players::presence(tx, id)?;
    if let Some(live) = presence.live_match {
        let cause = format!("`{id}` is in the match `{}`: finish or abort it first", live.id);
        return Err(Error::Conflict(cause));
    }
    if let Some(ticket) = presence.ticket.filter(TicketRecord::is_active) {
        tx.run(book, Cancel(ticket.id))?;
    }
    ladders::erase(tx, id)?;
    board::erase(tx, id)?;
    rooms::erase(tx, book, id)?;
    tx.execute("DELETE FROM players WHERE id = $1", params![id])?;
    Ok(PlayerId::numbered("erased-", tx.next("erasures")?))
}

fn rewrite(tx: &mut Tx<'_>, erasure: &Erasure, (table, key): (Table, u64)) -> Result<()> {
    let (name, key_column) = table;
    let sql = format!("SELECT body FROM {name} WHERE {key_column} = $1");
    let Some(old) = tx.one(&sql, params![key], |row| row.json::<Value>(0))? else { return Ok(()) };
    let mut new = old.clone();
    erasure.apply(&mut new);
    if table == TICKETS && new["id"] != old["id"] {
        return tx.execute("DELETE FROM tickets WHERE number = $1", params![key]);
    }
    let sql = format!("UPDATE {name} SET body = $2 WHERE {key_column} = $1");
    tx.execute(&sql, params![key, new.to_string()])
}

/// Visits each row whose JSON holds the player's id somewhere. Some will hold it by chance.
fn each_mention(
    db: &mut Db,
    (name, key_column): Table,
    id: &PlayerId,
    mut visit: impl FnMut(u64, Value) -> Result<()>,
) -> Result<()> {
    let sql = format!(
        "SELECT {key_column}, body FROM {name} WHERE replace(body, $1, '') <> body ORDER BY 1"
    );
    db.each(&sql, params![serde_json::to_string(id)?], |row| visit(row.get(0)?, row.json(1)?))
}
