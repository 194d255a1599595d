//! A split or a bad line in words, in English or Korean.

use std::collections::BTreeMap;

use evenmatch_balance::{Rule, RuleKind, Seat, Split, Team, Warning};
use evenmatch_terms::{Name, say};

use super::translations::MESSAGES;
use super::{BadLine, Language};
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
        say!(self.language, "team-heading", number, mean, chance)
    }

    /// A seat's role, its player, their rating, and what is special about it.
    pub fn seat(self, seat: &Seat) -> [String; 4] {
        let remarks = [
            seat.unranked.then(|| say!(self.language, "unranked").to_owned()),
            seat.off_role.then(|| say!(self.language, "off-role").to_owned()),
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
        (!names.is_empty()).then(|| say!(self.language, "bench", names))
    }

    /// The gap and how sure it is, the lane gaps, and the snake draft, a line each.
    pub fn summary(self, split: &Split) -> Vec<String> {
        let (gap, cost, bound) = (figure(split.gap), figure(split.cost), figure(split.bound));
        let is_uneven = split.warnings.contains(&Warning::UnevenTeams);
        let mut lines = vec![match (split.cost == split.gap, split.optimal) {
            (false, true) if is_uneven => say!(self.language, "gap-with-empty-seat", gap, cost),
            (true, true) => say!(self.language, "gap-proven", gap),
            (true, false) => say!(self.language, "gap-with-bound", gap, bound),
            (false, true) => say!(self.language, "cost-proven", gap, cost),
            (false, false) => say!(self.language, "cost-with-bound", gap, cost, bound),
        }];
        let lanes: Vec<String> = split
            .lane_gaps
            .iter()
            .map(|lane| format!("{} {}", self.role(&lane.role), figure(lane.gap)))
            .collect();
        let lanes = joined(&lanes);
        lines.extend((!lanes.is_empty()).then(|| say!(self.language, "lane-gaps", lanes)));
        let (gap, chance) = (figure(split.snake_draft.gap), percent(split.snake_draft.win_chance));
        lines.push(say!(self.language, "snake-draft", gap, chance));
        lines
    }

    /// A split's warnings.
    pub fn cautions(self, split: &Split) -> Vec<String> {
        let language = self.language;
        let word = |warning: &Warning| match warning {
            Warning::OneSided { win_chance } => {
                say!(language, "caution-one-sided", chance = percent(*win_chance))
            }
            Warning::UnevenTeams => say!(language, "caution-uneven-teams").to_owned(),
            Warning::UnrankedBunched => say!(language, "caution-unranked-bunched").to_owned(),
            Warning::Repeated => say!(language, "caution-repeated").to_owned(),
            Warning::Broken { rule } => {
                say!(language, "caution-rule-broken", rule = self.rule(rule))
            }
            other => other.to_string(),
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
        lines.push(say!(self.language, "gap", gap));
        lines.extend(self.cautions(split).iter().map(|caution| format!("! {caution}")));
        // A player called @everyone must not ring the whole server.
        lines.join("\n").replace("@everyone", "@\u{200B}everyone").replace("@here", "@\u{200B}here")
    }

    /// In English the balancer words a rule itself.
    pub(super) fn rule(self, rule: &Rule) -> String {
        let (language, players) = (self.language, joined(&rule.players));
        match rule.kind {
            _ if language == Language::English => rule.to_string(),
            RuleKind::Together => say!(language, "rule-together", players),
            RuleKind::Apart => say!(language, "rule-apart", players),
            RuleKind::Team => {
                say!(language, "rule-pinned", players, team = rule.team.unwrap_or_default())
            }
            RuleKind::Roles => {
                say!(language, "rule-roles", players, roles = self.roles(&rule.roles))
            }
            _ => say!(language, "rule-shared-out", players),
        }
    }

    pub(super) fn roles(self, roles: &[Name]) -> String {
        joined(&roles.iter().map(|role| self.role(role)).collect::<Vec<_>>())
    }

    fn role<'b>(&'b self, role: &'b Name) -> &'b str {
        self.role_labels.get(role).unwrap_or(role)
    }
}

pub(super) fn problems(problems: &[BadLine], language: Language) -> String {
    let count = problems.len();
    let mut lines = vec![say!(language, "unreadable-lines", count)];
    lines.extend(problems.iter().take(MOST_PROBLEMS_SHOWN).map(|one| problem(one, language)));
    lines.extend((count > MOST_PROBLEMS_SHOWN).then(|| "…".into()));
    lines.join("\n  ")
}

pub(super) fn problem(BadLine { line, text, message }: &BadLine, language: Language) -> String {
    let text = if text.is_empty() { String::new() } else { format!(", {}", quoted(text)) };
    say!(language, "in-line", line, text, message)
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
