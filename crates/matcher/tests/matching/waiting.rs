//! How long the lookahead policy waits, and for whom.

use evenmatch_matcher::{Limit, LinearLimit, Match, Policy, QueueConfig, Rules};
use evenmatch_terms::{Span, TicketId, Time};

use crate::population::{Arrivals, arrivals, benchmark_queues, matches, replay};
use crate::story::{Story, line_up, rules};

const DUEL: &str = "limits.spread = 400\ncosts = { wait = 3, spread = 1 }";

/// What each seated player paid, on average.
fn cost(rules: &Rules, arrivals: &Arrivals) -> f64 {
    let (costs, formed) = (&rules.config().costs, matches(&mut replay(rules, arrivals)));
    let each = formed.iter().flat_map(|(_, formed)| {
        formed.seats().map(|seat| {
            costs.wait * seat.wait
                + costs.spread * formed.measures.spread
                + costs.team_gap * formed.measures.team_gap
                + costs.latency * seat.latency.unwrap_or(0.0)
                + costs.off_role * f64::from(seat.off_role)
        })
    });
    each.clone().sum::<f64>() / each.count() as f64
}

#[test]
fn it_costs_less_than_any_of_several_widening_windows_at_night_and_at_the_peak() {
    for per_second in [0.3, 10.0] {
        let arrivals = arrivals(&rules(DUEL), 4000, per_second);
        let ours = cost(&rules(DUEL), &arrivals);
        for (start, per_second) in [(0.0, 2.0), (5.0, 2.0), (10.0, 4.0), (40.0, 2.0), (60.0, 4.0)] {
            let mut window: QueueConfig = rules(DUEL).config().clone();
            window.policy = Policy::Eager;
            window.limits.spread =
                Some(Limit::Linear(LinearLimit { start, per_second, max: None }));
            let theirs = cost(&Rules::new(&window).unwrap(), &arrivals);
            assert!(ours < theirs, "{ours} against {theirs}, from {start} by {per_second}");
        }
    }
}

#[test]
fn dearer_waiting_buys_quicker_and_rougher_matches() {
    let means = [1, 10].map(|wait| {
        let rules = rules(&format!("costs = {{ wait = {wait}, spread = 1 }}"));
        let formed = matches(&mut replay(&rules, &arrivals(&rules, 2000, 2.0)));
        let mean = |of: fn(&Match) -> f64| formed.iter().map(|(_, m)| of(m)).sum::<f64>() / 1000.0;
        (mean(|formed| formed.measures.wait), mean(|formed| formed.measures.spread))
    });
    assert!(means[1].0 < means[0].0 / 2.0 && means[1].1 > means[0].1 * 2.0, "{means:?}");
}

#[test]
fn cutting_a_trace_short_changes_no_earlier_match() {
    for policy in [Policy::Lookahead, Policy::Eager] {
        for (name, rules) in benchmark_queues(|config| config.policy = policy) {
            let arrivals = arrivals(&rules, 900, 3.0);
            let cut = arrivals[600].0;
            let [whole, short] = [&arrivals[..], &arrivals[..600]].map(|arrivals| {
                let mut formed = matches(&mut replay(&rules, arrivals));
                formed.retain(|(at, _)| *at < cut);
                formed
            });
            assert!(!whole.is_empty() && whole == short, "{name}, {policy:?}");
        }
    }
}

#[test]
fn an_outlier_in_a_busy_queue_is_matched_though_everyone_else_would_rather_not() {
    for (name, rules) in benchmark_queues(|config| config.limits.team_gap = None) {
        let mut arrivals = arrivals(&rules, 1500, 4.0);
        let spread = rules.config().limits.spread.as_ref().unwrap().at(Span::ZERO);
        let players = arrivals.iter_mut().flat_map(|(_, ticket)| &mut ticket.players);
        players.for_each(|p| p.rating = p.rating.map(|rating| 1500.0 + rating.rem_euclid(40.0)));
        let outlier = &mut arrivals[20].1;
        outlier.players.truncate(1);
        (outlier.players[0].rating, outlier.players[0].roles) = (Some(1490.0 + spread), Vec::new());
        let (id, formed) = (outlier.id.clone(), matches(&mut replay(&rules, &arrivals)));
        assert!(formed.iter().any(|(_, m)| m.tickets().any(|ticket| *ticket == id)), "{name}");
    }
}

#[test]
fn a_legal_match_forms_before_the_timeout_even_if_waiting_is_free() {
    let mut queue = Story::new("timeout = '60s'\ncosts = { wait = 0, spread = 1000 }");
    assert_eq!(queue.solos("A:0 B:9000").line_ups(), ["A v B"]);
}

#[test]
fn of_equal_tickets_the_one_that_cancels_and_queues_again_goes_last() {
    Story::under_both_policies("limits.spread = 100", |queue| {
        queue.join("A:1400").at(1).join("B:1600").at(200);
        queue.queue.leave(&TicketId::literal("A")).unwrap();
        assert_eq!(line_up(queue.join("A:1400").join("C:1500").match_of("C")), "B v C");
    });
}

#[test]
fn cancelling_and_queueing_again_never_brings_a_match_sooner() {
    let matched_at = |every: Option<i64>| {
        let mut queue = Story::new(DUEL);
        queue.solos("A:1500 B:1750");
        for second in 1..200 {
            let cancels = every.is_some_and(|every| second % every == 0);
            if cancels && queue.at(second).queue.leave(&TicketId::literal("A")).is_some() {
                queue.join("A:1500");
            }
        }
        queue.times()[0]
    };
    assert!([1, 5, 20].into_iter().all(|every| matched_at(Some(every)) >= matched_at(None)));
}

#[test]
fn a_ticket_expires_at_its_timeout() {
    let mut queue = Story::new("timeout = '30s'");
    assert!(queue.join("A:1500").at(30).expired.is_empty());
    assert_eq!(queue.at(31).expired, ["A"]);
}

#[test]
fn ticks_fall_on_whole_multiples() {
    let rules = rules("tick = '700ms'");
    let mut steps = replay(&rules, &arrivals(&rules, 50, 0.05));
    assert!(steps.all(|step| (step.at - Time::ZERO).millis() % 700 == 0));
}

fn after_two_lopsided_matches(config: &str) -> Story {
    let mut queue = Story::new(config);
    queue.solos("A:1200 X:1600").end().solos("A:1200 Y:1600").end().at(1000);
    queue
}

#[test]
fn after_a_bad_run_a_player_is_kept_off_the_weak_side_for_a_while() {
    for (matches, third_at) in [(2, 1120), (3, 1000), (0, 1000)] {
        let config = format!("policy = 'eager'\nbad_runs.matches = {matches}");
        assert_eq!(after_two_lopsided_matches(&config).solos("A:1200 Z:1600").times()[2], third_at);
    }
}

#[test]
fn after_a_bad_run_a_player_is_first_in_line_for_an_even_match() {
    for policy in ["lookahead", "eager"] {
        for (matches, expected) in [(2, "A v C"), (0, "B v C")] {
            let config = format!("policy = '{policy}'\nbad_runs.matches = {matches}");
            let mut queue = after_two_lopsided_matches(&config);
            assert_eq!(line_up(queue.solos("B:1245 A:1200 C:1225").match_of("C")), expected);
        }
    }
}

#[test]
fn an_even_match_ends_a_bad_run() {
    let mut queue = after_two_lopsided_matches("policy = 'eager'");
    assert_eq!(queue.solos("A:1200 B:1200").end().solos("A:1200 Z:1600").times()[3], 1001);
}
