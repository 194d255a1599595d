//! `evenmatch leaderboard`: a stored ladder's standings.

use clap::Args;
use evenmatch_store::ladders::{self, LeaderboardSelection};
use serde_json::json;

use super::show::ShowArgs;
use super::stored::StoredLadder;
use crate::failure::Outcome;

const EXAMPLES: &str = "\
Examples:
  evenmatch leaderboard --ladder ranked --top 20
  evenmatch leaderboard --ladder ranked --season 1 --order points --csv > season1.csv";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Leaderboard {
    #[command(flatten)]
    ladder: StoredLadder,
    /// The final standings of an earlier season
    #[arg(long, value_name = "N")]
    season: Option<u32>,
    #[command(flatten)]
    show: ShowArgs,
}

impl Leaderboard {
    pub(crate) fn run(self) -> Outcome {
        let mut listing = LeaderboardSelection::top(self.show.most());
        (listing.order, listing.role, listing.season) =
            (self.show.order(), self.show.role.clone(), self.season);
        let page = self.ladder.read(|db| ladders::leaderboard(db, &self.ladder.name, &listing))?;
        self.show.print(&page.players, json!({ "season": page.season, "order": page.order }))
    }
}
