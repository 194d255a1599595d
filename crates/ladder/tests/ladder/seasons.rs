//! Seasons and their resets.

use evenmatch_ladder::{Act, Announcement};
use evenmatch_terms::{Span, Time};

use crate::club::{Club, id, settings};

fn after_reset(season: &str) -> Club {
    let mut club = Club::new(settings(&format!("model = 'glicko2'\nseason = {{ {season} }}")));
    club.seed("ana", 2200.0).seed("bo", 800.0).end_season();
    club
}

fn deviation(club: &Club, name: &str) -> f64 {
    club.view(name).estimate.unwrap().deviation
}

#[test]
fn a_soft_reset_moves_ratings_toward_the_anchor_and_repeats_placement() {
    let club = after_reset("");
    assert_eq!([club.rating("ana"), club.rating("bo")], [2025.0, 975.0]);
    assert_eq!((deviation(&club, "ana"), club.rank("ana")), (150.0, "placement 0 of 5".into()));
    assert_eq!((club.view("ana").season, club.view("ana").peak), (2, None));
}

#[test]
fn a_hard_reset_starts_everyone_again() {
    let club = after_reset("reset = 'hard'");
    assert_eq!(
        [club.rating("ana"), club.rating("bo"), deviation(&club, "bo")],
        [1500.0, 1500.0, 350.0]
    );
}

#[test]
fn returning_players_can_have_a_shorter_placement_or_none() {
    assert_eq!(after_reset("placement_games = 2").rank("ana"), "placement 0 of 2");
    let club = after_reset("reset = 'none', placement_games = 0");
    assert!(club.view("ana").tier.is_some() && club.rating("ana") == 2200.0);
}

#[test]
fn each_ranked_player_is_told_their_final_and_peak_rank() {
    let mut club = Club::with("promotion.protection = 0");
    club.seed("ana", 1605.5).seed("banned", 1700.0).run("ana", "L");
    club.run("unplaced", "W");
    club.act(Act::Suspend { player: id("banned"), until: None });
    club.news.clear();
    let [
        (None, Announcement::SeasonOpened { season: 2 }),
        (player, Announcement::SeasonEnded { season: 1, rank, peak, games: 1, .. }),
    ] = &club.end_season().news[..]
    else {
        panic!("one opening and one farewell")
    };
    assert_eq!((player, format!("{rank}, {peak}")), (&Some(id("ana")), "Gold 1, Master".into()));
}

#[test]
fn a_rollover_that_is_applied_twice_happens_once() {
    let mut club = Club::with("");
    let rollover = club.seed("ana", 2200.0).ladder.rollover(Time::ZERO);
    club.act(rollover.clone());
    assert!(club.act(rollover).is_empty());
    assert_eq!((club.ladder.state().season(), club.rating("ana")), (2, 2025.0));
}

#[test]
fn a_schedule_is_a_length_or_a_list_of_dates() {
    let seasons = |schedule| {
        let mut club = Club::with(schedule);
        ["6d", "1d", "6d", "30d"].map(|span| club.pass(span).ladder.state().season())
    };
    assert_eq!(seasons("season.length = '7d'"), [1, 2, 2, 3]);
    assert_eq!(
        seasons("season.ends = ['1970-01-03T00:00:00Z', '1970-01-10T00:00:00Z']"),
        [2, 2, 3, 3]
    );
    assert_eq!(seasons(""), [1; 4]);
}

#[test]
fn a_new_schedule_never_ends_a_season_on_the_spot() {
    let mut club = Club::with("");
    club.pass("100d").act(Act::Settings(Box::new(crate::club::plain("season.length = '7d'"))));
    let state = club.pass("1h").ladder.state();
    assert_eq!((state.season(), state.ends()), (1, Some(Time::ZERO + Span::from_days(105))));
}
