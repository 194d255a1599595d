use evenmatch_engine::Event;
use evenmatch_store::webhooks::{self, Outcome, Status};
use evenmatch_store::{events, retention};
use evenmatch_terms::{Name, Span};

use crate::world::{World, on_both_engines};

const NO_WEBHOOK: &str = "[queues.duel]\nteams = 2\nteam_size = 1\n";
const CONFIG: &str =
    "[queues.duel]\nteams = 2\nteam_size = 1\n[webhooks.backend]\nurl = 'http://127.0.0.1/'";
const BACKEND: Name = Name::literal("backend");

/// Gives the position of the last.
fn announce(world: &World, events: u64) -> u64 {
    let emit = move |tx: &mut evenmatch_store::Tx<'_>| {
        (0..events).try_for_each(|version| tx.emit(Event::ConfigChanged { version }))
    };
    world.store.write(emit).wait().unwrap();
    world.read(events::head).unwrap()
}

fn fail(world: &World, position: u64, pause: Option<Span>) {
    let outcomes = [(position, Outcome::Failed { attempts: 1, cause: "no".into(), pause })];
    world.write(move |tx, _| webhooks::record(tx, &BACKEND, position, &outcomes)).unwrap();
}

fn due(world: &World) -> Vec<u64> {
    let due = world.read(|db| webhooks::due(db, &BACKEND, 10)).unwrap();
    due.iter().map(|failure| failure.event.position).collect()
}

fn status(world: &World) -> Status {
    world.read(|db| webhooks::status(db, &BACKEND)).unwrap()
}

/// Runs retention as the server does, with a period of one day.
fn prune(world: &World) {
    let prune = world.write(|tx, book| {
        let cutoff = tx.now() - Span::from_days(1);
        let keep_after = webhooks::keep_after(tx, book, cutoff)?;
        retention::prune(tx, cutoff, keep_after, 100)?;
        webhooks::prune(tx, book)
    });
    prune.unwrap();
}

#[test]
fn a_new_webhook_starts_at_the_present_and_an_old_one_keeps_its_place() {
    on_both_engines(NO_WEBHOOK, |world| {
        let before_it = announce(&world, 3);
        let world = world.restart(CONFIG);
        announce(&world, 3);
        assert_eq!(status(&world.restart(NO_WEBHOOK).restart(CONFIG)).position, before_it);
    });
}

#[test]
fn a_failure_is_due_after_its_pause_or_once_it_is_sent_again() {
    on_both_engines(CONFIG, |world| {
        let last = announce(&world, 2);
        fail(&world, last - 1, None);
        fail(&world, last, Some(Span::from_secs(5)));
        assert_eq!((due(&world), status(&world).retrying, status(&world).failed), (vec![], 1, 1));
        world.pass("5s");
        assert_eq!(due(&world), [last]);
        world.write(|tx, _| webhooks::resend(tx, &BACKEND, 0, u64::MAX)).unwrap();
        assert_eq!(due(&world), [last - 1, last]);
    });
}

#[test]
fn a_dead_webhook_holds_events_back_for_three_days_and_no_longer() {
    on_both_engines(CONFIG, |world| {
        let failed = announce(&world, 5) - 2;
        fail(&world, failed, None);
        world.pass("3d");
        prune(&world);
        assert_eq!(world.read(events::horizon).unwrap(), failed - 1);
        assert_eq!((status(&world).failed, status(&world).missed), (1, 0));

        world.pass("25h");
        prune(&world);
        assert_eq!(world.events(), []);
        let status = status(&world);
        assert_eq!((status.failed, status.missed, status.behind), (0, 2, 0));
    });
}
