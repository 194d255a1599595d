//! One player's belief: lasting skill plus passing form, and an offset for each role.

use evenmatch_terms::{Name, Points, Time};
use serde::{Deserialize, Serialize};

use super::{EvenConfig, Prospect};
use crate::Skill;
use crate::field::News;

/// The part of a rating that fades. All zero is a form of which nothing is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Form {
    mean: Points,
    /// The share of form's natural variance that games have removed.
    known: f64,
    /// Its covariance with lasting skill. Games show only their sum, so it is negative.
    overlap: f64,
}

/// A belief brought forward in time.
#[derive(Clone, Copy)]
pub(super) struct Aged {
    /// What the time away added to the mean.
    pub(super) away: Points,
    /// What a first match's company added to it.
    pub(super) company: Points,
    pub(super) variance: f64,
    form: Form,
}

impl Form {
    fn variance(self, config: &EvenConfig) -> f64 {
        config.form.min(0.9 * config.deviation).powi(2) * (1.0 - self.known)
    }
}

impl Aged {
    pub(super) fn for_game(
        config: &EvenConfig,
        skill: &Skill,
        time: Option<Time>,
        company: Points,
    ) -> Self {
        if skill.prospect == Prospect::NEW {
            return Self { away: 0.0, company, variance: skill.variance(), form: skill.form };
        }
        Self::by(config, skill, skill.days_away(time), config.drift * config.drift)
    }

    pub(super) fn by(config: &EvenConfig, skill: &Skill, days: Option<f64>, drift: f64) -> Self {
        let (before, left) = (skill.form, (-days.unwrap_or(1.0) / config.form_days).exp2());
        let form = Form {
            mean: before.mean * left,
            known: before.known * left * left,
            overlap: before.overlap * left,
        };
        let days = days.unwrap_or_default();
        let lasting = (skill.variance() - before.variance(config) - 2.0 * before.overlap).max(0.0);
        let drifted = lasting + drift + days * config.daily_drift * config.daily_drift;
        // Nobody becomes more of a stranger than a newcomer is.
        let variance = (drifted + form.variance(config) + 2.0 * form.overlap)
            .min(config.deviation.powi(2))
            .max(skill.variance());
        let rustiness = (days / config.rust_days).powi(2);
        let away = form.mean - before.mean - config.rust * rustiness / (1.0 + rustiness);
        Self { away, company: 0.0, variance, form }
    }

    /// Stores the narrowed belief. The mean's move is in the change, which is booked later.
    pub(super) fn learn(self, config: &EvenConfig, news: News, skill: &mut Skill) {
        let Self { variance, mut form, .. } = self;
        let kept = news.kept(variance);
        let (curvature, form_variance) = ((1.0 - kept) / variance, form.variance(config));
        if form_variance > 0.0 {
            let with_form = (form_variance + form.overlap).clamp(0.0, variance);
            let removed = (with_form * with_form * curvature / form_variance).min(1.0);
            form.mean += with_form * news.slope;
            form.known += removed * (1.0 - form.known);
            form.overlap -= with_form * (variance - with_form) * curvature;
        }
        skill.form = form;
        skill.set_deviation((variance * kept).sqrt());
    }
}

/// What practice adds in a player's first so many games.
pub(crate) fn grown(config: &EvenConfig, games: u32) -> Points {
    config.growth * f64::from(games) / (f64::from(games) + config.growth_games)
}

/// A role's offset and its variance.
pub(super) fn in_role(config: &EvenConfig, skill: &Skill, role: Option<&Name>) -> (Points, f64) {
    let Some(role) = role else { return (0.0, 0.0) };
    let (offset, known) = skill.role(role).map_or((0.0, 0.0), |own| (own.offset, own.known));
    (offset, config.role_spread * config.role_spread * (1.0 - known))
}

pub(super) fn learn_role(config: &EvenConfig, skill: &mut Skill, role: Option<&Name>, news: News) {
    /// An offset fades by half in about 350 games, so it can follow a player who changes.
    const LEFT: f64 = 0.998;
    let Some(own) = role.and_then(|role| skill.role_mut(role)) else { return };
    let variance = config.role_spread * config.role_spread * (1.0 - own.known);
    own.offset = LEFT * (own.offset + variance * news.slope);
    own.known = LEFT * LEFT * (1.0 - (1.0 - own.known) * news.kept(variance));
}
