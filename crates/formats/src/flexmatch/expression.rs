//! Property expressions, such as `avg(flatten(teams[*].players.attributes[skill]))`.

use evenmatch_terms::{Fault, Name};

use super::json::Json;
use super::rule_set::RuleSet;
use crate::error::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Avg,
    Count,
    Flatten,
    Max,
    Min,
    SetIntersection,
    /// The format has it, but no rule of evenmatch does.
    Other,
}

/// What is taken from each player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Leaf {
    Player,
    Id,
    Attribute(Name),
}

/// Every function takes one argument, so an expression is a chain of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Expression {
    /// From the outside in. One team's attributes count as flattened already.
    pub(super) functions: Vec<Function>,
    pub(super) teams: Vec<usize>,
    pub(super) leaf: Leaf,
}

/// What a measurement is compared with.
pub(super) enum Reference {
    None,
    Literal(Json),
    Expression(Expression),
}

impl Expression {
    pub(super) fn parse(text: &str, set: &RuleSet) -> Result<Self, Fault> {
        let malformed = || Fault::new(format!("{} is not a property expression", quoted(text)));
        let (mut rest, mut functions) = (text.trim(), Vec::new());
        while let Some((name, inner)) = rest.split_once('(').filter(|(name, _)| !name.contains('['))
        {
            functions.push(Function::named(name.trim()).ok_or_else(malformed)?);
            rest = inner.strip_suffix(')').ok_or_else(malformed)?.trim();
        }
        let selected = rest.strip_prefix("teams[").or(rest.strip_prefix("team["));
        let (names, rest) = selected.and_then(|rest| rest.split_once(']')).ok_or_else(malformed)?;
        let teams = set.teams_named(names)?;
        let attribute =
            rest.strip_prefix(".players.attributes[").and_then(|rest| rest.strip_suffix(']'));
        let leaf = match (attribute, rest.to_ascii_lowercase().as_str()) {
            (Some(name), _) => Leaf::Attribute(set.attribute(name.trim())?.name.clone()),
            (None, ".players") => Leaf::Player,
            (None, ".players[playerid]") => Leaf::Id,
            _ => return Err(malformed()),
        };
        if teams.len() == 1 {
            functions.retain(|function| *function != Function::Flatten);
            functions.extend((leaf != Leaf::Player).then_some(Function::Flatten));
        }
        // The highest of each team's highest is the highest of all.
        if let [outer @ (Function::Max | Function::Min), inner] = functions[..]
            && outer == inner
        {
            functions[1] = Function::Flatten;
        }
        Ok(Self { functions, teams, leaf })
    }

    /// The same players' values, under other functions.
    pub(super) fn with(&self, functions: &[Function]) -> Self {
        Self { functions: functions.into(), ..self.clone() }
    }

    /// Whether it yields a value for each player, and not one for several.
    pub(super) fn is_of_each_player(&self) -> bool {
        matches!(self.functions[..], [] | [Function::Flatten])
    }
}

impl Reference {
    pub(super) fn parse(json: Option<&Json>, set: &RuleSet) -> Result<Self, Fault> {
        match json {
            None => Ok(Self::None),
            Some(Json::Text(text)) if text.contains("].players") => {
                Expression::parse(text, set).map(Self::Expression)
            }
            Some(literal) => Ok(Self::Literal(literal.clone())),
        }
    }
}

impl Function {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "avg" => Self::Avg,
            "count" => Self::Count,
            "flatten" => Self::Flatten,
            "max" => Self::Max,
            "min" => Self::Min,
            "set_intersection" => Self::SetIntersection,
            "median" | "sum" | "stddev" => Self::Other,
            _ => return None,
        })
    }
}
