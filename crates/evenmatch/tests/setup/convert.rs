use std::fs;

use super::folder;

const RULES: &str = r#"{
  "name": "duel",
  "playerAttributes": [{ "name": "mmr", "type": "number" }],
  "teams": [{ "name": "side", "minPlayers": 1, "maxPlayers": 1, "quantity": 2 }],
  "rules": [
    { "name": "Near", "type": "batchDistance", "batchAttribute": "mmr", "maxDistance": 5 },
    { "name": "Best", "type": "absoluteSort", "sortAttribute": "mmr", "sortDirection": "descending" }
  ],
  "expansions": [{ "target": "rules[Near].maxDistance", "steps": [{ "waitTimeSeconds": 30, "value": 10 }] }]
}"#;

#[test]
fn amazons_rule_sets_become_configs_that_check_accepts() {
    let Some(shared) = evenmatch_testkit::shared("flexmatch") else { return };
    let paths = shared.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension() == Some("json".as_ref())).collect();
    assert!(!paths.is_empty());
    let folder = folder(&[]);
    for path in paths {
        folder.write("rules.json", fs::read(path).unwrap());
        folder.write("evenmatch.toml", folder.run("convert flexmatch rules.json").done().out);
        folder.run("check").done();
    }
}

#[test]
fn a_converted_expansion_takes_effect_on_time() {
    let ticket = |id, rating| {
        format!(
            r#"{{"at":0,"id":"{id}","queue":"duel","players":[{{"id":"{id}","rating":{rating}}}]}}"#
        )
    };
    let trace = [ticket("a", 1500), ticket("b", 1700)].join("\n");
    let folder = folder(&[("rules.json", RULES), ("trace.jsonl", &trace)]);
    folder.write(
        "a.toml",
        folder.run("convert flexmatch rules.json --points-per-skill 20").done().out,
    );
    assert_eq!(folder.run("replay --config a.toml trace.jsonl").json()["at"].as_f64(), Some(30.0));
}

#[test]
fn what_is_not_carried_over_is_named_everywhere() {
    let folder = folder(&[("rules.json", RULES)]);
    let run = folder.run("convert flexmatch rules.json").done();
    assert!(
        run.err.contains("not carried over: rules[Best]") && run.out.contains("# - rules[Best]")
    );
    let remark = &folder.run("convert flexmatch rules.json --json").json()["remarks"][0];
    assert!(remark["subject"] == "rules[Best]" && remark["fate"] == "dropped", "{remark}");
    folder.run("convert flexmatch rules.json --strict").fails(1, "parts not carried over: 1");
    folder.run("convert flexmatch rules.json --skill mrr").fails(1, "`mrr`");
}
