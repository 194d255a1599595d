//! What idleness costs.

use evenmatch_ladder::Act;
use evenmatch_terms::{Span, Time};

use crate::club::{Club, plain};

const DECAY: &str = "[decay]\ntiers = ['Master']\nafter = '14d'\nevery = '1d'\npoints = 30\n";

fn day(number: i64) -> Option<Time> {
    Some(Time::ZERO + Span::from_days(number))
}

#[test]
fn a_rank_decays_from_the_date_shown_down_to_the_floor() {
    let mut club = Club::with(DECAY);
    club.seed("ana", 1680.5).seed("bo", 1550.5);
    assert_eq!([club.view("ana").decays_at, club.view("bo").decays_at], [day(14), None]);
    let ranks = ["13d", "1d", "1d", "99d"].map(|span| club.pass(span).rank("ana"));
    assert_eq!(ranks, ["Master, 80", "Master, 50", "Master, 20", "Master, 0"]);
    assert_eq!((club.rating("ana"), club.view("ana").decays_at), (1680.5, None));
    assert_eq!(club.rank("bo"), "Gold 1, 50");
}

#[test]
fn a_lower_floor_lets_it_demote() {
    let mut club = Club::with(&format!("{DECAY}floor = 'Gold'"));
    assert_eq!(club.seed("ana", 1680.5).pass("99d").rank("ana"), "Gold 2, 0");
    assert_eq!(club.told(), ["demoted"]);
}

#[test]
fn the_rating_itself_can_decay() {
    let mut club = Club::with(&format!("{DECAY}of = 'rating'\nfloor_rating = 1625"));
    club.seed("ana", 1680.5).pass("14d");
    assert_eq!((club.rating("ana"), club.rank("ana")), (1650.5, "Master, 50".into()));
    assert_eq!(club.pass("99d").rating("ana"), 1625.0);
}

#[test]
fn a_game_puts_the_date_off() {
    let mut club = Club::with(DECAY);
    club.seed("ana", 1680.5).pass("10d").run("ana", "L");
    assert_eq!(club.view("ana").decays_at, day(24));
}

#[test]
fn a_game_first_takes_the_decay_that_upkeep_has_not() {
    let mut club = Club::with(DECAY);
    club.seed("ana", 1680.5).now = day(15).unwrap();
    assert_eq!(club.run("ana", "W").rank.before.unwrap().points, 20);
}

#[test]
fn turning_decay_on_charges_nobody_for_the_past() {
    let mut club = Club::with("");
    club.seed("ana", 1680.5).pass("100d").act(Act::Settings(Box::new(plain(DECAY))));
    assert_eq!(
        (club.pass("1h").rank("ana"), club.view("ana").decays_at),
        ("Master, 80".into(), day(101))
    );
}
