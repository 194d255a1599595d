//! JSON objects as rows: one a line, or in a list anywhere near the top of a document.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Map, Value};

use super::objects::{Keys, Object};
use crate::error::quoted;
use crate::grid::{Grid, GridRow};
use crate::{Lines, ReadError, Source};

/// How deep the rows are looked for, and how deep a row's own values get columns.
const DEEPEST: usize = 4;
/// Keys are cut to this length, since each is repeated for all that it holds.
const LONGEST_KEY: usize = 100;

type Members = Map<String, Value>;
/// An object, and its key if it is one of several alike that are filed under ids or names.
type Keyed<'a> = (Option<&'a str>, &'a Members);

/// Whether a trimmed line is empty, a comment, or the fence of a block copied from a chat.
pub(super) fn holds_no_data(line: &str) -> bool {
    line.is_empty() || ["```", "//", "#"].iter().any(|mark| line.starts_with(mark))
}

pub(super) fn is_whole_object(line: &str) -> bool {
    line.starts_with('{') && serde_json::from_str::<IgnoredAny>(line).is_ok()
}

/// A title such as `[March] results` starts with a bracket too.
pub(super) fn starts_document(line: &str) -> bool {
    let listed = line.strip_prefix('[').map(str::trim_start);
    line.starts_with('{')
        || listed.is_some_and(|rest| rest.is_empty() || rest.starts_with(['{', ']']))
}

pub(super) fn next_object(lines: &mut Lines) -> Result<Option<Object>, ReadError> {
    while let Some(line) = lines.next_line()? {
        if holds_no_data(line.trim()) {
            continue;
        }
        return match serde_json::from_str(line.trim()) {
            Ok(members) => Ok(Some(flat(&members, lines.number()))),
            Err(error) => {
                let cause = error.to_string().replace("line 1 column", "character");
                Err(lines.error(format!("this is not one JSON object: {cause}")))
            }
        };
    }
    Ok(None)
}

/// The document's list of objects with the most `known` keys, and a note if it had to be chosen.
/// An object's place in the list stands for its line.
pub(super) fn document(
    source: &Source,
    known: &dyn Fn(&str) -> bool,
) -> Result<(Grid, Keys, Option<String>), ReadError> {
    let text = source.text()?;
    let lines = text.lines().map(|line| if holds_no_data(line.trim()) { "" } else { line });
    let values: Result<Vec<Value>, _> =
        Deserializer::from_str(&lines.collect::<Vec<_>>().join("\n")).into_iter().collect();
    let values = values.map_err(|error| source.error(format!("this is not JSON: {error}")))?;
    if let [Value::Object(members)] = &values[..]
        && members.iter().all(|(key, value)| !is_nested(value) && !known(key))
        && members.len() > 1
    {
        // A map such as `{"Ana": 1500, "Bo": 1400}` is a table of two columns with no header.
        let rows = members.iter().map(|(key, value)| vec![key.clone(), self::text(value)]);
        let keys = Keys { all: ["1".into(), "2".into()].into(), ..Keys::default() };
        return Ok((Grid::from_rows(rows), keys, None));
    }
    let mut lists = BTreeMap::new();
    values.iter().for_each(|value| gather(value, String::new(), None, 0, &mut lists));
    // An object that wraps a list has the list's keys too, under longer names.
    let is_wrapper = |objects: &[Keyed<'_>]| objects.len() == 1 && values[0].is_object();
    let fit = |path: &str, objects: &[Keyed<'_>]| {
        let mut keys = Keys::default();
        objects.iter().take(20).for_each(|(_, members)| keys.add(&flat(members, 0)));
        let count = keys.all.iter().filter(|key| known(key)).count();
        let is_list = !(path.is_empty() && is_wrapper(objects));
        (count > 1 && is_list, count, objects.len())
    };
    let best = lists.iter().min_by_key(|(path, objects)| Reverse(fit(path, objects)));
    let (path, objects) = best.ok_or_else(|| source.error("the JSON holds no list of objects"))?;
    let objects: Vec<Object> = (1..)
        .zip(objects)
        .map(|(line, (id, members))| {
            let mut object = flat(members, line);
            let id = id.filter(|_| !members.contains_key("id"));
            object.cells.extend(id.map(|id| ("id".into(), id.into())));
            object
        })
        .collect();
    let mut keys = Keys::default();
    objects.iter().for_each(|object| keys.add(object));
    let headings: Vec<String> = keys.all.iter().cloned().collect();
    let row = |object: Object| GridRow { line: object.line, cells: object.in_columns(&headings) };
    let note = (!path.is_empty() && path != "*")
        .then(|| format!("of the JSON, only {} is read", quoted(path)));
    Ok((Grid::new(objects.into_iter().map(row).collect()), keys, note))
}

/// Files each object under its path. Those of one list share a path, as do those under ids.
fn gather<'a>(
    value: &'a Value,
    path: String,
    id: Option<&'a str>,
    depth: usize,
    lists: &mut BTreeMap<String, Vec<Keyed<'a>>>,
) {
    match value {
        Value::Array(items) => {
            items.iter().for_each(|item| gather(item, path.clone(), None, depth, lists))
        }
        Value::Object(members) => {
            let inner = || members.values().map(Value::as_object);
            let first = inner().next().flatten().and_then(|first| first.keys().next());
            let are_alike = members.len() > 1
                && first.is_some_and(|key| {
                    inner().all(|own| own.is_some_and(|own| own.contains_key(key)))
                });
            for (key, value) in members.iter().filter(|_| depth < DEEPEST) {
                if is_nested(value) {
                    gather(
                        value,
                        joined(&path, '.', if are_alike { "*" } else { key }),
                        are_alike.then_some(key),
                        depth + 1,
                        lists,
                    );
                }
            }
            lists.entry(path).or_default().push((id, members));
        }
        _ => {}
    }
}

/// `{"stats": {"kills": 3}}` gives the cell `stats_kills`, and `{"teams": [{"score": 3}]}` gives
/// `teams_1_score`.
fn flat(members: &Members, line: u64) -> Object {
    let mut object = Object { line, ..Object::default() };
    members.iter().for_each(|(key, value)| flatten(key.clone(), value, 0, &mut object));
    object
}

fn flatten(key: String, value: &Value, depth: usize, object: &mut Object) {
    match value {
        Value::Object(inner) if depth < DEEPEST => {
            inner
                .iter()
                .for_each(|(sub, value)| flatten(joined(&key, '_', sub), value, depth + 1, object));
        }
        Value::Array(items) if depth < DEEPEST && items.iter().any(is_nested) => {
            for (place, item) in (1..).zip(items) {
                flatten(joined(&key, '_', &format!("{place}")), item, depth + 1, object);
            }
        }
        _ => {
            object.lists.extend(value.is_array().then(|| key.clone()));
            object.cells.push((key, text(value)));
        }
    }
}

fn is_nested(value: &Value) -> bool {
    value.is_object() || value.is_array()
}

fn joined(outer: &str, mark: char, inner: &str) -> String {
    let mark = (!outer.is_empty()).then_some(mark);
    outer.chars().take(LONGEST_KEY).chain(mark).chain(inner.chars().take(LONGEST_KEY)).collect()
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join("|"),
        other => other.to_string(),
    }
}
