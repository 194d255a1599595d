//! Voiding and correcting results.
//!
//! A void refunds the result's own players at once, and moves nobody else. A correction starts a
//! rebuild, which is exact, unless its result is older than the ladder's checkpoint: then its own
//! players get the difference. Either shows in each of their histories.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_ladder::{Act, Amendment, Change, Entry, Ladder, PastResult, Revision};
use evenmatch_terms::{MatchResult, Name, PlayerId, Time};

use super::batch::{ApplyMode, Batch};
use super::checkpoint::Checkpoint;
use super::generation::Generation;
use super::keys::{self, alias, key_of};
use super::settings::Plan;
use super::{AdminAction, ResultRef, Signature, acts, batch, journal, rebuild, rows};
use crate::sql::{Db, Value, params};
use crate::{Error, Result, Tx};

/// Voids one result, and refunds its players. See [`Ladder::refunds`] for what `cheaters` changes.
pub fn void(
    tx: &mut Tx<'_>,
    ladder: &Name,
    which: &ResultRef,
    cheaters: &[PlayerId],
    signature: &Signature,
) -> Result<()> {
    let mut generation = Generation::live(tx, ladder)?;
    let result = which.locate(tx, &generation)?;
    let known = cheaters.iter().map(|id| keys::known(tx, id));
    let cheaters = known.collect::<Result<Vec<u64>>>()?;
    let position = refund(tx, &mut generation, &[result], &cheaters)?;
    acts::record(
        tx,
        &generation,
        position,
        None,
        &AdminAction::Void { match_id: which.id.clone() },
        signature,
    )
}

/// Voids every result that a cheater was rated in, or those from `since` on. Says how many.
pub fn void_player(
    tx: &mut Tx<'_>,
    ladder: &Name,
    id: &PlayerId,
    since: Option<Time>,
    signature: &Signature,
) -> Result<usize> {
    let (mut generation, key) = (Generation::live(tx, ladder)?, keys::known(tx, id)?);
    let entries = results_of(tx, &generation, key, since)?;
    let (results, position) = (entries.len(), refund(tx, &mut generation, &entries, &[key])?);
    acts::record(
        tx,
        &generation,
        position,
        Some(key),
        &AdminAction::VoidPlayer { results },
        signature,
    )?;
    Ok(results)
}

/// Replaces a result with how the match really ended. This also restores one that was voided.
/// Without `rebuild`, a correction that needs one waits for the next.
pub fn correct(
    tx: &mut Tx<'_>,
    ladder: &Name,
    which: &ResultRef,
    result: &MatchResult,
    rebuild: bool,
    signature: &Signature,
) -> Result<()> {
    result.check()?;
    let mut generation = Generation::live(tx, ladder)?;
    let (entry, start) =
        (which.locate(tx, &generation)?, Checkpoint::start(tx, generation.ladder)?);
    let keys = keys::enrol(tx, &keys::people(result).collect::<Vec<_>>())?;
    let result = keys::anonymous(result, &keys);
    let past = load(tx, &generation, &[entry])?.remove(0).past;
    let revision = correction(tx, &generation, &past, &result, start)?;
    journal::note_unrated(tx, generation.ladder, entry, &past.result)?;
    journal::note_unrated(tx, generation.ladder, entry, &result)?;
    tx.execute(
        "UPDATE ladder_journal SET amended = $3, corrected = 1, voided = NULL
         WHERE ladder = $1 AND position = $2",
        params![generation.ladder, entry, serde_json::to_string(&result)?],
    )?;
    let position = batch::enact(tx, &mut generation, Act::Revise(revision))?;
    let corrected = AdminAction::Correct { match_id: which.id.clone() };
    acts::record(tx, &generation, position, None, &corrected, signature)?;
    match rebuild {
        _ if entry < start => Ok(()),
        true => rebuild::start(tx, &generation),
        false => Plan::edit(tx, ladder, |plan| plan.amended = true),
    }
}

/// The revision of a correction, on a ladder whose rebuilds replay from `start`.
pub(super) fn correction(
    db: &mut Db,
    generation: &Generation,
    past: &PastResult,
    corrected: &MatchResult,
    start: u64,
) -> Result<Revision> {
    let mut players = people([&past.result, corrected])?;
    let unerased = keys::ids(db, &players)?;
    players.retain(|key| unerased.contains_key(key));
    let mut revision = if past.position < start {
        ladder_of(db, generation, &players)?.correction(past, corrected)
    } else {
        Revision::notice(past.position, false, players.iter().copied().map(alias))
    };
    revision.refunds.retain(|own| key_of(&own.player).is_ok_and(|key| players.contains(&key)));
    Ok(revision)
}

/// The positions of the results that count for a player in the live standings, and are not void.
pub(super) fn results_of(
    db: &mut Db,
    generation: &Generation,
    player: u64,
    since: Option<Time>,
) -> Result<Vec<u64>> {
    db.all(
        "SELECT DISTINCT r.position FROM ladder_changes c
         CROSS JOIN ladder_journal j CROSS JOIN ladder_journal r
         WHERE c.generation = $1 AND c.player = $2 AND c.number % 2 = 1
           AND j.ladder = $4 AND j.position = c.number / 2
           AND r.ladder = $4 AND r.position = COALESCE(j.revises, j.position)
           AND r.match_id IS NOT NULL AND r.voided IS NULL AND COALESCE(r.played, c.at) >= $3
           AND (r.amended IS NULL OR r.amended LIKE $5)
         ORDER BY r.position",
        params![
            generation.id,
            player,
            since.unwrap_or(Time::from_millis(i64::MIN)),
            generation.ladder,
            format!("%\"id\":\"{player}\"%")
        ],
        |row| row.get(0),
    )
}

/// The refunds for those of these results that are not void yet.
pub(super) fn refunds(
    db: &mut Db,
    generation: &Generation,
    results: &[u64],
    cheaters: &[u64],
) -> Result<(Vec<PastResult>, Vec<Revision>)> {
    let stored = load(db, generation, results)?.into_iter();
    let pasts: Vec<PastResult> = stored.filter(|own| !own.is_void).map(|own| own.past).collect();
    let ladder = ladder_of(db, generation, &people(pasts.iter().map(|past| &past.result))?)?;
    let cheaters: Vec<PlayerId> = cheaters.iter().copied().map(alias).collect();
    let revisions = ladder.refunds(&pasts, &cheaters);
    Ok((pasts, revisions))
}

/// Marks results void and journals their refunds. Gives the position of an entry for the act.
fn refund(
    tx: &mut Tx<'_>,
    generation: &mut Generation,
    results: &[u64],
    cheaters: &[u64],
) -> Result<u64> {
    let (pasts, revisions) = refunds(tx, generation, results, cheaters)?;
    let (ladder, now) = (generation.ladder, tx.now());
    must_be_counted(tx, generation, &pasts)?;
    let voided: Vec<(u64, u64)> =
        pasts.iter().map(|past| past.position).zip(generation.position..).collect();
    tx.execute_rows(
        "UPDATE ladder_journal SET voided = $3 WHERE ladder = $1 AND position = $2",
        voided.iter().map(|(result, refund)| *params![ladder, *result, *refund]),
    )?;
    for past in &pasts {
        journal::note_unrated(tx, ladder, past.position, &past.result)?;
    }
    let players = people(pasts.iter().map(|past| &past.result))?;
    let mut batch = Batch::open(tx, generation, players, ApplyMode::Live)?;
    for revision in revisions {
        batch.append(tx, &Entry::new(now, Act::Revise(revision)), None)?;
    }
    batch.close(tx)?;
    let voided = voided.into_iter().map(|(result, _)| result).collect();
    batch::enact(tx, generation, Act::Amend(Amendment::Void(voided)))
}

/// A refund is worked out from the live standings, so they must hold each result as it now is.
fn must_be_counted(db: &mut Db, generation: &Generation, pasts: &[PastResult]) -> Result<()> {
    let plan = Plan::load(db, &generation.name)?;
    if plan.running.is_none() && !plan.amended {
        return Ok(());
    }
    let start = Checkpoint::start(db, generation.ladder)?;
    let late = pasts.iter().map(|past| &past.position).filter(|position| **position >= start);
    let sql = "SELECT match_id FROM ladder_journal
         WHERE ladder = $1 AND corrected = 1 AND position = ANY($2)";
    let query = db.ask_keys(sql, params![generation.ladder], late.map(Value::of))?;
    let corrected: Option<String> = db.collect(query, |row| row.get(0))?.pop();
    let cause = |id| format!("`{id}` was corrected, so it can be voided once the rebuild is done");
    corrected.map_or(Ok(()), |id| Err(Error::Conflict(cause(id))))
}

/// A result of the journal, with what it has done.
pub(super) struct Stored {
    pub(super) past: PastResult,
    pub(super) is_void: bool,
}

/// The results at these positions, in order.
pub(super) fn load(db: &mut Db, generation: &Generation, positions: &[u64]) -> Result<Vec<Stored>> {
    let (start, mut found) = (Checkpoint::start(db, generation.ladder)?, BTreeMap::new());
    let sql = "SELECT position, body, amended, voided, season FROM ladder_journal
         WHERE ladder = $1 AND position = ANY($2)";
    let query = db.ask_keys(sql, params![generation.ladder], positions.iter().map(Value::of))?;
    db.visit(query, |row| {
        let (position, entry): (u64, Entry) = (row.get(0)?, row.json(1)?);
        let Act::Result { result, edge, .. } = entry.act else {
            return Err(Error::Broken(format!(
                "entry {position} of `{}` is no result",
                generation.name
            )));
        };
        let past = PastResult {
            position,
            at: entry.at,
            season: row.get::<Option<u32>>(4)?.unwrap_or(generation.state.season()),
            result: row.json::<Option<MatchResult>>(2)?.unwrap_or(result),
            edge,
            changes: Vec::new(),
            revisions: Vec::new(),
        };
        found.insert(position, Stored { past, is_void: row.get::<Option<u64>>(3)?.is_some() });
        Ok(())
    })?;
    // After the checkpoint, a rebuild has taken each earlier revision into the result's own changes.
    let early = positions.iter().filter(|position| **position < start).map(Value::of);
    let sql = "SELECT revises, body FROM ladder_journal WHERE ladder = $1 AND revises = ANY($2)
         ORDER BY position";
    let query = db.ask_keys(sql, params![generation.ladder], early)?;
    db.visit(query, |row| {
        let (own, entry) = (found.get_mut(&row.get::<u64>(0)?), row.json::<Entry>(1)?);
        if let (Some(own), Act::Revise(revision)) = (own, entry.act) {
            own.past.revisions.push(revision);
        }
        Ok(())
    })?;
    let mut seats = Vec::new();
    for (position, own) in &found {
        seats.extend(people([&own.past.result])?.into_iter().map(|key| (key, 2 * position + 1)));
    }
    let query = db.ask_rows(
        "SELECT player, number, body FROM ladder_changes
         WHERE generation = $1 AND player = $2 AND number = $3",
        seats.iter().map(|(player, number)| *params![generation.id, *player, *number]),
    )?;
    db.visit(query, |row| {
        let mut change: Change = row.json(2)?;
        change.id = alias(row.get(0)?);
        found.entry(row.get::<u64>(1)? / 2).and_modify(|own| own.past.changes.push(change));
        Ok(())
    })?;
    Ok(found.into_values().collect())
}

/// What the revisions of the result at a position did to its players, oldest first.
pub(super) fn changes(db: &mut Db, generation: &Generation, position: u64) -> Result<Vec<Change>> {
    let sql = "SELECT position, body FROM ladder_journal WHERE ladder = $1 AND revises = $2";
    let mut rows = Vec::new();
    db.each(sql, params![generation.ladder, position], |row| {
        let number = 2 * row.get::<u64>(0)? + 1;
        rows.extend(batch::players_of(&row.json(1)?)?.into_iter().map(|key| (number, key)));
        Ok(())
    })?;
    let query = db.ask_rows(
        "SELECT number, player, body FROM ladder_changes
         WHERE generation = $1 AND player = $2 AND number = $3",
        rows.iter().map(|(number, player)| *params![generation.id, *player, *number]),
    )?;
    let found = db.collect(query, |row| Ok(((row.get(0)?, row.get(1)?), row.json(2)?)))?;
    let in_order: BTreeMap<(u64, u64), Change> = found.into_iter().collect();
    let moves = |change: &Change| change.rank.points != 0 || change.rating.points() != 0.0;
    Ok(in_order.into_values().filter(moves).collect())
}

/// The keys of everyone in these results, each once.
pub(super) fn people<'a>(results: impl IntoIterator<Item = &'a MatchResult>) -> Result<Vec<u64>> {
    let keys = results.into_iter().flat_map(keys::people).map(key_of);
    Ok(keys.collect::<Result<BTreeSet<u64>>>()?.into_iter().collect())
}

/// The live ladder with only these players in it.
pub(super) fn ladder_of(db: &mut Db, generation: &Generation, players: &[u64]) -> Result<Ladder> {
    let mut ladder = generation.resume().quiet(true);
    for (key, row) in rows::current(db, generation, players)? {
        ladder.restore(&alias(key), row);
    }
    Ok(ladder)
}
