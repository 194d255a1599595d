//! `evenmatch report`.

use std::path::PathBuf;

use clap::Args;
use evenmatch_engine::Recorded;
use evenmatch_engine::observe::{self, RegionFilter};
use evenmatch_formats::Source;
use evenmatch_telemetry::view;
use evenmatch_telemetry::{Health, Period, Settings};
use evenmatch_terms::{Fault, Name, Time};

use super::presentation::Presentation;
use super::summary;
use super::trace::event_in;
use crate::commands::config::ConfigArgs;
use crate::failure::{At, Failure, Outcome};
use crate::progress::progress;

const EXAMPLES: &str = "\
The config is read for its [alerts] table, and its queues' timeouts and limits on spread.

Examples:
  curl localhost:7700/v1/export/events > events.jsonl
  evenmatch report events.jsonl --html health.html
  evenmatch report events.jsonl --queue moba --from 2026-03-01T00:00:00Z --json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Report {
    /// Events, one JSON object a line; plain or gzip, or - for standard input
    events: PathBuf,
    /// Only this queue, and its ladder
    #[arg(long)]
    queue: Option<String>,
    /// Only the players whose nearest region is this one
    #[arg(long)]
    region: Option<Name>,
    /// Only events from this moment on (RFC 3339)
    #[arg(long, value_name = "TIME")]
    from: Option<Time>,
    /// Only events before this moment (RFC 3339)
    #[arg(long, value_name = "TIME")]
    to: Option<Time>,
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    presentation: Presentation,
}

impl Report {
    pub(super) fn run(self) -> Outcome {
        if self.from.zip(self.to).is_some_and(|(from, to)| from >= to) {
            return Err(Failure::call("--from must be before --to"));
        }
        let settings = match self.config.path() {
            Some(_) => observe::settings(&self.config.load()?),
            None => Settings::default(),
        };
        let (health, period) = self.fold()?;
        let mut report = health.report(&settings, period);
        if let Some(name) = &self.queue {
            if report.queue(name).is_none() {
                let seen = report.queues.iter().map(|queue| queue.queue.as_str());
                let fault = Fault::new(format!("nothing happened in a queue `{name}`"));
                return Err(fault.suggest(name, seen).into());
            }
            report.keep_queue(name);
        }
        self.presentation.show(&report, summary::of_report, view::report_document)
    }

    /// The figures of the period, and the last moment that the export tells of.
    fn fold(&self) -> Outcome<(Health, Period)> {
        let source = Source::open(&self.events)?;
        let (mut lines, mut health) = (source.lines()?, Health::default());
        let mut period = Period { from: self.from, to: self.to, now: None };
        let mut region = self.region.clone().map(RegionFilter::new);
        let bar = progress("reading events", None);
        while let Some(line) = lines.next_line()? {
            bar.inc(1);
            let event = event_in(line, &observe::TYPES);
            let place =
                format_args!("{}: line {}: not an event", self.events.display(), lines.number());
            let Some(Recorded { at, event, .. }) = event.at(place)? else { continue };
            period.now = period.now.max(Some(at));
            let fact = observe::fact_of(&event, at).and_then(|fact| match &mut region {
                Some(region) => region.narrow(fact),
                None => Some(fact),
            });
            fact.iter().filter(|_| period.covers(at)).for_each(|fact| health.record(fact));
        }
        Ok((health, period))
    }
}
