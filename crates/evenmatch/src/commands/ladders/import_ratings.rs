//! `evenmatch import-ratings`: another system's ratings into the store.

use std::path::PathBuf;

use clap::Args;
use evenmatch_formats::{ReadError, Row, Table};
use evenmatch_ladder::Imported;
use evenmatch_store::ladders;
use evenmatch_terms::{Fault, START_RATING};
use foldhash::HashMap;
use serde_json::json;

use super::stored::{StoredLadder, finish_upkeep};
use crate::commands::config::{ConfigArgs, TableArgs, tell};
use crate::failure::{Failure, Outcome};
use crate::output;
use crate::progress::progress;

const EXAMPLES: &str = "\
Examples:
  evenmatch import-ratings elo.csv --ladder ranked
  evenmatch import-ratings mu.csv --ladder ranked --mean 25 --spread 6

The file has the columns player and rating, and optionally deviation and games. A player with too
few games goes through placement. Ours is a scale of about 1500 ± 300.";

const PLAYER: &[&str] = &["player", "playerid", "id", "name", "플레이어", "선수", "닉네임", "이름"];
const RATING: &[&str] = &["rating", "mmr", "elo", "mu", "skill", "레이팅", "점수"];
const DEVIATION: &[&str] = &["deviation", "rd", "sigma", "편차"];
const GAMES: &[&str] = &["games", "matches", "played", "판수", "경기수"];
const SPREAD: f64 = 300.0;
const PLAYERS_AT_ONCE: usize = 1000;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct ImportRatings {
    /// The ratings, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    ladder: StoredLadder,
    #[command(flatten)]
    config: ConfigArgs,
    /// The other system's average rating, which becomes 1500
    #[arg(long, value_name = "RATING", allow_negative_numbers = true)]
    mean: Option<f64>,
    /// The standard deviation of its players' ratings, which becomes 300
    #[arg(long, value_name = "RATING", requires = "mean")]
    spread: Option<f64>,
    /// Also replace the ratings of players who have one on the ladder
    #[arg(long)]
    replace: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    table: TableArgs,
}

struct RatingColumns {
    player: usize,
    rating: usize,
    deviation: Option<usize>,
    games: Option<usize>,
}

impl ImportRatings {
    pub(crate) fn run(self) -> Outcome {
        if self.spread.is_some_and(|spread| !(spread > 0.0 && spread.is_finite())) {
            return Err(Failure::call("--spread must be over 0"));
        }
        self.config.load()?;
        let ratings = self.read()?;
        let (store, name) = (self.ladder.database.open()?, &self.ladder.name);
        self.ladder.set_up(&store, &self.config)?;
        let ladder = name.clone();
        let was_empty = store.read(move |db| ladders::census(db, &ladder)).wait()?.players == 0;
        let (bar, mut imported) = (progress("importing", Some(ratings.len() as u64)), 0);
        for part in ratings.chunks(PLAYERS_AT_ONCE) {
            bar.inc(part.len() as u64);
            let (ladder, part, replace) = (name.clone(), part.to_vec(), self.replace);
            imported += store
                .write(move |tx| ladders::import_ratings(tx, &ladder, &part, replace))
                .wait()?;
        }
        drop(bar);
        if was_empty {
            ladders::rank_afresh(&store, name)?;
        }
        finish_upkeep(&store, "ranking")?;
        let kept = ratings.len() as u64 - imported;
        if self.json {
            return output::print_json(
                &json!({ "ladder": name, "imported": imported, "kept": kept }),
            );
        }
        output::print(format_args!(
            "Imported {imported} ratings into `{name}`; {kept} players kept their own."
        ))
    }

    fn read(&self) -> Outcome<Vec<Imported>> {
        let is_known =
            |key: &str| [PLAYER, RATING, DEVIATION, GAMES].iter().any(|names| names.contains(&key));
        let mut table =
            Table::open(&self.table.source(&self.file)?, &self.table.options(), is_known)?;
        let columns = RatingColumns::of(&table)?;
        let (mut ratings, mut lines) = (Vec::new(), HashMap::default());
        while let Some(row) = table.next_row()? {
            let rating = self.rating(row, &columns)?;
            if let Some(first) = lines.insert(rating.player.clone(), row.line()) {
                return Err(row
                    .error(columns.player, format!("`{}` is on line {first} too", rating.player))
                    .into());
            }
            ratings.push(rating);
        }
        if ratings.is_empty() {
            return Err(table.error("there are no players below the header").into());
        }
        if self.mean.is_none() && ratings.iter().all(|own| own.rating.abs() < 100.0) {
            let fault = Fault::new("no rating reaches 100, and ours are about 1500 ± 300");
            return Err(table.fault(fault.help("give this scale with --mean and --spread")).into());
        }
        tell(table.notes());
        Ok(ratings)
    }

    fn rating(&self, row: Row<'_>, columns: &RatingColumns) -> Result<Imported, ReadError> {
        let empty = |column| row.error(column, "the cell is empty");
        let optional = |column: Option<usize>| column.map_or(Ok(None), |column| row.number(column));
        let player = row.parse(columns.player)?.ok_or_else(|| empty(columns.player))?;
        let theirs = row.number(columns.rating)?.ok_or_else(|| empty(columns.rating))?;
        let games = optional(columns.games)?;
        if let Some(column) =
            columns.games.filter(|_| games.is_some_and(|n| n < 0.0 || n.fract() != 0.0))
        {
            return Err(row.error(column, "a count of games is a whole number, from 0"));
        }
        let stretch = self.spread.map_or(1.0, |spread| SPREAD / spread);
        let rating = self.mean.map_or(theirs, |mean| START_RATING + (theirs - mean) * stretch);
        let deviation = optional(columns.deviation)?.map(|deviation| deviation * stretch);
        let imported = Imported::new(player, rating, deviation, games.map(|games| games as u32));
        imported.check().map(|()| imported).map_err(|fault| {
            let column = columns.deviation.filter(|_| fault.path == ["deviation"]);
            row.error(
                column.unwrap_or(columns.rating),
                format!("on our scale, it {}", fault.message),
            )
        })
    }
}

impl RatingColumns {
    fn of(table: &Table) -> Result<Self, ReadError> {
        let find = |names: &[&'static str]| table.column(names.iter().copied());
        let need = |names: &[&'static str]| {
            let fault = Fault::new(format!("there is no column `{}`", names[0]));
            find(names)?.ok_or_else(|| {
                table.fault(fault.help(format!("name it one of: {}", names.join(", "))))
            })
        };
        Ok(Self {
            player: need(PLAYER)?,
            rating: need(RATING)?,
            deviation: find(DEVIATION)?,
            games: find(GAMES)?,
        })
    }
}
