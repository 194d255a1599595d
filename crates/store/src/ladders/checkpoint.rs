//! A ladder as it stood when its store was migrated. A rebuild starts from there, so that results
//! which an earlier release rated are never rated again by this one's rules.
//!
//! Only the season that was open is kept in the checkpoint. Ended seasons and histories cannot have
//! changed since, except by an erasure or a merge, so they are copied from the live generation.

use std::sync::Arc;

use evenmatch_ladder::{Ladder, Standing, State};
use serde::{Deserialize, Serialize};

use super::generation::{self, Generation, StandingsSweep};
use super::keys::alias;
use super::rows::{self, Replacement};
use crate::sql::{Db, params};
use crate::{Result, Tx};

const STANDINGS_AT_ONCE: usize = 256;
const CHANGES_AT_ONCE: usize = 2000;

pub(super) struct Checkpoint {
    /// The first entry that came after it.
    pub(super) position: u64,
    settings: i64,
    sweep: Option<StandingsSweep>,
    state: State,
}

/// How far a new generation has come with its copy.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum CopyProgress {
    Standings { season: u32, after: u64 },
    Changes { after: (u64, u64) },
}

impl Checkpoint {
    pub(super) fn find(db: &mut Db, ladder: u64) -> Result<Option<Self>> {
        let sql =
            "SELECT position, settings, sweep, state FROM ladder_checkpoints WHERE ladder = $1";
        db.one(sql, params![ladder], |row| {
            let (position, settings) = (row.get(0)?, row.get(1)?);
            Ok(Self { position, settings, sweep: row.json(2)?, state: row.json(3)? })
        })
    }

    /// The position from which a ladder's rebuilds replay.
    pub(super) fn start(db: &mut Db, ladder: u64) -> Result<u64> {
        Ok(Self::find(db, ladder)?.map_or(1, |checkpoint| checkpoint.position))
    }

    /// Gives a ladder's checkpoint up. Its standings go with the next generation that is discarded.
    pub(super) fn remove(tx: &mut Tx<'_>, ladder: u64) -> Result<()> {
        tx.execute("DELETE FROM ladder_checkpoints WHERE ladder = $1", params![ladder])
    }

    /// A new generation at the checkpoint, whose players are yet to be copied.
    pub(super) fn open(
        &self,
        tx: &mut Tx<'_>,
        live: &Generation,
    ) -> Result<(Generation, CopyProgress)> {
        let empty = Ladder::resume(generation::rules(tx, self.settings)?, self.state.clone());
        let mut next = Generation::insert(tx, &live.name, Some(live.ladder), &empty)?;
        next.position = self.position;
        next.sweep = self
            .sweep
            .map(|sweep| StandingsSweep { board: next.board_of(sweep.board as u32), ..sweep });
        next.save(tx)?;
        tx.execute(
            "INSERT INTO ladder_seasons (board, ended, settings, state)
             SELECT board - $1 + $3, ended, settings, state FROM ladder_seasons
             WHERE board > $1 AND board < $2",
            params![live.board_of(0), live.board_of(self.state.season()), next.board_of(0)],
        )?;
        Ok((next, CopyProgress::Standings { season: 1, after: 0 }))
    }

    /// The whole ladder in memory.
    pub(super) fn load(&self, db: &mut Db, live: &Generation) -> Result<Ladder> {
        let rules = generation::rules(db, self.settings)?;
        let mut ladder = Ladder::resume(Arc::clone(&rules), self.state.clone()).quiet(true);
        let mut restore = |row: crate::sql::Row<'_>| {
            ladder.restore(&alias(row.get(0)?), row.json(1)?);
            Ok(())
        };
        // A rollover that was under way had left some players in the season before.
        let left_behind = self.sweep.map(|sweep| sweep.board as u32);
        if let Some(season) = left_behind.filter(|season| *season < self.state.season()) {
            let sql = "SELECT player, body FROM ladder_standings WHERE board = $1";
            db.each(sql, params![live.board_of(season)], &mut restore)?;
        }
        let sql = "SELECT player, body FROM ladder_checkpoint_standings WHERE ladder = $1";
        db.each(sql, params![live.ladder], restore)?;
        Ok(ladder)
    }
}

impl CopyProgress {
    /// Copies a part into `next`, and gives what is left to do.
    pub(super) fn step(
        self,
        tx: &mut Tx<'_>,
        live: &Generation,
        next: &Generation,
    ) -> Result<Option<Self>> {
        match self {
            Self::Standings { season, after } => {
                let is_open = season == next.state.season();
                Ok(Some(match copy_standings(tx, (live, next), season, after)? {
                    Some(after) => Self::Standings { season, after },
                    None if is_open => Self::Changes { after: (0, 0) },
                    None => Self::Standings { season: season + 1, after: 0 },
                }))
            }
            Self::Changes { after } => {
                Ok(copy_changes(tx, (live, next), after)?.map(|after| Self::Changes { after }))
            }
        }
    }
}

/// Gives the last player copied, if there may be more.
fn copy_standings(
    tx: &mut Tx<'_>,
    (live, next): (&Generation, &Generation),
    season: u32,
    after: u64,
) -> Result<Option<u64>> {
    let (source, owner) = if season == next.state.season() {
        ("ladder_checkpoint_standings WHERE ladder", live.ladder)
    } else {
        ("ladder_standings WHERE board", live.board_of(season))
    };
    let sql =
        format!("SELECT player, body FROM {source} = $1 AND player > $2 ORDER BY player LIMIT $3");
    let found: Vec<(u64, Standing)> =
        tx.all(&sql, params![owner, after, STANDINGS_AT_ONCE], |row| {
            Ok((row.get(0)?, row.json(1)?))
        })?;
    let copies = found.iter().map(|(player, row)| Replacement {
        player: *player,
        old: None,
        new: Some(row),
    });
    rows::replace(tx, next.board_of(season), &copies.collect::<Vec<_>>())?;
    Ok(found.get(STANDINGS_AT_ONCE - 1).map(|last| last.0))
}

/// Gives the player and number of the last change looked at, if there may be more.
fn copy_changes(
    tx: &mut Tx<'_>,
    (live, next): (&Generation, &Generation),
    (player, number): (u64, u64),
) -> Result<Option<(u64, u64)>> {
    const PART: &str = "FROM ladder_changes WHERE generation = $1 AND (player, number) > ($2, $3)
         ORDER BY player, number LIMIT $4";
    let copy = format!(
        "INSERT INTO ladder_changes (generation, player, number, at, season, body)
         SELECT CAST($5 AS BIGINT), player, number, at, season, body
         FROM (SELECT player, number, at, season, body {PART}) AS part WHERE number < $6"
    );
    let (from, into, end) = (live.id, next.id, 2 * next.position);
    tx.execute(&copy, params![from, player, number, CHANGES_AT_ONCE, into, end])?;
    let last = format!("SELECT player, number {PART} OFFSET $5");
    let params = params![from, player, number, 1, CHANGES_AT_ONCE - 1];
    tx.one(&last, params, |row| Ok((row.get(0)?, row.get(1)?)))
}
