//! Saving what commands changed: one statement for each table, and one settlement for each ladder.

use std::collections::BTreeMap;

use evenmatch_engine::{Event, LadderRequest};
use evenmatch_terms::Name;

use super::load::Loaded;
use crate::ladders::{self, ResultToRate, Settlement};
use crate::numbers::Sequence;
use crate::sql::Value;
use crate::{Error, Result, Tx, matches, players, queues, rooms, tickets};

pub(super) fn records(tx: &mut Tx<'_>, loaded: &mut Loaded) -> Result<()> {
    let Loaded { records, keys, spare_keys, .. } = loaded;
    let changed_players = records.players.take_changed();
    let newcomers = changed_players.iter().filter(|player| player.is_new);
    let wanted = newcomers.clone().count();
    let more = tx.reserve(Sequence::Players, wanted.saturating_sub(spare_keys.len()))?;
    spare_keys.extend(tx.numbers(more)?);
    keys.extend(newcomers.map(|player| player.key.clone()).zip(spare_keys.iter().copied()));

    rooms::save(tx, &records.rooms.take_changed())?;
    matches::save(tx, &records.matches.take_changed())?;
    tickets::save(tx, &records.tickets.take_changed())?;
    players::save(tx, &changed_players, keys)?;
    for (name, queue) in &records.queues {
        tx.add_at_commit(&queues::waiting_counter(name), queue.change);
    }
    let mut learned: Vec<_> = records.known_values.iter().flat_map(|all| &all.learned).collect();
    learned.sort_unstable();
    tx.execute_rows(
        "INSERT INTO known_values (kind, digest) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        learned.into_iter().map(|(kind, digest)| [Value::of(kind), Value::of(digest)]),
    )?;

    tx.give_back(Sequence::Players, spare_keys.len() - wanted);
    tx.give_back(Sequence::Tickets, records.ticket_numbers.len());
    tx.give_back(Sequence::Matches, records.match_numbers.len());
    Ok(())
}

/// Settles what the commands ask of ladders, and fills the changes into the results' events.
pub(super) fn ladders(tx: &mut Tx<'_>, loaded: &mut Loaded) -> Result<()> {
    let Loaded { records, keys, .. } = loaded;
    let mut by_ladder = BTreeMap::<&Name, Vec<&LadderRequest>>::new();
    for request in &records.ladder_requests {
        by_ladder.entry(request.ladder()).or_default().push(request);
    }
    for (ladder, mut requests) in by_ladder {
        for request in requests.extract_if(.., |one| matches!(one, LadderRequest::Flag { .. })) {
            if let LadderRequest::Flag { player, flag, .. } = request {
                ladders::raise_flag(tx, ladder, keys[player], flag)?;
            }
        }
        let at = tx.now();
        let settlements = requests.iter().map(|request| match request {
            LadderRequest::Dodge { player, .. } => Ok(Settlement::Dodge(player)),
            LadderRequest::Flag { .. } => Err(Error::Broken("a flag is no settlement".into())),
            LadderRequest::Rate { event, bonuses, .. } => match &records.events[*event] {
                Event::MatchFinished(finished) => {
                    let (label, result) = ((&finished.match_id, true), &finished.result);
                    Ok(Settlement::Result(ResultToRate { label, result, bonuses, at }))
                }
                _ => Err(Error::Broken("a result has no event".into())),
            },
        });
        let settlements = settlements.collect::<Result<Vec<_>>>()?;
        let changes = ladders::settle(tx, ladder, &settlements, keys)?;
        for (request, changes) in requests.into_iter().zip(changes) {
            if let LadderRequest::Rate { event, .. } = request
                && let Event::MatchFinished(finished) = &mut records.events[*event]
            {
                finished.changes = changes;
            }
        }
    }
    Ok(())
}
