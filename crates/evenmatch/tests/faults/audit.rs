//! Reads back all that the store holds, once the run is over.

use std::collections::BTreeSet;
use std::thread::sleep;
use std::time::{Duration, Instant};

use evenmatch_testkit::Client;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::clients::LONGEST_WAIT;
use crate::run_state::RunState;
use evenmatch_testkit::history::{Event, History, Match, Request};

/// Waits for the tickets and matches that no client is following to run out. The checker names any
/// that do not.
pub(crate) fn await_rest(state: &RunState) {
    let (client, start) = (client(state), Instant::now());
    let is_at_rest = || {
        let has_none = |status| {
            list::<Value>(&client, &format!("/v1/matches?status={status}"), "matches").is_empty()
        };
        let queues: Vec<Value> = list(&client, "/v1/queues", "queues");
        queues.iter().all(|queue| queue["waiting"] == 0)
            && has_none("proposed")
            && has_none("ready")
    };
    // Twice, since a ticket can pass from a match back to its queue between two looks.
    while !(is_at_rest() && is_at_rest()) && start.elapsed() < LONGEST_WAIT {
        sleep(Duration::from_millis(100));
    }
}

pub(crate) fn read_store(state: &RunState, history: &mut History) {
    let client = client(state);
    history.events =
        pages(&client, "/v1/events?", "events", |last: &Event| format!("after={}", last.position));
    let matches =
        pages(&client, "/v1/matches?", "matches", |last: &Match| format!("before={}", last.id));
    history.matches = matches.into_iter().map(|found| (found.id.clone(), found)).collect();

    let asked_for = history.calls.iter().filter_map(|call| match &call.request {
        Request::Queue { ticket, .. } => Some(ticket),
        _ => None,
    });
    for id in asked_for.collect::<BTreeSet<_>>() {
        let reply = client.get(&format!("/v1/tickets/{id}"));
        if reply.status != 404 {
            history.tickets.insert(id.clone(), serde_json::from_value(reply.expect(200)).unwrap());
        }
    }
    for queue in list::<Value>(&client, "/v1/queues", "queues") {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let ladder = text(&queue["ladder"]);
        history.waiting.insert(text(&queue["name"]), queue["waiting"].as_u64().unwrap());
        let mut next = Some(String::new());
        while let Some(after) = next {
            let page = client.get(&format!("/v1/ladders/{ladder}/leaderboard?{after}")).expect(200);
            for player in page["players"].as_array().unwrap() {
                let games = player["games"].as_u64().unwrap() as usize;
                history.games.insert((ladder.clone(), text(&player["id"])), games);
            }
            next = page["next"].as_str().map(|next| format!("after={next}"));
        }
    }
}

fn client(state: &RunState) -> Client {
    Client::new(&state.url(0).unwrap(), Some(&state.key))
}

fn list<T: DeserializeOwned>(client: &Client, path: &str, key: &str) -> Vec<T> {
    serde_json::from_value(client.get(path).expect(200)[key].take()).unwrap()
}

fn pages<T: DeserializeOwned>(
    client: &Client,
    path: &str,
    key: &str,
    next: impl Fn(&T) -> String,
) -> Vec<T> {
    let mut all = Vec::new();
    loop {
        let page =
            list(client, &(path.to_owned() + &all.last().map(&next).unwrap_or_default()), key);
        if page.is_empty() {
            return all;
        }
        all.extend(page);
    }
}
