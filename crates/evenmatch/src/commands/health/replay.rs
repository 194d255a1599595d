//! `evenmatch replay`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use evenmatch_config::Config;
use evenmatch_engine::{TraceLine, observe};
use evenmatch_formats::Source;
use evenmatch_matcher::Match;
use evenmatch_sim::{ReplayComparison, ReplayOptions, ReplayReport, Replayed, Totals};
use evenmatch_terms::{Fault, MatchId, Name, Span, TicketId};
use serde::{Serialize, Serializer};

use super::presentation::Presentation;
use super::{summary, trace};
use crate::commands::config::{ConfigArgs, load_config, note_warnings};
use crate::failure::Outcome;
use crate::output;
use crate::progress::progress;

/// Further refusals are only counted.
const REFUSALS_SHOWN: u64 = 20;

const EXAMPLES: &str = r#"A trace has one ticket on each line, with `at` in seconds from the start:
  {"at":0.4,"id":"t1","queue":"duel","players":[{"id":"ana","rating":1520}]}
A server's export of tickets or of events is a trace too.

Examples:
  evenmatch replay --config evenmatch.toml tickets.jsonl > matches.jsonl
  zcat tickets.jsonl.gz | evenmatch replay - | jq .quality
  evenmatch replay --config next.toml tickets.jsonl --report --html health.html
  evenmatch replay --config live.toml --compare next.toml tickets.jsonl --region oceania"#;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Replay {
    /// The tickets or events, as JSON Lines, or `-` for standard input
    trace: PathBuf,
    #[command(flatten)]
    config: ConfigArgs,
    /// Only the tickets of this queue
    #[arg(long)]
    queue: Option<Name>,
    /// Add to each match the wait that its tickets were told to expect
    #[arg(long, conflicts_with_all = ["report", "compare", "region", "html"])]
    estimates: bool,
    /// Let a party that is refused queue again in the largest groups that are admitted
    #[arg(long)]
    split_parties: bool,
    /// Print the health report in place of the matches, as --compare, --region and --html also do
    #[arg(long)]
    report: bool,
    /// Replay the tickets under this second config too, and show what changes
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Report only on the players whose nearest region is this one
    #[arg(long)]
    region: Option<Name>,
    #[command(flatten)]
    presentation: Presentation,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "match")]
struct MatchLine<'a> {
    id: MatchId,
    #[serde(serialize_with = "as_seconds")]
    at: Span,
    queue: &'a Name,
    #[serde(flatten)]
    line_up: &'a Match,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    estimated_waits: BTreeMap<TicketId, f64>,
}

impl Replay {
    pub(super) fn run(self) -> Outcome {
        let config = self.config.load()?;
        let other = self.compare.as_deref().map(load_config).transpose()?;
        let trace = trace::read(&Source::open(&self.trace)?, &config, self.queue.as_ref())?;
        other.iter().chain([&config]).for_each(note_warnings);
        if trace.is_empty() {
            output::note("the trace holds no tickets");
        }
        self.check_region(&trace)?;
        if !self.wants_report() {
            return self.print_matches(&config, trace);
        }
        self.presentation.prepare()?;
        let Some(other) = other else {
            let report = self.report(&config, trace)?;
            return self.presentation.show(&report, summary::of_replay, ReplayReport::to_html);
        };
        let comparison = ReplayComparison::new(
            self.report(&config, trace.clone())?,
            self.report(&other, trace)?,
        );
        let names = [config.name(), other.name()];
        let summary = |comparison: &_| summary::of_replays(comparison, names);
        self.presentation.show(&comparison, summary, |data, lang| data.to_html(names, lang))
    }

    fn wants_report(&self) -> bool {
        self.report
            || self.compare.is_some()
            || self.region.is_some()
            || self.presentation.html.is_some()
    }

    fn check_region(&self, trace: &[TraceLine]) -> Result<(), Fault> {
        let Some(region) = &self.region else { return Ok(()) };
        let homes = trace.iter().filter_map(|line| observe::home_region(&line.players));
        let homes: BTreeSet<&str> = homes.map(Name::as_str).collect();
        if homes.contains(region.as_str()) {
            return Ok(());
        }
        Err(Fault::at("--region", format!("no player is nearest to `{region}`"))
            .suggest(region, homes))
    }

    fn report(&self, config: &Config, trace: Vec<TraceLine>) -> Outcome<ReplayReport> {
        Ok(self.play(config, trace, |_, _| Ok(()))?.report())
    }

    fn print_matches(&self, config: &Config, trace: Vec<TraceLine>) -> Outcome {
        let (mut out, mut refusals) = (output::stdout(), Vec::new());
        let replay = self.play(config, trace, |replayed, totals| {
            match replayed {
                Replayed::Match { at, queue, line_up, estimates } => {
                    let (id, queue) = (MatchId::numbered("m", totals.matches), &queue);
                    let line =
                        MatchLine { id, at, queue, line_up: &line_up, estimated_waits: estimates };
                    serde_json::to_writer(&mut out, &line).map_err(std::io::Error::from)?;
                    out.write_all(b"\n")?;
                }
                Replayed::Refusal { at, ticket, cause }
                    if (refusals.len() as u64) < REFUSALS_SHOWN =>
                {
                    refusals.push(format!("refused `{ticket}` at {}s: {cause}", at.secs_f64()));
                }
                Replayed::Refusal { .. } => {}
            }
            Ok(())
        })?;
        out.flush()?;
        refusals.into_iter().for_each(output::note);
        let totals = replay.totals();
        if totals.refused > REFUSALS_SHOWN {
            let more = totals.refused - REFUSALS_SHOWN;
            output::note(format!("refused {more} more; --report counts them by cause"));
        }
        output::note(summary::of_totals(&totals));
        Ok(())
    }

    fn play(
        &self,
        config: &Config,
        trace: Vec<TraceLine>,
        mut take: impl FnMut(Replayed, &Totals) -> Outcome,
    ) -> Outcome<evenmatch_sim::Replay> {
        let options = ReplayOptions {
            estimates: self.estimates,
            report: self.wants_report(),
            region: self.region.clone(),
            split_parties: self.split_parties,
        };
        let bar = progress("Replaying", Some(trace.len() as u64));
        let mut replay = evenmatch_sim::Replay::new(config, trace, options)?;
        while let Some(replayed) = replay.next() {
            let totals = replay.totals();
            take(replayed, &totals)?;
            bar.set_position(totals.matched + totals.expired + totals.cancelled + totals.refused);
        }
        Ok(replay)
    }
}

/// A whole second is written without a fraction.
fn as_seconds<S: Serializer>(at: &Span, out: S) -> Result<S::Ok, S::Error> {
    match at.millis() % 1000 {
        0 => out.serialize_i64(at.millis() / 1000),
        _ => out.serialize_f64(at.secs_f64()),
    }
}
