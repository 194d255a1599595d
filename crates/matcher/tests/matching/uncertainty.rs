//! A closer match is waited for only as far as the ratings can tell that it is closer.

use serde_json::json;

use crate::population::{arrivals, benchmark_queues, matches, replay};
use crate::story::{Story, line_up};

#[test]
fn the_less_certain_the_ratings_the_shorter_the_waits() {
    for (name, rules) in benchmark_queues(|_| ()) {
        let waits = [0.0, 60.0, 220.0].map(|deviation| {
            let mut arrivals = arrivals(&rules, 1200, 3.0);
            let players = arrivals.iter_mut().flat_map(|(_, ticket)| &mut ticket.players);
            players.for_each(|player| player.deviation = Some(deviation));
            let formed = matches(&mut replay(&rules, &arrivals));
            let waits = formed.iter().flat_map(|(_, formed)| formed.seats().map(|seat| seat.wait));
            waits.clone().sum::<f64>() / waits.count() as f64
        });
        assert!(waits[0] > waits[1] && waits[1] > waits[2], "{name}: {waits:?}");
    }
}

#[test]
fn two_newcomers_meet_sooner_than_two_veterans_as_far_apart() {
    let [veterans, newcomers] = [30, 300].map(|deviation| {
        let mut queue = Story::new("costs = { wait = 3, spread = 1 }");
        for (id, rating) in [("A", 1500), ("B", 1700)] {
            queue.join(json!({"id": id, "rating": rating, "deviation": deviation}));
        }
        queue.times()[0]
    });
    assert!(2 * newcomers < veterans, "{newcomers} s against {veterans} s");
}

#[test]
fn a_first_choice_role_outweighs_a_gap_that_the_ratings_cannot_vouch_for() {
    let cases = [("team_gap", [1400, 1500, 1600, 1500]), ("role_gap", [1600, 1500, 1500, 1600])];
    for (measure, ratings) in cases {
        for (deviation, expected) in [(0, 2), (300, 0)] {
            let costs = format!("costs = {{ {measure} = 1, off_role = 80 }}");
            let mut queue =
                Story::eager(&format!("team_size = 2\nroles = {{ mid = 1, top = 1 }}\n{costs}"));
            let [a, b, c, d] = ratings;
            for (id, rating, first) in
                [("A", a, "mid"), ("B", b, "top"), ("C", c, "mid"), ("D", d, "top")]
            {
                let roles = [first, "any"];
                queue.join(
                    json!({"id": id, "rating": rating, "deviation": deviation, "roles": roles}),
                );
            }
            let formed = queue.match_of("A");
            assert_eq!(formed.measures.off_role, expected, "{measure}: {}", line_up(formed));
        }
    }
}
