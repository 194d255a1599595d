//! Fair, but not the same every time.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_balance::{Hooks, Request, Split, Warning, plan, split};

use crate::group::{best, group, ids, names, team_of, teammates, ten_friends};

fn evening(request: &Request, rounds: usize) -> Vec<Split> {
    plan(request, rounds, &Hooks::default()).unwrap()
}

fn seeded(mut request: Request, seed: u64) -> Split {
    request.seed = seed;
    best(&request)
}

fn sitters(rounds: &[Split]) -> String {
    let mut names: Vec<&str> =
        rounds.iter().flat_map(|round| &round.bench).map(|name| name.as_str()).collect();
    names.sort_unstable();
    names.concat()
}

#[test]
fn among_equal_gaps_both_teams_get_a_star_and_a_beginner() {
    for seed in 0..20 {
        let split = seeded(group(&[2000, 2000, 1000, 1000, 1500, 1500, 1500, 1500], 2), seed);
        for team in &split.teams {
            let ratings: Vec<f64> = team.players.iter().map(|seat| seat.rating).collect();
            assert_eq!(ratings, [2000.0, 1500.0, 1500.0, 1000.0], "seed {seed}");
        }
    }
}

#[test]
fn the_first_name_is_not_always_blue() {
    let blue =
        (0..100).filter(|&seed| team_of(&seeded(ten_friends(), seed), "A") == Some(0)).count();
    assert!((35..=65).contains(&blue), "{blue} of 100");
}

#[test]
fn a_seed_always_gives_the_same_split() {
    let mut request = ten_friends();
    request.tolerance = Some(30.0);
    assert_eq!(seeded(request.clone(), 7), seeded(request, 7));
}

#[test]
fn a_draw_varies_within_the_tolerance_and_is_optimal_only_at_the_best() {
    let mut request = ten_friends();
    request.tolerance = Some(20.0);
    let draws: Vec<Split> = (0..60).map(|seed| seeded(request.clone(), seed)).collect();
    assert!(draws.iter().all(|split| split.gap <= 21.4 && split.optimal == (split.gap == 1.4)));
    assert!(draws.iter().map(teammates).collect::<BTreeSet<_>>().len() >= 6);
}

#[test]
fn a_reroll_changes_teammates_not_just_sides() {
    let mut request = ten_friends();
    let mut seen = BTreeSet::new();
    for _ in 0..30 {
        let split = best(&request);
        assert!(seen.insert(teammates(&split)));
        request.rejected.push(split.round());
    }
}

#[test]
fn when_every_split_has_been_shown_a_repeat_says_so() {
    let rounds = evening(&group(&[1900, 1600, 1500, 1100], 2), 4);
    let gaps: Vec<f64> = rounds.iter().map(|round| round.gap).collect();
    assert_eq!(gaps, [50.0, 350.0, 450.0, 50.0]);
    assert!(rounds[3].warnings.contains(&Warning::Repeated));
}

#[test]
fn alternatives_all_differ() {
    let mut request = ten_friends();
    request.alternatives = 4;
    let first = best(&request);
    let all: BTreeSet<_> = first.alternatives.iter().chain([&first]).map(teammates).collect();
    assert_eq!((first.gap, all.len()), (1.4, 5));
}

#[test]
fn an_evening_of_many_teams_gives_everyone_new_teammates() {
    let ratings: Vec<i32> = (0..24).map(|n| 1200 + n * n * 37 % 600).collect();
    let mut together = BTreeMap::new();
    for round in evening(&group(&ratings, 6), 3) {
        assert!(round.gap <= round.bound + 20.0);
        for team in round.round().teams {
            for pair in
                team.iter().flat_map(|a| team.iter().filter(move |b| a < *b).map(move |b| (a, b)))
            {
                *together.entry((pair.0.clone(), pair.1.clone())).or_insert(0) += 1;
            }
        }
    }
    let repeats = together.values().filter(|&&rounds| rounds > 1).count();
    assert!(repeats <= 2, "{repeats} pairs met again");
}

#[test]
fn everyone_sits_once_before_anyone_sits_twice_even_in_a_party() {
    let mut request = group(&[2400, 1900, 1700, 1600, 1500, 1400, 900], 2);
    request.bench = true;
    request.together.push(ids("BC"));
    let rounds = evening(&request, 14);
    assert_eq!(sitters(&rounds[..7]), "ABCDEFG");
    assert_eq!(sitters(&rounds[7..]), "ABCDEFG");
}

#[test]
fn the_first_bench_is_drawn_by_lot_and_not_by_rating() {
    let mut request = group(&[1500, 1500, 1500, 1500, 900], 2);
    request.bench = true;
    let first: Vec<Split> = (0..200).map(|seed| seeded(request.clone(), seed)).collect();
    assert!(first.iter().all(|split| split.optimal));
    for name in "ABCDE".chars() {
        let times = sitters(&first).matches(name).count();
        assert!((20..=60).contains(&times), "{name} sat {times} times of 200");
    }
}

#[test]
fn the_only_healers_never_sit() {
    let mut request = group(&[1500, 1600, 1400, 1550, 1450], 2);
    request.roles = names("tank healer");
    request.players[2..].iter_mut().for_each(|player| player.roles = names("tank"));
    assert_eq!(sitters(&evening(&request, 6)), "CCDDEE");
}

#[test]
fn a_reserve_plays_only_when_a_seat_is_free() {
    let mut request = group(&[1500, 1600, 1400, 1550, 1450], 2);
    request.team_size = Some(2);
    request.players[0].reserve = true;
    assert_eq!(sitters(&evening(&request, 3)), "AAA");
    request.players[1].reserve = true;
    assert_eq!(sitters(&evening(&request, 2)), "BB");
}

#[test]
fn a_search_that_is_stopped_at_once_still_answers() {
    let ratings: Vec<i32> = (0..48).map(|n| 700 + n * n * n * 13 % 1700).collect();
    let answer = split(&group(&ratings, 16), &Hooks::default().until(&|| true)).unwrap();
    assert!(!answer.optimal && answer.bound < answer.gap && answer.gap < answer.snake_draft.gap);
}
