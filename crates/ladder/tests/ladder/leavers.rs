//! Leavers, dodgers, and those whom they leave behind.

use evenmatch_ladder::{Act, Change, ChangeKind};

use crate::club::{Club, finish, id, settings};

/// An even 2v2 that `quit` walks out of.
fn walk_out(rank: u32, as_party: bool) -> Vec<Change> {
    let mut club = Club::with("promotion.pull = 0");
    for name in ["quit", "mate", "cy", "di"] {
        club.seed(name, 1450.5);
    }
    let mut result = finish(&[&["quit", "mate"], &["cy", "di"]]);
    result.teams[0].rank = rank;
    result.teams[0].players[0].left = true;
    for player in result.teams[0].players.iter_mut().filter(|_| as_party) {
        player.party = "friends".parse().ok();
    }
    club.play(result)
}

#[test]
fn a_leaver_pays_a_penalty_and_their_teammate_loses_half() {
    let changes = walk_out(3, false);
    let points: Vec<i32> = changes.iter().map(|change| change.rank.points).collect();
    assert_eq!(points, [-40, -10, 20, 20]);
    assert!(changes[0].rating.points() < changes[1].rating.points());
}

#[test]
fn a_leaver_loses_even_when_their_team_wins() {
    let [quit, mate, ..] = &walk_out(1, false)[..] else { panic!("four were rated") };
    assert_eq!((quit.kind, quit.rank.points), (ChangeKind::Left, -40));
    assert_eq!((mate.kind, mate.rank.points), (ChangeKind::Win, 20));
}

#[test]
fn a_friend_who_leaves_spares_no_points() {
    assert_eq!(walk_out(3, true)[1].rank.points, -20);
}

#[test]
fn a_dodge_costs_points_and_no_rating_and_protection_does_not_hold_it() {
    let mut club = Club::with("");
    club.seed("ana", 1402.5).act(Act::Dodge { player: id("ana") });
    assert_eq!((club.rank("ana"), club.rating("ana")), ("Silver 1, 97".into(), 1402.5));
}

#[test]
fn a_dodge_in_placement_is_paid_when_it_ends() {
    let mut club = Club::with("placement.games = 2");
    club.act(Act::Dodge { player: id("ana") });
    club.run("ana", "WL");
    assert_eq!(club.rank("ana"), "Silver 1, 95");
}

#[test]
fn a_leavers_party_loses_at_least_what_it_would_have_with_them() {
    let lose = |left: bool, played: f64| {
        let mut club = Club::new(settings("placement.games = 1"));
        club.play(finish(&[&["a1", "a2", "a3"], &["a4", "a5", "a6"]]));
        club.play(finish(&[&["a4", "a5", "a6"], &["a1", "a2", "a3"]]));
        let mut result = finish(&[&["a4", "a5", "a6"], &["a1", "a2", "a3"]]);
        let losers = &mut result.teams[1].players;
        losers[..2].iter_mut().for_each(|player| player.party = "p".parse().ok());
        (losers[0].left, losers[0].played) = (left, played);
        club.play(result).split_off(3)
    };
    let stayed = lose(false, 1.0);
    for left in [lose(true, 1.0), lose(true, 0.1)] {
        for seat in 0..2 {
            assert!(left[seat].rank.points <= stayed[seat].rank.points, "{left:#?}");
            assert!(left[seat].rating.points() <= stayed[seat].rating.points() + 1e-9, "{left:#?}");
        }
    }
}

/// A 2v2 in which `late` has the seat that `quit` left, and their team loses.
fn refill(is_marked: bool) -> Vec<Change> {
    let mut club = Club::with("promotion.pull = 0\nshapes = ['2v2']");
    for name in ["quit", "mate", "late", "cy", "di"] {
        club.seed(name, 1450.5);
    }
    let mut result = finish(&[&["cy", "di"], &["quit", "mate", "late"]]);
    result.teams[1].players[0].left = true;
    result.teams[1].players[2].joined = is_marked;
    club.play(result)
}

#[test]
fn a_refilled_seat_is_one_seat_and_whoever_takes_it_loses_nothing() {
    let points =
        |changes: Vec<Change>| changes.iter().map(|own| own.rank.points).collect::<Vec<_>>();
    assert_eq!(points(refill(true)), [20, 20, -40, -10, 0]);
    assert_eq!(points(refill(false))[..4], [20, 20, -40, -10]);
}
