//! A player's first games.

use evenmatch_ladder::{Cause, LadderConfig};

use crate::club::{Club, finish, settings};

#[test]
fn there_is_progress_and_no_rank_until_the_last_game() {
    let mut club = Club::with("");
    club.run("ana", "WLW");
    assert_eq!((club.rank("ana"), club.view("ana").position), ("placement 3 of 5".into(), None));
    assert!(club.run("ana", "L").rank.after.is_none() && club.told().is_empty());
    assert!(club.run("ana", "W").rank.placed);
    assert_eq!(club.told(), ["placed"]);
}

#[test]
fn a_low_deviation_can_end_it_instead() {
    let mut club = Club::new(settings("model = 'glicko2'\nplacement.deviation = 75"));
    let games = ["W", "L"].into_iter().cycle().map(|game| club.run("ana", game));
    let last = games.take(99).find(|change| change.rank.placed).unwrap().rating;
    assert!(last.deviation_before >= 75.0 && last.deviation_after < 75.0, "{last:?}");
}

#[test]
fn a_ticket_has_a_wide_window_until_then() {
    let mut club = Club::with("placement.window = 300");
    let mut window_after = |games| {
        club.run("ana", games);
        club.ladder.matchable("ana", club.now).window
    };
    assert_eq!(["WWWW", "W"].map(&mut window_after), [Some(300.0), None]);
}

#[test]
fn ratings_move_faster_in_it_under_every_model() {
    for model in ["elo", "glicko2", "factor-graph", "plackett-luce", "bradley-terry", "even"] {
        let mut club = Club::new(settings(&format!("model = '{model}'")));
        let first = club.run("ana", "W").rating.points();
        let later = club.run("ana", "LWLWLWLWLW").rating.points();
        assert!(first > 1.1 * later, "{model}: {first} and then {later}");
    }
}

#[test]
fn a_boost_multiplies_only_the_changes_of_placement() {
    let gain = |boost: f64, name| {
        let mut club =
            Club::new(settings(&format!("model = 'glicko2'\nplacement.boost = {boost}")));
        club.seed("old", 1500.0).run(name, "W").rating.points()
    };
    assert!((gain(2.0, "new") / gain(1.0, "new") - 2.0).abs() < 1e-9);
    assert_eq!(gain(2.0, "old"), gain(1.0, "old"));
}

#[test]
fn players_are_placed_under_their_estimate_and_then_climb_fast() {
    let mut club = Club::with("placement.games = 2");
    club.run("ana", "WL");
    assert_eq!((club.rating("ana"), club.rank("ana")), (1500.0, "Gold 2, 0".into()));
    let win = club.run("ana", "W").rank;
    let reasons: Vec<_> = win.reasons.iter().map(|part| (part.cause, part.points)).collect();
    assert_eq!(reasons, [(Cause::Result, 20), (Cause::Pull, 14)]);
}

#[test]
fn a_casual_ladder_keeps_a_rating_and_no_rank() {
    let mut club = Club::with("ranked = false");
    club.run("ana", "WWWWWW");
    assert_eq!((club.rating("ana"), club.rank("ana")), (1596.0, String::new()));
    assert!(club.told().is_empty() && LadderConfig::default().ranked);
}

#[test]
fn any_shape_counts_unless_the_ladder_names_some() {
    let uneven = || finish(&[&["a", "b"], &["c", "d", "e", "f", "g", "h"]]);
    assert_eq!(Club::with("").play(uneven()).len(), 8);
    let mut club = Club::with("shapes = ['4v4']");
    assert!(club.play(uneven()).is_empty() && club.ladder.standing("a").is_none());
    assert_eq!(club.play(finish(&[&["a", "b", "c", "d"], &["e", "f", "g", "h"]])).len(), 8);
}

#[test]
fn it_never_ends_in_the_top_tiers() {
    let placed = |more: &str| {
        let mut club = Club::new(settings(more));
        for game in 0..5 {
            club.seed(&format!("pro{game}"), 2500.0)
                .play(finish(&[&["ana"], &[&format!("pro{game}")]]));
        }
        club.rank("ana")
    };
    assert_eq!(placed(""), "Platinum 1, 50");
    assert_eq!(placed("promotion.style = 'rating'"), "Platinum 1, 50");
    assert_eq!(placed("placement.highest = 'Silver'"), "Silver 1, 50");
}
