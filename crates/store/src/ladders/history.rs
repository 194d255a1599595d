//! A player's changes, each with its reasons.

use evenmatch_ladder::{Change, ChangeKind, RankChange};
use evenmatch_terms::{MatchId, Name, PlayerId, Time};
use schemars::JsonSchema;
use serde::Serialize;

use super::fold::Fold;
use super::keys;
use crate::Result;
use crate::sql::{Db, params};

/// One change in a player's history.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HistoryEntry {
    /// Rises with time. Pass the last one as `before` to read on.
    pub number: u64,
    /// When it happened.
    pub at: Time,
    /// The season that it counted in.
    pub season: u32,
    /// What happened.
    pub kind: ChangeKind,
    /// The match, if it was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub match_id: Option<MatchId>,
    /// What it did to the hidden rating. Players see this only on a ladder that shows ratings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<evenmatch_rating::Change>,
    /// What it did to the visible rank.
    pub rank: RankChange,
    /// The change of rank, in words.
    pub explanation: String,
}

/// Up to `most` of a player's changes, newest first, from under the number `before`.
pub fn history(
    db: &mut Db,
    ladder: &Name,
    id: &PlayerId,
    before: Option<u64>,
    most: usize,
) -> Result<Vec<HistoryEntry>> {
    let (fold, key) = (Fold::live(db, ladder)?, keys::known(db, id)?);
    read(db, &fold, key, before, most)
}

pub(super) fn read(
    db: &mut Db,
    fold: &Fold,
    player: u64,
    before: Option<u64>,
    most: usize,
) -> Result<Vec<HistoryEntry>> {
    db.all(
        "SELECT c.number, c.at, c.season, c.body,
             (SELECT match_id FROM ladder_journal WHERE ladder = $5 AND position = c.number / 2)
         FROM ladder_changes c WHERE c.generation = $1 AND c.player = $2 AND c.number < $3
         ORDER BY c.number DESC LIMIT $4",
        params![fold.generation, player, before.unwrap_or(u64::MAX), most, fold.ladder],
        |row| {
            let change: Change = row.json(3)?;
            Ok(HistoryEntry {
                number: row.get(0)?,
                at: row.get(1)?,
                season: row.get(2)?,
                kind: change.kind,
                match_id: row.get::<Option<MatchId>>(4)?.filter(|_| change.is_game()),
                explanation: change.rank.to_string(),
                rating: Some(change.rating),
                rank: change.rank,
            })
        },
    )
}
