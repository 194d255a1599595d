//! The work that no request does: sweeps, decay, seats, cuts, scheduled seasons and rebuilds.

use evenmatch_ladder::{Act, JournalEntry};
use evenmatch_terms::{Name, Time};

use super::batch::{self, ApplyMode};
use super::generation::{self, Generation, LIVE, NEXT};
use super::plan::Plan;
use super::players::StoredPlayers;
use super::{discard, list, rebuild, settings};
use crate::sql::{Db, params};
use crate::{Result, Store, Tx};

/// What the schedule has due, and the generation, turn, settings and cuts that it was read under.
struct Due {
    entry: Option<JournalEntry>,
    basis: (u64, u32, i64, bool),
}

/// Takes one short step on each ladder that has work due, and says whether more is waiting. It
/// blocks. Any number of nodes may run it at once.
///
/// The ladders in `overtime` keep their season for now, although its end has come.
pub fn upkeep(store: &Store, overtime: &[Name]) -> Result<bool> {
    let due = store.read(|db| {
        let sql =
            "SELECT generation, ladder, name, stage FROM ladder_folds WHERE wake <= $1 OR stage <> 'live'";
        db.all(sql, params![db.now()], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?)))
    });
    let (due, mut more, mut failure): (Vec<(u64, u64, Name, String)>, _, _) =
        (due.wait()?, false, None);
    for (generation, ladder, name, stage) in due {
        let step = match stage.as_str() {
            LIVE => keep_up(store, overtime.contains(&name), name),
            NEXT => store.write(move |tx| rebuild::step(tx, &name)).wait().map(|_| true),
            _ => store.write(move |tx| discard::step(tx, generation, ladder)).wait(),
        };
        // One ladder's trouble must not stop the others' seasons.
        match step {
            Ok(again) => more |= again,
            Err(error) => failure = Some(error),
        }
    }
    failure.map_or(Ok(more), Err)
}

/// Does all the work that is due. For a command, which has no background to leave it to.
pub fn finish_upkeep(store: &Store, mut each_step: impl FnMut()) -> Result<()> {
    while upkeep(store, &[])? {
        each_step();
    }
    Ok(())
}

/// The schedule may look at every player, so it is read outside the write that applies it.
fn keep_up(store: &Store, is_in_overtime: bool, name: Name) -> Result<bool> {
    let for_read = name.clone();
    let due = store.read(move |db| read_schedule(db, &for_read)).wait()?;
    if is_in_overtime && due.entry.as_ref().is_some_and(|it| matches!(it.act, Act::Rollover { .. }))
    {
        return Ok(false);
    }
    store.write(move |tx| step(tx, &name, &due)).wait()
}

fn read_schedule(db: &mut Db, name: &Name) -> Result<Due> {
    let generation = Generation::live(db, name)?;
    let now = db.confirmed_now();
    let decays = Plan::load(db, name)?.importing_until <= db.now();
    let mut players = StoredPlayers { db, generation: &generation };
    let entry = match generation.sweep {
        Some(_) => None,
        None => generation.schedule().with_decay(decays).next(&mut players, now)?,
    };
    Ok(Due { entry, basis: basis(&generation, now) })
}

fn basis(generation: &Generation, now: Time) -> (u64, u32, i64, bool) {
    (
        generation.id,
        generation.state.turn(),
        generation.settings,
        generation.state.cuts_due(generation.config(), now),
    )
}

/// Says whether more is waiting.
fn step(tx: &mut Tx<'_>, name: &Name, due: &Due) -> Result<bool> {
    let (mut generation, now) = (Generation::live(tx, name)?, tx.confirmed_now());
    let has_moves = list::merge_moves(tx, generation::boards(generation.id))?;
    if generation.sweep.is_some() {
        return batch::sweep(tx, &mut generation, ApplyMode::Live).map(|()| true);
    }
    let plan = Plan::load(tx, name)?;
    if plan.pending.is_some() {
        return settings::apply_pending(tx, &mut generation).map(|()| true);
    }
    if plan.out_of_order && plan.importing_until <= tx.now() {
        return rebuild::start(tx, &generation).map(|()| true);
    }
    // Another node may have been here since the read.
    if due.basis != basis(&generation, now) {
        return Ok(true);
    }
    if let Some(entry) = due.entry.as_ref().filter(|entry| matches!(entry.act, Act::Lapse { .. })) {
        return batch::enact_at(tx, &mut generation, entry).map(|_| true);
    }
    // Results may have moved the seats since the read.
    if let Some(seats) =
        generation.schedule().seats(&mut StoredPlayers { db: tx, generation: &generation })?
    {
        let at = due.entry.as_ref().map_or(now, |entry| entry.at);
        batch::enact_at(tx, &mut generation, &JournalEntry::new(at, seats))?;
    }
    if let Some(entry) = due.entry.as_ref().filter(|entry| entry.act.is_ladder_wide()) {
        batch::enact_at(tx, &mut generation, entry)?;
    }
    if has_moves || due.entry.is_some() {
        return Ok(true);
    }
    let sql = "SELECT MIN(due) FROM ladder_standings WHERE board = $1 AND due IS NOT NULL";
    let due: Option<Time> = tx.one(sql, params![generation.board()], |row| row.get(0))?.flatten();
    generation.wake = due.map(|due| due.max(plan.importing_until));
    generation.wake_by(plan.out_of_order.then_some(plan.importing_until));
    generation.wake_by(generation.state.next_date(generation.config()));
    generation.wake_by(generation.state.cuts_due(generation.config(), now).then_some(now));
    generation.save(tx).map(|()| false)
}
