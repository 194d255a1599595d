//! `evenmatch simulate` and `evenmatch report`, as a user calls them.

use evenmatch_testkit::Folder;
use serde_json::Value;

use crate::BINARY;

const FILES: [(&str, &str); 4] = [
    ("a.toml", "queues.q = { tick = '10s', policy = 'eager' }"),
    ("b.toml", "queues.q = { tick = '10s', policy = 'eager', limits.spread = 50 }"),
    ("percent.toml", "churn.cut = 40"),
    ("events.jsonl", "{\"type\":\"of.a.later.release\"}\n{\"type\":\"match.ready\"}"),
];
const SMALL: &str = "simulate --config a.toml --players 300 --days 1";

fn simulate(folder: &Folder, flags: &str) -> Value {
    folder.run(&format!("{SMALL} --json {flags}")).done().json()
}

#[test]
fn a_seed_gives_one_report() {
    let folder = Folder::new(BINARY, &FILES);
    let report = |seed| simulate(&folder, &format!("--queue q --seed {seed}"))["queues"].take();
    assert!(report(1)[0]["overall"]["matches"].as_u64().unwrap() > 100);
    assert_eq!(report(1), report(1));
    assert_ne!(report(1), report(2));
}

#[test]
fn it_prints_a_summary_and_writes_a_page_that_needs_nothing_else() {
    let folder = Folder::new(BINARY, &FILES);
    assert!(folder.run(&format!("{SMALL} --lang ko")).done().out.contains("Pool depth"));
    let page = folder.read("simulation.html");
    assert!(page.contains("<svg") && page.contains("대기 시간"));
    assert!(!page.contains("src=") && !page.contains("http"));
}

#[test]
fn a_queue_that_forms_no_match_is_given_no_figures_of_fairness() {
    let folder = Folder::new(BINARY, &[("c.toml", "queues.q = { tick = '10s', team_size = 50 }")]);
    let out = folder.run("simulate --config c.toml --players 20 --days 1").done().out;
    assert!(out.contains("No match was played"), "{out}");
    assert!(!out.contains("team gap") && !out.contains("Drift"), "{out}");
}

#[test]
fn two_configs_are_compared_with_intervals() {
    let comparison = simulate(&Folder::new(BINARY, &FILES), "--compare b.toml");
    let rows = comparison["differences"].as_array().unwrap();
    let quality = rows.iter().find(|row| row["figure"] == "quality_p10").unwrap();
    assert!(quality["verdict"] == "better" && quality["interval"][0].as_f64().unwrap() > 0.0);
}

#[test]
fn the_printed_population_is_the_one_that_is_assumed() {
    let folder = Folder::new(BINARY, &FILES);
    folder.write("players.toml", folder.run("simulate --print-population").done().out);
    assert_eq!(simulate(&folder, "--population players.toml"), simulate(&folder, ""));
}

#[test]
fn wrong_input_and_wrong_calls_name_their_cause() {
    let folder = Folder::new(BINARY, &FILES);
    folder.run("simulate --config a.toml --queue nope").fails(1, "nope");
    folder.run("simulate --population percent.toml").fails(1, "percent.toml: churn.cut");
    folder.run(&format!("{SMALL} --html missing/report.html")).fails(1, "missing/report.html");
    folder.run("simulate --config a.toml --players 0").fails(2, "players");
    folder.run("simulate").fails(2, "--queue");
    folder.run("report events.jsonl").fails(1, "events.jsonl: line 2");
}
