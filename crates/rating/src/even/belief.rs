//! One player's belief, brought forward to a match.

use evenmatch_terms::{MatchResult, Points, Time};
use serde::{Deserialize, Serialize};

use super::self_fit::{PARAMETERS, Parameter, PerParameter, Prior, REMEMBERED};
use super::sensitivity::Derivatives;
use super::{EvenConfig, Learned, Prospect};
use crate::Skill;

/// The days in which a session's form fades by half.
const SESSION_DAYS: f64 = 0.5;
/// The games in which the mark of an absence fades by half.
const COMEBACK_GAMES: f64 = 10.0;
/// The games in which half of a career's growth comes.
const CAREER_GAMES: f64 = 100.0;

/// What informs a player's predictions without being part of their rating: the surprises of the last
/// hours, those of the last weeks, and recent absences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Form([f32; 3]);

impl Form {
    /// The parameter that weighs each part.
    const WEIGHTS: [Parameter; 3] = [Parameter::Session, Parameter::Form, Parameter::Comeback];

    fn aged(self, config: &EvenConfig, days: f64, absence: f64) -> Self {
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

/// The parameters as they stand for one match.
#[derive(Clone, Copy, Default)]
pub(crate) struct Occasion {
    time: Option<Time>,
    corrections: PerParameter,
    maturity: f64,
    /// How far a newcomer to this match starts from the usual start, for their company.
    company: Points,
    /// The variance that one game adds.
    drift: f64,
    /// The variance that one day adds.
    daily_drift: f64,
    /// What luck's variance is multiplied by.
    pub(crate) luck: f64,
}

impl Occasion {
    pub(super) fn new(
        config: &EvenConfig,
        prior: &Prior,
        learned: &Learned,
        time: Option<Time>,
    ) -> Self {
        let corrections = learned.fit.corrections(prior);
        let squared = |parameter: Parameter| (2.0 * corrections[parameter as usize]).exp();
        Self {
            time,
            corrections,
            maturity: learned.maturity,
            company: 0.0,
            drift: config.drift.powi(2) * squared(Parameter::Drift),
            daily_drift: config.daily_drift.powi(2) * squared(Parameter::DailyDrift),
            luck: squared(Parameter::Noise),
        }
    }

    /// The same, with the company that this match's known players are to a newcomer.
    pub(super) fn among(
        mut self,
        config: &EvenConfig,
        line_up: &MatchResult,
        skills: &[Skill],
    ) -> Self {
        if config.company > 0.0 && skills.iter().any(|skill| skill.prospect == Prospect::NEW) {
            let humans =
                line_up.players().zip(skills).filter(|(player, _)| player.fixed_rating.is_none());
            let known = humans.filter(|(_, skill)| skill.prospect != Prospect::NEW);
            let (count, sum) = known
                .fold((0.0, 0.0), |(count, sum), (_, skill)| (count + 1.0, sum + skill.estimate()));
            if count > 0.0 {
                self.company = config.company * (sum / count - config.start - config.growth);
            }
        }
        self
    }

    pub(super) fn correction(&self, parameter: Parameter) -> f64 {
        self.corrections[parameter as usize]
    }

    /// What a newcomer starts lower by, and then gains, in each kind of learned growth.
    pub(super) fn growth(&self) -> [f32; 2] {
        [Parameter::Growth, Parameter::LateGrowth].map(|growth| self.correction(growth) as f32)
    }

    /// How far results have moved a newcomer's rating from the configured start.
    pub(super) fn newcomers_lead(&self) -> Points {
        let growth: f64 = self.growth().map(f64::from).iter().sum();
        self.maturity * self.correction(Parameter::Start) - growth
    }
}

/// A belief brought forward in time.
#[derive(Clone, Copy, Default)]
pub(super) struct Aged {
    /// How far a newcomer starts from the configured start, by what the ladder has learned.
    pub(super) start: Points,
    /// What a first match's company added to the mean.
    pub(super) company: Points,
    /// What the time away added to it, which is never above zero.
    pub(super) away: Points,
    pub(super) variance: f64,
    pub(super) form: Form,
    days: f64,
}

impl Aged {
    pub(super) fn new(config: &EvenConfig, skill: &Skill, occasion: &Occasion) -> Self {
        if skill.prospect == Prospect::NEW {
            return Self {
                start: occasion.newcomers_lead(),
                company: occasion.company,
                variance: skill.variance(),
                ..Self::default()
            };
        }
        let known_days = skill.days_away(occasion.time);
        let days = known_days.unwrap_or_default();
        let absence = (days / config.rust_days).powi(2);
        let absence = absence / (1.0 + absence);
        Self {
            away: -config.rust.max(0.0) * absence,
            variance: widened(config, skill, occasion.drift + days * occasion.daily_drift),
            form: skill.form.aged(config, known_days.unwrap_or(1.0), absence),
            days,
            ..Self::default()
        }
    }

    /// How far above their stored rating the player is expected to play.
    pub(super) fn lead(&self, config: &EvenConfig, occasion: &Occasion) -> Points {
        let stated = [0.0, config.form.powi(2), (-config.rust).max(0.0)];
        let weight = |at: usize| stated[at] + occasion.correction(Form::WEIGHTS[at]);
        let form: f64 = (0..stated.len()).map(|at| weight(at) * f64::from(self.form.0[at])).sum();
        self.start + self.company + self.away + form.clamp(-config.deviation, config.deviation)
    }

    /// The belief's derivatives, and those of the player's strength in a prediction.
    pub(super) fn derivatives(
        &self,
        config: &EvenConfig,
        prior: &Prior,
        skill: &Skill,
        occasion: &Occasion,
    ) -> (Derivatives, PerParameter) {
        let mut own = skill.sensitivity.open(skill.variance());
        if skill.prospect == Prospect::NEW {
            for (growth, share) in growth_to_come(config, 0) {
                own.add(prior, growth, -share);
            }
            own.add(prior, Parameter::Start, occasion.maturity);
        } else if self.variance < config.deviation.powi(2) {
            let by_days = self.days * occasion.daily_drift;
            for (drift, added) in
                [(Parameter::Drift, occasion.drift), (Parameter::DailyDrift, by_days)]
            {
                own.variance[drift as usize] += 2.0 * prior.unit(drift) * added;
            }
        } else {
            own.variance = Default::default();
        }
        let mut strength = [0.0; PARAMETERS];
        strength[..REMEMBERED].copy_from_slice(&own.mean);
        for (weight, amount) in Form::WEIGHTS.into_iter().zip(self.form.0) {
            strength[weight as usize] = prior.unit(weight) * f64::from(amount);
        }
        (own, strength)
    }
}

/// A rating's variance after some drift. Nobody becomes more of a stranger than a newcomer is.
pub(super) fn widened(config: &EvenConfig, skill: &Skill, drift: f64) -> f64 {
    (skill.variance() + drift).min(config.deviation.powi(2)).max(skill.variance())
}

/// What the config says that practice adds in a player's first so many games.
pub(crate) fn grown(config: &EvenConfig, games: u32) -> Points {
    config.growth * f64::from(games) / (f64::from(games) + config.growth_games)
}

/// The share of each kind of learned growth that is still to come after so many games.
pub(super) fn growth_to_come(config: &EvenConfig, games: u32) -> [(Parameter, f64); 2] {
    [(Parameter::Growth, config.growth_games), (Parameter::LateGrowth, CAREER_GAMES)]
        .map(|(parameter, half)| (parameter, half / (half + f64::from(games))))
}
