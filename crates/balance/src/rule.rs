//! A request's rules as one list, so that each can be named, checked or left out on its own.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use evenmatch_terms::{Name, PlayerId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Player, Request};

/// One thing that a split must respect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SplitRule")]
#[non_exhaustive]
pub struct Rule {
    /// What it demands.
    pub kind: RuleKind,
    /// Whom it binds.
    pub players: Vec<PlayerId>,
    /// The party, keep-apart label or grade that it comes from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<Name>,
    /// The team of a pin, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<usize>,
    /// The roles that it allows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<Name>,
}

/// What a rule demands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "SplitRuleKind")]
#[non_exhaustive]
pub enum RuleKind {
    /// Those of the players who play are in one team.
    Together,
    /// No two of the players are in one team.
    Apart,
    /// The player is in the given team.
    Team,
    /// The player has one of the given roles.
    Roles,
    /// Each team has the same number of the players, within one, because they share a grade.
    Grade,
    /// Each team has the same number of the players, within one, because they are unranked.
    Unranked,
}

/// A rule with its players' places in the roster.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub(crate) rule: Rule,
    pub(crate) members: Vec<usize>,
}

impl Binding {
    fn new(request: &Request, kind: RuleKind, members: Vec<usize>) -> Self {
        let players = members.iter().map(|&member| request.players[member].name.clone()).collect();
        Self { rule: Rule { kind, players, label: None, team: None, roles: Vec::new() }, members }
    }
}

/// Every rule of a checked request.
pub(crate) fn rules_of(request: &Request) -> Vec<Binding> {
    let unranked = (0..request.players.len())
        .filter(|&place| request.spread_unranked && request.players[place].unranked);
    let mut rules = labelled(request, RuleKind::Together, |player| player.party.as_slice());
    rules.extend(listed(request, RuleKind::Together, &request.together));
    rules.extend(labelled(request, RuleKind::Apart, |player| &player.apart));
    rules.extend(listed(request, RuleKind::Apart, &request.apart));
    rules.extend(labelled(request, RuleKind::Grade, |player| player.grade.as_slice()));
    rules.push(Binding::new(request, RuleKind::Unranked, unranked.collect()));
    rules.retain(|binding| binding.members.len() > 1);

    let roles = request.distinct_roles();
    for (place, player) in request.players.iter().enumerate() {
        if player.team.is_some() {
            let mut pin = Binding::new(request, RuleKind::Team, vec![place]);
            pin.rule.team = player.team;
            rules.push(pin);
        }
        let wanted = if player.role.is_some() { player.role.as_slice() } else { &player.roles };
        let accepted: Vec<Name> =
            roles.iter().copied().filter(|role| wanted.contains(role)).cloned().collect();
        if (1..roles.len()).contains(&accepted.len()) {
            let mut choice = Binding::new(request, RuleKind::Roles, vec![place]);
            choice.rule.roles = accepted;
            rules.push(choice);
        }
    }
    rules
}

fn labelled(request: &Request, kind: RuleKind, labels: fn(&Player) -> &[Name]) -> Vec<Binding> {
    let mut groups: BTreeMap<&Name, BTreeSet<usize>> = BTreeMap::new();
    for (place, player) in request.players.iter().enumerate() {
        for label in labels(player) {
            groups.entry(label).or_default().insert(place);
        }
    }
    let bind = |(label, members): (&Name, BTreeSet<usize>)| {
        let mut binding = Binding::new(request, kind, members.into_iter().collect());
        binding.rule.label = Some(label.clone());
        binding
    };
    groups.into_iter().map(bind).collect()
}

fn listed(request: &Request, kind: RuleKind, groups: &[Vec<PlayerId>]) -> Vec<Binding> {
    let places = request.places_by_name();
    let bind = |group: &Vec<PlayerId>| {
        let members: BTreeSet<usize> =
            group.iter().filter_map(|name| places.get(name).copied()).collect();
        Binding::new(request, kind, members.into_iter().collect())
    };
    groups.iter().map(bind).collect()
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let players = in_words(&self.players, "and");
        match self.kind {
            RuleKind::Together => write!(out, "{players} are kept together"),
            RuleKind::Apart => write!(out, "{players} are kept apart"),
            RuleKind::Team => write!(out, "{players} is pinned to team {}", self.team.unwrap_or(0)),
            RuleKind::Roles => write!(out, "{players} plays only {}", in_words(&self.roles, "or")),
            RuleKind::Grade => write!(out, "{players} are shared out evenly"),
            RuleKind::Unranked => write!(out, "{players} are shared out evenly (unranked)"),
        }?;
        self.label.iter().try_for_each(|label| write!(out, " ({label})"))
    }
}

/// "a, b and c".
pub(crate) fn in_words(items: &[impl ToString], last_joint: &str) -> String {
    let words: Vec<String> = items.iter().map(ToString::to_string).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {last_joint} {last}", rest.join(", "))
        }
        _ => words.concat(),
    }
}
