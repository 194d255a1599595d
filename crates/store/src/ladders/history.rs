//! A player's changes, each with its reasons.

use evenmatch_ladder::{Change, ChangeKind, RankChange};
use evenmatch_terms::{MatchId, Name, PlayerId, Time};
use schemars::JsonSchema;
use serde::Serialize;

use super::generation::Generation;
use super::keys;
use crate::Result;
use crate::sql::{Db, Row, params};

/// One change in a player's history.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HistoryEntry {
    /// Names it. Pass the last one as `before` to read on.
    pub number: u64,
    /// When it happened.
    pub at: Time,
    /// The season that it counted in.
    pub season: u32,
    /// What happened.
    pub kind: ChangeKind,
    /// The match that was played, voided or corrected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub match_id: Option<MatchId>,
    /// Whether that match's result is now void.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub void: bool,
    /// Whether that match's result has been corrected.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub corrected: bool,
    /// What it did to the hidden rating. Players see this only on a ladder that shows ratings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<evenmatch_rating::Change>,
    /// What it did to the visible rank.
    pub rank: RankChange,
    /// The change of rank, in words.
    pub explanation: String,
}

/// Up to `most` of a player's changes, newest first, from the one after the number `before`.
pub fn history(
    db: &mut Db,
    ladder: &Name,
    id: &PlayerId,
    before: Option<u64>,
    most: usize,
) -> Result<Vec<HistoryEntry>> {
    let (generation, key) = (Generation::live(db, ladder)?, keys::known(db, id)?);
    read(db, &generation, key, before, most)
}

pub(super) fn read(
    db: &mut Db,
    generation: &Generation,
    player: u64,
    before: Option<u64>,
    most: usize,
) -> Result<Vec<HistoryEntry>> {
    let from = match before {
        Some(number) => {
            let sql = "SELECT ahead_of, at, number FROM ladder_changes
                 WHERE generation = $1 AND player = $2 AND number = $3";
            let found = db.one(sql, params![generation.id, player, number], sequence)?;
            found.unwrap_or((number, None))
        }
        None => (u64::MAX, None),
    };
    const SELECT: &str = "SELECT c.ahead_of, c.at, c.number, c.season, c.body, r.match_id, r.voided, r.corrected
         FROM ladder_changes c
         LEFT JOIN ladder_journal j ON j.ladder = $3 AND j.position = c.number / 2
         LEFT JOIN ladder_journal r ON r.ladder = $3 AND r.position = COALESCE(j.revises, j.position)
         WHERE c.generation = $1 AND c.player = $2";
    let in_place = db.ask(
        &format!(
            "{SELECT} AND c.ahead_of IS NULL AND c.number < $5 ORDER BY c.number DESC LIMIT $4"
        ),
        params![generation.id, player, generation.ladder, most, from.0],
    )?;
    let (at, number) = from.1.unwrap_or((Time::from_millis(i64::MAX), u64::MAX));
    let moved = db.ask(
        &format!(
            "{SELECT} AND c.ahead_of IS NOT NULL AND (c.ahead_of, c.at, c.number) < ($5, $6, $7)
             ORDER BY c.ahead_of DESC, c.at DESC, c.number DESC LIMIT $4"
        ),
        params![generation.id, player, generation.ladder, most, from.0, at, number],
    )?;
    let read = |row: Row<'_>| Ok((sequence(row)?, entry(row)?));
    let mut found = db.collect(in_place, read)?;
    found.extend(db.collect(moved, read)?);
    found.sort_by_key(|((number, moved), _)| std::cmp::Reverse((*number, moved.is_none(), *moved)));
    Ok(found.into_iter().take(most).map(|(_, entry)| entry).collect())
}

/// Where a change comes in a history: at its number, or, if a rebuild moved its late result, just
/// before another number and in the order of time.
fn sequence(row: Row<'_>) -> Result<(u64, Option<(Time, u64)>)> {
    let (at, number) = (row.get(1)?, row.get(2)?);
    Ok(row.get::<Option<u64>>(0)?.map_or((number, None), |ahead_of| (ahead_of, Some((at, number)))))
}

fn entry(row: Row<'_>) -> Result<HistoryEntry> {
    let change: Change = row.json(4)?;
    let is_revision = matches!(change.kind, ChangeKind::Void | ChangeKind::Correction);
    let match_id = row.get::<Option<MatchId>>(5)?.filter(|_| change.is_game() || is_revision);
    let is_set = |column| Ok::<_, crate::Error>(row.get::<Option<u64>>(column)?.is_some());
    Ok(HistoryEntry {
        number: row.get(2)?,
        at: row.get(1)?,
        season: row.get(3)?,
        kind: change.kind,
        void: match_id.is_some() && is_set(6)?,
        corrected: match_id.is_some() && is_set(7)?,
        match_id,
        explanation: change.rank.to_string(),
        rating: Some(change.rating),
        rank: change.rank,
    })
}
