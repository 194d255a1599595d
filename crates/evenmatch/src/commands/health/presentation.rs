//! The three forms of a report: a summary, JSON and an HTML file.

use std::fs::{self, OpenOptions};
use std::path::PathBuf;

use clap::Args;
use evenmatch_telemetry::view::Language;
use serde::Serialize;

use crate::failure::{At, Outcome};
use crate::output;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct Presentation {
    /// Print everything as JSON, in place of the summary
    #[arg(long)]
    pub(super) json: bool,
    /// Write the report with its charts to this HTML file
    #[arg(long, value_name = "FILE")]
    pub(super) html: Option<PathBuf>,
    /// The language of the HTML file: en or ko
    #[arg(long, default_value = "en")]
    lang: Language,
}

impl Presentation {
    /// Fails before a long run, rather than after it, if the HTML file cannot be written.
    pub(super) fn prepare(&self) -> Outcome {
        if let Some(path) = &self.html {
            OpenOptions::new().append(true).create(true).open(path).at(path.display())?;
        }
        Ok(())
    }

    pub(super) fn show<T: Serialize>(
        &self,
        data: &T,
        summary: impl FnOnce(&T) -> String,
        page: impl FnOnce(&T, Language) -> String,
    ) -> Outcome {
        if let Some(path) = &self.html {
            fs::write(path, page(data, self.lang)).at(path.display())?;
            output::note(format_args!("wrote {}", path.display()));
        }
        if self.json { output::print_json(data) } else { output::print(summary(data)) }
    }
}
