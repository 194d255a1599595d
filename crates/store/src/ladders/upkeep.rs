//! The work that no request does: sweeps, decay, seats, cuts, scheduled seasons and rebuilds.

use evenmatch_ladder::{Act, Entry};
use evenmatch_terms::{Name, Time};

use super::batch::{self, Voice};
use super::fold::{Fold, LIVE, NEXT};
use super::keys::alias;
use super::{rebuild, rows, seasons, settings};
use crate::sql::{Db, params};
use crate::{Result, Store, Tx};

const LAPSED_AT_ONCE: usize = 128;

/// What a ladder needs after one step of upkeep.
#[derive(PartialEq, Eq)]
enum Need {
    Nothing,
    AnotherStep,
    /// New cuts or a new season, for which its players must be read outside the write.
    Population,
}

/// Takes one short step on each ladder that has work due, and says whether more is waiting. It
/// blocks. Any number of nodes may run it at once.
pub fn upkeep(store: &Store) -> Result<bool> {
    let due = store.read(|db| {
        let sql =
            "SELECT generation, name, stage FROM ladder_folds WHERE wake <= $1 OR stage <> 'live'";
        db.all(sql, params![db.now()], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))
    });
    let (due, mut more, mut failure): (Vec<(u64, Name, String)>, _, _) = (due.wait()?, false, None);
    for (generation, name, stage) in due {
        let step = match stage.as_str() {
            LIVE => tend(store, name),
            NEXT => store.write(move |tx| rebuild::step(tx, &name)).wait().map(|_| true),
            _ => store.write(move |tx| rebuild::discard(tx, generation)).wait(),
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
    while upkeep(store)? {
        each_step();
    }
    Ok(())
}

fn tend(store: &Store, name: Name) -> Result<bool> {
    let (for_step, for_read) = (name.clone(), name.clone());
    let need = store.write(move |tx| step(tx, &for_step)).wait()?;
    if need != Need::Population {
        return Ok(need == Need::AnotherStep);
    }
    let (settings, entry) = store.read(move |db| turning_entry(db, &for_read)).wait()?;
    let turned = store.write(move |tx| {
        let (mut fold, now) = (Fold::live(tx, &name)?, tx.now());
        // Another node may have been here since the read.
        let is_due = match entry.act {
            Act::Rollover { season, .. } => season == fold.state.season(),
            _ => fold.state.cuts_due(fold.config(), now),
        };
        if is_due && fold.settings == settings && fold.sweep.is_none() {
            reseat(tx, &mut fold)?;
            batch::enact_at(tx, &mut fold, &entry)?;
        }
        Ok(true)
    });
    turned.wait()
}

/// The rollover or the cuts that are due, and the settings that they were worked out under.
fn turning_entry(db: &mut Db, name: &Name) -> Result<(i64, Entry)> {
    let (fold, now) = (Fold::live(db, name)?, db.now());
    let entry = match fold.state.season_due(fold.config(), now) {
        Some(end) => Entry::new(end, seasons::rollover(db, &fold)?),
        None => Entry::new(now, seasons::population(db, &fold)?.recut(fold.config(), &fold.state)),
    };
    Ok((fold.settings, entry))
}

fn step(tx: &mut Tx<'_>, name: &Name) -> Result<Need> {
    let (mut fold, now) = (Fold::live(tx, name)?, tx.now());
    if fold.sweep.is_some() {
        return batch::sweep(tx, &mut fold, Voice::Live).map(|()| Need::AnotherStep);
    }
    let plan = settings::Plan::load(tx, name)?;
    if plan.pending.is_some() {
        return settings::apply_pending(tx, &mut fold).map(|()| Need::AnotherStep);
    }
    let ended = fold.state.season_due(fold.config(), now);
    if now >= plan.importing_until && lapse(tx, &mut fold, ended.unwrap_or(now))? == LAPSED_AT_ONCE
    {
        return Ok(Need::AnotherStep);
    }
    reseat(tx, &mut fold)?;
    if ended.is_some() || fold.state.cuts_due(fold.config(), now) {
        return Ok(Need::Population);
    }
    let sql = "SELECT MIN(due) FROM ladder_standings WHERE board = $1 AND due IS NOT NULL";
    let due: Option<Time> = tx.one(sql, params![fold.board()], |row| row.get(0))?.flatten();
    fold.wake = due.map(|due| due.max(plan.importing_until));
    fold.wake_by(fold.state.next_date(fold.config()));
    fold.save(tx).map(|()| Need::Nothing)
}

/// Takes the decay, and ends the suspensions, that are due. Says for how many players.
fn lapse(tx: &mut Tx<'_>, fold: &mut Fold, at: Time) -> Result<usize> {
    let players = tx.all(
        "SELECT player FROM ladder_standings WHERE board = $1 AND due <= $2 ORDER BY due LIMIT $3",
        params![fold.board(), at, LAPSED_AT_ONCE],
        |row| row.get(0).map(alias),
    )?;
    let count = players.len();
    if count > 0 {
        batch::enact_at(tx, fold, &Entry::new(at, Act::Lapse { players }))?;
    }
    Ok(count)
}

/// Gives the top tier's seats to those with the most points.
pub(super) fn reseat(tx: &mut Tx<'_>, fold: &mut Fold) -> Result<()> {
    let Some((seats, floor)) = fold.rules.seats() else { return Ok(()) };
    let deserving = tx.all(
        "SELECT player FROM ladder_standings WHERE board = $1 AND by_points <= $2
         ORDER BY by_points, player LIMIT $3",
        params![fold.board(), rows::sort_key(floor.into()), seats],
        |row| row.get(0).map(alias),
    )?;
    let holders = rows::seated(tx, fold.board())?.into_iter().map(alias).collect();
    match evenmatch_ladder::reseat(holders, deserving.into_iter().collect()) {
        Some(act) => batch::enact(tx, fold, act).map(drop),
        None => Ok(()),
    }
}
