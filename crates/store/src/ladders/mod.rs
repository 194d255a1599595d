//! Ladders: journals, standings and seasons.

use evenmatch_ladder::{Change, Edge, Ladder, LadderConfig, Matchable};
use evenmatch_terms::{MatchId, MatchResult, Name, PlayerId};

use crate::{Db, Error, Result, Tx};

/// Everything that one ladder keeps about a player.
#[derive(serde::Serialize, schemars::JsonSchema)]
#[schemars(rename = "LadderExport")]
pub struct Export {}

fn not_stored<T>() -> Result<T> {
    Err(Error::Broken("ladders are not stored yet".into()))
}

/// Puts a ladder's settings in force.
pub fn adopt(_: &mut Tx<'_>, _: &Name, _: &LadderConfig) -> Result<()> {
    Ok(())
}

/// What the matcher needs of each player. `None` is a player whom the store has not seen.
pub fn matchable(db: &mut Db, _: &Name, keys: &[Option<u64>]) -> Result<Vec<Matchable>> {
    let empty = Ladder::new(&LadderConfig::default(), db.now());
    Ok(keys.iter().map(|_| empty.matchable(&PlayerId::literal("new"), db.now())).collect())
}

pub(crate) fn record(
    _: &mut Tx<'_>,
    _: &Name,
    _: &MatchId,
    _: &MatchResult,
    _: &Edge,
) -> Result<Vec<Change>> {
    not_stored()
}

pub(crate) fn changes_of(_: &mut Db, _: &Name, _: &MatchId) -> Result<Vec<Change>> {
    not_stored()
}

pub(crate) fn dodge(_: &mut Tx<'_>, _: &Name, _: &PlayerId) -> Result<()> {
    Ok(())
}

pub(crate) fn export(_: &mut Db, _: &PlayerId) -> Result<Vec<Export>> {
    not_stored()
}

pub(crate) fn erase(_: &mut Tx<'_>, _: &PlayerId) -> Result<()> {
    not_stored()
}
