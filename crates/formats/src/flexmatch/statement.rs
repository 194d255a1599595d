//! Compound rules, such as `or(and(A, B), C)`, as alternatives that each become a queue.

use evenmatch_terms::Fault;

use super::rule_set::RuleSet;
use crate::error::quoted;

/// The most queues that one rule set becomes, which is the most that one ticket can name.
pub(super) const MAX_ALTERNATIVES: usize = 8;
/// The most rules and operators in all statements, with those of the rules that they name.
const MAX_TERMS: usize = 500;

/// A rule that must hold, or must not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Term {
    pub(super) rule: usize,
    pub(super) holds: bool,
}

/// A match is legal when every term of one alternative is true.
type Alternatives = Vec<Vec<Term>>;

/// When a statement is true, and when it is false. `None` is more alternatives than the limit.
struct Cases([Option<Alternatives>; 2]);

/// The ways in which a match can satisfy the rule set. A rule that a statement names counts only
/// through that statement.
pub(super) fn alternatives(set: &RuleSet) -> Result<Alternatives, Fault> {
    let mut parser = Parser { set, named: vec![false; set.rules.len()], terms_left: MAX_TERMS };
    let mut truths = Vec::new();
    for (place, rule) in set.rules.iter().enumerate() {
        truths.push(parser.rule(place).map_err(|fault| fault.within(rule.subject()))?);
    }
    let standing = truths.into_iter().zip(parser.named).filter(|(_, named)| !named);
    let mut all = Some(vec![Vec::new()]);
    for (Cases([yes, _]), _) in standing {
        all = both(&all, &yes);
    }
    match all {
        None => Err(Fault::at(
            "rules",
            format!("the statements make over {MAX_ALTERNATIVES} alternatives"),
        )),
        Some(all) if all.is_empty() => {
            Err(Fault::at("rules", "no match can satisfy the statements"))
        }
        Some(all) => Ok(all),
    }
}

struct Parser<'a> {
    set: &'a RuleSet,
    named: Vec<bool>,
    terms_left: usize,
}

impl Parser<'_> {
    fn rule(&mut self, place: usize) -> Result<Cases, Fault> {
        let rule = &self.set.rules[place];
        if rule.kind != "compound" {
            return Ok(Cases(
                [true, false].map(|holds| Some(vec![vec![Term { rule: place, holds }]])),
            ));
        }
        let mut rest = super::json::required("statement", rule.body.text("statement"))?;
        let truth = self.statement(&mut rest)?;
        if rest.trim().is_empty() { Ok(truth) } else { Err(unexpected(rest)) }
    }

    fn statement(&mut self, rest: &mut &str) -> Result<Cases, Fault> {
        // This also ends a statement that names itself.
        let too_long = || {
            Fault::new(format!("the statements have over {MAX_TERMS} terms, or name themselves"))
        };
        self.terms_left = self.terms_left.checked_sub(1).ok_or_else(too_long)?;
        let (word, after) = rest.split_at(rest.find(['(', ',', ')']).unwrap_or(rest.len()));
        *rest = after;
        if !take(rest, '(') {
            let place = self.set.rule(word.trim())?;
            self.named[place] = true;
            return self.rule(place);
        }
        let mut truth = self.statement(rest)?;
        match word.trim() {
            "not" => truth.0.reverse(),
            operator @ ("and" | "or" | "xor") => {
                while take(rest, ',') {
                    truth = truth.combined(operator, &self.statement(rest)?);
                }
            }
            other => {
                return Err(Fault::new(format!("{} is not and, or, not or xor", quoted(other))));
            }
        }
        if take(rest, ')') { Ok(truth) } else { Err(unexpected(rest)) }
    }
}

impl Cases {
    fn combined(&self, operator: &str, other: &Self) -> Self {
        let (Self([a, not_a]), Self([b, not_b])) = (self, other);
        Self(match operator {
            "and" => [both(a, b), either(not_a, not_b)],
            "or" => [either(a, b), both(not_a, not_b)],
            _ => {
                [either(&both(a, not_b), &both(not_a, b)), either(&both(a, b), &both(not_a, not_b))]
            }
        })
    }
}

fn either(a: &Option<Alternatives>, b: &Option<Alternatives>) -> Option<Alternatives> {
    within_limit([a.as_deref()?, b.as_deref()?].concat())
}

fn both(a: &Option<Alternatives>, b: &Option<Alternatives>) -> Option<Alternatives> {
    let (a, b) = (a.as_ref()?, b.as_ref()?);
    let pairs = a.iter().flat_map(|a| b.iter().map(|b| [&a[..], &b[..]].concat()));
    let possible = pairs.filter_map(|mut terms| {
        terms.sort_unstable();
        terms.dedup();
        terms.windows(2).all(|pair| pair[0].rule != pair[1].rule).then_some(terms)
    });
    within_limit(possible.collect())
}

fn within_limit(mut alternatives: Alternatives) -> Option<Alternatives> {
    alternatives.sort_unstable();
    alternatives.dedup();
    (alternatives.len() <= MAX_ALTERNATIVES).then_some(alternatives)
}

fn take(rest: &mut &str, mark: char) -> bool {
    rest.trim_start().strip_prefix(mark).map(|after| *rest = after).is_some()
}

fn unexpected(rest: &str) -> Fault {
    Fault::at("statement", format!("the brackets do not pair up at {}", quoted(rest)))
}
