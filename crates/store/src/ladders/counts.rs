//! How many players stand at each level of each leaderboard. A position is a sum over levels,
//! and so costs about the same however many players there are.

use std::collections::BTreeMap;

use evenmatch_ladder::{Order, Standing};

use crate::sql::{Db, params};
use crate::{Result, Tx};

/// The rating points in one level. Wider levels are written less often, and leave more rows of a
/// player's own level to count. A power of two divides without rounding.
const RATINGS_IN_A_LEVEL: f64 = 16.0;

/// Changes to the counts of one board, by list and level.
#[derive(Default)]
pub(super) struct Moves(BTreeMap<(i32, i32), i64>);

impl Moves {
    /// Counts a standing in, or with -1 out.
    pub(super) fn add(&mut self, standing: &Standing, heads: i64) {
        for order in [Order::Rating, Order::Conservative, Order::Points] {
            if let Some(score) = standing.score(order) {
                *self.0.entry((list(order), level(order, score))).or_default() += heads;
            }
        }
    }

    pub(super) fn write(&self, tx: &mut Tx<'_>, board: u64) -> Result<()> {
        let moved = self.0.iter().filter(|(_, heads)| **heads != 0);
        tx.insert_rows(
            "INSERT INTO ladder_counts (board, list, level, players)",
            "ON CONFLICT (board, list, level)
             DO UPDATE SET players = ladder_counts.players + excluded.players",
            moved.map(|((list, level), heads)| *params![board, *list, *level, *heads]),
        )
    }
}

/// The lowest score of the level over that of `score`.
pub(super) fn ceiling(order: Order, score: f64) -> f64 {
    (f64::from(level(order, score)) + 1.0) * width(order)
}

/// How many listed players are on a higher level than `score`, and how many are listed in all.
pub(super) fn above(db: &mut Db, board: u64, order: Order, score: f64) -> Result<(u64, u64)> {
    let sums = db.one(
        "SELECT CAST(COALESCE(SUM(CASE WHEN level > $3 THEN players END), 0) AS BIGINT),
                CAST(COALESCE(SUM(players), 0) AS BIGINT)
         FROM ladder_counts WHERE board = $1 AND list = $2",
        params![board, list(order), level(order, score)],
        |row| Ok((row.get(0)?, row.get(1)?)),
    )?;
    Ok(sums.unwrap_or_default())
}

/// How many listed players have each total of points, from the most down.
pub(super) fn by_points(db: &mut Db, board: u64) -> Result<Vec<(i32, u64)>> {
    db.all(
        "SELECT level, players FROM ladder_counts
         WHERE board = $1 AND list = $2 AND players > 0 ORDER BY level DESC",
        params![board, list(Order::Points)],
        |row| Ok((row.get(0)?, row.get(1)?)),
    )
}

fn list(order: Order) -> i32 {
    match order {
        Order::Points => 0,
        Order::Conservative => 1,
        _ => 2,
    }
}

fn width(order: Order) -> f64 {
    if order == Order::Points { 1.0 } else { RATINGS_IN_A_LEVEL }
}

fn level(order: Order, score: f64) -> i32 {
    (score / width(order)).floor() as i32
}
