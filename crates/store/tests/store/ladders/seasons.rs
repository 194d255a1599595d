//! Seasons, cuts, decay and changes of settings: the work that upkeep does.

use std::collections::BTreeSet;

use evenmatch_store::Error;
use evenmatch_terms::{PlayedMatch, Span};

use super::*;
use crate::world::on_both_engines;

/// More than one step of a sweep takes.
const CROWD: u32 = 400;

fn crowd(world: &World) {
    world.seed((0..CROWD).map(|n| (format!("p{n}"), 1000.0 + 2.5 * f64::from(n))));
}

fn end(world: &World, season: u32) -> Result<bool> {
    ladders::end_season(&world.store, &CLUB, season, &admin())
}

#[test]
fn a_season_ends_once_and_stays_readable() {
    on_both_engines(PLAIN, |world| {
        world.seed([("ana", 2200.0), ("bo", 800.0)]);
        let (last, preview) =
            (world.standing("ana"), world.read(|db| ladders::preview_season(db, &CLUB)).unwrap());
        assert_eq!(preview.after.iter().map(rating).collect::<Vec<_>>(), [2025.0, 975.0]);
        assert_eq!(world.summary().season, 1);

        assert_eq!([end(&world, 1).unwrap(), end(&world, 1).unwrap()], [true, false]);
        assert!(matches!(end(&world, 3), Err(Error::NotFound(_))));
        assert_eq!(world.standing("ana"), preview.after[0]);
        assert_eq!(world.standing_in("ana", Some(1)).unwrap(), last);
        let mut archive = by(Order::Points, 9);
        archive.season = Some(1);
        assert_eq!(names(&world.page(archive)), ["ana", "bo"]);
        assert_eq!(
            (world.news("ladder.season_opened").len(), world.news("ladder.season_ended").len()),
            (1, 2)
        );
    });
}

#[test]
fn a_rollover_that_stops_halfway_finishes_after_a_restart() {
    on_both_engines(PLAIN, |world| {
        crowd(&world);
        end(&world, 1).unwrap();
        assert!(
            world.summary().settling && world.news("ladder.season_ended").len() < CROWD as usize
        );
        assert!(matches!(end(&world, 2), Err(Error::Conflict(_))));
        // The sweep has not reached these two, and they are in the new season all the same.
        assert_eq!(rating(&world.standing("p360")), 1800.0);
        assert_eq!(world.beats("p360", "p399").changes[0].rating.before, 1800.0);

        let world = world.restart(PLAIN);
        world.keep_up();
        let told: Vec<_> =
            world.news("ladder.season_ended").into_iter().map(|event| event.player).collect();
        assert_eq!([told.len(), told.iter().collect::<BTreeSet<_>>().len()], [CROWD as usize; 2]);
        assert_eq!(world.page(LeaderboardSelection::top(1000)).players.len(), CROWD as usize);
        assert_eq!(rating(&world.standing("p320")), 1725.0);
        let games_in = |season| world.standing_in("p360", Some(season)).unwrap().record.games();
        assert_eq!([games_in(1), games_in(2)], [0, 1]);
    });
}

#[test]
fn no_list_or_position_lacks_players_during_a_rollover() {
    for (settings, are_placed_at_once) in [("", false), ("season.placement_games = 0", true)] {
        on_both_engines(&format!("{PLAIN}{settings}"), |world| {
            crowd(&world);
            end(&world, 1).unwrap();
            let is_refused = |order| {
                let page = world.read(move |db| ladders::leaderboard(db, &CLUB, &by(order, 9)));
                matches!(page, Err(Error::Settling(_)))
            };
            assert!(is_refused(Order::Rank) && is_refused(Order::Rating));
            assert_eq!(is_refused(Order::Points), are_placed_at_once);
            assert!(matches!(world.read(|db| ladders::census(db, &CLUB)), Err(Error::Settling(_))));
            assert_eq!(world.standing("p0").position, None);

            world.keep_up();
            assert_eq!(world.page(by(Order::Rating, 1000)).players.len(), CROWD as usize);
            assert_eq!(world.standing("p0").position.is_some(), are_placed_at_once);
        });
    }
}

#[test]
fn the_schedule_ends_a_season_once_however_long_the_server_was_down() {
    on_both_engines(&format!("{PLAIN}season.length = '7d'"), |world| {
        let opened = world.now();
        world.seed([("ana", 2200.0)]);
        world.pass("6d");
        world.keep_up();
        assert_eq!(world.summary().season, 1);
        world.pass("16d");
        world.keep_up();
        let summary = world.summary();
        assert_eq!((summary.season, summary.ends), (2, Some(opened + Span::from_days(28))));
        assert_eq!(rating(&world.standing("ana")), 2025.0);
    });
}

#[test]
fn cuts_follow_the_first_season_as_it_fills() {
    on_both_engines("[ladders.club]", |world| {
        world.seed((0..1000).map(|n| (format!("p{n}"), f64::from(n))));
        world.keep_up();
        let gold = || world.read(|db| ladders::census(db, &CLUB)).unwrap().tiers[2].clone();
        assert_eq!(gold().from, Some(350.0));
        assert!(gold().players.abs_diff(300) <= 2 && world.news("ladder.promoted").is_empty());
    });
}

#[test]
fn decay_falls_on_the_date_that_was_shown() {
    let decay = "decay = { tiers = ['Master'], after = '14d', every = '1d', points = 50 }";
    on_both_engines(&format!("{PLAIN}{decay}"), |world| {
        world.seed([("ana", 2096.0), ("bo", 1700.0)]);
        let before = world.standing("ana");
        assert_eq!(before.decays_at, Some(world.now() + Span::from_days(14)));
        let points_after = |span| {
            world.pass(span);
            world.keep_up();
            world.standing("ana").points.unwrap()
        };
        assert_eq!(["13d", "1d", "1d", "30d"].map(points_after), [200, 150, 100, 0]);
        assert_eq!((world.standing("ana").decays_at, world.standing("bo").decays_at), (None, None));
    });
}

#[test]
fn nobody_decays_while_their_old_matches_are_still_coming_in() {
    on_both_engines(&format!("{PLAIN}placement.games = 1\ndecay.after = '14d'"), |world| {
        let old = [PlayedMatch::new(
            "1".parse().unwrap(),
            Some(world.now() - Span::from_days(20)),
            finish(&["ana", "bo"]),
        )];
        world.write(move |tx, _| ladders::import_matches(tx, &CLUB, &old)).unwrap();
        let placed = world.standing("ana").total.unwrap();
        world.keep_up();
        assert_eq!(world.standing("ana").total, Some(placed));
        world.pass("1m");
        world.keep_up();
        assert_eq!(world.standing("ana").total, Some(placed - 25));
    });
}

#[test]
fn new_tiers_wait_for_a_rollover_and_leave_the_archive_alone() {
    let config = format!("{PLAIN}season.placement_games = 0\n");
    on_both_engines(&config, |world| {
        crowd(&world);
        end(&world, 1).unwrap();
        let world = world.restart(&format!(
            "{config}tiers = [{{ name = 'Low' }}, {{ name = 'High', from = 1500 }}]"
        ));
        world.keep_up();
        assert_eq!(world.standing("p399").rank_label(), "High");
        assert_eq!(world.standing_in("p399", Some(1)).unwrap().rank_label(), "Master");
        let census = world.read(|db| ladders::census(db, &CLUB)).unwrap();
        assert_eq!(census.tiers.iter().map(|tier| tier.players).collect::<Vec<_>>(), [200, 200]);
    });
}
