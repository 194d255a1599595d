//! What is assumed about the players. A population file is this type, as TOML.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use evenmatch_matcher::Value;
use evenmatch_terms::{Fault, Name, Points, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) const MOST_PLAYERS: u32 = 2_000_000;
const MOST_DAYS: u32 = 730;
const MOST_REGIONS: usize = 32;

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
    /// When the first day begins. By default `season.starts`, or else 2026-01-05.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Time>,
    /// How good they are.
    pub skill: Skill,
    /// When they play, and how long they will wait.
    pub habits: Habits,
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
    /// How common circles of 1, 2, 3… friends are. Sizes that the queue refuses are left out.
    pub sizes: Vec<f64>,
    /// The share of a circle's days on which it queues as a party.
    pub together: f64,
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
            start: None,
            skill: Skill::default(),
            habits: Habits::default(),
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
            sizes: vec![0.75, 0.16, 0.05, 0.02, 0.02],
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
        faults
    }

    fn numbers(&self) -> Vec<Bounded<'_>> {
        const SHARE: RangeInclusive<f64> = 0.0..=1.0;
        const POINTS: RangeInclusive<f64> = 0.0..=10_000.0;
        const WEIGHT: RangeInclusive<f64> = 0.0..=1e6;
        let Self { skill, habits, newcomers, churn, parties, roles, .. } = self;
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
            ("habits.patience", habits.patience.secs_f64(), 1.0..=86_400.0),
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
        numbers.extend(parties.sizes.iter().map(|share| ("parties.sizes", *share, WEIGHT)));
        numbers.extend(parties.advantage.iter().map(|gain| ("parties.advantage", *gain, POINTS)));
        numbers.extend(roles.popularity.values().map(|want| ("roles.popularity", *want, WEIGHT)));
        for region in &self.regions {
            numbers.push(("regions.share", region.share, WEIGHT));
            numbers.push(("regions.utc_offset", region.utc_offset, -24.0..=24.0));
            numbers.extend(region.latency.values().map(|ms| ("regions.latency", *ms, POINTS)));
        }
        numbers
    }
}
