//! Reading a result back from the journal, with what it has done to its players.

use std::collections::BTreeMap;

use evenmatch_engine::{MatchRecord, MatchStatus};
use evenmatch_ladder::{Act, Change, JournalEntry, PastResult};
use evenmatch_terms::{MatchId, MatchResult, Name, PlayerId, Time};
use schemars::JsonSchema;
use serde::Serialize;

use super::ResultRef;
use super::checkpoint::Checkpoint;
use super::generation::Generation;
use super::journal;
use super::keys::{self, alias, key_of};
use super::plan::Plan;
use crate::sql::{Db, Value, params};
use crate::{Error, Result};

/// A result in a ladder's journal.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct StoredResult {
    /// The match.
    pub id: MatchId,
    /// Whether one of our queues made it.
    pub queued: bool,
    /// When it was played or reported.
    pub at: Time,
    /// How it ended, after any correction. An erased player shows as `erased` and a number.
    pub result: MatchResult,
    /// Whether it was corrected.
    pub corrected: bool,
    /// If it was, each team's place as first reported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_ranks: Option<Vec<u32>>,
    /// Whether it is void.
    pub void: bool,
    /// What rating it did to the standings that are served. Empty once a rebuild has left it out.
    pub changes: Vec<Change>,
    /// What voiding or correcting it did besides, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub refunds: Vec<Change>,
}

/// A result of the journal, with what it has done.
pub(super) struct JournalResult {
    pub(super) past: PastResult,
    pub(super) is_void: bool,
}

/// A stored result.
pub fn result(db: &mut Db, ladder: &Name, which: &ResultRef) -> Result<StoredResult> {
    let generation = Generation::live(db, ladder)?;
    let position = which.locate(db, &generation)?;
    stored(db, &generation, position)
}

/// What the result of one of our own matches did.
pub fn changes_of(db: &mut Db, ladder: &Name, id: &MatchId) -> Result<Vec<Change>> {
    Ok(result(db, ladder, &ResultRef::new(id.clone(), Some(true)))?.changes)
}

/// Shows on one of our own matches that its result has been voided or corrected.
pub fn show_revisions(db: &mut Db, records: &mut [MatchRecord]) -> Result<()> {
    let finished = records.iter().filter(|record| record.status == MatchStatus::Finished);
    let query = db.ask_rows(
        "SELECT j.match_id, j.voided, j.corrected
         FROM ladder_folds f JOIN ladder_journal j ON j.ladder = f.ladder
         WHERE f.name = $1 AND f.stage = 'live' AND j.match_id = $2 AND j.queued = 1
           AND (j.voided IS NOT NULL OR j.corrected IS NOT NULL)",
        finished.map(|record| *params![record.ladder, record.id]),
    )?;
    let revised: Vec<(MatchId, Option<u64>, Option<u64>)> =
        db.collect(query, |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
    for (id, voided, corrected) in revised {
        let Some(record) = records.iter_mut().find(|record| record.id == id) else { continue };
        (record.void, record.corrected) = (voided.is_some(), corrected.is_some());
        if record.corrected {
            record.result =
                Some(result(db, &record.ladder, &ResultRef::new(id, Some(true)))?.result);
        }
    }
    Ok(())
}

/// The result at a position, with players' ids in it again.
pub(super) fn stored(db: &mut Db, generation: &Generation, position: u64) -> Result<StoredResult> {
    let JournalResult { past, is_void: void } = load(db, generation, &[position])?.remove(0);
    let sql = "SELECT match_id, queued, corrected FROM ladder_journal WHERE ladder = $1 AND position = $2";
    let found = db.one(sql, params![generation.ladder, position], |row| {
        Ok((row.get(0)?, row.get(1)?, row.get::<Option<u64>>(2)?.is_some()))
    })?;
    let missing = || Error::Broken(format!("`{}` has no entry {position}", generation.name));
    let (id, queued, corrected) = found.ok_or_else(missing)?;
    let (players, mut result) = (keys::in_results([&past.result])?, past.result);
    let mut refunds = revision_changes(db, generation, position)?;
    let others = refunds.iter().map(|change| key_of(&change.id));
    let ids = keys::ids(db, &[players, others.collect::<Result<_>>()?].concat())?;
    let mut changes = Vec::new();
    let seats = result.teams.iter_mut().flat_map(|team| &mut team.players);
    for (number, seat) in (1..).zip(seats.filter(|seat| seat.fixed_rating.is_none())) {
        let change = past.changes.iter().find(|change| change.id == seat.id).cloned();
        let erased = || PlayerId::numbered("erased", number);
        seat.id = ids.get(&key_of(&seat.id)?).cloned().unwrap_or_else(erased);
        changes.extend(change.map(|mut change| {
            change.id = seat.id.clone();
            change
        }));
    }
    refunds.retain_mut(|change| {
        let id = key_of(&change.id).ok().and_then(|key| ids.get(&key));
        id.map(|id| change.id = id.clone()).is_some()
    });
    let first = corrected.then(|| journal::get(db, generation.ladder, position)).transpose()?;
    let first_ranks = first.and_then(|entry| match entry.act {
        Act::Result { result, .. } => Some(result.teams.iter().map(|team| team.rank).collect()),
        _ => None,
    });
    Ok(StoredResult {
        id,
        queued,
        at: past.at,
        result,
        corrected,
        first_ranks,
        void,
        changes,
        refunds,
    })
}

/// The results at these positions, in order.
pub(super) fn load(
    db: &mut Db,
    generation: &Generation,
    positions: &[u64],
) -> Result<Vec<JournalResult>> {
    let mut found = BTreeMap::new();
    let sql = "SELECT position, body, amended, voided, season FROM ladder_journal
         WHERE ladder = $1 AND position = ANY($2)";
    let query = db.ask_keys(sql, params![generation.ladder], positions.iter().map(Value::of))?;
    db.visit(query, |row| {
        let (position, entry): (u64, JournalEntry) = (row.get(0)?, row.json(1)?);
        let Act::Result { result, bonuses, .. } = entry.act else {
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
            bonuses,
            changes: Vec::new(),
            revisions: Vec::new(),
        };
        found.insert(
            position,
            JournalResult { past, is_void: row.get::<Option<u64>>(3)?.is_some() },
        );
        Ok(())
    })?;
    add_revisions(db, generation, &mut found)?;
    let mut seats = Vec::new();
    for (position, own) in &found {
        seats.extend(
            keys::in_results([&own.past.result])?.into_iter().map(|key| (key, 2 * position + 1)),
        );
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

/// Gives results their revisions, but for those that a rebuild has taken into their own changes.
fn add_revisions(
    db: &mut Db,
    generation: &Generation,
    results: &mut BTreeMap<u64, JournalResult>,
) -> Result<()> {
    let sql = "SELECT position, body FROM ladder_journal WHERE ladder = $1 AND revises = ANY($2)
         ORDER BY position";
    let query = db.ask_keys(sql, params![generation.ladder], results.keys().map(Value::of))?;
    let entries: Vec<(u64, JournalEntry)> =
        db.collect(query, |row| Ok((row.get(0)?, row.json(1)?)))?;
    let Some(first) = entries.iter().map(|(position, _)| *position).min() else { return Ok(()) };
    let start = Checkpoint::start(db, generation.ladder)?;
    let recounted = Plan::load(db, &generation.name)?.live_recounted;
    let merges: Vec<(u64, PlayerId, PlayerId)> = db.all(
        "SELECT position, merged, player FROM ladder_acts
         WHERE ladder = $1 AND position > $2 AND merged IS NOT NULL AND player IS NOT NULL
         ORDER BY position",
        params![generation.ladder, first],
        |row| Ok((row.get(0)?, alias(row.get(1)?), alias(row.get(2)?))),
    )?;
    for (position, entry) in entries {
        let Act::Revise(mut revision) = entry.act else { continue };
        let stands = revision.result < start || position >= recounted;
        let Some(own) = results.get_mut(&revision.result).filter(|_| stands) else { continue };
        for (_, from, into) in merges.iter().filter(|merge| merge.0 > position) {
            if keys::people(&own.past.result).all(|id| id != from) {
                let refunds = revision.refunds.iter_mut().filter(|refund| refund.player == *from);
                refunds.for_each(|refund| refund.player = into.clone());
            }
        }
        own.past.revisions.push(revision);
    }
    Ok(())
}

/// What the revisions of the result at a position did to its players, oldest first.
fn revision_changes(db: &mut Db, generation: &Generation, position: u64) -> Result<Vec<Change>> {
    let sql = "SELECT position, body FROM ladder_journal WHERE ladder = $1 AND revises = $2";
    let mut rows = Vec::new();
    db.each(sql, params![generation.ladder, position], |row| {
        let number = 2 * row.get::<u64>(0)? + 1;
        rows.extend(keys::in_entry(&row.json(1)?)?.into_iter().map(|key| (number, key)));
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
