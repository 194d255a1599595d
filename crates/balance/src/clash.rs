//! Explains an impossible request by a set of rules that cannot all hold, with none to spare.

use std::fmt;

use evenmatch_terms::Name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::budget::StepBudget;
use crate::feasible::{self, Feasibility};
use crate::puzzle::{Attendance, Puzzle};
use crate::rule::{Binding, in_words};
use crate::{Request, Rule, RuleKind};

/// Rules that cannot all hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Clash {
    /// Why, in one clause.
    pub reason: String,
    /// The rules. Without any one of them, the rest of this list could hold.
    pub rules: Vec<Rule>,
}

impl Clash {
    /// Drops every rule without which the request is still impossible. Whole runs of rules go first,
    /// since most have no part in the clash. A rule stays if the budget runs out on it.
    pub(crate) fn among(
        request: &Request,
        mut rules: Vec<Binding>,
        budget: &mut StepBudget,
    ) -> Self {
        let attendance = Attendance::open(request);
        let allowance = budget.left() / 16;
        let mut run = rules.len();
        while run > 1 {
            run = run.div_ceil(2);
            let mut start = 0;
            while start < rules.len() && budget.spend(0) {
                let mut fewer = rules.clone();
                fewer.drain(start..rules.len().min(start + run));
                let puzzle = Puzzle::new(request, &fewer, &attendance);
                match budget.within(allowance, |budget| feasible::find(&puzzle, budget)) {
                    Feasibility::Impossible => rules = fewer,
                    Feasibility::Found(_) | Feasibility::Unknown => start += run,
                }
            }
        }
        let rules: Vec<Rule> = rules.into_iter().map(|binding| binding.rule).collect();
        Self { reason: reason(request, &rules), rules }
    }
}

fn reason(request: &Request, rules: &[Rule]) -> String {
    let all = |kind| rules.iter().all(|rule| rule.kind == kind);
    let (teams, playing) = (request.teams, request.playing());
    let size = match playing % teams {
        0 => (playing / teams).to_string(),
        _ => format!("{} or {}", playing / teams, playing / teams + 1),
    };
    let sizes: Vec<usize> = rules.iter().map(|rule| rule.players.len()).collect();
    match sizes[..] {
        _ if all(RuleKind::Roles) => too_few_seats(request, rules),
        [party] if all(RuleKind::Together) => {
            format!("a party of {party} does not fit in a team of {size}")
        }
        _ if all(RuleKind::Together) => {
            format!("parties of {} do not fit in {teams} teams of {size}", in_words(&sizes, "and"))
        }
        [rivals] if all(RuleKind::Apart) => {
            format!("{rivals} players are kept apart, but there are only {teams} teams")
        }
        _ => format!("these rules cannot all hold in {teams} teams of {size}"),
    }
}

fn too_few_seats(request: &Request, rules: &[Rule]) -> String {
    let is_wanted = |role: &&Name| rules.iter().any(|rule| rule.roles.contains(role));
    let (wanted, others): (Vec<&Name>, Vec<&Name>) =
        request.distinct_roles().into_iter().partition(is_wanted);
    let seats = request.roles.iter().filter(is_wanted).count() * request.teams;
    let crowd = format!(
        "{} players accept only {}, with {seats} seats for them",
        rules.len(),
        in_words(&wanted, "or")
    );
    match others[..] {
        [unfilled] => format!("too few can play {unfilled}: {crowd}"),
        _ => crowd,
    }
}

impl fmt::Display for Clash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "no split is possible: {}", self.reason)?;
        self.rules.iter().try_for_each(|rule| write!(out, "\n  - {rule}"))
    }
}
