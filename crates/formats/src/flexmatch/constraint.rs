//! What a rule demands of a match at one moment, in our terms.

use evenmatch_matcher::{AttributeRule, AttributeTest, Limit, Limits, Scope, Value};
use evenmatch_terms::{Name, Span};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Constraint {
    /// A measure is at most this.
    Limit(Measure, f64),
    /// An attribute rule holds over these teams.
    Attribute(Box<AttributeRule>, Vec<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    Spread,
    TeamGap,
    TeamDistance,
    Latency,
    SizeGap,
}

impl Measure {
    pub(super) fn of(self, limits: &mut Limits) -> &mut Option<Limit> {
        match self {
            Self::Spread => &mut limits.spread,
            Self::TeamGap => &mut limits.team_gap,
            Self::TeamDistance => &mut limits.team_distance,
            Self::Latency => &mut limits.latency,
            Self::SizeGap => &mut limits.size_gap,
        }
    }
}

impl Constraint {
    /// Whether every match that meets this constraint meets `other` too, because only bounds differ.
    pub(super) fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Limit(a, tight), Self::Limit(b, loose)) => a == b && tight <= loose,
            (Self::Attribute(a, teams), Self::Attribute(b, same_teams)) => {
                let ([a_min, a_max, a_distance], [b_min, b_max, b_distance]) =
                    (bounds(a), bounds(b));
                let mut unbounded = a.clone();
                (unbounded.min, unbounded.max, unbounded.distance) =
                    (b.min, b.max, b.distance.clone());
                let is_looser = b_min <= a_min && b_max >= a_max && b_distance >= a_distance;
                teams == same_teams && unbounded == *b && is_looser
            }
            _ => false,
        }
    }

    /// The constraint that is met exactly when this one is not, where we have one.
    pub(super) fn negated(self, team_count: usize) -> Option<Self> {
        let Self::Attribute(mut rule, teams) = self else { return None };
        let is_one_count = rule.rule == AttributeTest::Count
            && rule.per == Scope::Match
            && (teams.len() == 1 || teams.len() == team_count);
        (rule.min, rule.max) = match (rule.min, rule.max) {
            (Some(min), None) if is_one_count => (None, Some(min.ceil() - 1.0)),
            (None, Some(max)) if is_one_count => (Some(max.floor() + 1.0), None),
            _ => return None,
        };
        Some(Self::Attribute(rule, teams))
    }
}

fn bounds(rule: &AttributeRule) -> [f64; 3] {
    let distance = rule.distance.as_ref().map(|limit| limit.at(Span::ZERO));
    [
        rule.min.unwrap_or(f64::NEG_INFINITY),
        rule.max.unwrap_or(f64::INFINITY),
        distance.unwrap_or(f64::INFINITY),
    ]
}

/// A rule's own keys, beside its test.
#[derive(Default)]
pub(super) struct Bounds {
    pub(super) min: Option<f64>,
    pub(super) max: Option<f64>,
    pub(super) value: Option<Value>,
    pub(super) distance: Option<f64>,
    pub(super) asked_in: Option<Name>,
}
