//! Where tiers are cut, and how well they fit true skill.

use evenmatch_ladder::{Act, ActiveRatings, LadderConfig};

use crate::club::{Club, id, settings};
use crate::simulation::Season;

/// A thousand players, spread evenly over a thousand points.
fn crowd(club: &mut Club, lowest: f64) {
    for n in 0..1000 {
        club.seed(&format!("p{n}"), lowest + f64::from(n));
    }
}

fn gold_starts(club: &Club) -> f64 {
    club.ladder.state().cuts()[1]
}

#[test]
fn the_default_shares_cut_a_normal_population_at_the_known_ratings() {
    assert_eq!(
        LadderConfig::default().first_cuts(),
        [1116.0, 1384.0, 1616.0, 1811.0, 1993.0, 2198.0]
    );
}

#[test]
fn cuts_follow_the_first_season_as_it_fills_and_then_hold() {
    let mut club = Club::new(LadderConfig::default());
    crowd(&mut club, 1000.0);
    assert_eq!(gold_starts(club.pass("1h")), 1350.0);
    crowd(&mut club, 1200.0);
    assert_eq!(gold_starts(club.pass("50d")), 1350.0);
}

#[test]
fn a_new_season_is_cut_from_the_last_and_holds_however_it_fills() {
    let mut club = Club::new(settings("season.reset = 'none'"));
    crowd(&mut club, 1200.0);
    assert_eq!(gold_starts(club.end_season()), 1550.0);
    crowd(&mut club, 1400.0);
    assert_eq!(gold_starts(club.pass("50d")), 1550.0);
}

#[test]
fn cuts_can_be_set_again_on_a_schedule_from_active_players() {
    let mut club = Club::new(settings("cuts = { every = '7d', active_within = '5d' }"));
    for n in 0..500 {
        club.seed(&format!("idle{n}"), 500.0);
    }
    crowd(&mut club, 1000.0);
    let first = gold_starts(club.pass("1h"));
    crowd(club.pass("6d"), 1200.0);
    assert_eq!([gold_starts(club.pass("1h")), gold_starts(club.pass("1d"))], [first, 1550.0]);
}

#[test]
fn fixed_cuts_never_move() {
    let mut club = Club::new(settings("cuts.fixed = true"));
    crowd(&mut club, 2000.0);
    assert_eq!(gold_starts(club.pass("1h").end_season()), 1384.0);
}

#[test]
fn cuts_stay_sensible_with_twenty_players() {
    let cuts = |ratings: Vec<f64>| ActiveRatings::new(ratings).cuts(&LadderConfig::default());
    let spread = cuts((0..20).map(|n| 1200.0 + 30.0 * f64::from(n)).collect());
    assert!(spread[1] < 1485.0 && 1485.0 < spread[2], "the median is Gold: {spread:?}");
    assert!(spread[5] > 1770.0, "the best of twenty is no top 1%: {spread:?}");
    let alike = cuts(vec![1500.0; 20]);
    assert!(
        alike.is_sorted_by(|a, b| a < b) && alike[1] < 1500.0 && 1500.0 < alike[2],
        "{alike:?}"
    );
}

#[test]
fn the_top_tier_seats_only_the_best_who_are_not_suspended() {
    let mut club = Club::new(settings(
        "tiers = [{ name = 'Open' }, { name = 'Elite', from = 1800, seats = 2 }]",
    ));
    let elite = |club: &mut Club| {
        ["ana", "bo", "cy"].map(|name| club.pass("1h").view(name).rank_label() == "Elite")
    };
    assert_eq!(
        elite(club.seed("ana", 2300.0).seed("bo", 2200.0).seed("cy", 2100.0)),
        [true, true, false]
    );
    assert_eq!(elite(club.adjust("cy", 25)), [true, false, true]);
    club.act(Act::Suspend { player: id("ana"), until: None });
    assert_eq!(elite(&mut club), [false, true, true]);
}

#[test]
fn a_simulated_season_fills_each_tier_and_ranks_by_true_skill() {
    let season = Season { players: 20_000, team_size: 1, games: 50, seed: 7 };
    let outcome = season.play(&settings("cuts.fixed = true"));
    assert!(outcome.worst_miss() <= 0.25, "{:?}", outcome.shares);
    assert!(outcome.correlation >= 0.95, "{}", outcome.correlation);
}

#[test]
fn the_first_cuts_wait_for_ratings_that_spread_out_slowly() {
    let season = Season { players: 2000, team_size: 5, games: 150, seed: 7 };
    let shares = season.play(&LadderConfig::default()).shares;
    assert!(shares[5].0 + shares[6].0 < 0.08, "{shares:?}");
}
