//! What a ladder learns about the game itself, beside its players.

use std::collections::BTreeMap;

use evenmatch_terms::{MatchResult, Name, Points};
use serde::{Deserialize, Serialize};
use smallvec::smallvec;

use super::EvenConfig;
use super::outcome::{Margins, TeamGradients};
use super::self_fit::{Prior, SelfFit};
use super::sensitivity::Leads;
use super::stats::Stats;
use crate::Skill;
use crate::curve::{STEEPNESS, logistic};
use crate::defaults::is_default;
use crate::field::{Gradient, SeatedMatch, doublings, pairs};
use crate::norms::Norms;
use crate::standard::{Outcome, PerTeam};

/// What parties of 2, 3, 4, and 5 or more are first taken to gain, for each member.
const PARTY_BONUS: [Points; 4] = [15.0, 25.0, 35.0, 45.0];
/// How far results may be expected to correct each first guess.
const PARTY_DOUBT: Points = 50.0;
const HOME_DOUBT: Points = 60.0;
const OUTNUMBERING_DOUBT: Points = 250.0;
const LOG_SHARPNESS_DOUBT: f64 = 0.3;

/// What a model has learned about the game itself: home advantage, where newcomers start, what
/// each stat is worth. One for each ladder, starting from the default. Its size is bounded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Learned {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) home: Effect,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) outnumbering: Effect,
    #[serde(skip_serializing_if = "is_default")]
    parties: [Effect; 4],
    #[serde(skip_serializing_if = "is_default")]
    log_sharpness: Effect,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) fit: SelfFit,
    /// From 0 on a new ladder to near 1 once most seats hold players with many games.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) maturity: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) norms: Norms,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) margins: Margins,
    #[serde(skip_serializing_if = "is_default")]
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
    fn learn(&mut self, gradient: Gradient, doubt: f64, memory: f64) {
        const MOST_DOUBTS: f64 = 10.0;
        if gradient.curvature > 0.0 {
            self.information = memory * self.information + gradient.curvature;
            let step = gradient.slope / (self.information + 1.0 / (doubt * doubt));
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

    /// The log of the correction to the configured sharpness that follows the latest results.
    pub(crate) fn log_sharpness(&self) -> f64 {
        self.log_sharpness.correction
    }

    /// Sharpens predictions while favourites win more than foretold, and hedges them otherwise. With
    /// `leads`, it also moves the parameters towards those that would have predicted better.
    pub(super) fn fit_to(
        &mut self,
        (prior, sharpness): (&Prior, f64),
        result: &MatchResult,
        field: &SeatedMatch,
        leads: Option<&Leads>,
    ) {
        const MEMORY: f64 = 0.998;
        const MOST_LOG_ODDS: f64 = 6.0;
        let count = field.sides.len() as f64;
        let stake = field.seats.iter().map(|seat| seat.stake.0).fold(1.0, f64::min);
        let worth = stake * 3.0 / (count + 1.0);
        let mut of_teams: PerTeam<Gradient> = smallvec![Gradient::default(); field.sides.len()];
        let mut of_sharpness = Gradient::default();
        for (a, b) in pairs(field.sides.len()) {
            let outcome = Outcome::of_ranks(result.teams[a].rank, result.teams[b].rank);
            let (own, other) = (field.sides[a].strength, field.sides[b].strength);
            let slope = STEEPNESS * sharpness / (own.variance + other.variance).sqrt();
            let log_odds = slope * (own.mean - other.mean);
            if outcome != Outcome::Draw && log_odds.abs() < MOST_LOG_ODDS {
                let chance = logistic(log_odds);
                let pair = Gradient {
                    slope: outcome.score() - chance,
                    curvature: chance * (1.0 - chance),
                };
                of_sharpness.add(pair.of_part(log_odds), worth);
                of_teams[a].add(pair.of_part(slope), worth);
                of_teams[b].add(pair.of_part(-slope), worth);
            }
        }
        self.log_sharpness.learn(of_sharpness, LOG_SHARPNESS_DOUBT, MEMORY);
        let Some(leads) = leads else { return };
        // Leads add up to nothing, so with two teams the second says what the first did.
        let (teams, share) =
            if count == 2.0 { (1, 1.0) } else { (of_teams.len(), 1.0 - 1.0 / count) };
        let gradient = of_teams.iter().take(teams).map(|gradient| gradient.trusted(share));
        self.fit.learn(prior, leads.teams.iter().zip(gradient));
    }

    /// Notes how experienced a match's players are.
    pub(super) fn mature(&mut self, skills: &[Skill]) {
        const HALF_KNOWN_GAMES: f64 = 10.0;
        const PACE: f64 = 0.01;
        let known = |skill: &Skill| 1.0 / (1.0 + HALF_KNOWN_GAMES / f64::from(skill.games));
        let mean = skills.iter().map(known).sum::<f64>() / skills.len().max(1) as f64;
        self.maturity += PACE * (mean - self.maturity);
    }

    /// The points that a standard deviation of each stat shows, and the noise of their sum.
    pub(crate) fn stat_worth(&self, config: &EvenConfig) -> (BTreeMap<Name, Points>, Points) {
        self.stats.worth(config)
    }

    pub(super) fn correct(
        &mut self,
        learns_parties: bool,
        result: &MatchResult,
        field: &SeatedMatch,
        verdicts: &[TeamGradients],
    ) {
        const MEMORY: f64 = 0.9995;
        let sides = &field.sides;
        let home = effect_gradient(verdicts, |team| f64::from(result.teams[team].home));
        self.home.learn(home, HOME_DOUBT, MEMORY);
        if sides.iter().any(|side| (side.totals.weight - sides[0].totals.weight).abs() > 1e-6) {
            let heads = effect_gradient(verdicts, |team| doublings(sides[team].totals.weight));
            self.outnumbering.learn(heads, OUTNUMBERING_DOUBT, MEMORY);
        }
        if learns_parties && field.seats.iter().any(|seat| seat.party_size > 1) {
            for (effect, size) in self.parties.iter_mut().zip(2..) {
                let gradient = effect_gradient(verdicts, |team| {
                    let seats = field.seats[sides[team].seats.clone()].iter();
                    let members = seats.filter(|seat| seat.party_size.min(5) == size);
                    members.map(|seat| seat.weight).sum::<f64>() / sides[team].totals.weight
                });
                effect.learn(gradient, PARTY_DOUBT, MEMORY);
            }
        }
    }
}

/// The gradient of an effect that each team has some `amount` of. Only differences between teams show.
fn effect_gradient(verdicts: &[TeamGradients], amount: impl Fn(usize) -> f64) -> Gradient {
    let teams = verdicts.len() as f64;
    let mean = (0..verdicts.len()).map(&amount).sum::<f64>() / teams;
    let mut gradient = Gradient::default();
    for (team, verdict) in verdicts.iter().enumerate() {
        gradient.add(verdict.blended.of_part(amount(team) - mean), 1.0);
    }
    Gradient { curvature: gradient.curvature * teams / (teams - 1.0), ..gradient }
}
