//! `evenmatch import`: a history into the store.

use std::path::PathBuf;

use clap::Args;
use evenmatch_formats::{History, look_alikes};
use evenmatch_store::ladders::{self, ImportTally};
use evenmatch_store::{Error, Location, Store};
use evenmatch_terms::{MatchId, PlayedMatch, PlayerId, Time};
use foldhash::HashSet;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::stored::{StoredLadder, finish_upkeep};
use crate::commands::config::{ConfigArgs, HistoryArgs, tell};
use crate::failure::{At, Failure, Outcome};
use crate::output;
use crate::progress::progress;

const EXAMPLES: &str = "\
Examples:
  evenmatch import history.csv --ladder ranked
  evenmatch import 2025.csv --ladder ranked --prefix 2025- --config evenmatch.toml

Matches are known by their ids, so importing a file again, or a longer version of it, adds only
what is new. An import that was cut short is finished by running it again.";

/// The seats in one write to PostgreSQL, where the servers that share the store wait for each.
const SEATS_WHEN_SHARED: usize = 1000;
/// The seats in one write to SQLite. The more there are, the less often each standing is written.
const SEATS_WHEN_ALONE: usize = 16_000;
/// As long as the id that a match without one is given.
const LIKE_A_MADE_ID: &str = "0123456789abcdef";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Import {
    /// The history, or - for standard input
    history: PathBuf,
    #[command(flatten)]
    ladder: StoredLadder,
    #[command(flatten)]
    config: ConfigArgs,
    /// Put this before each match's id, for files that reuse ids
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    prefix: String,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: HistoryArgs,
}

/// Gathers matches into parts of one write each.
#[derive(Default)]
struct PendingWrite {
    matches: Vec<PlayedMatch>,
    seats: usize,
    /// For a file without ids: a digest of the matches so far that share this time.
    chain: (Option<Time>, [u8; 32]),
}

impl Import {
    pub(crate) fn run(self) -> Outcome {
        // Everything is read and checked before anything is written.
        self.config.load()?;
        let mut history = self.reading.open(&self.history)?;
        let (total, players) = self.survey(&mut history)?;
        tell(history.notes());
        tell(look_alikes(players.iter().map(|id| id.as_str())));
        let store = self.ladder.database.open()?;
        let known = self.count_known(&store, &mut history, total)?;
        self.ladder.set_up(&store, &self.config)?;
        let mut tally = ImportTally::default();
        if known == total {
            tally.repeated = known;
        } else {
            tally = self.write(&store, &mut history, total)?;
        }
        let name = self.ladder.name.clone();
        store.write(move |tx| ladders::end_import(tx, &name)).wait()?;
        finish_upkeep(&store, "settling")?;
        self.summarise(&store, tally)
    }

    /// How many matches there are, and who plays in them. An id that is too long fails here.
    fn survey(&self, history: &mut History) -> Outcome<(u64, HashSet<PlayerId>)> {
        let has_ids = history.has_ids();
        history.fold(
            || Outcome::Ok((0, HashSet::default())),
            |(total, players), played| {
                *total += 1;
                players.extend(played.result.players().map(|player| player.id.clone()));
                self.prefixed(if has_ids { &played.id } else { LIKE_A_MADE_ID }).map(drop)
            },
        )
    }

    fn prefixed(&self, id: &str) -> Outcome<MatchId> {
        MatchId::new(&[&self.prefix, id].concat()).at("--prefix")
    }

    /// How many of the matches the ladder has already. One that it has with another result fails.
    fn count_known(&self, store: &Store, history: &mut History, total: u64) -> Outcome<u64> {
        if !store.read(ladders::names).wait()?.contains(&self.ladder.name) {
            return Ok(0);
        }
        let (bar, mut known) = (progress("checking", Some(total)), 0);
        self.in_parts(history, SEATS_WHEN_ALONE, |part| {
            bar.inc(part.len() as u64);
            let name = self.ladder.name.clone();
            known += match store.read(move |db| ladders::count_known(db, &name, &part)).wait() {
                Err(Error::Conflict(cause)) => return Err(Failure::input(format!(
                    "{}: {cause}, so nothing was imported (if this file's ids are its own, pass --prefix)",
                    self.history.display()
                ))),
                counted => counted?,
            };
            Ok(())
        })?;
        Ok(known)
    }

    fn write(&self, store: &Store, history: &mut History, total: u64) -> Outcome<ImportTally> {
        let (bar, mut tally) = (progress("importing", Some(total)), ImportTally::default());
        let most = match store.location() {
            Location::Sqlite(_) => SEATS_WHEN_ALONE,
            Location::Postgres(_) => SEATS_WHEN_SHARED,
        };
        self.in_parts(history, most, |part| {
            bar.inc(part.len() as u64);
            let name = self.ladder.name.clone();
            tally += store.write(move |tx| ladders::import_matches(tx, &name, &part)).wait()?;
            Ok(ladders::finish_upkeep(store, || ())?)
        })?;
        Ok(tally)
    }

    /// The history has been read through once, so its fold does not start over.
    fn in_parts(
        &self,
        history: &mut History,
        most_seats: usize,
        mut take: impl FnMut(Vec<PlayedMatch>) -> Outcome,
    ) -> Outcome {
        let has_ids = history.has_ids();
        let last = history.fold(
            || Ok(PendingWrite::default()),
            |parts, played| {
                let id = if has_ids { played.id.to_string() } else { parts.make_id(played)? };
                let id = self.prefixed(&id)?;
                parts.matches.push(PlayedMatch::new(id, played.time, played.result.clone()));
                parts.seats += played.result.players().count();
                if parts.seats < most_seats {
                    return Ok(());
                }
                parts.seats = 0;
                take(std::mem::take(&mut parts.matches))
            },
        )?;
        take(last.matches)
    }

    fn summarise(&self, store: &Store, tally: ImportTally) -> Outcome {
        let (ladder, name) = (&self.ladder.name, self.ladder.name.clone());
        let read = store
            .read(move |db| Ok((ladders::census(db, &name)?, ladders::summary(db, &name)?.model)));
        let (census, model) = read.wait()?;
        let (players, ranked) = (census.players, census.ranked());
        let ImportTally { imported, unrated, repeated, .. } = tally;
        if self.json {
            return output::print_json(&json!({
                "ladder": ladder, "model": model, "imported": imported, "unrated": unrated,
                "repeated": repeated, "players": players, "ranked": ranked,
            }));
        }
        let unrated = if unrated > 0 {
            format!(", {unrated} of them unrated for their shape")
        } else {
            String::new()
        };
        output::print(format_args!(
            "Imported {imported} matches{unrated}; {repeated} were there already.\n\
             `{ladder}` has {players} players, rated by {model}; {ranked} have a rank."
        ))
    }
}

impl PendingWrite {
    /// An id from what the match holds and what came before it at the same time, so that it is the
    /// same in a longer version of the file, and two like matches in a row still differ.
    fn make_id(&mut self, played: &PlayedMatch) -> Outcome<String> {
        let before = if self.chain.0 == played.time { self.chain.1 } else { [0; 32] };
        let own = serde_json::to_vec(&(played.time, &played.result))?;
        self.chain =
            (played.time, Sha256::new().chain_update(before).chain_update(own).finalize().into());
        Ok(self.chain.1[..8].iter().map(|byte| format!("{byte:02x}")).collect())
    }
}
