//! `evenmatch replay`, as a user runs it.

use evenmatch_testkit::{Folder, Run};
use serde_json::{Value, json};

const CONFIG: &str = "[queues.duel]\nlimits.latency = 80\n[queues.slow]\ntick = '10s'\n";
const NEXT: &str = "queues.q = { team_size = 3, party_sizes = [1, 2] }";

fn ticket(at: f64, id: &str, queue: &str) -> String {
    json!({"at": at, "id": id, "queue": queue, "players": [{"id": id, "rating": 1500}]}).to_string()
}

fn replay(lines: &[String], flags: &str) -> Run {
    replay_under(CONFIG, lines, flags)
}

fn replay_under(config: &str, lines: &[String], flags: &str) -> Run {
    let files = [("queues.toml", config), ("next.toml", NEXT), ("trace.jsonl", &lines.join("\n"))];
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
    assert!(
        run.err.ends_with("matches: 2; tickets: 4 matched, 1 expired, 0 refused\n"),
        "{}",
        run.err
    );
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

fn at_once(players: impl IntoIterator<Item = Value>) -> Vec<String> {
    let line =
        |player: Value| json!({"at": 0, "id": player["id"], "queue": "q", "players": [player]});
    players.into_iter().map(|player| line(player).to_string()).collect()
}

#[test]
fn no_bot_is_outside_a_players_own_range() {
    let ash = json!({"id": "ash", "rating": 1500, "rating_range": {"below": 100, "above": 100}});
    let run =
        replay_under("queues.q.bots = { after = '10s', min_rating = 1800 }", &at_once([ash]), "");
    assert_eq!(run.done().out, "");
}

#[test]
fn uncertainty_alone_forbids_no_match() {
    let players = [
        json!({"id": "new", "rating": 1500, "deviation": 300, "games": 0}),
        json!({"id": "regular", "rating": 1500, "deviation": 60, "games": 300}),
    ];
    let config = "queues.q = { estimate = 'conservative', limits.spread = 400 }";
    assert_eq!(matches(&replay_under(config, &at_once(players), "").done()).len(), 1);
}

#[test]
fn the_one_legal_split_of_sixteen_players_is_found() {
    let mut players =
        Vec::from_iter((0..16).map(|n| json!({"id": format!("p{n}"), "rating": 1000 + 60 * n})));
    players[0]["avoid_as_teammate"] = (8..16).map(|n| format!("p{n}")).collect();
    assert_eq!(
        matches(&replay_under("queues.q.team_size = 8", &at_once(players), "").done()).len(),
        1
    );
}

#[test]
fn a_ladder_whose_name_only_looks_like_the_queues_is_warned_of() {
    let trace = at_once([json!({"id": "a", "rating": 1600}), json!({"id": "b", "rating": 1500})]);
    let config =
        |space| format!("queues.q.ladder = 'club{space}night'\nladders.'club night'.model = 'elo'");
    let run = replay_under(&config('\u{a0}'), &trace, "").done();
    assert!(
        run.err.contains("no queue rates on this ladder") && run.err.contains("\\u{a0}"),
        "{}",
        run.err
    );
    let game = matches(&replay_under(&config(' '), &trace, "").done()).remove(0);
    assert!(
        (game["measures"]["win_chance"]
            .as_f64()
            .is_some_and(|chance| (chance - 0.6401).abs() < 1e-4))
    );
}

/// Each minute, a trio and three solo players in each of two regions.
fn trios_and_solos() -> Vec<String> {
    let line = |number: u32| {
        let (region, size) =
            (["oceania", "asia"][number as usize % 2], if number % 8 < 2 { 3 } else { 1 });
        let player = |seat| json!({"id": format!("p{number}-{seat}"), "rating": 1500, "latency": {region: 20}});
        let players = Vec::from_iter((0..size).map(player));
        json!({"at": number / 8 * 60, "id": format!("t{number}"), "queue": "q", "players": players})
            .to_string()
    };
    (0..80).map(line).collect()
}

#[test]
fn two_configs_are_compared_for_one_region_with_the_tickets_that_are_refused() {
    let compare = |flags| replay_under("queues.q.team_size = 3", &trios_and_solos(), flags);
    let comparison = compare("--compare next.toml --region oceania --json").done().json();
    let (first, second) = (&comparison["first"], &comparison["second"]);
    assert_eq!([&first["refused"]["tickets"], &second["refused"]["tickets"]], [0, 10]);
    assert_eq!([first, second].map(|run| &run["queues"][0]["overall"]["matches"]), [10, 5]);
    assert!(
        compare("--compare next.toml")
            .done()
            .out
            .contains("20: players: this queue takes no party of 3")
    );
    compare("--region oceana").fails(1, "did you mean `oceania`?");
}

#[test]
fn the_tickets_of_a_queue_that_the_config_has_dropped_are_refused() {
    let run = replay(&[ticket(0.0, "a", "weekend-event")], "").done();
    assert!(
        run.err.contains("no queue `weekend-event`") && run.err.contains("1 refused"),
        "{}",
        run.err
    );
}

#[test]
fn a_simulation_learns_its_players_from_the_same_trace() {
    let files = [
        ("live.toml", "queues.q.team_size = 3"),
        ("next.toml", NEXT),
        ("trace.jsonl", &trios_and_solos().join("\n")),
    ];
    let folder = Folder::new(env!("CARGO_BIN_EXE_evenmatch"), &files);
    let learned =
        folder.run("simulate --config live.toml --from trace.jsonl --print-population").done().out;
    let length = learned.lines().find(|line| line.starts_with("length")).expect("a length");
    folder.write("players.toml", learned.replacen(length, "length = '20m'", 1));
    let call = "simulate --config live.toml --compare next.toml --population players.toml --region oceania --json";
    let comparison = folder.run(call).done().json();
    assert_eq!(comparison["first"]["truth"]["refused"], 0);
    assert!(comparison["second"]["truth"]["players_split"].as_u64() > Some(10));
}
