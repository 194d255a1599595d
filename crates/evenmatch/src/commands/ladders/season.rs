//! `evenmatch season`: previewing the end of a season, and ending it.

use clap::Args;
use evenmatch_ladder::{Census, View};
use evenmatch_store::ladders::{self, SeasonPreview};
use evenmatch_terms::Points;
use serde_json::json;

use super::stored::{StoredLadder, finish_upkeep, signature};
use crate::failure::Outcome;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  evenmatch season --ladder ranked            what ending the season now would do
  evenmatch season --ladder ranked --end 1    end season 1

Naming the season makes it safe to run twice: a rollover that was cut short is finished, and one that
is done is left alone. While a server holds a SQLite store, use its API instead:
  POST /v1/ladders/ranked/seasons/1/end";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Season {
    #[command(flatten)]
    ladder: StoredLadder,
    /// End this season, and open the next
    #[arg(long, value_name = "N")]
    end: Option<u32>,
    /// Why, for the record
    #[arg(long, value_name = "TEXT", requires = "end")]
    reason: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Season {
    pub(crate) fn run(self) -> Outcome {
        let name = self.ladder.name.clone();
        let Some(season) = self.end else {
            let preview = self.ladder.read(|db| ladders::preview_season(db, &name))?;
            return if self.json { output::print_json(&preview) } else { print_preview(&preview) };
        };
        let store = self.ladder.open()?;
        finish_upkeep(&store, "settling")?;
        let ended = ladders::end_season(&store, &name, season, &signature(self.reason))?;
        finish_upkeep(&store, "carrying players over")?;
        let archive = store.read(move |db| ladders::season(db, &name, Some(season))).wait()?;
        if self.json {
            return output::print_json(&json!({ "ended_now": ended, "archive": archive }));
        }
        let verb = if ended { "has ended" } else { "had ended already" };
        output::print(format_args!(
            "Season {season} {verb}, with {} players ranked.",
            archive.ranked()
        ))
    }
}

fn print_preview(preview: &SeasonPreview) -> Outcome {
    let Census { season, opened, players, mean_rating, .. } = preview.ending;
    output::print(format_args!("Season {season} opened at {opened}, and has {players} players."))?;
    if let Some((now, next)) = mean_rating.zip(preview.next_mean_rating) {
        output::print(format_args!(
            "Ending it takes their mean rating from {now:.0} to {next:.0}.\n"
        ))?;
    }
    if !preview.ending.tiers.is_empty() {
        output::print(format_args!("{}\n", tiers(&preview.ending, &preview.next_cuts)))?;
    }
    let rating = |view: &View| whole(view.estimate.as_ref().map(|estimate| estimate.rating));
    let mut best = output::table(&["player", ">rating", "rank", ">next rating", "next rank"]);
    for (now, next) in preview.before.iter().zip(&preview.after) {
        best.add_row([
            now.id.to_string(),
            rating(now),
            now.rank_label(),
            rating(next),
            next.rank_label(),
        ]);
    }
    output::print(best)?;
    output::note(format_args!("Nothing was changed. To end the season, add --end {season}."));
    Ok(())
}

fn tiers(census: &Census, next_cuts: &[Points]) -> comfy_table::Table {
    let mut table =
        output::table(&["tier", ">players", ">share", ">target", ">from", ">next from"]);
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    for (place, tier) in census.tiers.iter().enumerate().rev() {
        table.add_row([
            tier.name.to_string(),
            tier.players.to_string(),
            percent(tier.players as f64 / census.ranked().max(1) as f64),
            percent(tier.target),
            whole(tier.from),
            whole(place.checked_sub(1).and_then(|cut| next_cuts.get(cut)).copied()),
        ]);
    }
    table
}

pub(super) fn whole(rating: Option<Points>) -> String {
    rating.map(|rating| format!("{rating:.0}")).unwrap_or_default()
}
