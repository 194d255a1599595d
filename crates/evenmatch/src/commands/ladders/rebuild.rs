//! `evenmatch rebuild`: voiding results, and rating the journal again.

use clap::Args;
use evenmatch_ladder::Rank;
use evenmatch_rating::ModelKind;
use evenmatch_store::Store;
use evenmatch_store::ladders::{self, RebuildPreview, RebuildProposal, Recount, ResultRef};
use evenmatch_terms::{MatchId, PlayerId};
use serde_json::json;

use super::season::whole;
use super::stored::{StoredLadder, finish_upkeep, signature};
use crate::failure::Outcome;
use crate::output;
use crate::progress::progress;

const EXAMPLES: &str = "\
Examples:
  evenmatch rebuild --ladder ranked --void-player cheater --preview
  evenmatch rebuild --ladder ranked --void m17 --void m18 --reason 'server crash'
  evenmatch rebuild --ladder ranked --model glicko2 --preview

A void refunds the match's own players, and moves nobody else. With no void, or with --recount, the
results are rated again in the order of their times, as if the void ones had not been played.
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
    /// Void every result of this cheater. Repeat for more
    #[arg(long, value_name = "PLAYER")]
    void_player: Vec<PlayerId>,
    /// If a queue's match and an imported one share an id: whether --void means the queue's
    #[arg(long, value_name = "BOOL", requires = "void")]
    queued: Option<bool>,
    /// After voiding, rate the results again too, which moves players who were not in them
    #[arg(long)]
    recount: bool,
    /// Also rate again the results that an earlier release rated, by this release's rules
    #[arg(long)]
    full: bool,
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
        let mut proposal = RebuildProposal::default();
        proposal.model = self.model;
        proposal.void =
            self.void.iter().map(|id| ResultRef::new(id.clone(), self.queued)).collect();
        proposal.void_players.clone_from(&self.void_player);
        let voids = !self.void.is_empty() || !self.void_player.is_empty();
        proposal.full = self.full;
        proposal.refund = voids && !self.recount && !self.full && self.model.is_none();
        if !self.preview {
            finish_upkeep(&store, "settling")?;
        }
        let bar = progress("previewing", Some(0));
        let changes = ladders::preview(&store, &self.ladder.name, &proposal, |done, of| {
            bar.set_length(of);
            bar.set_position(done);
        })?;
        drop(bar);
        let refunds = proposal.refund;
        if !self.preview {
            self.apply(&store, proposal)?;
        }
        if self.json {
            return output::print_json(
                &json!({ "rebuilt": !self.preview && !refunds, "changes": changes }),
            );
        }
        self.print(&changes, refunds)
    }

    fn apply(&self, store: &Store, proposal: RebuildProposal) -> Outcome {
        let (name, signature) = (self.ladder.name.clone(), signature(self.reason.clone()));
        let write = store.write(move |tx| {
            for id in &proposal.void_players {
                ladders::void_player(tx, &name, id, None, &signature)?;
            }
            for which in &proposal.void {
                ladders::void(tx, &name, which, &[], &signature)?;
            }
            if proposal.refund {
                return Ok(());
            }
            ladders::rebuild(tx, &name, Recount::new(proposal.full, proposal.model), &signature)
        });
        write.wait()?;
        finish_upkeep(store, "rebuilding")
    }

    fn print(&self, changes: &RebuildPreview, refunds: bool) -> Outcome {
        let RebuildPreview { players, changed, changed_tier, mean_shift, .. } = changes;
        let verb = match (refunds, self.preview) {
            (true, true) => "The refunds would change",
            (true, false) => "The refunds changed",
            (false, true) => "A rebuild would change",
            (false, false) => "The rebuild changed",
        };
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
