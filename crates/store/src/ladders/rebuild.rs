//! Rebuilding: a new generation replays the journal in steps, catches up, and takes over at once.

use evenmatch_ladder::{Act, Amendment, Amendments, Announcement, Ladder};
use evenmatch_rating::ModelKind;
use evenmatch_terms::Name;
use schemars::JsonSchema;
use serde::Serialize;

use super::batch::{self, ApplyMode, LadderBatch};
use super::checkpoint::Checkpoint;
use super::generation::{self, Generation, NEXT};
use super::keys::{self, Keys, key_of};
use super::plan::{Plan, RunningRebuild};
use super::replay::{JournalReader, ReplayStep};
use super::{AdminAction, Signature, acts, journal, list};
use crate::sql::{Db, params};
use crate::{Error, Result, Tx};

const ENTRIES_AT_ONCE: usize = 128;
const SEATS_AT_ONCE: usize = 256;

/// How far a rebuild has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RebuildProgress {
    /// The entries that it has applied.
    pub done: u64,
    /// The entries that there are.
    pub of: u64,
}

/// Which results a rebuild rates again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Recount {
    /// Those since the checkpoint, which a ladder has if an earlier release rated part of it.
    #[default]
    SinceCheckpoint,
    /// All of them.
    Full,
    /// All of them, by this model and the ladder's present parameters.
    WithModel(ModelKind),
}

impl Recount {
    /// What a request with these options asks for.
    pub fn new(full: bool, model: Option<ModelKind>) -> Self {
        model.map_or(if full { Self::Full } else { Self::SinceCheckpoint }, Self::WithModel)
    }
}

/// Starts to rebuild a ladder's standings from its journal, as if no void result had been played,
/// and with late results in the order of their times.
pub fn rebuild(
    tx: &mut Tx<'_>,
    ladder: &Name,
    recount: Recount,
    signature: &Signature,
) -> Result<()> {
    signature.check()?;
    let mut generation = Generation::live(tx, ladder)?;
    let (position, model) = match recount {
        Recount::WithModel(model) => (rerate(tx, &mut generation, model)?, Some(model)),
        _ => (batch::enact(tx, &mut generation, Act::Rebuild)?, None),
    };
    acts::record(tx, &generation, position, None, &AdminAction::Rebuild { model }, signature)?;
    if recount != Recount::SinceCheckpoint || Plan::load(tx, ladder)?.needs_recount {
        return start_in_full(tx, &generation);
    }
    Plan::edit(tx, ladder, |plan| plan.recounted = position)?;
    start(tx, &generation)
}

pub(super) fn progress(db: &mut Db, live: &Generation) -> Result<Option<RebuildProgress>> {
    Ok(Generation::find(db, &live.name, NEXT)?
        .map(|next| RebuildProgress { done: next.position, of: live.position }))
}

/// Journals that every result so far is to be rated by this model.
pub(super) fn rerate(
    tx: &mut Tx<'_>,
    generation: &mut Generation,
    model: ModelKind,
) -> Result<u64> {
    let amendment =
        Amendment::Rerate { model, rating: Box::new(generation.config().rating.clone()) };
    let position = batch::enact(tx, generation, Act::Amend(amendment.clone()))?;
    Plan::edit(tx, &generation.name, |plan| {
        plan.rerated = Some((position, amendment));
        plan.pending.iter_mut().for_each(|pending| pending.model = model);
    })?;
    Ok(position)
}

/// Gives up the checkpoint and any rebuild that runs, and starts one from the first entry.
pub(super) fn start_in_full(tx: &mut Tx<'_>, live: &Generation) -> Result<()> {
    Checkpoint::remove(tx, live.ladder)?;
    let sql = "UPDATE ladder_folds SET stage = 'old' WHERE name = $1 AND stage = $2";
    tx.execute(sql, params![live.name, NEXT])?;
    Plan::edit(tx, &live.name, |plan| {
        (plan.running, plan.recounted) = (None, live.position);
        plan.needs_recount = false;
    })?;
    start(tx, live)
}

/// Starts a rebuild, or asks for another after the one that runs. A small ladder's is done at once,
/// so `live` must not be used afterwards.
pub(super) fn start(tx: &mut Tx<'_>, live: &Generation) -> Result<()> {
    const FIRST_STEPS: usize = 6;
    let mut plan = Plan::load(tx, &live.name)?;
    (plan.amended, plan.again) = (plan.needs_recount, plan.running.is_some());
    plan.out_of_order = false;
    if plan.again {
        return plan.save(tx, &live.name);
    }
    let (next, copying) = match Checkpoint::find(tx, live.ladder)? {
        Some(checkpoint) => checkpoint.open(tx, live).map(|(next, copy)| (next, Some(copy)))?,
        None => {
            let opened = opening(tx, live, &plan.amendments())?;
            (Generation::insert(tx, &live.name, Some(live.ladder), &opened)?, None)
        }
    };
    let replay =
        JournalReader::new(live.ladder, (next.position, live.position), plan.recounted.max(1));
    plan.running = Some(RunningRebuild { replay, copying });
    plan.save(tx, &live.name)?;
    (0..FIRST_STEPS).try_for_each(|_| step(tx, &live.name))
}

/// The empty ladder that a journal opens with.
pub(super) fn opening(db: &mut Db, live: &Generation, amendments: &Amendments) -> Result<Ladder> {
    let first = amendments.amend(0, journal::get(db, live.ladder, 0)?);
    let broken = || Error::Broken("a journal does not open with its settings".into());
    first.as_ref().and_then(Ladder::opened_by).ok_or_else(broken)
}

/// Takes one step of a ladder's rebuild, if it has one.
pub(super) fn step(tx: &mut Tx<'_>, name: &Name) -> Result<()> {
    let (live, mut plan) = (Generation::live(tx, name)?, Plan::load(tx, name)?);
    let Some((mut next, mut running)) = Generation::find(tx, name, NEXT)?.zip(plan.running) else {
        return Ok(());
    };
    if let Some(copying) = running.copying {
        running.copying = copying.step(tx, &live, &next)?;
    } else if next.sweep.is_some() {
        batch::sweep(tx, &mut next, ApplyMode::Rebuild)?;
    } else {
        let steps = running.replay.read(tx, ENTRIES_AT_ONCE, &plan.amendments())?;
        running.replay = advance(tx, &mut next, &steps)?.unwrap_or(running.replay);
    }
    list::merge_moves(tx, generation::boards(next.id))?;
    // The live sweep must end first, for only it tells players that their season is over.
    let is_behind = running.copying.is_some() || next.position < live.position;
    plan.running = (is_behind || next.sweep.or(live.sweep).is_some()).then_some(running);
    if plan.running.is_none() {
        plan.live_recounted = running.replay.recounted;
    }
    plan.save(tx, name)?;
    if plan.running.is_some() {
        return Ok(());
    }
    next.take_over(tx, &live)?;
    batch::announce(tx, &next, vec![(None, Announcement::Rebuilt {})], &Keys::default())?;
    if plan.again { start(tx, &next) } else { Ok(()) }
}

/// Takes the first of these steps: as many as make a short write, or one that is ladder-wide.
/// Gives the replay after the last.
fn advance(
    tx: &mut Tx<'_>,
    next: &mut Generation,
    steps: &[ReplayStep],
) -> Result<Option<JournalReader>> {
    let is_wide =
        |step: &ReplayStep| step.entry.as_ref().is_some_and(|entry| entry.act.is_ladder_wide());
    let (mut players, mut taken) = (Vec::new(), 0);
    for step in steps.iter().take_while(|step| !is_wide(step)) {
        if let Some(Act::Merge { from, into }) = step.entry.as_ref().map(|entry| &entry.act) {
            // A merge moves the history that is stored, so it comes first in its write.
            if taken > 0 {
                break;
            }
            batch::move_past(tx, next, key_of(from)?, key_of(into)?)?;
        }
        players.extend(step.entry.as_ref().map(keys::in_entry).transpose()?.unwrap_or_default());
        taken += 1;
        if players.len() >= SEATS_AT_ONCE {
            break;
        }
    }
    let (mut batch, mut moved) =
        (LadderBatch::open(tx, next, players, ApplyMode::Rebuild)?, Vec::new());
    for step in &steps[..taken] {
        if let Some(entry) = &step.entry {
            batch.generation.position = step.position;
            batch.apply(tx, entry)?;
            if let Some(ahead_of) = step.ahead_of {
                let (first, ahead_of) = (2 * step.position, 2 * ahead_of);
                let numbers = |key| [(key, first, ahead_of), (key, first + 1, ahead_of)];
                moved.extend(keys::in_entry(entry)?.into_iter().flat_map(numbers));
            }
        }
        batch.generation.position = step.then.position;
    }
    batch.close(tx)?;
    tx.execute_rows(
        "UPDATE ladder_changes SET ahead_of = $4 WHERE generation = $1 AND player = $2 AND number = $3",
        moved.iter().map(|(key, number, ahead)| *params![next.id, *key, *number, *ahead]),
    )?;
    if let Some(entry) =
        steps.get(taken).filter(|step| is_wide(step)).and_then(|s| s.entry.as_ref())
    {
        batch::apply_to_all(tx, next, entry, ApplyMode::Rebuild)?;
        taken += 1;
    }
    Ok(steps[..taken].last().map(|step| step.then))
}
