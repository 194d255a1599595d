//! `evenmatch leaderboard`: a stored ladder's standings.

use clap::Args;
use evenmatch_store::ladders::{self, Listing, Window};
use serde_json::json;

use super::StoredLadder;
use super::show::ShowArgs;
use crate::failure::Outcome;

const EXAMPLES: &str = "\
Examples:
  evenmatch leaderboard --ladder ranked --top 20
  evenmatch leaderboard --ladder ranked --season 1 --order points --csv > season1.csv";

const PLAYERS_AT_ONCE: usize = 10_000;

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
        let store = self.ladder.open()?;
        let mut listing = Listing::top(self.show.most().min(PLAYERS_AT_ONCE));
        (listing.order, listing.role, listing.season) =
            (self.show.order(), self.show.role.clone(), self.season);
        let mut players = Vec::new();
        loop {
            let (name, asked) = (self.ladder.name.clone(), listing.clone());
            let mut page = store.read(move |db| ladders::leaderboard(db, &name, &asked)).wait()?;
            players.append(&mut page.players);
            match page.next.filter(|_| players.len() < self.show.most()) {
                Some(next) => listing.window = Window::After(next.parse()?),
                None => {
                    return self
                        .show
                        .print(&players, json!({ "season": page.season, "order": page.order }));
                }
            }
        }
    }
}
