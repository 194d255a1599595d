//! Players' answers to a proposed match.

use evenmatch_engine::{Event, MatchRecord, MatchStatus, Rulebook};
use evenmatch_terms::{Fault, MatchId, PlayerId};

use super::ending::{Others, break_up};
use super::{advance, get, save, wrong_status};
use crate::{Result, Tx};

/// Notes that these players accept. When the last does, the match goes ahead.
pub fn accept(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    id: &MatchId,
    players: &[PlayerId],
) -> Result<MatchRecord> {
    let mut record = get(tx, id)?;
    check_seated(&record, "players", players)?;
    if record.status == MatchStatus::Aborted {
        return Err(wrong_status(&record));
    }
    for player in players {
        if record.status != MatchStatus::Proposed || record.accepted.contains(player) {
            continue;
        }
        record.accepted.push(player.clone());
        if record.silent().next().is_none() {
            record.go_ahead(book, tx.now());
            advance(tx, book, &record)?;
        } else {
            save(tx, &record)?;
            let (r#match, player) = (Box::new(record.clone()), player.clone());
            tx.emit(Event::MatchAccepted { r#match, player })?;
        }
    }
    Ok(record)
}

/// Ends a proposed match. These players get a cooldown, and the other tickets wait again.
pub fn decline(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    id: &MatchId,
    players: &[PlayerId],
) -> Result<MatchRecord> {
    let mut record = get(tx, id)?;
    check_seated(&record, "players", players)?;
    match record.status {
        MatchStatus::Proposed => {
            break_up(tx, book, &mut record, "a player declined", players, Others::Return)?
        }
        MatchStatus::Aborted => {}
        _ => return Err(wrong_status(&record)),
    }
    Ok(record)
}

pub(super) fn check_seated(record: &MatchRecord, key: &str, players: &[PlayerId]) -> Result<()> {
    let is_seated = |player: &&PlayerId| {
        record.line_up.seats().any(|seat| seat.stand_in.is_none() && seat.id == **player)
    };
    match players.iter().find(|player| !is_seated(player)) {
        Some(stranger) => Err(Fault::at(key, format!("`{stranger}` is not in this match")).into()),
        None => Ok(()),
    }
}
