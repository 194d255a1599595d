//! Divides a roster into even teams.

mod arguments;
mod rounds;
mod terminal;

use clap::Subcommand;
use evenmatch_formats::roster::{Answer, Hooks, Roster, SplitError};
use evenmatch_store::{copy, custom_games};

use super::config::tell;
use crate::failure::{Failure, Outcome};
use crate::output;
use arguments::{Format, SplitArgs};

const EXAMPLES: &str = "\
Examples:
  evenmatch split roster.csv --teams 2
  evenmatch split roster.xlsx --teams 4 --roles top,jungle,mid,adc,support --json
  evenmatch split signup.txt --lang ko --format chat
  evenmatch split roster.csv --together Ana,Bo --apart Cy,Di --pin Ana=mid
  evenmatch split roster.csv --reroll            other teammates, nearly as even
  evenmatch split roster.csv --bench --rounds 5  a whole evening

A roster is a table with the columns name and rating (or tier), and perhaps roles, party, apart,
avoid, team and rating_<role>. Or it is lines such as `민수 골드2 미드/탑` and `Ana, Plat IV, jg`,
a numbered sign-up list, or a lobby's chat.";

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Divide a roster into the fairest teams
    #[command(after_help = EXAMPLES)]
    Split(Box<SplitArgs>),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        let Self::Split(args) = self;
        let source = args.table.source(&args.roster)?;
        let mut roster = Roster::read(&source, &args.table.options(), args.options()?)?;
        for (name, place) in &args.rules.pin {
            roster.pin(name, place)?;
        }
        let answer = match args.skill.ladder.clone() {
            None => roster.split(Hooks::default()),
            Some(ladder) => {
                let (store, names) = (args.skill.database.location()?, roster.names());
                let known = copy::peek(&store, |db| custom_games::known(db, &ladder, &names))?;
                roster.use_ratings(known.ratings.clone());
                roster.split(Hooks::new(&|a, b| known.win_chance(a, b)))
            }
        };
        show(&answer.map_err(|error| refusal(&error, source.name()))?, args.format())
    }
}

fn refusal(error: &SplitError, file: &str) -> Failure {
    match error {
        SplitError::Unreadable(..) => Failure::input(format!(
            "{file}: {error}\nhelp: --game, --tiers and --roles say what words mean, and --skip-bad leaves such lines out"
        )),
        _ => Failure::input(format!("{file}: {error}")),
    }
}

fn show(answer: &Answer, format: Format) -> Outcome {
    tell(answer.notes.clone());
    if matches!(format, Format::Json | Format::Csv) {
        answer.cautions.iter().for_each(|caution| output::note(format_args!("warning: {caution}")));
    }
    match format {
        Format::Table => output::print(terminal::tables(answer)),
        Format::Chat => output::print(&answer.text),
        Format::Json => output::print_json(answer),
        Format::Csv => Ok(answer.write_csv(output::stdout())?),
    }
}
