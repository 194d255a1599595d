//! The flags of `split`.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};
use evenmatch_formats::Source;
use evenmatch_formats::roster::{Language, Skill, SplitOptions};
use evenmatch_terms::{Name, PlayerId, Points, Span};

use super::rounds;
use crate::commands::config::TableArgs;
use crate::commands::service::DatabaseArgs;
use crate::failure::Outcome;

#[derive(Args)]
pub(crate) struct SplitArgs {
    /// A CSV, TSV, JSON, xlsx or text file, or - for standard input
    pub(super) roster: PathBuf,
    /// How many teams to make
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = count(2..=1000))]
    teams: usize,
    /// One team's seats, such as tank,damage,damage, or a game's name [default: the game's, if the
    /// players name roles]
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    roles: Option<Vec<Name>>,
    /// Ignore the players' roles
    #[arg(long, conflicts_with = "roles")]
    no_roles: bool,
    /// What to print
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The language of the teams and notes: en or ko
    #[arg(long, default_value = "en")]
    lang: Language,
    #[command(flatten)]
    pub(super) rules: RuleArgs,
    #[command(flatten)]
    objective: ObjectiveArgs,
    #[command(flatten)]
    draw: DrawArgs,
    #[command(flatten)]
    pub(super) skill: SkillArgs,
    #[command(flatten)]
    pub(super) table: TableArgs,
    /// Read a field from another column, as in rating=power. Repeat for more
    #[arg(long, value_name = "FIELD=HEADING", value_parser = pair::<String, String>)]
    column: Vec<(String, String)>,
    /// Do not read this column. Repeat for more
    #[arg(long, value_name = "HEADING")]
    ignore_column: Vec<String>,
    /// Leave out the lines that cannot be read, and name them
    #[arg(long)]
    skip_bad: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    /// Teams and figures, lined up
    Table,
    /// Text to paste into a chat
    Chat,
    Json,
    /// One row a player
    Csv,
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleArgs {
    /// Keep these players in one team. Repeat for more
    #[arg(long, value_name = "A,B,…", value_parser = group)]
    together: Vec<PlayerList>,
    /// Keep these players in different teams. Repeat for more
    #[arg(long, value_name = "A,B,…", value_parser = group)]
    apart: Vec<PlayerList>,
    /// Pin a player to a team or a role, as in Ana=2 or Ana=mid. Repeat for more
    #[arg(long, value_name = "NAME=PLACE", value_parser = pair::<String, String>)]
    pub(super) pin: Vec<(String, String)>,
    /// The most players in a team. The rest sit out
    #[arg(long, value_name = "N", value_parser = count(1..=1000))]
    team_size: Option<usize>,
    /// If the head count does not divide, bench the rest rather than make uneven teams
    #[arg(long)]
    bench: bool,
    /// Give each team the same number, within one, of each value in this column, or of each tier
    #[arg(long, value_name = "COLUMN")]
    stratify: Option<String>,
    /// Let unranked players bunch in one team
    #[arg(long)]
    no_spread_unranked: bool,
}

#[derive(Args)]
#[command(next_help_heading = "What counts beside the gap")]
struct ObjectiveArgs {
    /// The cost of each point of the average lane's gap; try 0.5
    #[arg(long, value_name = "WEIGHT", default_value_t = 0.0, value_parser = weight)]
    lane_weight: f64,
    /// The cost of each point between the teams' standard deviations; try 0.2
    #[arg(long, value_name = "WEIGHT", default_value_t = 0.0, value_parser = weight)]
    spread_weight: f64,
    /// The cost of each player who is not in their first-choice role; try 20
    #[arg(long, value_name = "POINTS", default_value_t = 0.0, value_parser = weight)]
    first_choice_weight: Points,
    /// The longest that the search may take
    #[arg(long, value_name = "TIME", default_value_t = SplitOptions::default().time)]
    time: Span,
}

#[derive(Args)]
#[command(next_help_heading = "Variety")]
struct DrawArgs {
    /// Draw among the splits within this of the best [default: 0, and up to 20 for later splits]
    #[arg(long, value_name = "POINTS", value_parser = weight)]
    tolerance: Option<Points>,
    /// Decides the draw and the sides
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Turn down the first split, or the first N, for one with other teammates
    #[arg(long, value_name = "N", num_args = 0..=1, default_value_t = 0, default_missing_value = "1", hide_default_value = true, value_parser = count(0..=50))]
    reroll: usize,
    /// Offer this many other splits too
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = count(0..=50))]
    alternatives: usize,
    /// Plan this many rounds, with changing teammates and a rotating bench
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(1..=50), conflicts_with_all = ["reroll", "alternatives"])]
    rounds: usize,
    /// The JSON of rounds already played, oldest first. Repeat for more
    #[arg(long, value_name = "FILE")]
    after: Vec<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Skill")]
pub(super) struct SkillArgs {
    /// Whose tiers are meant: lol, overwatch, valorant, football, dota, or a game in --words [default: guessed]
    #[arg(long, value_name = "NAME")]
    game: Option<String>,
    /// Tiers of your own, such as S=2000,A=1700,B=1400
    #[arg(long, value_name = "TIER=RATING,…", value_delimiter = ',', value_parser = pair::<Name, Points>)]
    tiers: Vec<(Name, Points)>,
    /// A TOML file of more words for tiers and roles, and more games
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// The rating or tier of an unranked player [default: the median of the others]
    #[arg(long, value_name = "SKILL")]
    unranked: Option<String>,
    /// Use the ratings stored on this ladder, for those who have one
    #[arg(long, value_name = "NAME")]
    pub(super) ladder: Option<Name>,
    /// Use the ratings of a group of the splitter's page, given by its link or its key
    #[arg(long, value_name = "LINK", conflicts_with = "ladder", allow_hyphen_values = true)]
    group: Option<String>,
    #[command(flatten)]
    pub(super) database: DatabaseArgs,
}

#[derive(Clone)]
struct PlayerList(Vec<PlayerId>);

impl SkillArgs {
    pub(super) fn group_key(&self) -> Option<&str> {
        self.group.as_ref()?.rsplit('#').next()
    }
}

impl SplitArgs {
    pub(super) fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    pub(super) fn options(&self) -> Outcome<SplitOptions> {
        let Self { rules, objective, draw, skill, .. } = self;
        let groups = |groups: &[PlayerList]| groups.iter().map(|group| group.0.clone()).collect();
        let mut options = SplitOptions::default();
        options.teams = self.teams;
        options.roles = if self.no_roles { Some(Vec::new()) } else { self.roles.clone() };
        options.language = self.lang;
        options.columns = self.column.iter().cloned().collect();
        options.ignore_columns.clone_from(&self.ignore_column);
        options.skip_bad = self.skip_bad;

        (options.together, options.apart) = (groups(&rules.together), groups(&rules.apart));
        (options.team_size, options.bench) = (rules.team_size, rules.bench);
        options.stratify.clone_from(&rules.stratify);
        options.spread_unranked = !rules.no_spread_unranked;

        options.weights.lanes = objective.lane_weight;
        options.weights.spread = objective.spread_weight;
        options.weights.first_choice = objective.first_choice_weight;
        options.time = objective.time;

        (options.tolerance, options.seed) = (draw.tolerance, draw.seed);
        (options.reroll, options.alternatives, options.rounds) =
            (draw.reroll, draw.alternatives, draw.rounds);
        for path in &draw.after {
            options.history.extend(rounds::read(path)?);
        }

        options.game.clone_from(&skill.game);
        options.tiers = skill.tiers.iter().cloned().collect();
        options.words = skill.words.as_ref().map(|path| Source::open(path)?.text()).transpose()?;
        options.unranked = skill.unranked.clone().map(Skill::Text);
        options.ladder.clone_from(&skill.ladder);
        options.group = skill.group_key().map(String::from);
        Ok(options)
    }
}

fn count(range: std::ops::RangeInclusive<u64>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(range)
}

fn weight(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (0.0..=1e6).contains(number))
        .ok_or("expected a number from 0 to 1000000")
}

fn group(text: &str) -> Result<PlayerList, String> {
    let names = text.split(',').map(|name| name.trim().parse()).collect::<Result<Vec<_>, _>>();
    match names.map_err(|cause: evenmatch_terms::BadId| cause.to_string())? {
        names if names.len() > 1 => Ok(PlayerList(names)),
        _ => Err("name two players or more, with commas between".into()),
    }
}

fn pair<K: std::str::FromStr, V: std::str::FromStr>(text: &str) -> Result<(K, V), &'static str> {
    let pair = text
        .rsplit_once('=')
        .and_then(|(key, value)| Some((key.trim().parse().ok()?, value.trim().parse().ok()?)));
    pair.ok_or("expected two parts with = between, as the help shows")
}
