//! Runs the matcher over a trace, on a virtual clock.

mod trace;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use evenmatch_engine::Rulebook;
use evenmatch_formats::Source;
use evenmatch_matcher::{Match, Replay, ReplayStep};
use evenmatch_terms::{MatchId, Name, TicketId, Time};
use serde::{Serialize, Serializer};

use crate::commands::config::ConfigArgs;
use crate::failure::Outcome;
use crate::output;
use crate::progress::progress;

const EXAMPLES: &str = r#"A trace has one ticket on each line, with `at` in seconds from the start:
  {"at":0.4,"id":"t1","queue":"duel","players":[{"id":"ana","rating":1520}]}

Examples:
  evenmatch replay --config evenmatch.toml tickets.jsonl > matches.jsonl
  zcat tickets.jsonl.gz | evenmatch replay - | jq .quality"#;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run the matcher over recorded tickets, and print each match as a line of JSON
    #[command(after_help = EXAMPLES)]
    Replay(ReplayArgs),
}

#[derive(Args)]
pub(crate) struct ReplayArgs {
    /// The tickets, as JSON Lines, or `-` for standard input
    trace: PathBuf,
    #[command(flatten)]
    config: ConfigArgs,
    /// Add to each match the wait that its tickets were told to expect
    #[arg(long)]
    estimates: bool,
    /// Accepted for symmetry: the output is always JSON Lines
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "match")]
struct MatchLine<'a> {
    id: MatchId,
    #[serde(serialize_with = "as_seconds")]
    at: Time,
    queue: &'a Name,
    #[serde(flatten)]
    formed: &'a Match,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    estimated_waits: BTreeMap<TicketId, f64>,
}

#[derive(Default)]
struct Totals {
    matches: u64,
    matched: u64,
    expired: u64,
    refused: u64,
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        let Self::Replay(args) = self;
        let rulebook = Rulebook::new(args.config.load()?, 0)?;
        let mut replays = trace::read(&Source::open(&args.trace)?, &rulebook)?;
        if args.estimates {
            replays = replays.into_iter().map(|(name, r)| (name, r.with_estimates())).collect();
        }
        let tickets: usize = replays.iter().map(|(_, replay)| replay.arrivals_left()).sum();
        if tickets == 0 {
            output::note("the trace holds no tickets");
        }
        let bar = progress("Replaying", Some(tickets as u64));
        let (mut out, mut totals) = (output::stdout(), Totals::default());
        let mut told: BTreeMap<Name, BTreeMap<TicketId, f64>> = BTreeMap::new();
        while let Some((queue, step)) = earliest_step(&mut replays) {
            let told = told.entry(queue.clone()).or_default();
            told.extend(step.estimates);
            for (ticket, fault) in &step.refused {
                let when = step.at.secs_f64();
                bar.suspend(|| output::note(format!("refused `{ticket}` at {when}s: {fault}")));
            }
            for formed in &step.tick.matches {
                totals.matches += 1;
                totals.matched += formed.tickets().count() as u64;
                let id = MatchId::numbered("m", totals.matches);
                let estimated_waits =
                    formed.tickets().filter_map(|ticket| told.remove_entry(ticket)).collect();
                let line = MatchLine { id, at: step.at, queue, formed, estimated_waits };
                serde_json::to_writer(&mut out, &line).map_err(std::io::Error::from)?;
                out.write_all(b"\n")?;
            }
            totals.expired += step.tick.expired.len() as u64;
            totals.refused += step.refused.len() as u64;
            bar.set_position(totals.matched + totals.expired + totals.refused);
        }
        out.flush()?;
        drop(bar);
        let Totals { matches, matched, expired, refused } = totals;
        output::note(format!(
            "matches: {matches}; tickets: {matched} matched, {expired} expired, {refused} refused"
        ));
        Ok(())
    }
}

/// Ticks the queue whose turn is next, so that matches come out in order of time.
fn earliest_step(replays: &mut [(Name, Replay)]) -> Option<(&Name, ReplayStep)> {
    let running = replays.iter_mut().filter(|(_, replay)| replay.next_tick().is_some());
    let (queue, replay) = running.min_by_key(|(_, replay)| replay.next_tick())?;
    Some((queue, replay.next()?))
}

/// A whole second is written without a fraction.
fn as_seconds<S: Serializer>(at: &Time, out: S) -> Result<S::Ok, S::Error> {
    match at.millis() % 1000 {
        0 => out.serialize_i64(at.millis() / 1000),
        _ => out.serialize_f64(at.secs_f64()),
    }
}
