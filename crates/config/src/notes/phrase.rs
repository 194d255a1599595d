//! One setting, and its values, in words.

use evenmatch_terms::Span;
use serde_json::Value;

use super::Language;

/// A line of `phrases.txt`.
#[derive(Clone, Copy)]
pub(super) struct Phrase {
    pub(super) key: &'static str,
    pub(super) kind: &'static str,
    label: &'static str,
    language: Language,
}

impl Phrase {
    pub(super) fn all(language: Language) -> impl Iterator<Item = Self> {
        let lines = include_str!("phrases.txt").lines().filter(|line| !line.starts_with('#'));
        lines.filter_map(move |line| {
            let [key, kind, english, korean] =
                line.split(" | ").collect::<Vec<_>>().try_into().ok()?;
            Some(Self { key, kind, label: language.pick(english, korean), language })
        })
    }

    /// The sentence for a change. `name` is what the key's `*` stood for.
    pub(super) fn changed(self, name: &str, old: &Value, new: &Value) -> String {
        let label = self.label.replace("{}", name);
        let pick = |english, korean| self.language.pick(english, korean);
        let rose = new.as_f64().unwrap_or(0.0) > old.as_f64().unwrap_or(0.0);
        match (self.kind, self.language) {
            ("weight", Language::English) => {
                format!(
                    "Matchmaking now cares {} about {label}.",
                    if rose { "more" } else { "less" }
                )
            }
            ("weight", Language::Korean) => {
                format!("{label}: 이제 {} 중요하게 고려합니다.", if rose { "더" } else { "덜" })
            }
            ("switch" | "rule", _) => match (old, new) {
                (_, Value::Bool(true)) => format!("{label}: {}.", pick("now on", "사용")),
                (_, Value::Bool(false)) => format!("{label}: {}.", pick("now off", "사용 안 함")),
                (Value::Null, _) => format!("{label}: {}.", pick("added", "추가")),
                (_, Value::Null) => format!("{label}: {}.", pick("removed", "삭제")),
                _ => format!("{label}: {}.", pick("adjusted", "조정")),
            },
            _ => {
                let (now, was) = (self.value(new), self.value(old));
                let sentence = match self.language {
                    Language::Korean => format!("{label}: {now} (이전: {was})."),
                    _ => format!("{label}: now {now} (was {was})."),
                };
                sentence + self.effect(old, new)
            }
        }
    }

    /// The sentence for a setting of a feature that is itself new.
    pub(super) fn stated(self, name: &str, value: &Value) -> Option<String> {
        let says_something = !matches!(self.kind, "switch" | "rule") && !value.is_null();
        says_something
            .then(|| format!("{}: {}.", self.label.replace("{}", name), self.value(value)))
    }

    /// What players will feel, where a limit on skill only tightens or only loosens.
    fn effect(self, old: &Value, new: &Value) -> &'static str {
        const WAITS: [i64; 7] = [0, 10, 30, 60, 120, 300, 3600];
        let at = |limit: &Value, secs| {
            let limit = serde_json::from_value::<evenmatch_matcher::Limit>(limit.clone());
            limit.map_or(f64::INFINITY, |limit| limit.at(Span::from_secs(secs)))
        };
        let sometimes = |a, b| WAITS.iter().any(|secs| at(a, *secs) < at(b, *secs));
        match (self.kind == "skill-limit").then(|| (sometimes(new, old), sometimes(old, new))) {
            Some((true, false)) => self.language.pick(
                " Expect closer matches, and somewhat longer waits.",
                " 경기는 더 대등해지고, 대기 시간은 조금 늘 수 있습니다.",
            ),
            Some((false, true)) => self.language.pick(
                " Expect shorter waits, and a wider range of skill.",
                " 대기 시간은 줄고, 실력 차는 커질 수 있습니다.",
            ),
            _ => "",
        }
    }

    fn value(self, value: &Value) -> String {
        let pick = |english: &str, korean: &str| self.language.pick(english, korean).to_owned();
        match value {
            Value::Number(number) => self.number(number.as_f64().unwrap_or_default()),
            Value::String(text) => self.text(text),
            Value::Object(_) if value.get("after").is_some() => self.step(value),
            Value::Object(_) => self.line(value),
            Value::Array(items) if !items.is_empty() => {
                items.iter().map(|item| self.value(item)).collect::<Vec<_>>().join(", ")
            }
            _ if self.kind == "any-count" => pick("all", "전체"),
            _ if self.kind == "lasting" => pick("the whole wait", "대기하는 내내"),
            _ if self.key.contains("max") || self.key.contains("limits") => {
                pick("unlimited", "제한 없음")
            }
            _ if self.key.ends_with("placement_games") => {
                pick("as for newcomers", "신규 플레이어와 같음")
            }
            _ => pick("none", "없음"),
        }
    }

    fn number(self, number: f64) -> String {
        let (number, unit) = match self.kind {
            "share" => (number * 100.0, "%"),
            "percent" => (number, "%"),
            "ms" => (number, " ms"),
            "points" | "skill-limit" if number == 1.0 => {
                (number, self.language.pick(" point", "점"))
            }
            "points" | "skill-limit" => (number, self.language.pick(" points", "점")),
            _ => (number, ""),
        };
        format!("{}{unit}", (number * 100.0).round() / 100.0)
    }

    fn text(self, text: &str) -> String {
        let names_a_choice = !self.key.ends_with("ladder") && !self.key.ends_with("borrow_from");
        let choice =
            || Self::all(self.language).find(|word| word.kind == "choice" && word.key == text);
        match self.kind {
            "time" | "lasting" => self.span(text),
            "date" => text.trim_end_matches("T00:00:00Z").replace('T', " ").replace('Z', " UTC"),
            "word" if names_a_choice => choice().map_or(text, |word| word.label).into(),
            _ => text.into(),
        }
    }

    fn step(self, step: &Value) -> String {
        let bound = self.value(step.get("max").unwrap_or(&step["min"]));
        match (step["after"].as_str().unwrap_or_default(), self.language) {
            ("0s", _) => bound,
            (after, Language::Korean) => format!("{} 뒤 {bound}", self.span(after)),
            (after, _) => format!("{bound} after {}", self.span(after)),
        }
    }

    fn line(self, line: &Value) -> String {
        let [start, growth] = ["start", "per_second"].map(|key| self.value(&line[key]));
        let cap = line.get("max").map(|max| self.value(max));
        match (self.language, cap) {
            (Language::Korean, Some(cap)) => format!("{start}에서 초당 {growth}씩 최대 {cap}까지"),
            (Language::Korean, None) => format!("{start}에서 초당 {growth}씩 증가"),
            (_, Some(cap)) => format!("{start}, widening by {growth} a second up to {cap}"),
            (_, None) => format!("{start}, widening by {growth} a second"),
        }
    }

    fn span(self, text: &str) -> String {
        const UNITS: [(f64, &str, &str); 4] = [
            (604_800.0, "week", "주"),
            (86_400.0, "day", "일"),
            (3600.0, "hour", "시간"),
            (60.0, "minute", "분"),
        ];
        let secs = text.parse().map_or(0.0, Span::secs_f64);
        let whole = UNITS.into_iter().find(|(unit, ..)| secs > 0.0 && secs % unit == 0.0);
        let (unit, english, korean) = whole.unwrap_or((1.0, "second", "초"));
        match (self.language, secs / unit) {
            (Language::Korean, count) => format!("{count}{korean}"),
            (_, 1.0) => format!("1 {english}"),
            (_, count) => format!("{count} {english}s"),
        }
    }
}
