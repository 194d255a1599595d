//! What an admin can do to a player. Each act is recorded.

use evenmatch_engine::Rulebook;
use evenmatch_engine::commands::Rerate;
use evenmatch_ladder::Act;
use evenmatch_rating::FlagKind;
use evenmatch_terms::{Fault, Name, PlayerId, Time};

use super::generation::Generation;
use super::keys::{self, alias};
use super::{AdminAction, FlagRecord, FlagStatus, Signature, acts, batch, flags};
use crate::{Error, Result, Tx, erased_suspensions, players};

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
    let mut generation = Generation::live(tx, ladder)?;
    if until.is_some_and(|until| until <= tx.now()) {
        return Err(Fault::at("until", "a suspension cannot end in the past").into());
    }
    let key = players::enrol(tx, id)?;
    let position = batch::enact(tx, &mut generation, Act::Suspend { player: alias(key), until })?;
    acts::record(tx, &generation, position, Some(key), &AdminAction::Suspend { until }, signature)?;
    let ticket = player.and_then(|(_, player)| player.active_ticket().cloned());
    tx.run_all(book, ticket.map(Rerate)).map(drop)
}

/// Lifts a player's suspension, even one that has outlived their erasure.
pub fn reinstate(
    tx: &mut Tx<'_>,
    ladder: &Name,
    id: &PlayerId,
    signature: &Signature,
) -> Result<()> {
    if erased_suspensions::lift(tx, ladder, id)? {
        // This gives the id a standing again, for the act to be recorded on.
        let player = alias(players::enrol(tx, id)?);
        let mut live = Generation::live(tx, ladder)?;
        batch::enact(tx, &mut live, Act::Suspend { player, until: None })?;
    }
    let (mut generation, key) = (Generation::live(tx, ladder)?, keys::known(tx, id)?);
    let position = batch::enact(tx, &mut generation, Act::Reinstate { player: alias(key) })?;
    acts::record(tx, &generation, position, Some(key), &AdminAction::Reinstate {}, signature)
}

/// Gives or takes points. A player in placement gets or pays them when it ends.
pub fn adjust(
    tx: &mut Tx<'_>,
    ladder: &Name,
    id: &PlayerId,
    points: i32,
    signature: &Signature,
) -> Result<()> {
    let (mut generation, key) = (Generation::live(tx, ladder)?, keys::known(tx, id)?);
    if points == 0 || !(-MOST_ADJUSTED..=MOST_ADJUSTED).contains(&points) {
        return Err(
            Fault::at("points", format!("must be within ±{MOST_ADJUSTED}, and not 0")).into()
        );
    }
    if !generation.config().ranked {
        return Err(Error::Conflict(format!("`{ladder}` is casual, and has no points")));
    }
    let position = batch::enact(tx, &mut generation, Act::Adjust { player: alias(key), points })?;
    acts::record(tx, &generation, position, Some(key), &AdminAction::Adjust { points }, signature)
}

/// Confirms or clears a flag.
pub fn review(
    tx: &mut Tx<'_>,
    ladder: &Name,
    number: u64,
    status: FlagStatus,
    signature: &Signature,
) -> Result<FlagRecord> {
    if status == FlagStatus::Open {
        return Err(Fault::at("status", "a review makes a flag `confirmed` or `cleared`").into());
    }
    let mut generation = Generation::live(tx, ladder)?;
    let found = flags::flags(tx, ladder, (None, None), Some(number.saturating_add(1)), 1)?.pop();
    let missing = || Error::NotFound(format!("`{ladder}` has no flag {number}"));
    let mut record = found.filter(|flag| flag.number == number).ok_or_else(missing)?;
    record.status = status;
    flags::set_status(tx, number, status)?;
    // Clearing wipes all of the model's suspicions, so not while another flag calls them a smurf.
    let stands = |other: &FlagRecord| {
        other.flag.kind == FlagKind::Smurf && other.status != FlagStatus::Cleared
    };
    let own = flags::flags(tx, ladder, (None, Some(&record.player)), None, usize::MAX)?;
    let confirmed = status == FlagStatus::Confirmed || own.iter().any(stands);
    let key = keys::known(tx, &record.player)?;
    let position =
        batch::enact(tx, &mut generation, Act::Review { player: alias(key), confirmed })?;
    acts::record(
        tx,
        &generation,
        position,
        Some(key),
        &AdminAction::Review { flag: number, status },
        signature,
    )?;
    Ok(record)
}
