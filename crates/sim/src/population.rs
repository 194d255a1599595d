//! What is assumed about the players. A population file is this type, as TOML.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use evenmatch_engine::observe;
use evenmatch_matcher::{MAX_MATCH_SIZE, Player, Value};
use evenmatch_terms::{Fault, Name, Points, Span, Time, is_sane};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) const MOST_PLAYERS: u32 = 2_000_000;
const MOST_DAYS: u32 = 730;
pub(crate) const MOST_REGIONS: usize = 32;
/// The most recorded tickets of one region.
pub(crate) const MOST_RECORDED: usize = 2000;
pub(crate) const USUAL_PARTY_SIZES: [f64; 5] = [0.75, 0.16, 0.05, 0.02, 0.02];

/// What is assumed about the players, and for how long they are followed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Population {
    /// The players on the first day. By default, a number that suits the size of a match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players: Option<u32>,
    /// The days to simulate. By default, as many as take a few seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<u32>,
    /// Ends the simulation after this time, if that is before the end of its last day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<Span>,
    /// When the first day begins. By default `season.starts`, or else 2026-01-05.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Time>,
    /// How good they are.
    pub skill: Skill,
    /// When they play, and how long they will wait.
    pub habits: Habits,
    /// What they do with a match, and what the game reports of it.
    pub conduct: Conduct,
    /// Who joins later.
    pub newcomers: Newcomers,
    /// Who leaves.
    pub churn: Churn,
    /// Who plays with friends.
    pub parties: Parties,
    /// Which roles they ask for.
    pub roles: Roles,
    /// Where they live. Tickets carry latencies only if the queue has a limit or a cost for them.
    pub regions: Vec<Region>,
    /// For each attribute, the values that players hold, all equally often. An attribute that is
    /// not listed gets values that its rules accept.
    pub attributes: BTreeMap<Name, Vec<Value>>,
    /// What was learned from an export. It then decides who arrives, when, and with what ticket.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed: Option<Observed>,
}

/// What the players do with a match, and what the game reports of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Conduct {
    /// Half of all players answer a ready check within this time.
    pub answer_time: Span,
    /// The chance that a player declines a ready check.
    pub dodges: f64,
    /// The chance that a player never answers one.
    pub away: f64,
    /// The chance that a player walks out of a match.
    pub leavers: f64,
    /// Whether the game asks for a leaver's seat to be filled. By default, in casual team queues.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backfill: Option<bool>,
    /// What a result holds.
    pub results: Results,
}

/// What the game's results hold, beside their leavers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Results {
    /// Each team's place.
    Ranks,
    /// Its score too.
    Scores,
    /// Each player's kills and deaths too.
    Stats,
}

/// What recorded tickets showed of the players.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Observed {
    /// How many there were. A simulation with other `players` scales the arrivals to match.
    pub players: u32,
    /// The time after which the rates of arrival repeat: a day, or all of a shorter export.
    pub cycle: Span,
    /// The share of tickets whose players had just played, or given up.
    pub again: f64,
    /// The usual time from one such ticket to the next.
    pub again_after: Span,
    /// The share of tickets whose players came back after a longer time.
    pub returning: f64,
    /// Whether results moved their ratings. If not, each ticket states its own.
    pub ratings_move: bool,
    /// The players, by the region that is nearest to them.
    pub regions: Vec<ObservedRegion>,
}

/// The recorded players who are nearest to one region.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ObservedRegion {
    /// The region, unless they named none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    /// The rate of arrival in each equal part of the cycle, counted from `start`.
    pub tickets_per_hour: Vec<f64>,
    /// The players of some of their tickets, without ids. New players are copies of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tickets: Vec<Vec<Player>>,
}

/// How good the players are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Skill {
    /// The mean of true skill.
    pub mean: Points,
    /// Its standard deviation.
    pub spread: Points,
    /// The gap between two teams' mean skills at which the odds are ten to one.
    pub luck: Points,
    /// The standard deviation of a day's change in a player's skill.
    pub drift: Points,
    /// The share of the first day's players who already have a rating. 0 is a game's launch.
    pub rated: f64,
    /// The standard deviation of the error in those ratings.
    pub rating_error: Points,
}

/// When the players play, and how long they will wait.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Habits {
    /// On how many days of a week the average player plays.
    pub days_per_week: f64,
    /// How many times they queue on such a day, on average.
    pub games_per_day: f64,
    /// The local hour at which most sessions begin.
    pub peak_hour: f64,
    /// How many times busier that hour is than the quietest.
    pub peak_to_trough: f64,
    /// The mean length of a match.
    pub match_length: Span,
    /// Half of all tickets would be cancelled by this wait.
    pub patience: Span,
    /// How much patience varies: the standard deviation of its logarithm.
    pub patience_spread: f64,
}

/// Who joins after the first day.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Newcomers {
    /// New accounts each week, as a share of the first day's players.
    pub per_week: f64,
    /// How far below their eventual skill they begin.
    pub handicap: Points,
    /// The games in which half of that handicap goes.
    pub half_life_games: f64,
    /// The share of new accounts that are strong players in disguise.
    pub smurfs: f64,
    /// Their mean skill.
    pub smurf_skill: Points,
}

/// Who leaves for good.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Churn {
    /// The chance that a player ever returns after a day's play.
    pub return_chance: f64,
    /// A match feels lopsided when its true favourite has more than this chance.
    pub lopsided: f64,
    /// This many lopsided matches in a row make a bad run.
    pub run: u8,
    /// The share by which a bad run cuts that day's chance of returning.
    pub cut: f64,
}

/// Who plays with friends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Parties {
    /// How common groups of 1, 2, 3… friends are. Sizes beyond a full team are left out. By
    /// default it is 75, 16, 5, 2 and 2, less the sizes that the queue refuses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sizes: Option<Vec<f64>>,
    /// The share of a group's days on which it queues as a party.
    pub together: f64,
    /// The chance that a party which the queue refuses plays on in smaller groups, and does not stop.
    pub split_up: f64,
    /// The skill that each player truly gains in a party of 1, 2, 3… The last serves larger ones.
    pub advantage: Vec<Points>,
}

/// Which roles the players ask for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Roles {
    /// How much each role is wanted for each of its seats. A role that is not listed counts 1.
    pub popularity: BTreeMap<Name, f64>,
    /// The share of players who name a second role.
    pub second: f64,
    /// The share who then accept any role. A party always does.
    pub any: f64,
    /// The skill that a player truly loses outside their first role.
    pub off_role_penalty: Points,
}

/// A place where players live.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Region {
    /// How many live here, relative to the other regions.
    pub share: f64,
    /// Local time less UTC, in hours.
    #[serde(default)]
    pub utc_offset: f64,
    /// The usual milliseconds from here to each server region.
    pub latency: BTreeMap<Name, f64>,
}

impl Default for Population {
    fn default() -> Self {
        let region = |share, utc_offset, latency: [f64; 3]| {
            let names = ["seoul", "tokyo", "singapore"].map(Name::literal);
            Region { share, utc_offset, latency: names.into_iter().zip(latency).collect() }
        };
        Self {
            players: None,
            days: None,
            length: None,
            start: None,
            skill: Skill::default(),
            habits: Habits::default(),
            conduct: Conduct::default(),
            newcomers: Newcomers::default(),
            churn: Churn::default(),
            parties: Parties::default(),
            roles: Roles::default(),
            regions: vec![
                region(0.5, 9.0, [10.0, 35.0, 75.0]),
                region(0.3, 9.0, [35.0, 10.0, 75.0]),
                region(0.2, 8.0, [75.0, 75.0, 15.0]),
            ],
            attributes: BTreeMap::new(),
            observed: None,
        }
    }
}

impl Default for Skill {
    fn default() -> Self {
        Self {
            mean: 1500.0,
            spread: 300.0,
            luck: 400.0,
            drift: 3.0,
            rated: 1.0,
            rating_error: 70.0,
        }
    }
}

impl Default for Habits {
    fn default() -> Self {
        Self {
            days_per_week: 3.5,
            games_per_day: 4.0,
            peak_hour: 20.0,
            peak_to_trough: 5.0,
            match_length: Span::from_secs(20 * 60),
            patience: Span::from_secs(6 * 60),
            patience_spread: 0.6,
        }
    }
}

impl Default for Conduct {
    fn default() -> Self {
        Self {
            answer_time: Span::from_secs(3),
            dodges: 0.005,
            away: 0.005,
            leavers: 0.005,
            backfill: None,
            results: Results::Stats,
        }
    }
}

impl Default for Newcomers {
    fn default() -> Self {
        Self {
            per_week: 0.04,
            handicap: 150.0,
            half_life_games: 20.0,
            smurfs: 0.03,
            smurf_skill: 2200.0,
        }
    }
}

impl Default for Churn {
    fn default() -> Self {
        Self { return_chance: 0.995, lopsided: 0.7, run: 3, cut: 0.4 }
    }
}

impl Default for Parties {
    fn default() -> Self {
        Self {
            sizes: None,
            split_up: 0.7,
            together: 0.6,
            advantage: vec![0.0, 60.0, 110.0, 140.0, 175.0],
        }
    }
}

impl Default for Roles {
    fn default() -> Self {
        let popularity = [("healer", 0.8), ("mid", 1.3), ("support", 0.7), ("tank", 0.8)];
        let popularity = popularity.map(|(role, wanted)| (Name::literal(role), wanted)).into();
        Self { popularity, second: 0.8, any: 0.2, off_role_penalty: 50.0 }
    }
}

type Bounded<'a> = (&'a str, f64, RangeInclusive<f64>);

impl Population {
    /// Reads a population file. Keys that it leaves out keep their defaults.
    pub fn from_toml(text: &str) -> Result<Self, Fault> {
        let population: Self = toml::from_str(text).map_err(|error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            Fault::at(format!("line {}", before.matches('\n').count() + 1), error.message())
        })?;
        population.check().into_iter().next().map_or(Ok(population), Err)
    }

    /// The population file that states all of these assumptions.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).unwrap_or_default()
    }

    /// Everything that is wrong with these assumptions.
    pub fn check(&self) -> Vec<Fault> {
        let outside = self.numbers().into_iter().filter(|(_, value, range)| !range.contains(value));
        let mut faults: Vec<Fault> = outside
            .map(|(path, value, range)| {
                let cause =
                    format!("must be from {} to {}, not {value}", range.start(), range.end());
                path.rsplit('.').fold(Fault::new(cause), Fault::within)
            })
            .collect();
        if !(1..=MOST_REGIONS).contains(&self.regions.len()) {
            faults.push(Fault::at("regions", format!("must list 1 to {MOST_REGIONS} regions")));
        }
        let valueless = self.attributes.iter().filter(|(_, values)| values.is_empty());
        faults.extend(
            valueless.map(|(name, _)| Fault::at(name, "must list a value").within("attributes")),
        );
        faults.extend(self.observed.iter().flat_map(Observed::check));
        faults
    }

    /// How long the players are followed, once `days` is known.
    pub(crate) fn duration(&self) -> Span {
        let days = Span::from_days(self.days.unwrap_or(1).into());
        self.length.map_or(days, |length| length.min(days))
    }

    /// The regions that are nearest to some of the players.
    pub(crate) fn home_regions(&self) -> BTreeSet<&Name> {
        if let Some(observed) = &self.observed {
            let tickets = observed.regions.iter().flat_map(|region| &region.tickets);
            return tickets.filter_map(|players| observe::home_region(players)).collect();
        }
        let routes = self.regions.iter().map(|region| region.latency.iter());
        routes.filter_map(|routes| Some(routes.min_by(|a, b| a.1.total_cmp(b.1))?.0)).collect()
    }

    /// Short enough to show with a report.
    pub(crate) fn without_tickets(&self) -> Self {
        let mut population = self.clone();
        for region in population.observed.iter_mut().flat_map(|observed| &mut observed.regions) {
            region.tickets = Vec::new();
        }
        population
    }

    fn numbers(&self) -> Vec<Bounded<'_>> {
        const SHARE: RangeInclusive<f64> = 0.0..=1.0;
        const POINTS: RangeInclusive<f64> = 0.0..=10_000.0;
        const WEIGHT: RangeInclusive<f64> = 0.0..=1e6;
        let Self { skill, habits, conduct, newcomers, churn, parties, roles, .. } = self;
        let mut numbers: Vec<Bounded> = vec![
            ("players", self.players.unwrap_or(1).into(), 1.0..=MOST_PLAYERS.into()),
            ("days", self.days.unwrap_or(1).into(), 1.0..=MOST_DAYS.into()),
            ("skill.mean", skill.mean, POINTS),
            ("skill.spread", skill.spread, POINTS),
            ("skill.luck", skill.luck, 1.0..=10_000.0),
            ("skill.drift", skill.drift, 0.0..=100.0),
            ("skill.rated", skill.rated, SHARE),
            ("skill.rating_error", skill.rating_error, 0.0..=1000.0),
            ("habits.days_per_week", habits.days_per_week, 0.1..=7.0),
            ("habits.games_per_day", habits.games_per_day, 1.0..=100.0),
            ("habits.peak_hour", habits.peak_hour, 0.0..=24.0),
            ("habits.peak_to_trough", habits.peak_to_trough, 1.0..=1000.0),
            ("habits.match_length", habits.match_length.secs_f64(), 1.0..=86_400.0),
            ("habits.patience", habits.patience.secs_f64(), 0.01..=86_400.0),
            ("habits.patience_spread", habits.patience_spread, 0.0..=3.0),
            (
                "length",
                self.length.map_or(1.0, Span::secs_f64),
                1.0..=86_400.0 * f64::from(MOST_DAYS),
            ),
            ("conduct.answer_time", conduct.answer_time.secs_f64(), 0.0..=3600.0),
            ("conduct.dodges", conduct.dodges, SHARE),
            ("conduct.away", conduct.away, SHARE),
            ("conduct.leavers", conduct.leavers, SHARE),
            ("parties.split_up", parties.split_up, SHARE),
            ("newcomers.per_week", newcomers.per_week, 0.0..=10.0),
            ("newcomers.handicap", newcomers.handicap, POINTS),
            ("newcomers.half_life_games", newcomers.half_life_games, 1.0..=1e6),
            ("newcomers.smurfs", newcomers.smurfs, SHARE),
            ("newcomers.smurf_skill", newcomers.smurf_skill, POINTS),
            ("churn.return_chance", churn.return_chance, SHARE),
            ("churn.lopsided", churn.lopsided, 0.5..=1.0),
            ("churn.run", churn.run.into(), 1.0..=100.0),
            ("churn.cut", churn.cut, SHARE),
            ("parties.together", parties.together, SHARE),
            ("roles.second", roles.second, SHARE),
            ("roles.any", roles.any, SHARE),
            ("roles.off_role_penalty", roles.off_role_penalty, POINTS),
        ];
        numbers
            .extend(parties.sizes.iter().flatten().map(|share| ("parties.sizes", *share, WEIGHT)));
        numbers.extend(parties.advantage.iter().map(|gain| ("parties.advantage", *gain, POINTS)));
        numbers.extend(roles.popularity.values().map(|want| ("roles.popularity", *want, WEIGHT)));
        for region in &self.regions {
            numbers.push(("regions.share", region.share, WEIGHT));
            numbers.push(("regions.utc_offset", region.utc_offset, -24.0..=24.0));
            numbers.extend(region.latency.values().map(|ms| ("regions.latency", *ms, POINTS)));
        }
        if let Some(observed) = &self.observed {
            numbers.extend([
                ("observed.players", observed.players.into(), 1.0..=MOST_PLAYERS.into()),
                ("observed.cycle", observed.cycle.secs_f64(), 1.0..=7.0 * 86_400.0),
                ("observed.again", observed.again, SHARE),
                ("observed.again_after", observed.again_after.secs_f64(), 0.0..=86_400.0),
                ("observed.returning", observed.returning, SHARE),
            ]);
            for region in &observed.regions {
                let rates = region.tickets_per_hour.iter();
                numbers.extend(
                    rates.map(|rate| ("observed.regions.tickets_per_hour", *rate, 0.0..=1e9)),
                );
            }
        }
        numbers
    }
}

impl Observed {
    /// The mean rate of arrival, over all regions.
    pub(crate) fn tickets_per_hour(&self) -> f64 {
        let mean = |rates: &[f64]| rates.iter().sum::<f64>() / rates.len() as f64;
        self.regions.iter().map(|region| mean(&region.tickets_per_hour)).sum()
    }

    fn check(&self) -> Vec<Fault> {
        const MOST_RATES: usize = 168;
        let mut lists = vec![("regions", self.regions.len(), MOST_REGIONS)];
        for region in &self.regions {
            lists.push(("regions.tickets_per_hour", region.tickets_per_hour.len(), MOST_RATES));
            lists.push(("regions.tickets", region.tickets.len(), MOST_RECORDED));
            lists.extend(
                region
                    .tickets
                    .iter()
                    .map(|players| ("regions.tickets", players.len(), MAX_MATCH_SIZE)),
            );
        }
        let wrong = lists.into_iter().filter(|(_, length, most)| !(1..=*most).contains(length));
        let mut faults: Vec<_> = wrong
            .map(|(key, _, most)| Fault::at(key, format!("must list 1 to {most} items")))
            .collect();
        let players = self.regions.iter().flat_map(|region| region.tickets.iter().flatten());
        if !players.flat_map(|player| [player.rating, player.deviation]).flatten().all(is_sane) {
            faults.push(Fault::at("regions.tickets", "a rating or a deviation is out of range"));
        }
        faults.into_iter().map(|fault| fault.within("observed")).collect()
    }
}
