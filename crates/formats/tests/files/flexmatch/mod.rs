mod judge;
mod trial;

use evenmatch_config::Config;
use evenmatch_formats::flexmatch::{Conversion, Fate, Options, convert};
use evenmatch_formats::{ReadError, Source};
use evenmatch_matcher::Ticket;
use serde_json::{Value, json};

fn converted(text: &str, options: &Options) -> Result<(Conversion, Config), ReadError> {
    let conversion = convert(&Source::bytes("rules.json", text), options)?;
    let config =
        Config::parse(&conversion.config, "converted").expect("a converted config is valid");
    assert_eq!(config.queues, conversion.queues);
    Ok((conversion, config))
}

/// Two teams of one or two, under these rules.
fn rule_set(rules: Value, expansions: Value) -> String {
    let team = |name| json!({ "name": name, "minPlayers": 1, "maxPlayers": 2 });
    let attributes =
        [("skill", "number"), ("level", "number"), ("mode", "string"), ("maps", "string_list")];
    let set = json!({
        "playerAttributes": attributes.map(|(name, kind)| json!({ "name": name, "type": kind })),
        "teams": [team("red"), team("blue")],
        "rules": rules,
        "expansions": expansions,
    });
    set.to_string()
        .replace("ALL", "teams[*].players.attributes")
        .replace("RED", "teams[red].players.attributes")
        .replace("BLUE", "teams[blue].players.attributes")
}

/// A rule named `r`, whose `property` becomes `later` after 10 seconds.
fn one_rule(mut rule: Value, expansion: Option<(&str, f64)>) -> String {
    rule["name"] = "r".into();
    let step = |(property, later)| json!({ "target": format!("rules[r].{property}"), "steps": [{ "waitTimeSeconds": 10, "value": later }] });
    rule_set(json!([rule]), expansion.map(step).into_iter().collect())
}

fn distance(measured: &str, reference: impl Into<Value>, most: u32) -> Value {
    json!({ "type": "distance", "measurements": measured, "referenceValue": reference.into(), "maxDistance": most })
}

fn comparison(measured: &str, operation: &str, reference: impl Into<Value>) -> Value {
    json!({ "type": "comparison", "measurements": [measured], "operation": operation, "referenceValue": reference.into() })
}

fn collection(
    measured: &str,
    operation: &str,
    reference: impl Into<Value>,
    bound: &str,
    count: u32,
) -> Value {
    json!({ "type": "collection", "measurements": measured, "operation": operation, "referenceValue": reference.into(), bound: count })
}

fn dropped(text: &str) -> Vec<String> {
    let (conversion, _) = converted(text, &Options::default()).expect("it converts");
    let dropped = conversion.remarks.iter().filter(|remark| remark.fate == Fate::Dropped);
    dropped
        .inspect(|remark| assert!(conversion.config.contains(&remark.to_string())))
        .map(|remark| remark.subject.clone())
        .collect()
}

fn assert_agrees(name: &str, text: &str, trials: u64) {
    let (_, config) = converted(text, &Options::default()).expect(name);
    let (admitted, refused) = trial::agree(name, text, &config, trials);
    assert!(
        admitted > 0 && refused > 0,
        "{name}: {admitted} admitted and {refused} refused prove little"
    );
}

#[test]
fn amazons_rule_sets_admit_and_refuse_what_its_guide_says() {
    let Some(folder) = evenmatch_testkit::shared("flexmatch") else { return };
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "json")).collect();
    assert!(!paths.is_empty());
    for path in paths {
        assert_agrees(&path.display().to_string(), &std::fs::read_to_string(path).unwrap(), 200);
    }
}

#[test]
fn each_kind_of_rule_admits_and_refuses_what_the_guide_says() {
    let wider = Some(("maxDistance", 60.0));
    let cases = [
        (json!({ "type": "batchDistance", "batchAttribute": "skill", "maxDistance": "5" }), wider),
        (json!({ "type": "batchDistance", "batchAttribute": "level", "maxDistance": 5 }), wider),
        (json!({ "type": "batchDistance", "batchAttribute": "mode" }), None),
        (json!({ "type": "latency", "maxLatency": 50 }), Some(("maxLatency", 100.0))),
        (distance("avg(RED[skill])", "avg(BLUE[skill])", 5), wider),
        (distance("max(avg(ALL[skill]))", "min(avg(ALL[skill]))", 5), wider),
        (distance("avg(ALL[skill])", "avg(flatten(ALL[skill]))", 5), wider),
        (distance("ALL[level]", "min(flatten(ALL[level]))", 5), wider),
        (distance("flatten(ALL[level])", 15, 5), wider),
        (comparison("ALL[level]", ">", 10), Some(("referenceValue", 1.0))),
        (comparison("max(RED[level])", "<", 10), None),
        (comparison("flatten(ALL[level])", "!=", 10), None),
        (comparison("BLUE[mode]", "=", "a"), None),
        (comparison("flatten(ALL[mode])", "!=", Value::Null), None),
        (
            collection("flatten(ALL[maps])", "intersection", Value::Null, "minCount", 2),
            Some(("minCount", 1.0)),
        ),
        (collection("ALL[maps]", "contains", "a", "minCount", 1), Some(("minCount", 0.0))),
        (
            collection(
                "flatten(ALL[maps])",
                "reference_intersection_count",
                json!(["a", "b"]),
                "maxCount",
                0,
            ),
            None,
        ),
    ];
    for (rule, expansion) in cases {
        let text = one_rule(rule.clone(), expansion);
        assert_eq!(dropped(&text), [""; 0], "{rule}");
        assert_agrees(&rule.to_string(), &text, 100);
    }
}

#[test]
fn statements_become_queues_that_together_admit_the_same_matches() {
    let named = |name: &str, mut rule: Value| {
        rule["name"] = name.into();
        rule
    };
    let holders =
        |word, bound, count| collection("flatten(ALL[maps])", "contains", word, bound, count);
    for statement in ["xor(A, B)", "and(not(A), or(B, C))", "not(or(A, B))"] {
        let near = distance("avg(RED[skill])", "avg(BLUE[skill])", 5);
        let compound = json!({ "name": "S", "type": "compound", "statement": statement });
        let rules = json!([
            named("A", holders("a", "minCount", 2)),
            named("B", holders("b", "maxCount", 1)),
            named("C", near),
            compound
        ]);
        assert_agrees(statement, &rule_set(rules, json!([])), 100);
    }
}

fn tickets(parties: &[&[Value]]) -> Vec<Ticket> {
    let ticket = |(place, party): (usize, &&[Value])| {
        let mut players = party.to_vec();
        players
            .iter_mut()
            .enumerate()
            .for_each(|(seat, player)| player["id"] = format!("p{place}-{seat}").into());
        serde_json::from_value(json!({ "id": format!("t{place}"), "players": players }))
            .expect("a ticket")
    };
    parties.iter().enumerate().map(ticket).collect()
}

#[test]
fn a_party_counts_as_its_rule_says() {
    let numbers = [
        json!({ "type": "batchDistance", "batchAttribute": "level", "maxDistance": 5 }),
        json!({ "type": "batchDistance", "batchAttribute": "skill", "maxDistance": 5 }),
        comparison("ALL[level]", ">", 12),
    ];
    let lists = [
        collection("flatten(ALL[maps])", "intersection", Value::Null, "minCount", 2),
        collection("ALL[maps]", "contains", "a", "minCount", 1),
    ];
    let cases = [(&numbers[..], &["avg", "min", "max"][..]), (&lists, &["union", "intersection"])];
    for (rules, ways) in cases {
        for (rule, way) in rules.iter().flat_map(|rule| ways.iter().map(move |way| (rule, way))) {
            let mut rule = rule.clone();
            rule["partyAggregation"] = (*way).into();
            assert_eq!(dropped(&one_rule(rule.clone(), None)), [""; 0], "{rule}");
            assert_agrees(&rule.to_string(), &one_rule(rule, None), 100);
        }
    }
    let mut by_best = distance("avg(RED[skill])", "avg(BLUE[skill])", 5);
    by_best["partyAggregation"] = "max".into();
    assert_eq!(dropped(&one_rule(by_best, None)), ["rules[r].partyAggregation"]);
}

#[test]
fn a_player_with_no_skill_has_its_default() {
    let text = one_rule(distance("avg(RED[skill])", "avg(BLUE[skill])", 5), None)
        .replace(r#""name":"skill""#, r#""name":"skill","default":10"#);
    let (_, config) = converted(&text, &Options::default()).unwrap();
    let meets = |rating: u32| {
        let pair = tickets(&[&[json!({})], &[json!({ "rating": rating })]]);
        trial::matches(&config, &pair, 0.0).len()
    };
    assert_eq!([meets(15), meets(1500)], [1, 0]);
}

#[test]
fn skill_can_be_scaled_to_rating_points() {
    let mut options = Options::default();
    options.points_per_skill = 20.0;
    let (_, config) =
        converted(&one_rule(distance("avg(RED[skill])", "avg(BLUE[skill])", 5), None), &options)
            .unwrap();
    let meet = |rating: u32| {
        trial::matches(
            &config,
            &tickets(&[&[json!({ "rating": 1500 })], &[json!({ "rating": rating })]]),
            0.0,
        )
        .len()
    };
    assert_eq!([meet(1600), meet(1601)], [1, 0]);
}

#[test]
fn whatever_does_not_carry_over_is_named() {
    let mut apart = distance("avg(RED[skill])", "avg(BLUE[skill])", 50);
    assert_eq!(dropped(&one_rule(apart.clone(), Some(("maxDistance", 5.0)))), ["rules[r]"]);
    apart["minDistance"] = 5.into();
    apart["maxDistnce\n[x]"] = 5.into();
    assert_eq!(dropped(&one_rule(apart, None)), ["rules[r]", "rules[r].minDistance"]);
    assert_eq!(
        dropped(&one_rule(distance("median(RED[skill])", "median(BLUE[skill])", 5), None)),
        ["rules[r]"]
    );
    assert_eq!(
        dropped(&one_rule(json!({ "type": "distanceSort", "sortAttribute": "level" }), None)),
        ["rules[r]"]
    );
    let growing = json!([{ "target": "teams[red].maxPlayers", "steps": [] }]);
    assert_eq!(dropped(&rule_set(json!([]), growing)), ["teams[red].maxPlayers"]);
}

#[test]
fn comments_and_the_command_lines_wrapping_are_read_through() {
    let plain =
        r#"{"name": "a // b", "teams": [{"name": "t", "minPlayers": "2", "maxPlayers": 2}]}"#;
    let config = |text: &str| converted(text, &Options::default()).unwrap().0.config;
    assert!(config(plain).contains("[queues.a-b]"));
    assert_eq!(config(&plain.replace("2}]", "2, /* \" */ }, // ]\n]")), config(plain));
    assert_eq!(config(&format!("```json\n{plain}\n```")), config(plain));
    assert_eq!(
        config(&json!({ "RuleSets": [{ "RuleSetBody": plain }] }).to_string()),
        config(plain)
    );
}

#[test]
fn a_rule_set_that_flexmatch_would_refuse_is_refused() {
    let cases = [
        ("{\n// c\n]".into(), "this is not JSON: Unexpected token in object on line 3"),
        ("\n".into(), "the file is empty"),
        ("{}".into(), "it has no `teams`"),
        (
            one_rule(distance("avg(ALL[skil])", 1, 1), None),
            "rules[r]: `playerAttributes` does not declare `skil` (did you mean `skill`?)",
        ),
        (one_rule(distance("avg(teams[green].players)", 1, 1), None), "there is no team `green`"),
        (
            one_rule(json!({ "type": "latncy" }), None),
            "rules[r].type: `latncy` is not a choice here (did you mean `latency`?)",
        ),
        (
            one_rule(json!({ "type": "compound", "statement": "not(r)" }), None),
            "or name themselves",
        ),
        (
            rule_set(json!([]), json!([])).replace("\"maxPlayers\":2", "\"maxPlayers\":150"),
            "not 300",
        ),
    ];
    for (text, expected) in cases {
        let refusal = converted(&text, &Options::default()).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}
