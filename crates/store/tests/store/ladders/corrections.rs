//! Voiding and correcting results, changing the model, and rebuilding.

use evenmatch_rating::ModelKind;
use evenmatch_store::ladders::{Correction, RebuildPreview, RebuildProposal, ResultRef};

use super::*;
use crate::world::on_both_engines;

fn result(id: &str) -> ResultRef {
    ResultRef::new(id.parse().unwrap(), None)
}

fn preview(world: &World, propose: impl FnOnce(&mut RebuildProposal)) -> RebuildPreview {
    let mut proposal = RebuildProposal::default();
    propose(&mut proposal);
    ladders::preview(&world.store, &CLUB, &proposal, |_, _| ()).unwrap()
}

/// More entries than the first steps of a rebuild take.
fn long_journal(world: &World) {
    let write = world.write(|tx, _| {
        (0..900).try_for_each(|game| {
            let result = finish(&[&format!("p{}", game % 7), &format!("q{}", game % 5)]);
            ladders::report(tx, &CLUB, None, &result, None).map(drop)
        })
    });
    write.unwrap();
}

#[test]
fn a_rebuild_after_a_void_is_as_if_the_cheater_had_never_played() {
    on_both_engines(PLAIN, |world| {
        world.beats("cheat", "ana");
        world.beats("ana", "bo");
        world.beats("cheat", "bo");
        let tried = preview(&world, |proposal| proposal.void_players = vec![id("cheat")]);
        let moves: Vec<_> =
            tried.movers.iter().map(|mover| (mover.id.as_str(), mover.new_rating)).collect();
        assert_eq!(moves, [("cheat", None), ("ana", Some(1516.0)), ("bo", Some(1484.0))]);
        assert_eq!(world.standing("ana").games, 2);

        let voided =
            world.write(|tx, _| ladders::void_player(tx, &CLUB, &id("cheat"), None, &admin()));
        world.rebuild(Recount::default());
        assert_eq!(voided.unwrap(), 2);
        assert_eq!(
            world.page(LeaderboardSelection::top(9)).players.iter().map(rating).collect::<Vec<_>>(),
            [1516.0, 1484.0]
        );
    });
}

#[test]
fn a_correction_counts_at_once_and_can_undo_a_void() {
    on_both_engines(PLAIN, |world| {
        world.settle("g1", finish(&["ana", "bo"])).unwrap();
        world.write(|tx, _| ladders::void(tx, &CLUB, &result("g1"), &[], &admin())).unwrap();
        assert!(rating(&world.standing("ana")) == 1500.0);
        let swapped = Correction::new(result("g1"), finish(&["bo", "ana"]));
        assert_eq!(preview(&world, |proposal| proposal.correct = vec![swapped]).mean_shift, 16.0);

        world
            .write(|tx, _| {
                ladders::correct(tx, &CLUB, &result("g1"), &finish(&["bo", "ana"]), &admin())
            })
            .unwrap();
        assert!(!world.summary().needs_rebuild && rating(&world.standing("ana")) == 1484.0);
        world.rebuild(Recount::default());
        assert!(!world.summary().needs_rebuild && rating(&world.standing("ana")) == 1484.0);
    });
}

#[test]
fn a_rebuild_catches_up_with_what_happens_meanwhile() {
    on_both_engines(PLAIN, |world| {
        world.settle("first", finish(&["ana", "bo"])).unwrap();
        world.settle("second", finish(&["cy", "di"])).unwrap();
        long_journal(&world);
        let void = |name: &'static str| {
            let write = world.write(move |tx, _| {
                ladders::void(tx, &CLUB, &result(name), &[], &admin())?;
                ladders::rebuild(tx, &CLUB, Recount::default(), &admin())
            });
            write.unwrap();
        };
        void("first");
        assert!(world.summary().rebuild.is_some() && world.standing("ana").games == 0);
        world.beats("bo", "ana");
        // The rebuild has passed this result already.
        void("second");

        let world = world.restart(PLAIN);
        world.keep_up();
        assert_eq!((world.summary().rebuild, rating(&world.standing("bo"))), (None, 1516.0));
        assert!(world.standing_in("cy", None).is_err());
    });
}

#[test]
fn a_new_model_in_the_config_rates_the_whole_journal_again() {
    on_both_engines(PLAIN, |world| {
        long_journal(&world);
        let tried = preview(&world, |proposal| proposal.model = Some(ModelKind::Glicko2));
        let world = world.restart(&PLAIN.replace("\"elo\"", "\"glicko2\""));
        assert_eq!(world.summary().model, ModelKind::Elo);
        world.keep_up();
        assert_eq!(world.summary().model, ModelKind::Glicko2);
        assert_eq!(Some(rating(&world.standing(&tried.movers[0].id))), tried.movers[0].new_rating);
    });
}

#[test]
fn a_model_that_an_admin_chose_outlasts_other_changes_to_the_config() {
    on_both_engines(PLAIN, |world| {
        world.beats("ana", "bo");
        world
            .write(|tx, _| {
                ladders::rebuild(tx, &CLUB, Recount::WithModel(ModelKind::Even), &admin())
            })
            .unwrap();
        let world = world.restart(&format!("{PLAIN}placement.games = 7"));
        world.keep_up();
        assert_eq!(
            (world.summary().model, world.standing("ana").rank_label()),
            (ModelKind::Even, "placement 1 of 7".into())
        );
    });
}

#[test]
fn new_parameters_count_from_now_on_unless_a_rebuild_names_the_model() {
    on_both_engines(PLAIN, |world| {
        world.beats("ana", "bo");
        let world = world.restart(&PLAIN.replace("32", "10"));
        let rebuilt_with = |model| {
            world.rebuild(Recount::new(false, model));
            rating(&world.standing("ana"))
        };
        assert_eq!([None, Some(ModelKind::Elo)].map(rebuilt_with), [1516.0, 1505.0]);
    });
}

#[test]
fn each_correction_counts_once_whatever_rebuilds_come_between() {
    on_both_engines(PLAIN, |world| {
        world.settle("g1", finish(&["ana", "bo"])).unwrap();
        let correct = |order: [&'static str; 2]| {
            let write = world.write(move |tx, _| {
                ladders::correct(tx, &CLUB, &result("g1"), &finish(&order), &admin())
            });
            write.unwrap();
        };
        let void = || world.write(|tx, _| ladders::void(tx, &CLUB, &result("g1"), &[], &admin()));
        let check = |expected: (f64, u32), import: &str| {
            let ana = || (rating(&world.standing("ana")), world.standing("ana").games);
            assert_eq!(ana(), expected, "before {import}");
            world.import_an_older_match(import);
            assert_eq!(ana(), expected, "after {import}");
        };
        world.beats("cy", "di");
        correct(["bo", "ana"]);
        check((1484.0, 1), "a");
        world.rebuild(Recount::default());
        correct(["ana", "bo"]);
        check((1516.0, 1), "b");
        void().unwrap();
        check((1500.0, 0), "c");
        world.rebuild(Recount::default());
        correct(["bo", "ana"]);
        check((1484.0, 1), "d");
    });
}
