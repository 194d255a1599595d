//! The stores that a release wrote open with all that they held, and play goes on.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use evenmatch_testkit::{
    Client, Folder, Node, Relay, eventually, gunzip, postgres_url, psql, shared,
};
use serde_json::{Value, json};

use crate::service::{BINARY, duel};

const KEY: &str = "the-admin-key-of-the-migration-tests";
const SIGXFSZ: i32 = 25;

/// What a release stored, and what it answered.
struct Release {
    files: PathBuf,
    config: String,
    record: Value,
    folder: Folder,
}

impl Release {
    fn first() -> Option<Self> {
        let files = shared("releases/023646d")?;
        let config = fs::read_to_string(files.join("evenmatch.toml")).unwrap();
        let record = serde_json::from_slice(&gunzip(&files.join("answers.json.gz"))).unwrap();
        let folder = Folder::new(BINARY, &[("evenmatch.toml", &config)]);
        Some(Self { files, config, record, folder })
    }

    fn sqlite(&self, edit: impl FnOnce(&mut [u8])) -> String {
        let mut store = gunzip(&self.files.join("store.db.gz"));
        edit(&mut store);
        self.folder.write("store.db", store);
        self.folder.path().join("store.db").display().to_string()
    }

    fn postgres(&self) -> Option<String> {
        let url = postgres_url()?;
        let dump = String::from_utf8(gunzip(&self.files.join("store.sql.gz"))).unwrap();
        // Older versions of psql do not know `\restrict`.
        let is_portable =
            |line: &&str| !line.starts_with("\\restrict") && !line.starts_with("\\unrestrict");
        psql(&url, &dump.lines().filter(is_portable).collect::<Vec<_>>().join("\n"));
        Some(url)
    }

    fn serve(&self, database: &str) -> Node {
        let variables = [("EVENMATCH_DATABASE", database), ("EVENMATCH_API_KEY", KEY)];
        Node::start_with(BINARY, &self.config, &variables)
    }

    /// Starts a node that is not expected to get as far as listening.
    fn spawn(&self, mut command: Command, database: &str) -> Child {
        let log = File::create(self.folder.path().join("log")).unwrap();
        command.env_clear().current_dir(self.folder.path()).stdin(Stdio::null()).stderr(log);
        command.args(["serve", "--config", "evenmatch.toml", "--listen", "127.0.0.1:0"]);
        command.args(["--database", database]).spawn().unwrap()
    }

    #[track_caller]
    fn assert_same_answers(&self, node: &Client) {
        let mut differences = Vec::new();
        for (path, old) in self.record["answers"].as_object().unwrap() {
            let (mut path, mut old) = (path.clone(), old.clone());
            // That release ordered leaderboards by rating, and gave each row's number as its position.
            if path.contains("/leaderboard") {
                path += if path.contains('?') { "&order=rating" } else { "?order=rating" };
                for player in old["players"].as_array_mut().unwrap() {
                    player.as_object_mut().unwrap().remove("position");
                }
            }
            compare(&path, &old, &node.get(&path).expect(200), &mut differences);
        }
        let first = &differences[..differences.len().min(30)];
        assert!(first.is_empty(), "{} differences:\n{}", differences.len(), first.join("\n"));
    }

    fn assert_play_goes_on(&self, node: &Client) {
        let text = |name: &str| self.record[name].as_str().unwrap();
        let backend = node.with_key(text("backend_key"));
        let games = |player: &str| {
            backend.get(&format!("/v1/ladders/duel/players/{player}")).expect(200)["games"].as_u64()
        };
        let live = backend.get(text("live_match")).expect(200);
        let players = [0, 1].map(|team| live["teams"][team]["players"][0]["id"].as_str().unwrap());
        let before = games(players[0]).unwrap();
        let result = json!({"ranks": [1, 2]});
        backend.post(&format!("{}/result", text("live_match")), result.clone()).expect(200);
        let next = duel(&backend, players);
        backend
            .post(&format!("/v1/matches/{}/result", next["id"].as_str().unwrap()), result)
            .expect(200);
        assert_eq!(games(players[0]), Some(before + 2));

        let dodger = json!({"queue": "trios", "players": [{"id": text("cooling_down")}]});
        backend.post("/v1/tickets", dodger).expect(429);
        let mut last = 0;
        loop {
            let page = node.get(&format!("/v1/events?after={last}")).expect(200);
            let Some(events) = page["events"].as_array().filter(|all| !all.is_empty()) else {
                break;
            };
            for event in events {
                last += 1;
                assert_eq!(event["position"], last);
            }
        }
    }
}

/// A later release may add fields, but keeps each that there was.
fn compare(place: &str, old: &Value, new: &Value, differences: &mut Vec<String>) {
    match (old, new) {
        (Value::Object(fields), Value::Object(_)) => fields.iter().for_each(|(name, old)| {
            compare(&format!("{place}.{name}"), old, &new[name], differences);
        }),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                compare(&format!("{place}[{index}]"), old, new, differences);
            }
        }
        _ if old == new => {}
        // A standing's deviation is given as of now, and grows while its player is away.
        (Value::Number(_), Value::Number(_))
            if place.ends_with(".deviation")
                && place.starts_with("/v1/ladders/")
                && !place.contains("/history")
                && new.as_f64() > old.as_f64() => {}
        _ => differences.push(format!(
            "{place}: {:.200} became {:.200}",
            old.to_string(),
            new.to_string()
        )),
    }
}

#[test]
fn a_released_sqlite_store_answers_as_it_did_and_play_goes_on() {
    let Some(release) = Release::first() else { return };
    let node = release.serve(&release.sqlite(|_| ()));
    release.assert_same_answers(&node);
    release.assert_play_goes_on(&node);
}

#[test]
fn a_command_that_only_reads_a_released_store_answers_and_leaves_it_as_it_was() {
    let Some(release) = Release::first() else { return };
    let database = release.sqlite(|_| ());
    let before = fs::read(&database).unwrap();
    let board = |database: &str| {
        let command = format!("leaderboard --ladder duel --json --database {database}");
        release.folder.run(&command).json()["players"].clone()
    };
    let listed = board(&database);
    assert!(listed[0]["id"].is_string() && fs::read(&database).unwrap() == before);
    release.postgres().into_iter().for_each(|url| assert_eq!(board(&url), listed));
    let _migrated = release.serve(&database);
    assert_eq!(board(&database)[0]["id"], listed[0]["id"]);
}

#[test]
fn three_nodes_that_start_at_once_migrate_a_released_postgres_store_once() {
    let Some(release) = Release::first() else { return };
    let Some(url) = release.postgres() else { return };
    let nodes = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(|| release.serve(&url))).map(|node| node.join().unwrap())
    });
    release.assert_same_answers(&nodes[0]);
    release.assert_play_goes_on(&nodes[1]);
}

#[test]
fn a_migration_of_postgres_that_is_killed_loses_nothing() {
    let Some(release) = Release::first() else { return };
    let Some(url) = release.postgres() else { return };
    let relay = Relay::start(&url, Duration::ZERO);
    for last_words in ["INSERT INTO format_versions", "COMMIT"] {
        relay.stop_at(last_words);
        let mut node = release.spawn(Command::new(BINARY), relay.url());
        eventually("the migration to get that far", || relay.has_stopped().then_some(()));
        node.kill().and_then(|()| node.wait()).unwrap();
        assert_eq!(psql(&url, "SELECT max(version) FROM format_versions"), "1");
    }
    let node = release.serve(&url);
    release.assert_same_answers(&node);
    release.assert_play_goes_on(&node);
}

/// The system kills the process when it writes past a limit, which grows until the node starts.
#[test]
#[cfg(target_os = "linux")]
fn a_migration_of_sqlite_that_is_killed_loses_nothing() {
    // Compacting comes first and writes most, so one round marks it as done, in `user_version`.
    for user_version in [0, 1] {
        let Some(release) = Release::first() else { return };
        let store = release.sqlite(|file| file[63] = user_version);
        let is_killed = |limit: &u64| {
            let mut limited = Command::new("/usr/bin/prlimit");
            limited.args([&format!("--fsize={limit}"), "--core=0", BINARY]);
            let mut node = release.spawn(limited, &store);
            let signal = eventually("the node to die or listen", || {
                if release.folder.read("log").contains("\"address\"") {
                    node.kill().unwrap();
                }
                let signal = node.try_wait().unwrap()?.signal();
                Some(signal.unwrap_or_else(|| panic!("{}", release.folder.read("log"))))
            });
            signal == SIGXFSZ && !release.folder.read("log").contains("\"address\"")
        };
        let limits = std::iter::successors(Some(40_000), |limit| Some(limit * 3 / 2));
        assert_ne!(limits.take_while(is_killed).count(), 0);
        let node = release.serve(&store);
        release.assert_same_answers(&node);
        release.assert_play_goes_on(&node);
    }
}
