//! What PostgreSQL can take with no service in the way: one connection that writes a player, a
//! ticket and an event for 200 tickets in each transaction, with one statement for each table.

use std::time::{Duration, Instant};

use tokio_postgres::NoTls;

const BATCH: i64 = 200;

const TABLES: &str = r#"
    CREATE TABLE players (id TEXT COLLATE "C" PRIMARY KEY, key BIGINT NOT NULL UNIQUE, ticket BIGINT);
    CREATE TABLE tickets (
        number BIGINT PRIMARY KEY, id TEXT COLLATE "C" NOT NULL UNIQUE, due BIGINT, body TEXT NOT NULL
    );
    CREATE INDEX ON tickets (due) WHERE due IS NOT NULL;
    CREATE TABLE events (position BIGINT PRIMARY KEY, at BIGINT NOT NULL, body TEXT NOT NULL)"#;

const INSERTS: [&str; 3] = [
    "INSERT INTO players SELECT text, n, n FROM unnest($1::BIGINT[], $2::TEXT[]) AS batch(n, text)",
    "INSERT INTO tickets SELECT n, 't' || n, n, text FROM unnest($1::BIGINT[], $2::TEXT[]) AS batch(n, text)",
    "INSERT INTO events SELECT n, n, text FROM unnest($1::BIGINT[], $2::TEXT[]) AS batch(n, text)",
];

/// Gives the tickets written in a second.
pub(crate) async fn rate(url: &str, period: Duration) -> f64 {
    let (mut client, connection) = tokio_postgres::connect(url, NoTls).await.unwrap();
    tokio::spawn(connection);
    client.batch_execute(TABLES).await.unwrap();
    let mut inserts = Vec::new();
    for insert in INSERTS {
        inserts.push(client.prepare(insert).await.unwrap());
    }
    let (started, mut written) = (Instant::now(), 0);
    while started.elapsed() < period {
        let numbers: Vec<i64> = (written..written + BATCH).collect();
        let transaction = client.transaction().await.unwrap();
        for (insert, text) in inserts.iter().zip([player, ticket, event]) {
            let texts: Vec<String> = numbers.iter().copied().map(text).collect();
            transaction.execute(insert, &[&numbers, &texts]).await.unwrap();
        }
        transaction.commit().await.unwrap();
        written += BATCH;
    }
    written as f64 / started.elapsed().as_secs_f64()
}

fn player(number: i64) -> String {
    format!("p{number}")
}

fn ticket(number: i64) -> String {
    format!(
        r#"{{"id":"t{number}","status":"waiting","queues":["squads"],"players":[{{"id":"p{number}","rating":1550.0173928762222,"deviation":130.93245243317355,"games":17}}],"since":"2026-01-01T20:09:43.114Z"}}"#
    )
}

fn event(number: i64) -> String {
    format!(r#"{{"type":"ticket.queued","ticket":{}}}"#, ticket(number))
}
