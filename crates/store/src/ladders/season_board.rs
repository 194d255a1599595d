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
    /// Whether some of last season's players have yet to be carried onto it.
    is_filling: bool,
}

impl SeasonBoard {
    /// The board of a season: by default, the current one.
    pub(super) fn of(db: &mut Db, generation: &Generation, season: Option<u32>) -> Result<Self> {
        let Some(season) = season.filter(|season| *season != generation.state.season()) else {
            let (rules, state) = (Arc::clone(&generation.rules), Arc::clone(&generation.state));
            let key = generation.board();
            let is_filling = generation.sweep.is_some_and(|sweep| sweep.board != key);
            return Ok(Self { key, rules, state, ended: None, is_filling });
        };
        let key = generation.board_of(season);
        let sql = "SELECT settings, state, ended FROM ladder_seasons WHERE board = $1";
        let found =
            db.one(sql, params![key], |row| Ok((row.get(0)?, row.json(1)?, row.get(2)?)))?;
        let missing = || Error::NotFound(format!("`{}` has no season {season}", generation.name));
        let (settings, state, ended) = found.ok_or_else(missing)?;
        Ok(Self { key, rules: generation::rules(db, settings)?, state, ended, is_filling: false })
    }

    /// Whether everyone who is placed is on the board. Where a new season starts with placement
    /// they always are, since a player who plays is carried over first.
    pub(super) fn has_all_placed(&self) -> bool {
        !self.is_filling || self.rules.config().season.placement_games != Some(0)
    }

    /// Refuses a read whose answer would lack players.
    pub(super) fn must_be_whole(&self) -> Result<()> {
        if !self.is_filling {
            return Ok(());
        }
        Err(Error::Settling(format!(
            "the ladder is carrying its players into season {}: try again once a running server has finished",
            self.state.season()
        )))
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
        self.must_be_whole()?;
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
