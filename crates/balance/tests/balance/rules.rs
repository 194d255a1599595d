//! Rules hold, or the clash is named.

use evenmatch_balance::{Hooks, Placement, Request, Warning, assess};

use crate::group::{best, group, ids, names, refusal, team_of, ten_friends};

#[test]
fn one_player_avoids_two_friends_who_may_be_together() {
    let mut request = group(&[2000, 1000, 1500, 1500], 2);
    request.apart = vec![ids("AB"), ids("AC")];
    let split = best(&request);
    assert_eq!(team_of(&split, "B"), team_of(&split, "C"));
    assert_ne!(team_of(&split, "A"), team_of(&split, "B"));
}

#[test]
fn newcomers_are_shared_out_even_when_bunching_them_would_close_the_gap() {
    let mut request = group(&[1500, 1500, 1500, 1500, 1500, 2300, 1300, 1300, 1300, 1300], 2);
    request.players[..4].iter_mut().for_each(|player| player.unranked = true);
    for team in best(&request).teams {
        assert_eq!(team.players.iter().filter(|seat| seat.unranked).count(), 2);
    }
    request.spread_unranked = false;
    assert_eq!(best(&request).gap, 0.0);
}

#[test]
fn newcomers_who_came_as_a_party_stay_one_with_a_warning() {
    let mut request = ten_friends();
    request.players[..3].iter_mut().for_each(|player| player.unranked = true);
    request.together.push(ids("ABC"));
    assert!(best(&request).warnings.contains(&Warning::UnrankedBunched));
}

#[test]
fn an_odd_head_count_makes_uneven_teams_or_a_named_reserve() {
    let mut request = group(&[1000, 1100, 1200, 1300, 1400, 1500, 1600, 1700, 1800, 1900, 2000], 2);
    let uneven = best(&request);
    assert_eq!(uneven.teams.iter().map(|team| team.players.len()).product::<usize>(), 5 * 6);
    assert!(uneven.warnings.contains(&Warning::UnevenTeams));
    request.bench = true;
    let even = best(&request);
    assert_eq!(
        (even.teams[0].players.len(), even.teams[1].players.len(), even.bench.len()),
        (5, 5, 1)
    );
}

#[test]
fn a_team_that_is_a_player_short_is_the_underdog_among_equals() {
    let split = best(&group(&[1500; 9], 2));
    let four = split.teams.iter().find(|team| team.players.len() == 4).unwrap();
    assert_eq!((split.gap, split.cost, split.optimal), (0.0, 180.0, true));
    assert!(four.win_chance < 0.3, "{}", four.win_chance);
}

#[test]
fn a_party_is_parted_only_by_the_bench() {
    let mut request = group(&[1500; 11], 2);
    request.bench = true;
    request.together = vec![ids("ABCDEF"), ids("GHIJK")];
    assert!(ids("ABCDEF").contains(&best(&request).bench[0]));
}

#[test]
fn a_bench_that_was_drawn_by_lot_proves_nothing() {
    let mut request = group(&[1000, 1200, 1900, 1100, 1100], 2);
    (request.bench, request.together) = (true, vec![ids("ABC"), ids("DE")]);
    for seed in 0..12 {
        request.seed = seed;
        let split = best(&request);
        assert_eq!(split.optimal, split.bench == ids("C"), "seed {seed}");
    }
}

#[test]
fn many_teams_of_two_pair_the_strongest_with_the_weakest_and_prove_it() {
    let ratings: Vec<i32> = (0..26).map(|place| 1000 + place * place * (40 - place) / 7).collect();
    let sums = (0..13).map(|place| ratings[place] + ratings[25 - place]);
    let gap = f64::from(sums.clone().max().unwrap() - sums.min().unwrap()) / 2.0;
    let mut request = group(&ratings, 13);
    request.steps = 0;
    assert_eq!(best(&request).bound, gap);
    request.steps = Request::DEFAULT_STEPS;
    assert_eq!(best(&request).gap, gap);
}

#[test]
fn a_one_sided_game_is_flagged_and_shown_beside_a_snake_draft() {
    let split = best(&group(&[2400, 1500, 1400, 1300], 2));
    assert_eq!((split.gap, split.snake_draft.gap), (400.0, 400.0));
    assert_eq!(split.snake_draft.teams, [ids("AD"), ids("BC")]);
    assert_eq!(split.warnings, [Warning::OneSided { win_chance: 0.909090909 }]);
}

#[test]
fn a_clash_names_only_the_rules_that_clash() {
    let mut request = ten_friends();
    request.together = vec![ids("AB"), ids("EF"), ids("BC")];
    request.apart = vec![ids("GH")];
    (request.players[0].team, request.players[2].team) = (Some(1), Some(2));
    let expected = "no split is possible: these rules cannot all hold in 2 teams of 5
  - A and B are kept together
  - B and C are kept together
  - A is pinned to team 1
  - C is pinned to team 2";
    assert_eq!(refusal(&request), expected);
}

#[test]
fn a_large_clash_is_found_without_trying_every_order() {
    let mut request = group(&[1500; 50], 10);
    let everyone: Vec<_> = request.players.iter().map(|player| player.name.clone()).collect();
    request.together = everyone.chunks(2).take(21).map(<[_]>::to_vec).collect();
    assert!(refusal(&request).contains("2, 2 and 2 do not fit in 10 teams of 5"));
}

#[test]
fn a_bad_request_is_named_with_its_fix() {
    let mut request = ten_friends();
    request.roles = names("top mid");
    request.players[1].roles = names("midd");
    assert_eq!(refusal(&request), "B: no team has the role `midd` (did you mean `mid`?)");
    assert_eq!(refusal(&group(&[1500], 2)), "2 teams need 2 players or more, not 1");
    assert_eq!(refusal(&group(&[1500, 1500], 0)), "teams: must be at least 2");
    request.players[1].rating = f64::NAN;
    assert!(refusal(&request).starts_with("B: a rating is a number within"));
}

#[test]
fn teams_made_by_hand_are_measured_and_their_broken_rules_named() {
    let mut request = group(&[1900, 1600, 1500, 1100], 2);
    request.apart.push(ids("AB"));
    let team = |letters| ids(letters).into_iter().map(|name| Placement::new(name, None)).collect();
    let split = assess(&request, &[team("AB"), team("CD")], &Hooks::default()).unwrap();
    assert_eq!((split.gap, split.optimal), (450.0, false));
    assert_eq!(split.warnings[1].to_string(), "a rule is broken: A and B are kept apart");
    assert!(assess(&request, &[team("AB"), team("AD")], &Hooks::default()).is_err());
}
