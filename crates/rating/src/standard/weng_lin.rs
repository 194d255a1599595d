//! Weng and Lin, "A Bayesian approximation method for online ranking" (2011).

use evenmatch_terms::{Fault, Points, START_RATING};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Belief, Outcome, PerTeam, Sum, Team, finishing_order, share_out, sum_teams};
use crate::curve::logistic;
use crate::range::{RATINGS, SCALES, SIZES, SPREADS, outside};

/// A Weng-Lin model's parameters. The defaults are the usual ones, at 30 points to their unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct WengLinConfig {
    /// A newcomer's rating, μ.
    pub start: Points,
    /// A newcomer's deviation, σ.
    pub deviation: Points,
    /// How far a team's performance strays from its skill, β.
    pub noise: Points,
    /// How far skill drifts from one game to the next, τ.
    pub drift: Points,
    /// The least share of a variance that one game leaves, κ.
    pub kappa: f64,
    /// What a rating gap is multiplied by in predictions. Under 1 hedges them.
    pub sharpness: f64,
}

impl Default for WengLinConfig {
    fn default() -> Self {
        Self {
            start: START_RATING,
            deviation: 250.0,
            noise: 125.0,
            drift: 2.5,
            kappa: 0.0001,
            sharpness: 1.0,
        }
    }
}

impl WengLinConfig {
    pub(crate) fn check(&self) -> Vec<Fault> {
        outside([
            ("start", self.start, RATINGS),
            ("deviation", self.deviation, SPREADS),
            ("noise", self.noise, SPREADS),
            ("drift", self.drift, SIZES),
            ("kappa", self.kappa, 1e-9..=1.0),
            ("sharpness", self.sharpness, SCALES),
        ])
    }
}

/// Weng and Lin's two logistic models. They differ only in matches of three teams or more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WengLin {
    noise_variance: f64,
    drift_variance: f64,
    kappa: f64,
}

impl WengLin {
    /// The models with this β, τ and κ.
    pub fn new(noise: f64, drift: f64, kappa: f64) -> Self {
        Self { noise_variance: noise * noise, drift_variance: drift * drift, kappa }
    }

    /// Both players after a game of one against one, played in full.
    #[inline]
    pub fn duel(&self, first: Belief, second: Belief, outcome: Outcome) -> (Belief, Belief) {
        let [a, b] = [first, second].map(|player| player.drifted_variance(self.drift_variance));
        let (slope, bend) = self.pair_news(first.rating - second.rating, a + b, outcome);
        let after = |player: Belief, variance: f64, slope: f64| {
            let kept = 1.0 - variance * variance.sqrt() * bend;
            Belief::new(player.rating + variance * slope, (variance * kept.max(self.kappa)).sqrt())
        };
        (after(first, a, slope), after(second, b, -slope))
    }

    /// Updates `players`, who are listed team by team, from every pair of teams.
    pub fn bradley_terry(&self, players: &mut [Belief], teams: &[Team]) {
        self.rate(players, teams, Self::every_pair);
    }

    /// Updates `players`, who are listed team by team, from the finishing order as a whole.
    pub fn plackett_luce(&self, players: &mut [Belief], teams: &[Team]) {
        self.rate(
            players,
            teams,
            if teams.len() == 2 { Self::every_pair } else { Self::whole_order },
        );
    }

    #[inline]
    fn rate(&self, players: &mut [Belief], teams: &[Team], judge: fn(&Self, &mut [Sum])) {
        if teams.len() < 2 {
            return;
        }
        let mut sums = PerTeam::new();
        sum_teams(players, teams, self.drift_variance, &mut sums);
        judge(self, &mut sums);
        for sum in &mut sums {
            // The paper's γ damps the fall in variance by the team's deviation over c.
            sum.curvature *= sum.variance.sqrt();
        }
        share_out(players, &sums, self.drift_variance, self.kappa);
    }

    /// The slope of an outcome's log chance in the first side's lead, and its curvature over c.
    #[inline]
    fn pair_news(&self, lead: f64, variance: f64, outcome: Outcome) -> (f64, f64) {
        let per_c = 1.0 / (variance + 2.0 * self.noise_variance).sqrt();
        let chance = logistic(lead * per_c);
        ((outcome.score() - chance) * per_c, chance * (1.0 - chance) * per_c.powi(3))
    }

    fn every_pair(&self, mut sums: &mut [Sum]) {
        while let [a, rest @ ..] = sums {
            for b in rest.iter_mut() {
                let outcome = Outcome::of_ranks(a.rank, b.rank);
                let (slope, bend) =
                    self.pair_news(a.mean - b.mean, a.variance + b.variance, outcome);
                (a.slope, a.curvature) = (a.slope + slope, a.curvature + bend);
                (b.slope, b.curvature) = (b.slope - slope, b.curvature + bend);
            }
            sums = rest;
        }
    }

    /// Each place is a pick among the teams still left. Running sums make it one pass each way.
    fn whole_order(&self, sums: &mut [Sum]) {
        let per_c =
            1.0 / sums.iter().map(|sum| sum.variance + self.noise_variance).sum::<f64>().sqrt();
        let order = finishing_order(sums);
        let places: PerTeam<&[usize]> =
            order.chunk_by(|a, b| sums[*a].rank == sums[*b].rank).collect();

        // Each place measures strengths against the best team left in it, so that none overflows.
        let mut fields = PerTeam::new();
        let (mut best, mut total) = (f64::MIN, 0.0);
        for place in places.iter().rev() {
            let top = place.iter().map(|team| sums[*team].mean).fold(best, f64::max);
            let rescale = if top == best { 1.0 } else { ((best - top) * per_c).exp() };
            (best, total) = (top, total * rescale);
            for team in *place {
                // The slope holds the strength until the second pass.
                sums[*team].slope = ((sums[*team].mean - best) * per_c).exp();
                total += sums[*team].slope;
            }
            fields.push((total, rescale));
        }

        let (mut picks, mut squared_picks) = (0.0, 0.0);
        for (place, (total, rescale)) in places.iter().zip(fields.iter().rev()) {
            picks += 1.0 / total;
            squared_picks += 1.0 / (total * total);
            for team in *place {
                let (sum, share) = (&mut sums[*team], 1.0 / place.len() as f64);
                let strength = sum.slope;
                sum.slope = (share - strength * picks) * per_c;
                sum.curvature = strength * (picks - strength * squared_picks) * per_c.powi(3);
            }
            picks *= rescale;
            squared_picks *= rescale * rescale;
        }
    }
}
