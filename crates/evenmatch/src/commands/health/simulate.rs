//! `evenmatch simulate`.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use evenmatch_config::Config;
use evenmatch_formats::Source;
use evenmatch_sim::{Comparison, Population, Progress, Results, Scenario, Simulation, Sweep};
use evenmatch_terms::{Fault, Name, Span};

use super::presentation::Presentation;
use super::{summary, trace};
use crate::commands::config::{ConfigArgs, load_config, note_warnings};
use crate::failure::{At, Failure, Outcome};
use crate::output;
use crate::progress::progress;

const USUAL_FILE: &str = "simulation.html";

const EXAMPLES: &str = "\
Without --json or --html, the report is written to simulation.html.

Examples:
  evenmatch simulate --queue duel
  evenmatch simulate --config evenmatch.toml --queue moba --players 50000 --weeks 2
  evenmatch simulate --config old.toml --compare new.toml --queue moba
  evenmatch simulate --config evenmatch.toml --queue moba --sweep --target-wait 60s
  evenmatch simulate --config live.toml --compare next.toml --from tickets.jsonl --region oceania
  evenmatch simulate --config evenmatch.toml --queue moba --launch --compare-stats
  evenmatch simulate --print-population > players.toml";

#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("comparison").conflicts_with("sweep"))]
pub(crate) struct Simulate {
    #[command(flatten)]
    config: ConfigArgs,
    /// The queue to simulate. It may be left out if the config has only one
    #[arg(long)]
    queue: Option<String>,
    /// The same seed gives the same result
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Run this second config on the same players, and show what changes
    #[arg(long, value_name = "FILE", group = "comparison")]
    compare: Option<PathBuf>,
    /// Show what results with scores and stats would gain over results with ranks alone
    #[arg(long, group = "comparison", conflicts_with = "results")]
    compare_stats: bool,
    /// Report only on the players whose nearest region is this one
    #[arg(long)]
    region: Option<String>,
    /// How many populations to compare on. More give narrower intervals
    #[arg(long, default_value_t = 4, requires = "comparison", value_parser = clap::value_parser!(u32).range(2..=100))]
    runs: u32,
    /// Plot wait against quality, and find how many players the queue needs
    #[arg(long)]
    sweep: bool,
    /// The wait p90 that the sweep aims for [default: the config's alerts.wait.p90]
    #[arg(long, value_name = "TIME", requires = "sweep")]
    target_wait: Option<Span>,
    /// The quality p10 that the sweep aims for [default: 0.8]
    #[arg(long, value_name = "QUALITY", requires = "sweep", value_parser = share)]
    target_quality: Option<f64>,
    #[command(flatten)]
    players: PopulationArgs,
    #[command(flatten)]
    presentation: Presentation,
}

#[derive(Args)]
#[command(next_help_heading = "The players")]
struct PopulationArgs {
    /// A TOML file of assumptions about the players. The flags below override it
    #[arg(long, value_name = "FILE")]
    population: Option<PathBuf>,
    /// Learn the players from a server's export of tickets or of events
    #[arg(long, value_name = "FILE", conflicts_with = "launch")]
    from: Option<PathBuf>,
    /// Print every assumption as such a file, and stop
    #[arg(long)]
    print_population: bool,
    /// The players on the first day [default: a number that suits the size of a match]
    #[arg(long)]
    players: Option<u32>,
    /// The days to simulate [default: as many as take a few seconds]
    #[arg(long)]
    days: Option<u32>,
    /// The weeks to simulate
    #[arg(long, conflicts_with = "days")]
    weeks: Option<u32>,
    /// Start as a game's launch does, with nobody rated
    #[arg(long)]
    launch: bool,
    /// What the game's results hold: ranks, scores or stats [default: stats]
    #[arg(long, value_name = "KIND", value_parser = results)]
    results: Option<Results>,
    /// The share by which three lopsided matches in a row cut the chance of returning [default: 0.4]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    churn: Option<f64>,
}

impl Simulate {
    pub(super) fn run(mut self) -> Outcome {
        let (mut population, config) = (self.players.assumptions()?, self.config.load()?);
        if let Some(path) = &self.players.from {
            let queue = Name::new(&self.queue_in(&config)?)
                .map_err(|cause| Fault::at("queue", cause.to_string()))?;
            let trace = trace::read(&Source::open(path)?, &config, Some(&queue))?;
            population.learn(&trace, &queue).at(path.display())?;
        }
        self.players.apply(&mut population)?;
        if self.players.print_population {
            return output::print(population.to_toml().trim_end());
        }
        let queue = self.queue_in(&config)?;
        let mut scenario = Scenario::new(&config, &queue, &population, self.seed)?;
        if let Some(region) = &self.region {
            scenario = scenario.in_region(region)?;
        }
        let other = self.compare.as_deref().map(|path| other_config(path, &queue)).transpose()?;
        other.iter().chain([&config]).for_each(note_warnings);
        if !self.presentation.json {
            self.presentation.html.get_or_insert(USUAL_FILE.into());
        }
        self.presentation.prepare()?;
        if let Some(other) = other {
            let comparison = with_progress(|tell| scenario.compare(&other, self.runs, tell))?;
            self.show(&comparison, [config.name(), other.name()])
        } else if self.compare_stats {
            let comparison = with_progress(|tell| scenario.compare_stats(self.runs, tell))?;
            self.show(&comparison, ["ranks only", "with stats"])
        } else if self.sweep {
            let mut targets = scenario.usual_targets();
            targets.wait_p90 = self.target_wait.unwrap_or(targets.wait_p90);
            targets.quality_p10 = self.target_quality.unwrap_or(targets.quality_p10);
            let sweep = with_progress(|tell| scenario.sweep(&targets, tell))?;
            self.presentation.show(&sweep, summary::of_sweep, Sweep::to_html)
        } else {
            let simulation = with_progress(|tell| scenario.run(tell));
            if let Some(refusal) = &simulation.truth.refusal {
                let count = simulation.truth.refused;
                output::note(format_args!(
                    "the queue refused {count} tickets; the first: {refusal}"
                ));
            }
            self.presentation.show(&simulation, summary::of_simulation, Simulation::to_html)
        }
    }

    fn show(&self, comparison: &Comparison, names: [&str; 2]) -> Outcome {
        let summary = |comparison: &_| summary::of_comparison(comparison, names);
        self.presentation.show(comparison, summary, |data, lang| data.to_html(names, lang))
    }

    fn queue_in(&self, config: &Config) -> Outcome<String> {
        let names: Vec<&str> = config.queues.keys().map(|name| name.as_str()).collect();
        match (&self.queue, names.as_slice()) {
            (Some(queue), _) => Ok(queue.clone()),
            (None, [only]) => Ok((*only).into()),
            (None, []) => Err(Failure::input(format!("{} has no queue", config.name()))),
            (None, _) => Err(Failure::call(format!("name a --queue: {}", names.join(", ")))),
        }
    }
}

impl PopulationArgs {
    fn assumptions(&self) -> Outcome<Population> {
        Ok(match &self.population {
            Some(path) => Population::from_toml(&Source::open(path)?.text()?).at(path.display())?,
            None => Population::default(),
        })
    }

    /// Lets the flags override what was read or learned.
    fn apply(&self, population: &mut Population) -> Outcome {
        let days = self.days.or(self.weeks.map(|weeks| weeks.saturating_mul(7)));
        population.players = self.players.or(population.players);
        if days.is_some() {
            (population.days, population.length) = (days, None);
        }
        population.conduct.results = self.results.unwrap_or(population.conduct.results);
        population.churn.cut = self.churn.unwrap_or(population.churn.cut);
        if self.launch {
            population.skill.rated = 0.0;
        }
        population.check().into_iter().next().map_or(Ok(()), |fault| Err(Failure::call(fault)))
    }
}

fn other_config(path: &Path, queue: &str) -> Outcome<Config> {
    let config = load_config(path)?;
    config.queue(queue).at(path.display())?;
    Ok(config)
}

fn with_progress<T>(work: impl FnOnce(Progress) -> T) -> T {
    const STEPS: u64 = 1 << 30;
    let bar = progress("simulating", Some(STEPS));
    work(&|share| bar.inc((share * STEPS as f64) as u64))
}

fn results(text: &str) -> Result<Results, &'static str> {
    serde_json::from_value(text.into()).map_err(|_| "expected ranks, scores or stats")
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}
