//! A ladder's settings, ready for use.

use evenmatch_rating::{Model, Skill};
use evenmatch_terms::{Points, Time};

use crate::scale::PointScale;
use crate::{LadderConfig, Placement, Rank, Standing, State};

/// A ladder's settings, with its rating model and tiers made ready. It holds no players.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(crate) config: LadderConfig,
    pub(crate) model: Model,
    pub(crate) scale: PointScale,
    /// The most points that placement ends with.
    pub(crate) placement_cap: i32,
}

/// A player as the matcher needs them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Matchable {
    /// The rating, with its roles and smurf flag, and the deviation after time away.
    pub skill: Skill,
    /// In placement, the rating spread that the player's ticket accepts at once.
    pub window: Option<Points>,
    /// Whether the player is barred from this ladder's queues.
    pub suspended: bool,
}

impl Rules {
    /// Rules from settings that [`LadderConfig::check`] accepts.
    pub fn new(config: &LadderConfig) -> Self {
        let scale = PointScale::new(&config.tiers);
        Self {
            model: Model::new(config.model, &config.rating),
            placement_cap: scale.near_top_of(config.highest_placement()),
            scale,
            config: config.clone(),
        }
    }

    /// The settings.
    pub fn config(&self) -> &LadderConfig {
        &self.config
    }

    /// The rating model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// A player's visible rank.
    pub fn rank(&self, standing: &Standing) -> Option<Rank> {
        standing.total.map(|total| self.scale.rank(total, standing.seated))
    }

    /// The tier, from 0 for the lowest, of a player with so many points in all.
    pub fn tier_of(&self, total: i32, seated: bool) -> usize {
        self.scale.tier_of(total, seated)
    }

    /// If the top tier has seats: how many, and the points that it takes to compete for one.
    pub fn seats(&self) -> Option<(usize, i32)> {
        let seats = self.config.tiers.last()?.seats.filter(|_| self.config.ranked)?;
        Some((seats as usize, self.scale.floor_of(self.scale.top_tier())))
    }

    /// A player as the matcher needs them. One who is new here borrows from `elsewhere`.
    pub fn matchable(
        &self,
        state: &State,
        own: Option<&Standing>,
        elsewhere: Option<&Skill>,
        now: Time,
    ) -> Matchable {
        let mut skill = match own.filter(|own| own.rated) {
            Some(own) => own.skill.clone(),
            None => match elsewhere.filter(|other| **other != self.model.newcomer()) {
                Some(other) => self.model.borrowed(other),
                None => self.model.newcomer_on(&state.learned),
            },
        };
        skill.unsettle(self.model.as_of(&skill, now).deviation());
        let placing = own.is_none_or(|own| !own.placed);
        Matchable {
            skill,
            window: placing.then_some(self.config.placement.window),
            suspended: own.is_some_and(|own| own.is_suspended(now)),
        }
    }

    /// How far a player is through placement, while it lasts and a rank waits at its end.
    pub(crate) fn placement(&self, standing: &Standing) -> Option<Placement> {
        let of = self.returning_games(standing).unwrap_or(self.config.placement.most_games());
        let played = standing.record.games();
        (self.config.ranked && !standing.placed)
            .then(|| Placement { played, of: of.max(played + 1) })
    }

    /// Whether so many games, and the deviation that they left, end a player's placement.
    pub(crate) fn ends_placement(&self, standing: &Standing, games: u32) -> bool {
        let placement = &self.config.placement;
        let is_known = |under| standing.skill.deviation() < under;
        match self.returning_games(standing) {
            Some(needed) => games >= needed,
            None => games >= placement.most_games() || placement.deviation.is_some_and(is_known),
        }
    }

    fn returning_games(&self, standing: &Standing) -> Option<u32> {
        self.config.season.placement_games.filter(|_| standing.veteran)
    }
}
