//! What each alert says, and where it sends the reader.

use crate::view::{Language, Unit};
use crate::{Alert, AlertKind, Severity};

impl Alert {
    /// What was seen.
    pub fn message_in(&self, language: Language) -> String {
        let place = self.queue.as_deref().or(self.ladder.as_deref()).unwrap_or_default();
        let subject = self.subject.as_deref().unwrap_or_default();
        let unit = if self.kind == AlertKind::Wait { Unit::Seconds } else { Unit::Share };
        let [value, threshold, expected] =
            [self.value, self.threshold, self.expected.unwrap_or(0.0)]
                .map(|figure| unit.show(figure, language));
        let (english, korean) = match self.kind {
            AlertKind::BandWinRate => (
                format!(
                    "In {place}, players rated {subject} win {value} of their games; {expected} was predicted."
                ),
                format!(
                    "{place} 큐에서 레이팅 {subject} 구간의 승률이 {value}입니다(예측 {expected})."
                ),
            ),
            AlertKind::Wait => (
                format!(
                    "In {place}, one player in ten waits {value} or more; the limit is {threshold}."
                ),
                format!(
                    "{place} 큐에서 열 명 중 한 명이 {value} 이상 기다립니다(기준 {threshold})."
                ),
            ),
            AlertKind::TopTiers => (
                format!(
                    "On {place}, {subject} and above hold {value} of ranked players; the target is {expected}."
                ),
                format!(
                    "{place} 래더에서 {subject} 이상 티어의 비율이 {value}입니다(목표 {expected})."
                ),
            ),
            AlertKind::Placement => (
                format!(
                    "On {place}, {value} of players lose most of their ten games after placement; chance explains {expected}."
                ),
                format!(
                    "{place} 래더에서 배치 후 10경기를 대부분 지는 플레이어가 {value}입니다(우연으로는 {expected})."
                ),
            ),
        };
        let message = language.pick(english, korean);
        match &self.waiting {
            Some(waiting) => format!("{message} {}", waiting.message_in(language)),
            None => message,
        }
    }

    /// The likely cause.
    pub fn cause_in(&self, language: Language) -> &'static str {
        match (self.kind, self.severity) {
            (AlertKind::BandWinRate, Severity::Notice) => language.pick(
                "The ratings foresaw it, so they are sound. The pool is thin here, and these players are given weaker opponents.",
                "레이팅이 예측한 결과이므로 레이팅 문제는 아닙니다. 이 구간의 풀이 얕아 더 약한 상대와 매칭되고 있습니다.",
            ),
            (AlertKind::BandWinRate, Severity::Warning) => language.pick(
                "These players are stronger than their ratings say. Ratings move too slowly, or smurfs are passing through.",
                "이 구간 플레이어의 실력이 레이팅보다 높습니다. 레이팅이 너무 느리게 움직이거나 부계정이 지나가고 있습니다.",
            ),
            (AlertKind::Wait, _) => language.pick(
                "The limits are too tight for the number of players, or a role or region is scarce. Widen them sooner, or fill with bots.",
                "플레이어 수에 비해 제한이 너무 엄격하거나 특정 역할·지역이 부족합니다. 제한을 더 빨리 넓히거나 봇으로 채우세요.",
            ),
            (AlertKind::TopTiers, _) => language.pick(
                "Ratings have inflated, or the cuts are too low. Cut the tiers again during the season, add decay, or reset harder between seasons.",
                "레이팅 인플레이션이 생겼거나 티어 기준이 너무 낮습니다. 시즌 중에 티어 기준을 다시 계산하거나, 휴면 강등을 넣거나, 시즌 초기화를 강화하세요.",
            ),
            (AlertKind::Placement, _) => language.pick(
                "Placement leaves newcomers rated above their skill. Start them lower, move them faster, or play more placement games.",
                "배치가 신규 플레이어를 실력보다 높게 평가합니다. 시작 레이팅을 낮추거나, 변동 폭을 키우거나, 배치 경기 수를 늘리세요.",
            ),
        }
    }

    pub(super) fn settings_to_check(&self) -> Vec<String> {
        let (of_queue, of_ladder): (&[&str], &[&str]) = match (self.kind, self.severity) {
            (AlertKind::BandWinRate, Severity::Notice) => (&["limits.spread", "costs.spread"], &[]),
            (AlertKind::BandWinRate, Severity::Warning) => (&[], &["model", "rating"]),
            (AlertKind::Wait, _) => (&["limits", "costs.wait", "bots"], &[]),
            (AlertKind::TopTiers, _) => (&[], &["cuts.every", "decay", "season.reset"]),
            (AlertKind::Placement, _) => (&[], &["placement", "rating"]),
        };
        let tables = [("queues", &self.queue, of_queue), ("ladders", &self.ladder, of_ladder)];
        let mut settings = Vec::new();
        for (table, name, keys) in tables {
            let name = name.as_deref().unwrap_or("*");
            settings.extend(keys.iter().map(|key| format!("{table}.{name}.{key}")));
        }
        settings
    }
}
