//! The three styles of promotion, and demotion protection.

use crate::club::{Club, finish};

fn ranks<const N: usize>(club: &mut Club, games: [&str; N]) -> [String; N] {
    games.map(|games| {
        club.run("ana", games);
        club.rank("ana")
    })
}

#[test]
fn a_rank_can_be_read_straight_from_the_rating() {
    let mut club = Club::with("promotion = { style = 'rating', protection = 0 }");
    club.seed("ana", 1590.5);
    assert_eq!(ranks(&mut club, ["W", "L"]), ["Master, 6", "Gold 1, 90"]);
    assert_eq!(club.told(), ["promoted", "demoted"]);
}

#[test]
fn league_points_pull_the_rank_toward_the_rating() {
    let points = |offset, game| {
        Club::with("").seed("ana", 1450.5).adjust("ana", offset).run("ana", game).rank.points
    };
    assert_eq!([points(-100, "W"), points(-100, "L")], [34, -5]);
    assert_eq!([points(100, "W"), points(100, "L")], [5, -34]);
}

#[test]
fn an_upset_is_worth_more_than_an_expected_win() {
    let mut club = Club::with("promotion.pull = 0");
    club.seed("ana", 1250.0).seed("bo", 1450.0);
    let upset = club.play(finish(&[&["ana"], &["bo"]]))[0].rank.points;
    let expected = club.play(finish(&[&["bo"], &["ana"]]))[0].rank.points;
    assert_eq!([upset, expected], [30, 12]);
}

#[test]
fn winning_a_series_promotes() {
    let mut club = Club::with("promotion = { style = 'series', pull = 0 }");
    club.seed("ana", 1490.5);
    assert_eq!(ranks(&mut club, ["W", "W", "L"]), ["Gold 2, 99"; 3]);
    let series = club.view("ana").series.unwrap();
    assert_eq!((series.wins, series.losses, series.best_of), (1, 1, 3));
    assert_eq!(ranks(&mut club, ["W"]), ["Gold 1, 19"]);
    assert_eq!((club.view("ana").series, club.told()), (None, vec!["promoted".into()]));
}

#[test]
fn losing_a_best_of_five_takes_three_losses() {
    let mut club = Club::with("promotion = { style = 'series', best_of = 5, pull = 0 }");
    club.seed("ana", 1490.5);
    assert_eq!(ranks(&mut club, ["W", "LLWW", "L"]), ["Gold 2, 99", "Gold 2, 99", "Gold 2, 79"]);
    assert!(club.view("ana").series.is_none() && club.told().is_empty());
}

#[test]
fn a_series_can_stand_between_tiers_only() {
    let mut club =
        Club::with("promotion = { style = 'series', series_between = 'tiers', pull = 0 }");
    club.seed("ana", 1490.5);
    assert_eq!(ranks(&mut club, ["W", "WWWWW"]), ["Gold 1, 10", "Gold 1, 99"]);
}

#[test]
fn protection_absorbs_three_losses_and_starts_again_after_a_demotion() {
    let mut club = Club::with("promotion.pull = 0");
    club.seed("ana", 1405.5);
    assert_eq!(ranks(&mut club, ["L", "LL"]), ["Gold 2, 0"; 2]);
    assert_eq!(club.view("ana").protection, Some(0));
    assert_eq!(ranks(&mut club, ["L"]), ["Silver 1, 80"]);
    assert_eq!((club.view("ana").protection, club.told()), (Some(3), vec!["demoted".into()]));
}

#[test]
fn the_ladder_has_a_bottom() {
    let mut club = Club::with("");
    let loss = club.seed("ana", 1005.5).run("ana", "L").rank;
    assert_eq!((loss.points, club.rank("ana")), (-5, "Bronze 2, 0".into()));
}
