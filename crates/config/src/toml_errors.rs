//! Serde's and TOML's complaints, in a designer's words and with a fix.

use evenmatch_terms::{BadTime, Fault, Message, Span, closest, message};
use serde_json::Value;
use toml::de::DeValue;

use crate::Config;
use crate::translations::MESSAGES;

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
        let fault = Fault::new(message!("unknown-key"));
        let meant = closest(key, known());
        return match home_of(key).filter(|_| meant.is_none_or(|meant| !is_typo(key, meant))) {
            Some(home) => (fault.help(message!("key-belongs-in", key, home)), None),
            None => (fault.suggest(key, known()), meant.map(String::from)),
        };
    }
    let fault = if let Some(missing) = message.strip_prefix("missing field ") {
        Fault::new(message!("key-missing", missing)).help(message!("key-missing-fix", missing))
    } else if message.starts_with("unknown variant") {
        let word = given.and_then(DeValue::as_str).unwrap_or(key);
        Fault::new(message!("not-a-choice", word = word.escape_debug())).suggest(word, known())
    } else if message.starts_with("invalid digit") || message.starts_with("number too") {
        Fault::new(message!("key-not-a-number"))
    } else if complaint.starts_with("invalid ") || message.starts_with("wanted ") {
        wrong_type(expected, key, given)
    } else if message == BadTime::Moment.to_string() {
        Fault::new(message!("expected-time"))
    } else if message == BadTime::Length.to_string() {
        Fault::new(message!("expected-length"))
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
            Fault::new(message!("markdown")).help(message!("markdown-fix"))
        }
        _ if line.split('#').next().is_some_and(|code| code.contains(is_odd_space)) => {
            Fault::new(message!("odd-space")).help(message!("odd-space-fix"))
        }
        _ if text.parse::<Span>().is_ok() => {
            Fault::new(message!("time-needs-quotes")).help(write(format!("\"{text}\"")))
        }
        _ if text.starts_with(['“', '‘']) => {
            Fault::new(message!("curly-quotes")).help(message!("curly-quotes-fix"))
        }
        flag @ ("true" | "false") if text != flag => Fault::new(message).help(write(flag.into())),
        _ if is_word && message.contains("quoted") => {
            Fault::new(message!("text-needs-quotes")).help(write(format!("\"{text}\"")))
        }
        _ if message.contains("duplicate key") => {
            Fault::new(message!("duplicate-key")).help(message!("duplicate-key-fix"))
        }
        _ => Fault::new(message),
    }
}

fn wrong_type(expected: &str, key: &str, given: Option<&DeValue<'_>>) -> Fault {
    let is_text = matches!(expected, "a string" | "");
    let is_table = expected == "a map" || expected.starts_with("struct ");
    let fault = Fault::new(match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" => message!("expected-count"),
        "i32" | "i64" => message!("expected-integer"),
        "f32" | "f64" => message!("expected-number"),
        "a boolean" => message!("expected-boolean"),
        "a sequence" => message!("expected-list"),
        _ if is_text => message!("expected-text"),
        _ if is_table => message!("expected-table"),
        _ => format!("expected {expected}").into(),
    });
    let number = match given {
        Some(DeValue::Integer(number)) => Some(number.to_string()),
        Some(DeValue::Float(number)) => Some(number.to_string()),
        _ => None,
    };
    let is_bare = |text: &str| text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
    match (given.and_then(DeValue::as_str), number) {
        (Some(text), _) if is_bare(text) && !is_table => fault.help(message!("fix-unquote", text)),
        (_, Some(number)) if is_text && is_length_of_time(key) => {
            Fault::new(message!("time-needs-unit")).help(write(format!("\"{number}s\"")))
        }
        _ if expected == "a sequence" => fault.help(message!("fix-make-list")),
        _ if is_table => fault.help(write(format!("`{key} = {{ key = value }}`"))),
        _ => match default_of(key) {
            Some(default) => fault.help(message!("fix-example", key, default)),
            None => fault,
        },
    }
}

fn write(spelling: String) -> Message {
    message!("fix-write", spelling)
}

/// Whether two keys differ by so little that one is surely a typo for the other.
fn is_typo(key: &str, meant: &str) -> bool {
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
