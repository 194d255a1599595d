//! Players' streaks, read again from their histories once results have been voided or corrected.

use std::collections::BTreeMap;

use evenmatch_ladder::{Change, ChangeKind, Revision};
use evenmatch_terms::MatchResult;

use super::generation::Generation;
use super::keys::{alias, key_of};
use crate::Result;
use crate::sql::{Db, Row, params};

/// Most streaks end within this many changes. Longer ones are read again, with a higher limit.
const FIRST_LIMIT: usize = 16;

/// Gives each player's last refund their streak, by the journal as it is now.
pub(super) fn restore(
    db: &mut Db,
    generation: &Generation,
    revisions: &mut [Revision],
) -> Result<()> {
    let mut last_refunds = BTreeMap::new();
    for refund in revisions.iter_mut().flat_map(|revision| &mut revision.refunds) {
        last_refunds.insert(key_of(&refund.player)?, refund);
    }
    let (mut limit, season) = (FIRST_LIMIT, generation.state.season());
    while !last_refunds.is_empty() {
        let mut queries = Vec::new();
        for player in last_refunds.keys() {
            queries.push(db.ask(
                "SELECT c.body, j.amended FROM ladder_changes c CROSS JOIN ladder_journal j
                 WHERE c.generation = $1 AND c.player = $2 AND c.season = $3 AND c.number % 2 = 1
                   AND j.ladder = $4 AND j.position = c.number / 2
                   AND j.match_id IS NOT NULL AND j.voided IS NULL
                 ORDER BY COALESCE(c.ahead_of, c.number) DESC, c.at DESC, c.number DESC LIMIT $5",
                params![generation.id, *player, season, generation.ladder, limit],
            )?);
        }
        for ((player, refund), query) in std::mem::take(&mut last_refunds).into_iter().zip(queries)
        {
            let rows = db.collect(query, |row| game(row, player))?;
            let games: Vec<i32> = rows.iter().flatten().copied().collect();
            let run = games.iter().take_while(|own| **own == games[0]);
            if rows.len() == limit && run.clone().count() == games.len() {
                last_refunds.insert(player, refund);
            } else {
                refund.streak = Some(run.sum());
            }
        }
        limit *= 8;
    }
    Ok(())
}

/// 1 for a win, 0 for a draw and -1 for a loss. `None` if a correction took the player out of it.
fn game(row: Row<'_>, player: u64) -> Result<Option<i32>> {
    let kind = match row.json::<Option<MatchResult>>(1)? {
        None => Some(row.json::<Change>(0)?.kind),
        Some(result) => result.teams.iter().find_map(|team| {
            let seat = team.players.iter().find(|seat| seat.id == alias(player))?;
            Some(ChangeKind::of_game(&result, team, seat))
        }),
    };
    Ok(kind.map(|kind| match kind {
        ChangeKind::Win => 1,
        ChangeKind::Draw => 0,
        _ => -1,
    }))
}
