//! Converted queues as TOML that a person would have written.

use evenmatch_matcher::QueueConfig;
use serde_json::{Map, Value, json};

use super::{Conversion, Fate};

/// These come first, in this order. The rest follow by name.
const FIRST_KEYS: &str =
    "name rule teams team_size sides min_teams min_team_size after side per value min max distance";

pub(super) fn config(conversion: &Conversion, ladder: &str) -> String {
    let mut lines = vec!["# Converted from an Amazon GameLift FlexMatch rule set.".to_owned()];
    for fate in [Fate::Dropped, Fate::Changed, Fate::Note] {
        let remarks: Vec<_> =
            conversion.remarks.iter().filter(|remark| remark.fate == fate).collect();
        if !remarks.is_empty() {
            lines.push(format!("#\n# {}:", fate.heading()));
            lines.extend(remarks.iter().map(|remark| format!("# - {remark}")));
        }
    }
    for (name, queue) in &conversion.queues {
        lines.extend(queue_lines(&format!("queues.{}", key(name)), queue));
    }
    lines.push(format!("\n[ladders.{}]", key(ladder)));
    lines.push(
        "# By default a player in placement accepts a wider spread, which FlexMatch would not."
            .into(),
    );
    lines.push("placement = { window = 0 }\n".into());
    lines.join("\n")
}

fn queue_lines(table: &str, queue: &QueueConfig) -> Vec<String> {
    let mut own = json!(queue);
    let usual = json!(QueueConfig::default());
    let [limits, attributes] =
        ["limits", "attributes"].map(|key| own.as_object_mut().and_then(|own| own.remove(key)));
    let always =
        |key: &str| key == "timeout" || (queue.sides.is_empty() && key.starts_with("team"));
    let stated =
        entries(&own).into_iter().filter(|(key, value)| always(key) || usual[key] != **value);
    let stated = stated.map(|(key, value)| match value.as_object() {
        Some(table) => {
            let changed = table.iter().filter(|(inner, value)| usual[key][inner] != **value);
            pair(
                key,
                &changed
                    .map(|(key, value)| (key.clone(), value.clone()))
                    .collect::<Map<_, _>>()
                    .into(),
            )
        }
        None => pair(key, value),
    });
    let mut lines: Vec<String> = [format!("\n[{table}]")].into_iter().chain(stated).collect();
    let limits = limits.iter().map(|limits| (format!("\n[{table}.limits]"), limits));
    let rules = attributes.iter().filter_map(Value::as_array).flatten();
    for (header, table) in
        limits.chain(rules.map(|rule| (format!("\n[[{table}.attributes]]"), rule)))
    {
        let pairs = pairs(table);
        lines.extend((!pairs.is_empty()).then_some(header).into_iter().chain(pairs));
    }
    lines
}

fn entries(table: &Value) -> Vec<(&String, &Value)> {
    let mut entries: Vec<_> = table.as_object().into_iter().flatten().collect();
    entries.sort_by_key(|(key, _)| {
        FIRST_KEYS.split(' ').position(|first| first == *key).unwrap_or(usize::MAX)
    });
    entries
}

fn pairs(table: &Value) -> Vec<String> {
    entries(table).into_iter().map(|(key, value)| pair(key, value)).collect()
}

fn pair(name: &str, value: &Value) -> String {
    match value.as_array().filter(|_| name == "sides") {
        Some(sides) => format!(
            "sides = [\n{}]",
            sides.iter().map(|side| format!("  {},\n", inline(side))).collect::<String>()
        ),
        None => format!("{} = {}", key(name), inline(value)),
    }
}

fn inline(value: &Value) -> String {
    match value {
        Value::Object(_) => format!("{{ {} }}", pairs(value).join(", ")),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::String(text) => toml::Value::from(text.as_str()).to_string(),
        other => other.to_string().trim_end_matches(".0").into(),
    }
}

fn key(name: &str) -> String {
    let is_bare =
        name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    if is_bare { name.into() } else { inline(&name.into()) }
}
