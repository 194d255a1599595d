//! Recording results, importing them, and what the matcher is told.

use evenmatch_ladder::{ChangeKind, Imported, Matchable, QueueBonuses};
use evenmatch_store::ladders::ResultRef;
use evenmatch_store::{Error, players};
use evenmatch_terms::PlayedMatch;

use super::*;
use crate::world::on_both_engines;

fn matchable(world: &World, ladder: &str, name: &'static str) -> Matchable {
    let ladder = ladder.parse().unwrap();
    let read = world.read(move |db| {
        let key = players::key(db, name)?;
        ladders::matchable(db, &ladder, &[key])
    });
    read.unwrap().remove(0)
}

fn history(games: &[(&str, &str, &str)]) -> Vec<PlayedMatch> {
    let played = |(id, a, b): &(&str, &str, &str)| {
        PlayedMatch::new(id.parse().unwrap(), None, finish(&[a, b]))
    };
    games.iter().map(played).collect()
}

#[test]
fn a_result_sent_three_times_is_rated_once() {
    on_both_engines(PLAIN, |world| {
        let answers = [(); 3].map(|()| world.settle("g1", finish(&["ana", "bo"])).unwrap());
        assert_eq!(answers.each_ref().map(|answer| answer.repeated), [false, true, true]);
        assert_eq!(answers[0].changes, answers[2].changes);
        assert_eq!(
            [rating(&world.standing("ana")), rating(&world.standing("bo"))],
            [1516.0, 1484.0]
        );
        assert!(matches!(world.settle("g1", finish(&["bo", "ana"])), Err(Error::Conflict(_))));
    });
}

#[test]
fn overlapping_games_both_count() {
    on_both_engines(PLAIN, |world| {
        world.beats("ana", "bo");
        world.beats("ana", "cy");
        let ana = world.standing("ana");
        assert_eq!((format!("{:.1}", rating(&ana)), ana.games), ("1531.3".into(), 2));
    });
}

#[test]
fn a_shape_that_does_not_count_is_stored_unrated() {
    on_both_engines(&format!("{PLAIN}shapes = ['1v1']"), |world| {
        let answer = world.settle("g1", finish(&["ana", "bo", "cy"])).unwrap();
        assert!(!answer.rated && answer.changes.is_empty());
        assert!(matches!(world.standing_in("ana", None), Err(Error::NotFound(_))));
        let stored = world
            .read(|db| ladders::result(db, &CLUB, &ResultRef::new("g1".parse().unwrap(), None)));
        assert_eq!(stored.unwrap().result, finish(&["ana", "bo", "cy"]));
    });
}

#[test]
fn everything_that_a_result_says_of_a_player_is_stored() {
    on_both_engines(PLAIN, |world| {
        let result: MatchResult = serde_json::from_str(
            r#"{"teams":[
                {"rank":1,"score":3,"home":true,"players":[{"id":"ana","role":"mid","stats":{"kills":7}}]},
                {"rank":2,"score":1,"players":[{"id":"bo","played":0.5,"left":true},{"id":"bot1","fixed_rating":1400}]}]}"#,
        )
        .unwrap();
        let changes = world.settle("g1", result.clone()).unwrap().changes;
        let kinds: Vec<_> =
            changes.iter().map(|change| (change.id.as_str(), change.kind)).collect();
        assert_eq!(kinds, [("ana", ChangeKind::Win), ("bo", ChangeKind::Left)]);
        let stored = world
            .read(|db| ladders::result(db, &CLUB, &ResultRef::new("g1".parse().unwrap(), None)));
        assert_eq!(stored.unwrap().result, result);
    });
}

#[test]
fn an_outside_match_may_share_its_id_with_one_of_ours() {
    on_both_engines(PLAIN, |world| {
        world.settle("m1", finish(&["ana", "bo"])).unwrap();
        let ours = |tx: &mut evenmatch_store::Tx<'_>, _: &_| {
            let (id, result) = ("m1".parse().unwrap(), &finish(&["cy", "di"]));
            let played = ladders::ResultToRate {
                label: (&id, true),
                result,
                bonuses: &QueueBonuses::default(),
                at: tx.now(),
            };
            ladders::settle(
                tx,
                &CLUB,
                &[ladders::Settlement::Result(played)],
                &mut Default::default(),
            )
        };
        world.write(ours).unwrap();
        let find = |queued| {
            world.read(move |db| {
                ladders::result(db, &CLUB, &ResultRef::new("m1".parse().unwrap(), queued))
            })
        };
        assert!(matches!(find(None), Err(Error::Conflict(_))));
        assert_eq!(find(Some(true)).unwrap().changes[0].id, "cy");
    });
}

#[test]
fn an_import_adds_only_what_is_new_and_rewards_nobody() {
    on_both_engines(&format!("{PLAIN}placement.games = 1"), |world| {
        let import = |games: Vec<PlayedMatch>| {
            world.write(move |tx, _| ladders::import_matches(tx, &CLUB, &games))
        };
        import(history(&[("1", "ana", "bo")])).unwrap();
        let tally = import(history(&[("1", "ana", "bo"), ("2", "ana", "cy")])).unwrap();
        assert_eq!((tally.imported, tally.repeated, world.standing("ana").games), (1, 1, 2));
        assert!(world.standing("ana").tier.is_some() && world.news("ladder.placed").is_empty());

        let clash = import(history(&[("3", "bo", "cy"), ("1", "bo", "ana")]));
        assert!(matches!(clash, Err(Error::Conflict(_))));
        assert_eq!(world.standing("bo").games, 1);
    });
}

#[test]
fn an_imported_rating_never_replaces_one_unless_asked_to() {
    on_both_engines(PLAIN, |world| {
        world.beats("ana", "bo");
        let import = |replace| {
            let theirs = [Imported::new(id("ana"), 2000.0, None, None)];
            world.write(move |tx, _| ladders::import_ratings(tx, &CLUB, &theirs, replace)).unwrap()
        };
        assert_eq!((import(false), rating(&world.standing("ana"))), (0, 1516.0));
        assert_eq!((import(true), world.standing("ana").rank_label()), (1, "Master".into()));
    });
}

#[test]
fn a_newcomer_borrows_a_first_rating_and_gets_a_wide_window() {
    on_both_engines("[ladders.club]\n[ladders.arena]\nborrow_from = 'club'", |world| {
        world.seed([("ana", 2200.0)]);
        let (at_home, away) = (matchable(&world, "club", "ana"), matchable(&world, "arena", "ana"));
        assert_eq!((at_home.window, away.window), (None, Some(400.0)));
        assert!(away.skill.rating() > 1800.0);

        let first = world.write(|tx, _| {
            ladders::report(tx, &"arena".parse().unwrap(), None, &finish(&["ana", "bo"]), None)
        });
        assert_eq!(first.unwrap().changes[0].rating.before, away.skill.rating());
    });
}

#[test]
fn a_history_pages_back_through_every_change() {
    on_both_engines(PLAIN, |world| {
        world.seed([("ana", 1500.0)]);
        world.settle("g1", finish(&["ana", "bo"])).unwrap();
        world.dodge(id("ana"));
        let page = |before| {
            world.read(move |db| ladders::history(db, &CLUB, &id("ana"), before, 2)).unwrap()
        };
        let newest = page(None);
        assert_eq!(newest[0].explanation, "-5 points (penalty -5): Gold 2, 12 points");
        assert_eq!((newest[1].kind, newest[1].match_id.as_deref()), (ChangeKind::Win, Some("g1")));
        let oldest = page(Some(newest[1].number));
        assert_eq!(oldest.iter().map(|entry| entry.kind).collect::<Vec<_>>(), [ChangeKind::Import]);
    });
}

#[test]
fn opponents_span_the_ratings() {
    on_both_engines(PLAIN, |world| {
        world.seed((0..=100).map(|n| (format!("p{n}"), 1000.0 + 10.0 * f64::from(n))));
        let sample = |most| world.read(move |db| ladders::sample(db, &CLUB, most)).unwrap();
        let ratings: Vec<f64> = sample(4).iter().map(|(_, player)| player.skill.rating()).collect();
        assert_eq!(ratings, [2000.0, 1750.0, 1500.0, 1250.0]);
        assert_eq!(sample(500).len(), 101);
    });
}
