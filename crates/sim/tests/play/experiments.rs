//! Comparisons and sweeps.

use evenmatch_sim::{Comparison, Difference, Scenario, Verdict};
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
    assert!(comparison.differences.iter().all(|row| row.verdict == Verdict::Same));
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
    let (low, high) = sweep.players_range.unwrap();
    assert!(low <= too_few.players && needed <= high && high < 3 * low, "{low} to {high}");
    let steps = || sweep.trade_off.windows(2);
    assert!(steps().all(|step| step[0].wait_mean < step[1].wait_mean));
    assert!(steps().all(|step| step[0].quality_p10 < step[1].quality_p10));
}

fn difference<'a>(comparison: &'a Comparison, key: &str) -> &'a Difference {
    comparison.differences.iter().find(|row| row.figure == key).unwrap()
}

#[test]
fn parties_that_a_new_rule_refuses_split_up_or_leave_and_the_comparison_shows_it() {
    let open = "[queues.q]\ntick = '10s'\npolicy = 'eager'\nteam_size = 5\n";
    let comparison = compare(open, &format!("{open}party_sizes = [1, 2]"));
    assert_eq!(comparison.first.truth.accounts, comparison.second.truth.accounts);
    for key in ["refused", "players_split", "players_turned_away"] {
        let row = difference(&comparison, key);
        assert!(row.first == 0.0 && row.second > 5.0, "{row:?}");
    }
}

#[test]
fn stats_find_the_true_skills_of_a_team_game_sooner() {
    let queue = "queues.q = { tick = '10s', policy = 'eager', team_size = 5 }";
    let launch = scenario(queue, "players = 600\ndays = 3\nskill.rated = 0\nchurn.cut = 0", 1);
    let comparison = launch.compare_stats(3, &|_| {}).unwrap();
    assert_eq!(difference(&comparison, "rating_error").verdict, Verdict::Better);
}

#[test]
fn a_report_for_a_region_holds_only_its_players() {
    let everyone = scenario(HASTY, "players = 500\ndays = 1", 1);
    let waits =
        |scenario: &Scenario| scenario.run(&|_| {}).report.queues[0].overall.wait.unwrap().count;
    let share =
        waits(&everyone.clone().in_region("singapore").unwrap()) as f64 / waits(&everyone) as f64;
    assert!((0.12..0.28).contains(&share), "{share}");
    assert!(
        everyone.in_region("tokio").err().unwrap().to_string().contains("did you mean `tokyo`")
    );
}
