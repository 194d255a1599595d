//! A small ladder, on a clock that the test owns.

use evenmatch_ladder::{
    Act, Announcement, Change, Imported, JournalEntry, Ladder, LadderConfig, View,
};
use evenmatch_terms::{MatchResult, PlayerId, PlayerResult, Span, TeamResult, Time};

/// Elo with K = 32, and tiers in which a point of rank is a point of rating over 1000.
const PLAIN: &str = "
    model = 'elo'
    rating.elo.k = 32
    tiers = [
        { name = 'Bronze', divisions = 2 },
        { name = 'Silver', from = 1200, divisions = 2 },
        { name = 'Gold', from = 1400, divisions = 2 },
        { name = 'Master', from = 1600, points = 200 },
    ]
";

pub(crate) struct Club {
    pub(crate) ladder: Ladder,
    pub(crate) now: Time,
    pub(crate) journal: Vec<JournalEntry>,
    pub(crate) news: Vec<(Option<PlayerId>, Announcement)>,
}

pub(crate) fn id(name: &str) -> PlayerId {
    name.parse().unwrap()
}

pub(crate) fn settings(text: &str) -> LadderConfig {
    let config: LadderConfig = toml::from_str(text).unwrap();
    assert_eq!(config.check(), []);
    config
}

pub(crate) fn plain(more: &str) -> LadderConfig {
    settings(&[PLAIN, more].concat())
}

/// Teams in their finishing order.
pub(crate) fn finish(teams: &[&[&str]]) -> MatchResult {
    let team = |(rank, names): (u32, &&[&str])| {
        TeamResult::new(rank, names.iter().map(|name| PlayerResult::new(id(name))).collect())
    };
    MatchResult::new((1..).zip(teams).map(team).collect())
}

impl Club {
    pub(crate) fn new(config: LadderConfig) -> Self {
        Self {
            ladder: Ladder::new(&config, Time::ZERO),
            now: Time::ZERO,
            journal: vec![JournalEntry::new(Time::ZERO, Act::Settings(Box::new(config)))],
            news: Vec::new(),
        }
    }

    /// A club of the plain settings and these.
    pub(crate) fn with(more: &str) -> Self {
        Self::new(plain(more))
    }

    pub(crate) fn act(&mut self, act: Act) -> Vec<Change> {
        self.apply(JournalEntry::new(self.now, act))
    }

    fn apply(&mut self, entry: JournalEntry) -> Vec<Change> {
        let report = self.ladder.apply(&entry).clone();
        self.journal.push(entry);
        self.news.extend(report.news);
        report.changes
    }

    /// Brings in a placed player, whose rank suits their rating.
    pub(crate) fn seed(&mut self, name: &str, rating: f64) -> &mut Self {
        self.act(Act::Import(Imported::new(id(name), rating, Some(60.0), Some(200))));
        self.news.clear();
        self
    }

    pub(crate) fn play(&mut self, result: MatchResult) -> Vec<Change> {
        self.act(Act::Result { result, bonuses: Default::default(), undated: false })
    }

    /// Plays `W`ins and `L`osses against bots of the player's own rating, and gives the last change.
    pub(crate) fn run(&mut self, name: &str, games: &str) -> Change {
        let play = |game| {
            let rating = self.ladder.matchable(name, self.now).skill.rating();
            let mut result = finish(&[&[name], &["bot"]]);
            result.teams[0].rank = if game == 'W' { 1 } else { 3 };
            result.teams[1].players[0].fixed_rating = Some(rating);
            self.play(result).pop().unwrap()
        };
        games.chars().map(play).collect::<Vec<_>>().pop().unwrap()
    }

    pub(crate) fn adjust(&mut self, name: &str, points: i32) -> &mut Self {
        self.act(Act::Adjust { player: id(name), points });
        self
    }

    /// Moves the clock on by a span such as `"3d"`, and does what falls due.
    pub(crate) fn pass(&mut self, span: &str) -> &mut Self {
        self.now += span.parse::<Span>().unwrap();
        while let Some(entry) = self.ladder.due(self.now) {
            self.apply(entry);
        }
        self
    }

    pub(crate) fn end_season(&mut self) -> &mut Self {
        self.act(self.ladder.rollover(self.now));
        self
    }

    pub(crate) fn view(&self, name: &str) -> View {
        self.ladder.view(&id(name), self.now).unwrap()
    }

    pub(crate) fn rating(&self, name: &str) -> f64 {
        self.view(name).estimate.unwrap().rating
    }

    /// As `Gold 2, 45`, or `placement 3 of 5`.
    pub(crate) fn rank(&self, name: &str) -> String {
        let view = self.view(name);
        view.rank_label() + &view.points.map(|points| format!(", {points}")).unwrap_or_default()
    }

    /// The types of what has been announced since the last call.
    pub(crate) fn told(&mut self) -> Vec<String> {
        let kind = |news| serde_json::to_value(news).unwrap()["type"].as_str().unwrap().to_owned();
        self.news.drain(..).map(|(_, news)| kind(news).replace("ladder.", "")).collect()
    }
}
