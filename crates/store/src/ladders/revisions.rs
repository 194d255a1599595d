//! Voiding and correcting results.
//!
//! A void refunds the result's own players at once, and a correction gives them the difference.
//! Either shows in each of their histories, and moves nobody else.

use evenmatch_ladder::{Act, Amendment, JournalEntry, Ladder, PastResult, Revision};
use evenmatch_terms::{MatchResult, Name, PlayerId, Time};

use super::batch::{ApplyMode, LadderBatch};
use super::generation::Generation;
use super::keys::{self, alias, key_of};
use super::{
    AdminAction, ResultRef, Signature, acts, batch, journal, rows, stored_results, streaks,
};
use crate::sql::{Db, params};
use crate::{Result, Tx};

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
pub fn correct(
    tx: &mut Tx<'_>,
    ladder: &Name,
    which: &ResultRef,
    result: &MatchResult,
    signature: &Signature,
) -> Result<()> {
    result.check()?;
    let mut generation = Generation::live(tx, ladder)?;
    let entry = which.locate(tx, &generation)?;
    let keys = keys::find_or_add(tx, &keys::people(result).collect::<Vec<_>>())?;
    let result = keys::anonymous(result, &keys);
    let past = stored_results::load(tx, &generation, &[entry])?.remove(0).past;
    let mut revision = correction(tx, &generation, &past, &result)?;
    journal::note_unrated(tx, generation.ladder, entry, &past.result)?;
    journal::note_unrated(tx, generation.ladder, entry, &result)?;
    journal::amend(tx, &generation, &[(entry, &past.result, &result)])?;
    tx.execute(
        "UPDATE ladder_journal SET corrected = 1, voided = NULL WHERE ladder = $1 AND position = $2",
        params![generation.ladder, entry],
    )?;
    streaks::restore(tx, &generation, std::slice::from_mut(&mut revision))?;
    let position = batch::enact(tx, &mut generation, Act::Revise(revision))?;
    let corrected = AdminAction::Correct { match_id: which.id.clone() };
    acts::record(tx, &generation, position, None, &corrected, signature)
}

/// The revision that gives a result's players the difference that a correction makes.
pub(super) fn correction(
    db: &mut Db,
    generation: &Generation,
    past: &PastResult,
    corrected: &MatchResult,
) -> Result<Revision> {
    let mut players = keys::in_results([&past.result, corrected])?;
    let unerased = keys::ids(db, &players)?;
    players.retain(|key| unerased.contains_key(key));
    let ladder = ladder_of(db, generation, &players)?;
    // An id that was rated and has no standing was merged into its opponent.
    let was_rated = |id: &PlayerId| past.changes.iter().any(|change| change.id == *id);
    players.retain(|key| ladder.standing(&alias(*key)).is_some() || !was_rated(&alias(*key)));
    let mut revision = ladder.correction(past, corrected);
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
    let stored = stored_results::load(db, generation, results)?.into_iter();
    let pasts: Vec<PastResult> = stored.filter(|own| !own.is_void).map(|own| own.past).collect();
    let ladder =
        ladder_of(db, generation, &keys::in_results(pasts.iter().map(|past| &past.result))?)?;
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
    let (pasts, mut revisions) = refunds(tx, generation, results, cheaters)?;
    let (ladder, now) = (generation.ladder, tx.now());
    let voided: Vec<(u64, u64)> =
        pasts.iter().map(|past| past.position).zip(generation.position..).collect();
    tx.execute_rows(
        "UPDATE ladder_journal SET voided = $3 WHERE ladder = $1 AND position = $2",
        voided.iter().map(|(result, refund)| *params![ladder, *result, *refund]),
    )?;
    streaks::restore(tx, generation, &mut revisions)?;
    for past in &pasts {
        journal::note_unrated(tx, ladder, past.position, &past.result)?;
    }
    let players = keys::in_results(pasts.iter().map(|past| &past.result))?;
    let mut batch = LadderBatch::open(tx, generation, players, ApplyMode::Live)?;
    for revision in revisions {
        batch.append(tx, &JournalEntry::new(now, Act::Revise(revision)), None)?;
    }
    batch.close(tx)?;
    let voided = voided.into_iter().map(|(result, _)| result).collect();
    batch::enact(tx, generation, Act::Amend(Amendment::Void(voided)))
}

/// The live ladder with only these players in it.
pub(super) fn ladder_of(db: &mut Db, generation: &Generation, players: &[u64]) -> Result<Ladder> {
    let mut ladder = generation.resume().quiet(true);
    for (key, row) in rows::current(db, generation, players)? {
        ladder.restore(&alias(key), row);
    }
    Ok(ladder)
}
