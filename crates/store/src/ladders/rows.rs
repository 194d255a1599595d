//! Stored standings, and the lists and counts that are kept in step with them.

use std::collections::BTreeMap;

use evenmatch_ladder::{Order, Standing};

use super::fold::Fold;
use super::keys::{alias, each_in};
use crate::sql::{Db, Value, params};
use crate::{Result, Tx};

pub(super) type Rows = BTreeMap<u64, Standing>;

/// The rows that these players have on a board.
pub(super) fn load(db: &mut Db, board: u64, players: &[u64]) -> Result<Rows> {
    let (players, mut rows): (Vec<Value>, _) =
        (players.iter().map(Value::of).collect(), Rows::new());
    let select = "SELECT player, body FROM ladder_standings WHERE board = $1 AND player";
    each_in(db, select, params![board], &players, |row| {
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

/// Writes the rows of one board. The counts by points are written once, at the end.
pub(super) struct Writer {
    board: u64,
    counts: BTreeMap<i32, i64>,
}

impl Writer {
    pub(super) fn new(board: u64) -> Self {
        Self { board, counts: BTreeMap::new() }
    }

    /// Replaces a player's row, which is `old`, with `new`.
    pub(super) fn replace(
        &mut self,
        tx: &mut Tx<'_>,
        player: u64,
        old: Option<&Standing>,
        new: Option<&Standing>,
    ) -> Result<()> {
        if let Some(old) = old {
            let sql = "DELETE FROM ladder_roles
                       WHERE board = $1 AND role = $2 AND by_role = $3 AND player = $4";
            self.list(tx, sql, player, old, -1)?;
        }
        let Some(new) = new else {
            let sql = "DELETE FROM ladder_standings WHERE board = $1 AND player = $2";
            return tx.execute(sql, params![self.board, player]);
        };
        let sql = "INSERT INTO ladder_roles (board, role, by_role, player) VALUES ($1, $2, $3, $4)";
        self.list(tx, sql, player, new, 1)?;
        let [rating, conservative, points] = [Order::Rating, Order::Conservative, Order::Points]
            .map(|order| new.score(order).map(sort_key));
        let (seated, body) = (new.is_seated(), serde_json::to_string(new)?);
        tx.execute(
            "INSERT INTO ladder_standings
                 (board, player, by_rating, by_conservative, by_points, seated, last_active, due, body)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
             ON CONFLICT (board, player) DO UPDATE SET by_rating = $3, by_conservative = $4,
                 by_points = $5, seated = $6, last_active = $7, due = $8, body = $9",
            params![self.board, player, rating, conservative, points, seated, new.last_active(), new.due(), body],
        )
    }

    /// Adds a row to the counts and the roles' lists, or takes it out.
    fn list(
        &mut self,
        tx: &mut Tx<'_>,
        sql: &str,
        player: u64,
        row: &Standing,
        heads: i64,
    ) -> Result<()> {
        if let Some(total) = row.score(Order::Points).and(row.total()) {
            *self.counts.entry(total).or_default() += heads;
        }
        row.role_scores().try_for_each(|(role, score)| {
            tx.execute(sql, params![self.board, role, sort_key(score), player])
        })
    }

    pub(super) fn finish(self, tx: &mut Tx<'_>) -> Result<()> {
        self.counts.iter().filter(|(_, heads)| **heads != 0).try_for_each(|(total, heads)| {
            tx.execute(
                "INSERT INTO ladder_counts (board, total, players) VALUES ($1, $2, $3)
                 ON CONFLICT (board, total) DO UPDATE SET players = ladder_counts.players + $3",
                params![self.board, total, heads],
            )
        })
    }
}

/// How many listed players of a board have more than `total` points, and how many have any.
pub(super) fn ahead_of(db: &mut Db, board: u64, total: i32) -> Result<(u64, u64)> {
    let sums = db.one(
        "SELECT CAST(COALESCE(SUM(CASE WHEN total > $2 THEN players END), 0) AS BIGINT),
                CAST(COALESCE(SUM(players), 0) AS BIGINT)
         FROM ladder_counts WHERE board = $1",
        params![board, total],
        |row| Ok((row.get(0)?, row.get(1)?)),
    )?;
    Ok(sums.unwrap_or_default())
}

/// How many listed players of a board have each total of points, from the most down.
pub(super) fn counts(db: &mut Db, board: u64) -> Result<Vec<(i32, u64)>> {
    db.all(
        "SELECT total, players FROM ladder_counts WHERE board = $1 AND players > 0 ORDER BY total DESC",
        params![board],
        |row| Ok((row.get(0)?, row.get(1)?)),
    )
}

/// Those who hold the top tier's seats.
pub(super) fn seated(db: &mut Db, board: u64) -> Result<Vec<u64>> {
    let sql = "SELECT player FROM ladder_standings WHERE board = $1 AND seated = 1";
    db.all(sql, params![board], |row| row.get(0))
}
