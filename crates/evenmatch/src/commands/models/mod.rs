//! Commands that fit and compare rating models.

mod compare;
mod fit;
mod input;

use clap::Subcommand;

use crate::failure::Outcome;

#[derive(Subcommand)]
pub(crate) enum ModelCommand {
    /// Fit a rating model to a history, and print its parameters as config
    Fit(fit::Fit),
    /// Score every rating model on a history, and recommend one
    Compare(compare::Compare),
}

impl ModelCommand {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Fit(command) => command.run(),
            Self::Compare(command) => command.run(),
        }
    }
}
