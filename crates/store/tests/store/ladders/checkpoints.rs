//! Ladders that an earlier release rated.

use std::collections::BTreeMap;

use evenmatch_store::ladders::{HistoryEntry, ResultRef};
use serde_json::{Value, json};

use super::*;
use crate::world::on_released_stores;

const RELEASE: &str = "releases/023646d";
const LADDERS: [Name; 2] = [Name::literal("duel"), Name::literal("trios")];

type Snapshot = BTreeMap<PlayerId, (f64, Option<i32>, Vec<HistoryEntry>)>;

fn on_each_ladder(test: impl Fn(&World, Name)) {
    let Some(release) = evenmatch_testkit::shared(RELEASE) else { return };
    on_released_stores(&release, |world| {
        world.keep_up();
        LADDERS.into_iter().for_each(|ladder| test(&world, ladder));
    });
}

/// Everyone's rating, points and history.
fn snapshot(world: &World, ladder: &Name) -> Snapshot {
    let ladder = ladder.clone();
    let read = world.read(move |db| {
        let players = ladders::leaderboard(db, &ladder, &LeaderboardSelection::top(1000))?.players;
        let row = |view: View| {
            let history = ladders::history(db, &ladder, &view.id, None, 1000)?;
            Ok((view.id.clone(), (rating(&view), view.total, history)))
        };
        players.into_iter().map(row).collect()
    });
    read.unwrap()
}

fn moved(before: &Snapshot, after: &Snapshot) -> Vec<PlayerId> {
    let differs = |id: &&PlayerId| (before[*id].0, before[*id].1) != (after[*id].0, after[*id].1);
    before.keys().filter(differs).cloned().collect()
}

fn rebuild(world: &World, ladder: &Name, recount: Recount) {
    let ladder = ladder.clone();
    world.write(move |tx, _| ladders::rebuild(tx, &ladder, recount, &admin())).unwrap();
    world.keep_up();
}

#[test]
fn ratings_and_ranks_are_as_the_release_served_them() {
    let Some(release) = evenmatch_testkit::shared(RELEASE) else { return };
    let answers = evenmatch_testkit::gunzip(&release.join("answers.json.gz"));
    let answers: Value = serde_json::from_slice(&answers).unwrap();
    let facts = |players: &Value| -> BTreeMap<String, Value> {
        let keys = ["rating", "games", "tier", "division", "points", "peak", "wins", "losses"];
        let row = |view: &Value| (view["id"].to_string(), json!(keys.map(|key| &view[key])));
        players.as_array().unwrap().iter().map(row).collect()
    };
    on_each_ladder(|world, ladder| {
        for (query, season) in [("", None), ("?season=1", Some(1))] {
            let path = format!("/v1/ladders/{ladder}/leaderboard{query}");
            let Some(served) = answers["answers"].get(&path) else { continue };
            let (name, mut listing) = (ladder.clone(), LeaderboardSelection::top(1000));
            listing.season = season;
            let page = world.read(move |db| ladders::leaderboard(db, &name, &listing)).unwrap();
            assert_eq!(facts(&json!(page.players)), facts(&served["players"]), "{path}");
            let totals: Vec<_> = page.players.iter().map(|view| view.total).collect();
            assert!(totals.is_sorted_by(|a, b| a >= b), "{path}");
            for view in page.players.iter().filter(|view| view.total.is_some()) {
                let ahead = totals.iter().filter(|total| **total > view.total).count();
                assert_eq!(view.position, Some(ahead as u64 + 1));
            }
        }
    });
}

#[test]
fn a_rebuild_rates_nothing_from_before_the_upgrade_again() {
    on_each_ladder(|world, ladder| {
        let players: Vec<PlayerId> = snapshot(world, &ladder).into_keys().collect();
        let (name, result) = (ladder.clone(), finish(&[&players[0], &players[1]]));
        world.write(move |tx, _| ladders::report(tx, &name, None, &result, None)).unwrap();
        let before = snapshot(world, &ladder);
        rebuild(world, &ladder, Recount::SinceCheckpoint);
        assert!(snapshot(world, &ladder) == before, "{ladder}");
    });
}

#[test]
fn correcting_or_voiding_an_old_result_moves_only_its_own_players() {
    on_each_ladder(|world, ladder| {
        let (name, which) = (ladder.clone(), ResultRef::new("a40".parse().unwrap(), None));
        let asked = (name.clone(), which.clone());
        let stored = world.read(move |db| ladders::result(db, &asked.0, &asked.1)).unwrap();
        let mut result = stored.result.clone();
        (result.teams[0].rank, result.teams[1].rank) = (result.teams[1].rank, result.teams[0].rank);
        let check = |before: &Snapshot| {
            world.keep_up();
            let after = snapshot(world, &ladder);
            let moved = moved(before, &after);
            let played = |id: &PlayerId| stored.result.players().any(|seat| seat.id == *id);
            assert!(!moved.is_empty() && moved.iter().all(played), "{ladder}: {moved:?}");
            rebuild(world, &ladder, Recount::SinceCheckpoint);
            assert!(snapshot(world, &ladder) == after, "{ladder}");
            after
        };

        let (before, asked) = (snapshot(world, &ladder), (name.clone(), which.clone()));
        let write =
            world.write(move |tx, _| ladders::correct(tx, &asked.0, &asked.1, &result, &admin()));
        write.unwrap();
        let corrected = check(&before);
        world.write(move |tx, _| ladders::void(tx, &name, &which, &[], &admin())).unwrap();
        check(&corrected);
    });
}

#[test]
fn a_full_recount_applies_the_new_rules_to_old_results() {
    on_each_ladder(|world, ladder| {
        let before = snapshot(world, &ladder);
        rebuild(world, &ladder, Recount::Full);
        let after = snapshot(world, &ladder);
        assert!(before.keys().eq(after.keys()) && !moved(&before, &after).is_empty());
    });
}
