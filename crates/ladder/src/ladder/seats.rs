//! The seats of the match that is being rated.

use evenmatch_rating::Skill;

use crate::farming::Encounter;

/// One entry for each seat of the match in hand. It is kept, so that a match allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct MatchSeats {
    /// `None` for a bot.
    pub(super) rows: Vec<Option<usize>>,
    pub(super) skills: Vec<Skill>,
    pub(super) placing: Vec<bool>,
    pub(super) meetings: Vec<Encounter>,
    pub(super) stakes: Vec<f64>,
    pub(crate) changes: Vec<evenmatch_rating::Change>,
}
