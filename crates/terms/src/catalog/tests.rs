//! Checks every pair of Fluent files in the workspace against the source that uses it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};

use crate::{Catalog, Language, say};

type Variables = BTreeSet<String>;

#[test]
fn a_variable_reads_as_it_was_written() {
    static MESSAGES: Catalog = Catalog::new("quoted = “{ $text }”", "");
    for text in ["007", "1.50", "+1", "-0", "1e3", "NaN", "18446744073709551615", "{ $text }", ""] {
        assert_eq!(say!(Language::English, "quoted", text), format!("“{text}”"));
    }
}

#[test]
fn a_count_chooses_its_plural() {
    static MESSAGES: Catalog =
        Catalog::new("days = { $count ->\n [one] 1 day\n *[other] { $count } days\n}", "");
    let days = [1.0, 1.5, 2.0].map(|count| say!(Language::English, "days", count));
    assert_eq!(days, ["1 day", "1.5 days", "2 days"]);
}

#[test]
fn every_message_is_used_and_has_the_same_variables_in_the_source_and_both_languages() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut faults = Vec::new();
    let strays = check_folder(crates, &mut faults);
    faults.extend(strays.iter().map(|(id, _)| format!("`{id}` has no en.ftl above its source")));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let own = calls_in(include_str!("../fault.rs"));
    assert!(own.contains(&("did-you-mean".into(), Some(["word".into()].into()))), "{own:?}");
}

/// Gives the calls under this folder that belong to a catalog further up.
fn check_folder(folder: &Path, faults: &mut Vec<String>) -> Vec<(String, Option<Variables>)> {
    let mut calls = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with("terms/src/catalog") {
            calls.extend(check_folder(&path, faults));
        } else if path.extension().is_some_and(|it| it == "rs" || it == "js" || it == "html") {
            calls.extend(calls_in(&fs::read_to_string(path).unwrap()));
        }
    }
    if !folder.join("en.ftl").exists() {
        return calls;
    }
    for file in ["en.ftl", "ko.ftl"].map(|name| folder.join(name)) {
        let (messages, place) = (messages_in(&file), file.display());
        for (id, passed) in &calls {
            match messages.get(id) {
                None => faults.push(format!("{place} lacks `{id}`")),
                Some(wanted) if passed.as_ref().is_some_and(|passed| passed != wanted) => {
                    faults.push(format!("{place}: `{id}` has {wanted:?}, and is given {passed:?}"));
                }
                Some(_) => {}
            }
        }
        let unused = messages.keys().filter(|id| calls.iter().all(|(used, _)| used != *id));
        faults.extend(unused.map(|id| format!("{place}: nothing uses `{id}`")));
    }
    let [english, korean] = ["en.ftl", "ko.ftl"].map(|name| messages_in(&folder.join(name)));
    let unlike = english.iter().filter(|(id, own)| korean.get(*id).is_some_and(|it| it != *own));
    faults.extend(unlike.map(|(id, _)| format!("the languages give `{id}` different variables")));
    Vec::new()
}

fn messages_in(file: &Path) -> BTreeMap<String, Variables> {
    let (source, place) = (fs::read_to_string(file).unwrap(), file.display());
    let resource = fluent_syntax::parser::parse(source.as_str())
        .unwrap_or_else(|(_, errors)| panic!("{place}: {errors:?}"));
    let mut messages = BTreeMap::new();
    for entry in resource.body {
        let Entry::Message(message) = entry else { continue };
        let (id, variables) = (message.id.name, variables_in(&message.value.unwrap()));
        assert!(messages.insert(id.to_owned(), variables).is_none(), "{place} has `{id}` twice");
    }
    messages
}

fn variables_in(pattern: &Pattern<&str>) -> Variables {
    let mut variables = Variables::new();
    for element in &pattern.elements {
        let PatternElement::Placeable { expression } = element else { continue };
        let (Expression::Inline(inline) | Expression::Select { selector: inline, .. }) = expression;
        match inline {
            InlineExpression::VariableReference { id } => variables.extend([id.name.into()]),
            InlineExpression::StringLiteral { .. } => {}
            other => panic!("this test cannot follow {other:?}"),
        }
        if let Expression::Select { variants, .. } = expression {
            variables.extend(variants.iter().flat_map(|variant| variables_in(&variant.value)));
        }
    }
    variables
}

/// Each id that Rust, JavaScript or HTML names, with the variables that it passes. A `MessageId`
/// does not show them.
fn calls_in(source: &str) -> Vec<(String, Option<Variables>)> {
    let after = |opening: &'static str| {
        let starts = source.match_indices(opening).map(|(at, _)| at);
        let whole = starts.filter(|at| !source[..*at].ends_with(|c: char| c.is_alphanumeric()));
        whole.map(move |at| &source[at + opening.len()..])
    };
    let mut calls = Vec::new();
    for (opening, id_at) in [("say!(", 1), ("message!(", 0), ("say(", 0), ("MessageId(", 0)] {
        for call in after(opening).map(arguments) {
            let literal = call.get(id_at).and_then(|id| id.strip_prefix('"')?.strip_suffix('"'));
            let Some(id) = literal else { continue };
            let passed = call[id_at + 1..].iter().flat_map(|argument| {
                argument.strip_prefix('{').map_or_else(|| vec![*argument], arguments)
            });
            let names = passed.filter_map(|it| Some(it.split(['=', ':']).next()?.trim().into()));
            calls.push((id.into(), (opening != "MessageId(").then(|| names.collect())));
        }
    }
    for rest in after("data-say=\"").chain(after("data-hint=\"")) {
        calls.push((rest.split('"').next().unwrap().into(), Some(Variables::new())));
    }
    calls
}

/// Splits the text at its outermost commas, up to the bracket that closes it.
fn arguments(text: &str) -> Vec<&str> {
    let (mut found, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
    for (at, sign) in text.char_indices() {
        match sign {
            '"' if !text[..at].ends_with('\\') => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ',' | ')' | ']' | '}' if depth == 0 => {
                found.extend(Some(text[start..at].trim()).filter(|it| !it.is_empty()));
                start = at + 1;
                if sign != ',' {
                    break;
                }
            }
            _ => {}
        }
    }
    found
}
