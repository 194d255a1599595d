//! What the finishing order and the scores say about each team.
//!
//! Every pair of teams is one comparison, so ties are symmetric and the order of the list never
//! matters. A team's comparisons all share its one performance, and are discounted for that.

use std::f64::consts::FRAC_2_PI;

use evenmatch_terms::{MatchResult, TeamResult};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::EvenConfig;
use crate::curve::{STEEPNESS, logistic};
use crate::field::{Gradient, RatedTeam, pairs};
use crate::standard::{Outcome, PerTeam};

/// A margin's surprise levels off at this many deviations.
const WILDEST_MARGIN: f64 = 5.0;
/// Before any match, this many ordinary margins are assumed.
const ASSUMED_MATCHES: f64 = 3.0;
/// An ordinary margin is first assumed to be this share of the score.
const ASSUMED_MARGIN: f64 = 0.4;
/// About the last 500 matches set the scale of margins.
const MEMORY: f64 = 0.998;

/// What a match says of one team's strength.
#[derive(Clone, Copy, Default)]
pub(super) struct TeamGradients {
    /// From the finishing order alone.
    pub(super) order: Gradient,
    /// From the order and the margins.
    pub(super) blended: Gradient,
}

/// Fading sums that put this game's scores on the scale of ratings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Margins {
    matches: f64,
    /// Above zero when the higher score wins, and below when the lower does, as in golf.
    direction: f64,
    gaps: f64,
    assumed_gaps: f64,
    squared_readings: f64,
    /// What the ratings expected of the squared difference in performance.
    squared_leads: f64,
}

pub(super) fn judge(
    config: &EvenConfig,
    margins: &mut Margins,
    result: &MatchResult,
    sides: &[RatedTeam],
) -> PerTeam<TeamGradients> {
    let leads = margins.read(config, &result.teams, sides);
    let mut verdicts: PerTeam<TeamGradients> = smallvec![TeamGradients::default(); sides.len()];
    // Margins share more luck than ranks do: 2/n of each is left, against 3/(n+1).
    let margin_worth = (2 * (sides.len() + 1)) as f64 / (3 * sides.len()) as f64;
    for (pair, (a, b)) in pairs(sides.len()).enumerate() {
        let lead = sides[a].strength.mean - sides[b].strength.mean;
        let per_spread = 1.0 / (sides[a].strength.variance + sides[b].strength.variance).sqrt();
        let score = Outcome::of_ranks(result.teams[a].rank, result.teams[b].rank).score();
        let chance = logistic(STEEPNESS * lead * per_spread);
        let order = result_gradient(score, chance, config.flukes).of_part(STEEPNESS * per_spread);
        let mut blended = order;
        if let Some(shown) = leads.get(pair).copied().flatten() {
            let surprise = (shown - lead) * per_spread;
            let slope = surprise / (1.0 + (surprise / WILDEST_MARGIN).powi(2)).sqrt();
            blended.add(order, -config.margin);
            let margin = Gradient { slope, curvature: 1.0 }.of_part(per_spread);
            blended.add(margin, config.margin * margin_worth);
        }
        for (team, sign) in [(a, 1.0), (b, -1.0)] {
            verdicts[team].order.add(order.of_part(sign), 1.0);
            verdicts[team].blended.add(blended.of_part(sign), 1.0);
        }
    }
    if sides.len() > 2 {
        discount_shared_luck(sides, &mut verdicts);
    }
    verdicts
}

/// A result counts by the chance that it was no fluke, but even the wildest counts a little.
fn result_gradient(score: f64, chance: f64, flukes: f64) -> Gradient {
    const LEAST_TRUST: f64 = 0.1;
    let on_merit = (1.0 - flukes) * (score * chance + (1.0 - score) * (1.0 - chance));
    let trust = if flukes > 0.0 { on_merit / (on_merit + flukes / 2.0) } else { 1.0 };
    Gradient {
        slope: trust.max(LEAST_TRUST) * (score - chance),
        curvature: (1.0 - flukes) * chance * (1.0 - chance),
    }
}

/// Two comparisons of one team correlate by (2/π)·asin ρ, where ρ is its share of their variance.
/// Among equals that leaves 3/(n+1) of each, as in Wilcoxon's rank sum.
fn discount_shared_luck(sides: &[RatedTeam], verdicts: &mut [TeamGradients]) {
    let rivals = (sides.len() - 1) as f64;
    let total: f64 = sides.iter().map(|side| side.strength.variance).sum();
    for (side, verdict) in sides.iter().zip(verdicts) {
        let own = side.strength.variance;
        let correlation = FRAC_2_PI * (own / (own + (total - own).max(0.0) / rivals)).asin();
        let worth = 1.0 / (1.0 + (rivals - 1.0) * correlation);
        for gradient in [&mut verdict.order, &mut verdict.blended] {
            *gradient =
                Gradient { slope: worth * gradient.slope, curvature: worth * gradient.curvature };
        }
    }
}

impl Margins {
    /// For each pair of teams, the lead in points that their scores show.
    fn read(
        &mut self,
        config: &EvenConfig,
        teams: &[TeamResult],
        sides: &[RatedTeam],
    ) -> SmallVec<[Option<f64>; 6]> {
        if config.margin == 0.0 || teams.iter().all(|team| team.score.is_none()) {
            return SmallVec::new();
        }
        let gaps: SmallVec<[_; 6]> =
            pairs(teams.len()).map(|(a, b)| gap(config, &teams[a], &teams[b])).collect();
        let scored =
            || pairs(teams.len()).zip(&gaps).filter_map(|(pair, gap)| Some((pair, (*gap)?)));
        if scored().next().is_none() {
            return SmallVec::new();
        }
        let share = 1.0 / scored().count() as f64;
        self.fade();
        for ((a, b), (gap, assumed)) in scored() {
            let (own, other) = (sides[a].strength, sides[b].strength);
            let won = 2.0 * Outcome::of_ranks(teams[a].rank, teams[b].rank).score() - 1.0;
            self.direction += share * won * gap.signum();
            self.gaps += share * gap.abs();
            self.assumed_gaps += share * assumed;
            // An import or a bot far off the scale must not stretch everyone's margins.
            let variance = own.variance + other.variance;
            self.squared_leads +=
                share * (variance + (own.mean - other.mean).powi(2).min(16.0 * variance));
        }
        let assumed = ASSUMED_MATCHES * self.assumed_gaps / self.matches;
        let usual = ((self.gaps + assumed) / (self.matches + ASSUMED_MATCHES)).max(1e-12);
        let damp = |gap: f64| (config.margin_damping * gap).asinh();
        let mut readings: SmallVec<[_; 6]> =
            gaps.iter().map(|gap| gap.map(|(gap, _)| damp(gap / usual))).collect();
        self.squared_readings +=
            share * readings.iter().flatten().map(|reading| reading * reading).sum::<f64>();
        let squared_reading = (self.squared_readings + ASSUMED_MATCHES * damp(1.2).powi(2))
            / (self.matches + ASSUMED_MATCHES);
        let points =
            (self.squared_leads / self.matches / squared_reading).sqrt().copysign(self.direction);
        readings.iter_mut().flatten().for_each(|reading| *reading *= points);
        readings
    }

    fn fade(&mut self) {
        let Self { matches, direction, gaps, assumed_gaps, squared_readings, squared_leads } = self;
        for sum in [matches, direction, gaps, assumed_gaps, squared_readings, squared_leads] {
            *sum *= MEMORY;
        }
        self.matches += 1.0;
    }
}

/// The gap between two scores, and the gap that would be ordinary for scores of their size.
/// Equal scores with unequal ranks are a tie-break or a placeholder, and say nothing.
fn gap(config: &EvenConfig, a: &TeamResult, b: &TeamResult) -> Option<(f64, f64)> {
    let (own, other) = (a.score?, b.score?);
    if own == other && a.rank != b.rank {
        return None;
    }
    let size = ((own.abs() + other.abs()) / 2.0).max(1e-9);
    let unit = size.powf(config.margin_relative);
    Some(((own - other) / unit, ASSUMED_MARGIN * size / unit))
}
