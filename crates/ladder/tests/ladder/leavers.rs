//! Leavers, dodgers, and those whom they leave behind.

use evenmatch_ladder::{Act, Change, ChangeKind};

use crate::club::{Club, finish, id};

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
