//! Rebuilding: a new generation folds the journal in steps, catches up, and takes over at once.

use evenmatch_ladder::{Act, Amendment, Entry, Ladder, News};
use evenmatch_rating::ModelKind;
use evenmatch_terms::Name;
use schemars::JsonSchema;
use serde::Serialize;

use super::batch::{self, Batch, Voice};
use super::fold::{self, Fold, NEXT};
use super::keys::Keys;
use super::settings::Plan;
use super::{Deed, Signature, acts, journal};
use crate::sql::{Db, params};
use crate::{Error, Result, Tx};

const ENTRIES_AT_ONCE: usize = 128;
const SEATS_AT_ONCE: usize = 256;
const DELETED_AT_ONCE: usize = 1000;

/// How far a rebuild has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "RebuildProgress")]
#[non_exhaustive]
pub struct Progress {
    /// The entries that it has applied.
    pub done: u64,
    /// The entries that there are.
    pub of: u64,
}

/// Starts to rebuild a ladder's standings from its journal. With a `model`, which may be the one
/// that it has, every result is rated by that model and the ladder's present parameters.
pub fn rebuild(
    tx: &mut Tx<'_>,
    ladder: &Name,
    model: Option<ModelKind>,
    signature: &Signature,
) -> Result<()> {
    signature.check()?;
    let mut fold = Fold::live(tx, ladder)?;
    let position = match model {
        Some(model) => rerate(tx, &mut fold, model)?,
        None => batch::enact(tx, &mut fold, Act::Rebuild)?,
    };
    acts::record(tx, &fold, position, None, &Deed::Rebuild { model }, signature)?;
    start(tx, &fold)
}

pub(super) fn progress(db: &mut Db, live: &Fold) -> Result<Option<Progress>> {
    Ok(Fold::find(db, &live.name, NEXT)?
        .map(|next| Progress { done: next.position, of: live.position }))
}

/// Journals that every result so far is to be rated by this model.
pub(super) fn rerate(tx: &mut Tx<'_>, fold: &mut Fold, model: ModelKind) -> Result<u64> {
    let amendment = Amendment::Rerate { model, rating: Box::new(fold.config().rating.clone()) };
    let position = batch::enact(tx, fold, Act::Amend(amendment.clone()))?;
    Plan::edit(tx, &fold.name, |plan| {
        plan.rerated = Some((position, amendment));
        plan.pending.iter_mut().for_each(|pending| pending.model = model);
    })?;
    Ok(position)
}

/// Starts a rebuild, or asks for another after the one that runs. A small ladder's is done at once,
/// so `live` must not be used afterwards.
pub(super) fn start(tx: &mut Tx<'_>, live: &Fold) -> Result<()> {
    const FIRST_STEPS: usize = 3;
    let running = Fold::find(tx, &live.name, NEXT)?.is_some();
    Plan::edit(tx, &live.name, |plan| (plan.amended, plan.again) = (false, running))?;
    if running {
        return Ok(());
    }
    let amendments = Plan::load(tx, &live.name)?.amendments();
    let first = journal::read(tx, live.ladder, 0, 1, &amendments)?.pop().flatten();
    Fold::insert(tx, &live.name, Some(live.ladder), &opened_by(first)?)?;
    for _ in 0..FIRST_STEPS {
        step(tx, &live.name)?;
    }
    Ok(())
}

pub(super) fn opened_by(first: Option<Entry>) -> Result<Ladder> {
    let broken = || Error::Broken("a journal does not open with its settings".into());
    first.as_ref().and_then(Ladder::opened_by).ok_or_else(broken)
}

/// Takes one step of a ladder's rebuild, if it has one.
pub(super) fn step(tx: &mut Tx<'_>, name: &Name) -> Result<()> {
    let Some(mut next) = Fold::find(tx, name, NEXT)? else { return Ok(()) };
    let (live, plan) = (Fold::live(tx, name)?, Plan::load(tx, name)?);
    if next.sweep.is_some() {
        batch::sweep(tx, &mut next, Voice::Rebuild)?;
    } else {
        let entries =
            journal::read(tx, next.ladder, next.position, ENTRIES_AT_ONCE, &plan.amendments())?;
        advance(tx, &mut next, &entries)?;
    }
    // The live sweep must end first, for only it tells players that their season is over.
    if next.position < live.position || next.sweep.or(live.sweep).is_some() {
        return Ok(());
    }
    next.take_over(tx, &live)?;
    batch::announce(tx, &next, vec![(None, News::Rebuilt {})], &Keys::default())?;
    if plan.again { start(tx, &next) } else { Ok(()) }
}

/// Applies the first of these entries: as many as make a short step, up to a ladder-wide one.
fn advance(tx: &mut Tx<'_>, next: &mut Fold, entries: &[Option<Entry>]) -> Result<()> {
    let (mut players, mut taken) = (Vec::new(), 0);
    for entry in entries {
        if players.len() >= SEATS_AT_ONCE
            || entry.as_ref().is_some_and(|entry| entry.act.is_ladder_wide())
        {
            break;
        }
        players.extend(entry.as_ref().map(batch::players_of).transpose()?.unwrap_or_default());
        taken += 1;
    }
    let mut batch = Batch::open(tx, next, players, Voice::Rebuild)?;
    for entry in &entries[..taken] {
        match entry {
            Some(entry) => drop(batch.apply(tx, entry)?),
            None => batch.fold.position += 1,
        }
    }
    batch.close(tx)?;
    match entries.get(taken) {
        Some(Some(entry)) if entry.act.is_ladder_wide() => {
            batch::apply_to_all(tx, next, entry, Voice::Rebuild)
        }
        _ => Ok(()),
    }
}

/// Deletes a part of a generation that was replaced, and says whether any is left.
pub(super) fn discard(tx: &mut Tx<'_>, generation: u64) -> Result<bool> {
    let boards = (fold::board(generation, 0), fold::board(generation, u32::MAX));
    let tables = [
        ("ladder_changes", "generation", "generation, player, number", (generation, generation)),
        ("ladder_standings", "board", "board, player", boards),
        ("ladder_roles", "board", "board, player, role", boards),
        ("ladder_counts", "board", "board, list, level", boards),
        ("ladder_seasons", "board", "board", boards),
    ];
    for (table, column, key, (low, high)) in tables {
        let sql = format!(
            "DELETE FROM {table} WHERE ({key}) IN
             (SELECT {key} FROM {table} WHERE {column} BETWEEN $1 AND $2 ORDER BY {key} LIMIT $3)"
        );
        if tx.changed(&sql, params![low, high, DELETED_AT_ONCE])? == DELETED_AT_ONCE as u64 {
            return Ok(true);
        }
    }
    tx.execute("DELETE FROM ladder_folds WHERE generation = $1", params![generation])
        .map(|()| false)
}
