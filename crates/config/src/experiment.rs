//! The `[experiments.*]` tables: two versions of one queue's rules, which take turns in time.

use evenmatch_matcher::QueueConfig;
use evenmatch_telemetry::experiment::{Design, Metric};
use evenmatch_terms::{Fault, Span, Time, message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::translations::MESSAGES;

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
            let fault = Fault::at(key, message!("experiment-fixed-key"));
            return Err(fault
                .help(message!("experiment-fixed-key-fix", keys = KEYS.join(", ")))
                .within("rules"));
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

    /// Everything that is wrong with it, as an experiment on this queue.
    pub fn check(&self, queue: &QueueConfig) -> Vec<Fault> {
        let mut faults = match self.variant(queue) {
            Ok(variant) => variant.check().into_iter().map(|fault| fault.within("rules")).collect(),
            Err(fault) => vec![fault],
        };
        let design = self.design(queue);
        if design.slice < queue.tick * 10 {
            faults.push(Fault::at("slice", message!("experiment-short-slice")));
        } else if !PAIRS.contains(&design.pairs) {
            let [least, most] =
                [PAIRS.start(), PAIRS.end()].map(|pairs| design.slice * (2 * *pairs as i64));
            let cause = message!("experiment-length", least, most, slice = design.slice);
            faults.push(Fault::at("length", cause));
        }
        faults
    }

    pub(crate) fn merged_into(&self, queue: &QueueConfig) -> Value {
        let mut merged = json!(queue);
        merge(&mut merged, &Value::Object(self.rules.clone()));
        merged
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
