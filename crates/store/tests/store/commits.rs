//! Group commits, leases and config versions.

use std::sync::mpsc;

use evenmatch_config::Config;
use evenmatch_engine::Event;
use evenmatch_store::{Error, Location, Result, Store, Tx, configs, events, leases, notes};

use crate::story::refusal;
use crate::world::{World, on_both_engines};

const CONFIG: &str = "[queues.duel]\n[queues.spare]";

fn note_and_announce(tx: &mut Tx<'_>, version: u64) -> Result<()> {
    notes::put(tx, &version.to_string(), &version)?;
    tx.emit(Event::ConfigChanged { version })
}

#[test]
fn a_command_that_fails_halfway_is_undone_and_its_neighbours_in_the_commit_are_not() {
    on_both_engines(CONFIG, |world| {
        // The writer is held until all are waiting, so that they share one transaction.
        let (release, held) = mpsc::channel::<()>();
        let first = world.store.write(move |_| Ok(held.recv().is_err()));
        let commands = [10, 11, 12, 13].map(|version| {
            world.store.write(move |tx| {
                note_and_announce(tx, version)?;
                match version {
                    11 => Err(Error::Conflict("no".into())),
                    12 => panic!("a bug"),
                    _ => Ok(()),
                }
            })
        });
        drop(release);
        first.wait().unwrap();
        assert_eq!(commands.map(|command| command.wait().is_ok()), [true, false, false, true]);

        let kept = ["10", "11", "12", "13"]
            .map(|name| world.read(|db| notes::get::<u64>(db, name)).unwrap());
        assert_eq!(kept, [Some(10), None, None, Some(13)]);
        let events = world.read(|db| events::after(db, 1, 10)).unwrap();
        assert_eq!(events.iter().map(|recorded| recorded.position).collect::<Vec<_>>(), [2, 3]);
        // On PostgreSQL the two commit side by side, in either order.
        for version in [10, 13] {
            assert!(events.iter().any(|it| it.event == Event::ConfigChanged { version }));
        }
    });
}

#[test]
fn a_statement_that_the_database_refuses_fails_only_its_own_command() {
    let Some(url) = evenmatch_testkit::postgres_url() else { return };
    let store = Store::open(&Location::Postgres(url)).unwrap();
    // PostgreSQL's text cannot hold NUL, and says so only after the command has returned.
    let commands =
        ["before", "n\0l", "after"].map(|name| store.write(move |tx| notes::put(tx, name, &1)));
    assert_eq!(commands.map(|command| command.wait().is_ok()), [true, false, true]);
}

#[test]
fn a_sqlite_file_is_refused_while_it_is_open_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let location = Location::Sqlite(folder.path().join("one.db"));
    let first = Store::open(&location).unwrap();
    assert!(refusal(Store::open(&location)).contains("another evenmatch process is using it"));
    drop(first);
    Store::open(&location).unwrap();
}

#[test]
fn a_store_from_a_later_release_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("future.db");
    drop(Store::open(&Location::Sqlite(path.clone())).unwrap());
    rusqlite::Connection::open(&path)
        .unwrap()
        .execute("INSERT INTO format_versions VALUES (99)", [])
        .unwrap();
    assert!(refusal(Store::open(&Location::Sqlite(path))).starts_with("the store has format 99"));
}

fn renew(world: &World, node: &'static str) -> Vec<leases::Lease> {
    world.write(move |tx, _| leases::renew(tx, node, &["a".into(), "b".into()])).unwrap()
}

#[test]
fn nodes_share_the_jobs_and_a_frozen_one_is_fenced_off() {
    on_both_engines(CONFIG, |world| {
        let is_good = |lease: &leases::Lease| {
            let lease = lease.clone();
            world.write(move |tx, _| lease.check(tx)).is_ok()
        };
        assert_eq!([renew(&world, "one").len(), renew(&world, "two").len()], [2, 0]);
        let (frozen, lively) = (renew(&world, "one"), renew(&world, "two"));
        assert_eq!([&frozen[0].job, &lively[0].job], ["a", "b"]);

        world.pass("3s");
        assert_eq!(renew(&world, "two"), lively);
        assert!(is_good(&frozen[0]));
        world.pass("3s");
        assert_eq!(renew(&world, "two").len(), 2);
        assert!(is_good(&lively[0]) && !is_good(&frozen[0]));
    });
}

#[test]
fn a_node_that_starts_keeps_the_stored_config_unless_it_has_its_own_and_spares_the_live_ones() {
    on_both_engines(CONFIG, |world| {
        let start = |is_its_own| {
            let config = Config::parse("[queues.other]", "new.toml").unwrap();
            world
                .write(move |tx, _| configs::on_start(tx, &config, is_its_own))
                .map(|book| book.version())
        };
        world.join("spare", "ana").unwrap();
        renew(&world, "live");
        assert_eq!(start(false).unwrap(), 1);
        assert!(refusal(start(true)).ends_with("drain it first"));
        world.pass("5s");
        assert_eq!([false, true].map(|is_its_own| start(is_its_own).unwrap()), [1, 2]);
    });
}

#[test]
fn each_different_config_is_a_version_and_none_may_strand_a_ticket() {
    on_both_engines(CONFIG, |world| {
        let replace = |text: &str| {
            let config = Config::parse(text, "new.toml").unwrap();
            world
                .write(move |tx, old| configs::replace(tx, old, &config))
                .map(|book| book.version())
        };
        world.join("spare", "ana").unwrap();
        assert_eq!(replace(CONFIG).unwrap(), 1);
        assert!(refusal(replace("[queues.duel]")).contains("`spare`, where 1 tickets wait"));
        assert_eq!(replace("[queues.spare]").unwrap(), 2);
        assert_eq!(world.read(|db| configs::get(db, 1)).unwrap().source, CONFIG);
    });
}
