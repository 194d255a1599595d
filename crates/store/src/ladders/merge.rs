//! Making one player of two ids.

use evenmatch_ladder::Act;
use evenmatch_terms::{Fault, Name, PlayerId};

use super::generation::Generation;
use super::keys::{self, alias};
use super::plan::Plan;
use super::{AdminAction, Signature, acts, batch, journal, names, rows, stored_results};
use crate::sql::params;
use crate::{Error, Result, Tx, logins};

/// Gives `into` the standings, results, history and flags of `from`, on every ladder where `from`
/// has a standing. Gives those ladders. Nobody else moves, until an admin asks for a rebuild.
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
        batch::move_past(tx, &generation, from, into)?;
        let sql = "UPDATE ladder_flags SET player = $3 WHERE ladder = $1 AND player = $2";
        tx.execute(sql, params![generation.ladder, from, into])?;
        let act = Act::Merge { from: alias(from), into: alias(into) };
        let position = batch::enact(tx, &mut generation, act)?;
        let action = AdminAction::Merge { from: None };
        acts::record(tx, &generation, position, Some(into), &action, signature)?;
        let sql = "UPDATE ladder_acts SET merged = $3 WHERE ladder = $1 AND position = $2";
        tx.execute(sql, params![generation.ladder, position, from])?;
        merged.push(name);
    }
    Ok(merged)
}

/// Renames the player in their results, void ones too. A match in which the two ids met stays as
/// it was.
fn move_results(tx: &mut Tx<'_>, generation: &Generation, from: u64, into: u64) -> Result<()> {
    let positions: Vec<u64> = tx.all(
        "SELECT DISTINCT COALESCE(j.revises, j.position)
         FROM ladder_changes c CROSS JOIN ladder_journal j
         WHERE c.generation = $1 AND c.player = $2 AND j.ladder = $3 AND j.position = c.number / 2
           AND (j.match_id IS NOT NULL OR j.revises IS NOT NULL)",
        params![generation.id, from, generation.ladder],
        |row| row.get(0),
    )?;
    let (from, into, mut renamed) = (alias(from), alias(into), Vec::new());
    for stored in stored_results::load(tx, generation, &positions)? {
        let (past, mut result) = (&stored.past, stored.past.result.clone());
        if keys::people(&result).all(|id| *id != into) {
            let seats = result.teams.iter_mut().flat_map(|team| &mut team.players);
            seats.filter(|seat| seat.id == from).for_each(|seat| seat.id = into.clone());
            if stored.is_void {
                journal::note_unrated(tx, generation.ladder, past.position, &result)?;
            }
            renamed.push((stored.past, result));
        }
    }
    let renamed = renamed.iter().map(|(past, result)| (past.position, &past.result, result));
    journal::amend(tx, generation, &renamed.collect::<Vec<_>>())
}
