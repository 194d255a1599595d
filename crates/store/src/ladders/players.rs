//! A stored ladder's players, as its schedule asks about them.

use evenmatch_ladder::{ActiveRatings, LadderPlayers, Order, Schedule};
use evenmatch_terms::{PlayerId, Time};

use super::generation::Generation;
use super::keys::alias;
use super::list::{BEFORE_ALL, List, sort_key};
use super::{levels, rows};
use crate::sql::{Db, params};
use crate::{Error, Result};

const DUE_AT_ONCE: usize = 128;
/// Cuts come from a sample of about this many, which puts the top 1% within some 4 points.
const SAMPLE: u64 = 100_000;

/// The players of a generation's current season.
pub(super) struct StoredPlayers<'a> {
    pub(super) db: &'a mut Db,
    pub(super) generation: &'a Generation,
}

impl Generation {
    pub(super) fn schedule(&self) -> Schedule<'_> {
        Schedule::new(&self.rules, &self.state)
    }
}

impl LadderPlayers for StoredPlayers<'_> {
    type Error = Error;

    fn due_by(&mut self, at: Time) -> Result<Vec<PlayerId>> {
        self.db.all(
            "SELECT player FROM ladder_standings WHERE board = $1 AND due <= $2 ORDER BY due LIMIT $3",
            params![self.generation.board(), at, DUE_AT_ONCE],
            |row| row.get(0).map(alias),
        )
    }

    fn seated(&mut self) -> Result<Vec<PlayerId>> {
        Ok(rows::seated(self.db, self.generation.board())?.into_iter().map(alias).collect())
    }

    fn best(&mut self, floor: i32, most: usize) -> Result<Vec<PlayerId>> {
        let list = List::open(self.db, self.generation.board(), Order::Points, None)?;
        let (best, floor) = (list.after(self.db, BEFORE_ALL, most)?, sort_key(floor.into()));
        Ok(best.into_iter().filter(|place| place.0 <= floor).map(|place| alias(place.1)).collect())
    }

    /// A large ladder's is a sample, chosen by a hash of the players' keys.
    fn population(&mut self, active_since: Option<Time>) -> Result<ActiveRatings> {
        const HASHES: u64 = 1 << 31;
        let (_, ranked) = levels::above(self.db, self.generation.board(), 0)?;
        let since = active_since.unwrap_or(Time::from_millis(i64::MIN));
        let ratings = self.db.all(
            "SELECT -by_rating FROM ladder_standings WHERE board = $1 AND by_points IS NOT NULL
                 AND player * 1327217885 % $2 < $3 AND last_active >= $4",
            params![self.generation.board(), HASHES, HASHES * SAMPLE / ranked.max(SAMPLE), since],
            |row| row.get(0),
        )?;
        Ok(ActiveRatings::new(ratings))
    }
}
