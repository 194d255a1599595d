//! The Gaussian message-passing model of Herbrich, Minka and Graepel (2006).

use evenmatch_terms::{Fault, Points, START_RATING};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::smallvec;

use super::{Belief, Outcome, PerTeam, Sum, Team, finishing_order, share_out, sum_teams};
use crate::curve::{Truncated, normal, normal_quantile};
use crate::range::{RATINGS, SCALES, SIZES, SPREADS, outside};

/// Keeps a variance above zero when rounding would take all of it.
const LEAST_KEPT: f64 = 1e-12;

/// The factor graph's parameters. The defaults are the paper's, at 48 points to its unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct FactorGraphConfig {
    /// A newcomer's rating, μ.
    pub start: Points,
    /// A newcomer's deviation, σ.
    pub deviation: Points,
    /// How far one game's performance strays from skill, β.
    pub noise: Points,
    /// How far skill drifts from one game to the next, τ.
    pub drift: Points,
    /// How often equal teams draw.
    pub draw_probability: f64,
    /// What a rating gap is multiplied by in predictions. Under 1 hedges them.
    pub sharpness: f64,
}

impl Default for FactorGraphConfig {
    fn default() -> Self {
        Self {
            start: START_RATING,
            deviation: 400.0,
            noise: 200.0,
            drift: 4.0,
            draw_probability: 0.1,
            sharpness: 1.0,
        }
    }
}

impl FactorGraphConfig {
    pub(crate) fn check(&self) -> Vec<Fault> {
        outside([
            ("start", self.start, RATINGS),
            ("deviation", self.deviation, SPREADS),
            ("noise", self.noise, SPREADS),
            ("drift", self.drift, SIZES),
            ("draw_probability", self.draw_probability, 0.0..=0.99),
            ("sharpness", self.sharpness, SCALES),
        ])
    }
}

/// The factor-graph model. A team's skill is the weighted sum of its players'.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FactorGraph {
    noise_variance: f64,
    drift_variance: f64,
    /// The draw margin between two teams, over the root of their head count.
    margin: f64,
}

/// A normal message in natural form, in which multiplying is adding.
#[derive(Clone, Copy, Default)]
struct NormalMessage {
    precision: f64,
    pull: f64,
}

/// A team's performance, with what the teams just ahead and just behind say of it.
#[derive(Clone, Copy, Default)]
struct Link {
    prior: NormalMessage,
    from_ahead: NormalMessage,
    from_behind: NormalMessage,
}

impl NormalMessage {
    /// The mean and variance of the product.
    fn times(self, other: Self) -> (f64, f64) {
        let variance = 1.0 / (self.precision + other.precision);
        ((self.pull + other.pull) * variance, variance)
    }

    fn of_news((mean, variance): (f64, f64), slope: f64, curvature: f64) -> Self {
        let gain = 1.0 / (1.0 - variance * curvature).max(LEAST_KEPT);
        Self { precision: curvature * gain, pull: (slope + mean * curvature) * gain }
    }
}

impl FactorGraph {
    /// The model with this β, τ and chance of a draw between equals.
    pub fn new(noise: f64, drift: f64, draw_probability: f64) -> Self {
        Self {
            noise_variance: noise * noise,
            drift_variance: drift * drift,
            margin: noise * normal_quantile(0.5 + 0.5 * draw_probability),
        }
    }

    /// Both players after a game of one against one, played in full.
    #[inline]
    pub fn duel(&self, first: Belief, second: Belief, outcome: Outcome) -> (Belief, Belief) {
        let variances = [first, second].map(|player| player.drifted_variance(self.drift_variance));
        let variance = variances[0] + variances[1] + 2.0 * self.noise_variance;
        let (slope, curvature) = self.gradient(first.rating - second.rating, variance, 2, outcome);
        let after = |player: Belief, variance: f64, slope: f64| {
            let left = variance * (1.0 - variance * curvature).max(LEAST_KEPT);
            Belief::new(player.rating + variance * slope, left.sqrt())
        };
        (after(first, variances[0], slope), after(second, variances[1], -slope))
    }

    /// Updates `players`, who are listed team by team. Tied teams are chained in the order given.
    pub fn rate(&self, players: &mut [Belief], teams: &[Team]) {
        let mut sums = PerTeam::new();
        sum_teams(players, teams, self.drift_variance, &mut sums);
        match &mut sums[..] {
            [] | [_] => return,
            [a, b] => {
                let variance = self.performance_variance(a) + self.performance_variance(b);
                let outcome = Outcome::of_ranks(a.rank, b.rank);
                (a.slope, a.curvature) =
                    self.gradient(a.mean - b.mean, variance, a.heads + b.heads, outcome);
                (b.slope, b.curvature) = (-a.slope, a.curvature);
            }
            sums => self.pass_messages(sums),
        }
        share_out(players, &sums, self.drift_variance, LEAST_KEPT);
    }

    /// The match quality: the chance of a draw, over the most that it could be. From 0 to 1.
    pub fn quality(&self, players: &[Belief], teams: &[Team]) -> f64 {
        let mut sums = PerTeam::new();
        sum_teams(players, teams, 0.0, &mut sums);
        // The paper's matrices are tridiagonal, and their determinants reduce to these sums.
        let (mut precision, mut noise_precision, mut pull, mut log_ratio) = (0.0, 0.0, 0.0, 0.0);
        for sum in &sums {
            let noise = self.noise_variance * sum.squared_weights;
            let variance = self.performance_variance(sum);
            precision += 1.0 / variance;
            noise_precision += 1.0 / noise;
            pull += sum.mean / variance;
            log_ratio += (noise / variance).ln();
        }
        let stray =
            |sum: &Sum| (sum.mean - pull / precision).powi(2) / self.performance_variance(sum);
        let distance: f64 = sums.iter().map(stray).sum();
        (0.5 * (log_ratio + (noise_precision / precision).ln() - distance)).exp().min(1.0)
    }

    /// The chance that a side with this lead in performance wins, given no draw.
    pub(crate) fn chance(&self, lead: f64, variance: f64, heads: usize) -> f64 {
        let (margin, spread) = (self.margin * (heads as f64).sqrt(), variance.sqrt());
        let (win, loss) = (normal((lead - margin) / spread), normal((-lead - margin) / spread));
        if win + loss > 0.0 { win / (win + loss) } else { 0.5 }
    }

    fn performance_variance(&self, sum: &Sum) -> f64 {
        sum.variance + self.noise_variance * sum.squared_weights
    }

    /// The slope and curvature of an outcome's log chance in the first side's lead.
    #[inline]
    fn gradient(&self, lead: f64, variance: f64, heads: usize, outcome: Outcome) -> (f64, f64) {
        // A margin beyond this needs a team in which almost nobody played.
        const WIDEST_MARGIN: f64 = 8.0;
        let per_spread = 1.0 / variance.sqrt();
        let lead = lead * per_spread;
        let margin = (self.margin * (heads as f64).sqrt() * per_spread).min(WIDEST_MARGIN);
        let (luck, side) = match outcome {
            Outcome::Win => (Truncated::above(margin - lead), 1.0),
            Outcome::Loss => (Truncated::above(margin + lead), -1.0),
            Outcome::Draw => (Truncated::around(-lead, margin), 1.0),
        };
        (side * luck.mean * per_spread, luck.shrink * per_spread * per_spread)
    }

    /// Expectation propagation, down and up the finishing order until it settles.
    fn pass_messages(&self, sums: &mut [Sum]) {
        const MOST_SWEEPS: usize = 30;
        const SETTLED: f64 = 1e-6;
        let order = finishing_order(sums);
        let mut chain: PerTeam<Link> = smallvec![Link::default(); sums.len()];
        for (link, team) in chain.iter_mut().zip(&order) {
            let precision = 1.0 / self.performance_variance(&sums[*team]);
            link.prior = NormalMessage { precision, pull: sums[*team].mean * precision };
        }
        let gaps = sums.len() - 1;
        for _ in 0..MOST_SWEEPS {
            let mut moved: f64 = 0.0;
            for gap in (0..gaps).chain((0..gaps - 1).rev()) {
                let (a, b) = (&sums[order[gap]], &sums[order[gap + 1]]);
                let ahead = chain[gap].prior.times(chain[gap].from_ahead);
                let behind = chain[gap + 1].prior.times(chain[gap + 1].from_behind);
                let outcome = Outcome::of_ranks(a.rank, b.rank);
                let (slope, curvature) = self.gradient(
                    ahead.0 - behind.0,
                    ahead.1 + behind.1,
                    a.heads + b.heads,
                    outcome,
                );
                let message = NormalMessage::of_news(ahead, slope, curvature);
                moved =
                    moved.max((message.pull - chain[gap].from_behind.pull).abs() * ahead.1.sqrt());
                chain[gap].from_behind = message;
                chain[gap + 1].from_ahead = NormalMessage::of_news(behind, -slope, curvature);
            }
            if moved < SETTLED {
                break;
            }
        }
        for (link, team) in chain.iter().zip(order) {
            let precision = link.from_ahead.precision + link.from_behind.precision;
            let pull = link.from_ahead.pull + link.from_behind.pull;
            let damping = link.prior.precision / (link.prior.precision + precision);
            sums[team].slope = (pull - precision * sums[team].mean) * damping;
            sums[team].curvature = precision * damping;
        }
    }
}
