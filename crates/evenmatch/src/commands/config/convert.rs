//! `evenmatch convert`: another matchmaker's rules into a config.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use evenmatch_formats::Source;
use evenmatch_formats::flexmatch::{self, Fate};
use evenmatch_terms::Name;

use crate::failure::{Failure, Outcome};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  evenmatch convert flexmatch rules.json > evenmatch.toml
  evenmatch convert flexmatch rules.json --skill mmr --points-per-skill 20

Whatever does not carry over is named on standard error, and at the top of the config.";

#[derive(Subcommand)]
#[command(after_help = EXAMPLES)]
pub(crate) enum Convert {
    /// An Amazon GameLift FlexMatch rule set
    Flexmatch(Flexmatch),
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Flexmatch {
    /// The rule set, as JSON, or - for standard input
    rules: PathBuf,
    /// The queue's name [default: the rule set's]
    #[arg(long, value_name = "NAME")]
    queue: Option<Name>,
    /// The attribute that becomes the rating [default: the one that teams are balanced on]
    #[arg(long, value_name = "ATTRIBUTE")]
    skill: Option<String>,
    /// The rating points in one unit of it: 300 divided by its standard deviation
    #[arg(long, value_name = "POINTS", default_value_t = 1.0)]
    points_per_skill: f64,
    /// Exit with 1 if anything is not carried over
    #[arg(long)]
    strict: bool,
    /// Print the config and the remarks as JSON
    #[arg(long)]
    json: bool,
}

impl Convert {
    pub(super) fn run(self) -> Outcome {
        let Self::Flexmatch(args) = self;
        let mut options = flexmatch::Options::default();
        (options.queue, options.skill) = (args.queue, args.skill);
        options.points_per_skill = args.points_per_skill;
        let conversion = flexmatch::convert(&Source::open(&args.rules)?, &options)?;
        if args.json {
            output::print_json(&conversion)?;
        } else {
            output::print(conversion.config.trim_end())?;
            for remark in conversion.remarks.iter().filter(|remark| remark.fate != Fate::Note) {
                output::note(format!("{}: {remark}", remark.fate.heading().to_lowercase()));
            }
        }
        match conversion.remarks.iter().filter(|remark| remark.fate == Fate::Dropped).count() {
            dropped @ 1.. if args.strict => {
                Err(Failure::input(format!("parts not carried over: {dropped}")))
            }
            _ => Ok(()),
        }
    }
}
