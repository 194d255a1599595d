//! The JSON Schema and the reference in `docs/`, which are made from the config's types.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use evenmatch_config::Config;
use serde_json::Value;

const OPENING: &str = "\
# Config reference

Every key of the [config](config.md). A time is text such as `\"500ms\"`, `\"30s\"`, `\"5m\"`, `\"2h\"`, `\"14d\"` or `\"12w\"`.

This page and [the JSON Schema](config.schema.json) are made from the config's types, by
`EVENMATCH_UPDATE=1 cargo test -p evenmatch-config`.
";

#[test]
fn the_published_schema_is_that_of_the_types() {
    assert_published("config.schema.json", &format!("{:#}\n", Config::schema().to_value()));
}

#[test]
fn the_reference_has_every_key_as_the_types_describe_it() {
    let schema = Config::schema().to_value();
    let mut page = Page { schema: &schema, text: OPENING.into(), written: BTreeSet::new() };
    page.table("", &schema);
    assert_published("config-reference.md", &page.text);
}

fn assert_published(name: &str, expected: &str) {
    let path = Path::new("../../docs").join(name);
    if env::var_os("EVENMATCH_UPDATE").is_some() {
        fs::write(&path, expected).expect("docs/ can be written");
    }
    assert!(
        fs::read_to_string(path).is_ok_and(|published| published == expected),
        "docs/{name} is out of date: run EVENMATCH_UPDATE=1 cargo test -p evenmatch-config"
    );
}

struct Page<'a> {
    schema: &'a Value,
    text: String,
    /// The named types that have their section.
    written: BTreeSet<&'a str>,
}

/// A type that needs a section, and that section's heading.
type Pending<'a> = Vec<(String, &'a Value)>;

impl<'a> Page<'a> {
    /// A section for the table at `path`, and then one for each table within it.
    fn table(&mut self, path: &str, table: &'a Value) {
        let mut pending = Pending::new();
        let heading = if path.is_empty() { "The top level".into() } else { format!("`{path}`") };
        self.text += &format!("\n## {heading}\n\n{}\n\n", description(table));
        if let Some(forms) = table["anyOf"].as_array() {
            for form in forms {
                let inner = format!(
                    "{path}, as {}",
                    if form["items"].is_null() { "a table" } else { "a list" }
                );
                let kind = self.kind(&inner, form, &mut pending);
                self.text += &format!("- {kind}. {}\n", description(form));
            }
        } else {
            self.text += "| key | type | default | meaning |\n|---|---|---|---|\n";
            for (key, property) in table["properties"].as_object().into_iter().flatten() {
                let is_required = items(&table["required"]).any(|required| required == key);
                let default =
                    if is_required { "required".into() } else { default(&property["default"]) };
                let kind = self.kind(
                    format!("{path}.{key}").trim_start_matches('.'),
                    property,
                    &mut pending,
                );
                let meaning = format!("{}{}", description(property), self.choices(property));
                assert!(!description(property).is_empty(), "{path}.{key} needs a doc comment");
                self.text += &format!(
                    "| `{key}` | {kind} | {default} | {} |\n",
                    meaning.replace('|', "\\|")
                );
            }
        }
        pending.into_iter().for_each(|(path, table)| self.table(&path, table));
    }

    /// A value's type in a few words. One with a section of its own is linked, and added to `pending`.
    fn kind(&mut self, path: &str, value: &'a Value, pending: &mut Pending<'a>) -> String {
        let (name, value) = self.resolve(value);
        let has_forms = value["anyOf"].is_array();
        if has_forms || value["properties"].is_object() {
            let heading = if has_forms { name.unwrap_or(path) } else { path };
            let link =
                format!("[{}](#{})", if has_forms { heading } else { "table" }, anchor(heading));
            if !has_forms || self.written.insert(name.unwrap_or_default()) {
                pending.push((heading.into(), value));
            }
            return link;
        }
        let kind = items(&value["type"]).filter_map(Value::as_str).next();
        match (kind, value["patternProperties"].as_object().and_then(|all| all.values().next())) {
            (Some("array"), _) => format!("list of {}", self.kind(path, &value["items"], pending)),
            (Some("object"), Some(each)) => format!("{} by number", self.kind(path, each, pending)),
            (Some("object"), None) if value["additionalProperties"] == true => "table".into(),
            (Some("object"), None) => {
                format!(
                    "{} by name",
                    self.kind(&format!("{path}.NAME"), &value["additionalProperties"], pending)
                )
            }
            (Some("string"), _)
                if value["pattern"].as_str().is_some_and(|units| units.contains("ms|s")) =>
            {
                "time".into()
            }
            (Some("string"), _) if value["format"] == "date-time" => "date".into(),
            (Some("string"), _) => "text".into(),
            (Some("integer"), _) => "whole number".into(),
            (Some("boolean"), _) => "true or false".into(),
            (other, _) => other.unwrap_or("choice").into(),
        }
    }

    fn choices(&self, property: &'a Value) -> String {
        let choice = |one: &Value| format!("<br>`{}`: {}", one["const"], description(one));
        items(&self.resolve(property).1["oneOf"]).map(choice).collect()
    }

    /// Looks through references and optionals, to a type and perhaps its name.
    fn resolve(&self, value: &'a Value) -> (Option<&'a str>, &'a Value) {
        if let Some(name) = value["$ref"].as_str().and_then(|to| to.strip_prefix("#/definitions/"))
        {
            return (Some(name), &self.schema["definitions"][name]);
        }
        let forms = items(&value["allOf"]).chain(items(&value["anyOf"]));
        match forms.filter(|form| form["type"] != "null").collect::<Vec<_>>()[..] {
            [only] => self.resolve(only),
            _ => (None, value),
        }
    }
}

/// The items of a list, or a value that stands for a list of one.
fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter(|item| !item.is_null())
}

fn description(value: &Value) -> String {
    value["description"]
        .as_str()
        .unwrap_or_default()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// A table's defaults stand in its own section.
fn default(value: &Value) -> String {
    let written = toml::Value::try_from(value).ok().filter(|value| !value.is_table());
    written.map(|value| format!("`{value}`")).unwrap_or_default()
}

fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(['.', ','], "").replace(' ', "-")
}
