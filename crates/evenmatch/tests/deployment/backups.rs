use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use evenmatch_testkit::{Client, Node, Run, eventually, postgres_url};
use serde_json::{Value, json};

use crate::endpoint::{Answer, Endpoint};
use crate::service::{duel, join, match_of, run, start};

/// Gives the rows of each table that a command copied.
fn copy(node: &Node, arguments: &str) -> Value {
    run(node, &format!("{arguments} --json")).done().json()["tables"].take()
}

/// A SQLite file beside the node, and an empty PostgreSQL database.
fn new_stores(node: &Node) -> impl Iterator<Item = String> {
    [node.folder().join("new.db").display().to_string()].into_iter().chain(postgres_url())
}

/// Leaves something of every kind in the store, and gives the routes that show it.
fn fill_the_store(client: &Client) -> Vec<String> {
    let path = |game: Value| format!("/v1/matches/{}", game["id"].as_str().unwrap());
    let (played, running) = (path(duel(client, ["ana", "bo"])), path(duel(client, ["cy", "di"])));
    client.post(&format!("{played}/result"), json!({"ranks": [1, 2]})).expect(200);
    client.put("/v1/queues/duel/state", json!({"state": "paused"})).expect(200);
    let backfill = format!("{running}/backfill");
    client
        .put(
            &backfill,
            json!({"left": ["cy"], "wanted": [{"team": team_of(client, &running, "cy")}]}),
        )
        .expect(200);
    join(client, "waiting");
    let teams = json!([{"rank": 1, "players": [{"id": "ana", "role": "mid"}]}, {"rank": 2, "players": [{"id": "bo"}]}]);
    client.post("/v1/ladders/duel/results", json!({"teams": teams})).expect(200);
    client.post("/v1/ladders/duel/players/bo/suspend", json!({"reason": "감자"})).expect(200);
    client.put("/v1/regions/seoul", json!({"cost": 0.1})).expect(200);
    client
        .post(
            "/v1/groups",
            json!({"id": "g", "activity": "raid", "size": 2, "leader": {"id": "ed"}}),
        )
        .expect(201);
    let failures = "/v1/webhooks/gone/failures";
    eventually("a failure", || client.get(failures).json()["failures"].get(0).cloned());

    let ladder = ["leaderboard", "players/ana/history", "acts", "seasons"]
        .map(|part| format!("/v1/ladders/duel/{part}"));
    let others = ["/v1/matches", "/v1/regions", "/v1/groups", "/v1/keys", "/v1/configs", failures];
    others.map(String::from).into_iter().chain(ladder).chain([backfill]).collect()
}

fn team_of(client: &Client, path: &str, player: &str) -> usize {
    usize::from(client.get(path).expect(200)["teams"][0]["players"][0]["id"] != player)
}

#[test]
fn a_copied_store_shows_the_same_and_carries_on() {
    let receiver = Endpoint::start(|_| Answer::Status(410));
    let tables = format!("[webhooks.gone]\nurl = '{}'\nevents = ['group.posted']", receiver.url);
    let mut old = start(&tables, &[]);
    let secrets = [
        old.post("/v1/keys", json!({"name": "backend", "scope": "backend"})).expect(201)["secret"]
            .take(),
        old.post("/v1/tokens", json!({"player": "waiting"})).expect(201)["token"].take(),
    ];
    let routes = fill_the_store(&old);
    let look = |client: &Client| {
        routes.iter().map(|route| client.get(route).expect(200)).collect::<Vec<_>>()
    };
    let (shown, since) = (look(&old), old.get("/v1/tickets/waiting").expect(200)["since"].take());
    run(&old, "copy evenmatch.db new.db").fails(1, "stop it first");
    old.stop();

    for store in new_stores(&old) {
        copy(&old, &format!("copy evenmatch.db {store}"));
        let new = start(&tables, &[("EVENMATCH_DATABASE", &store)]);
        for ((route, before), after) in routes.iter().zip(&shown).zip(look(&new)) {
            assert_eq!(*before, after, "{route}");
        }
        let [with_key, with_token] = secrets
            .each_ref()
            .map(|secret| new.with_key(secret.as_str().unwrap()).get("/v1/tickets/waiting"));
        assert_eq!(with_key.expect(200)["since"], since);
        with_token.expect(401);
        new.put("/v1/queues/duel/state", json!({"state": "open"})).expect(200);
        assert_eq!(match_of(&new, "waiting")["id"], match_of(&new, "di")["id"]);
        assert_eq!(duel(&new, ["flo", "gus"])["id"], "em-3");
    }
}

/// How many `ticket.queued` events there are. With their matches', they may fill several pages.
fn count_queued(client: &Client) -> usize {
    let (mut count, mut after) = (0, 0);
    loop {
        let page = client.get(&format!("/v1/events?types=ticket.queued&after={after}")).expect(200);
        count += page["events"].as_array().unwrap().len();
        after = page["next"].as_u64().unwrap();
        if after >= page["head"].as_u64().unwrap() {
            return count;
        }
    }
}

#[test]
fn a_backup_of_a_busy_service_holds_all_that_was_acknowledged_before_it() {
    for database in ["evenmatch.db".to_owned()].into_iter().chain(postgres_url()) {
        let node = start("", &[("EVENMATCH_DATABASE", &database)]);
        let (acknowledged, is_done) = (AtomicUsize::new(0), AtomicBool::new(false));
        let (before, backup) = thread::scope(|scope| {
            scope.spawn(|| {
                for number in (0..400).take_while(|_| !is_done.load(Ordering::SeqCst)) {
                    join(&node, &format!("p{number}"));
                    acknowledged.store(number + 1, Ordering::SeqCst);
                }
            });
            let before = eventually("some tickets", || {
                Some(acknowledged.load(Ordering::SeqCst)).filter(|count| *count > 20)
            });
            let backup = copy(&node, "backup backup.db");
            is_done.store(true, Ordering::SeqCst);
            (before, backup)
        });
        let mode = fs::metadata(node.folder().join("backup.db")).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);

        for store in new_stores(&node) {
            assert_eq!(copy(&node, &format!("restore backup.db --database {store}")), backup);
            let restored = start("", &[("EVENMATCH_DATABASE", &store)]);
            (0..before).for_each(|number| {
                drop(restored.get(&format!("/v1/tickets/p{number}")).expect(200))
            });
            assert_eq!(count_queued(&restored), backup["tickets"]);
            match_of(&restored, "p0");
        }
    }
}

#[test]
fn a_copy_calls_the_originals_game_servers_only_once_a_config_file_says_so() {
    let fleet = Endpoint::start(|_| Answer::Status(500));
    let node = start(&format!("[allocator]\nkind = 'webhook'\nurl = '{}'", fleet.url), &[]);
    copy(&node, "backup staging.db");
    for _ in 0..2 {
        let mut serve = node.command();
        Run::of(serve.env_remove("EVENMATCH_CONFIG"), "serve --database staging.db")
            .fails(1, "start it with --config");
    }
    let staging = node.folder().join("staging.db");
    duel(&start("", &[("EVENMATCH_DATABASE", staging.to_str().unwrap())]), ["ana", "bo"]);
    assert!(fleet.requests().is_empty());
}

#[test]
fn a_postgresql_store_is_not_moved_while_it_is_served() {
    let Some(database) = postgres_url() else { return };
    let mut node = start("", &[("EVENMATCH_DATABASE", &database)]);
    duel(&node, ["ana", "bo"]);
    let arguments = format!("copy {database} moved.db");
    run(&node, &arguments).fails(1, "stop it first");
    assert!(node.stop().success());
    assert_eq!(copy(&node, &arguments)["matches"], 1);
}

#[test]
fn every_table_of_the_schema_is_copied_but_the_leases_and_the_signing_secret() {
    let schema = concat!(env!("CARGO_MANIFEST_DIR"), "/../store/src/schema");
    let (mut defined, mut dropped) = (BTreeSet::new(), BTreeSet::new());
    for file in fs::read_dir(schema).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let tables = |verb: &'static str| {
            let name = move |line: &str| {
                Some(line.strip_prefix(verb)?.split([' ', ';']).next()?.to_owned())
            };
            text.lines().filter_map(name)
        };
        defined.extend(tables("CREATE TABLE "));
        dropped.extend(tables("DROP TABLE "));
    }
    defined.retain(|table| !dropped.contains(table));
    assert!(defined.remove("leases") && defined.remove("token_secret"));
    let copied = copy(&start("", &[]), "backup backup.db");
    assert_eq!(copied.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>(), defined);
}

#[test]
fn a_wrong_call_names_the_file_and_changes_nothing() {
    let node = start("", &[]);
    join(&node, "ana");
    copy(&node, "backup backup.db");
    for (arguments, cause) in [
        ("backup backup.db", "backup.db: it exists"),
        ("restore backup.db", "evenmatch.db: it exists"),
        ("backup new.db --database typo.db", "typo.db: there is no such file"),
        ("restore evenmatch.toml --database new.db", "evenmatch.toml: "),
        ("backup no/folder.db", "no/folder.db: there is no such folder"),
    ] {
        run(&node, arguments).fails(1, cause);
    }
    assert!(["new.db", "typo.db"].iter().all(|name| !node.folder().join(name).exists()));
    node.get("/v1/tickets/ana").expect(200);
}
