//! `evenmatch fit`

use clap::Args;
use evenmatch_rating::{ModelKind, fit};

use super::input::{ModelInput, with_progress};
use crate::failure::{Failure, Outcome};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  evenmatch fit history.csv > fitted.toml
  evenmatch fit history.csv --model glicko2 --ladder duel
  evenmatch fit history.csv --json

With `party` or `role` columns, it also measures the party bonus by size and
the role weights, with 95% intervals.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Fit {
    /// elo, glicko2, factor-graph, plackett-luce, bradley-terry or even [default: the ladder's]
    #[arg(long)]
    model: Option<ModelKind>,
    /// Print JSON instead of TOML
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: ModelInput,
}

impl Fit {
    pub(super) fn run(self) -> Outcome {
        const FEW_MATCHES: usize = 200;
        let (name, ladder) = self.input.ladder()?;
        let history = self.input.matches()?;
        let model = self.model.unwrap_or(ladder.model);
        let fitted = with_progress("fitting", |done| fit(model, &ladder.rating, &history, done));
        if fitted.log_loss_after.is_none() {
            let file = self.input.history.display();
            return Err(Failure::input(format!(
                "{file}: no match has a winner, so there is nothing to fit to"
            )));
        }
        if fitted.matches < history.len() {
            output::note(format_args!(
                "note: the first {} of {} matches were used",
                fitted.matches,
                history.len()
            ));
        } else if fitted.matches < FEW_MATCHES {
            output::note(format_args!(
                "note: under {FEW_MATCHES} matches say little, so these are mostly first guesses"
            ));
        }
        if self.json {
            output::print_json(&fitted)
        } else {
            output::print(fitted.to_toml(&name).trim_end())
        }
    }
}
