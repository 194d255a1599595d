//! Matches, from the ready check to their end.

use evenmatch_engine::commands::{
    Allocated, AllocationFailed, BeginAllocation, FillSeats, OpenBackfill, Outcome,
};
use evenmatch_engine::{GameServer, MatchRecord, MatchStatus, RegionTerms, TicketStatus::*};
use evenmatch_matcher::Fill;
use evenmatch_store::{Result, ladders, matches, queues, retention};
use evenmatch_terms::{MatchId, Span};
use serde_json::{Value, json};

use crate::story::{formed, id, left_waiting, refusal};
use crate::world::{World, on_both_engines};

const CONFIG: &str = r#"
    [queues.duel]
    ladder = "elo"
    [queues.checked]
    ready_check = "20s"
    cooldowns = ["1m", "5m"]
    [queues.pairs]
    team_size = 2
    ladder = "fours"
    [queues.hosted]
    [queues.fights]
    [queues.race]
    teams = 3
    min_teams = 2
    auto_backfill = "30s"
    [queues.checked-race]
    teams = 3
    min_teams = 2
    auto_backfill = "30s"
    ready_check = "20s"
    [queues.raid]
    teams = 1
    team_size = 2

    [ladders.elo]
    model = "elo"
    rating.elo = { k = 32, placement_k = 32 }
    [ladders.fours]
    shapes = ["2v2"]

    [allocator]
    kind = "webhook"
    url = "http://127.0.0.1:1/unused"
    queues = ["hosted"]
"#;

#[test]
fn a_match_goes_ahead_when_the_last_player_accepts() {
    on_both_engines(CONFIG, |world| {
        let game = world.duel("checked", "ana", "bo");
        world.accept(&game, "ana").unwrap();
        world.accept(&game, "ana").unwrap();
        assert_eq!(world.status("ana"), Proposed);
        assert!(refusal(world.report(&game, json!({ "ranks": [1, 2] }))).ends_with("is proposed"));
        assert!(refusal(world.accept(&game, "cy")).ends_with("`cy` is not in this match"));
        world.accept(&game, "bo").unwrap();
        assert_eq!([world.status("ana"), world.status("bo")], [Matched, Matched]);
        assert_eq!(world.event_names()[2..], ["match.proposed", "match.accepted", "match.ready"]);
    });
}

#[test]
fn only_the_player_who_declined_gets_a_cooldown() {
    on_both_engines(CONFIG, |world| {
        let game = world.duel("checked", "ana", "bo");
        world.pass("1s");
        world.decline(&game, "ana").unwrap();
        world.decline(&game, "bo").unwrap();
        world.elapse("30s");
        assert_eq!(
            [world.cooldown("ana"), world.cooldown("bo")],
            [Some(Span::from_secs(30)), None]
        );
        assert!(refusal(world.join("duel", "ana-2")).contains("cannot queue until"));
    });
}

#[test]
fn silence_is_a_dodge_and_cooldowns_grow_until_they_are_forgiven() {
    on_both_engines(CONFIG, |world| {
        for (round, (rest, minutes)) in
            [("0s", 1), ("1m", 5), ("5m", 5), ("25h", 1)].into_iter().enumerate()
        {
            world.pass(rest);
            let (ana, bo) = (format!("ana-{round}"), format!("bo-{round}"));
            let game = world.duel("checked", &ana, &bo);
            world.accept(&game, "bo").unwrap();
            world.elapse("20s");
            assert_eq!(world.cooldown("ana"), Some(Span::from_secs(60 * minutes)), "round {round}");
            assert_eq!((world.cooldown("bo"), world.status(&bo)), (None, Waiting));
            world.cancel(&bo).unwrap();
        }
    });
}

#[test]
fn an_old_matchs_timeout_leaves_the_new_one_alone() {
    on_both_engines(CONFIG, |world| {
        let old = world.duel("duel", "ana", "bo");
        world.pass("119m");
        let new = world.duel("duel", "ana-2", "cy");
        world.elapse("2m");
        assert_eq!(world.record(&old).reason.unwrap(), "no result was reported in time");
        assert_eq!(
            (world.record(&new).status, world.status("ana-2")),
            (MatchStatus::Ready, Matched)
        );
        assert_eq!(world.presence("ana").live_match.unwrap().id, new);
        assert!(world.presence("bo").live_match.is_none());
    });
}

#[test]
fn an_abort_punishes_the_culprit_and_sends_back_those_who_have_not_moved_on() {
    on_both_engines(CONFIG, |world| {
        for ticket in ["a", "b", "c", "d"] {
            world.join("pairs", ticket).unwrap();
        }
        world.pass("50s");
        let game = formed(world.propose("pairs", &[&["a", "b"], &["c", "d"]]));
        world.pass("10m");
        world.join("duel", "c-2").unwrap();
        world.abort(&game, json!({ "culprits": ["d"], "reason": "never connected" })).unwrap();

        let statuses = ["a", "b", "c", "d"].map(|ticket| world.status(ticket));
        assert_eq!(statuses, [Waiting, Waiting, Cancelled, Cancelled]);
        assert_eq!(world.waited("a"), Span::from_secs(50));
        assert_eq!(["c", "d"].map(|player| world.cooldown(player).is_some()), [false, true]);
        assert!(
            refusal(world.report(&game, json!({ "ranks": [1, 2] }))).ends_with("never connected")
        );
    });
}

#[test]
fn a_game_that_is_reported_three_times_at_once_is_rated_once() {
    on_both_engines(CONFIG, |world| {
        let game = world.duel("duel", "ana", "bo");
        std::thread::scope(|threads| {
            for _ in 0..3 {
                threads.spawn(|| {
                    assert_eq!(
                        world.report(&game, json!({ "ranks": [1, 2] })).unwrap(),
                        [1516.0, 1484.0]
                    );
                });
            }
        });
        assert!(
            refusal(world.report(&game, json!({ "ranks": [2, 1] })))
                .ends_with("has another result")
        );
        assert_eq!(world.event_names().iter().filter(|name| **name == "match.finished").count(), 1);
    });
}

#[test]
fn overlapping_games_both_count() {
    on_both_engines(CONFIG, |world| {
        let (first, second) = (world.duel("duel", "ana", "bo"), world.duel("duel", "ana-2", "cy"));
        world.report(&first, json!({ "ranks": [1, 2] })).unwrap();
        world.report(&second, json!({ "scores": [3, 1] })).unwrap();
        let ana = &world.join("duel", "ana-3").unwrap().players[0];
        assert_eq!(((ana.rating.unwrap() * 10.0).round(), ana.games), (15313.0, Some(2)));
    });
}

#[test]
fn an_uneven_game_is_stored_unrated_on_a_ladder_that_names_its_shapes() {
    on_both_engines(CONFIG, |world| {
        for ticket in ["a", "b", "c"] {
            world.join("pairs", ticket).unwrap();
        }
        let game = formed(world.propose("pairs", &[&["a", "b"], &["c"]]));
        assert_eq!(world.report(&game, json!({ "ranks": [1, 2] })).unwrap(), [0.0; 0]);
        assert_eq!(world.record(&game).status, MatchStatus::Finished);
    });
}

#[test]
fn a_result_is_stored_whole_and_a_bad_one_names_its_fault() {
    on_both_engines(CONFIG, |world| {
        let game = world.duel("duel", "ana", "bo");
        for (result, cause) in [
            (json!({}), "ranks: a result needs ranks or scores"),
            (json!({ "ranks": [1] }), "ranks: 1 given, but the match has 2 teams"),
            (json!({ "ranks": [1, 2], "players": [{ "id": "cy" }] }), "players.0: `cy` is not in"),
            (
                json!({ "ranks": [1, 2], "players": [{ "id": "bo" }, { "id": "bo" }] }),
                "players.1: `bo` is reported twice",
            ),
            (
                json!({ "ranks": [1, 2], "players": [{ "id": "bo", "played": 2 }] }),
                "teams.1.players.0.played",
            ),
        ] {
            let refusal = refusal(world.report(&game, result));
            assert!(refusal.starts_with(cause), "{refusal}");
        }
        let bo = json!({ "id": "bo", "role": "zoner", "played": 0.5, "left": true, "stats": { "hits": 7.0 } });
        world.report(&game, json!({ "scores": [2, 0], "home": 1, "players": [bo] })).unwrap();
        let stored = json!(world.record(&game).result.unwrap().teams[1]);
        assert_eq!(stored, json!({ "rank": 2, "score": 0.0, "home": true, "players": [bo] }));
    });
}

/// Lets the backoff pass, and takes the one attempt that is then due.
fn attempt(world: &World) -> MatchRecord {
    world.pass("5s");
    let mut taken = world.read(|db| matches::to_allocate(db, 10)).unwrap();
    assert_eq!(taken.len(), 1);
    world.run(BeginAllocation(taken.remove(0))).unwrap().unwrap()
}

fn fail(world: &World, asked: MatchRecord) {
    world.run(AllocationFailed { asked, cause: "all busy".into() }).unwrap();
}

fn succeed(world: &World, asked: MatchRecord, address: &str) -> Result<MatchRecord> {
    let server = GameServer { address: id(address), name: None, data: Default::default() };
    world.run(Allocated { asked, server })
}

#[test]
fn an_allocator_that_fails_twice_and_then_works_gives_one_match_one_server() {
    on_both_engines(CONFIG, |world| {
        let game = world.duel("hosted", "ana", "bo");
        fail(&world, attempt(&world));
        let slow = attempt(&world);
        fail(&world, slow.clone());
        assert_eq!(world.status("ana"), Proposed);
        succeed(&world, attempt(&world), "first:7777").unwrap();
        assert!(succeed(&world, slow, "second:7777").is_err());
        assert_eq!(world.record(&game).server.unwrap().address, "first:7777");
        assert_eq!(world.status("ana"), Matched);
    });
}

#[test]
fn with_no_server_in_any_open_region_the_tickets_wait_again_and_are_told_why() {
    on_both_engines(CONFIG, |world| {
        world.join("hosted", "ana").unwrap();
        world.join("hosted", "bo").unwrap();
        formed(world.propose_in("hosted", &[&["ana"], &["bo"]], &["seoul", "osaka", "tokyo"]));
        let closed = RegionTerms { closed: true, ..RegionTerms::default() };
        world.write(move |tx, _| queues::set_region(tx, &id("osaka"), closed)).unwrap();
        for region in ["seoul", "seoul", "seoul", "tokyo", "tokyo", "tokyo"] {
            let asked = attempt(&world);
            assert_eq!(asked.line_up.region.clone().unwrap(), region);
            fail(&world, asked);
        }
        let ana = world.ticket("ana").unwrap();
        assert_eq!(
            (ana.status, ana.reason.unwrap().as_str()),
            (Waiting, "could not allocate a game server in `tokyo`: all busy")
        );
        assert_eq!(world.cooldown("ana"), None);
    });
}

#[test]
fn failures_to_get_a_server_end_at_the_tickets_timeout_and_their_cause_is_kept() {
    on_both_engines(CONFIG, |world| {
        world.duel("hosted", "ana", "bo");
        (0..3).for_each(|_| fail(&world, attempt(&world)));
        assert_eq!((world.status("ana"), world.waited("ana")), (Waiting, Span::from_secs(15)));

        world.pass("280s");
        formed(world.propose("hosted", &[&["ana"], &["bo"]]));
        let reason = || world.ticket("ana").unwrap().reason.unwrap();
        assert_eq!(reason(), "could not allocate a game server: all busy");
        (0..3).for_each(|_| fail(&world, attempt(&world)));
        assert_eq!(
            (world.status("ana"), &*reason()),
            (Expired, "could not allocate a game server: all busy")
        );
    });
}

#[test]
fn a_player_may_leave_a_match_once_it_has_failed_to_get_a_server_and_no_sooner() {
    on_both_engines(CONFIG, |world| {
        let game = world.duel("hosted", "ana", "bo");
        let first = attempt(&world);
        assert!(refusal(world.cancel("ana")).starts_with("too late"));
        fail(&world, first);
        let second = attempt(&world);
        assert_eq!(world.cancel("ana").unwrap().status, Cancelled);
        assert!(succeed(&world, second, "late:7777").is_err());
        assert_eq!(world.record(&game).status, MatchStatus::Aborted);
        assert_eq!((world.status("bo"), world.cooldown("ana")), (Waiting, None));

        world.join("hosted", "cy").unwrap();
        formed(world.propose("hosted", &[&["bo"], &["cy"]]));
        world.cancel("bo").unwrap();
        assert_eq!(world.status("cy"), Waiting);
    });
}

#[test]
fn an_outage_costs_no_cooldown_and_leaves_time_to_report_a_result() {
    on_both_engines(CONFIG, |world| {
        let [reported, forgotten] = [["a", "b"], ["c", "d"]].map(|[x, y]| world.duel("duel", x, y));
        world.duel("checked", "ana", "bo");
        world.pass("3h");
        let back = world.now();
        world.sweep(back);
        assert_eq!((world.status("ana"), world.cooldown("ana")), (Waiting, None));
        world.report(&reported, json!({ "ranks": [1, 2] })).unwrap();
        world.pass("5m");
        world.sweep(back);
        assert_eq!(world.record(&forgotten).status, MatchStatus::Aborted);
    });
}

#[test]
fn a_culprit_who_has_queued_again_is_taken_out_of_the_queue() {
    on_both_engines(CONFIG, |world| {
        let game = world.duel("duel", "ana", "bo");
        world.join("duel", "ana-2").unwrap();
        world.abort(&game, json!({ "culprits": ["ana"] })).unwrap();
        assert_eq!([world.status("ana-2"), world.status("bo")], [Cancelled, Waiting]);
    });
}

#[test]
fn retention_keeps_the_tickets_of_a_live_match() {
    on_both_engines(CONFIG, |world| {
        let (live, over) = (world.duel("duel", "ana", "bo"), world.duel("duel", "cy", "di"));
        world.report(&over, json!({ "ranks": [1, 2] })).unwrap();
        world.pass("1h");
        world.write(|tx, _| retention::prune(tx, tx.now(), u64::MAX, 100)).unwrap();
        world.abort(&live, json!({})).unwrap();
        assert_eq!((world.status("ana"), world.ticket("cy").is_err()), (Waiting, true));
    });
}

#[test]
fn a_match_of_one_team_needs_no_ranks() {
    on_both_engines(CONFIG, |world| {
        world.join("raid", "ana").unwrap();
        world.join("raid", "bo").unwrap();
        let raid = formed(world.propose("raid", &[&["ana", "bo"]]));
        world.report(&raid, json!({})).unwrap();
        assert_eq!(world.record(&raid).status, MatchStatus::Finished);
        let duel = world.duel("duel", "cy", "di");
        assert!(refusal(world.report(&duel, json!({}))).contains("needs ranks or scores"));
    });
}

#[test]
fn a_match_that_starts_short_asks_for_its_own_backfill_once_it_is_ready() {
    on_both_engines(CONFIG, |world| {
        let wanted = |queue: &'static str| {
            let open = world.read(move |db| matches::open_backfills(db, &id(queue))).unwrap();
            Vec::from_iter(open.iter().flat_map(|open| &open.wanted).map(|seat| seat.team))
        };
        let checked = world.duel("checked-race", "a", "b");
        world.accept(&checked, "a").unwrap();
        assert!(wanted("checked-race").is_empty());
        world.accept(&checked, "b").unwrap();
        assert_eq!(wanted("checked-race"), [2]);

        let race = world.duel("race", "c", "d");
        assert!(world.event_names().ends_with(&["match.ready", "backfill.opened"]));
        world.join("race", "e").unwrap();
        let seat = json!({ "team": 2, "seat": { "id": "e", "ticket": "e" } });
        let fill = json!({ "match_id": race, "seats": [seat], "still_wanted": [] });
        let fill = serde_json::from_value(fill).unwrap();
        formed(world.run(FillSeats { queue: id("race"), fill }).unwrap());
        assert_eq!(world.report(&race, json!({ "ranks": [3, 2, 1] })).unwrap().len(), 3);

        for player in ["f", "g", "h"] {
            world.join("race", player).unwrap();
        }
        formed(world.propose("race", &[&["f"], &["g"], &["h"]]));
        world.elapse("31s");
        assert!(wanted("race").is_empty() && wanted("checked-race").is_empty());
    });
}

fn ask_for_a_player(world: &World, game: &MatchId, request: Value) {
    let (game, request) = (game.clone(), serde_json::from_value(request).unwrap());
    world.run(OpenBackfill { match_id: game, request }).unwrap();
}

fn fill(world: &World, game: &MatchId, ticket: &str) -> Outcome {
    let seat = json!({ "team": 1, "seat": { "id": ticket, "ticket": ticket } });
    let fill: Fill =
        serde_json::from_value(json!({ "match_id": game, "seats": [seat], "still_wanted": [] }))
            .unwrap();
    world.run(FillSeats { queue: id("duel"), fill }).unwrap()
}

#[test]
fn a_ticket_is_matched_on_the_rating_of_its_character() {
    on_both_engines(CONFIG, |world| {
        for (round, (character, ranks)) in
            [("ken", [1, 2]), ("ryu", [2, 1])].repeat(8).into_iter().enumerate()
        {
            let game = world.duel("fights", &format!("ana-{round}"), &format!("bo-{round}"));
            let players = json!([{ "id": "ana", "character": character }]);
            world.report(&game, json!({ "ranks": ranks, "players": players })).unwrap();
        }
        let matched_at = |character: &str| {
            let players = json!([{ "id": "ana", "character": character }]);
            let request = json!({ "id": character, "queue": "fights", "players": players });
            let ticket = world.submit(request).unwrap().ticket;
            world.cancel(character).unwrap();
            ticket.players[0].rating.unwrap()
        };
        let (ken, untried, ryu) = (matched_at("ken"), matched_at("guile"), matched_at("ryu"));
        assert!(ken > untried && untried > ryu && ken > ryu + 100.0, "{ken} {untried} {ryu}");
    });
}

#[test]
fn a_stale_backfill_spoils_nothing_for_the_one_that_has_a_seat() {
    on_both_engines(CONFIG, |world| {
        let (stale, open) = (world.duel("duel", "a", "b"), world.duel("duel", "c", "d"));
        ask_for_a_player(
            &world,
            &stale,
            json!({ "wanted": [{ "team": 1 }], "left": ["b"], "timeout": "10s" }),
        );
        ask_for_a_player(&world, &open, json!({ "wanted": [{ "team": 1 }], "left": ["d"] }));
        world.join("duel", "e").unwrap();
        world.join("duel", "f").unwrap();
        world.pass("11s");

        assert_eq!(left_waiting(fill(&world, &stale, "e")), ["e"]);
        formed(fill(&world, &open, "e"));
        assert_eq!(left_waiting(fill(&world, &open, "f")), ["f"]);
        assert_eq!(world.presence("e").live_match.unwrap().id, open);
        assert!(world.presence("d").live_match.is_none());

        world.elapse("0s");
        assert!(world.event_names().ends_with(&["backfill.filled", "backfill.closed"]));
        world.report(&open, json!({ "ranks": [1, 2] })).unwrap();
        let result = world.record(&open).result.unwrap();
        let who_left: Vec<_> =
            result.players().map(|player| (player.id.as_str(), player.left)).collect();
        assert_eq!(who_left, [("c", false), ("d", true), ("e", false)]);
    });
}

#[test]
fn shares_of_time_default_from_a_backfills_own_times() {
    on_both_engines(CONFIG, |world| {
        let game = world.duel("duel", "a", "b");
        world.pass("60s");
        ask_for_a_player(&world, &game, json!({ "wanted": [{ "team": 1 }], "left": ["b"] }));
        world.pass("20s");
        world.join("duel", "c").unwrap();
        formed(fill(&world, &game, "c"));
        world.pass("120s");
        let ratings = world.report(&game, json!({ "ranks": [1, 2] })).unwrap();
        let result = world.record(&game).result.unwrap();
        let shares: Vec<_> =
            result.players().map(|player| (player.played, player.joined)).collect();
        assert_eq!(shares, [(1.0, false), (0.3, false), (0.6, true)]);

        world.pass("60s");
        assert_eq!(world.report(&game, json!({ "ranks": [1, 2] })).unwrap(), ratings);
    });
}

#[test]
fn a_void_and_a_correction_show_on_the_match() {
    on_both_engines(CONFIG, |world| {
        let game = world.duel("duel", "a", "b");
        world.report(&game, json!({ "ranks": [1, 2] })).unwrap();
        let shown = || {
            let mut found = [world.record(&game)];
            let read =
                world.read(move |db| ladders::show_revisions(db, &mut found).map(|()| found));
            let [record] = read.unwrap();
            (record.void, record.corrected, record.result.unwrap().teams[0].rank)
        };
        assert_eq!(shown(), (false, false, 1));

        let admin = || ladders::Signature::new("mod", None);
        let which = ladders::ResultRef::new(game.clone(), None);
        let voided = which.clone();
        world.write(move |tx, _| ladders::void(tx, &id("elo"), &voided, &[], &admin())).unwrap();
        assert_eq!(shown(), (true, false, 1));

        let mut result = world.record(&game).result.unwrap();
        result.teams[0].rank = 3;
        let write =
            world.write(move |tx, _| ladders::correct(tx, &id("elo"), &which, &result, &admin()));
        write.unwrap();
        assert_eq!(shown(), (false, true, 3));
    });
}
