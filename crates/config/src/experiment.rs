//! The `[experiments.*]` tables: two versions of one queue's rules, which take turns in time.

use evenmatch_matcher::QueueConfig;
use evenmatch_telemetry::experiment::{Design, Metric};
use evenmatch_terms::{Fault, Name, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use toml_edit::{DocumentMut, Item, Table};

use crate::Config;

/// The keys that may differ. The others decide who may queue or what a match is, and a ticket that
/// waits through a change of slices must suit both versions.
const KEYS: [&str; 21] = [
    "autofill",
    "bad_runs",
    "bots",
    "costs",
    "crossplay_opt_out_until",
    "estimate",
    "limits",
    "min_quality",
    "min_team_size",
    "min_teams",
    "party_bonus",
    "party_pull",
    "policy",
    "pools",
    "quality_scale",
    "rating_range_until",
    "ready_check",
    "rematch",
    "start_short_after",
    "uncertainty_window",
    "widen_by",
];
const SHORTEST_DEFAULT_SLICE: Span = Span::from_secs(600);
const PAIRS: std::ops::RangeInclusive<usize> = 6..=5000;

/// An experiment on the queue of this name. Its own rules are version A.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExperimentConfig {
    /// The keys of the queue that version B changes. A table changes only the keys that it has.
    pub rules: Map<String, Value>,
    /// The one figure that decides it.
    pub decides: Metric,
    /// When it starts.
    pub starts: Time,
    /// How long it runs. There is no verdict before that.
    pub length: Span,
    /// How long each version runs at a time. By default three of the queue's timeouts, and at least 10m.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slice: Option<Span>,
}

impl ExperimentConfig {
    /// Version B of a queue.
    pub fn variant(&self, queue: &QueueConfig) -> Result<QueueConfig, Fault> {
        if let Some(key) = self.rules.keys().find(|key| !KEYS.contains(&key.as_str())) {
            let fault = Fault::at(key, "an experiment cannot change this key");
            return Err(fault.help(format!("it can change {}", KEYS.join(", "))).within("rules"));
        }
        let variant = serde_json::from_value(self.merged_into(queue));
        variant.map_err(|error| Fault::at("rules", error.to_string()))
    }

    /// Which version runs when. What waited before a slice has mostly gone within one timeout.
    pub fn design(&self, queue: &QueueConfig) -> Design {
        let slice = self.slice.unwrap_or((queue.timeout * 3).max(SHORTEST_DEFAULT_SLICE));
        let washout = queue.timeout.min(Span::from_millis(slice.millis() / 2));
        let pairs = self.length.millis() / (2 * slice.millis()).max(1);
        let (starts, seed) = (self.starts, self.starts.millis().cast_unsigned());
        Design { starts, slice, washout, pairs: pairs as usize, seed, decides: self.decides }
    }

    pub(crate) fn check(&self, queue: &QueueConfig) -> Vec<Fault> {
        let mut faults = match self.variant(queue) {
            Ok(variant) => variant.check().into_iter().map(|fault| fault.within("rules")).collect(),
            Err(fault) => vec![fault],
        };
        let design = self.design(queue);
        if design.slice < queue.tick * 10 {
            faults.push(Fault::at("slice", "must be at least ten of the queue's ticks"));
        } else if !PAIRS.contains(&design.pairs) {
            let [least, most] =
                [PAIRS.start(), PAIRS.end()].map(|pairs| design.slice * (2 * *pairs as i64));
            let cause = format!("with slices of {}, must be from {least} to {most}", design.slice);
            faults.push(Fault::at("length", cause));
        }
        faults
    }

    fn merged_into(&self, queue: &QueueConfig) -> Value {
        let mut merged = json!(queue);
        merge(&mut merged, &Value::Object(self.rules.clone()));
        merged
    }
}

impl Config {
    /// This config's text, with an experiment added.
    pub fn with_experiment(
        &self,
        queue: &Name,
        experiment: &ExperimentConfig,
    ) -> Result<String, Fault> {
        let mut document = self.document()?;
        let mut tables = Table::new();
        tables.set_implicit(true);
        let own =
            to_toml(&json!(experiment))?.into_table().map_err(|_| Fault::new("not a table"))?;
        let experiments = document.entry("experiments").or_insert(Item::Table(tables));
        experiments[queue.as_str()] = Item::Table(own);
        if experiments.is_inline_table() {
            experiments[queue.as_str()].make_value();
        }
        Ok(document.to_string())
    }

    /// This config's text without a queue's experiment, and if asked, with version B as its rules.
    pub fn without_experiment(&self, queue: &Name, adopts: bool) -> Result<String, Fault> {
        let mut document = self.document()?;
        if let Some(experiment) = self.experiments.get(queue).filter(|_| adopts) {
            let merged = experiment.merged_into(self.queue(queue)?);
            for key in experiment.rules.keys() {
                document["queues"][queue.as_str()][key] = to_toml(&merged[key])?;
            }
        }
        let experiments = document.get_mut("experiments").and_then(Item::as_table_like_mut);
        experiments.map(|all| all.remove(queue));
        Ok(document.to_string())
    }

    fn document(&self) -> Result<DocumentMut, Fault> {
        self.text().parse().map_err(|error| Fault::new(format!("{error}")))
    }
}

fn merge(base: &mut Value, change: &Value) {
    match (base, change) {
        (Value::Object(base), Value::Object(change)) => {
            base.retain(|_, value| !value.is_null());
            change
                .iter()
                .for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value));
        }
        (base, change) => base.clone_from(change),
    }
}

fn to_toml(value: &Value) -> Result<Item, Fault> {
    let text =
        toml::Value::try_from(value).map_err(|error| Fault::at("rules", error.to_string()))?;
    text.to_string().parse().map(Item::Value).map_err(|error| Fault::new(format!("{error}")))
}
