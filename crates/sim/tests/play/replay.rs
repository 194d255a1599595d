//! Recorded tickets under another config.

use evenmatch_engine::TraceLine;
use evenmatch_sim::{Replay, ReplayOptions, ReplayReport, Replayed};
use serde_json::{Value, json};

use crate::config;

fn line(at: f64, id: &str, players: &[&str], more: Value) -> TraceLine {
    let players: Vec<_> = players.iter().map(|id| json!({"id": id, "rating": 1500})).collect();
    let mut line = json!({"at": at, "id": id, "queue": "q", "players": players});
    line.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    serde_json::from_value(line).unwrap()
}

fn solo(at: f64, id: &str) -> TraceLine {
    line(at, id, &[id], Value::Null)
}

/// Each match as its second and its tickets, and the report.
fn replay(queue: &str, trace: Vec<TraceLine>, split_parties: bool) -> (Vec<String>, ReplayReport) {
    let options = ReplayOptions { report: true, split_parties, ..ReplayOptions::default() };
    let config = config(&format!("[queues.q]\npolicy = 'eager'\n{queue}"));
    let mut replay = Replay::new(&config, trace, options).unwrap();
    let matches = replay.by_ref().filter_map(|replayed| {
        let Replayed::Match { at, line_up, .. } = replayed else { return None };
        let mut tickets: Vec<_> = line_up.tickets().map(|id| id.as_str()).collect();
        tickets.sort_unstable();
        Some(format!("{}: {}", at.secs_f64(), tickets.join(" ")))
    });
    (matches.collect(), replay.report())
}

#[test]
fn a_ticket_that_was_cancelled_leaves_when_it_did() {
    let gives_up =
        |after| line(0.0, "a", &["a"], json!({"ended": {"status": "cancelled", "after": after}}));
    let (matches, run) = replay("", vec![gives_up(5), solo(10.0, "b"), solo(20.0, "c")], false);
    assert_eq!((matches, run.totals.cancelled), (vec!["20: b c".into()], 1));
    assert_eq!(replay("", vec![gives_up(15), solo(10.0, "b")], false).0, ["10: a b"]);
}

#[test]
fn a_report_has_dates_only_if_its_trace_has() {
    let dated = line(0.0, "a", &["a"], json!({"time": "2026-03-02T00:00:00Z"}));
    assert!(replay("", vec![dated], false).1.report.from.is_some());
    assert_eq!(replay("", vec![solo(0.0, "a")], false).1.report.from, None);
}

#[test]
fn a_players_next_ticket_waits_for_their_last_to_end() {
    let trace = vec![
        solo(0.0, "a"),
        line(5.0, "a2", &["a"], Value::Null),
        solo(10.0, "b"),
        solo(30.0, "c"),
    ];
    let (matches, run) = replay("", trace, false);
    assert_eq!((matches, run.totals.refused), (vec!["10: a b".into(), "30: a2 c".into()], 0));
}

#[test]
fn every_ticket_is_accounted_for_when_one_player_sends_many() {
    let trace = (0..50).map(|number| line(0.0, &format!("t{number}"), &["a"], Value::Null));
    let totals = replay("", trace.collect(), false).1.totals;
    assert_eq!((totals.expired, totals.skipped), (2, 48));
}

#[test]
fn a_party_that_the_new_rules_refuse_is_counted_and_may_split_up() {
    let trace = || {
        vec![
            line(0.0, "trio", &["a", "b", "c"], Value::Null),
            solo(0.0, "d"),
            solo(0.0, "e"),
            solo(0.0, "f"),
        ]
    };
    let queue = "team_size = 3\nparty_sizes = [1, 2]";
    let (matches, run) = replay(queue, trace(), false);
    assert_eq!((matches.len(), run.refused.tickets, run.refused.players_turned_away), (0, 1, 3));
    assert!(run.refused.causes.keys().all(|cause| cause.contains("no party of 3")));
    let (matches, run) = replay(queue, trace(), true);
    assert_eq!((matches, run.refused.players_split), (vec!["0: d e f trio/1 trio/3".into()], 3));
}

#[test]
fn a_ready_check_an_allocator_and_heartbeats_hold_no_match_up() {
    let queue = "ready_check = '10s'\nlapse_after = '5s'\n[allocator]\nkind = 'poll'";
    assert_eq!(replay(queue, vec![solo(0.0, "a"), solo(30.0, "b")], false).0, ["30: a b"]);
}

#[test]
fn a_match_that_started_short_is_given_with_those_who_filled_it() {
    let queue = "teams = 3\nmin_teams = 2\nstart_short_after = '10s'\nauto_backfill = '60s'";
    let trace = vec![solo(0.0, "a"), solo(0.0, "b"), solo(30.0, "late")];
    assert_eq!(replay(queue, trace, false).0, ["10: a b late"]);
}

#[test]
fn the_engine_decides_a_plain_trace_whether_or_not_a_report_is_wanted() {
    let config = config("queues.q = { team_size = 2, timeout = '40s', limits.spread = 200 }");
    let trace = Vec::from_iter((0..600_u32).map(|number| {
        let ids = Vec::from_iter(
            (0..[1, 1, 2, 1, 1, 1, 3][number as usize % 7]).map(|seat| format!("p{number}-{seat}")),
        );
        let mut line = line(
            f64::from(number) * 1.7,
            &ids[0],
            &Vec::from_iter(ids.iter().map(String::as_str)),
            Value::Null,
        );
        let rating = (number % 10 > 0).then_some(f64::from(1000 + number * number % 997));
        line.players.iter_mut().for_each(|player| player.rating = rating);
        line
    }));
    let [plain, reported] = [false, true].map(|report| {
        let options = ReplayOptions { report, ..ReplayOptions::default() };
        let mut replay = Replay::new(&config, trace.clone(), options).unwrap();
        let happened = Vec::from_iter(replay.by_ref());
        (replay.totals(), happened)
    });
    assert!(plain.0.matches > 50 && plain.0.expired > 0 && plain.0.refused > 0, "{:?}", plain.0);
    assert_eq!(plain.0, reported.0);
    assert!(plain.1 == reported.1);
    // The engine refuses the first trio as it arrives. A matcher alone would see it at the next tick.
    let refused_at = plain.1.iter().find_map(|happened| match happened {
        Replayed::Refusal { at, .. } => Some(at.millis()),
        Replayed::Match { .. } => None,
    });
    assert_eq!(refused_at, Some(10_200));
}
