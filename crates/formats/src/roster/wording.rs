//! A split or a bad line in words, in English or Korean.

use std::collections::BTreeMap;

use evenmatch_balance::{Rule, RuleKind, Seat, Split, Team, Warning};
use evenmatch_terms::Name;

use super::say::say;
use super::{Language, Problem};
use crate::error::quoted;

const MOST_PROBLEMS_SHOWN: usize = 30;

/// Describes the splits of one answer.
#[derive(Clone, Copy, Debug)]
pub struct Wording<'a> {
    pub(super) language: Language,
    pub(super) role_labels: &'a BTreeMap<Name, Name>,
}

impl Wording<'_> {
    /// A team's number from 1, its mean and its win chance.
    pub fn team(self, number: usize, team: &Team) -> String {
        let (mean, chance) = (figure(team.mean), percent(team.win_chance));
        say!(
            self.language,
            "Team {number} (mean {mean}, win chance {chance})",
            "{number}팀 (평균 {mean}, 승률 {chance})"
        )
    }

    /// A seat's role, its player, their rating, and what is special about it.
    pub fn seat(self, seat: &Seat) -> [String; 4] {
        let remarks = [
            seat.unranked.then(|| say!(self.language, "unranked", "언랭")),
            seat.off_role.then(|| say!(self.language, "off-role", "부포지션")),
        ];
        let role = seat.role.as_ref().map_or("", |role| self.role(role));
        [
            role.into(),
            seat.name.to_string(),
            figure(seat.rating),
            joined(&remarks.into_iter().flatten().collect::<Vec<_>>()),
        ]
    }

    /// Who sits out, if anyone does.
    pub fn bench(self, split: &Split) -> Option<String> {
        let names = joined(&split.bench);
        (!names.is_empty()).then(|| say!(self.language, "Bench: {names}", "대기: {names}"))
    }

    /// The gap and how sure it is, the lane gaps, and the snake draft, a line each.
    pub fn summary(self, split: &Split) -> Vec<String> {
        let (gap, cost, bound) = (figure(split.gap), figure(split.cost), figure(split.bound));
        let is_uneven = split.warnings.contains(&Warning::UnevenTeams);
        let mut lines = vec![match (split.cost == split.gap, split.optimal) {
            (false, true) if is_uneven => say!(
                self.language,
                "Gap: {gap}; with the empty seat counted, a cost of {cost}, proven the lowest",
                "평균 차이: {gap}, 빈자리를 감안한 비용 {cost} (최적임이 증명됨)"
            ),
            (true, true) => say!(
                self.language,
                "Gap: {gap}, proven the smallest",
                "평균 차이: {gap} (최적임이 증명됨)"
            ),
            (true, false) => say!(
                self.language,
                "Gap: {gap}; no split has less than {bound}",
                "평균 차이: {gap} (어떤 조합도 {bound}보다 작지 않음)"
            ),
            (false, true) => say!(
                self.language,
                "Gap: {gap}; weighted cost {cost}, proven the lowest",
                "평균 차이: {gap}, 가중 비용 {cost} (최적임이 증명됨)"
            ),
            (false, false) => say!(
                self.language,
                "Gap: {gap}; weighted cost {cost}, and no split has less than {bound}",
                "평균 차이: {gap}, 가중 비용 {cost} (어떤 조합도 {bound}보다 작지 않음)"
            ),
        }];
        let lanes: Vec<String> = split
            .lane_gaps
            .iter()
            .map(|lane| format!("{} {}", self.role(&lane.role), figure(lane.gap)))
            .collect();
        let lanes = joined(&lanes);
        lines.extend(
            (!lanes.is_empty())
                .then(|| say!(self.language, "Lane gaps: {lanes}", "라인별 차이: {lanes}")),
        );
        let (gap, chance) = (figure(split.snake_draft.gap), percent(split.snake_draft.win_chance));
        lines.push(say!(
            self.language,
            "A captains' snake draft: gap {gap}, favourite's win chance {chance}",
            "주장이 번갈아 뽑았다면: 평균 차이 {gap}, 우세 팀 승률 {chance}"
        ));
        lines
    }

    /// A split's warnings.
    pub fn cautions(self, split: &Split) -> Vec<String> {
        let korean = |warning: &Warning| match warning {
            Warning::OneSided { win_chance } => {
                format!("우세 팀의 승률이 {:.1}%로, 45–55%를 벗어납니다", win_chance * 100.0)
            }
            Warning::UnevenTeams => "팀 인원이 달라서, 적은 팀에 더 강한 사람을 배정합니다".into(),
            Warning::UnrankedBunched => "조건 때문에 언랭을 고르게 나누지 못했습니다".into(),
            Warning::Repeated => "새 조합을 찾지 못해 이전 조합을 다시 보여 줍니다".into(),
            Warning::Broken { rule } => format!("지켜지지 않은 조건: {}", self.korean_rule(rule)),
            other => other.to_string(),
        };
        let word = |warning| {
            if self.language == Language::Korean { korean(warning) } else { warning.to_string() }
        };
        split.warnings.iter().map(word).collect()
    }

    /// Short lines with no alignment, since a chat's letters differ in width.
    pub(super) fn chat(self, title: Option<String>, split: &Split) -> String {
        let mut lines: Vec<String> = title.iter().map(|title| format!("[{title}]")).collect();
        for (number, team) in (1..).zip(&split.teams) {
            lines.push(self.team(number, team));
            lines.extend(team.players.iter().map(|seat| match &seat.role {
                Some(role) => format!("- {}: {}", self.role(role), seat.name),
                None => format!("- {}", seat.name),
            }));
            lines.push(String::new());
        }
        lines.extend(self.bench(split));
        let gap = figure(split.gap);
        lines.push(say!(self.language, "Gap: {gap}", "평균 차이: {gap}"));
        lines.extend(self.cautions(split).iter().map(|caution| format!("! {caution}")));
        // A player called @everyone must not ring the whole server.
        lines.join("\n").replace("@everyone", "@\u{200B}everyone").replace("@here", "@\u{200B}here")
    }

    pub(super) fn korean_rule(self, rule: &Rule) -> String {
        let demand = match rule.kind {
            RuleKind::Together => "같은 팀".into(),
            RuleKind::Apart => "서로 다른 팀".into(),
            RuleKind::Team => format!("{}팀 고정", rule.team.unwrap_or_default()),
            RuleKind::Roles => format!("{}만 가능", self.roles(&rule.roles)),
            _ => "팀마다 고르게".into(),
        };
        format!("{}: {demand}", joined(&rule.players))
    }

    pub(super) fn roles(self, roles: &[Name]) -> String {
        joined(&roles.iter().map(|role| self.role(role)).collect::<Vec<_>>())
    }

    fn role<'b>(&'b self, role: &'b Name) -> &'b str {
        self.role_labels.get(role).unwrap_or(role)
    }
}

pub(super) fn problems(problems: &[Problem], language: Language) -> String {
    let count = problems.len();
    let mut lines = vec![match count {
        1 => say!(language, "a line cannot be read:", "읽을 수 없는 줄이 있습니다:"),
        _ => {
            say!(language, "{count} lines cannot be read:", "읽을 수 없는 줄이 {count}개 있습니다:")
        }
    }];
    lines.extend(problems.iter().take(MOST_PROBLEMS_SHOWN).map(|one| problem(one, language)));
    lines.extend((count > MOST_PROBLEMS_SHOWN).then(|| "…".into()));
    lines.join("\n  ")
}

pub(super) fn problem(Problem { line, text, message }: &Problem, language: Language) -> String {
    let text = if text.is_empty() { String::new() } else { format!(", {}", quoted(text)) };
    say!(language, "line {line}{text}: {message}", "{line}번째 줄{text}: {message}")
}

/// At most two decimals, and no zeros after the point.
pub(super) fn figure(points: f64) -> String {
    ((points * 100.0).round() / 100.0 + 0.0).to_string()
}

fn percent(chance: f64) -> String {
    format!("{:.1}%", chance * 100.0)
}

pub(super) fn joined(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
