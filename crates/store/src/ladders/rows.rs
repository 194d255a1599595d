//! Stored standings, and the lists that are kept in step with them.

use std::collections::BTreeMap;

use evenmatch_ladder::{Order, Standing};

use super::counts::Moves;
use super::fold::Fold;
use super::keys::alias;
use crate::sql::{Db, Value, params};
use crate::{Result, Tx};

pub(super) type Rows = BTreeMap<u64, Standing>;

/// The rows that these players have on a board.
pub(super) fn load(db: &mut Db, board: u64, players: &[u64]) -> Result<Rows> {
    let (players, mut rows): (Vec<Value>, _) =
        (players.iter().map(Value::of).collect(), Rows::new());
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
    fold: &Fold,
    players: &[u64],
    current: &Rows,
) -> Result<Rows> {
    let Some(sweep) = fold.sweep.filter(|sweep| sweep.board != fold.board()) else {
        return Ok(Rows::new());
    };
    let missing: Vec<u64> =
        players.iter().copied().filter(|key| !current.contains_key(key)).collect();
    load(db, sweep.board, &missing)
}

/// These players' standings as they are now, whether or not a sweep has reached them.
pub(super) fn current(db: &mut Db, fold: &Fold, players: &[u64]) -> Result<Rows> {
    let mut rows = load(db, fold.board(), players)?;
    if fold.sweep.is_some() {
        rows.append(&mut left_behind(db, fold, players, &rows)?);
        let mut ladder = fold.resume().quiet(true);
        for (key, row) in &mut rows {
            ladder.restore(&alias(*key), row.clone());
            *row = ladder.standing(&alias(*key)).cloned().unwrap_or_default();
        }
    }
    Ok(rows)
}

/// What a `by_` column holds for a score.
pub(super) fn sort_key(score: f64) -> f64 {
    0.0 - score
}

/// One player's row on a board, as it is stored and as it should be.
pub(super) struct Replacement<'a> {
    pub(super) player: u64,
    pub(super) old: Option<&'a Standing>,
    pub(super) new: Option<&'a Standing>,
}

/// Writes rows of one board, with their counts and their roles' lists.
pub(super) fn replace(tx: &mut Tx<'_>, board: u64, rows: &[Replacement<'_>]) -> Result<()> {
    let (mut moves, mut standings, mut roles) = (Moves::default(), Vec::new(), Vec::new());
    for &Replacement { player, old, new } in rows {
        let keeps = |role| new.is_some_and(|new| new.role_scores().any(|own| own.0 == role));
        if let Some(old) = old {
            moves.add(old, -1);
            if !old.role_scores().all(|(role, _)| keeps(role)) {
                let sql = "DELETE FROM ladder_roles WHERE board = $1 AND player = $2";
                tx.execute(sql, params![board, player])?;
            }
        }
        let Some(new) = new else {
            let sql = "DELETE FROM ladder_standings WHERE board = $1 AND player = $2";
            tx.execute(sql, params![board, player])?;
            continue;
        };
        moves.add(new, 1);
        roles.extend(new.role_scores().map(|(role, score)| (player, role, sort_key(score))));
        let scores = [Order::Rating, Order::Conservative, Order::Points]
            .map(|order| new.score(order).map(sort_key));
        let body = serde_json::to_string(new)?;
        standings.push((player, scores, new.is_seated(), new.last_active(), new.due(), body));
    }
    tx.insert_rows(
        "INSERT INTO ladder_standings
             (board, player, by_rating, by_conservative, by_points, seated, last_active, due, body)",
        "ON CONFLICT (board, player) DO UPDATE SET by_rating = excluded.by_rating,
             by_conservative = excluded.by_conservative, by_points = excluded.by_points,
             seated = excluded.seated, last_active = excluded.last_active, due = excluded.due,
             body = excluded.body",
        standings.iter().map(|(player, by, seated, active, due, body)| {
            *params![board, *player, by[0], by[1], by[2], *seated, *active, *due, *body]
        }),
    )?;
    tx.insert_rows(
        "INSERT INTO ladder_roles (board, player, role, by_role)",
        "ON CONFLICT (board, player, role) DO UPDATE SET by_role = excluded.by_role",
        roles.iter().map(|(player, role, score)| *params![board, *player, *role, *score]),
    )?;
    moves.write(tx, board)
}

/// Those who hold the top tier's seats.
pub(super) fn seated(db: &mut Db, board: u64) -> Result<Vec<u64>> {
    let sql = "SELECT player FROM ladder_standings WHERE board = $1 AND seated = 1";
    db.all(sql, params![board], |row| row.get(0))
}
