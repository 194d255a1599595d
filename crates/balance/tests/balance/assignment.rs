//! Role assignment, against every way of giving out the roles.

use evenmatch_balance::RoleAssignment;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

type Choices = Vec<(usize, f64)>;

fn lowest_cost(players: &[Choices], seats: &mut [usize]) -> f64 {
    let Some((first, others)) = players.split_first() else { return 0.0 };
    let mut lowest = f64::INFINITY;
    for &(role, cost) in first {
        if seats[role] > 0 {
            seats[role] -= 1;
            lowest = lowest.min(cost + lowest_cost(others, seats));
            seats[role] += 1;
        }
    }
    lowest
}

#[test]
fn a_player_fits_whenever_any_arrangement_allows_it_and_at_the_lowest_cost() {
    for seed in 0..500 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut seats = Vec::from_iter((0..5).map(|_| random.random_range(0..3)));
        let mut roles = RoleAssignment::new(seats.clone());
        let mut players: Vec<Choices> = Vec::new();
        for _ in 0..7 {
            let offers = (0..5).map(|role| (role, f64::from(random.random_range(0..8))));
            players.push(offers.filter(|(_, cost)| *cost < 4.0).collect());
            let fits = roles.add(players.len() - 1, |player| players[player].iter().copied());
            assert_eq!(fits, lowest_cost(&players, &mut seats).is_finite(), "seed {seed}");
            players.truncate(players.len() - usize::from(!fits));

            let given = players.iter().enumerate().map(|(player, choices)| {
                *choices.iter().find(|(role, _)| roles.role_of(player) == Some(*role)).unwrap()
            });
            let only_given = Vec::from_iter(given.map(|choice| vec![choice]));
            let lowest = lowest_cost(&players, &mut seats);
            assert_eq!(lowest_cost(&only_given, &mut seats), lowest, "seed {seed}");
        }
    }
}
