//! Comparisons and sweeps.

use evenmatch_sim::{Comparison, Verdict};
use evenmatch_telemetry::view::Language;

use crate::{config, scenario};

const HASTY: &str = "queues.q = { tick = '10s', policy = 'eager' }";
const PICKY: &str = "queues.q = { tick = '10s', policy = 'eager', limits.spread = 100 }";

fn compare(first: &str, second: &str) -> Comparison {
    scenario(first, "players = 1000\ndays = 1", 1).compare(&config(second), 3, &|_| {}).unwrap()
}

#[test]
fn a_config_does_not_differ_from_itself() {
    let comparison = compare(HASTY, HASTY);
    assert_eq!(comparison.first, comparison.second);
    assert!(comparison.differences.iter().all(|row| row.interval == (0.0, 0.0)));
}

#[test]
fn a_tighter_window_trades_waiting_for_quality() {
    let comparison = compare(HASTY, PICKY);
    let verdict =
        |key| comparison.differences.iter().find(|row| row.figure == key).unwrap().verdict;
    assert_eq!([verdict("quality_p10"), verdict("wait_p90")], [Verdict::Better, Verdict::Worse]);
    let page = comparison.to_html(["<old>", "new"], Language::Korean);
    assert!(page.contains("&lt;old&gt;") && page.contains("<svg") && !page.contains("http"));
}

#[test]
fn a_sweep_brackets_the_players_that_a_queue_needs() {
    let scenario = scenario(PICKY, "players = 2000\ndays = 1", 1);
    let mut targets = scenario.usual_targets();
    targets.quality_p10 = 0.7;
    let sweep = scenario.sweep(&targets, &|_| {}).unwrap();
    let needed = sweep.players_needed.unwrap();
    let too_few = sweep.sizes.iter().rfind(|trial| trial.players < needed).unwrap();
    assert!(!too_few.meets_targets && f64::from(needed) < 1.1 * f64::from(too_few.players));
    let steps = || sweep.trade_off.windows(2);
    assert!(steps().all(|step| step[0].wait_mean < step[1].wait_mean));
    assert!(steps().all(|step| step[0].quality_p10 < step[1].quality_p10));
}
