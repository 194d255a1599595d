//! PostgreSQL as people run it: behind a pooler, a slow network, a password and a failover.

use std::fs;
use std::path::Path;
use std::time::Duration;

use evenmatch_testkit::{
    Folder, Node, PgBouncer, Postgres, Relay, Run, eventually, postgres_url, psql,
};
use serde_json::json;

use crate::service::{BINARY, duel, start};

fn serve(url: &str) -> Node {
    start("", &[("EVENMATCH_DATABASE", url)])
}

fn play(node: &Node, players: [&str; 2]) {
    let id = duel(node, players)["id"].as_str().unwrap().to_owned();
    node.post(&format!("/v1/matches/{id}/result"), json!({"ranks": [1, 2]})).expect(200);
    assert_eq!(
        node.get(&format!("/v1/ladders/duel/players/{}", players[0])).expect(200)["games"],
        1
    );
}

fn await_readiness(node: &Node, status: u16) {
    eventually("/readyz to change", || (node.get("/readyz").status == status).then_some(()));
}

/// Every one of the node's connections may have to find out for itself.
fn await_recovery(node: &Node) {
    eventually("reads and writes to work", || {
        let wrote = node.put("/v1/regions/seoul", json!({"cost": 1})).status == 200;
        (wrote && (0..20).all(|_| node.get("/readyz").status == 200)).then_some(())
    });
}

#[test]
fn a_node_that_lands_on_a_standby_is_not_ready_and_finds_the_primary_again() {
    let Some(primary) = Postgres::start() else { return };
    let relay = Relay::start(&primary.new_database(), Duration::ZERO);
    let node = serve(relay.url());
    let standby = primary.start_standby();

    relay.redirect(&standby.url());
    relay.cut();
    eventually("the node to reach the standby", || node.log().contains("read-only").then_some(()));
    node.get("/readyz").expect(503);
    node.post("/v1/tickets", json!({"queue": "duel", "players": [{"id": "ana"}]})).expect(503);

    // The standby stays up, so only the node can end its connections to it.
    relay.redirect(&primary.url());
    await_recovery(&node);
    play(&node, ["ana", "bo"]);
}

#[test]
fn a_database_that_turns_read_only_under_open_connections_fails_the_probe() {
    let Some(server) = Postgres::start() else { return };
    let node = serve(&server.new_database());
    let set_read_only = |value| {
        let setting = format!("ALTER SYSTEM SET default_transaction_read_only = {value}");
        psql(&server.url(), &format!("{setting}; SELECT pg_reload_conf()"));
    };
    set_read_only("on");
    await_readiness(&node, 503);
    set_read_only("off");
    await_recovery(&node);
}

#[test]
fn of_several_hosts_the_primary_is_served_and_a_standby_can_be_backed_up() {
    let Some(primary) = Postgres::start() else { return };
    let url = primary.new_database();
    drop(serve(&url));
    let standby = primary.start_standby();
    let (name, standby_url) = (url.rsplit('/').next().unwrap(), standby.url());
    let server = standby_url.strip_suffix("/postgres").unwrap();
    play(&serve(&url.replace("postgres://test@", &format!("{server},"))), ["ana", "bo"]);
    Folder::new(BINARY, &[]).run(&format!("backup out.db --database {server}/{name}")).done();
}

#[test]
fn two_nodes_share_one_pooled_connection_and_leave_nothing_on_it() {
    let Some(url) = postgres_url() else { return };
    let Some(pooler) = PgBouncer::start(&url, 1) else { return };
    let session = || {
        let script = "SELECT name, setting FROM pg_settings ORDER BY name;
            SELECT name FROM pg_prepared_statements;
            SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()";
        psql(pooler.url(), script)
    };
    let before = session();
    let nodes = [serve(pooler.url()), serve(pooler.url())];
    play(&nodes[0], ["ana", "bo"]);
    play(&nodes[1], ["cy", "di"]);
    assert_eq!(session(), before);
}

#[test]
fn replies_that_come_a_few_bytes_at_a_time_stall_nothing() {
    let Some(url) = postgres_url() else { return };
    let relay = Relay::start(&url, Duration::ZERO);
    relay.split_replies();
    let node = serve(relay.url());
    play(&node, ["ana", "bo"]);
    assert!(!node.log().contains("did not answer in time"), "{}", node.log());
}

#[test]
fn a_password_and_the_rest_may_come_from_the_environment_as_for_psql() {
    let asks_for_passwords = |data: &Path| {
        let rules = "host all test 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n";
        fs::write(data.join("pg_hba.conf"), rules).unwrap();
        String::new()
    };
    let Some(server) = Postgres::start_with(asks_for_passwords) else { return };
    psql(&server.url(), "CREATE USER ana PASSWORD 'p@ss/word'; CREATE DATABASE game OWNER ana");
    let url =
        server.url().replace("test@", "").replace("1:", "1/game?port=").replace("/postgres", "")
            + "&connect_timeout=10&keepalives_count=3&gssencmode=disable&client_encoding=UTF8";
    let variables = [("EVENMATCH_DATABASE", &*url), ("PGUSER", "ana"), ("PGPASSWORD", "p@ss/word")];
    play(&start("", &variables), ["ana", "bo"]);

    let folder = Folder::new(BINARY, &[]);
    let backup = |password, more: &str| {
        let arguments = format!("backup out.db --database {url}{more}");
        Run::of(folder.command().env("PGUSER", "ana").env("PGPASSWORD", password), &arguments)
    };
    backup("wrong", "").fails(1, "password authentication failed");
    backup("p@ss/word", "&sslcrl=revoked.pem").fails(1, "`sslcrl` is not supported");
    backup("wrong", "&password=p%40ss%2Fword").done();
}

#[test]
fn a_database_that_is_not_utf8_is_refused_before_anything_is_written() {
    let Some(url) = postgres_url() else { return };
    for encoding in ["latin1", "sql_ascii"] {
        psql(&url, &format!("CREATE DATABASE {encoding} ENCODING {encoding} TEMPLATE template0"));
        let url = format!("{}/{encoding}", url.rsplit_once('/').unwrap().0);
        let run =
            Folder::new(BINARY, &[]).run(&format!("serve --listen 127.0.0.1:0 --database {url}"));
        run.fails(1, &format!("encoding is {}, not UTF-8", encoding.to_uppercase()));
        assert_eq!(psql(&url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"), "");
    }
}
