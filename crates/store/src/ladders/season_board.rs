//! One season's standings, open or ended, and the rules that they were made under.

use std::sync::Arc;

use evenmatch_ladder::{Census, Rules, Standing, State, View};
use evenmatch_terms::{PlayerId, Time};

use super::generation::{self, Generation};
use super::levels;
use super::rows::{self, Standings};
use crate::sql::{Db, params};
use crate::{Error, Result};

/// One season's standings, and the rules that they were made under.
pub(super) struct SeasonBoard {
    pub(super) key: u64,
    pub(super) rules: Arc<Rules>,
    pub(super) state: Arc<State>,
    pub(super) ended: Option<Time>,
}

impl SeasonBoard {
    /// The board of a season: by default, the current one.
    pub(super) fn of(db: &mut Db, generation: &Generation, season: Option<u32>) -> Result<Self> {
        let Some(season) = season.filter(|season| *season != generation.state.season()) else {
            let (rules, state) = (Arc::clone(&generation.rules), Arc::clone(&generation.state));
            return Ok(Self { key: generation.board(), rules, state, ended: None });
        };
        let key = generation.board_of(season);
        let sql = "SELECT settings, state, ended FROM ladder_seasons WHERE board = $1";
        let found =
            db.one(sql, params![key], |row| Ok((row.get(0)?, row.json(1)?, row.get(2)?)))?;
        let missing = || Error::NotFound(format!("`{}` has no season {season}", generation.name));
        let (settings, state, ended) = found.ok_or_else(missing)?;
        Ok(Self { key, rules: generation::rules(db, settings)?, state, ended })
    }

    pub(super) fn rows(
        &self,
        db: &mut Db,
        generation: &Generation,
        players: &[u64],
    ) -> Result<Standings> {
        if self.ended.is_some() {
            rows::load(db, self.key, players)
        } else {
            rows::current(db, generation, players)
        }
    }

    pub(super) fn view(&self, id: &PlayerId, standing: &Standing, now: Time) -> View {
        let mut view = self.rules.view(id, standing, self.ended.unwrap_or(now));
        view.decays_at = view.decays_at.filter(|_| self.ended.is_none());
        view
    }

    pub(super) fn census(&self, db: &mut Db) -> Result<Census> {
        let mut census = Census::new(self.rules.config(), &self.state);
        let sql = "SELECT COUNT(*), -AVG(by_rating) FROM ladder_standings WHERE board = $1 AND by_rating IS NOT NULL";
        let rated = db.one(sql, params![self.key], |row| Ok((row.get(0)?, row.get(1)?)))?;
        (census.players, census.mean_rating) = rated.unwrap_or_default();
        let mut count = |total, seated, heads: i64| {
            if let Some(tier) = census.tiers.get_mut(self.rules.tier_of(total, seated)) {
                tier.players = tier.players.saturating_add_signed(heads);
            }
        };
        for (total, heads) in levels::counts(db, self.key)? {
            count(total, false, heads.cast_signed());
        }
        let seated = rows::seated(db, self.key)?;
        let seated = rows::load(db, self.key, &seated)?;
        for total in
            seated.values().filter(|row| row.suspension().is_none()).filter_map(Standing::total)
        {
            count(total, false, -1);
            count(total, true, 1);
        }
        Ok(census)
    }
}
