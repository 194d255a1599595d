//! What holds for every model on any input.

use evenmatch_rating::{Change, Learned, ModelKind, Options, Skill};
use evenmatch_terms::{MAX_MAGNITUDE, MatchResult, TeamResult};
use rand::seq::{IndexedRandom, SliceRandom, index};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::club::{Club, assert_near, result, seats, team};

const WILD: &[f64] = &[0.0, 1.0, -1.0, 7.0, 1e-300, MAX_MAGNITUDE, -MAX_MAGNITUDE];
const TAME: &[f64] = &[0.0, 1.0, 2.0, 5.0, 9.0, 14.0];

/// A legal result that may hold anything, with scores, stats and bots' ratings from `numbers`.
fn any_result(random: &mut ChaCha8Rng, numbers: &[f64], ties: bool) -> MatchResult {
    let mut names = index::sample(random, 30, 20).into_iter().map(|name| name.to_string());
    let number = |random: &mut ChaCha8Rng, chance| {
        numbers.choose(random).copied().filter(|_| random.random_bool(chance))
    };
    let any_team = |place| -> TeamResult {
        let names: Vec<_> = names.by_ref().take(1 + place as usize % 3).collect();
        team(place, &names.join(" "))
    };
    let first = random.random_range(0..3);
    let mut result = MatchResult::new((first..random.random_range(3..7)).map(any_team).collect());
    for team in &mut result.teams {
        team.rank = if ties { random.random_range(0..3) } else { team.rank };
        (team.score, team.home) = (number(random, 0.8), random.random_bool(0.2));
    }
    for player in seats(&mut result) {
        let mut label = || ["x", "y", ""].choose(random).and_then(|name| name.parse().ok());
        (player.role, player.party) = (label(), label());
        player.played = *[1.0, 1.0, 1.0, 0.5, 0.0].choose(random).unwrap();
        (player.left, player.fixed_rating) = (random.random_bool(0.1), number(random, 0.03));
        for stat in ["deaths", "kills"] {
            player.stats.extend(number(random, 0.9).map(|value| (stat.parse().unwrap(), value)));
        }
    }
    result.check().unwrap();
    result
}

#[track_caller]
fn assert_sound(changes: &[Change]) {
    for change in changes.iter().filter(|change| change.rated) {
        assert!(change.after.is_finite() && change.deviation_after > 0.0, "{change:?}");
        assert!((0.0..=1.0).contains(&change.expected), "{change:?}");
        let explained: f64 = change.factors.iter().map(|factor| factor.points).sum();
        assert!(explained.is_finite(), "{change:?}");
        if change.after.abs() < MAX_MAGNITUDE {
            assert_near(explained, change.points(), 1e-4);
        }
    }
}

#[test]
fn wild_results_leave_sound_ratings_that_can_be_stored() {
    for (kind, seed) in ModelKind::ALL.iter().flat_map(|kind| (0..8).map(|seed| (*kind, seed))) {
        let (mut club, mut random) = (Club::new(kind), ChaCha8Rng::seed_from_u64(seed));
        for _ in 0..400 {
            let result = any_result(&mut random, WILD, true);
            club.on_day(random.random_range(-100_000..100_000));
            assert!(result.teams.len() < 2 || (0.0..=1.0).contains(&club.chance(&result)));
            assert_sound(&club.play(&result));
        }
        // JSON holds no NaN or infinity, so one anywhere in the state fails to read back.
        let stored = serde_json::to_string(&(&club.learned, club.skill("1"))).unwrap();
        serde_json::from_str::<(Learned, Skill)>(&stored).unwrap();
    }
}

#[test]
fn the_order_of_teams_and_players_never_matters() {
    for kind in ModelKind::ALL {
        let (mut plain, mut shuffled) = (Club::new(*kind), Club::new(*kind));
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for day in 0..150 {
            let mut result = any_result(&mut random, TAME, *kind != ModelKind::FactorGraph);
            plain.on_day(day).play(&result);
            result.teams.shuffle(&mut random);
            result.teams.iter_mut().for_each(|team| team.players.shuffle(&mut random));
            shuffled.on_day(day).play(&result);
        }
        for name in plain.skills.keys() {
            assert_near(shuffled.rating(name), plain.rating(name), 1e-3);
        }
    }
}

#[test]
fn a_ladder_can_require_that_a_win_never_lowers_a_rating() {
    for kind in ModelKind::ALL {
        let mut club = Club::with(*kind, "even.result_first = false\nelo.zero_sum = true");
        club.options.win_never_lowers = true;
        let mut random = ChaCha8Rng::seed_from_u64(2);
        for day in 0..500 {
            let result = any_result(&mut random, TAME, false);
            let changes = club.on_day(day).play(&result);
            for (player, change) in result.teams[0].players.iter().zip(&changes) {
                assert!(player.left || change.points() >= 0.0, "{kind}: {change:?}");
            }
        }
    }
}

#[test]
fn a_150_way_tie_moves_nobody_far() {
    let names: Vec<String> = (0..150).map(|name| name.to_string()).collect();
    for kind in ModelKind::ALL {
        let changes = Club::new(*kind).play(&result(&names.join(" = ")));
        assert_sound(&changes);
        changes.iter().for_each(|change| assert_near(change.after, 1500.0, 5.0));
    }
}

#[test]
fn a_million_straight_wins_leave_sound_ratings() {
    let (win, options) = (result("ana > bo"), Options::default());
    for kind in ModelKind::ALL {
        let Club { model, mut learned, .. } = Club::new(*kind);
        let (mut skills, mut changes) = ([model.newcomer(), model.newcomer()], Vec::new());
        for _ in 0..1_000_000 {
            model.update(&mut learned, &mut skills, &win, None, &options, &mut changes);
        }
        assert_sound(&changes);
        assert!(skills[0].rating() > skills[1].rating() + 1000.0, "{kind}");
    }
}
