//! `evenmatch init`: a commented config to start from.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use evenmatch_config::Genre;

use super::load::DEFAULT_FILE;
use crate::failure::{At, Failure, Outcome};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  evenmatch init moba
  evenmatch init duel --output -     print it instead";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Init {
    /// The kind of game [default: shooter]
    #[arg(value_parser = genres())]
    genre: Option<Genre>,
    /// The same, as an option
    #[arg(long = "genre", value_name = "GENRE", value_parser = genres(), hide = true, conflicts_with = "genre")]
    named_genre: Option<Genre>,
    /// The file to write, or - for standard output
    #[arg(long, short, value_name = "FILE", default_value = DEFAULT_FILE)]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl Init {
    pub(super) fn run(self) -> Outcome {
        let genre = self.genre.or(self.named_genre).unwrap_or(Genre::ALL[0]);
        if self.output == Path::new("-") {
            return output::print(genre.text.trim_end());
        }
        let path = self.output.display();
        let file =
            if self.force { File::create(&self.output) } else { File::create_new(&self.output) };
        if file.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists) {
            return Err(Failure::input(format!("{path} exists (pass --force to replace it)")));
        }
        file.and_then(|mut file| file.write_all(genre.text.as_bytes())).at(&path)?;
        output::note(format!("Wrote {path}: {}.", genre.about));
        output::note(format!("Run it with: evenmatch serve --config {path}"));
        Ok(())
    }
}

fn genres() -> impl TypedValueParser<Value = Genre> {
    let names = Genre::ALL.iter().map(|genre| PossibleValue::new(genre.name).help(genre.about));
    PossibleValuesParser::new(names).try_map(|name| {
        Genre::ALL.iter().copied().find(|genre| genre.name == name).ok_or("no such genre")
    })
}
