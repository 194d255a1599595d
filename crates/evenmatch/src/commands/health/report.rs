//! `evenmatch report`.

use std::borrow::Cow;
use std::path::PathBuf;

use clap::Args;
use evenmatch_engine::observe;
use evenmatch_formats::Source;
use evenmatch_telemetry::view::{self, Language};
use evenmatch_telemetry::{Fact, Health};
use evenmatch_terms::{Fault, Time};
use serde::Deserialize;

use super::presentation::Presentation;
use super::summary;
use crate::commands::config::ConfigArgs;
use crate::failure::{At, Failure, Outcome};
use crate::progress::progress;

const EXAMPLES: &str = "\
The config is read for its [alerts] table only.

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
        let config = self.config.load()?;
        let mut report = self.fold()?.report(&config.alerts);
        if let Some(name) = &self.queue {
            if report.queue(name).is_none() {
                let seen = report.queues.iter().map(|queue| queue.queue.as_str());
                let fault = Fault::new(format!("nothing happened in a queue `{name}`"));
                return Err(fault.suggest(name, seen).into());
            }
            report.keep_queue(name);
        }
        self.presentation.show(&report, summary::of_report, page)
    }

    fn fold(&self) -> Outcome<Health> {
        let source = Source::open(&self.events)?;
        let (mut lines, mut health) = (source.lines()?, Health::default());
        let bar = progress("reading events", None);
        while let Some(line) = lines.next_line()? {
            let fact = fact_in(line);
            let place =
                format_args!("{}: line {}: not an event", self.events.display(), lines.number());
            if let Some(fact) = fact.at(place)?.filter(|fact| self.covers(fact.at())) {
                health.record(&fact);
            }
            bar.inc(1);
        }
        Ok(health)
    }

    fn covers(&self, at: Time) -> bool {
        self.from.is_none_or(|from| from <= at) && self.to.is_none_or(|to| at < to)
    }
}

/// Passes over events that say nothing of health, so that a later release's export can be read.
fn fact_in(line: &str) -> serde_json::Result<Option<Fact>> {
    #[derive(Deserialize)]
    struct Header<'a> {
        #[serde(borrow)]
        r#type: Cow<'a, str>,
    }
    if line.trim().is_empty()
        || !observe::TYPES.contains(&&*serde_json::from_str::<Header>(line)?.r#type)
    {
        return Ok(None);
    }
    Ok(observe::fact_of(&serde_json::from_str(line)?))
}

fn page(report: &evenmatch_telemetry::Report, language: Language) -> String {
    let title = language.pick("Health report", "매칭 상태 보고서");
    view::document(title, &view::report_sections(report, language), language)
}
