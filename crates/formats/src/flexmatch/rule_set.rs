//! A rule set's parts, checked against the format but not yet translated.

use evenmatch_matcher::{MAX_MATCH_SIZE, Value};
use evenmatch_terms::{Fault, Name, Span};

use super::json::{Json, required};
use super::remarks::Remarks;
use crate::error::quoted;

/// The most attributes, rules, expansions, or steps of one expansion.
const MAX_ITEMS: usize = 100;
/// FlexMatch's own longest timeout.
const LONGEST_WAIT_SECS: f64 = 43_200.0;

/// Each type of rule, and its own properties.
const RULE_TYPES: [(&str, &str); 8] = [
    ("absoluteSort", "sortDirection sortAttribute mapKey"),
    ("batchDistance", "batchAttribute maxDistance"),
    ("collection", "measurements referenceValue operation minCount maxCount"),
    ("comparison", "measurements referenceValue operation"),
    ("compound", "statement"),
    ("distance", "measurements referenceValue minDistance maxDistance"),
    ("distanceSort", "sortDirection sortAttribute mapKey"),
    ("latency", "maxLatency maxDistance distanceReference"),
];

pub(super) struct RuleSet {
    pub(super) name: String,
    pub(super) algorithm: Json,
    pub(super) attributes: Vec<Attribute>,
    /// One for each team of a match, so several for a definition with a `quantity`.
    pub(super) teams: Vec<TeamDefinition>,
    pub(super) rules: Vec<Rule>,
}

pub(super) struct Attribute {
    pub(super) name: Name,
    pub(super) is_number: bool,
    pub(super) default: Option<Value>,
}

#[derive(Clone)]
pub(super) struct TeamDefinition {
    pub(super) name: Name,
    /// The name of its definition: `red` for `red_2`.
    pub(super) kind: Name,
    pub(super) max: u32,
    /// `minPlayers` from each wait on, beginning at none.
    pub(super) min: Vec<(Span, u32)>,
}

pub(super) struct Rule {
    pub(super) name: String,
    pub(super) kind: String,
    pub(super) body: Json,
    /// From each wait on, a property's new value.
    pub(super) steps: Vec<(Span, String, Json)>,
}

impl RuleSet {
    pub(super) fn read(json: &Json, remarks: &mut Remarks) -> Result<Self, Fault> {
        if json.get("teams").is_none() {
            return Err(Fault::new("this is not a FlexMatch rule set: it has no `teams`"));
        }
        json.choice("ruleLanguageVersion", &["1.0"]).or_else(|fault| {
            match json.get("ruleLanguageVersion") {
                Some(Json::Number(1.0)) => Ok(None),
                _ => Err(fault),
            }
        })?;
        let keys = "name ruleLanguageVersion playerAttributes algorithm teams rules expansions";
        remarks.other_keys("the rule set", json, keys);
        let mut set = Self {
            name: json.text("name")?.unwrap_or_default().into(),
            algorithm: json.get("algorithm").cloned().unwrap_or(Json::Null),
            attributes: each(json, "playerAttributes", |item| Attribute::read(item, remarks))?,
            teams: each(json, "teams", |item| TeamDefinition::read(item, remarks))?.concat(),
            rules: each(json, "rules", |item| Rule::read(item, remarks))?,
        };
        set.check()?;
        each(json, "expansions", |item| set.read_expansions(item, remarks))?;
        set.rules.iter_mut().for_each(|rule| rule.steps.sort_by_key(|(after, ..)| *after));
        Ok(set)
    }

    pub(super) fn attribute(&self, name: &str) -> Result<&Attribute, Fault> {
        self.attributes.iter().find(|attribute| attribute.name == name).ok_or_else(|| {
            Fault::new(format!("`playerAttributes` does not declare {}", quoted(name)))
                .suggest(name, self.attributes.iter().map(|attribute| attribute.name.as_str()))
        })
    }

    pub(super) fn rule(&self, name: &str) -> Result<usize, Fault> {
        self.rules.iter().position(|rule| rule.name == name).ok_or_else(|| {
            Fault::new(format!("there is no rule {}", quoted(name)))
                .suggest(name, self.rules.iter().map(|rule| rule.name.as_str()))
        })
    }

    /// The places of the teams that `*`, `red` or `red_1, blue` stands for, in order.
    pub(super) fn teams_named(&self, names: &str) -> Result<Vec<usize>, Fault> {
        let mut places = Vec::new();
        for name in names.split(',').map(str::trim) {
            let is_named =
                |team: &TeamDefinition| name == "*" || team.name == name || team.kind == name;
            if !self.teams.iter().any(is_named) {
                let known = self.teams.iter().map(|team| team.name.as_str());
                return Err(
                    Fault::new(format!("there is no team {}", quoted(name))).suggest(name, known)
                );
            }
            places.extend((0..self.teams.len()).filter(|place| is_named(&self.teams[*place])));
            places.sort_unstable();
            places.dedup();
        }
        Ok(places)
    }

    fn check(&self) -> Result<(), Fault> {
        let seats: usize = self.teams.iter().map(|team| team.max as usize).sum();
        if !(1..=MAX_MATCH_SIZE).contains(&seats) {
            return Err(Fault::at(
                "teams",
                format!("a match holds 1 to {MAX_MATCH_SIZE} players, not {seats}"),
            ));
        }
        unique("teams", self.teams.iter().map(|team| team.name.as_str()))?;
        unique("rules", self.rules.iter().map(|rule| rule.name.as_str()))?;
        unique("playerAttributes", self.attributes.iter().map(|attribute| attribute.name.as_str()))
    }

    /// Amazon's own example of a large match has two expansions in one object.
    fn read_expansions(&mut self, json: &Json, remarks: &mut Remarks) -> Result<(), Fault> {
        let under = |wanted| json.entries().iter().filter(move |(key, _)| key == wanted).cloned();
        let count = under("target").count();
        if count == 0 || count != under("steps").count() || count > MAX_ITEMS {
            return Err(Fault::new("an expansion has one `target` and its `steps`"));
        }
        if count > 1 {
            remarks.note("expansions", format!("one object holds {count} targets; each is applied, where a plain JSON reader would keep only the last"));
        }
        for (target, steps) in under("target").zip(under("steps")) {
            self.read_expansion(&Json::Object(vec![target, steps]), remarks)?;
        }
        let others = json.entries().iter().filter(|(key, _)| key != "target" && key != "steps");
        remarks.other_keys("expansions", &Json::Object(others.cloned().collect()), "");
        Ok(())
    }

    fn read_expansion(&mut self, json: &Json, remarks: &mut Remarks) -> Result<(), Fault> {
        let target = required("target", json.text("target"))?;
        let steps = each(json, "steps", |step| {
            remarks.other_keys(target, step, "waitTimeSeconds value");
            let secs = required("waitTimeSeconds", step.number("waitTimeSeconds"))?;
            if !(0.0..=LONGEST_WAIT_SECS).contains(&secs) {
                return Err(Fault::at(
                    "waitTimeSeconds",
                    format!("must be from 0 to {LONGEST_WAIT_SECS}"),
                ));
            }
            Ok((Span::from_secs_f64(secs), required("value", Ok(step.get("value")))?.clone()))
        })?;
        let parts = target
            .trim()
            .split_once('[')
            .and_then(|(part, rest)| Some((part, rest.rsplit_once("].")?)));
        match parts {
            Some(("rules", (names, property))) => {
                for name in names.split(',') {
                    let place = self.rule(name.trim())?;
                    self.rules[place].expand(property, &steps)?;
                }
            }
            Some(("teams", (names, "minPlayers"))) => {
                for place in self.teams_named(names)? {
                    self.teams[place].expand(&steps)?;
                }
            }
            Some(("teams", _)) => {
                remarks.dropped(target, "only a team's minimum can change as tickets wait")
            }
            _ => {
                return Err(Fault::at(
                    "target",
                    "expected `rules[NAME].PROPERTY` or `teams[NAME].PROPERTY`",
                ));
            }
        }
        Ok(())
    }
}

impl Attribute {
    fn read(json: &Json, remarks: &mut Remarks) -> Result<Self, Fault> {
        let name = name_of(json)?;
        remarks.other_keys(&format!("playerAttributes[{name}]"), json, "name type default");
        let kind = required(
            "type",
            json.choice("type", &["string", "number", "string_list", "string_number_map"]),
        )?;
        let mut attribute = Self { name, is_number: kind == "number", default: None };
        if kind == "string_number_map" {
            let subject = format!("playerAttributes[{}]", attribute.name);
            remarks.dropped(
                subject,
                "an attribute cannot be a map; a list in order of preference comes closest",
            );
        } else if let Some(default) = json.get("default") {
            attribute.default = attribute.value(default);
            if attribute.default.is_none() {
                let subject = format!("playerAttributes[{}].default", attribute.name);
                remarks.dropped(subject, "it is empty, too long, or not of the attribute's type");
            }
        }
        Ok(attribute)
    }

    pub(super) fn value(&self, json: &Json) -> Option<Value> {
        let word = |json: &Json| match json {
            Json::Number(number) => Name::new(&number.to_string()).ok(),
            _ => Name::new(json.as_text()?).ok(),
        };
        match json {
            _ if self.is_number => json.as_number().map(Value::Number),
            Json::List(items) => items.iter().map(word).collect::<Option<_>>().map(Value::List),
            _ => word(json).map(Value::Text),
        }
    }
}

impl TeamDefinition {
    fn read(json: &Json, remarks: &mut Remarks) -> Result<Vec<Self>, Fault> {
        let kind = name_of(json)?;
        remarks.other_keys(&format!("teams[{kind}]"), json, "name minPlayers maxPlayers quantity");
        let count =
            |key, range| json.get(key).map(|value| head_count(key, value, range)).transpose();
        let max = required("maxPlayers", count("maxPlayers", (1, MAX_MATCH_SIZE as u32)))?;
        let min = required("minPlayers", count("minPlayers", (0, max)))?;
        let quantity = count("quantity", (1, MAX_MATCH_SIZE as u32))?.unwrap_or(1);
        let team = |name| Self { name, kind: kind.clone(), max, min: vec![(Span::ZERO, min)] };
        if quantity == 1 {
            return Ok(vec![team(kind.clone())]);
        }
        let numbered = |number| Name::new(&format!("{kind}_{number}")).map(team);
        (1..=quantity)
            .map(numbered)
            .collect::<Result<_, _>>()
            .map_err(|cause| Fault::at("name", cause.to_string()))
    }

    fn expand(&mut self, steps: &[(Span, Json)]) -> Result<(), Fault> {
        for (after, value) in steps {
            self.min.retain(|(known, _)| known != after);
            self.min.push((*after, head_count("value", value, (0, self.max))?));
        }
        self.min.sort_unstable();
        Ok(())
    }
}

impl Rule {
    fn read(json: &Json, remarks: &mut Remarks) -> Result<Self, Fault> {
        let kind = required("type", json.choice("type", &RULE_TYPES.map(|(kind, _)| kind)))?.into();
        let rule =
            Self { name: name_of(json)?.to_string(), kind, body: json.clone(), steps: Vec::new() };
        let keys = format!("name type partyAggregation {}", rule.properties());
        remarks.other_keys(&rule.subject(), json, &keys);
        Ok(rule)
    }

    pub(super) fn subject(&self) -> String {
        format!("rules[{}]", self.name)
    }

    /// Its properties from each wait on, beginning at none.
    pub(super) fn phases(&self) -> Vec<(Span, Json)> {
        let mut phases = Vec::new();
        let (mut from, mut entries) = (Span::ZERO, self.body.entries().to_vec());
        for (after, property, value) in &self.steps {
            if *after > from {
                phases.push((from, Json::Object(entries.clone())));
                from = *after;
            }
            entries.retain(|(key, _)| key != property);
            entries.push((property.clone(), value.clone()));
        }
        phases.push((from, Json::Object(entries)));
        phases
    }

    fn properties(&self) -> &'static str {
        RULE_TYPES
            .iter()
            .find(|(kind, _)| *kind == self.kind)
            .map_or("", |(_, properties)| properties)
    }

    fn expand(&mut self, property: &str, steps: &[(Span, Json)]) -> Result<(), Fault> {
        if !self.properties().split(' ').any(|known| known == property) || self.kind == "compound" {
            let cause = format!("a {} rule has no {} to expand", self.kind, quoted(property));
            return Err(Fault::at("target", cause).suggest(property, self.properties().split(' ')));
        }
        self.steps
            .extend(steps.iter().map(|(after, value)| (*after, property.into(), value.clone())));
        if self.steps.len() > MAX_ITEMS {
            return Err(Fault::at("steps", format!("a rule has at most {MAX_ITEMS} steps")));
        }
        Ok(())
    }
}

/// Reads each item under `key`. A fault names the item by its name, or else by its place.
fn each<T>(
    json: &Json,
    key: &str,
    mut read: impl FnMut(&Json) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    let most = if key == "teams" { MAX_MATCH_SIZE } else { MAX_ITEMS };
    if json.list(key).len() > most {
        return Err(Fault::at(key, format!("at most {most} can be converted")));
    }
    let read = |(place, item): (usize, &Json)| {
        let label = name_of(item).map_or(place.to_string(), |name| name.to_string());
        read(item).map_err(|fault| fault.within(format!("{key}[{label}]")))
    };
    json.list(key).iter().enumerate().map(read).collect()
}

fn name_of(json: &Json) -> Result<Name, Fault> {
    Name::new(required("name", json.text("name"))?)
        .map_err(|cause| Fault::at("name", cause.to_string()))
}

fn head_count(key: &str, value: &Json, (least, most): (u32, u32)) -> Result<u32, Fault> {
    let fits =
        |count: &f64| count.fract() == 0.0 && (f64::from(least)..=f64::from(most)).contains(count);
    let count = value.as_number().filter(fits).map(|count| count as u32);
    count.ok_or_else(|| Fault::at(key, format!("must be a whole number from {least} to {most}")))
}

fn unique<'a>(key: &str, names: impl Iterator<Item = &'a str>) -> Result<(), Fault> {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    match names.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Fault::at(key, format!("two are named {}", quoted(pair[0])))),
        None => Ok(()),
    }
}
