//! Players by name, rated by one model.

use std::collections::BTreeMap;

use evenmatch_rating::{Change, Learned, Model, ModelKind, Options, RatingConfig, Skill};
use evenmatch_terms::{MatchResult, PlayerResult, Points, Span, TeamResult, Time};

#[derive(Clone)]
pub(crate) struct Club {
    pub(crate) model: Model,
    pub(crate) learned: Learned,
    pub(crate) skills: BTreeMap<String, Skill>,
    pub(crate) options: Options<'static>,
    pub(crate) time: Option<Time>,
}

impl Club {
    pub(crate) fn new(kind: ModelKind) -> Self {
        Self::with(kind, "")
    }

    pub(crate) fn with(kind: ModelKind, config: &str) -> Self {
        let config: RatingConfig = toml::from_str(config).unwrap();
        assert_eq!(config.check(), []);
        Self::of(Model::new(kind, &config))
    }

    pub(crate) fn of(model: Model) -> Self {
        let (learned, options) = (Learned::default(), Options::default());
        Self { model, learned, skills: BTreeMap::new(), options, time: None }
    }

    /// Gives each of these names a long record at this rating.
    pub(crate) fn settled(mut self, names: &str, rating: Points) -> Self {
        for name in names.split(' ') {
            self.skills.insert(name.to_owned(), self.model.imported(rating, Some(60.0), 200));
        }
        self
    }

    pub(crate) fn on_day(&mut self, day: i64) -> &mut Self {
        self.time = Some(day_number(day));
        self
    }

    pub(crate) fn skill(&self, name: &str) -> Skill {
        self.skills.get(name).cloned().unwrap_or_else(|| self.model.newcomer())
    }

    pub(crate) fn rating(&self, name: &str) -> Points {
        self.skill(name).rating()
    }

    fn seated(&self, result: &MatchResult) -> Vec<Skill> {
        result.players().map(|player| self.skill(&player.id)).collect()
    }

    /// The chance that the first team finishes ahead of the second.
    pub(crate) fn chance(&self, line_up: &MatchResult) -> f64 {
        let skills = self.seated(line_up);
        self.model.predict(&self.learned, &skills, line_up, self.time, &self.options).chance(0, 1)
    }

    pub(crate) fn play(&mut self, result: &MatchResult) -> Vec<Change> {
        let (mut skills, mut changes) = (self.seated(result), Vec::new());
        let Self { model, learned, time, options, .. } = self;
        model.update(learned, &mut skills, result, *time, options, &mut changes);
        self.skills.extend(result.players().map(|player| player.id.to_string()).zip(skills));
        changes
    }

    /// The changes that this result would make.
    pub(crate) fn preview(&self, result: &MatchResult) -> Vec<Change> {
        self.clone().play(result)
    }
}

pub(crate) fn day_number(day: i64) -> Time {
    Time::from_millis(0) + Span::from_days(day)
}

/// A result as `ana bo > cy di = ed flo`: teams in finishing order, tied across `=`.
pub(crate) fn result(text: &str) -> MatchResult {
    let places = (1..).zip(text.split(" > "));
    let teams = places.flat_map(|(rank, tied)| tied.split(" = ").map(move |own| team(rank, own)));
    MatchResult::new(teams.collect())
}

pub(crate) fn team(rank: u32, names: &str) -> TeamResult {
    let players = names.split(' ').map(|name| PlayerResult::new(name.parse().unwrap()));
    TeamResult::new(rank, players.collect())
}

pub(crate) fn scored(text: &str, scores: &[f64]) -> MatchResult {
    let mut result = result(text);
    result.teams.iter_mut().zip(scores).for_each(|(team, score)| team.score = Some(*score));
    result
}

pub(crate) fn seats(result: &mut MatchResult) -> impl Iterator<Item = &mut PlayerResult> {
    result.teams.iter_mut().flat_map(|team| &mut team.players)
}

pub(crate) fn with_kills(mut result: MatchResult, kills: &[f64]) -> MatchResult {
    for (player, kills) in seats(&mut result).zip(kills) {
        player.stats.insert("kills".parse().unwrap(), *kills);
    }
    result
}

#[track_caller]
pub(crate) fn assert_near(found: f64, wanted: f64, tolerance: f64) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}
