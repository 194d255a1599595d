//! Experiments in which two versions of a queue's rules take turns in time.
//!
//! Time is cut into pairs of slices, and a seeded coin says which version has the first of each
//! pair. What happens early in a slice is left out, since it still shows the version before. Each
//! figure's interval comes from how the pairs differ, since players of one slice share one pool.

mod interval;
mod tally;

use evenmatch_terms::{Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::tally::Experiment;

/// One of the two versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "ExperimentVersion")]
pub enum Version {
    /// The queue's own rules.
    A,
    /// The changed rules.
    B,
}

/// A figure that an experiment compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ExperimentMetric")]
pub enum Metric {
    /// A player's mean wait in seconds, whether or not it ended in a match. Lower wins.
    Wait,
    /// A match's mean spread. Lower wins.
    Spread,
    /// The share of matches that are expected to be truly even. Higher wins.
    Fairness,
    /// The share of players who cancelled their wait. Lower wins.
    Cancels,
    /// The share of matched players who queued again within two hours. Higher wins.
    PlayAgain,
}

/// Which version runs when, and what decides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Design {
    /// When the first slice starts.
    pub starts: Time,
    /// How long each slice is.
    pub slice: Span,
    /// The start of each slice that is left out of the figures.
    pub washout: Span,
    /// How many pairs of slices there are.
    pub pairs: usize,
    /// It fixes the order within each pair.
    pub seed: u64,
    /// The figure that decides.
    pub decides: Metric,
}

/// How an experiment stands.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ExperimentReport {
    /// When it starts.
    pub starts: Time,
    /// When it ends, after which version A runs.
    pub ends: Time,
    /// How long each version runs at a time.
    pub slice: Span,
    /// The version that runs now.
    pub running: Version,
    /// The pairs of slices that are over.
    pub pairs_done: usize,
    /// The pairs of slices that it has in all.
    pub pairs: usize,
    /// The figure that decides.
    pub decides: Metric,
    /// What that figure says.
    pub verdict: Verdict,
    /// Each figure under both versions.
    pub figures: Vec<MetricComparison>,
}

/// What the deciding figure says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ExperimentVerdict")]
pub enum Verdict {
    /// It has not run its length. Stopping when an interval looks good would find false winners.
    Running,
    /// The queue's own rules did better.
    AWins,
    /// The changed rules did better.
    BWins,
    /// The interval of the difference holds 0, or there was too little play.
    NoDifference,
}

/// One figure under both versions.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "ExperimentFigure")]
#[non_exhaustive]
pub struct MetricComparison {
    /// Which figure.
    pub metric: Metric,
    /// Its value under version A.
    pub a: Option<f64>,
    /// Its value under version B.
    pub b: Option<f64>,
    /// The low end of the 95% interval of B less A, once six pairs of slices have had play.
    pub low: Option<f64>,
    /// The high end of that interval.
    pub high: Option<f64>,
}

impl Metric {
    const ALL: [Self; 5] =
        [Self::Wait, Self::Spread, Self::Fairness, Self::Cancels, Self::PlayAgain];

    fn higher_wins(self) -> bool {
        matches!(self, Self::Fairness | Self::PlayAgain)
    }
}

impl Design {
    /// When the last slice ends.
    pub fn ends(&self) -> Time {
        self.starts + self.slice * (2 * self.pairs as i64)
    }

    /// The version that runs at this moment. Before and after the experiment, that is A.
    pub fn version_at(&self, now: Time) -> Version {
        self.slice_at(now).map_or(Version::A, |slice| self.version_of(slice))
    }

    fn slice_at(&self, now: Time) -> Option<usize> {
        let is_running = (self.starts..self.ends()).contains(&now);
        is_running.then(|| ((now - self.starts).millis() / self.slice.millis()) as usize)
    }

    /// The slice whose figures count what happened at this moment.
    fn counted_in(&self, at: Time) -> Option<usize> {
        self.slice_at(at)
            .filter(|slice| at >= self.starts + self.slice * *slice as i64 + self.washout)
    }

    fn version_of(&self, slice: usize) -> Version {
        // SplitMix64's finaliser, so that each pair has a coin of its own.
        let mut bits =
            self.seed.wrapping_add((slice as u64 / 2 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        if (bits >> 63) as usize == slice % 2 { Version::A } else { Version::B }
    }
}
