//! Patch notes: the difference between two configs, in words that players can read.

mod phrase;
mod settings;

use std::collections::BTreeSet;
use std::fmt;

use evenmatch_terms::{Language, say};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use self::phrase::Phrase;
use self::settings::Kind;
use crate::Config;
use crate::config::team_sizes;
use crate::translations::MESSAGES;

/// What changed between two configs. Its text is Markdown, and leaves out `unseen`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PatchNotes {
    /// The language of the sections.
    pub language: Language,
    /// One for each queue or ladder whose players will notice a change.
    pub sections: Vec<Section>,
    /// The keys that changed too, but mean nothing to players.
    pub unseen: Vec<String>,
}

/// The changes to one queue or ladder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PatchNotesSection")]
#[non_exhaustive]
pub struct Section {
    /// Which queue or ladder.
    pub title: String,
    /// A sentence or two for each change.
    pub notes: Vec<String>,
}

/// What players should be told when `new` replaces `old`.
///
/// ```
/// use evenmatch_config::{Config, Language, patch_notes};
///
/// let old = Config::parse("queues.duel.timeout = '5m'", "old")?;
/// let new = Config::parse("queues.duel.timeout = '90s'", "new")?;
/// assert_eq!(
///     patch_notes(&old, &new, Language::English).to_string(),
///     "## Queue: duel\n\n- Longest time in the queue: now 90 seconds (was 5 minutes)."
/// );
/// # Ok::<(), evenmatch_config::ConfigError>(())
/// ```
pub fn patch_notes(old: &Config, new: &Config, language: Language) -> PatchNotes {
    let (before, mut after) = (as_tree(old), as_tree(new));
    let mut sections = Vec::new();
    for (table, title) in
        [("queues", say!(language, "section-queue")), ("ladders", say!(language, "section-ladder"))]
    {
        for name in keys(&before[table], &after[table]) {
            let notes = match (&before[table][&name], &mut after[table][&name]) {
                (Value::Null, added) => {
                    let mut notes = vec![note_on_new(new, table, &name, language)];
                    notes.extend(opening_times(&added.take(), language));
                    notes
                }
                (was, removed @ Value::Null) => {
                    removed.clone_from(was);
                    vec![say!(language, "section-closed").into()]
                }
                (was, is) => notes_on(table, was, is, language),
            };
            if !notes.is_empty() {
                sections.push(Section { title: format!("{title}: {name}"), notes });
            }
        }
    }
    let mut unseen = Vec::new();
    differences(&before, &after, &mut Vec::new(), &mut unseen);
    PatchNotes { language, sections, unseen }
}

/// The settings as a tree, with what a key's absence means spelt out, and lists keyed by name.
fn as_tree(config: &Config) -> Value {
    let mut tree = json!(config);
    for name in config.queues.keys() {
        let queue = &mut tree["queues"][name.as_str()];
        queue["ladder"] = json!(config.ladder_of(name));
        key_by_name(&mut queue["sides"], |mut sides| sides.swap_remove(0));
        key_by_name(&mut queue["attributes"], Value::Array);
    }
    for (name, settings) in &config.ladders {
        let ladder = &mut tree["ladders"][name.as_str()];
        ladder["placement"]["games"] = settings.placement.most_games().into();
        key_by_name(&mut ladder["tiers"], |mut tiers| tiers.swap_remove(0));
    }
    tree
}

fn key_by_name(list: &mut Value, merge: impl Fn(Vec<Value>) -> Value) {
    let items = list.as_array().map(Vec::as_slice).unwrap_or_default();
    let named = |name: &str| items.iter().filter(|item| item["name"] == name).cloned().collect();
    let names = items.iter().filter_map(|item| item["name"].as_str());
    *list = names.map(|name| (name.to_owned(), merge(named(name)))).collect::<Map<_, _>>().into();
}

fn note_on_new(config: &Config, table: &str, name: &str, language: Language) -> String {
    let sizes = config.queues.get(name).filter(|_| table == "queues").map(team_sizes);
    match sizes.as_deref() {
        None | Some([]) => say!(language, "new").into(),
        Some([size]) => say!(language, "new-for-one-team", size),
        Some([one, other]) => say!(language, "new-for-two-teams", one, other),
        Some(sizes) => say!(
            language,
            "new-for-many-teams",
            players = sizes.iter().sum::<usize>(),
            teams = sizes.len()
        ),
    }
}

/// When a new queue is open, if it has a schedule.
fn opening_times(queue: &Value, language: Language) -> Vec<String> {
    let stated = |phrase: Phrase| {
        phrase.stated("", &queue["schedule"][phrase.key.strip_prefix("queues.schedule.")?])
    };
    Phrase::all(language).filter_map(stated).collect()
}

/// The notes of one queue or ladder. Each change that gets a note is undone in `new`, so that
/// only the others remain.
fn notes_on(table: &str, old: &Value, new: &mut Value, language: Language) -> Vec<String> {
    let (mut notes, mut noted) = (Vec::new(), Vec::<Vec<String>>::new());
    for phrase in Phrase::all(language) {
        let Some(key) = phrase.key.strip_prefix(table).and_then(|key| key.strip_prefix('.')) else {
            continue;
        };
        for (name, path) in places(key, old, new) {
            let [was, is] = [old, &*new].map(|tree| path.iter().fold(tree, |tree, key| &tree[key]));
            if noted.iter().any(|feature| path.starts_with(feature)) {
                notes.extend(phrase.stated(&name, is));
            } else if was != is
                && !(phrase.kind == Kind::Switch && was.is_object() && is.is_object())
            {
                notes.push(phrase.changed(&name, was, is));
                noted.push(path);
            }
        }
    }
    for path in noted {
        let was = path.iter().fold(old, |tree, key| &tree[key]);
        path.iter().fold(&mut *new, |tree, key| &mut tree[key]).clone_from(was);
    }
    notes
}

/// The paths that a key stands for, each with the name in place of its `*`.
fn places(key: &str, old: &Value, new: &Value) -> Vec<(String, Vec<String>)> {
    let path =
        |name: &str| key.split('.').map(|key| if key == "*" { name } else { key }.into()).collect();
    let names = match key.split_once(".*") {
        Some((table, _)) => keys(&old[table], &new[table]),
        None => BTreeSet::from([String::new()]),
    };
    names.into_iter().map(|name| (name.clone(), path(&name))).collect()
}

fn keys(a: &Value, b: &Value) -> BTreeSet<String> {
    [a, b].into_iter().filter_map(Value::as_object).flat_map(Map::keys).cloned().collect()
}

fn differences(old: &Value, new: &Value, path: &mut Vec<String>, found: &mut Vec<String>) {
    if !old.is_object() && !new.is_object() && old != new {
        found.push(path.join("."));
    }
    for key in keys(old, new) {
        path.push(key.clone());
        differences(&old[&key], &new[&key], path, found);
        path.pop();
    }
}

impl fmt::Display for PatchNotes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.sections.is_empty() {
            return out.write_str(say!(self.language, "no-notes"));
        }
        let section =
            |Section { title, notes }: &Section| format!("## {title}\n\n- {}", notes.join("\n- "));
        out.write_str(&self.sections.iter().map(section).collect::<Vec<_>>().join("\n\n"))
    }
}
