//! What a batch costs, and what goes first when the writer is behind.

use std::sync::mpsc;
use std::time::Duration;

use evenmatch_engine::commands::{Cancel, Finish, Form, Sender, Submit};
use evenmatch_matcher::{Match, Seat, Team};
use evenmatch_store::{Error, Location};
use evenmatch_testkit::{Relay, eventually, postgres_url};
use serde_json::{from_value, json};

use crate::story::{formed, id};
use crate::world::World;

const CONFIG: &str = "[queues.duel]";

fn submit(player: &str) -> Submit {
    let request = json!({ "id": player, "queue": "duel", "players": [{ "id": player }] });
    Submit::new(from_value(request).unwrap(), Sender::Backend).unwrap()
}

fn form(pair: &[String]) -> Form {
    let team = |player: &String| {
        let mut seat = Seat::new(id(player), 1500.0);
        seat.ticket = Some(id(player));
        Team::new(vec![seat])
    };
    Form { queue: id("duel"), line_up: Match::new(pair.iter().map(team).collect()) }
}

#[test]
fn a_hundred_matches_take_no_more_round_trips_than_one() {
    let Some(url) = postgres_url() else { return };
    // Replies must take long enough for all that is sent together to count as one flight.
    let relay = Relay::start(&url, Duration::from_millis(20));
    let world = World::new(&Location::Postgres(relay.url().into()), CONFIG);
    let play = |matches: usize| {
        let players: Vec<String> = (0..matches * 2).map(|n| format!("p{matches}-{n}")).collect();
        let before = relay.round_trips();
        let played = world.write(move |tx, book| {
            tx.run_all(book, players.iter().map(|player| submit(player)))?;
            let outcomes = tx.run_all(book, players.chunks(2).map(form))?;
            let results = outcomes.into_iter().map(|outcome| Finish {
                match_id: formed(outcome.unwrap()),
                result: from_value(json!({ "ranks": [1, 2] })).unwrap(),
            });
            Ok(tx.run_all(book, results)?.iter().flatten().count())
        });
        assert_eq!(played.unwrap(), matches);
        relay.round_trips() - before
    };
    // The first use of a connection costs more.
    (2..8).for_each(|matches| _ = play(matches));
    let (one, mut hundred) = (play(1), play(100));
    // A stall in the middle of a flight counts it twice, and nothing makes the count too low.
    for matches in 101..110 {
        if hundred >= one * 2 {
            hundred = play(matches);
        }
    }
    assert!(hundred < one * 2, "{one} round trips became {hundred}");
}

#[test]
fn a_writer_that_is_behind_refuses_new_tickets_and_still_takes_what_ends_old_ones() {
    let folder = tempfile::tempdir().unwrap();
    let world = World::new(&Location::Sqlite(folder.path().join("test.db")), CONFIG);
    world.join("duel", "ana").unwrap();
    let ((release, held), (has_begun, begun)) = (mpsc::channel::<()>(), mpsc::channel());
    let slow = world.store.write(move |_| Ok(has_begun.send(()).is_ok() && held.recv().is_err()));
    begun.recv().unwrap();

    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    let refusal = eventually("a new ticket to be refused", || {
        let answer = std::pin::pin!(world.store.run(world.book.clone(), submit("bo")));
        match answer.poll(&mut context) {
            std::task::Poll::Ready(answer) => answer.err(),
            std::task::Poll::Pending => None,
        }
    });
    assert!(matches!(refusal, Error::Full(_)), "{refusal}");
    let cancel = world.store.run(world.book.clone(), Cancel(id("ana")));
    drop(release);
    slow.wait().and(cancel.wait()).unwrap();
}
