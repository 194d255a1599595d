//! One player's standing: for the matcher, and to be shown.

use evenmatch_ladder::{Matchable, View};
use evenmatch_terms::{Name, PlayerId};

use super::generation::{Generation, LIVE};
use super::levels;
use super::rows::{self, Standings};
use super::season_board::SeasonBoard;
use crate::sql::Db;
use crate::{Error, Result, players};

/// The players with these keys as the matcher needs them. One without a key is new to the store.
pub fn matchable(db: &mut Db, ladder: &Name, keys: &[Option<u64>]) -> Result<Vec<Matchable>> {
    let (generation, now) = (Generation::unlocked(db, ladder)?, db.now());
    let mut known: Vec<u64> = keys.iter().copied().flatten().collect();
    let own = rows::current(db, &generation, &known)?;
    known.retain(|key| !own.get(key).is_some_and(|row| row.is_rated()));
    let lent = lenders(db, &generation, &known)?;
    let matchable = |key: &Option<u64>| {
        let elsewhere = key.and_then(|key| lent.get(&key)).map(|row| row.skill());
        generation.rules.matchable(
            &generation.state,
            key.and_then(|key| own.get(&key)),
            elsewhere,
            now,
        )
    };
    Ok(keys.iter().map(matchable).collect())
}

/// These newcomers' standings on the ladder that this one borrows first ratings from.
pub(super) fn lenders(
    db: &mut Db,
    generation: &Generation,
    newcomers: &[u64],
) -> Result<Standings> {
    let name = generation.config().borrow_from.as_ref().filter(|_| !newcomers.is_empty());
    let Some(other) = name.map(|name| Generation::read(db, name, LIVE)).transpose()?.flatten()
    else {
        return Ok(Standings::new());
    };
    let mut rows = rows::current(db, &other, newcomers)?;
    rows.retain(|_, row| row.is_rated());
    Ok(rows)
}

/// A player's standing with its position: now, or at the end of an earlier season.
pub fn view(db: &mut Db, ladder: &Name, id: &PlayerId, season: Option<u32>) -> Result<View> {
    let generation = Generation::live(db, ladder)?;
    let view = find_view(db, &generation, id, season)?;
    view.ok_or_else(|| Error::NotFound(format!("`{id}` has no standing on `{ladder}`")))
}

pub(super) fn find_view(
    db: &mut Db,
    generation: &Generation,
    id: &PlayerId,
    season: Option<u32>,
) -> Result<Option<View>> {
    let board = SeasonBoard::of(db, generation, season)?;
    let key = players::key(db, id)?;
    let Some((_, row)) = board.rows(db, generation, key.as_slice())?.pop_first() else {
        return Ok(None);
    };
    let mut view = board.view(id, &row, db.now());
    if let Some(level) = row.level().filter(|_| board.has_all_placed()) {
        let (ahead, ranked) = levels::above(db, board.key, level)?;
        view.locate(ahead, ranked);
    }
    Ok(Some(view))
}
