//! A player's recent form.

use serde::{Deserialize, Serialize};

use super::EvenConfig;
use super::self_fit::Parameter;

/// The days in which a session's form fades by half.
const SESSION_DAYS: f64 = 0.5;

/// The games in which the mark of an absence fades by half.
const COMEBACK_GAMES: f64 = 10.0;

/// What informs a player's predictions without being part of their rating: the surprises of the last
/// hours, those of the last weeks, and recent absences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RecentForm(pub(super) [f32; 3]);

impl RecentForm {
    /// The parameter that weighs each part.
    pub(super) const WEIGHTS: [Parameter; 3] =
        [Parameter::Session, Parameter::Form, Parameter::Comeback];

    pub(super) fn aged(self, config: &EvenConfig, days: f64, absence: f64) -> Self {
        let fade = |amount: f32, halvings: f64| {
            // Nothing of any size is left, and a zero is short to store.
            if halvings > 20.0 { 0.0 } else { amount * (-halvings as f32).exp2() }
        };
        let Self([session, weeks, absences]) = self;
        Self([
            fade(session, days / SESSION_DAYS),
            fade(weeks, days / config.form_days),
            fade(absences, 1.0 / COMEBACK_GAMES) + absence as f32,
        ])
    }

    pub(super) fn with_surprise(self, slope: f64) -> Self {
        let Self([session, weeks, absences]) = self;
        Self([session + slope as f32, weeks + slope as f32, absences])
    }
}
