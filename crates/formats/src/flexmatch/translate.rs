//! One rule into constraints. Each pattern here is one that the format's guide describes.

use evenmatch_matcher::AttributeTest::{
    self, Accepted, AtLeast, Distinct, Equal, Overlap, Range, Within,
};
use evenmatch_matcher::{AttributeRule, Limit, PartyValue, Scope, Value};
use evenmatch_terms::{Fault, Name};

use super::constraint::{Bounds, Constraint, Measure};
use super::expression::Function::{Avg, Count, Flatten, Max, Min, SetIntersection};
use super::expression::{Expression, Leaf, Reference};
use super::json::{Json, required};
use super::remarks::Remarks;
use super::rule_set::RuleSet;

/// `None` is a rule for which we have no counterpart.
type Constraints = Option<Vec<Constraint>>;

pub(super) struct Translator<'a> {
    pub(super) set: &'a RuleSet,
    /// The attribute that becomes the rating, and the points in one unit of it.
    pub(super) skill: Option<(&'a Name, f64)>,
    pub(super) subject: String,
    /// The rule's properties at one moment.
    pub(super) rule: &'a Json,
    pub(super) remarks: &'a mut Remarks,
}

impl Translator<'_> {
    pub(super) fn translate(&mut self, kind: &str) -> Result<Constraints, Fault> {
        let ways: &[&str] =
            if kind == "collection" { &["union", "intersection"] } else { &["avg", "min", "max"] };
        self.rule.choice("partyAggregation", ways)?;
        let read = match kind {
            "latency" => return self.latency(),
            "batchDistance" => return self.batch_distance(),
            "distance" => Self::distance,
            "comparison" => Self::comparison,
            _ => Self::collection,
        };
        let reference = Reference::parse(self.rule.get("referenceValue"), self.set)?;
        required("measurements", Ok(self.rule.list("measurements").first()))?;
        let mut all = Vec::new();
        for measurement in self.rule.list("measurements") {
            let text = measurement
                .as_text()
                .ok_or_else(|| Fault::at("measurements", "expected a string"))?;
            let Some(constraints) = read(self, &Expression::parse(text, self.set)?, &reference)?
            else {
                return Ok(None);
            };
            all.extend(constraints);
        }
        Ok(Some(all))
    }

    fn latency(&mut self) -> Result<Constraints, Fault> {
        let limit =
            self.rule.number("maxLatency")?.map(|most| Constraint::Limit(Measure::Latency, most));
        if self.rule.number("maxDistance")?.is_some() {
            self.remarks.dropped(
                format!("{}.maxDistance", self.subject),
                "latencies are limited one by one, not against each other",
            );
        }
        if limit.is_some() && self.party() != Some("max") {
            self.remarks.changed(
                &self.subject,
                "each player of a party must be within the latency, not only the party as a whole",
            );
        }
        Ok(Some(limit.into_iter().collect()))
    }

    fn batch_distance(&mut self) -> Result<Constraints, Fault> {
        let attribute =
            self.set.attribute(required("batchAttribute", self.rule.text("batchAttribute"))?)?;
        let everyone = Expression {
            functions: vec![Flatten],
            teams: self.set.teams_named("*")?,
            leaf: Leaf::Attribute(attribute.name.clone()),
        };
        Ok(match self.rule.number("maxDistance")?.filter(|_| attribute.is_number) {
            Some(most) => self.spread(&everyone, most),
            None => self.each(&everyone, Equal, Bounds::default()),
        })
    }

    fn distance(
        &mut self,
        measured: &Expression,
        reference: &Reference,
    ) -> Result<Constraints, Fault> {
        let (least, most) = (self.rule.number("minDistance")?, self.rule.number("maxDistance")?);
        required("maxDistance", Ok(least.or(most)))?;
        if least.is_some_and(|least| least > 0.0) {
            self.remarks.dropped(
                format!("{}.minDistance", self.subject),
                "no rule keeps players a distance apart",
            );
        }
        let Some(most) = most else { return Ok(Some(Vec::new())) };
        Ok(match reference {
            Reference::None => return Err(Fault::new("`referenceValue` is missing")),
            Reference::Expression(other) => self.distance_between(measured, other, most),
            Reference::Literal(_) => {
                let centre = required("referenceValue", self.rule.number("referenceValue"))?;
                let bounds = Bounds {
                    min: Some(centre - most),
                    max: Some(centre + most),
                    ..Bounds::default()
                };
                self.each(measured, Range, bounds)
            }
        })
    }

    /// Two expressions of one thing that are at most `most` apart.
    fn distance_between(&mut self, a: &Expression, b: &Expression, most: f64) -> Constraints {
        let team_count = self.set.teams.len();
        let covers_all =
            (0..team_count).all(|team| a.teams.contains(&team) || b.teams.contains(&team));
        let same_teams = a.teams == b.teams;
        // With two teams, one against the other is the whole gap.
        let is_pair = team_count == 2 && covers_all && b.teams.len() == 1;
        let is_all = covers_all && same_teams;
        if a.leaf != b.leaf {
            return None;
        }
        match (&a.functions[..], &b.functions[..]) {
            ([Count], [Count]) if is_pair => self.size_gap(a, most),
            ([Count], [Count]) if covers_all && b.teams.len() == 1 && most == 0.0 => {
                self.size_gap(a, most)
            }
            ([Count] | [Min, Count], [Max, Count]) | ([Count] | [Max, Count], [Min, Count])
                if is_all =>
            {
                self.size_gap(a, most)
            }
            ([Count], [Avg, Count]) if is_all && most == 0.0 => self.size_gap(a, most),

            ([Avg], [Avg, Flatten]) | ([Avg, Flatten], [Avg]) if is_all => {
                self.of_skill(a, Measure::TeamDistance, most)
            }
            ([Avg] | [Avg, Flatten], [Avg, Flatten])
                if is_pair && (a.teams.len() == 1 || a.functions == [Avg]) =>
            {
                self.of_skill(a, Measure::TeamGap, most)
            }
            ([Avg] | [Min, Avg], [Max, Avg]) | ([Avg] | [Max, Avg], [Min, Avg]) if is_all => {
                self.of_skill(a, Measure::TeamGap, most)
            }
            ([Avg], [Avg, Avg]) if is_all && team_count == 2 => {
                self.of_skill(a, Measure::TeamGap, 2.0 * most)
            }

            ([] | [Flatten] | [Min, Flatten], [Max, Flatten])
            | ([] | [Flatten] | [Max, Flatten], [Min, Flatten])
                if same_teams =>
            {
                self.spread(a, most)
            }
            ([] | [Flatten] | [Max | Min, Flatten], [Avg, Flatten]) if same_teams => {
                if a.teams.iter().map(|team| self.set.teams[*team].max).sum::<u32>() > 2 {
                    self.remarks.changed(&self.subject, "players are kept within twice the distance of each other, which is looser than within it of their mean");
                }
                self.spread(a, 2.0 * most)
            }
            _ => None,
        }
    }

    fn comparison(
        &mut self,
        measured: &Expression,
        reference: &Reference,
    ) -> Result<Constraints, Fault> {
        let operation = required(
            "operation",
            self.rule.choice("operation", &["<", "<=", "=", "!=", ">", ">="]),
        )?;
        Ok(match (reference, operation) {
            (Reference::None, "=")
                if measured.functions == [Count]
                    && measured.teams.len() == self.set.teams.len() =>
            {
                self.size_gap(measured, 0.0)
            }
            (Reference::None, "=") => self.each(measured, Equal, Bounds::default()),
            (Reference::None, "!=") => self.each(measured, Distinct, Bounds::default()),
            (Reference::None, _) => {
                return Err(Fault::new(format!("`{operation}` needs a `referenceValue`")));
            }
            (Reference::Literal(literal), _) => self.against_literal(measured, operation, literal),
            (Reference::Expression(other), "=") => self.distance_between(measured, other, 0.0),
            (Reference::Expression(other), ">=") => self.at_least(measured, other),
            (Reference::Expression(other), "<=") => self.at_least(other, measured),
            (Reference::Expression(_), _) => None,
        })
    }

    fn against_literal(
        &mut self,
        measured: &Expression,
        operation: &str,
        literal: &Json,
    ) -> Constraints {
        let value = self.value(measured, literal)?;
        let (min, max) = match (&value, operation) {
            (Value::Number(number), "=") => (Some(*number), Some(*number)),
            (Value::Number(number), ">=") => (Some(*number), None),
            (Value::Number(number), ">") => (Some(number.next_up()), None),
            (Value::Number(number), "<=") => (None, Some(*number)),
            (Value::Number(number), "<") => (None, Some(number.next_down())),
            (_, "!=") => return self.count_rule(measured, value, None, Some(0.0)),
            // All the same, and one of them this.
            (_, "=") => {
                return Some(
                    [
                        self.each(measured, Equal, Bounds::default())?,
                        self.count_rule(measured, value, Some(1.0), None)?,
                    ]
                    .concat(),
                );
            }
            _ => return None,
        };
        // A floor under the lowest, or a ceiling over the highest, binds every player.
        let every = match (&measured.functions[..], min, max) {
            ([Min] | [Min, Flatten], _, None) | ([Max] | [Max, Flatten], None, _) => {
                &measured.with(&[Flatten])
            }
            _ => measured,
        };
        self.each(every, Range, Bounds { min, max, ..Bounds::default() })
    }

    /// Some teams' mean is at least what everyone else asks for.
    fn at_least(&mut self, offered: &Expression, asked: &Expression) -> Constraints {
        let all: Vec<usize> = (0..self.set.teams.len()).collect();
        let others: Vec<usize> =
            all.iter().copied().filter(|team| !offered.teams.contains(team)).collect();
        let askers_fit = if others.is_empty() { asked.teams == all } else { asked.teams == others };
        match (&offered.functions[..], &asked.functions[..], &asked.leaf) {
            ([Avg, Flatten], [] | [Flatten] | [Max, Flatten], Leaf::Attribute(name))
                if askers_fit =>
            {
                self.rule_on_request(&offered.with(&[Flatten]), AtLeast, name)
            }
            _ => None,
        }
    }

    fn collection(
        &mut self,
        measured: &Expression,
        reference: &Reference,
    ) -> Result<Constraints, Fault> {
        let operations = ["intersection", "contains", "reference_intersection_count"];
        let operation = required("operation", self.rule.choice("operation", &operations))?;
        let (min, max) =
            (self.rule.number("minCount")?.filter(|min| *min > 0.0), self.rule.number("maxCount")?);
        Ok(match (operation, reference, min, max) {
            (.., None, None) => Some(Vec::new()),
            ("intersection", _, Some(_), None) => {
                self.each(measured, Overlap, Bounds { min, ..Bounds::default() })
            }
            ("contains", Reference::Literal(literal), ..) => {
                let value =
                    self.value(measured, literal).filter(|value| !matches!(value, Value::List(_)));
                value.and_then(|value| self.count_rule(measured, value, min, max))
            }
            (
                "reference_intersection_count",
                Reference::Literal(Json::List(banned)),
                None,
                Some(0.0),
            ) => {
                let ban =
                    |literal| self.count_rule(measured, self.value(measured, literal)?, None, max);
                banned.iter().map(ban).collect::<Option<Vec<_>>>().map(|bans| bans.concat())
            }
            ("reference_intersection_count", Reference::Expression(other), ..) => {
                self.against_lists(measured, other, min, max)
            }
            _ => None,
        })
    }

    fn against_lists(
        &mut self,
        measured: &Expression,
        other: &Expression,
        min: Option<f64>,
        max: Option<f64>,
    ) -> Constraints {
        if [measured, other].iter().any(|part| part.teams.len() < self.set.teams.len()) {
            return None;
        }
        match (&measured.leaf, &other.functions[..], &other.leaf, min, max) {
            (Leaf::Attribute(list), [Flatten], Leaf::Id, None, Some(0.0)) => {
                self.remarks
                    .note(&self.subject, format!("send each player's `{list}` as their `avoid`"));
                if self.party() == Some("intersection") {
                    let subject = format!("{}.partyAggregation", self.subject);
                    self.remarks
                        .dropped(subject, "a party avoids whoever any of its players avoids");
                }
                Some(Vec::new())
            }
            (_, [SetIntersection, Flatten], Leaf::Attribute(name), Some(1.0), None) => self
                .rule_on_request(&measured.with(&[Flatten]), Accepted, name)
                .filter(|_| measured.is_of_each_player()),
            _ => None,
        }
    }

    fn size_gap(&self, sizes: &Expression, most: f64) -> Constraints {
        // Our measure counts empty seats, which is the same only for teams of one size.
        let is_even = self.set.teams.iter().all(|team| team.max == self.set.teams[0].max);
        (is_even && sizes.leaf == Leaf::Player)
            .then(|| vec![Constraint::Limit(Measure::SizeGap, most)])
    }

    fn of_skill(&mut self, measured: &Expression, measure: Measure, most: f64) -> Constraints {
        let (_, points) =
            self.skill.filter(|(skill, _)| measured.leaf == Leaf::Attribute((*skill).clone()))?;
        if let Some(way @ ("min" | "max")) = self.party() {
            self.remarks.dropped(
                format!("{}.partyAggregation", self.subject),
                format!("a party counts as its mean rating, not its {way}"),
            );
        }
        Some(vec![Constraint::Limit(measure, most * points)])
    }

    fn spread(&mut self, measured: &Expression, most: f64) -> Constraints {
        let is_all = measured.teams.len() == self.set.teams.len();
        // A limit takes a party's mean. A rule on the attribute can take its best or its worst.
        let is_own_scale = self.skill.is_some_and(|(_, points)| points == 1.0);
        let needs_rule = is_own_scale && matches!(self.party(), Some("min" | "max"));
        let by_rating = (is_all && !needs_rule)
            .then(|| self.of_skill(measured, Measure::Spread, most))
            .flatten();
        by_rating.or_else(|| {
            self.each(
                &measured.with(&[Flatten]),
                Within,
                Bounds { distance: Some(most), ..Bounds::default() },
            )
        })
    }

    fn count_rule(
        &mut self,
        measured: &Expression,
        value: Value,
        min: Option<f64>,
        max: Option<f64>,
    ) -> Constraints {
        self.each(
            measured,
            AttributeTest::Count,
            Bounds { min, max, value: Some(value), ..Bounds::default() },
        )
    }

    fn rule_on_request(
        &mut self,
        measured: &Expression,
        test: AttributeTest,
        asked_in: &Name,
    ) -> Constraints {
        if self.set.attribute(asked_in).ok()?.default.is_some() {
            self.remarks.changed(
                format!("playerAttributes[{asked_in}].default"),
                "a player who leaves it out asks for nothing, so send it with every ticket",
            );
        }
        self.each(measured, test, Bounds { asked_in: Some(asked_in.clone()), ..Bounds::default() })
    }

    /// An attribute rule over the players of `measured`: in each team, unless they are flattened.
    fn each(&mut self, measured: &Expression, test: AttributeTest, bounds: Bounds) -> Constraints {
        let Leaf::Attribute(name) = &measured.leaf else { return None };
        let attribute = self.set.attribute(name).ok().filter(|_| measured.is_of_each_player())?;
        let mut rule = AttributeRule::new(name.clone(), test);
        rule.per =
            if measured.functions.is_empty() && test != Range { Scope::Team } else { Scope::Match };
        rule.default.clone_from(&attribute.default);
        rule.party = self.party_value(attribute.is_number);
        // To FlexMatch, `any` is a word like the others.
        rule.wildcards = matches!(test, Overlap | Accepted).then(Vec::new);
        (rule.min, rule.max, rule.value, rule.asked_in) =
            (bounds.min, bounds.max, bounds.value, bounds.asked_in);
        rule.distance = bounds.distance.map(Limit::Constant);
        Some(vec![Constraint::Attribute(Box::new(rule), measured.teams.clone())])
    }

    fn value(&self, measured: &Expression, literal: &Json) -> Option<Value> {
        let Leaf::Attribute(name) = &measured.leaf else { return None };
        self.set.attribute(name).ok()?.value(literal)
    }

    /// How the rule makes one value of a party's. A text has no mean, so each player keeps theirs.
    fn party_value(&self, is_number: bool) -> Option<PartyValue> {
        let is_collection = self.rule.get("type").and_then(Json::as_text) == Some("collection");
        match (is_collection, is_number, self.party()) {
            (true, false, Some("intersection")) => Some(PartyValue::Intersection),
            (true, false, _) => Some(PartyValue::Union),
            (false, true, Some("min")) => Some(PartyValue::Min),
            (false, true, Some("max")) => Some(PartyValue::Max),
            (false, true, _) => Some(PartyValue::Avg),
            _ => None,
        }
    }

    fn party(&self) -> Option<&str> {
        self.rule.get("partyAggregation")?.as_text()
    }
}
