//! What a ladder learns about the game itself, beside its players.

use std::collections::BTreeMap;

use evenmatch_terms::{MatchResult, Name, Points};
use serde::{Deserialize, Serialize};

use super::outcome::{Margins, Verdict};
use super::stats::Stats;
use super::{EvenConfig, STEEPNESS, doublings};
use crate::Skill;
use crate::curve::logistic;
use crate::field::{Field, News, pairs};
use crate::skill::at_rest;
use crate::standard::Outcome;

/// What parties of 2, 3, 4, and 5 or more are first taken to gain, for each member.
const PARTY_BONUS: [Points; 4] = [15.0, 25.0, 35.0, 45.0];
/// How far results may be expected to correct each first guess.
const PARTY_DOUBT: Points = 50.0;
const HOME_DOUBT: Points = 60.0;
const OUTNUMBERING_DOUBT: Points = 250.0;
const LOG_SHARPNESS_DOUBT: f64 = 0.3;
/// The least and the most that results can multiply the configured drift by.
const SLOWEST: f64 = 0.5;
const FASTEST: f64 = 12.0;

/// What a model has learned about the game itself: home advantage, the scale of scores, what each
/// stat is worth. One for each ladder, starting from the default. Its size is bounded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Learned {
    #[serde(skip_serializing_if = "at_rest")]
    pub(crate) home: Effect,
    #[serde(skip_serializing_if = "at_rest")]
    pub(crate) outnumbering: Effect,
    #[serde(skip_serializing_if = "at_rest")]
    parties: [Effect; 4],
    #[serde(skip_serializing_if = "at_rest")]
    log_sharpness: Effect,
    #[serde(skip_serializing_if = "at_rest")]
    log_pace: Effect,
    #[serde(skip_serializing_if = "at_rest")]
    pub(super) margins: Margins,
    #[serde(skip_serializing_if = "at_rest")]
    pub(super) stats: Stats,
}

/// A correction to a configured number, by a Kalman filter that slowly forgets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Effect {
    pub(crate) correction: f64,
    information: f64,
}

impl Effect {
    fn learn(&mut self, news: News, doubt: f64, memory: f64) {
        const MOST_DOUBTS: f64 = 10.0;
        if news.curvature > 0.0 {
            self.information = memory * self.information + news.curvature;
            let step = news.slope / (self.information + 1.0 / (doubt * doubt));
            self.correction =
                (self.correction + step).clamp(-MOST_DOUBTS * doubt, MOST_DOUBTS * doubt);
        }
    }
}

impl Learned {
    /// What `even` takes each member of a party to gain, by its size from 1 to 5 or more, in
    /// matches for which no bonus is stated.
    pub fn party_bonus(&self) -> [Points; 5] {
        std::array::from_fn(|at| {
            at.checked_sub(1).map_or(0.0, |at| PARTY_BONUS[at] + self.parties[at].correction)
        })
    }

    /// The correction to the configured sharpness.
    pub(crate) fn sharpness(&self) -> f64 {
        self.log_sharpness.correction.exp()
    }

    /// The correction to the configured drift.
    pub(super) fn pace(&self) -> f64 {
        self.log_pace.correction.exp()
    }

    /// Speeds ratings up while those on the rise go on winning, and slows them down otherwise.
    pub(super) fn learn_pace(
        &mut self,
        config: &EvenConfig,
        field: &Field,
        skills: &[Skill],
        verdicts: &[Verdict],
    ) {
        const MEMORY: f64 = 0.995;
        /// About this share of a rating's move is owed to its drift.
        const OWED: f64 = 0.5;
        let news = effect_news(verdicts, |team| {
            let side = &field.sides[team];
            let seats = field.seats[side.seats.clone()].iter().zip(&skills[side.seats.clone()]);
            let humans = seats.filter(|(seat, _)| seat.player.fixed_rating.is_none());
            let trend: f64 = humans.map(|(seat, skill)| seat.weight * skill.form.trend).sum();
            OWED * trend / side.totals.weight
        });
        self.log_pace.learn(news, config.drift_doubt, MEMORY);
        self.log_pace.correction = self.log_pace.correction.clamp(SLOWEST.ln(), FASTEST.ln());
    }

    /// The points that a standard deviation of each stat shows, and the noise of their sum.
    pub(crate) fn stat_worth(&self, config: &EvenConfig) -> (BTreeMap<Name, Points>, Points) {
        self.stats.worth(config)
    }

    pub(super) fn correct(
        &mut self,
        config: &EvenConfig,
        learns_parties: bool,
        result: &MatchResult,
        field: &Field,
        verdicts: &[Verdict],
    ) {
        const MEMORY: f64 = 0.9995;
        let sides = &field.sides;
        let home = effect_news(verdicts, |team| f64::from(result.teams[team].home));
        self.home.learn(home, HOME_DOUBT, MEMORY);
        if sides.iter().any(|side| (side.totals.weight - sides[0].totals.weight).abs() > 1e-6) {
            let heads = effect_news(verdicts, |team| doublings(sides[team].totals.weight));
            self.outnumbering.learn(heads, OUTNUMBERING_DOUBT, MEMORY);
        }
        if learns_parties && field.seats.iter().any(|seat| seat.party_size > 1) {
            for (effect, size) in self.parties.iter_mut().zip(2..) {
                let news = effect_news(verdicts, |team| {
                    let seats = field.seats[sides[team].seats.clone()].iter();
                    let members = seats.filter(|seat| seat.party_size.min(5) == size);
                    members.map(|seat| seat.weight).sum::<f64>() / sides[team].totals.weight
                });
                effect.learn(news, PARTY_DOUBT, MEMORY);
            }
        }
        self.calibrate(config, result, field);
    }

    /// Sharpens predictions while favourites win more than foretold, and hedges them otherwise.
    fn calibrate(&mut self, config: &EvenConfig, result: &MatchResult, field: &Field) {
        const MEMORY: f64 = 0.998;
        const MOST_LOG_ODDS: f64 = 6.0;
        let steepness = STEEPNESS * config.sharpness * self.sharpness();
        let worth = 3.0 / (field.sides.len() + 1) as f64;
        let mut news = News::default();
        for (a, b) in pairs(field.sides.len()) {
            let outcome = Outcome::of_ranks(result.teams[a].rank, result.teams[b].rank);
            let (a, b) = (field.sides[a].strength, field.sides[b].strength);
            let log_odds = steepness * (a.mean - b.mean) / (a.variance + b.variance).sqrt();
            if outcome != Outcome::Draw && log_odds.abs() < MOST_LOG_ODDS {
                let chance = logistic(log_odds);
                let own =
                    News { slope: outcome.score() - chance, curvature: chance * (1.0 - chance) };
                news.add(own.of_part(log_odds), worth);
            }
        }
        self.log_sharpness.learn(news, LOG_SHARPNESS_DOUBT, MEMORY);
    }
}

/// The news of an effect that each team has some `amount` of. Only differences between teams show.
fn effect_news(verdicts: &[Verdict], amount: impl Fn(usize) -> f64) -> News {
    let teams = verdicts.len() as f64;
    let mean = (0..verdicts.len()).map(&amount).sum::<f64>() / teams;
    let mut news = News::default();
    for (team, verdict) in verdicts.iter().enumerate() {
        news.add(verdict.blended.of_part(amount(team) - mean), 1.0);
    }
    News { curvature: news.curvature * teams / (teams - 1.0), ..news }
}
