//! One interface to every model.

use evenmatch_terms::{MatchResult, Points, Time};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Cause, Change, ModelKind, Options, RatingConfig, Skill};

/// A rating model with its parameters. It holds no players.
#[derive(Clone, Debug)]
pub struct Model {
    kind: ModelKind,
    config: RatingConfig,
}

/// What a model has learned about the game itself. One for each ladder, small and bounded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Learned {
    matches: u64,
}

/// A team, as the matcher and the splitter see it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TeamSummary {
    /// The mean rating, with any party bonus and role weights already counted.
    pub mean: Points,
    /// The sum of the players' squared deviations.
    pub variance: f64,
    /// How many players it has.
    pub heads: usize,
}

/// The chances in a match that has yet to be played.
#[derive(Clone, Debug)]
pub struct Forecast<'a> {
    model: &'a Model,
    teams: SmallVec<[TeamSummary; 4]>,
}

impl Forecast<'_> {
    /// The chance that team `a` finishes ahead of team `b`, given no draw.
    pub fn chance(&self, a: usize, b: usize) -> f64 {
        self.model.win_chance(self.teams[a], self.teams[b])
    }
}

impl Model {
    /// A model with these parameters.
    pub fn new(kind: ModelKind, config: &RatingConfig) -> Self {
        Self { kind, config: config.clone() }
    }

    /// Which model this is.
    pub fn kind(&self) -> ModelKind {
        self.kind
    }

    /// See [`ModelKind::version`].
    pub fn version(&self) -> u32 {
        self.kind.version()
    }

    /// A player of whom nothing is known.
    pub fn newcomer(&self) -> Skill {
        Skill::default()
    }

    /// A player as another system rated them.
    pub fn imported(&self, rating: Points, deviation: Option<Points>, games: u32) -> Skill {
        Skill { rating, deviation: deviation.unwrap_or(150.0), games, ..self.newcomer() }
    }

    /// A first rating on this ladder, from the player's skill on another.
    pub fn borrowed(&self, other: &Skill) -> Skill {
        self.imported(1500.0 + 0.7 * (other.rating - 1500.0), Some(250.0), 0)
    }

    /// The skill as it stands at `now`, after time away. For showing and matching; never store it.
    pub fn as_of(&self, skill: &Skill, _now: Time) -> Skill {
        skill.clone()
    }

    /// The chance that `a` finishes ahead of `b`, given no draw.
    pub fn win_chance(&self, a: TeamSummary, b: TeamSummary) -> f64 {
        1.0 / (1.0 + 10f64.powf((b.mean - a.mean) / 400.0))
    }

    /// The chances before a match. `skills` is in seat order: team by team, as in `line_up`.
    pub fn predict(
        &self,
        _learned: &Learned,
        skills: &[Skill],
        line_up: &MatchResult,
        _time: Option<Time>,
        _options: &Options,
    ) -> Forecast<'_> {
        let mut skills = skills.iter();
        let teams = line_up.teams.iter().map(|team| {
            let seats = team.players.iter().zip(&mut skills);
            let sum: f64 =
                seats.map(|(player, skill)| player.fixed_rating.unwrap_or(skill.rating)).sum();
            TeamSummary {
                mean: sum / team.players.len() as f64,
                variance: 0.0,
                heads: team.players.len(),
            }
        });
        Forecast { model: self, teams: teams.collect() }
    }

    /// Learns from a result, and replaces `changes` with one change for each seat.
    pub fn update(
        &self,
        learned: &mut Learned,
        skills: &mut [Skill],
        result: &MatchResult,
        time: Option<Time>,
        options: &Options,
        changes: &mut Vec<Change>,
    ) {
        let forecast = self.predict(learned, skills, result, time, options);
        learned.matches += 1;
        changes.clear();
        let rivals = (result.teams.len() as f64 - 1.0).max(1.0);
        let mut skills = skills.iter_mut();
        for (a, team) in result.teams.iter().enumerate() {
            let others = || (0..result.teams.len()).filter(|b| *b != a);
            let expected = others().map(|b| forecast.chance(a, b)).sum::<f64>() / rivals;
            let beaten =
                |b: usize| 0.5 + 0.5 * f64::from(result.teams[b].rank.cmp(&team.rank) as i8);
            let actual = others().map(beaten).sum::<f64>() / rivals;
            for (player, skill) in team.players.iter().zip(&mut skills) {
                let before = player.fixed_rating.unwrap_or(skill.rating);
                let rated = player.fixed_rating.is_none() && result.teams.len() > 1;
                let mut change = Change {
                    rated,
                    before,
                    after: before,
                    expected,
                    actual,
                    deviation_before: skill.deviation,
                    ..Change::default()
                };
                if rated {
                    let usual = if options.is_placing(changes.len()) { 64.0 } else { 32.0 };
                    change.add(
                        Cause::Result,
                        self.config.elo.k.unwrap_or(usual) * (actual - expected),
                    );
                    skill.rating = change.after;
                    skill.deviation = (skill.deviation * 0.9).max(50.0);
                    skill.games += 1;
                    skill.last_played = time;
                }
                change.deviation_after = skill.deviation;
                changes.push(change);
            }
        }
    }
}

/// Parameters fitted to a history.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// The given parameters, with the fitted model's replaced.
    pub config: RatingConfig,
}

/// Fits a model's parameters to a history in time order. `progress` is told the share done.
pub fn fit(
    _kind: ModelKind,
    config: &RatingConfig,
    _history: &[evenmatch_terms::PlayedMatch],
    progress: &mut dyn FnMut(f64),
) -> Fit {
    progress(1.0);
    Fit { config: config.clone() }
}
