//! Flags, suspensions, adjustments and privacy.

use evenmatch_ladder::Matchable;
use evenmatch_store::ladders::{AdminAction, FlagRecord, FlagStatus, ResultRef};
use evenmatch_store::{players, privacy};
use evenmatch_terms::Span;

use super::*;
use crate::world::on_both_engines;

fn matchable(world: &World, name: &'static str) -> Matchable {
    let read = world.read(move |db| {
        let key = players::key(db, name)?;
        ladders::matchable(db, &CLUB, &[key])
    });
    read.unwrap().remove(0)
}

fn flags(world: &World, status: FlagStatus) -> Vec<FlagRecord> {
    world.read(move |db| ladders::flags(db, &CLUB, (Some(status), None), None, 9)).unwrap()
}

fn rebuild(world: &World) {
    world.write(|tx, _| ladders::rebuild(tx, &CLUB, Recount::Full, &admin())).unwrap();
    world.keep_up();
}

#[test]
fn a_smurf_is_flagged_once_and_can_be_cleared() {
    on_both_engines("[ladders.club]", |world| {
        world.seed((0..12).map(|n| (format!("p{n}"), 1900.0 + 50.0 * f64::from(n))));
        (0..12).for_each(|n| drop(world.beats("smurf", &format!("p{n}"))));
        let flag = flags(&world, FlagStatus::Open).pop().unwrap();
        assert!(flag.player == "smurf" && !flag.flag.evidence.is_empty());
        let review = |status| {
            world
                .write(move |tx, _| ladders::review(tx, &CLUB, flag.number, status, &admin()))
                .unwrap();
            rebuild(&world);
            (flags(&world, status).len(), matchable(&world, "smurf").skill.is_smurf())
        };
        assert_eq!(
            [FlagStatus::Confirmed, FlagStatus::Cleared].map(review),
            [(1, true), (1, false)]
        );
        assert_eq!(
            (flags(&world, FlagStatus::Open).len(), world.news("ladder.flagged").len()),
            (0, 1)
        );
    });
}

#[test]
fn a_suspension_hides_a_player_until_it_ends() {
    on_both_engines(PLAIN, |world| {
        world.seed([("ana", 1900.0), ("bo", 1500.0)]);
        let until = Some(world.now() + Span::from_days(3));
        world
            .write(move |tx, book| ladders::suspend(tx, book, &CLUB, &id("ana"), until, &admin()))
            .unwrap();
        assert!(matchable(&world, "ana").suspended);
        assert_eq!(
            (names(&world.page(LeaderboardSelection::top(9))), world.standing("bo").position),
            (vec!["bo"], Some(1))
        );
        world.pass("3d");
        assert!(!matchable(&world, "ana").suspended);
        world.keep_up();
        assert_eq!(
            (world.standing("bo").position, world.news("ladder.reinstated").len()),
            (Some(2), 1)
        );
    });
}

#[test]
fn each_act_is_recorded_with_who_did_it_and_why() {
    on_both_engines(PLAIN, |world| {
        world.seed([("ana", 1500.0)]);
        let write = world.write(|tx, book| {
            ladders::adjust(tx, &CLUB, &id("ana"), 130, &admin())?;
            ladders::suspend(tx, book, &CLUB, &id("bo"), None, &admin())?;
            ladders::reinstate(tx, &CLUB, &id("bo"), &admin())
        });
        write.unwrap();
        assert_eq!(
            (world.standing("ana").rank_label(), world.news("ladder.promoted").len()),
            ("Gold 1".into(), 1)
        );
        let acts = |player: Option<PlayerId>| {
            world.read(move |db| ladders::acts(db, &CLUB, player.as_ref(), None, 9)).unwrap()
        };
        let [act] = &acts(Some(id("ana")))[..] else { panic!("one act was done to ana") };
        assert_eq!(
            (&act.action, &*act.by, act.reason.as_deref()),
            (&AdminAction::Adjust { points: 130 }, "mod", Some("a reason"))
        );
        assert_eq!(acts(None).len(), 3);
    });
}

#[test]
fn an_export_holds_every_season_and_even_void_results() {
    on_both_engines(PLAIN, |world| {
        world.settle("g1", finish(&["ana", "bo"])).unwrap();
        world.settle("g2", finish(&["bo", "ana"])).unwrap();
        world
            .write(|tx, _| {
                ladders::void(
                    tx,
                    &CLUB,
                    &ResultRef::new("g2".parse().unwrap(), None),
                    &[],
                    &admin(),
                )
            })
            .unwrap();
        ladders::end_season(&world.store, &CLUB, 1, &admin()).unwrap();
        world.keep_up();
        let export = world.read(|db| ladders::export(db, &id("ana"))).unwrap().remove(0);
        let results: Vec<_> =
            export.results.iter().map(|own| (own.match_id.as_str(), own.rank, own.void)).collect();
        assert_eq!((results, export.seasons.len()), (vec![("g1", 1, false), ("g2", 2, true)], 2));
        assert!(!serde_json::to_string(&export).unwrap().contains("\"bo\""));
    });
}

#[test]
fn erasing_a_player_leaves_the_others_as_they_were_even_after_a_rebuild() {
    on_both_engines(PLAIN, |world| {
        world.settle("g1", finish(&["ana", "bo"])).unwrap();
        world.write(|tx, _| ladders::adjust(tx, &CLUB, &id("ana"), 5, &admin())).unwrap();
        ladders::end_season(&world.store, &CLUB, 1, &admin()).unwrap();
        let bo = world.standing("bo");
        let erasure = privacy::erase(&world.store, world.book.clone(), id("ana"));
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(erasure).unwrap();
        for _ in 0..2 {
            let mut archive = LeaderboardSelection::top(9);
            archive.season = Some(1);
            assert_eq!((names(&world.page(archive)), &world.standing("bo")), (vec!["bo"], &bo));
            assert_eq!(world.read(|db| ladders::census(db, &CLUB)).unwrap().players, 1);
            rebuild(&world);
        }
        let acts = world.read(|db| ladders::acts(db, &CLUB, None, None, 9)).unwrap();
        assert_eq!(acts.last().map(|act| (&act.player, &act.reason)), Some((&None, &None)));
        let again = world.settle("g1", finish(&["ana", "bo"])).unwrap();
        assert!(again.repeated && world.standing_in("ana", None).is_err());
    });
}
