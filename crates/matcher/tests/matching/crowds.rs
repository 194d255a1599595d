//! Bursts. Work is counted in the queue's own steps, so no test is timed.

use evenmatch_matcher::{Player, Rules};
use evenmatch_terms::{Name, Time};

use crate::population::{arrivals, benchmark_queues, matches, replay};

/// The share of players seated and the steps taken, when so many tickets arrive at once.
fn burst(rules: &Rules, tickets: u64, adjust: impl Fn(&mut Player)) -> (f64, u64) {
    let mut arrivals = arrivals(rules, tickets, 1.0);
    let mut players = 0;
    for (at, ticket) in &mut arrivals {
        *at = Time::ZERO;
        ticket.players.iter_mut().for_each(&adjust);
        players += ticket.players.len();
    }
    let mut replay = replay(rules, &arrivals);
    let seated: usize = matches(&mut replay).iter().map(|(_, m)| m.seats().count()).sum();
    (seated as f64 / players as f64, replay.queue().steps())
}

#[test]
fn a_burst_is_seated_with_bounded_work_for_each_ticket_even_if_all_ratings_are_equal() {
    for (name, rules) in benchmark_queues(|_| ()) {
        for same in [None, Some(1500.0)] {
            let (seated, steps) =
                burst(&rules, 8000, |player| player.rating = same.or(player.rating));
            assert!(seated > 0.95, "{name}: {seated}");
            assert!(steps < 8000 * 1500, "{name}: {steps}");
        }
    }
}

#[test]
fn a_crowd_that_lacks_a_role_costs_no_search() {
    let (_, dungeon) = &benchmark_queues(|_| ())[1];
    let damage = |player: &mut Player| player.roles = vec![Name::literal("damage")];
    assert_eq!(burst(dungeon, 8000, damage), (0.0, 0));
}
