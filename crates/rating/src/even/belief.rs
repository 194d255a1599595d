//! One player's belief, brought forward to a match.

use evenmatch_terms::{MatchResult, Points, Time};

use super::self_fit::{PARAMETERS, Parameter, PerParameter, Prior, REMEMBERED};
use super::sensitivity::Derivatives;
use super::{EvenConfig, Learned, RecentForm, SmurfHypothesis};
use crate::Skill;

/// The games in which half of a career's growth comes.
const CAREER_GAMES: f64 = 100.0;

/// The parameters as they stand for one match.
#[derive(Clone, Copy, Default)]
pub(crate) struct MatchParameters {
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

impl MatchParameters {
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
        if config.company > 0.0 && skills.iter().any(|skill| skill.prospect == SmurfHypothesis::NEW)
        {
            let humans =
                line_up.players().zip(skills).filter(|(player, _)| player.fixed_rating.is_none());
            let known = humans.filter(|(_, skill)| skill.prospect != SmurfHypothesis::NEW);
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
pub(super) struct AgedBelief {
    /// How far a newcomer starts from the configured start, by what the ladder has learned.
    pub(super) start: Points,
    /// What a first match's company added to the mean.
    pub(super) company: Points,
    /// What the time away added to it, which is never above zero.
    pub(super) away: Points,
    pub(super) variance: f64,
    pub(super) form: RecentForm,
    days: f64,
}

impl AgedBelief {
    pub(super) fn new(config: &EvenConfig, skill: &Skill, parameters: &MatchParameters) -> Self {
        if skill.prospect == SmurfHypothesis::NEW {
            return Self {
                start: parameters.newcomers_lead(),
                company: parameters.company,
                variance: skill.variance(),
                ..Self::default()
            };
        }
        let known_days = skill.days_away(parameters.time);
        let days = known_days.unwrap_or_default();
        let absence = (days / config.rust_days).powi(2);
        let absence = absence / (1.0 + absence);
        Self {
            away: -config.rust.max(0.0) * absence,
            variance: widened(config, skill, parameters.drift + days * parameters.daily_drift),
            form: skill.form.aged(config, known_days.unwrap_or(1.0), absence),
            days,
            ..Self::default()
        }
    }

    /// How far above their stored rating the player is expected to play.
    pub(super) fn lead(&self, config: &EvenConfig, parameters: &MatchParameters) -> Points {
        let stated = [0.0, config.form.powi(2), (-config.rust).max(0.0)];
        let weight = |at: usize| stated[at] + parameters.correction(RecentForm::WEIGHTS[at]);
        let form: f64 = (0..stated.len()).map(|at| weight(at) * f64::from(self.form.0[at])).sum();
        self.start + self.company + self.away + form.clamp(-config.deviation, config.deviation)
    }

    /// The belief's derivatives, and those of the player's strength in a prediction.
    pub(super) fn derivatives(
        &self,
        config: &EvenConfig,
        prior: &Prior,
        skill: &Skill,
        parameters: &MatchParameters,
    ) -> (Derivatives, PerParameter) {
        let mut own = skill.sensitivity.open(skill.variance());
        if skill.prospect == SmurfHypothesis::NEW {
            for (growth, share) in growth_to_come(config, 0) {
                own.add(prior, growth, -share);
            }
            own.add(prior, Parameter::Start, parameters.maturity);
        } else if self.variance < config.deviation.powi(2) {
            let by_days = self.days * parameters.daily_drift;
            for (drift, added) in
                [(Parameter::Drift, parameters.drift), (Parameter::DailyDrift, by_days)]
            {
                own.variance[drift as usize] += 2.0 * prior.unit(drift) * added;
            }
        } else {
            own.variance = Default::default();
        }
        let mut strength = [0.0; PARAMETERS];
        strength[..REMEMBERED].copy_from_slice(&own.mean);
        for (weight, amount) in RecentForm::WEIGHTS.into_iter().zip(self.form.0) {
            strength[weight as usize] = prior.unit(weight) * f64::from(amount);
        }
        (own, strength)
    }
}

/// A rating's variance after some drift. Nobody becomes more of a stranger than a newcomer is.
pub(super) fn widened(config: &EvenConfig, skill: &Skill, drift: f64) -> f64 {
    (skill.variance() + drift).min(config.deviation.powi(2)).max(skill.variance())
}

/// The share of each kind of learned growth that is still to come after so many games.
pub(super) fn growth_to_come(config: &EvenConfig, games: u32) -> [(Parameter, f64); 2] {
    [(Parameter::Growth, config.growth_games), (Parameter::LateGrowth, CAREER_GAMES)]
        .map(|(parameter, half)| (parameter, half / (half + f64::from(games))))
}
