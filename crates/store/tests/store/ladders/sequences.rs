//! Whatever happens to a ladder, and in whatever order, a rebuild gives the same standings.

use evenmatch_store::Error;
use evenmatch_store::ladders::{LadderExport, RebuildProposal};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::world::on_both_engines;

/// More than one step of a sweep takes, so that entries fall in the middle of sweeps.
const PLAYERS: u32 = 140;
const REGULARS: u32 = 12;

fn config(style: &str) -> String {
    format!(
        "[ladders.club]
        placement.games = 2
        promotion.style = '{style}'
        season = {{ length = '30d', placement_games = 1 }}
        decay = {{ after = '3d', every = '1d', tiers = ['Mid', 'Top'] }}
        cuts.every = '11d'
        tiers = [
            {{ name = 'Low', share = 40, divisions = 2 }},
            {{ name = 'Mid', share = 40, divisions = 2 }},
            {{ name = 'Top', share = 20, seats = 3 }},
        ]"
    )
}

/// The regulars have the highest keys, so a sweep reaches them last.
fn regular(n: u32) -> String {
    format!("p{}", PLAYERS - 1 - n % REGULARS)
}

fn do_something(world: &World, dice: &mut ChaCha8Rng) {
    let n = dice.random_range(0..REGULARS);
    let (player, points) = (id(&regular(n)), dice.random_range(1..300) * [1, -1][n as usize % 2]);
    let until = Some(world.now() + evenmatch_terms::Span::from_days(2));
    match dice.random_range(0..40) {
        0 => match ladders::end_season(&world.store, &CLUB, world.summary().season, &admin()) {
            Ok(_) | Err(Error::Conflict(_)) => {}
            Err(error) => panic!("{error}"),
        },
        1 => world
            .write(move |tx, book| ladders::suspend(tx, book, &CLUB, &player, until, &admin()))
            .unwrap(),
        2 | 3 => {
            world.write(move |tx, _| ladders::adjust(tx, &CLUB, &player, points, &admin())).unwrap()
        }
        4 | 5 => world.dodge(player),
        6..10 => world.pass("2d"),
        10..14 => drop(ladders::upkeep(&world.store, &[]).unwrap()),
        _ => {
            let mut result = finish(&[&regular(n), &regular(n + dice.random_range(1..REGULARS))]);
            result.teams[1].players[0].left = dice.random_bool(0.1);
            result.teams[0].players[0].role = ["mid", "top"][dice.random_range(0..2)].parse().ok();
            world.write(move |tx, _| ladders::report(tx, &CLUB, None, &result, None)).unwrap();
        }
    }
}

/// Every leaderboard of every season, and all that is kept of the regulars.
fn everything(world: &World) -> (Vec<Leaderboard>, Vec<Vec<LadderExport>>) {
    let mut boards = Vec::new();
    for season in 1..=world.summary().season {
        for (order, role) in
            [(Order::Points, ""), (Order::Conservative, ""), (Order::Rating, "mid")]
        {
            let mut listing = by(order, 1000);
            (listing.season, listing.role) = (Some(season), role.parse().ok());
            boards.push(world.page(listing));
        }
    }
    let export = |n| world.read(move |db| ladders::export(db, &id(&regular(n)))).unwrap();
    (boards, (0..REGULARS).map(export).collect())
}

#[test]
fn a_rebuild_gives_the_same_standings_and_sends_no_reward_again() {
    for (seed, style) in (0..).zip(["points", "series", "rating"]) {
        on_both_engines(&config(style), |world| {
            let mut dice = ChaCha8Rng::seed_from_u64(seed);
            world.seed((0..PLAYERS).map(|n| (format!("p{n}"), dice.random_range(900.0..2100.0))));
            (0..150).for_each(|_| do_something(&world, &mut dice));
            world.keep_up();
            let (before, events) = (everything(&world), world.events().len());
            assert!(world.summary().season > 1, "seed {seed} should pass a rollover");
            for board in before.0.iter().filter(|board| board.order == Order::Points) {
                let ahead = |view: &View| {
                    board.players.iter().filter(|other| other.total > view.total).count()
                };
                let is_right = |view: &View| view.position == Some(ahead(view) as u64 + 1);
                assert!(board.players.iter().all(is_right), "seed {seed}: the counts have drifted");
            }

            let preview =
                ladders::preview(&world.store, &CLUB, &RebuildProposal::default(), |_, _| ())
                    .unwrap();
            assert_eq!((preview.players, preview.changed), (PLAYERS.into(), 0), "seed {seed}");
            world.write(|tx, _| ladders::rebuild(tx, &CLUB, Recount::Full, &admin())).unwrap();
            world.keep_up();
            assert!(everything(&world) == before, "seed {seed}");
            let since: Vec<&str> = world.events()[events..].iter().map(Event::name).collect();
            assert_eq!(since, ["ladder.rebuilt"], "seed {seed}");
        });
    }
}
