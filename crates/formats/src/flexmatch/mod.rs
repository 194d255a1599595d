//! Amazon GameLift FlexMatch rule sets into configs.
//!
//! ```
//! use evenmatch_formats::{Source, flexmatch};
//!
//! let rules = r#"{"name": "duos", "teams": [{"name": "t", "minPlayers": 2, "maxPlayers": 2, "quantity": 3}]}"#;
//! let conversion = flexmatch::convert(&Source::bytes("rules.json", rules), &Default::default())?;
//! assert!(conversion.config.contains("[queues.duos]\nteams = 3\nteam_size = 2\n"));
//! # Ok::<(), evenmatch_formats::ReadError>(())
//! ```

mod constraint;
mod expression;
mod json;
mod queue;
mod remarks;
mod rule_set;
mod statement;
mod translate;
mod write;

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_matcher::{QueueConfig, Value, WidenBy};
use evenmatch_terms::{Fault, Name, Span};
use json::Json;
use jsonc_parser::errors::ParseError;
use queue::{Phases, QueueBuilder};
use remarks::Remarks;
pub use remarks::{Fate, Remark};
use rule_set::{Attribute, RuleSet};
use serde::Serialize;
use statement::Term;
use translate::Translator;

use crate::{ReadError, Source};

/// The most bytes in a rule set. FlexMatch's own limit is 65,535 characters.
const MAX_RULE_SET_BYTES: u64 = 256 << 10;

/// What a rule set does not say.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The queue's name. By default, the rule set's.
    pub queue: Option<Name>,
    /// The attribute that becomes the rating. By default, the one that teams are balanced on.
    pub skill: Option<String>,
    /// The rating points in one unit of that attribute.
    pub points_per_skill: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self { queue: None, skill: None, points_per_skill: 1.0 }
    }
}

/// A converted rule set.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Conversion {
    /// The config, as TOML that opens with the remarks.
    pub config: String,
    /// Everything that did not carry over as it was.
    pub remarks: Vec<Remark>,
    /// The queues: one, or one for each alternative of an `or`.
    #[serde(skip)]
    pub queues: BTreeMap<Name, QueueConfig>,
}

/// Converts a rule set. One that FlexMatch itself would refuse is an error.
pub fn convert(source: &Source, options: &Options) -> Result<Conversion, ReadError> {
    let text = source.clone().with_limit(MAX_RULE_SET_BYTES).text()?;
    if text.trim().is_empty() {
        return Err(source.error("the file is empty"));
    }
    let json = Json::parse(&text)
        .and_then(unwrapped)
        .map_err(|error| source.error(format!("this is not JSON: {error}")))?;
    convert_json(&json, options).map_err(|fault| ReadError::from_fault(source.name(), fault))
}

/// The AWS command line prints a rule set as a string inside its answer.
fn unwrapped(json: Json) -> Result<Json, ParseError> {
    let described = if let [only] = json.list("RuleSets") {
        only
    } else {
        json.get("RuleSet").unwrap_or(&json)
    };
    let body = described.get("RuleSetBody").and_then(Json::as_text).map(Json::parse);
    body.unwrap_or(Ok(json))
}

fn convert_json(json: &Json, options: &Options) -> Result<Conversion, Fault> {
    if !(1e-6..=1e6).contains(&options.points_per_skill) {
        return Err(Fault::new(
            "the points for each unit of skill must be from 0.000001 to 1000000",
        ));
    }
    let mut remarks = Remarks::default();
    let set = RuleSet::read(json, &mut remarks)?;
    let skill = skill_attribute(&set, options.skill.as_deref())?;
    let mut converter = Converter {
        set: &set,
        skill: skill.map(|skill| (&skill.name, options.points_per_skill)),
        remarks,
    };
    let name = options.queue.clone().unwrap_or_else(|| queue_name(&set.name));
    let queues = converter.queues(&name)?;
    converter.remark_on_tickets(skill, &queues);
    let remarks = converter.remarks.0;
    let named = queues.iter().map(|(name, queue)| (name.as_str(), queue));
    Ok(Conversion { config: write::config(&remarks, named, &name), remarks, queues })
}

struct Converter<'a> {
    set: &'a RuleSet,
    skill: Option<(&'a Name, f64)>,
    remarks: Remarks,
}

impl Converter<'_> {
    fn queues(&mut self, name: &Name) -> Result<BTreeMap<Name, QueueConfig>, Fault> {
        let widen_by = self.algorithm().map_err(|fault| fault.within("algorithm"))?;
        let alternatives = statement::alternatives(self.set)?;
        let mut rules = BTreeMap::new();
        for term in alternatives.iter().flatten().collect::<BTreeSet<_>>() {
            let subject = self.set.rules[term.rule].subject();
            rules.insert(*term, self.phases(*term).map_err(|fault| fault.within(subject))?);
        }
        let mut blank = QueueBuilder::new(self.set, rules.values(), &mut self.remarks);
        (blank.queue.widen_by, blank.queue.timeout) = (widen_by, self.timeout());
        blank.queue.default_rating = self.default_rating();
        blank.queue.ladder = (alternatives.len() > 1).then(|| name.clone());
        if let Some(fault) = blank.queue.check().into_iter().next() {
            return Err(Fault::at("teams", format!("they cannot be a queue: {fault}")));
        }
        let mut queues = BTreeMap::new();
        for (number, terms) in (1..).zip(&alternatives) {
            let mut builder = blank.clone();
            for term in terms {
                if let Err(cause) = builder.add(&rules[term]) {
                    self.remarks.dropped(self.set.rules[term.rule].subject(), cause);
                }
            }
            builder.queue.require_latency = builder.queue.limits.latency.is_some();
            let own = if alternatives.len() > 1 {
                self.name_alternative(name, number, terms)?
            } else {
                name.clone()
            };
            queues.insert(own, builder.queue);
        }
        Ok(queues)
    }

    fn name_alternative(
        &mut self,
        base: &Name,
        number: u32,
        terms: &[Term],
    ) -> Result<Name, Fault> {
        let name = Name::new(&format!("{base}-{number}"))
            .map_err(|cause| Fault::new(cause.to_string()))?;
        let word = |term: &Term| {
            format!("{}{}", if term.holds { "" } else { "not " }, self.set.rules[term.rule].name)
        };
        for rule in self.set.rules.iter().filter(|rule| rule.kind == "compound") {
            self.remarks.note(
                rule.subject(),
                "each of its alternatives is a queue, so have each ticket name them all",
            );
        }
        let words: Vec<_> = terms.iter().map(word).collect();
        self.remarks.note(format!("queues.{name}"), words.join(" and "));
        Ok(name)
    }

    /// What a rule demands as tickets wait, as far as that carries over.
    fn phases(&mut self, term: Term) -> Result<Phases, Fault> {
        let (set, mut phases) = (self.set, Phases::new());
        let rule = &set.rules[term.rule];
        if rule.kind.ends_with("Sort") {
            self.remarks.dropped(rule.subject(), "it only orders candidates, so the same matches are legal; the closest in rating are tried first");
            return Ok(phases);
        }
        for (from, body) in rule.phases() {
            let mut translator = Translator {
                set,
                skill: self.skill,
                subject: rule.subject(),
                rule: &body,
                remarks: &mut self.remarks,
            };
            let constraints = match translator.translate(&rule.kind)? {
                Some(mut one) if !term.holds && one.len() == 1 => {
                    one.remove(0).negated(set.teams.len()).map(|constraint| vec![constraint])
                }
                constraints => constraints.filter(|_| term.holds),
            };
            let loosens = |constraints: &Vec<_>| {
                phases.last().is_none_or(|(_, last)| {
                    constraints.iter().all(|new| last.iter().any(|old| old.implies(new)))
                })
            };
            let Some(constraints) = constraints.filter(loosens) else {
                let cause = match (phases.is_empty(), term.holds) {
                    (true, true) => "evenmatch has no rule that measures this".into(),
                    (true, false) => {
                        "a compound rule negates it, and evenmatch has no rule for the opposite"
                            .into()
                    }
                    (false, _) => format!("its expansions from {from} on do not simply loosen it"),
                };
                self.remarks.dropped(rule.subject(), cause);
                break;
            };
            phases.push((from, constraints));
        }
        Ok(phases)
    }

    fn algorithm(&mut self) -> Result<WidenBy, Fault> {
        let algorithm = &self.set.algorithm;
        let keys = "strategy batchingPreference balancedAttribute sortByAttributes backfillPriority expansionAgeSelection";
        self.remarks.other_keys("algorithm", algorithm, keys);
        algorithm.choice("strategy", &["exhaustiveSearch", "balanced"])?;
        let batching = ["random", "sorted", "largestPopulation", "fastestRegion"];
        if algorithm.choice("batchingPreference", &batching)?.is_some_and(|way| way != "random") {
            self.remarks.dropped("algorithm.batchingPreference", "the whole pool is searched, with no batches; `costs.latency` says how much a fast region matters");
        }
        let is_skill =
            |name: &Json| self.skill.is_some_and(|(skill, _)| name.as_text() == Some(skill));
        for key in ["sortByAttributes", "balancedAttribute"] {
            if !algorithm.list(key).iter().all(is_skill) {
                self.remarks.dropped(
                    format!("algorithm.{key}"),
                    "only the rating orders candidates and balances teams",
                );
            }
        }
        if algorithm
            .choice("backfillPriority", &["normal", "high", "low"])?
            .is_some_and(|way| way != "high")
        {
            self.remarks
                .dropped("algorithm.backfillPriority", "running matches are always filled first");
        }
        let age = algorithm.choice("expansionAgeSelection", &["newest", "oldest"])?;
        Ok(if age == Some("oldest") { WidenBy::Oldest } else { WidenBy::Newest })
    }

    /// The skill's `default`. Once skill is scaled, the ratings are on another scale than it is.
    fn default_rating(&self) -> Option<f64> {
        let (name, _) = self.skill.filter(|(_, points)| *points == 1.0)?;
        match self.set.attribute(name).ok()?.default {
            Some(Value::Number(skill)) => Some(skill),
            _ => None,
        }
    }

    /// A rule set has none, so it is our default, or twice the last expansion's wait.
    fn timeout(&self) -> Span {
        let of_rules = self.set.rules.iter().flat_map(|rule| rule.steps.iter().map(|step| step.0));
        let of_teams = self.set.teams.iter().flat_map(|team| team.min.iter().map(|step| step.0));
        of_rules
            .chain(of_teams)
            .map(|wait| wait * 2)
            .fold(QueueConfig::default().timeout, Span::max)
    }

    fn remark_on_tickets(
        &mut self,
        skill: Option<&Attribute>,
        queues: &BTreeMap<Name, QueueConfig>,
    ) {
        if let Some((name, points)) = self.skill {
            let subject = format!("playerAttributes[{name}]");
            let detail = match points {
                1.0 => "send it as each player's `rating`. To use stored ratings instead, which spread about ±300, convert with --points-per-skill".into(),
                _ => format!("one unit is {points} rating points: leave `rating` out to use the stored one, or send {points} times this"),
            };
            self.remarks.note(&subject, detail);
            if points != 1.0 && skill.is_some_and(|skill| skill.default.is_some()) {
                self.remarks.changed(
                    format!("{subject}.default"),
                    "a player without a `rating` has their stored one, or else the one at which the ladder starts them",
                );
            }
        }
        let rules = queues.values().flat_map(|queue| &queue.attributes);
        let used: BTreeSet<&str> = rules
            .flat_map(|rule| [Some(&rule.name), rule.asked_in.as_ref()])
            .flatten()
            .map(Name::as_str)
            .collect();
        if !used.is_empty() {
            self.remarks.note(
                "playerAttributes",
                format!("send {} in each player's `attributes`", crate::error::listed(used)),
            );
        }
        self.remarks
            .note("timeout", "a rule set has none, so take it from your matchmaking configuration");
    }
}

/// The attribute that the rule set balances teams on, or else one with a name like `skill`.
fn skill_attribute<'a>(
    set: &'a RuleSet,
    chosen: Option<&str>,
) -> Result<Option<&'a Attribute>, Fault> {
    if let Some(name) = chosen.or(set.algorithm.text("balancedAttribute")?) {
        let attribute = set.attribute(name)?;
        let not_a_number = || {
            Fault::new(format!("`{}` is not a number, so it cannot be the rating", attribute.name))
        };
        return attribute.is_number.then_some(Some(attribute)).ok_or_else(not_a_number);
    }
    let distances = set.rules.iter().filter(|rule| rule.kind == "distance");
    let measured: Vec<&str> = distances
        .flat_map(|rule| rule.body.list("measurements"))
        .filter_map(Json::as_text)
        .collect();
    let likeness = |attribute: &Attribute| {
        let (name, lower) = (format!("[{}]", attribute.name), attribute.name.to_lowercase());
        let is_averaged = measured.iter().any(|text| text.contains("avg") && text.contains(&name));
        let words = ["skill", "mmr", "elo", "rating"];
        (
            is_averaged,
            words.contains(&lower.as_str()),
            words.iter().any(|word| lower.starts_with(word) || lower.ends_with(word)),
        )
    };
    let numbers = set.attributes.iter().rev().filter(|attribute| attribute.is_number);
    Ok(numbers
        .max_by_key(|attribute| likeness(attribute))
        .filter(|best| likeness(best) != (false, false, false)))
}

fn queue_name(title: &str) -> Name {
    const LONGEST: usize = 64;
    let words = title
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty());
    let name: String =
        words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(LONGEST).collect();
    Name::new(&name).unwrap_or(Name::literal("flexmatch"))
}
