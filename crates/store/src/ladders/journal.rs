//! Writing and reading a ladder's journal.

use evenmatch_ladder::{Act, JournalEntry};
use evenmatch_terms::{MatchId, MatchResult, Time};

use super::generation::Generation;
use super::keys;
use super::plan::Plan;
use crate::sql::{Db, params};
use crate::{Error, Result, Tx};

/// The id that a result is filed under, and whether one of our queues made its match.
pub(crate) type Label<'a> = (&'a MatchId, bool);

/// An entry, ready to be written.
pub(super) struct JournalRow {
    position: u64,
    match_id: Option<MatchId>,
    queued: bool,
    season: u32,
    played: Option<Time>,
    revises: Option<u64>,
    body: String,
}

impl JournalRow {
    /// An entry at the live generation's position. The caller applies it, and moves the position on.
    pub(super) fn new(
        generation: &Generation,
        entry: &JournalEntry,
        label: Option<Label<'_>>,
    ) -> Result<Self> {
        // A borrowed rating moves with the result that it was borrowed for.
        let is_played = matches!(entry.act, Act::Result { .. } | Act::Borrow { .. });
        Ok(Self {
            position: generation.position,
            match_id: label.map(|(id, _)| id.clone()),
            queued: label.is_some_and(|(_, queued)| queued),
            season: generation.state.season(),
            played: is_played.then_some(entry.at),
            revises: if let Act::Revise(own) = &entry.act { Some(own.result) } else { None },
            body: serde_json::to_string(entry)?,
        })
    }
}

pub(super) fn write(tx: &mut Tx<'_>, ladder: u64, lines: &[JournalRow]) -> Result<()> {
    tx.execute_rows(
        "INSERT INTO ladder_journal (ladder, position, match_id, queued, season, played, revises, body)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        lines.iter().map(|JournalRow { position, match_id, queued, season, played, revises, body }| {
            *params![ladder, *position, *match_id, *queued, *season, *played, *revises, *body]
        }),
    )
}

/// One entry as it was written.
pub(super) fn get(db: &mut Db, ladder: u64, position: u64) -> Result<JournalEntry> {
    let sql = "SELECT body FROM ladder_journal WHERE ladder = $1 AND position = $2";
    let entry = db.one(sql, params![ladder, position], |row| row.json(0))?;
    entry.ok_or_else(|| Error::Broken(format!("a journal has no entry {position}")))
}

/// Replaces results, each given with its position and what it was, on behalf of the next entry.
/// What a replay rates stays as it is until an admin asks for a rebuild.
pub(super) fn amend(
    tx: &mut Tx<'_>,
    generation: &Generation,
    results: &[(u64, &MatchResult, &MatchResult)],
) -> Result<()> {
    let recounted = Plan::load(tx, &generation.name)?.recounted.max(1);
    let mut rows = Vec::new();
    for (position, old, new) in results {
        rows.push((*position, serde_json::to_string(old)?, serde_json::to_string(new)?));
    }
    tx.execute_rows(
        "UPDATE ladder_journal SET amended = $3, amended_at = $4, counted =
             CASE WHEN amended_at >= $5 THEN counted WHEN voided < $5 THEN NULL ELSE $6 END
         WHERE ladder = $1 AND position = $2",
        rows.iter().map(|(position, old, new)| {
            *params![generation.ladder, *position, *new, generation.position, recounted, *old]
        }),
    )
}

/// Keeps a result findable by its players, though it may leave no change in their histories.
pub(super) fn note_unrated(
    tx: &mut Tx<'_>,
    ladder: u64,
    position: u64,
    result: &MatchResult,
) -> Result<()> {
    let players: Vec<u64> = keys::people(result).map(keys::key_of).collect::<Result<_>>()?;
    tx.execute_rows(
        "INSERT INTO ladder_unrated (player, ladder, position) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        players.iter().map(|player| *params![*player, ladder, position]),
    )
}
