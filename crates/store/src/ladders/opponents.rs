//! Stored players as opponents for asynchronous play. Suspended players are never given.

use evenmatch_ladder::{Matchable, Order};
use evenmatch_terms::{Name, PlayerId};

use super::chunks::ListKey;
use super::generation::Generation;
use super::keys;
use super::list::{BEFORE_ALL, List};
use super::rows;
use crate::Result;
use crate::sql::Db;

/// A sample is taken at this many ratings at most.
const STOPS: usize = 256;

/// Every player, best first, or up to `most` of them from even steps of rating.
pub fn sample(db: &mut Db, ladder: &Name, most: usize) -> Result<Vec<(PlayerId, Matchable)>> {
    let generation = Generation::live(db, ladder)?;
    let list = by_rating(db, &generation)?;
    let top = list.after(db, BEFORE_ALL, most.saturating_add(1))?;
    if top.len() <= most {
        return opponents(db, &generation, &top);
    }
    let (first, last) = (top[0], list.before(db, (f64::MAX, 0), 1)?.pop().unwrap_or(top[0]));
    let (stops, mut places) = (most.min(STOPS), Vec::new());
    for stop in 0..stops {
        let wanted = (first.0 + (last.0 - first.0) * stop as f64 / stops as f64, 0);
        let from = places.last().copied().filter(|taken| *taken > wanted).unwrap_or(wanted);
        places.extend(list.after(db, from, (most - places.len()) / (stops - stop))?);
    }
    opponents(db, &generation, &places)
}

fn by_rating(db: &mut Db, generation: &Generation) -> Result<List<'static>> {
    List::open(db, generation.board(), Order::Rating, None)
}

fn opponents(
    db: &mut Db,
    generation: &Generation,
    places: &[ListKey],
) -> Result<Vec<(PlayerId, Matchable)>> {
    let players: Vec<u64> = places.iter().map(|place| place.1).collect();
    let (mut ids, rows) = (keys::ids(db, &players)?, rows::current(db, generation, &players)?);
    let named = |key| {
        Some((
            ids.remove(key)?,
            generation.rules.matchable(&generation.state, rows.get(key), None, db.now()),
        ))
    };
    Ok(players.iter().filter_map(named).collect())
}
