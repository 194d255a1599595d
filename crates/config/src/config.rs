//! The whole file, and the rules that hold between its tables.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use evenmatch_ladder::LadderConfig;
use evenmatch_matcher::QueueConfig;
use evenmatch_telemetry::AlertsConfig;
use evenmatch_terms::{Fault, Name, message};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

use crate::origin::Origin;
use crate::translations::MESSAGES;
use crate::{AllocatorConfig, ExperimentConfig, LoginConfig, ServerConfig, WebhookConfig};

const MAX_QUEUES: usize = 1000;
const MAX_LADDERS: usize = 1000;
const MAX_WEBHOOKS: usize = 32;

/// An evenmatch config: queues, ladders, alerts and the service's own settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Config {
    /// The queues, by name.
    pub queues: BTreeMap<Name, QueueConfig>,
    /// The ladders, by name. One that a queue rates on has default settings unless it is listed.
    pub ladders: BTreeMap<Name, LadderConfig>,
    /// The experiments, by the queue that each is on.
    pub experiments: BTreeMap<Name, ExperimentConfig>,
    /// When the health figures are bad enough to tell someone.
    pub alerts: AlertsConfig,
    /// The service's limits and retention, and what players may see.
    pub server: ServerConfig,
    /// How players log in without a backend.
    pub login: LoginConfig,
    /// The addresses that are sent events, by name.
    pub webhooks: BTreeMap<Name, WebhookConfig>,
    /// How a match gets the address of its game server.
    pub allocator: AllocatorConfig,
    #[serde(skip)]
    pub(crate) origin: Arc<Origin>,
}

impl Config {
    /// The JSON Schema of the file, for editors.
    pub fn schema() -> Schema {
        // Draft 7 is the newest that TOML editors understand.
        SchemaSettings::draft07().into_generator().into_root_schema_for::<Self>()
    }

    /// The text that it was parsed from, comments and all.
    pub fn text(&self) -> &str {
        &self.origin.text
    }

    /// What stands for it in messages.
    pub fn name(&self) -> &str {
        &self.origin.name
    }

    /// The queue of this name, or a fault that suggests another.
    pub fn queue(&self, name: &str) -> Result<&QueueConfig, Fault> {
        self.queues.get(name).ok_or_else(|| {
            Fault::new(message!("no-such-queue", queue = name.escape_debug()))
                .suggest(name, self.queues.keys().map(Name::as_str))
        })
    }

    /// The name of the ladder that a queue rates on. `None` if there is no such queue.
    pub fn ladder_of(&self, queue: &str) -> Option<&Name> {
        self.queues.get_key_value(queue).map(|(name, queue)| queue.ladder.as_ref().unwrap_or(name))
    }

    /// A ladder's settings: the defaults, if the config does not know it.
    pub fn ladder(&self, name: &str) -> &LadderConfig {
        static DEFAULT: LazyLock<LadderConfig> = LazyLock::new(LadderConfig::default);
        self.ladders.get(name).unwrap_or(&DEFAULT)
    }

    pub(crate) fn add_implied_ladders(&mut self) {
        let rated_on = self.queues.keys().filter_map(|queue| self.ladder_of(queue));
        let implied = rated_on.filter(|name| !self.ladders.contains_key(*name)).cloned();
        let implied = self.origin.implied.get_or_init(|| implied.collect());
        self.ladders.extend(implied.iter().map(|name| (name.clone(), LadderConfig::default())));
    }

    /// Whether the text has a table for this ladder.
    pub(crate) fn lists_ladder(&self, name: &Name) -> bool {
        self.origin.implied.get().is_none_or(|implied| !implied.contains(name))
    }

    /// Everything that is wrong with the settings.
    pub fn check(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut add = |path: &[&str], found: Vec<Fault>| {
            let placed = |fault| path.iter().rfold(fault, Fault::within);
            faults.extend(found.into_iter().map(placed));
        };
        let counts = [
            ("queues", self.queues.len(), MAX_QUEUES),
            ("ladders", self.ladders.len(), MAX_LADDERS),
            ("webhooks", self.webhooks.len(), MAX_WEBHOOKS),
        ];
        for (table, count, most) in counts.into_iter().filter(|(_, count, most)| count > most) {
            add(&[table], vec![Fault::new(message!("too-many", count, most))]);
        }
        for (name, queue) in &self.queues {
            let own = queue.check();
            let unrated = own.is_empty().then(|| self.check_shape(name, queue)).flatten();
            add(&["queues", name], own.into_iter().chain(unrated).collect());
        }
        for (name, ladder) in &self.ladders {
            add(&["ladders", name], ladder.check());
            add(&["ladders", name, "borrow_from"], self.check_lender(name).into_iter().collect());
        }
        for (name, webhook) in &self.webhooks {
            add(&["webhooks", name], webhook.check());
        }
        for (name, experiment) in &self.experiments {
            let faults =
                self.queue(name).map_or_else(|fault| vec![fault], |it| experiment.check(it));
            add(&["experiments", name], faults);
        }
        add(&["alerts"], self.alerts.check());
        add(&["server"], self.server.check());
        add(&["login"], self.login.check());
        add(&["allocator"], self.allocator.check(self.queues.keys(), &self.server.regions));
        faults
    }

    fn check_shape(&self, name: &Name, queue: &QueueConfig) -> Option<Fault> {
        let ladder = self.ladder_of(name)?;
        let shapes = &self.ladder(ladder).shapes;
        let sizes = team_sizes(queue);
        let counts = shapes.is_empty() || shapes.iter().any(|shape| shape.fits(sizes.clone()));
        (!counts).then(|| {
            let sizes: Vec<_> = sizes.iter().map(usize::to_string).collect();
            Fault::at("ladder", message!("shape-not-counted", ladder))
                .help(message!("shape-not-counted-fix", shape = sizes.join("v")))
        })
    }

    fn check_lender(&self, name: &Name) -> Option<Fault> {
        let lender = self.ladder(name).borrow_from.as_ref()?;
        let others = || self.ladders.keys().filter(|other| *other != name);
        (!others().any(|other| other == lender)).then(|| {
            Fault::new(message!("no-such-lender", lender))
                .suggest(lender, others().map(Name::as_str))
        })
    }
}

/// The size of each team of a sound queue's full match.
pub(crate) fn team_sizes(queue: &QueueConfig) -> Vec<usize> {
    let sides = queue.shape().into_iter();
    sides.flat_map(|side| vec![side.team_size as usize; side.teams as usize]).collect()
}
