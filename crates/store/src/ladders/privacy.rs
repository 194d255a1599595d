//! Everything that ladders hold of one player: exporting it, and erasing it.

use std::collections::BTreeSet;

use evenmatch_engine::{erased_match_id, is_made_from};
use evenmatch_ladder::{Act, ChangeKind, View};
use evenmatch_terms::{MatchId, Name, PlayerId, PlayerResult, Time};
use schemars::JsonSchema;
use serde::Serialize;

use super::generation::Generation;
use super::keys::alias;
use super::{
    ActRecord, FlagRecord, HistoryEntry, StoredResult, acts, batch, flags, history, standings,
    stored_results,
};
use crate::sql::{Db, Value, params};
use crate::{Result, Tx, players};

/// Everything that one ladder holds of a player.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LadderExport {
    /// The ladder.
    pub ladder: Name,
    /// Their standing in each season, oldest first.
    pub seasons: Vec<View>,
    /// Every change, newest first.
    pub history: Vec<HistoryEntry>,
    /// Their own part in each result, oldest first.
    pub results: Vec<Appearance>,
    /// Suspicions of them.
    pub flags: Vec<FlagRecord>,
    /// What admins did to them.
    pub acts: Vec<ActRecord>,
}

/// A player's own part in a result.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Appearance {
    /// The match.
    pub match_id: MatchId,
    /// When it was played or reported.
    pub at: Time,
    /// Their team's place.
    pub rank: u32,
    /// Their team's score.
    pub score: Option<f64>,
    /// Whether the result is void.
    pub void: bool,
    /// Their role, stats and share of the match.
    pub player: PlayerResult,
}

/// Everything that ladders hold of a player.
pub fn export(db: &mut Db, id: &PlayerId) -> Result<Vec<LadderExport>> {
    let Some(key) = players::key(db, id)? else { return Ok(Vec::new()) };
    ladders_of(db, key)?.into_iter().map(|ladder| export_one(db, ladder, key, id)).collect()
}

/// The ladders that hold anything of a player.
pub fn of_player(db: &mut Db, id: &PlayerId) -> Result<Vec<Name>> {
    players::key(db, id)?.map_or(Ok(Vec::new()), |key| ladders_of(db, key))
}

/// Erases a player from every ladder. Their results stay, under a key that the caller then unlinks
/// from their id, so that nobody else's rating moves, now or in a rebuild.
pub fn erase(tx: &mut Tx<'_>, id: &PlayerId) -> Result<()> {
    let Some(key) = players::key(tx, id)? else { return Ok(()) };
    for ladder in ladders_of(tx, key)? {
        let mut generation = Generation::live(tx, &ladder)?;
        rename_results(tx, &generation, key, id)?;
        batch::enact(tx, &mut generation, Act::Erase { player: alias(key) })?;
    }
    tx.execute("DELETE FROM ladder_flags WHERE player = $1", params![key])?;
    tx.execute("DELETE FROM ladder_unrated WHERE player = $1", params![key])?;
    tx.execute(
        "UPDATE ladder_acts SET player = NULL, reason = NULL WHERE player = $1",
        params![key],
    )
}

/// Renames those of a player's results whose ids were made from theirs.
fn rename_results(tx: &mut Tx<'_>, generation: &Generation, key: u64, id: &PlayerId) -> Result<()> {
    // Void and unrated results count too.
    let positions: Vec<u64> = tx.all(
        "SELECT COALESCE(j.revises, j.position) FROM ladder_changes c CROSS JOIN ladder_journal j
         WHERE c.generation = $1 AND c.player = $2 AND j.ladder = $3 AND j.position = c.number / 2
         UNION SELECT position FROM ladder_unrated WHERE player = $2 AND ladder = $3",
        params![generation.id, key, generation.ladder],
        |row| row.get(0),
    )?;
    let query = tx.ask_keys(
        "SELECT position, match_id, COALESCE(voided, corrected) FROM ladder_journal
         WHERE ladder = $1 AND match_id IS NOT NULL AND position = ANY($2)",
        params![generation.ladder],
        positions.iter().map(Value::of),
    )?;
    let results: Vec<(u64, MatchId, Option<u64>)> =
        tx.collect(query, |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
    for (position, old, revised) in results.into_iter().filter(|own| is_made_from(&own.1, id)) {
        let new = erased_match_id(&old);
        let sql = "UPDATE ladder_journal SET match_id = $3 WHERE ladder = $1 AND position = $2";
        tx.execute(sql, params![generation.ladder, position, new])?;
        if revised.is_some() {
            let field = |id: &MatchId| format!(r#""match_id":{}"#, serde_json::json!(id));
            let (old, new) = (field(&old), field(&new));
            tx.execute(
                "UPDATE ladder_acts SET body = replace(body, $2, $3)
                 WHERE ladder = $1 AND replace(body, $2, $3) <> body",
                params![generation.ladder, old, new],
            )?;
        }
    }
    Ok(())
}

/// Whatever gives a player a standing leaves a change, or is an admin's act.
fn ladders_of(db: &mut Db, key: u64) -> Result<Vec<Name>> {
    db.all(
        "SELECT name FROM ladder_folds f WHERE stage = 'live' AND (
             EXISTS (SELECT 1 FROM ladder_changes WHERE generation = f.generation AND player = $1)
             OR ladder IN (SELECT ladder FROM ladder_unrated WHERE player = $1)
             OR ladder IN (SELECT ladder FROM ladder_acts WHERE player = $1))
         ORDER BY name",
        params![key],
        |row| row.get(0),
    )
}

fn export_one(db: &mut Db, ladder: Name, key: u64, id: &PlayerId) -> Result<LadderExport> {
    let generation = Generation::live(db, &ladder)?;
    let mut seasons = Vec::new();
    for season in 1..=generation.state.season() {
        seasons.extend(standings::find_view(db, &generation, id, Some(season))?);
    }
    let history = history::read(db, &generation, key, None, usize::MAX)?;
    let sql = "SELECT position FROM ladder_unrated WHERE player = $1 AND ladder = $2";
    let mut positions: BTreeSet<u64> =
        db.all(sql, params![key, generation.ladder], |row| row.get(0))?.into_iter().collect();
    // A void or a correction names its match too, but is an entry of its own.
    let is_game = |entry: &&HistoryEntry| {
        entry.match_id.is_some() && !matches!(entry.kind, ChangeKind::Void | ChangeKind::Correction)
    };
    positions.extend(history.iter().filter(is_game).map(|entry| entry.number / 2));
    let mut results = Vec::new();
    for position in positions {
        results.extend(appearance(&stored_results::stored(db, &generation, position)?, id));
    }
    let flags = flags(db, &ladder, (None, Some(id)), None, usize::MAX)?;
    let acts = acts(db, &ladder, Some(id), None, usize::MAX)?;
    Ok(LadderExport { ladder, seasons, history, results, flags, acts })
}

fn appearance(stored: &StoredResult, id: &PlayerId) -> Option<Appearance> {
    stored.result.teams.iter().find_map(|team| {
        Some(Appearance {
            player: team.players.iter().find(|seat| seat.id == *id)?.clone(),
            match_id: stored.id.clone(),
            at: stored.at,
            rank: team.rank,
            score: team.score,
            void: stored.void,
        })
    })
}
