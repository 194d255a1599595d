//! The batch statements mean the same on both engines.

#![allow(clippy::unwrap_used)]

use super::{Db, Lock, Mode, Value, params};
use crate::{Error, Location};

pub(crate) fn on_both_engines(test: impl Fn(&mut Db)) {
    let folder = tempfile::tempdir().unwrap();
    let sqlite = Location::Sqlite(folder.path().join("test.db"));
    for location in std::iter::once(sqlite).chain(postgres()) {
        let mut db = Db::connect(&location, Mode::Write).unwrap();
        db.begin(Mode::Write).unwrap();
        db.define(
            "CREATE TABLE t (id BIGINT PRIMARY KEY, name TEXT, cost DOUBLE PRECISION, raw BYTEA)",
        )
        .unwrap();
        db.commit().unwrap();
        db.begin(Mode::Write).unwrap();
        test(&mut db);
    }
}

fn postgres() -> Option<Location> {
    evenmatch_testkit::postgres_url().map(Location::Postgres)
}

fn names(db: &mut Db) -> Vec<(i64, Option<String>)> {
    db.all("SELECT id, name FROM t ORDER BY id", &[], |row| Ok((row.get(0)?, row.get(1)?))).unwrap()
}

#[test]
fn a_statement_for_one_row_runs_on_many() {
    on_both_engines(|db| {
        let upsert = "INSERT INTO t (id, name, cost, raw) VALUES ($1 + (SELECT 10), $2, $3, $4)
                      ON CONFLICT (id) DO UPDATE SET name = excluded.name";
        let row = |id, name| [Value::Int(id), name, Value::Null, Value::Bytes(b"\0")];
        let rows = [row(1, Value::Text("a")), row(2, Value::Null), row(3, Value::Text("{\"c\"}"))];
        db.execute_rows(upsert, rows).unwrap();
        db.execute_rows(upsert, [row(1, Value::Null), row(4, Value::Null)]).unwrap();
        let quoted = Some("{\"c\"}".into());
        assert_eq!(names(db), [(11, None), (12, None), (13, quoted), (14, None)]);

        let update = "UPDATE t SET name = $2, cost = $3, raw = $4 WHERE id = $1";
        let rows = [*params![11, "x", 0.5, None::<i64>], *params![12, "y", 1.5, None::<i64>]];
        db.execute_rows(update, rows).unwrap();
        let pairs = [*params![11, "x"], *params![12, "x"]];
        let found = db.ask_rows("SELECT cost FROM t WHERE id = $1 AND name = $2", pairs).unwrap();
        db.execute_rows("DELETE FROM t WHERE id = $1 AND name = $2", pairs).unwrap();
        db.execute_keys("DELETE FROM t WHERE id = ANY($1)", &[], *params![13, 14, 15]).unwrap();
        assert_eq!(db.collect(found, |row| row.get::<f64>(0)).unwrap(), [0.5]);
        assert_eq!(names(db), [(12, Some("y".into()))]);
    });
}

#[test]
fn queries_see_the_writes_before_them_and_can_be_read_after_the_commit() {
    on_both_engines(|db| {
        let insert = "INSERT INTO t (id, name) VALUES ($1, $2)";
        db.lock("t", Lock::Shared).unwrap();
        db.execute_rows(insert, (1..=3).map(|id| [Value::Int(id), Value::Text("old")])).unwrap();
        let select = "SELECT id FROM t WHERE name = $1 AND id = ANY($2) ORDER BY id FOR UPDATE";
        let before = db.ask_keys(select, params!["old"], *params![3, 1, 3, 9]).unwrap();
        let changed = db.ask("UPDATE t SET name = 'new' WHERE id = $1 RETURNING id", params![1]);
        let after = db.ask_keys(select, params!["old"], *params![3, 1]).unwrap();
        db.commit().unwrap();
        let ids = [after, changed.unwrap(), before]
            .map(|query| db.collect(query, |row| row.get::<i64>(0)).unwrap());
        assert_eq!(ids, [vec![3], vec![1], vec![1, 3]]);
    });
}

#[test]
fn a_taken_key_is_contention_and_nothing_of_its_transaction_stays() {
    on_both_engines(|db| {
        let outcome = db
            .execute_rows("INSERT INTO t (id) VALUES ($1)", [*params![1], *params![1]])
            .and_then(|()| db.execute("INSERT INTO t (id) VALUES (2)", &[]))
            .and_then(|()| db.commit());
        assert!(matches!(outcome, Err(Error::Contended(_))), "{outcome:?}");
        assert!(db.roll_back());
        db.begin(Mode::Read).unwrap();
        assert_eq!(names(db), []);
    });
}

#[test]
fn of_two_transactions_in_a_deadlock_one_is_told_to_run_again() {
    let Some(location) = postgres() else { return };
    let holders = [("a", "b"), ("b", "a")].map(|(held, wanted)| {
        let mut db = Db::connect(&location, Mode::Write).unwrap();
        db.begin(Mode::Write).unwrap();
        db.lift_time_limits();
        db.lock(held, Lock::Exclusive).and_then(|()| db.script("SELECT 1")).unwrap();
        (db, wanted)
    });
    let threads = holders.map(|(mut db, wanted)| {
        std::thread::spawn(move || db.lock(wanted, Lock::Shared).and_then(|()| db.commit()))
    });
    let outcomes = threads.map(|thread| thread.join().unwrap());
    let contended = || Err::<(), _>(Error::Contended("deadlock detected".into()));
    let expected = if outcomes[0].is_ok() { [Ok(()), contended()] } else { [contended(), Ok(())] };
    assert_eq!(format!("{outcomes:?}"), format!("{expected:?}"));
}

#[test]
fn deleted_text_is_in_none_of_sqlites_files_after_a_scrub() {
    let folder = tempfile::tempdir().unwrap();
    let mut db = Db::connect(&Location::Sqlite(folder.path().join("t.db")), Mode::Write).unwrap();
    db.define("CREATE TABLE t (id TEXT PRIMARY KEY, body TEXT) WITHOUT ROWID").unwrap();
    let name = |number: u64| {
        let fate = if number.is_multiple_of(3) { "gone" } else { "kept" };
        format!("{}{fate}", number.wrapping_mul(0x9E37_79B9_7F4A_7C15))
    };
    // Rows that grow move between pages, and the longest spill onto pages of their own.
    for repeats in [2, 5, 200] {
        db.begin(Mode::Write).unwrap();
        for number in (0..30_000).step_by(repeats / 2) {
            let sql = "INSERT INTO t VALUES ($1, $2) ON CONFLICT DO UPDATE SET body = $2";
            db.execute(sql, params![name(number), name(number).repeat(repeats)]).unwrap();
        }
        db.commit().unwrap();
    }
    db.begin(Mode::Write).unwrap();
    db.execute("DELETE FROM t WHERE id LIKE '%gone'", &[]).unwrap();
    db.scrub_after_commit();
    db.commit().unwrap();
    let files = std::fs::read_dir(folder.path()).unwrap();
    let bytes: Vec<u8> =
        files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    let text = String::from_utf8_lossy(&bytes);
    assert_eq!((text.matches("gone").count(), text.contains("kept")), (0, true));
}
