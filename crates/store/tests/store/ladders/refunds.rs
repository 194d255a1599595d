//! A void refunds its own players, and spares bystanders.

use evenmatch_ladder::ChangeKind;
use evenmatch_store::ladders::{RebuildProposal, ResultRef};

use super::*;
use crate::world::on_both_engines;

/// `cheat`, their party mate and a stranger beat three victims, who then play on.
fn cheated(world: &World) {
    let everyone = ["cheat", "friend", "stranger", "v1", "v2", "v3", "bystander", "other"];
    world.seed(everyone.map(|name| (name, 1450.0)));
    let team = |rank, names: &[&str]| {
        TeamResult::new(rank, names.iter().map(|name| PlayerResult::new(id(name))).collect())
    };
    let mut result = MatchResult::new(vec![team(1, &everyone[..3]), team(2, &everyone[3..6])]);
    result.teams[0].players[..2].iter_mut().for_each(|seat| seat.party = "duo".parse().ok());
    world.settle("rigged", result).unwrap();
    world.settle("later", finish(&["bystander", "v1"])).unwrap();
    world.settle("last", finish(&["other", "bystander"])).unwrap();
}

/// The rating and points that each of these players gains by `act`.
fn moves<const N: usize>(world: &World, names: [&str; N], act: impl Fn()) -> [(f64, i32); N] {
    let read = |name| {
        let view = world.standing(name);
        (rating(&view), view.total.unwrap())
    };
    let mut before = names.map(read).into_iter();
    act();
    world.keep_up();
    names.map(read).map(|new| before.next().map(|old| (new.0 - old.0, new.1 - old.1)).unwrap())
}

fn void_cheat(world: &World) {
    world.write(|tx, _| ladders::void_player(tx, &CLUB, &id("cheat"), None, &admin())).unwrap();
}

fn named(id: &str) -> ResultRef {
    ResultRef::new(id.parse().unwrap(), None)
}

#[test]
fn voiding_a_cheater_refunds_the_victims_and_lowers_only_the_cheaters_party() {
    on_both_engines(PLAIN, |world| {
        cheated(&world);
        let mut proposal = RebuildProposal::default();
        (proposal.refund, proposal.void_players) = (true, vec![id("cheat")]);
        let preview = ladders::preview(&world.store, &CLUB, &proposal, |_, _| ()).unwrap();
        assert_eq!((preview.changed, preview.players), (5, 8));

        let points = world.history("v2")[0].rank.points;
        let names = ["cheat", "friend", "stranger", "v1", "v2", "bystander", "other"];
        let [cheat, friend, stranger, v1, v2, rest @ ..] =
            moves(&world, names, || void_cheat(&world));
        assert!(cheat.0 == -16.0 && cheat.1 < 0 && friend == cheat);
        assert_eq!([v1, v2], [(16.0, -points); 2]);
        assert_eq!((stranger, rest), ((0.0, 0), [(0.0, 0); 2]));

        let history = world.history("v2");
        assert_eq!(
            (history[0].kind, history[0].match_id.as_deref()),
            (ChangeKind::Void, Some("rigged"))
        );
        assert!(history[1].kind == ChangeKind::Loss && history[1].void);
        assert_eq!(world.standing("v2").record.losses, 0);
        let stored = world.read(|db| ladders::result(db, &CLUB, &named("rigged"))).unwrap();
        assert!(stored.void && stored.changes.len() == 6 && stored.refunds.len() == 5);
    });
}

#[test]
fn a_second_void_refunds_nothing_more() {
    on_both_engines(PLAIN, |world| {
        cheated(&world);
        let void = || {
            world.write(|tx, _| ladders::void(tx, &CLUB, &named("rigged"), &[], &admin())).unwrap()
        };
        // With no cheater named, a team of strangers keeps its points.
        assert_eq!(moves(&world, ["stranger"], void), [(-16.0, 0)]);
        assert_eq!(moves(&world, ["stranger", "v2"], void), [(0.0, 0); 2]);
        assert_eq!(moves(&world, ["cheat", "v2"], || void_cheat(&world)), [(0.0, 0); 2]);
    });
}

#[test]
fn a_victim_whose_placement_game_is_void_stays_placed_and_rises() {
    on_both_engines(&format!("{PLAIN}placement.games = 2"), |world| {
        world.beats("cheat", "ana");
        world.beats("ana", "bo");
        let [(rating, points)] = moves(&world, ["ana"], || void_cheat(&world));
        assert!(rating == 16.0 && points > 20, "{rating}, {points}");
    });
}

#[test]
fn a_correction_keeps_refunds_and_a_recount_does_not() {
    on_both_engines(PLAIN, |world| {
        cheated(&world);
        world.settle("aside", finish(&["cy", "di"])).unwrap();
        void_cheat(&world);
        let correct = || {
            let swapped = finish(&["di", "cy"]);
            let write = world.write(move |tx, _| {
                ladders::correct(tx, &CLUB, &named("aside"), &swapped, &admin())
            });
            write.unwrap();
        };
        assert_eq!(moves(&world, ["stranger", "v1", "bystander"], correct), [(0.0, 0); 3]);
        let history = world.history("di");
        assert_eq!(
            (history[0].kind, history[1].kind, history[1].corrected),
            (ChangeKind::Correction, ChangeKind::Loss, true)
        );

        let [stranger, v2] =
            moves(&world, ["stranger", "v2"], || world.rebuild(Recount::default()));
        assert!(stranger.0 == -16.0 && v2 == (0.0, 0));
        assert_eq!(world.history("v2")[0].kind, ChangeKind::Void);
    });
}

#[test]
fn a_void_gives_the_victims_their_streaks_back() {
    on_both_engines(PLAIN, |world| {
        world.beats("bo", "ana");
        for game in 0..20 {
            world.beats("ana", &format!("p{game}"));
        }
        world.beats("cheat", "ana");
        world.beats("ana", "cy");
        world.beats("cheat", "bo");
        let streaks = || ["ana", "bo", "cheat"].map(|name| world.standing(name).record.streak);
        assert_eq!(streaks(), [1, -1, 2]);
        void_cheat(&world);
        assert_eq!(streaks(), [21, 1, 0]);

        let which = ResultRef::new(world.history("p9")[0].match_id.clone().unwrap(), None);
        let lost = finish(&["p9", "ana"]);
        world.write(move |tx, _| ladders::correct(tx, &CLUB, &which, &lost, &admin())).unwrap();
        world.keep_up();
        assert_eq!(streaks(), [11, 1, 0]);
        world.rebuild(Recount::default());
        assert_eq!(world.standing("ana").record.streak, 11);
    });
}

#[test]
fn a_cheater_with_too_few_games_left_loses_their_rank_until_they_play_more() {
    on_both_engines(&format!("{PLAIN}placement.games = 2"), |world| {
        for victim in ["ana", "bo", "ana"] {
            world.beats("cheat", victim);
        }
        assert_eq!(world.standing("cheat").position, Some(1));
        void_cheat(&world);
        let cheat = world.standing("cheat");
        assert_eq!((cheat.rank_label(), cheat.position), ("placement 0 of 2".into(), None));
        assert_eq!(names(&world.page(by(Order::Points, 9))), ["ana"]);
        assert_eq!(world.standing("ana").position, Some(1));

        world.beats("cheat", "cy");
        world.beats("di", "cheat");
        assert!(world.standing("cheat").tier.is_some());
    });
}

#[test]
fn a_correction_shows_its_difference_and_leaves_a_later_loss_and_its_refund_alone() {
    on_both_engines(PLAIN, |world| {
        world.seed(["ana", "bo", "cheat", "cy"].map(|name| (name, 1450.0)));
        world.settle("early", finish(&["bo", "ana"])).unwrap();
        world.beats("cheat", "ana");
        world.beats("cy", "bo");
        void_cheat(&world);
        let before = world.history("ana");
        let correct = || {
            let won = finish(&["ana", "bo"]);
            let write = world
                .write(move |tx, _| ladders::correct(tx, &CLUB, &named("early"), &won, &admin()));
            write.unwrap();
        };
        let [ana, bo, cy] = moves(&world, ["ana", "bo", "cy"], correct);
        assert_eq!((ana.0, bo.0, cy), (32.0, -32.0, (0.0, 0)));
        let history = world.history("ana");
        assert!(ana.1 > 0 && history[0].rank.points == ana.1);
        assert_eq!(history[1..3], before[..2]);
        let stored = world.read(|db| ladders::result(db, &CLUB, &named("early"))).unwrap();
        assert_eq!((stored.first_ranks, stored.refunds.len()), (Some(vec![1, 2]), 2));
    });
}
