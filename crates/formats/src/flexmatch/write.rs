//! Converted queues as TOML that a person would have written.

use evenmatch_matcher::QueueConfig;
use serde_json::{Value as Json, json};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value};

use super::remarks::{Fate, Remark};

/// These come first, in this order. The rest follow by name.
const FIRST_KEYS: &str =
    "name rule teams team_size sides min_teams min_team_size after side per value min max distance";

const WHY_NO_WINDOW: &str =
    "# By default a player in placement accepts a wider spread, which FlexMatch would not.\n";

pub(super) fn config<'a>(
    remarks: &[Remark],
    queues: impl Iterator<Item = (&'a str, &'a QueueConfig)>,
    ladder: &str,
) -> String {
    let mut settings = Table::new();
    settings.insert("placement", inline(&json!({ "window": 0 })).into());
    if let Some(mut key) = settings.key_mut("placement") {
        key.leaf_decor_mut().set_prefix(WHY_NO_WINDOW);
    }
    let mut document = DocumentMut::new();
    document.insert("queues", section(queues.map(|(name, queue)| (name, queue_table(queue)))));
    document.insert("ladders", section([(ladder, settings)].into_iter()));
    format!("{}\n{document}", opening_comment(remarks))
}

fn opening_comment(remarks: &[Remark]) -> String {
    let mut text = "# Converted from an Amazon GameLift FlexMatch rule set.\n".to_owned();
    for fate in [Fate::Dropped, Fate::Changed, Fate::Note] {
        let own = remarks.iter().filter(|remark| remark.fate == fate);
        let lines: String = own.map(|remark| format!("# - {remark}\n")).collect();
        if !lines.is_empty() {
            text += &format!("#\n# {}:\n{lines}", fate.heading());
        }
    }
    text
}

/// Named tables, with no header of their own above them.
fn section<'a>(tables: impl Iterator<Item = (&'a str, Table)>) -> Item {
    let mut section: Table = tables.map(|(name, table)| (name, Item::Table(table))).collect();
    section.set_implicit(true);
    Item::Table(section)
}

/// The queue's teams and timeout, and whatever else is not as by default.
fn queue_table(queue: &QueueConfig) -> Table {
    let (own, usual) = (json!(queue), json!(QueueConfig::default()));
    let is_always_stated =
        |key: &str| key == "timeout" || (queue.sides.is_empty() && key.starts_with("team"));
    let mut table = Table::new();
    for (key, value) in entries(&own) {
        let item = match (key, value) {
            _ if usual[key] == *value && !is_always_stated(key) => continue,
            ("limits", _) => Item::Table(pairs(value).collect()),
            ("attributes", Json::Array(rules)) => {
                let rules = rules.iter().map(|rule| pairs(rule).collect::<Table>());
                Item::ArrayOfTables(rules.collect::<ArrayOfTables>())
            }
            ("sides", Json::Array(sides)) => one_a_line(sides).into(),
            (_, Json::Object(_)) => {
                let changed = pairs(value).filter(|(inner, _)| usual[key][inner] != value[inner]);
                Value::from(changed.collect::<InlineTable>()).into()
            }
            _ => inline(value).into(),
        };
        table.insert(key, item);
    }
    // In a config, limits read best before the rules.
    if let Some(rules) = table.remove("attributes") {
        table.insert("attributes", rules);
    }
    table
}

fn one_a_line(items: &[Json]) -> Value {
    let mut list = Array::new();
    items.iter().for_each(|item| list.push_formatted(inline(item).decorated("\n  ", "")));
    list.set_trailing_comma(true);
    list.set_trailing("\n");
    list.into()
}

fn entries(table: &Json) -> Vec<(&str, &Json)> {
    let entries = table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let mut entries: Vec<_> = entries.map(|(key, value)| (key.as_str(), value)).collect();
    entries.sort_by_key(|(key, _)| {
        FIRST_KEYS.split(' ').position(|first| first == *key).unwrap_or(usize::MAX)
    });
    entries
}

fn pairs(table: &Json) -> impl Iterator<Item = (&str, Value)> {
    entries(table).into_iter().map(|(key, value)| (key, inline(value)))
}

fn inline(value: &Json) -> Value {
    match value {
        Json::Object(_) => pairs(value).collect::<InlineTable>().into(),
        Json::Array(items) => items.iter().map(inline).collect::<Array>().into(),
        Json::String(text) => text.as_str().into(),
        Json::Bool(flag) => (*flag).into(),
        _ => match value.as_f64().unwrap_or_default() {
            whole if whole == whole as i64 as f64 => (whole as i64).into(),
            number => number.into(),
        },
    }
}
