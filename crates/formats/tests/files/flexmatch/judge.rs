//! Judges a match by a rule set itself, as the FlexMatch guide defines it. It shares no code with
//! the converter.

use std::collections::BTreeSet;

use evenmatch_matcher::Player;
use serde_json::{Value, json};

pub(super) struct Judge(pub(super) Value);

/// The players of each team, in the rule set's order.
pub(super) type Teams<'a> = [Vec<&'a Player>];

impl Judge {
    pub(super) fn of(text: &str) -> Self {
        let lines: Vec<_> =
            text.lines().map(|line| line.split("//").next().unwrap_or_default().trim()).collect();
        let mut json = lines.concat();
        // One of Amazon's examples lacks the braces between two expansions.
        if json.contains(r#"[{"target""#) {
            json = json.replace(r#"}],"target""#, r#"}]},{"target""#);
        }
        Self(serde_json::from_str(&json).expect("a rule set is JSON"))
    }

    /// Each team's definition, once for each copy.
    pub(super) fn teams(&self, waited: f64) -> Vec<Value> {
        let copies = |team: &Value| {
            vec![
                self.expanded("teams", team, waited);
                team["quantity"].as_u64().unwrap_or(1) as usize
            ]
        };
        items(&self.0["teams"]).iter().flat_map(copies).collect()
    }

    pub(super) fn admits(&self, teams: &Teams<'_>, waited: f64) -> bool {
        let defined = self.teams(waited);
        let fits = |(team, players): (&Value, &Vec<&Player>)| {
            (number(&team["minPlayers"])..=number(&team["maxPlayers"]))
                .contains(&(players.len() as f64))
        };
        let rules = items(&self.0["rules"]);
        let named: Vec<&str> =
            rules.iter().filter_map(|rule| rule["statement"].as_str()).flat_map(words).collect();
        let mut standing = rules.iter().filter(|rule| !named.contains(&text(&rule["name"])));
        defined.len() == teams.len()
            && defined.iter().zip(teams).all(fits)
            && standing.all(|rule| self.holds(rule, teams, waited))
    }

    fn expanded(&self, part: &str, item: &Value, waited: f64) -> Value {
        let mut item = item.clone();
        let prefix = format!("{part}[{}].", text(&item["name"]));
        for expansion in items(&self.0["expansions"]) {
            let step = items(&expansion["steps"])
                .iter()
                .rfind(|step| number(&step["waitTimeSeconds"]) <= waited);
            if let (Some(property), Some(step)) =
                (text(&expansion["target"]).strip_prefix(&prefix), step)
            {
                item[property] = step["value"].clone();
            }
        }
        item
    }

    fn holds(&self, rule: &Value, teams: &Teams<'_>, waited: f64) -> bool {
        let rule = self.expanded("rules", rule, waited);
        let reduced = self.with_parties_reduced(&rule, teams);
        let teams: &Teams<'_> =
            &reduced.iter().map(|team| team.iter().collect()).collect::<Vec<_>>();
        let measured = || self.evaluate(text(&items(&rule["measurements"])[0]), teams);
        let reference = match rule["referenceValue"].as_str() {
            Some(expression) if expression.contains("teams[") => self.evaluate(expression, teams),
            _ => rule["referenceValue"].clone(),
        };
        let within = |bound: &str, n: f64| {
            let (min, max) = (&rule[format!("min{bound}")], &rule[format!("max{bound}")]);
            (min.is_null() || n >= number(min)) && (max.is_null() || n <= number(max) + 1e-9)
        };
        match (text(&rule["type"]), rule["operation"].as_str().unwrap_or_default()) {
            ("compound", _) => self.statement(&mut words(text(&rule["statement"])), teams, waited),
            ("latency", _) => teams
                .concat()
                .iter()
                .all(|player| player.latency.iter().all(|(_, ms)| within("Latency", *ms))),
            ("distance", _) => leaves(&measured())
                .iter()
                .all(|n| within("Distance", (number(n) - number(&reference)).abs())),
            ("batchDistance", _) => {
                let all = self.evaluate(
                    &format!(
                        "flatten(teams[*].players.attributes[{}])",
                        text(&rule["batchAttribute"])
                    ),
                    teams,
                );
                let near = |a: &Value, b: &Value| {
                    a == b || (a.is_number() && within("Distance", number(a) - number(b)))
                };
                items(&all).iter().all(|a| items(&all).iter().all(|b| near(a, b)))
            }
            ("comparison", operation) if reference.is_null() => {
                groups(&measured()).iter().all(|group| {
                    let values = items(group);
                    (0..values.len()).all(|at| {
                        values[..at].iter().all(|other| compare(other, operation, &values[at]))
                    })
                })
            }
            ("comparison", operation) => {
                leaves(&measured()).iter().all(|value| compare(value, operation, &reference))
            }
            ("collection", operation) => {
                let is_flat = text(&items(&rule["measurements"])[0]).starts_with("flatten");
                let measured = if is_flat { json!([measured()]) } else { measured() };
                items(&measured)
                    .iter()
                    .flat_map(|lists| counts(operation, items(lists), &reference))
                    .all(|n| within("Count", n as f64))
            }
            _ => true,
        }
    }

    /// The teams, with each player holding their party's value of the attribute that a rule measures.
    fn with_parties_reduced(&self, rule: &Value, teams: &Teams<'_>) -> Vec<Vec<Player>> {
        let measured = items(&rule["measurements"]).first().map(text).unwrap_or_default();
        let name = measured.split_once("attributes[").and_then(|(_, rest)| rest.split(']').next());
        let name = name.or(rule["batchAttribute"].as_str()).unwrap_or_default();
        let is_collection = rule["type"] == "collection";
        let way = rule["partyAggregation"].as_str().unwrap_or(if is_collection {
            "union"
        } else {
            "avg"
        });
        let reduce = |player: &Player, team: &[&Player]| {
            let party = team.iter().filter(|mate| party_of(mate) == party_of(player));
            let values: Vec<Value> = party.map(|mate| self.attribute(mate, name)).collect();
            let mut player = json!(player);
            player["attributes"][name] = match way {
                _ if values.len() == 1 => return serde_json::from_value(player).expect("a player"),
                "union" => {
                    let words: BTreeSet<&str> = values.iter().flat_map(items).map(text).collect();
                    words.into_iter().collect()
                }
                "intersection" => apply("set_intersection", &values.into()),
                _ if values[0].is_number() => apply(way, &values.into()),
                _ => return serde_json::from_value(player).expect("a player"),
            };
            serde_json::from_value(player).expect("a player")
        };
        teams.iter().map(|team| team.iter().map(|player| reduce(player, team)).collect()).collect()
    }

    fn attribute(&self, player: &Player, name: &str) -> Value {
        match player.attributes.get(name) {
            Some(value) => json!(value),
            None => items(&self.0["playerAttributes"])
                .iter()
                .find(|attribute| attribute["name"] == name)
                .map_or(Value::Null, |attribute| attribute["default"].clone()),
        }
    }

    fn statement<'a>(
        &self,
        words: &mut impl Iterator<Item = &'a str>,
        teams: &Teams<'_>,
        waited: f64,
    ) -> bool {
        let word = words.next().expect("a statement is whole");
        let mut next = || self.statement(words, teams, waited);
        match word {
            "and" => next() & next(),
            "or" => next() | next(),
            "xor" => next() ^ next(),
            "not" => !next(),
            name => items(&self.0["rules"])
                .iter()
                .any(|rule| rule["name"] == name && self.holds(rule, teams, waited)),
        }
    }

    fn evaluate(&self, expression: &str, teams: &Teams<'_>) -> Value {
        if let Some((function, inner)) = expression.split_once('(') {
            return apply(function, &self.evaluate(&inner[..inner.len() - 1], teams));
        }
        let parts: Vec<&str> = expression.split(['[', ']']).collect();
        let of_player = |player: &&Player| match parts[2] {
            ".players.attributes" => self.attribute(player, parts[3]),
            _ => json!(player.id),
        };
        let defined = self.teams(0.0);
        let chosen = defined
            .iter()
            .zip(teams)
            .filter(|(team, _)| parts[1] == "*" || team["name"] == parts[1]);
        let mut lists: Vec<Value> =
            chosen.map(|(_, players)| players.iter().map(of_player).collect()).collect();
        if parts[1] == "*" { lists.into() } else { lists.remove(0) }
    }
}

/// The ticket that a player is on. A line-up keeps it among their attributes.
pub(super) fn party_of(player: &Player) -> Value {
    json!(player.attributes.get("ticket"))
}

fn counts(operation: &str, lists: &[Value], reference: &Value) -> Vec<usize> {
    let shared =
        |list: &Value| items(list).iter().filter(|word| items(reference).contains(word)).count();
    match operation {
        "intersection" => vec![items(&apply("set_intersection", &lists.into())).len()],
        "contains" => vec![lists.iter().filter(|list| items(list).contains(reference)).count()],
        _ => lists.iter().map(shared).collect(),
    }
}

fn apply(function: &str, value: &Value) -> Value {
    let list = items(value);
    let numbers = list.iter().map(number);
    match function {
        "flatten" => list.iter().flat_map(items).cloned().collect(),
        "set_intersection" => items(&list[0])
            .iter()
            .filter(|word| list.iter().all(|other| items(other).contains(word)))
            .cloned()
            .collect(),
        _ if list[0].is_array() => list.iter().map(|inner| apply(function, inner)).collect(),
        "count" => json!(list.len() as f64),
        "avg" => json!(numbers.sum::<f64>() / list.len() as f64),
        "min" => json!(numbers.fold(f64::INFINITY, f64::min)),
        "max" => json!(numbers.fold(f64::NEG_INFINITY, f64::max)),
        other => panic!("the judge does not know {other}"),
    }
}

fn compare(a: &Value, operation: &str, b: &Value) -> bool {
    let order = if a.is_number() { number(a).total_cmp(&number(b)) } else { text(a).cmp(text(b)) };
    match operation {
        "=" => order.is_eq(),
        "!=" => order.is_ne(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        _ => order.is_ge(),
    }
}

fn groups(value: &Value) -> &[Value] {
    if value[0].is_array() { items(value) } else { std::slice::from_ref(value) }
}

fn leaves(value: &Value) -> Vec<&Value> {
    items(value).iter().flat_map(items).collect()
}

fn words(statement: &str) -> impl Iterator<Item = &str> {
    statement.split(['(', ')', ',', ' ']).filter(|word| !word.is_empty())
}

pub(super) fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

pub(super) fn number(value: &Value) -> f64 {
    value.as_f64().or_else(|| text(value).parse().ok()).expect("a number")
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().expect("a string")
}
