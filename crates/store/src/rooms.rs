//! Stored parties, lobbies and challenges.

use std::collections::BTreeSet;

use evenmatch_engine::commands::ForgetInRoom;
use evenmatch_engine::{Changed, Refusal, Room, RoomKind, RoomState, Rulebook};
use evenmatch_terms::{GroupId, PlayerId};

use crate::sql::{Db, Row, Value, params};
use crate::{Result, Tx, players, text_mentions};

pub(crate) const LOCK: &str =
    "SELECT body, due FROM rooms WHERE id = ANY($1) ORDER BY id FOR UPDATE";

/// Anyone may invite a player, so only so many invitations are listed.
const MAX_LISTED: usize = 100;

/// The rooms that a player is in, or is invited to.
pub struct OfPlayer {
    /// Their party.
    pub party: Option<Room>,
    /// Their lobby or challenge.
    pub lobby: Option<Room>,
    /// The rooms that wait for their answer.
    pub invitations: Vec<Room>,
}

/// The room of this kind with this id.
pub fn get(db: &mut Db, id: &GroupId, kind: RoomKind) -> Result<Room> {
    Ok(find(db, id)?.filter(|room| room.kind == kind).ok_or(Refusal::NoRoom(kind))?)
}

fn find(db: &mut Db, id: &GroupId) -> Result<Option<Room>> {
    db.one("SELECT body FROM rooms WHERE id = $1", params![id], |row| row.json(0))
}

/// The id of the room that has this code.
pub fn with_code(db: &mut Db, code: &str) -> Result<Option<GroupId>> {
    db.one("SELECT id FROM rooms WHERE code = $1", params![code], |row| row.get(0))
}

/// Up to `most` rooms whose time has come.
pub fn due(db: &mut Db, most: usize) -> Result<Vec<GroupId>> {
    let sql = "SELECT id FROM rooms WHERE due <= $1 ORDER BY due LIMIT $2";
    db.all(sql, params![db.now(), most], |row| row.get(0))
}

/// A player's party, and their lobby or challenge.
pub fn joined_by(db: &mut Db, id: &PlayerId) -> Result<[Option<Room>; 2]> {
    let player = players::find(db, id)?.unwrap_or_default();
    let mut read = |id: Option<GroupId>| id.map_or(Ok(None), |id| find(db, &id));
    Ok([read(player.party)?, read(player.lobby)?])
}

/// The rooms that a player is in, or is invited to.
pub fn of_player(db: &mut Db, id: &PlayerId) -> Result<OfPlayer> {
    let [party, lobby] = joined_by(db, id)?;
    let invitations = db.page(
        "SELECT body FROM room_players JOIN rooms ON id = room
         WHERE player = $1 AND is_invited = 1 LIMIT $2",
        params![id, MAX_LISTED + 1],
        MAX_LISTED,
        |row| row.json(0),
    )?;
    Ok(OfPlayer { party, lobby, invitations: invitations.items })
}

/// The rooms that hold or invite a player, without the other players or the codes.
pub fn export(db: &mut Db, id: &PlayerId) -> Result<Vec<Room>> {
    let sql = "SELECT body FROM room_players JOIN rooms ON id = room WHERE player = $1 ORDER BY id";
    let mut rooms: Vec<Room> = db.all(sql, params![id], |row| row.json(0))?;
    rooms.retain(|room| room.is_shown_to(id));
    for room in &mut rooms {
        room.members.retain(|member| member.id == *id);
        room.invited.retain(|invitation| invitation.id == *id);
        room.code = None;
    }
    Ok(rooms)
}

/// Takes a player, and all that they wrote, out of every room.
pub fn erase(tx: &mut Tx<'_>, book: &Rulebook, player: &PlayerId) -> Result<()> {
    let sql = "SELECT room FROM room_players WHERE player = $1";
    let rooms: Vec<GroupId> = tx.all(sql, params![player], |row| row.get(0))?;
    let commands = rooms.into_iter().map(|room| ForgetInRoom { room, player: player.clone() });
    tx.run_all(book, commands).map(drop)
}

/// The rooms whose JSON has a player's id anywhere in it.
///
/// It reads every room. They are few, since each goes minutes after its last member, and an index
/// of their words would be written again at every heartbeat.
pub(crate) fn mentioning(db: &mut Db, player: &PlayerId) -> Result<Vec<GroupId>> {
    let sql = "SELECT id FROM rooms WHERE replace(body, $1, '') <> body ORDER BY id";
    db.all(sql, params![text_mentions::as_in_json(player)?], |row| row.get(0))
}

/// Reads a row of [`LOCK`].
pub(crate) fn read_state(row: Row<'_>) -> Result<(GroupId, RoomState)> {
    let room: Room = row.json(0)?;
    Ok((room.id.clone(), RoomState { room, due: row.get(1)? }))
}

pub(crate) fn save(db: &mut Db, rooms: &[Changed<'_, GroupId, RoomState>]) -> Result<()> {
    let (mut kept, mut names) = (Vec::new(), Vec::new());
    for changed in rooms.iter().filter(|changed| changed.value.due.is_some()) {
        let room = &changed.value.room;
        kept.push((changed, serde_json::to_string(room)?));
        for player in room.named_players().collect::<BTreeSet<_>>() {
            names.push((&room.id, player, room.is_open() && room.invitation(player).is_some()));
        }
    }
    let old = || rooms.iter().filter(|changed| !changed.is_new);
    let sql = "DELETE FROM room_players WHERE room = ANY($1)";
    db.execute_keys(sql, params![], old().map(|changed| Value::of(&changed.key)))?;
    let removed = old().filter(|changed| changed.value.due.is_none());
    let sql = "DELETE FROM rooms WHERE id = ANY($1)";
    db.execute_keys(sql, params![], removed.map(|changed| Value::of(&changed.key)))?;
    // If another node has just offered the same rematch, the unique key has the batch run again.
    for (is_new, sql) in [
        (false, "UPDATE rooms SET code = $2, due = $3, body = $4 WHERE id = $1"),
        (true, "INSERT INTO rooms (id, code, due, body) VALUES ($1, $2, $3, $4)"),
    ] {
        let rows = kept.iter().filter(|(changed, _)| changed.is_new == is_new);
        db.execute_rows(
            sql,
            rows.map(|(one, body)| *params![one.key, one.value.room.code, one.value.due, *body]),
        )?;
    }
    db.execute_rows(
        "INSERT INTO room_players (room, player, is_invited) VALUES ($1, $2, $3)",
        names.iter().map(|(room, player, is_invited)| *params![**room, **player, *is_invited]),
    )
}
