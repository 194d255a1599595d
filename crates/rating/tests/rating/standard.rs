//! What Elo and Glicko-2 do on a ladder, beyond their bare arithmetic.

use evenmatch_rating::{Cause, ModelKind};

use crate::club::{Club, assert_near, day_number, result};

#[test]
fn k_falls_with_games_played() {
    for (games, k) in [(0, 40.0), (29, 40.0), (30, 24.0), (99, 24.0), (100, 16.0)] {
        let mut club = Club::new(ModelKind::Elo);
        club.skills.insert("ana".into(), club.model.imported(1500.0, None, games));
        assert_eq!(club.play(&result("ana > bo"))[0].points(), k / 2.0);
    }
}

#[test]
fn k_is_larger_in_placement() {
    let mut club = Club::new(ModelKind::Elo);
    club.options.placing = &[true, false];
    let changes = club.play(&result("ana > bo"));
    assert_eq!((changes[0].points(), changes[1].points()), (32.0, -20.0));
    assert_eq!(changes[0].points_from(Cause::Placement), 12.0);
}

#[test]
fn losses_cost_more_at_the_top() {
    let mut club = Club::with(ModelKind::Elo, "elo.high_rating = 2000").settled("ana bo", 2100.0);
    let changes = club.play(&result("ana > bo"));
    assert_eq!((changes[0].points(), changes[1].points()), (8.0, -12.0));
}

#[test]
fn zero_sum_changes_add_up_to_exactly_nothing() {
    let mut club = Club::with(ModelKind::Elo, "elo.zero_sum = true").settled("a c", 1777.0);
    for text in ["a b > c d e", "e > a = b > c", "d a > b", "c = e"].repeat(20) {
        assert_eq!(club.play(&result(text)).iter().map(|change| change.points()).sum::<f64>(), 0.0);
    }
}

#[test]
fn an_elo_team_is_as_strong_as_its_mean() {
    let club = Club::new(ModelKind::Elo).settled("a", 2100.0).settled("b", 1700.0);
    assert_near(club.chance(&result("a b > c d")), 10.0 / 11.0, 1e-12);
}

#[test]
fn a_glicko2_deviation_stays_between_its_floor_and_its_cap() {
    let mut club = Club::with(ModelKind::Glicko2, "glicko2.volatility = 0.01");
    for text in ["ana > bo", "bo > ana"].repeat(200) {
        club.on_day(0).play(&result(text));
    }
    let after = |days| club.model.deviation_at(&club.skill("ana"), day_number(days));
    assert_eq!((after(0), after(1_000_000)), (45.0, 350.0));
    assert!(after(365) > after(30) && after(30) > 45.0);
}

#[test]
fn a_rating_period_gives_glickmans_example() {
    let mut club = Club::with(ModelKind::Glicko2, "glicko2.per_period = true");
    let players =
        [("ana", 1500.0, 200.0), ("b", 1400.0, 30.0), ("c", 1550.0, 100.0), ("d", 1700.0, 300.0)];
    for (name, rating, deviation) in players {
        club.skills.insert(name.into(), club.model.imported(rating, Some(deviation), 50));
    }
    for (day, text) in (0..).zip(["ana > b", "c > ana", "d > ana"]) {
        club.on_day(day).play(&result(text));
    }
    assert_near(club.rating("ana"), 1464.06, 0.02);
    assert_near(club.skill("ana").deviation(), 151.52, 0.02);
}
