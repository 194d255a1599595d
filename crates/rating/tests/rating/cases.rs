//! Faults that users of other rating libraries have met.

use evenmatch_rating::ModelKind;
use evenmatch_terms::MatchResult;
use rand::seq::{SliceRandom, index};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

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
        let mean =
            |club: &Club| club.skills.values().map(|it| it.rating()).sum::<f64>() / PLAYERS as f64;
        // While deviations differ, a game is not zero-sum, so the first ones move the mean by luck.
        let mut settled = 0.0;
        for game in 0..100_000 {
            if game == 100 {
                settled = mean(&club);
            }
            let mut order = index::sample(&mut random, PLAYERS, 8).into_vec();
            order.shuffle(&mut random);
            let teams = (1..).zip(order).map(|(rank, player)| team(rank, &player.to_string()));
            club.play(&MatchResult::new(teams.collect()));
        }
        assert_near(settled, 1500.0, 20.0);
        assert_near(mean(&club), settled, 10.0);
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

#[test]
fn glicko2_stays_on_the_scale_in_matches_of_sixty() {
    let (mut club, mut random) = (Club::new(ModelKind::Glicko2), ChaCha8Rng::seed_from_u64(1));
    let skills: Vec<f64> = (0..100).map(|_| random.sample(StandardNormal)).collect();
    for _ in 0..300 {
        let mut field = index::sample(&mut random, skills.len(), 60).into_vec();
        field.sort_by_cached_key(|at| {
            (-1e6 * (skills[*at] + random.sample::<f64, _>(StandardNormal))) as i64
        });
        let teams = (1..).zip(field).map(|(rank, player)| team(rank, &player.to_string()));
        club.play(&MatchResult::new(teams.collect()));
    }
    club.skills.values().for_each(|skill| assert_near(skill.rating(), 1500.0, 1000.0));
}

#[test]
fn two_equals_stay_where_they_began() {
    let (mut club, mut random) = (Club::new(ModelKind::Even), ChaCha8Rng::seed_from_u64(1));
    let results = [result("a > b"), result("b > a")];
    for _ in 0..400_000 {
        club.play(&results[random.random_range(0..2)]);
    }
    assert_near((club.rating("a") + club.rating("b")) / 2.0, 1500.0, 30.0);
    assert_near(club.rating("a"), 1500.0, 100.0);
}

#[test]
fn a_second_place_that_is_called_a_win_lowers_no_rating() {
    let lobby = result("a > ace > b > c > d > e");
    for kind in ModelKind::ALL {
        let mut club = Club::new(*kind).settled("a b c d e", 1500.0).settled("ace", 2300.0);
        club.options.win_never_lowers = *kind != ModelKind::Even;
        assert!(lobby.outcome(&lobby.teams[1]).is_gt());
        assert!(club.play(&lobby)[1].points() >= 0.0, "{kind}");
    }
}
