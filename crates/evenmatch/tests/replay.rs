//! `evenmatch replay`, as a user runs it.

use evenmatch_testkit::{Folder, Run};
use serde_json::{Value, json};

const CONFIG: &str = "[queues.duel]\nlimits.latency = 80\n[queues.slow]\ntick = '10s'\n";

fn ticket(at: f64, id: &str, queue: &str) -> String {
    json!({"at": at, "id": id, "queue": queue, "players": [{"id": id, "rating": 1500}]}).to_string()
}

fn replay(lines: &[String], flags: &str) -> Run {
    let files = [("queues.toml", CONFIG), ("trace.jsonl", &lines.join("\n"))];
    let folder = Folder::new(env!("CARGO_BIN_EXE_evenmatch"), &files);
    folder.run(&format!("replay --config queues.toml trace.jsonl {flags}"))
}

fn matches(run: &Run) -> Vec<Value> {
    run.out.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

#[test]
fn matches_of_all_queues_come_out_in_order_of_time_whatever_the_order_of_the_lines() {
    let trace = [
        ticket(12.5, "e", "duel"),
        ticket(0.2, "a", "slow"),
        "# a remark".into(),
        ticket(0.4, "b", "slow"),
        String::new(),
        ticket(1.0, "c", "duel"),
        ticket(2.001, "d", "duel"),
    ];
    let run = replay(&trace, "").done();
    let heads = matches(&run).into_iter().map(|m| json!([m["type"], m["id"], m["at"], m["queue"]]));
    let expected = json!([["match", "m1", 3, "duel"], ["match", "m2", 10, "slow"]]);
    assert_eq!(Value::from_iter(heads), expected);
    assert_eq!(run.err, "matches: 2; tickets: 4 matched, 1 expired, 0 refused\n");
    assert_eq!(replay(&trace, "").out, run.out);
}

#[test]
fn a_mistake_on_the_last_line_is_named_before_any_match_is_printed() {
    let mistakes = [
        ("{\"at\": 5,".into(), "this is not JSON"),
        (ticket(5.0, "c", "duel").replace("1500", "\"high\""), "expected a number"),
        (ticket(5.0, "c", "dule"), "did you mean `duel`?"),
        (ticket(5.0, "a", "duel"), "also on line 1"),
        (ticket(-5.0, "c", "duel"), "must be from 0"),
    ];
    for (line, cause) in mistakes {
        let run = replay(&[ticket(0.0, "a", "duel"), ticket(0.0, "b", "duel"), line], "");
        assert!(run.out.is_empty() && run.err.contains('3'), "{}", run.err);
        run.fails(1, cause);
    }
}

#[test]
fn a_ticket_that_can_never_match_is_refused_and_the_rest_go_on() {
    let far =
        ticket(0.0, "far", "duel").replace("\"rating\"", "\"latency\":{\"eu\":81},\"rating\"");
    let run = replay(&[far, ticket(0.0, "a", "duel"), ticket(0.0, "b", "duel")], "").done();
    assert_eq!(matches(&run).len(), 1);
    assert!(run.err.contains("refused `far` at 0s: players: no region"), "{}", run.err);
}

#[test]
fn estimates_are_added_on_request_and_change_no_match() {
    let trace = Vec::from_iter((0..40).map(|at| ticket(at.into(), &format!("t{at}"), "duel")));
    let mut with_estimates = matches(&replay(&trace, "--estimates").done());
    assert!(with_estimates[19]["estimated_waits"]["t39"].as_f64().is_some_and(|secs| secs < 2.0));
    for line in with_estimates.iter_mut().filter_map(Value::as_object_mut) {
        line.remove("estimated_waits");
    }
    assert_eq!(with_estimates, matches(&replay(&trace, "")));
}
