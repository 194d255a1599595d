//! Two ids that are one player.

use evenmatch_ladder::ChangeKind;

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
