//! `evenmatch patch-notes`: what changed between two configs, for players.

use std::path::Path;

use clap::Args;
use evenmatch_config::{Language, patch_notes};

use super::load_config;
use crate::failure::Outcome;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  evenmatch patch-notes live.toml next.toml";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Notes {
    /// The earlier config
    old: String,
    /// The later config
    new: String,
    /// The players' language: en or ko
    #[arg(long, value_name = "CODE", default_value = "en")]
    language: Language,
    /// Print the notes as JSON
    #[arg(long)]
    json: bool,
}

impl Notes {
    pub(super) fn run(self) -> Outcome {
        let (old, new) = (load_config(Path::new(&self.old))?, load_config(Path::new(&self.new))?);
        let notes = patch_notes(&old, &new, self.language);
        if self.json {
            return output::print_json(&notes);
        }
        if !notes.unseen.is_empty() {
            output::note(format!(
                "note: left out, as players cannot see them: {}",
                notes.unseen.join(", ")
            ));
        }
        output::print(notes)
    }
}
