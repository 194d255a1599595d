//! Two ids that are one player.

use evenmatch_ladder::ChangeKind;
use evenmatch_store::ladders::{AdminAction, ResultRef};

use super::*;
use crate::world::on_both_engines;

fn merge(world: &World, from: &'static str, into: &'static str) -> Result<Vec<Name>> {
    world.write(move |tx, _| ladders::merge(tx, &id(from), &id(into), &admin()))
}

#[test]
fn a_merge_joins_the_records_and_a_rebuild_rates_them_as_one() {
    on_both_engines(PLAIN, |world| {
        world.settle("g1", finish(&["Ash", "bo"])).unwrap();
        world.settle("g2", finish(&["ash", "cy"])).unwrap();
        assert_eq!(merge(&world, "Ash", "ash").unwrap(), [CLUB]);
        let ash = world.standing("ash");
        assert_eq!((ash.games, ash.record.wins, rating(&ash)), (2, 2, 1516.0));
        assert_eq!(names(&world.page(LeaderboardSelection::top(9))), ["ash", "bo", "cy"]);
        let kinds = || world.history("ash").iter().map(|entry| entry.kind).collect::<Vec<_>>();
        assert_eq!(kinds(), [ChangeKind::Merge, ChangeKind::Win, ChangeKind::Win]);
        assert!(world.settle("g1", finish(&["Ash", "bo"])).unwrap().repeated);
        assert_eq!(world.read(|db| ladders::export(db, &id("ash"))).unwrap()[0].results.len(), 2);

        world.rebuild(Recount::default());
        assert_eq!((rating(&world.standing("ash")).round(), kinds().len()), (1531.0, 3));
        assert!(world.standing_in("Ash", None).is_err());
    });
}

#[test]
fn a_merge_keeps_the_main_accounts_rank_and_the_others_suspension() {
    on_both_engines(PLAIN, |world| {
        world.seed([("main", 1900.0)]);
        let rank = world.standing("main").total;
        world.beats("main2", "bo");
        world
            .write(|tx, book| ladders::suspend(tx, book, &CLUB, &id("main2"), None, &admin()))
            .unwrap();
        merge(&world, "main", "main2").unwrap();
        let merged = world.standing("main2");
        assert!(merged.total == rank && merged.suspension.is_some() && rating(&merged) > 1870.0);
        assert!(merge(&world, "bo", "bo").is_err() && merge(&world, "nobody", "bo").is_err());
    });
}

fn correct(world: &World, match_id: &str, order: [&'static str; 2]) {
    let which = ResultRef::new(match_id.parse().unwrap(), None);
    world
        .write(move |tx, _| ladders::correct(tx, &CLUB, &which, &finish(&order), &admin()))
        .unwrap();
    world.keep_up();
}

#[test]
fn after_a_merge_nobody_else_moves_until_an_admin_asks_for_a_rebuild() {
    on_both_engines(PLAIN, |world| {
        let players = ["ana", "bo", "cy", "Ash", "ash"];
        for game in 0..40 {
            let (winner, loser) = (game % 5, (game + 1 + game / 5 % 4) % 5);
            world.settle(&format!("g{game}"), finish(&[players[winner], players[loser]])).unwrap();
        }
        world.settle("x", finish(&["p", "q"])).unwrap();
        let state = |name| {
            let view = world.standing(name);
            (rating(&view), view.total, world.history(name))
        };
        let others = || ["ana", "bo", "cy"].map(state);
        let before = others();
        merge(&world, "Ash", "ash").unwrap();
        let merged = state("ash");
        correct(&world, "x", ["q", "p"]);
        assert!(others() == before && state("ash") == merged);
        world.import_an_older_match("old");
        assert!(others() == before && state("ash") == merged);

        // The two ids met in this one.
        correct(&world, "g3", ["ash", "Ash"]);
        assert!(world.standing_in("Ash", None).is_err());
        world.rebuild(Recount::default());
        assert!(others() != before);
    });
}

#[test]
fn a_void_after_a_merge_takes_back_the_old_ids_correction_too() {
    on_both_engines(PLAIN, |world| {
        world.settle("g1", finish(&["Ash", "bo"])).unwrap();
        correct(&world, "g1", ["bo", "Ash"]);
        merge(&world, "Ash", "ash").unwrap();
        let which = ResultRef::new("g1".parse().unwrap(), None);
        world.write(move |tx, _| ladders::void(tx, &CLUB, &which, &[], &admin())).unwrap();
        let ash = world.standing("ash");
        assert_eq!((rating(&ash), ash.record.wins, ash.record.losses), (1500.0, 0, 0));
        let acts = world.read(|db| ladders::acts(db, &CLUB, Some(&id("ash")), None, 1)).unwrap();
        assert_eq!(acts[0].action, AdminAction::Merge { from: Some(id("Ash")) });
    });
}
