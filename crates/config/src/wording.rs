//! Serde's and TOML's complaints, in a designer's words and with a fix.

use evenmatch_terms::{Fault, Span, closest};
use serde_json::Value;
use toml::de::DeValue;

use crate::Config;

/// The fault that serde's `message` means, and for a misspelt key the one that was meant.
pub(crate) fn explain(
    message: &str,
    path: &[String],
    given: Option<&DeValue<'_>>,
) -> (Fault, Option<String>) {
    let (complaint, expected) = message.rsplit_once(", expected ").unwrap_or((message, ""));
    let known = || expected.split('`').skip(1).step_by(2);
    let key = path.last().map_or("", String::as_str);
    if message.starts_with("unknown field") {
        let fault = Fault::new("unknown key");
        let meant = closest(key, known());
        return match home_of(key).filter(|_| meant.is_none_or(|meant| !is_slip(key, meant))) {
            Some(home) => (fault.help(format!("`{key}` belongs in [{home}]")), None),
            None => (fault.suggest(key, known()), meant.map(String::from)),
        };
    }
    let fault = if let Some(missing) = message.strip_prefix("missing field ") {
        Fault::new(format!("{missing} is missing")).help(format!("add {missing}"))
    } else if message.starts_with("unknown variant") {
        let word = given.and_then(DeValue::as_str).unwrap_or(key);
        Fault::new(format!("`{}` is not a choice here", word.escape_debug())).suggest(word, known())
    } else if message.starts_with("invalid digit") || message.starts_with("number too") {
        Fault::new("this key must be a whole number, 0 or more")
    } else if complaint.starts_with("invalid ") || message.starts_with("wanted ") {
        wrong_type(expected, key, given)
    } else {
        Fault::new(message)
    };
    (fault, None)
}

/// The fault that TOML's `message` about `text` means. `line` is the line that holds the text.
pub(crate) fn explain_syntax(message: &str, text: &str, line: &str) -> Fault {
    let is_odd_space = |letter: char| letter.is_whitespace() && !letter.is_ascii();
    let is_word = text.starts_with(char::is_alphabetic) && !text.contains(char::is_whitespace);
    match text.to_lowercase().as_str() {
        _ if line.starts_with("```") => {
            Fault::new("this is Markdown, not TOML").help("remove the line")
        }
        _ if line.split('#').next().is_some_and(|code| code.contains(is_odd_space)) => {
            Fault::new("a space in this line is not a plain one")
                .help("type the line's spaces again")
        }
        _ if text.parse::<Span>().is_ok() => {
            Fault::new("a length of time needs quotes").help(format!("write \"{text}\""))
        }
        _ if text.starts_with(['“', '‘']) => {
            Fault::new("these quotes are curly").help("use \"")
        }
        flag @ ("true" | "false") if text != flag => {
            Fault::new(message).help(format!("write {flag}"))
        }
        _ if is_word && message.contains("quoted") => {
            Fault::new("text needs quotes").help(format!("write \"{text}\""))
        }
        _ if message.contains("duplicate key") => {
            Fault::new("this key or table is given twice").help("keep one of the two")
        }
        _ => Fault::new(message),
    }
}

fn wrong_type(expected: &str, key: &str, given: Option<&DeValue<'_>>) -> Fault {
    let expected = match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, 0 or more",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a string" | "" => "text in quotes",
        "a sequence" => "a list",
        _ if expected == "a map" || expected.starts_with("struct ") => "a table",
        _ => expected,
    };
    let fault = Fault::new(format!("expected {expected}"));
    let number = match given {
        Some(DeValue::Integer(number)) => Some(number.to_string()),
        Some(DeValue::Float(number)) => Some(number.to_string()),
        _ => None,
    };
    let is_bare = |text: &str| text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
    match (expected, given.and_then(DeValue::as_str), number) {
        (_, Some(text), _) if is_bare(text) && expected != "a table" => {
            fault.help(format!("write {text} without quotes"))
        }
        ("text in quotes", _, Some(number)) if is_length_of_time(key) => {
            Fault::new("a length of time needs a unit").help(format!("write \"{number}s\""))
        }
        ("a list", ..) => fault.help("put it in [ ]"),
        ("a table", ..) => fault.help(format!("write `{key} = {{ key = value }}`")),
        _ => match default_of(key) {
            Some(default) => fault.help(format!("for example, `{key} = {default}`")),
            None => fault,
        },
    }
}

/// Whether two keys differ by so little that one is surely a slip for the other.
fn is_slip(key: &str, meant: &str) -> bool {
    key.len().abs_diff(meant.len()) <= 1
}

/// The tables in which a key most often belongs when it is found in another.
fn home_of(key: &str) -> Option<&'static str> {
    const HOMES: [(&str, &str); 6] = [
        ("QueueConfig", "queues.NAME"),
        ("Limits", "queues.NAME.limits] or [queues.NAME.costs"),
        ("LadderConfig", "ladders.NAME"),
        ("EloConfig", "ladders.NAME.rating.elo"),
        ("SeasonConfig", "ladders.NAME.season"),
        ("ServerConfig", "server"),
    ];
    let schema = Config::schema().to_value();
    let has_key = |table: &str| schema["definitions"][table]["properties"].get(key).is_some();
    HOMES.into_iter().find(|(table, _)| has_key(table)).map(|(_, home)| home)
}

fn is_length_of_time(key: &str) -> bool {
    let is_span = |key: &Value| key["pattern"].as_str().is_some_and(|units| units.contains("ms|s"));
    schemas_of(key).iter().any(is_span)
}

/// The default of a key, if every table that has the key agrees on its type.
fn default_of(key: &str) -> Option<String> {
    let schemas = schemas_of(key);
    let default = &schemas.first()?["default"];
    let agree = schemas.iter().all(|other| other["type"] == schemas[0]["type"]);
    (agree && (default.is_number() || default.is_string() || default.is_boolean()))
        .then(|| default.to_string())
}

fn schemas_of(key: &str) -> Vec<Value> {
    let schema = Config::schema().to_value();
    let tables = schema["definitions"].as_object().into_iter().flat_map(|tables| tables.values());
    tables.filter_map(|table| table["properties"].get(key)).cloned().collect()
}
