//! What a player is shown, and leaderboards in memory.

use evenmatch_ladder::{Act, Order, Rater};
use evenmatch_terms::{MatchId, PlayedMatch};

use crate::club::{Club, finish, id, plain};

#[test]
fn a_view_says_where_a_player_stands() {
    let mut club = Club::with("promotion.pull = 0");
    for (n, rating) in [1700.0, 1300.0, 1200.0, 1100.0, 1050.0].into_iter().enumerate() {
        club.seed(&format!("p{n}"), rating);
    }
    club.seed("ana", 1530.5).run("ana", "WLL");
    let ana = club.view("ana");
    assert_eq!(
        (club.rank("ana"), ana.position, ana.top_percent),
        ("Gold 1, 10".into(), Some(2), Some(33.34))
    );
    let next = ana.next_tier.unwrap();
    assert_eq!((next.tier.as_str(), next.points), ("Master", 90));
    assert_eq!((ana.record.streak, ana.peak.unwrap().points), (-2, 50));
}

#[test]
fn a_change_explains_itself() {
    let mut club = Club::with("");
    let loss = club.seed("ana", 1405.5).run("ana", "L").rank.to_string();
    let reasons = "result -20, pull toward the rating +1, demotion protection +14";
    assert_eq!(loss, format!("-5 points ({reasons}): Gold 2, 0 points"));
}

#[test]
fn a_leaderboard_breaks_ties_by_id_and_leaves_out_the_suspended() {
    let mut club = Club::with("");
    club.seed("di", 1300.0).seed("cy", 1500.0).seed("bo", 1500.0).seed("ana", 1700.0);
    club.act(Act::Suspend { player: id("ana"), until: None });
    let board = club.ladder.leaderboard(Order::Points, None, club.now);
    let rows: Vec<_> =
        board.iter().map(|view| (view.id.as_str(), view.position.unwrap())).collect();
    assert_eq!(rows, [("bo", 1), ("cy", 1), ("di", 3)]);
}

#[test]
fn a_rater_predicts_from_earlier_matches_only_and_keeps_the_historys_clock() {
    let mut rater = Rater::new(&plain("season.length = '30d'"));
    let mut chances = Vec::new();
    for (number, date) in (1..).zip(["2026-01-01T00:00:00Z", "2026-02-05T00:00:00Z"]) {
        let result = finish(&[&["ana"], &["bo"]]);
        let played = PlayedMatch::new(MatchId::numbered("m", number), date.parse().ok(), result);
        rater.predict(&played, |_, _, chance| chances.push(format!("{chance:.3}")));
        rater.play(&played);
    }
    // The rollover has taken a lead of 32 points down to 24.
    assert_eq!(chances, ["0.500", "0.534"]);
    assert_eq!(rater.leaderboard(Order::Rating, None)[0].season, 2);
}
