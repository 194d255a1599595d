//! Edits of a config's text that start and end an experiment. They keep its comments and layout.

use evenmatch_terms::{Fault, Name};
use serde_json::{Value, json};
use toml_edit::{DocumentMut, Item, Table};

use crate::{Config, ExperimentConfig};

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
            let rules = Value::Object(experiment.rules.clone());
            write_change(&mut document["queues"][queue.as_str()], &rules, &merged)?;
        }
        let experiments = document.get_mut("experiments").and_then(Item::as_table_like_mut);
        experiments.map(|all| all.remove(queue));
        Ok(document.to_string())
    }

    fn document(&self) -> Result<DocumentMut, Fault> {
        self.text().parse().map_err(|error| Fault::new(format!("{error}")))
    }
}

/// Writes only the keys that `change` has. `merged` is the whole value with that change made.
fn write_change(item: &mut Item, change: &Value, merged: &Value) -> Result<(), Fault> {
    match change.as_object().filter(|_| item.is_table_like()) {
        Some(keys) => {
            for (key, change) in keys {
                write_change(&mut item[key], change, &merged[key])?;
            }
        }
        None => *item = to_toml(if item.is_none() { change } else { merged })?,
    }
    Ok(())
}

fn to_toml(value: &Value) -> Result<Item, Fault> {
    let text =
        toml::Value::try_from(value).map_err(|error| Fault::at("rules", error.to_string()))?;
    text.to_string().parse().map(Item::Value).map_err(|error| Fault::new(format!("{error}")))
}
