//! Two configs on the same players.

use evenmatch_config::Config;
use evenmatch_telemetry::view::Language;
use evenmatch_terms::{Fault, say};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::figure::{Figure, shows_as_zero, signed};
use crate::population::Results;
use crate::sample::Sample;
use crate::scenario::{Progress, Scenario, party_sizes};
use crate::simulation::{Simulation, run_all};
use crate::translations::MESSAGES;

const MOST_RUNS: u32 = 100;

/// How a second config differs from a first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparison {
    /// How many populations each config was run on.
    pub runs: u32,
    /// The headline figures, averaged over those runs.
    pub differences: Vec<Difference>,
    /// The first config's first run.
    pub first: Simulation,
    /// The second config's, on the same players.
    pub second: Simulation,
}

/// One figure under both configs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Difference {
    /// The key of a [`Figure`].
    pub figure: String,
    /// Its mean under the first config.
    pub first: f64,
    /// Its mean under the second.
    pub second: f64,
    /// The second less the first.
    pub change: f64,
    /// The 95% interval of that change.
    pub interval: (f64, f64),
    /// What the second config does to the figure.
    pub verdict: Verdict,
}

/// What a change does to a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The whole interval is on the good side of zero.
    Better,
    /// The whole interval is on the bad side.
    Worse,
    /// The interval holds zero, or the change is too small to show.
    Unclear,
    /// The whole interval is too small to show.
    Same,
}

impl Scenario {
    /// Runs this scenario, and its queue under another config, on `runs` populations each.
    pub fn compare(
        &self,
        other: &Config,
        runs: u32,
        progress: Progress,
    ) -> Result<Comparison, Fault> {
        let (mut population, queue) = (self.population.clone(), other.queue(&self.rules.name)?);
        // Both must meet the same friends, also those whom only one of them takes as a party.
        let sizes = party_sizes(self.stated_party_sizes.as_deref(), &[self.rules.config(), queue]);
        let [mut first, mut second] = [self.clone(), self.with(other, &population)?];
        population.parties.sizes = Some(sizes);
        (first.population, second.population) = (population.clone(), population);
        first.against(&second, runs, progress)
    }

    /// Runs this scenario with results that hold only ranks, and then scores and stats too.
    pub fn compare_stats(&self, runs: u32, progress: Progress) -> Result<Comparison, Fault> {
        let [first, second] = [Results::Ranks, Results::Stats].map(|results| {
            let mut scenario = self.clone();
            scenario.population.conduct.results = results;
            scenario
        });
        first.against(&second, runs, progress)
    }

    fn against(&self, other: &Self, runs: u32, progress: Progress) -> Result<Comparison, Fault> {
        if !(2..=MOST_RUNS).contains(&runs) {
            return Err(Fault::at("runs", format!("an interval takes 2 to {MOST_RUNS} runs")));
        }
        let pairs = (0..runs).flat_map(|run| {
            let seed = self.seed.wrapping_add(run.into());
            [self, other].map(|scenario| Self { seed, ..scenario.clone() })
        });
        let results = run_all(&pairs.collect::<Vec<_>>(), progress);
        let differences = Figure::ALL.iter().filter_map(|figure| difference(figure, &results));
        let (first, second) = (results[0].clone(), results[1].clone());
        Ok(Comparison { runs, differences: differences.collect(), first, second })
    }
}

fn difference(figure: &Figure, results: &[Simulation]) -> Option<Difference> {
    let values: Vec<f64> = results.iter().map(|run| figure.of(run)).collect::<Option<_>>()?;
    let sample = |of: fn(&[f64]) -> f64| Sample::of(&values.chunks(2).map(of).collect::<Vec<_>>());
    let change = sample(|pair| pair[1] - pair[0]);
    let verdict = match (change.mean.abs() > change.margin(), change.mean > 0.0) {
        _ if shows_as_zero(figure.unit, change.mean.abs() + change.margin()) => Verdict::Same,
        _ if shows_as_zero(figure.unit, change.mean) => Verdict::Unclear,
        (false, _) => Verdict::Unclear,
        (true, more) if more == figure.more_is_better => Verdict::Better,
        (true, _) => Verdict::Worse,
    };
    Some(Difference {
        figure: figure.key.into(),
        first: sample(|pair| pair[0]).mean,
        second: sample(|pair| pair[1]).mean,
        change: change.mean,
        interval: (change.mean - change.margin(), change.mean + change.margin()),
        verdict,
    })
}

impl Difference {
    /// The label, both means, the change, its interval and the verdict, as a table shows them.
    pub fn cells(&self, language: Language) -> Option<[String; 6]> {
        let figure = Figure::named(&self.figure)?;
        let show = |value| figure.unit.show(value, language);
        let signed = |value| signed(figure.unit, value, language);
        let (low, high) = (signed(self.interval.0), signed(self.interval.1));
        let verdict = match self.verdict {
            Verdict::Better => say!(language, "better"),
            Verdict::Worse => say!(language, "worse"),
            Verdict::Unclear => say!(language, "unclear"),
            Verdict::Same => say!(language, "same"),
        };
        Some([
            figure.label(language).into(),
            show(self.first),
            show(self.second),
            signed(self.change),
            say!(language, "interval", low, high),
            verdict.into(),
        ])
    }
}
