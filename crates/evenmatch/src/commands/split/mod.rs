//! Divides a roster into even teams.

mod arguments;
mod rounds;
mod terminal;

use clap::Subcommand;
use evenmatch_formats::roster::{Hooks, Roster, SplitAnswer, SplitError};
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
a numbered sign-up list, a chat copied from KakaoTalk or Discord, or a lobby's log.";

#[derive(Subcommand)]
pub(crate) enum SplitCommand {
    /// Divide a roster into the fairest teams
    #[command(after_help = EXAMPLES)]
    Split(Box<SplitArgs>),
}

impl SplitCommand {
    pub(crate) fn run(self) -> Outcome {
        let Self::Split(args) = self;
        let source = args.table.source(&args.roster)?;
        let mut roster = Roster::read(&source, &args.table.options(), args.options()?)?;
        for (name, place) in &args.rules.pin {
            roster.pin(name, place)?;
        }
        let (names, store) = (roster.names(), || args.skill.database.location());
        let known = match (&args.skill.ladder, args.skill.group_key()) {
            (Some(ladder), _) => {
                Some(copy::peek(&store()?, |db| custom_games::on_ladder(db, ladder, &names))?)
            }
            (_, Some(key)) => copy::peek(&store()?, |db| custom_games::in_group(db, key, &names))?,
            (None, None) => None,
        };
        let answer = match known {
            None => roster.split(Hooks::default()),
            Some(known) => {
                roster.use_ratings(known.ratings.clone());
                roster.split(Hooks::new(&|a, b| known.win_chance(a, b)))
            }
        };
        if answer.is_err() {
            tell(roster.notes.clone());
        }
        show(&answer.map_err(|error| refusal(&error, source.name()))?, args.format())
    }
}

fn refusal(error: &SplitError, file: &str) -> Failure {
    match error {
        SplitError::Unreadable(..) => Failure::input(format!(
            "{file}: {error}\nhelp: --game, --tiers and --roles say what words mean, and --skip-bad leaves such lines out"
        )),
        SplitError::Unclear(..) => Failure::input(format!(
            "{file}: {error}\nhelp: say what a column holds with --column FIELD=HEADING, as in --column rating=power, or leave it out with --ignore-column HEADING"
        )),
        SplitError::Impossible(clash, _)
            if clash.rules.iter().all(|rule| !rule.roles.is_empty()) =>
        {
            Failure::input(format!(
                "{file}: {error}\nhelp: give one of them another role, or split without roles with --no-roles"
            ))
        }
        _ => Failure::input(format!("{file}: {error}")),
    }
}

fn show(answer: &SplitAnswer, format: Format) -> Outcome {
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
