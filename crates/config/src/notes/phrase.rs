//! One setting, and its values, in words.

use evenmatch_terms::{Language, MessageId, Span, say};
use serde_json::Value;

use super::settings::{CHOICES, Kind, SETTINGS};
use crate::translations::MESSAGES;

/// Writes the sentences about one setting.
#[derive(Clone, Copy)]
pub(super) struct Phrase {
    pub(super) key: &'static str,
    pub(super) kind: Kind,
    label: MessageId,
    language: Language,
}

impl Phrase {
    pub(super) fn all(language: Language) -> impl Iterator<Item = Self> {
        SETTINGS.iter().map(move |&(key, kind, label)| Self { key, kind, label, language })
    }

    /// The sentence for a change. `name` is what the key's `*` stood for.
    pub(super) fn changed(self, name: &str, old: &Value, new: &Value) -> String {
        let (label, language) = (self.label(name), self.language);
        let rose = new.as_f64().unwrap_or(0.0) > old.as_f64().unwrap_or(0.0);
        match self.kind {
            Kind::Weight if rose => say!(language, "weight-rose", label),
            Kind::Weight => say!(language, "weight-fell", label),
            Kind::Switch | Kind::Rule => match (old, new) {
                (_, Value::Bool(true)) => say!(language, "turned-on", label),
                (_, Value::Bool(false)) => say!(language, "turned-off", label),
                (Value::Null, _) => say!(language, "added", label),
                (_, Value::Null) => say!(language, "removed", label),
                _ => say!(language, "adjusted", label),
            },
            _ => {
                let (now, was) = (self.value(new), self.value(old));
                let sentence = say!(language, "changed", label, now, was);
                match self.effect(old, new) {
                    Some(effect) => format!("{sentence} {effect}"),
                    None => sentence,
                }
            }
        }
    }

    /// The sentence for a setting of a feature that is itself new.
    pub(super) fn stated(self, name: &str, value: &Value) -> Option<String> {
        let says_something = !matches!(self.kind, Kind::Switch | Kind::Rule) && !value.is_null();
        says_something.then(|| format!("{}: {}.", self.label(name), self.value(value)))
    }

    fn label(self, name: &str) -> String {
        MESSAGES.format(self.language, self.label, &[("name", &name)])
    }

    /// What players will feel, where a limit on skill only tightens or only loosens.
    fn effect(self, old: &Value, new: &Value) -> Option<&'static str> {
        const WAITS: [i64; 7] = [0, 10, 30, 60, 120, 300, 3600];
        let at = |limit: &Value, secs| {
            let limit = serde_json::from_value::<evenmatch_matcher::Limit>(limit.clone());
            limit.map_or(f64::INFINITY, |limit| limit.at(Span::from_secs(secs)))
        };
        let sometimes = |a, b| WAITS.iter().any(|secs| at(a, *secs) < at(b, *secs));
        match (self.kind == Kind::SkillLimit).then(|| (sometimes(new, old), sometimes(old, new)))? {
            (true, false) => Some(say!(self.language, "effect-of-tighter-limit")),
            (false, true) => Some(say!(self.language, "effect-of-looser-limit")),
            _ => None,
        }
    }

    fn value(self, value: &Value) -> String {
        match value {
            Value::Number(number) => self.number(number.as_f64().unwrap_or_default()),
            Value::String(text) => self.text(text),
            Value::Object(_) if value.get("after").is_some() => self.step(value),
            Value::Object(_) => self.line(value),
            Value::Array(items) if !items.is_empty() => {
                items.iter().map(|item| self.value(item)).collect::<Vec<_>>().join(", ")
            }
            _ => self.unset().into(),
        }
    }

    /// What it means to leave the setting out.
    fn unset(self) -> &'static str {
        let (key, language) = (self.key, self.language);
        match self.kind {
            Kind::ListOrAll => say!(language, "unset-all"),
            Kind::TimeOrWholeWait => say!(language, "unset-whole-wait"),
            _ if key.contains("max") || key.contains("limits") => say!(language, "unset-unlimited"),
            _ if key.ends_with("placement_games") => say!(language, "unset-as-for-newcomers"),
            _ => say!(language, "unset-none"),
        }
    }

    fn number(self, number: f64) -> String {
        let (rounded, language) = (|number: f64| (number * 100.0).round() / 100.0, self.language);
        match self.kind {
            Kind::Share => format!("{}%", rounded(number * 100.0)),
            Kind::Percent => format!("{}%", rounded(number)),
            Kind::Millis => format!("{} ms", rounded(number)),
            Kind::Points | Kind::SkillLimit => say!(language, "points", count = rounded(number)),
            _ => rounded(number).to_string(),
        }
    }

    fn text(self, text: &str) -> String {
        let choice = CHOICES.iter().find(|(value, _)| *value == text);
        match self.kind {
            Kind::Time | Kind::TimeOrWholeWait => self.span(text),
            Kind::Date => {
                text.trim_end_matches("T00:00:00Z").replace('T', " ").replace('Z', " UTC")
            }
            Kind::Word => choice.map_or(text, |(_, id)| MESSAGES.text(self.language, *id)).into(),
            _ => text.into(),
        }
    }

    /// One step of a limit that widens in steps.
    fn step(self, step: &Value) -> String {
        let bound = self.value(step.get("max").unwrap_or(&step["min"]));
        match step["after"].as_str().unwrap_or_default() {
            "0s" => bound,
            after => say!(self.language, "widening-step", bound, wait = self.span(after)),
        }
    }

    /// A limit that widens steadily.
    fn line(self, line: &Value) -> String {
        let [start, growth] = ["start", "per_second"].map(|key| self.value(&line[key]));
        match line.get("max").map(|max| self.value(max)) {
            Some(cap) => say!(self.language, "widening-capped", start, growth, cap),
            None => say!(self.language, "widening", start, growth),
        }
    }

    /// A length of time, in the largest unit that divides it.
    fn span(self, text: &str) -> String {
        let (secs, language) = (text.parse().map_or(0.0, Span::secs_f64), self.language);
        let whole = |unit: f64| (secs > 0.0 && secs % unit == 0.0).then_some(secs / unit);
        if let Some(count) = whole(604_800.0) {
            say!(language, "weeks", count)
        } else if let Some(count) = whole(86_400.0) {
            say!(language, "days", count)
        } else if let Some(count) = whole(3600.0) {
            say!(language, "hours", count)
        } else if let Some(count) = whole(60.0) {
            say!(language, "minutes", count)
        } else {
            say!(language, "seconds", count = secs)
        }
    }
}
