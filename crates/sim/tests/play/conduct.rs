//! Ready checks, cooldowns, leavers and results go through the engine.

use evenmatch_sim::Truth;

use crate::simulate;

const PLAYERS: &str = "players = 600\ndays = 1\n";

fn truth(queue: &str, conduct: &str) -> Truth {
    let config = format!("[queues.q]\ntick = '5s'\npolicy = 'eager'\n{queue}");
    simulate(&config, &format!("{PLAYERS}[conduct]\n{conduct}")).truth
}

#[test]
fn a_ready_check_changes_a_simulation_and_a_short_one_fails_more_often() {
    let failed = |queue| truth(queue, "").failed_ready_checks;
    let (ample, short) = (failed("ready_check = '30s'"), failed("ready_check = '5s'"));
    assert_eq!(failed(""), 0);
    assert!(ample > 0 && short > 5 * ample, "{ample} {short}");
}

#[test]
fn long_cooldowns_send_dodgers_home_and_cost_matches() {
    let with =
        |cooldowns| truth(&format!("ready_check = '20s'\ncooldowns = {cooldowns}"), "dodges = 0.2");
    let (none, long) = (with("[]"), with("['6h']"));
    assert_eq!((none.cooldowns, none.left_on_cooldown), (0, 0));
    assert!(long.left_on_cooldown > 50 && long.matches * 10 < none.matches * 8, "{long:?}");
}

#[test]
fn a_casual_game_refills_a_leavers_seat_and_a_ranked_one_gives_a_cooldown() {
    let with =
        |ranked| truth(&format!("team_size = 2\n[ladders.q]\nranked = {ranked}"), "leavers = 0.1");
    let (casual, ranked) = (with(false), with(true));
    assert!(casual.backfilled * 2 > casual.leavers && casual.cooldowns == 0, "{casual:?}");
    assert!(ranked.leavers > 50 && ranked.cooldowns == ranked.leavers && ranked.backfilled == 0);
}

#[test]
fn every_match_that_ends_is_rated_however_long_it_lasts() {
    for length in ["7s", "20m", "23h"] {
        let population = format!("players = 200\ndays = 2\nhabits.match_length = '{length}'");
        let run = simulate("queues.q = { tick = '10s', policy = 'eager' }", &population);
        assert!(
            run.truth.matches > 0 && run.report.ladders[0].results == run.truth.matches,
            "{length}"
        );
    }
}

#[test]
fn at_a_launch_the_report_expects_few_matches_to_be_truly_even_and_is_right() {
    let population =
        "players = 4000\ndays = 1\nskill.rated = 0\nconduct.results = 'ranks'\nparties.sizes = [1]";
    let run = simulate("queues.q = { tick = '10s', team_size = 5, policy = 'eager' }", population);
    let (report, truth) = (&run.report.queues[0].overall, &run.truth);
    assert!(report.even_share.unwrap() > 0.8 && truth.even_share.unwrap() < 0.25, "{report:?}");
    assert!(
        (report.expected_even_share.unwrap() - truth.even_share.unwrap()).abs() < 0.06,
        "{report:?} {truth:?}"
    );
    assert!(
        (report.expected_lopsided_share.unwrap() - truth.lopsided_share.unwrap()).abs() < 0.1,
        "{report:?} {truth:?}"
    );
}
