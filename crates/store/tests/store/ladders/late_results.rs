//! Results that are reported out of order.

use evenmatch_store::ladders::RebuildProposal;
use evenmatch_terms::{MatchId, Span};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::world::on_both_engines;

const LATE: Name = Name::literal("late");

/// Reports these games, each of which has its own players, outcome and minute.
fn report(world: &World, ladder: Name, games: Vec<u64>) {
    let start = world.now() - Span::from_days(1);
    let write = world.write(move |tx, _| {
        games.iter().try_for_each(|game| {
            let mut order = [format!("p{}", game % 7), format!("q{}", game % 5)];
            order.rotate_left(usize::from(game % 3 == 0));
            let (id, time) =
                (MatchId::numbered("g", *game), start + Span::from_secs(60) * *game as i64);
            ladders::report(tx, &ladder, Some(&id), &finish(&[&order[0], &order[1]]), Some(time))
                .map(drop)
        })
    });
    write.unwrap();
}

#[test]
fn after_a_rebuild_results_count_in_the_order_of_their_times_within_their_season() {
    let config = "ladders = { club.cuts.fixed = true, late.cuts.fixed = true }";
    on_both_engines(config, |world| {
        // The second season's results were played before the first's.
        for games in [400..700, 0..40] {
            let mut games: Vec<u64> = games.collect();
            report(&world, CLUB, games.clone());
            games.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
            report(&world, LATE, games);
            for ladder in [CLUB, LATE] {
                ladders::end_season(&world.store, &ladder, 1, &admin()).unwrap();
            }
            world.keep_up();
        }
        let board = |ladder: Name| {
            let page = world
                .read(move |db| ladders::leaderboard(db, &ladder, &LeaderboardSelection::top(99)));
            page.unwrap().players
        };
        assert_ne!(board(LATE), board(CLUB));
        let preview =
            ladders::preview(&world.store, &LATE, &RebuildProposal::default(), |_, _| ()).unwrap();
        world.write(|tx, _| ladders::rebuild(tx, &LATE, Recount::default(), &admin())).unwrap();
        world.keep_up();
        assert_eq!(board(LATE), board(CLUB));
        assert_eq!(
            preview.movers[0].new_rating,
            Some(rating(&world.standing(&preview.movers[0].id)))
        );

        let (mut paged, mut before) = (Vec::new(), None);
        loop {
            let page =
                world.read(move |db| ladders::history(db, &LATE, &id("p3"), before, 4)).unwrap();
            let Some(last) = page.last() else { break };
            before = Some(last.number);
            paged.extend(page);
        }
        let told = |entry: ladders::HistoryEntry| (entry.match_id, entry.rating);
        assert!(paged.into_iter().map(told).eq(world.history("p3").into_iter().map(told)));
    });
}
