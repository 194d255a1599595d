//! One player's belief: lasting skill plus passing form.

use evenmatch_terms::Points;
use serde::{Deserialize, Serialize};

use super::{EvenConfig, Occasion, Prospect};
use crate::Skill;
use crate::field::News;

/// A trend looks back about 50 games at most.
const LONGEST_TREND: f64 = 0.98;

/// The part of a rating that fades. All zero is a form of which nothing is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Form {
    mean: Points,
    /// The share of form's natural variance that games have removed.
    known: f64,
    /// Its covariance with lasting skill. Games show only their sum, so it is negative.
    overlap: f64,
    /// The rating's recent moves, fading as fast as the rating forgets.
    pub(super) trend: Points,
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
        Occasion { time, company, drift }: Occasion,
    ) -> Self {
        if skill.prospect == Prospect::NEW {
            return Self { away: 0.0, company, variance: skill.variance(), form: skill.form };
        }
        Self::by(config, skill, skill.days_away(time), drift)
    }

    pub(super) fn by(config: &EvenConfig, skill: &Skill, days: Option<f64>, drift: f64) -> Self {
        let (before, left) = (skill.form, (-days.unwrap_or(1.0) / config.form_days).exp2());
        let form = Form {
            mean: before.mean * left,
            known: before.known * left * left,
            overlap: before.overlap * left,
            trend: before.trend,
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
        // A newcomer's moves owe nothing to drift, so they are left out.
        let settled = (1.0 - variance / config.deviation.powi(2)).max(0.0);
        form.trend = form.trend * kept.min(LONGEST_TREND) + settled * variance * news.slope;
        skill.form = form;
        skill.set_deviation((variance * kept).sqrt());
    }
}

/// What practice adds in a player's first so many games.
pub(crate) fn grown(config: &EvenConfig, games: u32) -> Points {
    config.growth * f64::from(games) / (f64::from(games) + config.growth_games)
}
