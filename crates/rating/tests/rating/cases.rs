//! Faults that users of other rating libraries have met.

use evenmatch_rating::ModelKind;
use evenmatch_terms::MatchResult;
use rand::SeedableRng;
use rand::seq::{SliceRandom, index};
use rand_chacha::ChaCha8Rng;

use crate::club::{Club, assert_near, result, scored, team};

#[test]
fn tied_equals_end_equal() {
    let changes = Club::new(ModelKind::Even).play(&result("a > b = c = d = e"));
    changes[2..].iter().for_each(|change| assert_near(change.after, changes[1].after, 1e-9));
}

#[test]
fn a_tie_ranks_above_a_worse_place() {
    let changes = Club::new(ModelKind::Even).play(&result("a > b = c > d > e"));
    let [a, b, c, d, e] = std::array::from_fn(|seat| changes[seat].after);
    assert_near(b, c, 1e-9);
    assert!(a > b && c > d && d > e, "{changes:?}");
}

#[test]
fn a_win_loses_no_points() {
    let club = Club::new(ModelKind::Even).settled("strong", 2400.0).settled("weak", 1200.0);
    for win in [result("strong > weak"), scored("strong > weak", &[100.0, 99.0])] {
        assert!(club.preview(&win)[0].points() >= 0.0);
    }
}

#[test]
fn a_draw_favours_neither_team() {
    for kind in ModelKind::ALL {
        for draw in [result("a = b"), scored("a = b", &[3.0, 3.0])] {
            let changes = Club::new(*kind).play(&draw);
            assert_eq!(changes[0].after, changes[1].after, "{kind}");
        }
    }
}

#[test]
fn each_change_lands_on_its_own_player() {
    for kind in ModelKind::ALL {
        let mut club = Club::new(*kind);
        club.play(&MatchResult::new(vec![team(3, "last"), team(1, "first"), team(2, "middle")]));
        assert!(club.rating("first") > club.rating("middle"), "{kind}");
        assert!(club.rating("middle") > club.rating("last"), "{kind}");
    }
}

#[test]
fn many_teams_do_not_inflate_the_pool() {
    const PLAYERS: usize = 40;
    let clubs = [
        Club::with(ModelKind::Elo, "elo.zero_sum = true"),
        Club::with(ModelKind::Even, "even.growth = 0"),
    ];
    for mut club in clubs {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..100_000 {
            let mut order = index::sample(&mut random, PLAYERS, 8).into_vec();
            order.shuffle(&mut random);
            let teams = (1..).zip(order).map(|(rank, player)| team(rank, &player.to_string()));
            club.play(&MatchResult::new(teams.collect()));
        }
        let total: f64 = club.skills.values().map(|skill| skill.rating()).sum();
        assert_near(total / PLAYERS as f64, 1500.0, 10.0);
    }
}

#[test]
fn a_huge_upset_moves_ratings_the_right_way() {
    for kind in ModelKind::ALL {
        let club = Club::new(*kind).settled("giant", 11_500.0).settled("minnow", 1500.0);
        for upset in ["minnow > giant", "minnow = giant"] {
            let changes = club.preview(&result(upset));
            assert!(changes[0].points() > 0.0 && changes[1].points() < 0.0, "{kind}: {changes:?}");
            assert!(changes.iter().all(|change| change.after.is_finite()), "{kind}");
        }
    }
}

#[test]
fn volatility_does_not_run_away() {
    let mut club = Club::with(ModelKind::Glicko2, "glicko2.per_period = true");
    for (name, rating) in [("strong", 2200.0), ("weak", 1400.0)] {
        club.skills.insert(name.to_owned(), club.model.imported(rating, Some(50.0), 200));
    }
    for _ in 0..12 {
        club.on_day(0).play(&result("weak > strong"));
    }
    assert_near(club.rating("strong"), 2025.241, 0.001);
    assert_near(club.skill("strong").deviation(), 50.879, 0.001);
}
