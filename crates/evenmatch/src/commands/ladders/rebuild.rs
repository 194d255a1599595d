//! `evenmatch rebuild`: amending the past, and folding the journal again.

use clap::Args;
use evenmatch_ladder::Rank;
use evenmatch_rating::ModelKind;
use evenmatch_store::Store;
use evenmatch_store::ladders::{self, Preview, Proposal, ResultRef};
use evenmatch_terms::{MatchId, PlayerId};
use serde_json::json;

use super::season::whole;
use super::{StoredLadder, finish_upkeep, signature};
use crate::failure::Outcome;
use crate::output;
use crate::progress::progress;

const EXAMPLES: &str = "\
Examples:
  evenmatch rebuild --ladder ranked --void-player cheater --preview
  evenmatch rebuild --ladder ranked --void m17 --void m18 --reason 'server crash'
  evenmatch rebuild --ladder ranked --model glicko2 --preview

Penalties, decay, seasons and adjustments are kept, and no promotion is announced again. While a
server holds a SQLite store, use its API instead: POST /v1/ladders/ranked/rebuild";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Rebuild {
    #[command(flatten)]
    ladder: StoredLadder,
    /// Rate every result by this model and the ladder's present parameters
    #[arg(long)]
    model: Option<ModelKind>,
    /// Void this match's result. Repeat for more
    #[arg(long, value_name = "MATCH")]
    void: Vec<MatchId>,
    /// Void every result of this player. Repeat for more
    #[arg(long, value_name = "PLAYER")]
    void_player: Vec<PlayerId>,
    /// If a queue's match and an imported one share an id: whether --void means the queue's
    #[arg(long, value_name = "BOOL", requires = "void")]
    queued: Option<bool>,
    /// Show what would change, and change nothing
    #[arg(long)]
    preview: bool,
    /// Why, for the record
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Rebuild {
    pub(crate) fn run(self) -> Outcome {
        let store = self.ladder.open()?;
        let mut proposal = Proposal::default();
        proposal.model = self.model;
        proposal.void =
            self.void.iter().map(|id| ResultRef::new(id.clone(), self.queued)).collect();
        proposal.void_players.clone_from(&self.void_player);
        if !self.preview {
            finish_upkeep(&store, "settling")?;
        }
        let bar = progress("previewing", Some(0));
        let changes = ladders::preview(&store, &self.ladder.name, &proposal, |done, of| {
            bar.set_length(of);
            bar.set_position(done);
        })?;
        drop(bar);
        if !self.preview {
            self.apply(&store, proposal)?;
        }
        if self.json {
            return output::print_json(&json!({ "rebuilt": !self.preview, "changes": changes }));
        }
        self.print(&changes)
    }

    fn apply(&self, store: &Store, proposal: Proposal) -> Outcome {
        let (name, signature) = (self.ladder.name.clone(), signature(self.reason.clone()));
        let write = store.write(move |tx| {
            for which in &proposal.void {
                ladders::void(tx, &name, which, false, &signature)?;
            }
            for id in &proposal.void_players {
                ladders::void_player(tx, &name, id, None, false, &signature)?;
            }
            ladders::rebuild(tx, &name, proposal.model, &signature)
        });
        write.wait()?;
        finish_upkeep(store, "rebuilding")
    }

    fn print(&self, changes: &Preview) -> Outcome {
        let Preview { players, changed, changed_tier, mean_shift, .. } = changes;
        let verb = if self.preview { "A rebuild would change" } else { "The rebuild changed" };
        output::print(format_args!(
            "{verb} {changed} of {players} players, and the tier of {changed_tier}. \
             The mean move is {mean_shift:.1} rating points."
        ))?;
        if changes.movers.is_empty() {
            return Ok(());
        }
        let rank = |rank: &Option<Rank>| rank.as_ref().map(Rank::to_string).unwrap_or_default();
        let mut table = output::table(&["player", ">rating", "rank", ">new rating", "new rank"]);
        for mover in &changes.movers {
            let (old, new) = (whole(mover.rating), whole(mover.new_rating));
            table.add_row([
                mover.id.to_string(),
                old,
                rank(&mover.rank),
                new,
                rank(&mover.new_rank),
            ]);
        }
        output::print(format_args!("\n{table}"))
    }
}
