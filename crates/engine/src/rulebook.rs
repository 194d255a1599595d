//! One version of the config, compiled for use.

use std::collections::BTreeMap;
use std::sync::Arc;

use evenmatch_config::Config;
use evenmatch_ladder::{Matchable, QueueBonuses};
use evenmatch_matcher::{Player, Queue, QueueConfig, Rules, WinChance};
use evenmatch_rating::{Model, TeamSummary};
use evenmatch_telemetry::experiment::{Design, Version};
use evenmatch_terms::{Fault, Name, Points, Time};

/// One version of the config, compiled for use.
pub struct Rulebook {
    version: u64,
    config: Config,
    queues: BTreeMap<Name, QueueRules>,
    /// For matches that outlive their queue.
    fallback: QueueConfig,
}

/// One queue, joined to the ladder that rates it.
#[derive(Clone)]
pub struct QueueRules {
    /// The queue's name.
    pub name: Name,
    /// The ladder that rates its matches.
    pub ladder: Name,
    /// What its matcher admits.
    pub rules: Rules,
    pub(crate) roles: Vec<Name>,
    pub(crate) party_bonus: Vec<Points>,
    pub(crate) win_chance: WinChance,
    /// Its experiment, and the rules of version B.
    experiment: Option<Arc<(Design, QueueRules)>>,
}

impl Rulebook {
    /// Compiles a config.
    pub fn new(config: Config, version: u64) -> Result<Self, Fault> {
        let compile = |name: &Name| Ok((name.clone(), QueueRules::new(&config, name)?));
        let queues = config.queues.keys().map(compile).collect::<Result<_, Fault>>()?;
        Ok(Self { version, config, queues, fallback: QueueConfig::default() })
    }

    /// The config's number in the store.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The config.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Every queue, by name.
    pub fn queues(&self) -> impl ExactSizeIterator<Item = &QueueRules> {
        self.queues.values()
    }

    /// The queue of this name.
    pub fn queue(&self, name: &str) -> Result<&QueueRules, Fault> {
        self.queues.get(name).ok_or_else(|| {
            let known = self.queues.keys().map(Name::as_str);
            Fault::new(format!("there is no queue `{name}`")).suggest(name, known)
        })
    }

    /// The queue of this name, if there is one.
    pub fn find_queue(&self, name: &str) -> Option<&QueueRules> {
        self.queues.get(name)
    }

    /// Whether a ladder gives visible ranks.
    pub fn is_ranked(&self, ladder: &str) -> bool {
        self.config.ladder(ladder).ranked
    }

    /// A queue's settings, or the defaults if it no longer exists.
    pub fn queue_config(&self, name: &str) -> &QueueConfig {
        self.queues.get(name).map_or(&self.fallback, QueueRules::config)
    }

    pub(crate) fn has_role(&self, queues: &[&Name], role: &Name) -> bool {
        queues
            .iter()
            .filter_map(|name| self.queues.get(*name))
            .any(|queue| queue.roles.contains(role))
    }
}

impl QueueRules {
    /// Compiles one queue of a config.
    pub fn new(config: &Config, name: &Name) -> Result<Self, Fault> {
        let queue = config.queue(name)?;
        let mut own = Self::compile(config, name, queue)?;
        if let Some(experiment) = config.experiments.get(name) {
            let variant = Self::compile(config, name, &experiment.variant(queue)?)?;
            own.experiment = Some(Arc::new((experiment.design(queue), variant)));
        }
        Ok(own)
    }

    /// The version of its experiment that runs at this moment.
    pub(crate) fn version_at(&self, now: Time) -> Version {
        self.experiment.as_ref().map_or(Version::A, |experiment| experiment.0.version_at(now))
    }

    /// The rules by which matches are made at this moment, which an experiment alternates.
    pub(crate) fn at(&self, now: Time) -> &Self {
        let variant = self.experiment.as_ref().filter(|_| self.version_at(now) == Version::B);
        variant.map_or(self, |experiment| &experiment.1)
    }

    fn compile(config: &Config, name: &Name, queue: &QueueConfig) -> Result<Self, Fault> {
        let rules = Rules::new(queue).map_err(|faults| {
            let first = faults.into_iter().next().unwrap_or_else(|| Fault::new("is not valid"));
            first.within(name).within("queues")
        })?;
        let ladder = queue.ladder.clone().unwrap_or_else(|| name.clone());
        let settings = config.ladder(&ladder);
        let model = Model::new(settings.model, &settings.rating);
        let summary = |team: evenmatch_matcher::TeamSummary| TeamSummary {
            mean: team.mean,
            variance: team.variance,
            heads: team.players,
        };
        let bonus_sizes = if queue.party_bonus.is_empty() { 0 } else { queue.largest_team() };
        Ok(Self {
            name: name.clone(),
            ladder,
            rules,
            roles: queue.role_names(),
            experiment: None,
            party_bonus: (1..=bonus_sizes).map(|size| queue.bonus(size)).collect(),
            win_chance: WinChance::new(move |a, b| model.win_chance(summary(a), summary(b))),
        })
    }

    /// The queue's settings.
    pub fn config(&self) -> &QueueConfig {
        self.rules.config()
    }

    /// An empty matcher, whose win chances are those of the ladder's model.
    pub fn matcher(&self) -> Queue {
        Queue::new(self.rules.clone(), self.win_chance.clone())
    }

    /// What the ladder must allow for, so that it rates a match as it was matched.
    pub fn edge(&self) -> QueueBonuses {
        QueueBonuses::new(self.party_bonus.clone(), self.config().role_weights.clone())
    }

    /// Adds what the ladder knows to what a ticket says. A stated rating is taken as it is.
    pub fn fill(&self, player: &mut Player, known: &Matchable) {
        let skill = &known.skill;
        let played_here = || skill.roles().filter(|(role, ..)| self.roles.contains(role));
        if player.rating.is_none() {
            let rating =
                player.character.as_ref().map_or(skill.rating(), |own| skill.rating_as(own));
            let unrated = self.config().default_rating.filter(|_| skill.games() == 0);
            player.rating = Some(unrated.unwrap_or(rating));
            player.deviation.get_or_insert(skill.deviation());
            player.games.get_or_insert(skill.games());
            player.extra_window = player.extra_window.or(known.window);
            if player.role_ratings.is_empty() && !self.roles.is_empty() {
                let offset = rating - skill.rating();
                let ratings = played_here().map(|(role, _, own)| (role.clone(), own + offset));
                player.role_ratings = ratings.collect();
            }
        }
        if player.roles.is_empty() && player.role_games.is_empty() && !self.roles.is_empty() {
            player.role_games =
                played_here().map(|(role, games, _)| (role.clone(), games)).collect();
        }
        player.suspected_smurf |= skill.is_smurf();
    }
}
