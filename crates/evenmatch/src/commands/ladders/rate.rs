//! `evenmatch rate`: a leaderboard from a history, with nothing stored.

use std::fs::File;
use std::path::{Path, PathBuf};

use clap::Args;
use evenmatch_formats::{CsvWriter, History, look_alikes};
use evenmatch_ladder::{LadderConfig, Order, Rater};
use evenmatch_rating::{Flag, ModelKind};
use evenmatch_terms::{Fault, Name, PlayedMatch};
use serde_json::json;

use super::show::ShowArgs;
use crate::commands::config::{HistoryArgs, load_config, tell};
use crate::failure::{At, Failure, Outcome};
use crate::output;
use crate::progress::progress;

const EXAMPLES: &str = "\
Examples:
  evenmatch rate history.csv --top 20
  evenmatch rate history.csv.gz --model glicko2 --json
  evenmatch rate history.csv --fit-on 0.5 --predictions p.csv
  evenmatch rate history.csv --config evenmatch.toml --ladder ranked --order points

A history has a row for each player of each match: match,team,player,rank, and optionally time,
score, role, character, party, home and any stat_*. One row a match, as in winner,loser, is read
too, and so is PGN.

The placed are listed first, by rating. The # column is the position by visible rank.";

/// Drawing progress reads the clock, which costs as much as rating a match.
const MATCHES_A_TICK: u64 = 4096;
const FLAGS_NOTED: usize = 5;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Rate {
    /// The history, or - for standard input
    history: PathBuf,
    /// elo, glicko2, factor-graph, plackett-luce, bradley-terry or even [default: even]
    #[arg(long)]
    model: Option<ModelKind>,
    /// First fit the model's parameters to this share of the matches, from the start
    #[arg(long, value_name = "SHARE", value_parser = share)]
    fit_on: Option<f64>,
    /// Write each match's chances, from the matches before it, as CSV: match,team_a,team_b,p
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    /// Take the model, tiers and seasons from a ladder of this config
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Which ladder, if the config has several
    #[arg(long, value_name = "NAME", requires = "config")]
    ladder: Option<Name>,
    #[command(flatten)]
    show: ShowArgs,
    #[command(flatten)]
    reading: HistoryArgs,
}

/// One pass over a history.
struct Pass<'a> {
    rater: Rater,
    predictions: Option<(CsvWriter<File>, &'a Path)>,
}

impl Rate {
    pub(crate) fn run(self) -> Outcome {
        let config = self.settings()?;
        self.keep_the_history_safe()?;
        let mut history = self.reading.open(&self.history)?;
        let mut rater = match self.fit_on {
            Some(share) => self.fit_and_rate(&mut history, &config, share)?,
            None => self.stream(&mut history, &config)?,
        };
        tell(history.notes());
        let chosen = Some(config.leaderboard).filter(|order| *order != Order::Rank);
        let players = match (self.show.order().or(chosen), self.show.role.as_deref()) {
            (None, None) => rater.players(),
            (order, role) => rater.leaderboard(order.unwrap_or_default(), role),
        };
        tell(look_alikes(players.iter().map(|player| player.id.as_str())));
        if let Some(role) = self.show.role.as_ref().filter(|_| players.is_empty()) {
            return Err(Failure::input(format!("nobody has a rating as `{role}`")));
        }
        let (matches, unrated, model) = (rater.matches(), rater.unrated(), config.model);
        if unrated > 0 {
            output::note(format_args!(
                "note: {unrated} of {matches} matches have a shape that does not count"
            ));
        }
        for (player, flag) in rater.flags().iter().take(FLAGS_NOTED) {
            output::note(format_args!(
                "note: `{player}` is flagged for {}: {}",
                flag.kind, flag.evidence
            ));
        }
        if rater.flags().len() > FLAGS_NOTED {
            output::note(format_args!("note: --json lists all {} flags", rater.flags().len()));
        }
        let flag = |(player, flag): &(_, Flag)| json!({ "player": player, "kind": flag.kind, "evidence": flag.evidence });
        let flags: Vec<_> = rater.flags().iter().map(flag).collect();
        let about =
            json!({ "model": model, "matches": matches, "unrated": unrated, "flags": flags });
        self.show.print(&players, about)
    }

    fn settings(&self) -> Outcome<LadderConfig> {
        let mut settings = match &self.config {
            Some(path) => self.choose_ladder(&load_config(path)?).at(path.display())?,
            None => LadderConfig::default(),
        };
        settings.model = self.model.unwrap_or(settings.model);
        Ok(settings)
    }

    fn choose_ladder(&self, config: &evenmatch_config::Config) -> Result<LadderConfig, Fault> {
        let names = || config.ladders.keys().map(Name::as_str);
        match &self.ladder {
            Some(name) => config.ladders.get(name).cloned().ok_or_else(|| {
                Fault::new(format!("there is no ladder `{name}`")).suggest(name, names())
            }),
            None if config.ladders.len() > 1 => {
                Err(Fault::new("there are several ladders: choose one with --ladder")
                    .suggest("", names()))
            }
            None => Ok(config.ladders.values().next().cloned().unwrap_or_default()),
        }
    }

    fn keep_the_history_safe(&self) -> Outcome {
        let written = self.predictions.as_ref().and_then(|path| path.canonicalize().ok());
        if written.is_some() && written == self.history.canonicalize().ok() {
            return Err(Failure::call("--predictions names the history itself"));
        }
        Ok(())
    }

    fn stream(&self, history: &mut History, config: &LadderConfig) -> Outcome<Rater> {
        if self.predictions.is_some() {
            // Read through once, so that a bad history leaves no half-written file.
            history.fold(|| Outcome::Ok(()), |(), _| Ok(()))?;
        }
        let bar = progress("rating matches", None);
        let step = |pass: &mut Pass, played: &PlayedMatch| {
            if pass.rater.matches().is_multiple_of(MATCHES_A_TICK) {
                bar.set_position(pass.rater.matches());
            }
            pass.play(played)
        };
        history.fold(|| self.begin(config), step)?.finish()
    }

    fn fit_and_rate(
        &self,
        history: &mut History,
        config: &LadderConfig,
        share: f64,
    ) -> Outcome<Rater> {
        let (matches, bar) = (history.load()?, progress("fitting", Some(1000)));
        let fitted = Rater::fit(config, &matches, share, &mut |done| {
            bar.set_position((done * 1000.0) as u64)
        })?;
        let mut pass = self.begin(&fitted)?;
        matches.iter().try_for_each(|played| pass.play(played))?;
        pass.finish()
    }

    fn begin(&self, config: &LadderConfig) -> Outcome<Pass<'_>> {
        let mut pass = Pass { rater: Rater::new(config), predictions: None };
        if let Some(path) = &self.predictions {
            let mut csv = CsvWriter::new(File::create(path).at(path.display())?);
            csv.row(["match", "team_a", "team_b", "p"]).at(path.display())?;
            pass.predictions = Some((csv, path));
        }
        Ok(pass)
    }
}

impl Pass<'_> {
    fn play(&mut self, played: &PlayedMatch) -> Outcome {
        if let Some((csv, path)) = &mut self.predictions {
            let name = |team: usize| played.result.teams[team].name.as_deref().unwrap_or_default();
            let mut written = Ok(());
            self.rater.predict(played, |a, b, chance| {
                if written.is_ok() {
                    written = csv.row([&*played.id, name(a), name(b), &chance.to_string()]);
                }
            });
            written.at(path.display())?;
        }
        self.rater.play(played);
        Ok(())
    }

    fn finish(self) -> Outcome<Rater> {
        if let Some((csv, path)) = self.predictions {
            csv.finish().at(path.display())?;
        }
        Ok(self.rater)
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| *share > 0.0 && *share <= 1.0);
    share.ok_or("a share is over 0 and at most 1, such as 0.5")
}
