//! Leaderboards and positions.

use evenmatch_store::ladders::LeaderboardPart;

use super::*;
use crate::world::on_both_engines;

fn window(order: Order, most: usize, window: LeaderboardPart) -> LeaderboardSelection {
    let mut listing = by(order, most);
    listing.window = window;
    listing
}

fn positions(page: &Leaderboard) -> Vec<u64> {
    page.players.iter().map(|view| view.position.unwrap()).collect()
}

#[test]
fn paging_through_ties_neither_repeats_nor_skips() {
    on_both_engines(PLAIN, |world| {
        world.seed((0..50).map(|n| (format!("p{n}"), 1400.0 + 100.0 * f64::from(n % 3))));
        for order in [Order::Rank, Order::Rating, Order::Conservative, Order::Points] {
            let (mut listing, mut paged) = (by(order, 7), Vec::new());
            while paged.len() < 50 {
                let page = world.page(listing.clone());
                paged.extend(page.players);
                assert_eq!(page.next.is_none(), paged.len() == 50);
                listing.window = page.next.map_or(LeaderboardPart::Top, |next| {
                    LeaderboardPart::After(next.parse().unwrap())
                });
            }
            assert_eq!(paged, world.page(by(order, 100)).players);
        }
    });
}

#[test]
fn equal_points_share_a_position() {
    on_both_engines(PLAIN, |world| {
        world.seed([("ana", 1900.0), ("bo", 1700.0), ("cy", 1700.0), ("di", 1300.0)]);
        assert_eq!(positions(&world.page(by(Order::Points, 10))), [1, 2, 2, 4]);
        let cy = world.standing("cy");
        assert_eq!((cy.position, cy.top_percent), (Some(2), Some(50.0)));
    });
}

#[test]
fn the_placed_come_first_and_only_they_have_a_position() {
    on_both_engines("[ladders.club]", |world| {
        world.seed([("steady", 1450.0)]);
        world.beats("lucky", "other");
        assert_eq!(names(&world.page(LeaderboardSelection::top(9))), ["steady", "lucky", "other"]);
        let by_rating = world.page(by(Order::Rating, 2)).players;
        assert_eq!([by_rating[0].position, by_rating[1].position], [None, Some(1)]);
        assert_eq!(names(&world.page(by(Order::Conservative, 1))), ["steady"]);
        assert_eq!(names(&world.page(by(Order::Points, 9))), ["steady"]);
    });
}

#[test]
fn a_page_can_be_around_a_player_or_among_friends() {
    on_both_engines(PLAIN, |world| {
        world.seed((1..=20).map(|n| (format!("p{n}"), 2100.0 - 50.0 * f64::from(n))));
        for order in [Order::Rating, Order::Points] {
            let around = world.page(window(order, 3, LeaderboardPart::Around(id("p10"))));
            assert_eq!(
                (names(&around), positions(&around)),
                (vec!["p9", "p10", "p11"], vec![9, 10, 11])
            );
            assert_eq!(
                names(&world.page(window(order, 3, LeaderboardPart::Around(id("p1"))))),
                ["p1", "p2", "p3"]
            );
            let friends = world.page(window(
                order,
                9,
                LeaderboardPart::Among(["p17", "stranger", "p3"].map(id).into()),
            ));
            assert_eq!((names(&friends), positions(&friends)), (vec!["p3", "p17"], vec![3, 17]));
        }
    });
}

#[test]
fn a_page_around_any_player_agrees_with_the_whole_leaderboard() {
    on_both_engines(PLAIN, |world| {
        // Ties, and ratings on both sides of 0.
        world.seed((0..30).map(|n| (format!("p{n}"), 8.0 * f64::from(n / 2) - 56.0)));
        world.beats("p3", "p28");
        for order in [Order::Rating, Order::Conservative] {
            for view in world.page(by(order, 99)).players {
                assert_eq!(
                    world.page(window(order, 1, LeaderboardPart::Around(view.id.clone()))).players,
                    [view]
                );
            }
        }
    });
}

#[test]
fn a_role_has_its_own_leaderboard() {
    on_both_engines("[ladders.club]", |world| {
        for (game, (winner, loser, role)) in
            [("ana", "bo", "mid"), ("bo", "cy", "top"), ("ana", "bo", "mid")]
                .into_iter()
                .enumerate()
        {
            let mut result = finish(&[winner, loser]);
            result.teams.iter_mut().for_each(|team| team.players[0].role = role.parse().ok());
            world.settle(&game.to_string(), result).unwrap();
        }
        let mut listing = LeaderboardSelection::top(10);
        listing.role = "mid".parse().ok();
        assert_eq!(names(&world.page(listing.clone())), ["ana", "bo"]);
        listing.window = LeaderboardPart::Around(id("bo"));
        world
            .write(|tx, book| ladders::suspend(tx, book, &CLUB, &id("ana"), None, &admin()))
            .unwrap();
        assert_eq!(names(&world.page(listing)), ["bo"]);
        let roles = world.standing("bo").estimate.unwrap().roles;
        assert_eq!(roles.values().map(|role| role.games).collect::<Vec<_>>(), [2, 1]);
    });
}

#[test]
fn the_top_tier_seats_only_the_best() {
    let tiers = "tiers = [{ name = 'Open' }, { name = 'Elite', from = 1800, seats = 2 }]";
    on_both_engines(&format!("{PLAIN}{tiers}"), |world| {
        let elite = || {
            world.keep_up();
            let page = world.page(by(Order::Points, 9));
            page.players
                .into_iter()
                .filter(|view| view.rank_label() == "Elite")
                .map(|view| view.id)
                .collect::<Vec<_>>()
        };
        world.seed([("ana", 2300.0), ("bo", 2200.0), ("cy", 2190.0), ("di", 1500.0)]);
        assert_eq!(elite(), ["ana", "bo"]);
        world.beats("cy", "bo");
        assert_eq!(elite(), ["ana", "cy"]);
        assert_eq!(world.news("ladder.demoted")[0].player, Some(id("bo")));
        let census = world.read(|db| ladders::census(db, &CLUB)).unwrap();
        assert_eq!(census.tiers.iter().map(|tier| tier.players).collect::<Vec<_>>(), [2, 2]);
    });
}

#[test]
fn a_leaderboard_is_the_same_before_and_after_upkeep_merges_its_moves() {
    on_both_engines(PLAIN, |world| {
        let merged = || {
            world.pass("3s");
            world.keep_up();
        };
        world.seed((0..120).map(|n| (format!("p{n}"), 1400.0 + f64::from(n))));
        merged();
        // Most of the best fall, so that a page must pass over many stale rows.
        for n in 0..50 {
            world.beats(&format!("p{n}"), &format!("p{}", 119 - n));
        }
        world.write(|tx, _| ladders::erase(tx, &id("p60"))).unwrap();
        let pages = || {
            let around = window(Order::Rating, 7, LeaderboardPart::Around(id("p55")));
            [LeaderboardSelection::top(5), by(Order::Rating, 3), by(Order::Rating, 200), around]
                .map(|own| world.page(own))
        };
        let before = pages();
        assert!(
            before[2].players.len() == 119
                && before[2].players.is_sorted_by(|a, b| rating(a) >= rating(b))
        );
        merged();
        assert_eq!(pages(), before);
    });
}

#[test]
fn on_a_casual_ladder_the_placed_are_positioned_by_rating() {
    on_both_engines(&format!("{PLAIN}ranked = false"), |world| {
        world.seed([("ana", 1400.0), ("bo", 1450.0), ("cy", 1450.0)]);
        world.beats("new", "ana");
        let page = world.page(LeaderboardSelection::top(3));
        assert_eq!((names(&page), positions(&page)), (vec!["bo", "cy", "ana"], vec![1, 1, 3]));
        assert_eq!(world.page(by(Order::Points, 9)).players, []);
    });
}

#[test]
fn the_end_of_a_season_tells_each_final_position() {
    on_both_engines(PLAIN, |world| {
        world.seed((0..200).map(|n| (format!("p{n}"), 2000.0 - 5.0 * f64::from(n / 2))));
        ladders::end_season(&world.store, &CLUB, 1, &admin()).unwrap();
        world.keep_up();
        let told = world.news("ladder.season_ended").into_iter().map(|event| match event.news {
            evenmatch_ladder::Announcement::SeasonEnded { position, .. } => position,
            _ => None,
        });
        assert!(told.eq((0..200).map(|n| Some(n / 2 * 2 + 1))));
    });
}
