use std::fs;
use std::path::Path;

use evenmatch_engine::commands::{Sender, Submit};
use evenmatch_store::{Location, Store, board, copy, events, queues};
use serde_json::{from_value, json};

use crate::world::{World, on_both_engines};

const CONFIG: &str = "[queues.duel]\nteams = 2\nteam_size = 1\n";

fn submit(world: &World, player: &str) {
    let request =
        from_value(json!({"id": player, "queue": "duel", "players": [{"id": player}]})).unwrap();
    world.run(Submit::new(request, Sender::Backend).unwrap()).unwrap();
}

fn file(folder: &Path, name: &str) -> Location {
    Location::Sqlite(folder.join(name))
}

fn new_stores(folder: &Path) -> impl Iterator<Item = Location> {
    [file(folder, "copy.db")]
        .into_iter()
        .chain(evenmatch_testkit::postgres_url().map(Location::Postgres))
}

fn refusal(from: &Location, to: &Location) -> String {
    copy::snapshot(from, to, &mut || {}).unwrap_err().to_string()
}

/// Every row of every table of a SQLite file.
fn dump(path: &Path) -> Vec<String> {
    let file = rusqlite::Connection::open(path).unwrap();
    let mut tables = file.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").unwrap();
    let mut lines = Vec::new();
    for table in tables.query_map([], |row| row.get::<_, String>(0)).unwrap().flatten() {
        let mut select = file.prepare(&format!("SELECT * FROM {table}")).unwrap();
        let rows = select.query_map([], |row| Ok(format!("{table} {row:?}"))).unwrap();
        lines.extend(rows.map(Result::unwrap));
    }
    lines.sort();
    lines
}

#[test]
fn a_store_comes_back_the_same_from_either_engine() {
    on_both_engines(CONFIG, |world| {
        submit(&world, "감자 \"$1\"");
        let post =
            json!({"leader": {"id": "bo", "stats": {"gear": 0.1}}, "activity": "raid", "size": 2});
        let terms = from_value(json!({"cost": 0.1})).unwrap();
        let filled = world.write(move |tx, book| {
            board::post(tx, book, &from_value(post.clone())?)?;
            queues::set_region(tx, &"seoul".parse().unwrap(), terms)
        });
        filled.unwrap();

        let folder = tempfile::tempdir().unwrap();
        let backup = file(folder.path(), "backup.db");
        copy::snapshot(world.store.location(), &backup, &mut || {}).unwrap();
        for (round, restored) in new_stores(folder.path()).enumerate() {
            copy::snapshot(&backup, &restored, &mut || {}).unwrap();
            let again = folder.path().join(format!("again{round}.db"));
            copy::at_rest(&restored, &Location::Sqlite(again.clone()), &mut || {}).unwrap();
            assert_eq!(dump(&again), dump(&folder.path().join("backup.db")));

            let events =
                Store::open(&restored).unwrap().read(|db| events::after(db, 0, 100)).wait();
            assert!(events.unwrap().into_iter().map(|recorded| recorded.event).eq(world.events()));
        }
    });
}

#[test]
fn a_backup_holds_one_moment_while_writes_go_on() {
    on_both_engines(CONFIG, |world| {
        submit(&world, "ana");
        let (events_before, mut later) = (world.events().len() as u64, 0);
        let folder = tempfile::tempdir().unwrap();
        let copied =
            copy::snapshot(world.store.location(), &file(folder.path(), "backup.db"), &mut || {
                later += 1;
                submit(&world, &format!("late{later}"));
            });
        let tables = copied.unwrap().tables;
        assert_eq!([tables["tickets"], tables["players"], tables["events"]], [1, 1, events_before]);
        assert!(later > 3);
    });
}

#[test]
fn nothing_is_overwritten() {
    on_both_engines(CONFIG, |world| {
        let (folder, from) = (tempfile::tempdir().unwrap(), world.store.location());
        assert!(refusal(from, from).ends_with("nothing is ever overwritten"));
        for (existing, target) in [("notes.txt", "notes.txt"), ("old.db-wal", "old.db")] {
            fs::write(folder.path().join(existing), "mine").unwrap();
            let refusal = refusal(from, &file(folder.path(), target));
            assert!(refusal.contains(&format!("{existing}: it exists")), "{refusal}");
            assert_eq!(fs::read(folder.path().join(existing)).unwrap(), b"mine");
        }
    });
}

#[test]
fn a_damaged_backup_is_named_and_leaves_no_store_behind() {
    on_both_engines(CONFIG, |world| {
        (0..50).for_each(|number| submit(&world, &format!("p{number}")));
        let (backups, targets) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (good, bad) = (file(backups.path(), "good.db"), file(backups.path(), "bad.db"));
        copy::snapshot(world.store.location(), &good, &mut || {}).unwrap();
        let whole = fs::read(backups.path().join("good.db")).unwrap();
        let mut torn = whole.clone();
        torn[whole.len() - 8192..].fill(0xff);

        for target in new_stores(targets.path()) {
            for bytes in [&b""[..], b"not a database", &whole[..whole.len() / 2], &torn] {
                fs::write(backups.path().join("bad.db"), bytes).unwrap();
                let refusal = refusal(&bad, &target);
                assert!(refusal.contains("bad.db: "), "{refusal}");
            }
            copy::snapshot(&good, &target, &mut || {}).unwrap();
        }
        assert_eq!(fs::read_dir(targets.path()).unwrap().count(), 1);
    });
}
