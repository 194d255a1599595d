//! What a player is shown, and leaderboards in memory.

use evenmatch_ladder::{Act, Announcement, Order, Rater, View};
use evenmatch_terms::{MatchId, PlayedMatch, Span, Time};

use crate::club::{Club, finish, id, plain, settings};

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

fn listed(views: &[View]) -> Vec<(&str, Option<u64>)> {
    views.iter().map(|view| (view.id.as_str(), view.position)).collect()
}

#[test]
fn the_placed_come_first_and_a_position_goes_by_rank_in_any_order() {
    let mut club = Club::with("");
    club.seed("ana", 1300.0).seed("bo", 1400.0).adjust("ana", 150).run("new", "WW");
    let board = |order| club.ladder.leaderboard(order, None, club.now);
    assert_eq!(listed(&board(Order::Rank)), [("ana", Some(1)), ("bo", Some(2)), ("new", None)]);
    assert_eq!(listed(&board(Order::Rating)), [("new", None), ("bo", Some(2)), ("ana", Some(1))]);
}

#[test]
fn a_player_who_has_decayed_for_eleven_months_is_not_first() {
    let mut rater = Rater::new(&settings("decay = { after = '14d', every = '7d', points = 50 }"));
    let early = (0..6).map(|day| (day, "idle", ["birch", "cedar"][day as usize % 2]));
    let year = [("ash", "birch"), ("ash", "cedar"), ("birch", "cedar"), ("cedar", "ash")];
    let later = (0..12).map(|month| (14 + 30 * month, year[month as usize % 4]));
    for (day, winner, loser) in early.chain(later.map(|(day, (a, b))| (day, a, b))) {
        let (time, result) = (Time::ZERO + Span::from_days(day), finish(&[&[winner], &[loser]]));
        rater.play(&PlayedMatch::new(MatchId::literal("m"), Some(time), result));
    }
    let players = rater.players();
    assert_eq!(listed(&players)[0], ("ash", Some(1)));
    // The idle player has decayed to the very bottom, and shares it with another.
    assert!(listed(&players)[2..].contains(&("idle", Some(3))));
}

#[test]
fn the_end_of_a_season_tells_each_final_position() {
    let mut club = Club::with("");
    club.seed("ana", 1300.0).seed("bo", 1500.0).seed("cy", 1500.0).end_season();
    let position = |(_, news): &(_, Announcement)| match news {
        Announcement::SeasonEnded { position, .. } => *position,
        _ => None,
    };
    assert_eq!(club.news.iter().filter_map(position).collect::<Vec<_>>(), [3, 1, 1]);
}
