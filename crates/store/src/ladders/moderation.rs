//! What an admin can do to players and to results. Each act is recorded.
//!
//! Voiding or correcting a result changes no standing by itself: a rebuild does. It starts at once
//! if `rebuild` is set, and can otherwise be left until all the amendments are in.

use evenmatch_engine::Rulebook;
use evenmatch_engine::commands::Rerate;
use evenmatch_ladder::{Act, Amendment};
use evenmatch_terms::{Fault, MatchResult, Name, PlayerId, Time};

use super::fold::Fold;
use super::keys::{self, alias};
use super::settings::Plan;
use super::{Deed, ResultRef, Signature, acts, batch, journal, rebuild};
use crate::sql::{Db, params};
use crate::{Error, Result, Tx, players};

/// The most points that one adjustment gives or takes.
pub const MOST_ADJUSTED: i32 = 100_000;

/// Bars a player from the ladder's queues and leaderboards, until a time or until further notice.
/// A ticket with which they wait in one of its queues is cancelled.
pub fn suspend(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    ladder: &Name,
    id: &PlayerId,
    until: Option<Time>,
    signature: &Signature,
) -> Result<()> {
    let player = players::lock(tx, [id])?.remove(id);
    let mut fold = Fold::live(tx, ladder)?;
    if until.is_some_and(|until| until <= tx.now()) {
        return Err(Fault::at("until", "a suspension cannot end in the past").into());
    }
    let key = players::enrol(tx, id)?;
    let position = batch::enact(tx, &mut fold, Act::Suspend { player: alias(key), until })?;
    acts::record(tx, &fold, position, Some(key), &Deed::Suspend { until }, signature)?;
    let ticket = player.and_then(|(_, player)| player.active_ticket().cloned());
    tx.run_all(book, ticket.map(Rerate)).map(drop)
}

/// Lifts a player's suspension.
pub fn reinstate(
    tx: &mut Tx<'_>,
    ladder: &Name,
    id: &PlayerId,
    signature: &Signature,
) -> Result<()> {
    let (mut fold, key) = (Fold::live(tx, ladder)?, keys::known(tx, id)?);
    let position = batch::enact(tx, &mut fold, Act::Reinstate { player: alias(key) })?;
    acts::record(tx, &fold, position, Some(key), &Deed::Reinstate {}, signature)
}

/// Gives or takes points. A player in placement gets or pays them when it ends.
pub fn adjust(
    tx: &mut Tx<'_>,
    ladder: &Name,
    id: &PlayerId,
    points: i32,
    signature: &Signature,
) -> Result<()> {
    let (mut fold, key) = (Fold::live(tx, ladder)?, keys::known(tx, id)?);
    if points == 0 || !(-MOST_ADJUSTED..=MOST_ADJUSTED).contains(&points) {
        return Err(
            Fault::at("points", format!("must be within ±{MOST_ADJUSTED}, and not 0")).into()
        );
    }
    if !fold.config().ranked {
        return Err(Error::Conflict(format!("`{ladder}` is casual, and has no points")));
    }
    let position = batch::enact(tx, &mut fold, Act::Adjust { player: alias(key), points })?;
    acts::record(tx, &fold, position, Some(key), &Deed::Adjust { points }, signature)
}

/// Voids one result.
pub fn void(
    tx: &mut Tx<'_>,
    ladder: &Name,
    which: &ResultRef,
    rebuild: bool,
    signature: &Signature,
) -> Result<()> {
    let mut fold = Fold::live(tx, ladder)?;
    let amendment = Amendment::Void(vec![which.locate(tx, &fold)?]);
    let position = amend(tx, &mut fold, amendment)?;
    acts::record(tx, &fold, position, None, &Deed::Void { match_id: which.id.clone() }, signature)?;
    follow_up(tx, &fold, rebuild)
}

/// Voids every result that a player was rated in, or those from `since` on. Says how many.
pub fn void_player(
    tx: &mut Tx<'_>,
    ladder: &Name,
    id: &PlayerId,
    since: Option<Time>,
    rebuild: bool,
    signature: &Signature,
) -> Result<usize> {
    let (mut fold, key) = (Fold::live(tx, ladder)?, keys::known(tx, id)?);
    let entries = results_of(tx, &fold, key, since)?;
    let results = entries.len();
    let position = amend(tx, &mut fold, Amendment::Void(entries))?;
    acts::record(tx, &fold, position, Some(key), &Deed::VoidPlayer { results }, signature)?;
    follow_up(tx, &fold, rebuild).map(|()| results)
}

/// Replaces a result with how the match really ended. This also restores one that was voided.
pub fn correct(
    tx: &mut Tx<'_>,
    ladder: &Name,
    which: &ResultRef,
    result: &MatchResult,
    rebuild: bool,
    signature: &Signature,
) -> Result<()> {
    result.check()?;
    let mut fold = Fold::live(tx, ladder)?;
    let entry = which.locate(tx, &fold)?;
    let keys = keys::enrol(tx, &keys::people(result).collect::<Vec<_>>())?;
    let result = keys::anonymous(result, &keys);
    journal::note_unrated(tx, fold.ladder, entry, &result)?;
    let position = amend(tx, &mut fold, Amendment::Correct { entry, result })?;
    acts::record(
        tx,
        &fold,
        position,
        None,
        &Deed::Correct { match_id: which.id.clone() },
        signature,
    )?;
    follow_up(tx, &fold, rebuild)
}

/// The positions of the results that count for a player in the live standings, and are not void.
pub(super) fn results_of(
    db: &mut Db,
    fold: &Fold,
    player: u64,
    since: Option<Time>,
) -> Result<Vec<u64>> {
    db.all(
        "SELECT j.position FROM ladder_changes c CROSS JOIN ladder_journal j
         WHERE c.generation = $1 AND c.player = $2 AND c.at >= $3 AND c.number % 2 = 1
           AND j.ladder = $4 AND j.position = c.number / 2
           AND j.match_id IS NOT NULL AND COALESCE(j.amended, '') <> 'null'
         ORDER BY c.number",
        params![fold.generation, player, since.unwrap_or(Time::from_millis(i64::MIN)), fold.ladder],
        |row| row.get(0),
    )
}

/// Journals an amendment, and marks the results that it names, where a rebuild will read it.
fn amend(tx: &mut Tx<'_>, fold: &mut Fold, amendment: Amendment) -> Result<u64> {
    let (entries, result) = match &amendment {
        Amendment::Void(entries) => (entries.as_slice(), None),
        Amendment::Correct { entry, result } => (std::slice::from_ref(entry), Some(result)),
        _ => (&[][..], None),
    };
    let amended = serde_json::to_string(&result)?;
    for &entry in entries {
        if let Act::Result { result, .. } = journal::get(tx, fold.ladder, entry)?.act {
            journal::note_unrated(tx, fold.ladder, entry, &result)?;
        }
        let sql = "UPDATE ladder_journal SET amended = $3 WHERE ladder = $1 AND position = $2";
        tx.execute(sql, params![fold.ladder, entry, amended])?;
    }
    batch::enact(tx, fold, Act::Amend(amendment))
}

fn follow_up(tx: &mut Tx<'_>, fold: &Fold, rebuild: bool) -> Result<()> {
    if rebuild {
        rebuild::start(tx, fold)
    } else {
        Plan::edit(tx, &fold.name, |plan| plan.amended = true)
    }
}
