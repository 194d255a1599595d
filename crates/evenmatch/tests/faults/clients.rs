//! The clients: backends that queue, cancel, answer and report, and readers of the event stream.

use std::io::{BufRead, BufReader};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::json;

use crate::Rng;
use crate::run_state::{Connection, Phase, RunState};
use evenmatch_testkit::history::{Answer, Call, Event, Filter, LAST_MARK, Reading, Request};

/// All backends draw on the same few players, so that they race for them.
const PLAYERS: usize = 200;
const OPEN_TICKETS: usize = 10;
const PAUSE: Duration = Duration::from_millis(8);
/// What has not come after this long is taken never to come.
pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(90);

/// The queues that a ticket may name, and the size of its party.
const TICKETS: [(&[&str], usize); 6] = [
    (&["duel"], 1),
    (&["checked"], 1),
    (&["doubles"], 1),
    (&["doubles"], 2),
    (&["duel", "checked"], 1),
    (&["doubles", "checked", "duel"], 1),
];

pub(crate) fn player(number: usize) -> String {
    format!("p{number}")
}

pub(crate) struct Backend<'a> {
    pub(crate) calls: Vec<Call>,
    pub(crate) connection: Connection<'a>,
    state: &'a RunState,
    number: u64,
    rng: Rng,
}

impl<'a> Backend<'a> {
    pub(crate) fn new(state: &'a RunState, number: u64, mut rng: Rng) -> Self {
        Self { calls: Vec::new(), connection: state.connection(&mut rng), state, number, rng }
    }

    /// Keeps some tickets going until the calm, and then sees them to their ends.
    pub(crate) fn play(mut self) -> Vec<Call> {
        let (mut open, mut last_faulty) = (Vec::new(), Instant::now());
        loop {
            if self.state.phase() == Phase::Faulty {
                last_faulty = Instant::now();
                if open.len() < OPEN_TICKETS {
                    open.extend(self.queue_somebody());
                }
            } else if open.is_empty() || self.should_give_up(last_faulty) {
                return self.calls;
            }
            if !open.is_empty() {
                let ticket: String = open.remove(0);
                open.extend(self.advance(&ticket).then_some(ticket));
            }
            if self.rng.random_bool(0.05) {
                self.connection.next_node();
            }
            sleep(PAUSE);
        }
    }

    /// Queues two players in the probe queue, and waits for their match. Gives when it came.
    pub(crate) fn probe(&mut self) -> Instant {
        let start = Instant::now();
        let tickets = ["a", "b"].map(|side| {
            let id = format!("probe-{}{side}", self.calls.len());
            self.send_until_answered(Request::Queue {
                ticket: id.clone(),
                queues: vec!["probe"],
                players: vec![id.clone()],
            });
            id
        });
        let look = Request::Look { ticket: tickets[0].clone() };
        while self.send_until_answered(look.clone()).answer.r#match.is_none() {
            assert!(start.elapsed() < LONGEST_WAIT, "the probe queue makes no matches");
            sleep(Duration::from_millis(50));
        }
        let matched_at = Instant::now();
        self.advance(&tickets[0]);
        matched_at
    }

    /// Causes an event that every reader is sent.
    pub(crate) fn leave_last_mark(&mut self) {
        let (ticket, players) = (LAST_MARK.to_owned(), vec![player(0)]);
        // The player may have a cooldown to sit out.
        let queue = Request::Queue { ticket: ticket.clone(), queues: vec!["probe"], players };
        let start = Instant::now();
        while !self.send_until_answered(queue.clone()).is_acknowledged()
            && !self.should_give_up(start)
        {
            sleep(Duration::from_millis(100));
        }
        self.send_until_answered(Request::Cancel { ticket });
    }

    fn queue_somebody(&mut self) -> Option<String> {
        let (queues, size) = *TICKETS.choose(&mut self.rng)?;
        let first = self.rng.random_range(0..PLAYERS);
        let players = (first..first + size).map(|number| player(number % PLAYERS)).collect();
        let ticket = format!("t{}-{}", self.number, self.calls.len());
        let call = self.send_until_answered(Request::Queue {
            ticket: ticket.clone(),
            queues: queues.into(),
            players,
        });
        (!call.is_refused()).then_some(ticket)
    }

    /// Takes a ticket one step on. False once it is over.
    fn advance(&mut self, ticket: &str) -> bool {
        let Answer { status, r#match, .. } =
            self.send_until_answered(Request::Look { ticket: ticket.into() }).answer;
        let is_calm = self.state.phase() != Phase::Faulty;
        let Some(seated) = r#match else {
            if status == "waiting" && (is_calm || self.rng.random_bool(0.25)) {
                // Often just as a matcher takes it.
                self.send_until_answered(Request::Cancel { ticket: ticket.into() });
            }
            return status == "waiting";
        };
        let own = seated.seats().filter(|seat| seat.ticket.as_deref() == Some(ticket));
        let (id, players) = (seated.id.clone(), own.map(|seat| seat.id.clone()).collect());
        let request = match (status.as_str(), self.rng.random_range(0..20)) {
            ("matched", _) => {
                // Every ticket's backend reports, so results come twice, and at times disagree.
                let ranks = if self.rng.random_bool(0.8) { [1, 2] } else { [2, 1] };
                self.send_until_answered(Request::Report { id, ranks });
                return false;
            }
            (_, 0) => Request::Cancel { ticket: ticket.into() },
            (_, 1) => Request::Decline { id, players },
            _ => Request::Accept { id, players },
        };
        self.send_until_answered(request);
        true
    }

    /// Sends a request, to one node after another, until one says yes or no.
    fn send_until_answered(&mut self, request: Request) -> Call {
        let start = Instant::now();
        loop {
            let call = self.attempt(request.clone());
            self.calls.push(call.clone());
            if !call.is_in_doubt() || self.should_give_up(start) {
                return call;
            }
            self.connection.next_node();
            sleep(PAUSE * 5);
        }
    }

    fn attempt(&self, request: Request) -> Call {
        let (method, path, body) = to_http(&request);
        let response =
            self.connection.send((method, &path), &[("content-type", "application/json")], &body);
        let whole = response.and_then(|response| Some((response.status(), response.text().ok()?)));
        let answer = match &whole {
            Some((status, text)) if status.is_success() => serde_json::from_str(text).expect(text),
            _ => Answer::default(),
        };
        Call { request, status: whole.map(|(status, _)| status.as_u16()), answer }
    }

    fn should_give_up(&self, since: Instant) -> bool {
        self.state.phase() == Phase::Abandoned || since.elapsed() > LONGEST_WAIT
    }
}

/// A request's method, path and body.
fn to_http(request: &Request) -> (&'static str, String, String) {
    let (path, body) = match request {
        Request::Look { ticket } => return ("GET", format!("/v1/tickets/{ticket}"), String::new()),
        Request::Cancel { ticket } => {
            return ("DELETE", format!("/v1/tickets/{ticket}"), String::new());
        }
        Request::Queue { ticket, queues, players } => {
            let players: Vec<_> = players.iter().map(|id| json!({"id": id})).collect();
            ("/v1/tickets".into(), json!({"id": ticket, "queues": queues, "players": players}))
        }
        Request::Accept { id, players } => {
            (format!("/v1/matches/{id}/accept"), json!({"players": players}))
        }
        Request::Decline { id, players } => {
            (format!("/v1/matches/{id}/decline"), json!({"players": players}))
        }
        Request::Report { id, ranks } => {
            (format!("/v1/matches/{id}/result"), json!({"ranks": ranks}))
        }
    };
    ("POST", path, body.to_string())
}

/// Follows the stream to the last mark. It is cut off often, and resumes on another node as a
/// browser would: with the last id of a block that it got whole.
pub(crate) fn read(state: &RunState, filter: Filter, mut rng: Rng) -> Reading {
    let path = match &filter {
        Filter::All => "/v1/events".into(),
        Filter::Player(id) => format!("/v1/events?player={id}&types=ticket.*,match.*"),
    };
    let mut reading = Reading { filter, events: Vec::new(), connections: 0 };
    let (mut connection, mut last_id, mut over_at) =
        (state.connection(&mut rng), "0".to_owned(), None);
    while state.phase() != Phase::Abandoned {
        if state.phase() == Phase::Over
            && over_at.get_or_insert_with(Instant::now).elapsed() > LONGEST_WAIT
        {
            break;
        }
        connection.next_node();
        sleep(Duration::from_millis(rng.random_range(10..200)));
        let headers = [("accept", "text/event-stream"), ("last-event-id", last_id.as_str())];
        let stream =
            connection.send(("GET", &path), &headers, "").filter(|stream| stream.status() == 200);
        let Some(stream) = stream else { continue };
        reading.connections += 1;
        for (id, event) in blocks(BufReader::new(stream)) {
            last_id = id.unwrap_or(last_id);
            reading.events.extend(event);
            if reading.events.last().is_some_and(Event::is_last_mark) {
                return reading;
            }
        }
    }
    reading
}

/// The id and the data of each whole block of server-sent events.
fn blocks(stream: impl BufRead) -> impl Iterator<Item = (Option<String>, Option<Event>)> {
    let mut lines = stream.lines().map_while(Result::ok);
    std::iter::from_fn(move || {
        let (mut id, mut data) = (None, None);
        loop {
            let line = lines.next()?;
            match line.split_once(": ") {
                Some(("id", text)) => id = Some(text.to_owned()),
                Some(("data", text)) => data = Some(text.to_owned()),
                None => {
                    return Some((id, data.map(|data| serde_json::from_str(&data).expect(&data))));
                }
                _ => {}
            }
        }
    })
}
