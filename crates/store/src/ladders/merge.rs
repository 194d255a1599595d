//! Making one player of two ids.

use evenmatch_ladder::Act;
use evenmatch_terms::{Fault, Name, PlayerId};

use super::generation::Generation;
use super::keys::{self, alias};
use super::plan::Plan;
use super::rows::{self, Replacement};
use super::{AdminAction, Signature, acts, batch, names, revisions, stored_results};
use crate::sql::params;
use crate::{Error, Result, Tx, logins};

/// Gives `into` the standings, results, history and flags of `from`, on every ladder where `from`
/// has a standing. Gives those ladders. Nobody else moves.
pub fn merge(
    tx: &mut Tx<'_>,
    from: &PlayerId,
    into: &PlayerId,
    signature: &Signature,
) -> Result<Vec<Name>> {
    if from == into {
        return Err(Fault::at("into", "a player cannot be merged into themselves").into());
    }
    logins::redirect(tx, from, into)?;
    let (from, into) = (keys::known(tx, from)?, keys::find_or_add(tx, &[into])?[into]);
    let mut merged = Vec::new();
    for name in names(tx)? {
        let mut generation = Generation::live(tx, &name)?;
        if rows::current(tx, &generation, &[from])?.is_empty() {
            continue;
        }
        generation.must_be_settled()?;
        if Plan::load(tx, &name)?.running.is_some() {
            return Err(Error::Conflict(format!(
                "`{name}` is being rebuilt: merge when it is done"
            )));
        }
        move_results(tx, &generation, from, into)?;
        move_records(tx, &generation, from, into)?;
        let act = Act::Merge { from: alias(from), into: alias(into) };
        let position = batch::enact(tx, &mut generation, act)?;
        acts::record(tx, &generation, position, Some(into), &AdminAction::Merge {}, signature)?;
        merged.push(name);
    }
    Ok(merged)
}

/// Renames the player in their results, so that a rebuild rates them as one. A match in which the
/// two ids met stays as it was.
fn move_results(tx: &mut Tx<'_>, generation: &Generation, from: u64, into: u64) -> Result<()> {
    let (positions, mut renamed) = (revisions::results_of(tx, generation, from, None)?, Vec::new());
    let (from, into) = (alias(from), alias(into));
    for mut past in
        stored_results::load(tx, generation, &positions)?.into_iter().map(|own| own.past)
    {
        if keys::people(&past.result).all(|id| *id != into) {
            let seats = past.result.teams.iter_mut().flat_map(|team| &mut team.players);
            seats.filter(|seat| seat.id == from).for_each(|seat| seat.id = into.clone());
            renamed.push((past.position, serde_json::to_string(&past.result)?));
        }
    }
    tx.execute_rows(
        "UPDATE ladder_journal SET amended = $3 WHERE ladder = $1 AND position = $2",
        renamed.iter().map(|(position, result)| *params![generation.ladder, *position, *result]),
    )
}

/// Moves the history and the flags, and the rows of ended seasons in which `into` has none.
fn move_records(tx: &mut Tx<'_>, generation: &Generation, from: u64, into: u64) -> Result<()> {
    tx.execute(
        "UPDATE ladder_changes SET player = $3 WHERE generation = $1 AND player = $2 AND number NOT IN (
             SELECT number FROM ladder_changes WHERE generation = $1 AND player = $3)",
        params![generation.id, from, into],
    )?;
    let sql = "UPDATE ladder_flags SET player = $3 WHERE ladder = $1 AND player = $2";
    tx.execute(sql, params![generation.ladder, from, into])?;
    for board in (1..generation.state.season()).map(|season| generation.board_of(season)) {
        let stored = rows::load(tx, board, &[from, into])?;
        if let Some(row) = stored.get(&from).filter(|_| !stored.contains_key(&into)) {
            let gone = Replacement { player: from, old: Some(row), new: None };
            rows::replace(
                tx,
                board,
                &[gone, Replacement { player: into, old: None, new: Some(row) }],
            )?;
        }
    }
    Ok(())
}
