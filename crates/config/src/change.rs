//! What may change while a game is live, and what must be confirmed first.

use evenmatch_terms::{Fault, message};
use serde_json::{Value, json};
use toml_edit::{DocumentMut, Item, Table};

use crate::translations::MESSAGES;
use crate::{Config, ConfigError};

/// The keys that name an outside address, a secret or a file. Whoever could set them could make a
/// node call out, or read from its machine, so only the config file sets them.
const FILE_ONLY: [&[&str]; 10] = [
    &["webhooks"],
    &["allocator", "url"],
    &["allocator", "region_urls"],
    &["allocator", "secret_env"],
    &["allocator", "ca_file"],
    &["allocator", "identity_file"],
    &["login", "issuers"],
    &["login", "steam"],
    &["login", "trusted_proxies"],
    &["server", "allowed_origins"],
];

impl Config {
    /// A fault for each key that only the config file may set, and that `new` changes.
    pub fn file_only_changes(&self, new: &Self) -> Vec<Fault> {
        let fault = |path: &[&str]| {
            let fault = Fault::new(message!("file-only"));
            path.iter().rfold(fault.help(message!("file-only-fix")), Fault::within)
        };
        self.differing_file_keys(new).map(fault).collect()
    }

    /// This config, with the keys that only the file may set as `current` has them.
    pub fn with_file_keys_of(&self, current: &Self) -> Result<Self, ConfigError> {
        let (Ok(mut own), Ok(theirs)) =
            (self.text().parse::<DocumentMut>(), current.text().parse::<DocumentMut>())
        else {
            return Ok(self.clone());
        };
        for path in self.differing_file_keys(current) {
            let wanted = path.iter().try_fold(theirs.as_item(), |table, key| table.get(key));
            let Some((key, tables)) = path.split_last() else { continue };
            let parent = tables.iter().fold(own.as_item_mut(), |parent, name| {
                parent[name].or_insert(Item::Table(Table::new()))
            });
            // As an inline value it fits wherever its parent stands, and however that is written.
            match wanted.and_then(|item| item.clone().into_value().ok()) {
                Some(value) => parent[key] = Item::Value(value),
                None => drop(parent.as_table_like_mut().map(|table| table.remove(key))),
            }
        }
        Self::parse(&own.to_string(), self.name())
    }

    /// What putting `new` in force would do that going back to this config would not undo.
    pub fn irreversible_changes(&self, new: &Self) -> Vec<Fault> {
        let mut changes = Vec::new();
        if new.server.retention < self.server.retention {
            let cause = message!("irreversible-retention", retention = new.server.retention);
            changes.push(Fault::at("retention", cause).within("server"));
        }
        for (name, ladder) in &new.ladders {
            let Some(old) = self.ladders.get(name) else { continue };
            let dates = |season: &evenmatch_ladder::SeasonConfig| {
                json!([season.length, season.starts, season.ends])
            };
            let found = [
                (old.model != ladder.model, "model", message!("irreversible-model")),
                (old.tiers != ladder.tiers, "tiers", message!("irreversible-tiers")),
                (
                    dates(&old.season) != dates(&ladder.season),
                    "season",
                    message!("irreversible-season"),
                ),
            ];
            let found = found.into_iter().filter(|(has_changed, ..)| *has_changed);
            changes.extend(
                found.map(|(_, key, cause)| Fault::at(key, cause).within(name).within("ladders")),
            );
        }
        changes
    }

    /// Whether `new` drops or changes any queue.
    pub fn changes_a_queue(&self, new: &Self) -> bool {
        self.queues.iter().any(|(name, queue)| new.queues.get(name) != Some(queue))
    }

    fn differing_file_keys(
        &self,
        other: &Self,
    ) -> impl Iterator<Item = &'static [&'static str]> + use<> {
        let [own, other] = [self, other].map(|config| json!(config));
        let at =
            |tree: &Value, path: &[&str]| path.iter().fold(tree, |tree, key| &tree[key]).clone();
        FILE_ONLY.into_iter().filter(move |path| at(&own, path) != at(&other, path))
    }
}
