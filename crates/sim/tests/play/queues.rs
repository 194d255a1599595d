//! Any kind of queue can be simulated with no word about its players.

use crate::simulate;

#[test]
fn every_shape_of_queue_gets_matches_and_refuses_nobody() {
    let queues = [
        "teams = 1\nteam_size = 5\nroles = { tank = 1, healer = 1, damage = 3 }",
        "teams = 6\nteam_size = 1",
        "team_size = 2\nparty_sizes = [2]",
        "sides = [{ name = 'killer', team_size = 1 }, { name = 'survivor', team_size = 4 }]",
        "team_size = 3\nbots = { after = '10s' }",
        "asynchronous = {}",
        "require_latency = true\nlimits.latency = 100",
        "team_size = 2\nattributes = [
            { name = 'mode', rule = 'equal' },
            { name = 'maps', rule = 'overlap', min = 2 },
            { name = 'hero', rule = 'distinct' },
            { name = 'level', rule = 'within', distance = 5 },
            { name = 'level', rule = 'range', min = 10 },
            { name = 'medic', rule = 'count', value = true, min = 1, max = 1, per = 'team' },
        ]",
    ];
    for queue in queues {
        let run =
            simulate(&format!("[queues.q]\ntick = '10s'\n{queue}"), "players = 1000\ndays = 1");
        assert_eq!(run.truth.refusal, None, "{queue}");
        assert!(run.truth.matches > 50, "{queue}: {}", run.truth.matches);
    }
}

#[test]
fn the_report_is_cut_by_the_queues_roles_and_regions() {
    let config = "queues.q = { tick = '10s', team_size = 2, roles = { tank = 1, damage = 1 } }";
    let queue = simulate(config, "players = 1000\ndays = 1").report.queues.remove(0);
    let names: Vec<_> =
        queue.by_role.iter().chain(&queue.by_region).map(|slice| &slice.name).collect();
    assert_eq!(names, ["damage", "tank", "seoul", "singapore", "tokyo"]);
}

#[test]
fn players_whom_the_queue_refuses_are_counted_with_the_reason() {
    let run = simulate("queues.q.limits.latency = 1", "players = 50\ndays = 1");
    assert!(run.truth.refused > 10 && run.truth.refusal.is_some());
    assert!(run.figures().is_none());
}

#[test]
fn protection_from_bad_runs_spares_players_a_third_lopsided_match() {
    let unlucky = |matches| {
        let config =
            format!("queues.q = {{ tick = '5s', policy = 'eager', bad_runs.matches = {matches} }}");
        simulate(&config, "players = 2000\ndays = 1").report.queues[0].lopsided_run_players
    };
    let (unprotected, protected) = (unlucky(0), unlucky(1));
    assert!(protected * 5 < unprotected * 4, "{protected} against {unprotected}");
}

#[test]
fn fairness_has_no_figures_where_no_teams_met() {
    for (queue, players) in [("team_size = 50", 20), ("teams = 1, team_size = 2", 200)] {
        let config = format!("queues.q = {{ tick = '10s', {queue} }}");
        let truth = simulate(&config, &format!("players = {players}\ndays = 1")).truth;
        let figures = [truth.team_gap, truth.even_share, truth.lopsided_share, truth.rating_error];
        assert_eq!(figures, [None; 4], "{queue}");
        assert_eq!(truth.matches > 0, players == 200);
    }
}
