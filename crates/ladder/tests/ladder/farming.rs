//! Games that prove little earn no rank, and arranged ones are flagged.

use evenmatch_ladder::{Announcement, Cause, LadderConfig, Order, Rater, View};
use evenmatch_rating::FlagKind;
use evenmatch_terms::{MatchId, PlayedMatch};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::club::{Club, finish, settings};

const MODELS: [&str; 6] =
    ["elo", "glicko2", "factor-graph", "plackett-luce", "bradley-terry", "even"];

fn traders(club: &Club) -> Vec<&str> {
    let is_trading = |news: &Announcement| matches!(news, Announcement::Flagged { flag } if flag.kind == FlagKind::WinTrading);
    let flagged = club.news.iter().filter(|(_, news)| is_trading(news));
    flagged.map(|(player, _)| player.as_ref().unwrap().as_str()).collect()
}

/// The points that 300 wins earn a settled 1500.
fn farm(club: &mut Club, victim: impl Fn(u32) -> String) -> i32 {
    club.seed("ana", 1500.0);
    (0..300).map(|game| club.play(finish(&[&["ana"], &[&victim(game)]]))[0].rank.points).sum()
}

#[test]
fn beating_one_weak_account_300_times_earns_less_than_one_fair_win_and_is_flagged() {
    for model in MODELS {
        for style in ["points", "series", "rating"] {
            let mut club =
                Club::new(settings(&format!("model = '{model}'\npromotion.style = '{style}'")));
            let points = farm(club.seed("alt", 1000.0), |_| "alt".into());
            assert!(points < 20, "{model}, {style}: {points}");
            assert_eq!(traders(&club), ["ana", "alt"], "{model}");
        }
    }
}

#[test]
fn wins_over_one_equal_fade_to_nothing() {
    let mut club = Club::new(LadderConfig::default());
    club.seed("ana", 1500.0).seed("alt", 1500.0);
    let wins: Vec<_> =
        (0..30).map(|_| club.play(finish(&[&["ana"], &["alt"]])).remove(0)).collect();
    let points: Vec<i32> = wins.iter().map(|win| win.rank.points).collect();
    assert!(points.is_sorted_by(|a, b| a >= b) && points[0] >= 19 && points[8] == 0, "{points:?}");
    assert!(wins[4].rank.reasons.iter().any(|reason| reason.cause == Cause::Uncontested));
    assert!(wins[29].rating.points().abs() < 0.5, "{:?}", wins[29].rating);
}

#[test]
fn throwaway_accounts_stop_earning_after_three_wins() {
    for model in MODELS {
        let mut club = Club::new(settings(&format!("model = '{model}'")));
        let points = farm(&mut club, |game| format!("alt{game}"));
        assert!(points < 45, "{model}: {points}");
    }
}

#[test]
fn a_newcomer_who_beats_only_throwaways_stays_out_of_the_upper_tiers() {
    let mut club = Club::new(LadderConfig::default());
    for game in 0..100 {
        club.play(finish(&[&["ana"], &[&format!("alt{game}")]]));
    }
    assert!(club.view("ana").total < Some(1300), "{}", club.rank("ana"));
}

#[test]
fn taking_turns_to_win_is_flagged_and_earns_nothing() {
    let mut club = Club::new(LadderConfig::default());
    let start = club.seed("ana", 1500.0).seed("bo", 1500.0).view("ana").total.unwrap();
    for _ in 0..100 {
        club.play(finish(&[&["ana"], &["bo"]]));
        club.play(finish(&[&["bo"], &["ana"]]));
    }
    assert_eq!(traders(&club), ["ana", "bo"]);
    let totals = ["ana", "bo"].map(|name| club.view(name).total.unwrap());
    assert!(totals[0] + totals[1] <= 2 * start + 2, "{totals:?} from {start}");
}

#[test]
fn a_farmer_of_two_accounts_is_flagged_once() {
    let mut club = Club::new(LadderConfig::default());
    farm(club.seed("alt0", 1000.0).seed("alt1", 1000.0), |game| format!("alt{}", game % 2));
    assert_eq!(traders(&club).iter().filter(|name| **name == "ana").count(), 1);
}

#[test]
fn friends_who_meet_once_a_month_are_no_repeats() {
    let mut club = Club::with("promotion.pull = 0");
    club.seed("ana", 1450.0).seed("bo", 1450.0);
    for _ in 0..8 {
        let win = club.pass("30d").play(finish(&[&["ana"], &["bo"]])).remove(0);
        assert!(win.rank.reasons.iter().all(|reason| reason.cause == Cause::Result), "{win:?}");
    }
}

#[test]
fn points_stop_a_set_distance_over_the_rating() {
    let mut club = Club::with("promotion = { pull = 0, max_lead = 30 }");
    let win = club.seed("ana", 1450.5).adjust("ana", 40).run("ana", "W").rank;
    assert_eq!((win.points, win.after.unwrap().total), (6, 466 + 30));
    assert_eq!(win.reasons[1].cause, Cause::Ceiling);
}

#[test]
fn a_rater_keeps_the_flags_of_win_trading() {
    let mut rater = Rater::new(&LadderConfig::default());
    for number in 0..20 {
        let result = finish(&[&["ana"], &["alt"]]);
        rater.play(&PlayedMatch::new(MatchId::numbered("m", number), None, result));
    }
    let flagged: Vec<&str> = rater.flags().iter().map(|(player, _)| player.as_str()).collect();
    assert_eq!(flagged, ["ana", "alt"]);
    assert_eq!(rater.leaderboard(Order::Rank, None)[0].id, "ana");
}

/// Twelve players meet at random, and the lower number always wins. Gives them by rating.
fn strict_club(games: u64, seed: u64) -> (Vec<View>, Rater) {
    let (mut rater, mut dice) =
        (Rater::new(&LadderConfig::default()), ChaCha8Rng::seed_from_u64(seed));
    for number in 0..games {
        let mut pair = rand::seq::index::sample(&mut dice, 12, 2).into_vec();
        pair.sort_unstable();
        let result = finish(&[&[&format!("p{}", pair[0])], &[&format!("p{}", pair[1])]]);
        rater.play(&PlayedMatch::new(MatchId::numbered("m", number), None, result));
    }
    (rater.players(), rater)
}

#[test]
fn in_a_club_repeats_and_easy_wins_count_so_that_ranks_follow_ratings() {
    for seed in 0..5 {
        let (players, mut rater) = strict_club(400, seed);
        let cuts = rater.ladder().state().cuts().to_vec();
        let mut tiers_short = 0;
        for (by_rating, player) in (1u64..).zip(&players) {
            let rating = player.estimate.as_ref().unwrap().rating;
            let deserved = cuts.iter().filter(|cut| **cut <= rating).count();
            let held = LadderConfig::default().tier_index(player.tier.as_ref().unwrap()).unwrap();
            tiers_short += deserved.saturating_sub(held);
            assert!(by_rating.abs_diff(player.position.unwrap()) <= 2, "seed {seed}: {player:?}");
        }
        assert!(tiers_short <= 2, "seed {seed}: {tiers_short}");
    }
}

#[test]
fn a_founder_who_never_loses_is_flagged() {
    let (players, rater) = strict_club(200, 1);
    assert!((25..45).contains(&players[0].record.wins) && players[0].record.losses == 0);
    let flagged: Vec<_> = rater.flags().iter().map(|(id, flag)| (id.as_str(), flag.kind)).collect();
    assert_eq!(flagged, [("p0", FlagKind::Smurf)]);
}
