//! How many placed players stand on each level of a board. A position is a sum over levels, and so
//! costs about the same however many players there are.

use std::collections::BTreeMap;

use evenmatch_ladder::{Standing, View};

use crate::Result;
use crate::sql::{Db, params};

/// Changes to the counts of one board, by level.
#[derive(Default)]
pub(super) struct LevelChanges(BTreeMap<i32, i64>);

/// A board's occupied levels, highest first, each with the number of players on it or over it.
pub(super) struct Levels(Vec<(i32, u64)>);

impl LevelChanges {
    /// Counts a standing in, or with -1 out.
    pub(super) fn add(&mut self, standing: &Standing, heads: i64) {
        if let Some(level) = standing.level() {
            *self.0.entry(level).or_default() += heads;
        }
    }

    pub(super) fn write(&self, db: &mut Db, board: u64) -> Result<()> {
        let moved = self.0.iter().filter(|(_, heads)| **heads != 0);
        db.execute_rows(
            "INSERT INTO ladder_levels (board, level, players) VALUES ($1, $2, $3)
             ON CONFLICT (board, level)
             DO UPDATE SET players = ladder_levels.players + excluded.players",
            moved.map(|(level, heads)| *params![board, *level, *heads]),
        )
    }
}

impl Levels {
    pub(super) fn load(db: &mut Db, board: u64) -> Result<Self> {
        let mut so_far = 0;
        let running = |(level, heads)| {
            so_far += heads;
            (level, so_far)
        };
        Ok(Self(counts(db, board)?.into_iter().map(running).collect()))
    }

    /// How many players are on a higher level.
    pub(super) fn above(&self, level: i32) -> u64 {
        let higher = &self.0[..self.0.partition_point(|own| own.0 > level)];
        higher.last().map_or(0, |own| own.1)
    }

    /// Gives a view the position of its standing, if that has one.
    pub(super) fn locate(&self, view: &mut View, standing: &Standing) {
        if let Some(level) = standing.level() {
            view.locate(self.above(level), self.0.last().map_or(0, |own| own.1));
        }
    }
}

/// How many players are on a higher level than this one, and how many are placed in all.
pub(super) fn above(db: &mut Db, board: u64, level: i32) -> Result<(u64, u64)> {
    let sums = db.one(
        "SELECT CAST(COALESCE(SUM(CASE WHEN level > $2 THEN players END), 0) AS BIGINT),
                CAST(COALESCE(SUM(players), 0) AS BIGINT)
         FROM ladder_levels WHERE board = $1",
        params![board, level],
        |row| Ok((row.get(0)?, row.get(1)?)),
    )?;
    Ok(sums.unwrap_or_default())
}

/// How many players are on each level, from the highest down.
pub(super) fn counts(db: &mut Db, board: u64) -> Result<Vec<(i32, u64)>> {
    db.all(
        "SELECT level, players FROM ladder_levels
         WHERE board = $1 AND players > 0 ORDER BY level DESC",
        params![board],
        |row| Ok((row.get(0)?, row.get(1)?)),
    )
}
