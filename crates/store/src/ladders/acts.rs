//! The record of what admins did.

use evenmatch_rating::ModelKind;
use evenmatch_terms::{MatchId, Name, PlayerId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::generation::Generation;
use super::{FlagStatus, ResultRef, keys};
use crate::signature::{AUDIT_COUNTER, Signature};
use crate::sql::{Db, Row, params};
use crate::text_mentions::{self, ACTS};
use crate::{Result, Tx};

/// What an admin did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "act", rename_all = "snake_case")]
#[non_exhaustive]
pub enum AdminAction {
    /// Confirmed or cleared a flag.
    Review {
        /// The flag's number.
        flag: u64,
        /// The verdict.
        status: FlagStatus,
    },
    /// Suspended a player.
    Suspend {
        /// When that ends, if it does by itself.
        until: Option<Time>,
    },
    /// Lifted a suspension.
    Reinstate {},
    /// Gave or took points.
    Adjust {
        /// The points given.
        points: i32,
    },
    /// Voided one result.
    Void {
        /// The match.
        match_id: MatchId,
    },
    /// Voided a player's results together.
    VoidPlayer {
        /// How many.
        results: usize,
    },
    /// Corrected a result.
    Correct {
        /// The match.
        match_id: MatchId,
    },
    /// Merged another id into the player.
    Merge {
        /// That id, unless it has been erased.
        from: Option<PlayerId>,
    },
    /// Started a rebuild.
    Rebuild {
        /// The model that every result was to be rated by.
        model: Option<ModelKind>,
    },
    /// Ended a season.
    EndSeason {
        /// The season.
        season: u32,
    },
}

impl AdminAction {
    /// Gives a merge the id that it merged. Only its key is stored, so that an erasure unlinks it.
    pub(crate) fn name_merged(&mut self, merged: Option<PlayerId>) {
        if let Self::Merge { from } = self {
            *from = merged;
        }
    }
}

/// One act of an admin.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "AdminAct")]
#[non_exhaustive]
pub struct ActRecord {
    /// Its position in the journal. Pass the last one as `before` to read on.
    pub number: u64,
    /// When it was done.
    pub at: Time,
    /// Who did it.
    pub by: String,
    /// Why.
    pub reason: Option<String>,
    /// The player that it was done to, unless they have been erased.
    pub player: Option<PlayerId>,
    /// What was done.
    #[serde(flatten)]
    pub action: AdminAction,
}

/// Up to `most` acts on a ladder or on one of its players, newest first, from under `before`.
pub fn acts(
    db: &mut Db,
    ladder: &Name,
    player: Option<&PlayerId>,
    before: Option<u64>,
    most: usize,
) -> Result<Vec<ActRecord>> {
    let generation = Generation::live(db, ladder)?;
    let key = player.map(|id| keys::known(db, id)).transpose()?;
    db.all(
        "SELECT a.position, a.at, a.actor, a.reason, p.id, a.body, m.id
         FROM ladder_acts a LEFT JOIN players p ON p.key = a.player
         LEFT JOIN players m ON m.key = a.merged
         WHERE a.ladder = $1 AND a.position < $2 AND (a.player = $3 OR $3 IS NULL)
         ORDER BY a.position DESC LIMIT $4",
        params![generation.ladder, before.unwrap_or(u64::MAX), key, most],
        read,
    )
}

/// The act that made the adjustment, void, correction or merge with this number in a history.
pub fn act_behind(db: &mut Db, ladder: &Name, change: u64) -> Result<Option<ActRecord>> {
    let generation = Generation::live(db, ladder)?;
    first_from(db, &generation, change / 2)
}

/// The acts that voided or corrected a result, oldest first.
pub fn acts_on_result(db: &mut Db, ladder: &Name, which: &ResultRef) -> Result<Vec<ActRecord>> {
    let generation = Generation::live(db, ladder)?;
    let result = which.locate(db, &generation)?;
    let sql = "SELECT position FROM ladder_journal WHERE ladder = $1 AND revises = $2";
    let mut revisions: Vec<u64> =
        db.all(sql, params![generation.ladder, result], |row| row.get(0))?;
    revisions.sort_unstable();
    revisions.into_iter().filter_map(|at| first_from(db, &generation, at).transpose()).collect()
}

/// An act is recorded at the last of the entries that it made.
fn first_from(db: &mut Db, generation: &Generation, position: u64) -> Result<Option<ActRecord>> {
    db.one(
        "SELECT a.position, a.at, a.actor, a.reason, p.id, a.body, m.id
         FROM ladder_acts a LEFT JOIN players p ON p.key = a.player
         LEFT JOIN players m ON m.key = a.merged
         WHERE a.ladder = $1 AND a.position >= $2 ORDER BY a.position LIMIT 1",
        params![generation.ladder, position],
        read,
    )
}

fn read(row: Row<'_>) -> Result<ActRecord> {
    let (number, at, by, reason) = (row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?);
    let mut action: AdminAction = row.json(5)?;
    action.name_merged(row.get(6)?);
    Ok(ActRecord { number, at, by, reason, player: row.get(4)?, action })
}

/// Records who made the entry at a position, and why.
pub(super) fn record(
    tx: &mut Tx<'_>,
    generation: &Generation,
    position: u64,
    player: Option<u64>,
    action: &AdminAction,
    signature: &Signature,
) -> Result<()> {
    signature.check()?;
    text_mentions::set(tx, ACTS, (generation.ladder, position), signature.reason.as_deref())?;
    let (number, now, body) = (tx.next(AUDIT_COUNTER)?, tx.now(), serde_json::to_string(action)?);
    tx.execute(
        "INSERT INTO audit_log (number, at, player, ladder, position) VALUES ($1, $2, $3, $4, $5)",
        params![number, now, player, generation.ladder, position],
    )?;
    tx.execute(
        "INSERT INTO ladder_acts (ladder, position, player, at, actor, reason, body)
         VALUES ($1, $2, $3, $4, $5, $6, $7)",
        params![generation.ladder, position, player, now, signature.by, signature.reason, body],
    )
}
