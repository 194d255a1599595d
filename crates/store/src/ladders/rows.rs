//! Stored standings, and the lists that are kept in step with them.

use std::collections::BTreeMap;

use evenmatch_ladder::{Order, Standing};

use super::generation::Generation;
use super::keys::alias;
use super::levels::LevelChanges;
use super::list::{self, ListMoves, sort_key};
use crate::sql::{Db, Value, params};
use crate::{Result, Tx};

pub(super) type Standings = BTreeMap<u64, Standing>;

/// The rows that these players have on a board.
pub(super) fn load(db: &mut Db, board: u64, players: &[u64]) -> Result<Standings> {
    let (players, mut rows): (Vec<Value>, _) =
        (players.iter().map(Value::of).collect(), Standings::new());
    let select = "SELECT player, body FROM ladder_standings WHERE board = $1 AND player";
    db.each_in(select, params![board], &players, |row| {
        rows.insert(row.get(0)?, row.json(1)?);
        Ok(())
    })?;
    Ok(rows)
}

/// The rows of those of these players whom a rollover has yet to carry into the new season.
pub(super) fn left_behind(
    db: &mut Db,
    generation: &Generation,
    players: &[u64],
    current: &Standings,
) -> Result<Standings> {
    let Some(sweep) = generation.sweep.filter(|sweep| sweep.board != generation.board()) else {
        return Ok(Standings::new());
    };
    let missing: Vec<u64> =
        players.iter().copied().filter(|key| !current.contains_key(key)).collect();
    load(db, sweep.board, &missing)
}

/// These players' standings as they are now, whether or not a sweep has reached them.
pub(super) fn current(db: &mut Db, generation: &Generation, players: &[u64]) -> Result<Standings> {
    let mut rows = load(db, generation.board(), players)?;
    if generation.sweep.is_some() {
        rows.append(&mut left_behind(db, generation, players, &rows)?);
        let mut ladder = generation.resume().quiet(true);
        for (key, row) in &mut rows {
            ladder.restore(&alias(*key), row.clone());
            *row = ladder.standing(&alias(*key)).cloned().unwrap_or_default();
        }
    }
    Ok(rows)
}

/// One player's row on a board, as it is stored and as it should be.
pub(super) struct Replacement<'a> {
    pub(super) player: u64,
    pub(super) old: Option<&'a Standing>,
    pub(super) new: Option<&'a Standing>,
}

/// Writes rows of one board, with their levels and their moves in its lists.
pub(super) fn replace(tx: &mut Tx<'_>, board: u64, rows: &[Replacement<'_>]) -> Result<()> {
    let (mut shifts, mut moves, mut standings) =
        (LevelChanges::default(), ListMoves::default(), Vec::new());
    for &Replacement { player, old, new } in rows {
        moves.add(player, old, new);
        old.into_iter().for_each(|old| shifts.add(old, -1));
        let Some(new) = new else { continue };
        shifts.add(new, 1);
        let scores = [Order::Rating, Order::Points].map(|order| new.score(order).map(sort_key));
        let body = serde_json::to_string(new)?;
        standings.push((player, scores, new.is_seated(), new.last_active(), new.due(), body));
    }
    tx.execute_rows(
        "DELETE FROM ladder_standings WHERE board = $1 AND player = $2",
        rows.iter().filter(|row| row.new.is_none()).map(|row| *params![board, row.player]),
    )?;
    tx.execute_rows(
        "INSERT INTO ladder_standings
             (board, player, by_rating, by_points, seated, last_active, due, body)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
         ON CONFLICT (board, player) DO UPDATE SET by_rating = excluded.by_rating,
             by_points = excluded.by_points, seated = excluded.seated,
             last_active = excluded.last_active, due = excluded.due, body = excluded.body",
        standings.iter().map(|(player, by, seated, active, due, body)| {
            *params![board, *player, by[0], by[1], *seated, *active, *due, *body]
        }),
    )?;
    moves.write(tx, board)?;
    shifts.write(tx, board)
}

/// Fills the lists and levels of every board, which must be empty, from its standings.
pub(crate) fn list_all(db: &mut Db) -> Result<()> {
    const ROWS_AT_ONCE: usize = 10_000;
    let mut after = (0_u64, 0_u64);
    loop {
        let page: Vec<(u64, u64, Standing)> = db.all(
            "SELECT board, player, body FROM ladder_standings WHERE (board, player) > ($1, $2)
             ORDER BY board, player LIMIT $3",
            params![after.0, after.1, ROWS_AT_ONCE],
            |row| Ok((row.get(0)?, row.get(1)?, row.json(2)?)),
        )?;
        for of_board in page.chunk_by(|a, b| a.0 == b.0) {
            let (mut levels, mut moves) = (LevelChanges::default(), ListMoves::default());
            for (board, player, standing) in of_board {
                levels.add(standing, 1);
                moves.add(*player, None, Some(standing));
                after = (*board, *player);
            }
            levels.write(db, after.0)?;
            moves.write(db, after.0)?;
            list::merge_moves(db, (after.0, after.0))?;
        }
        if page.len() < ROWS_AT_ONCE {
            return Ok(());
        }
    }
}

/// Those who hold the top tier's seats.
pub(super) fn seated(db: &mut Db, board: u64) -> Result<Vec<u64>> {
    let sql = "SELECT player FROM ladder_standings WHERE board = $1 AND seated = 1";
    db.all(sql, params![board], |row| row.get(0))
}
