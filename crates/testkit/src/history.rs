//! All that a run saw. These types read the API's JSON, and share nothing with the product's own.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::Deserialize;

#[derive(Clone, Default)]
pub struct History {
    /// What clients asked during the run, and what they were told.
    pub calls: Vec<Call>,
    /// What each reader of the stream got, over all its connections.
    pub readings: Vec<Reading>,
    pub takeovers: Vec<Takeover>,
    pub faults: usize,
    /// Panics and errors in the nodes' logs.
    pub complaints: Vec<String>,

    // What the store holds once all is at rest.
    pub events: Vec<Event>,
    pub tickets: BTreeMap<String, Ticket>,
    pub matches: BTreeMap<String, Match>,
    /// Games played, by ladder and player.
    pub games: BTreeMap<(String, String), usize>,
    /// The count of waiting tickets, by queue.
    pub waiting: BTreeMap<String, u64>,
}

/// One attempt at one request.
#[derive(Clone, Debug)]
pub struct Call {
    pub request: Request,
    /// `None` if no answer came. Then, as after a 503, it may or may not have happened.
    pub status: Option<u16>,
    pub answer: Answer,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Request {
    Queue { ticket: String, queues: Vec<&'static str>, players: Vec<String> },
    Look { ticket: String },
    Cancel { ticket: String },
    Accept { id: String, players: Vec<String> },
    Decline { id: String, players: Vec<String> },
    Report { id: String, ranks: [u32; 2] },
}

/// The parts of any successful answer that the checker has a use for.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub status: String,
    pub r#match: Option<Match>,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Ticket {
    pub id: String,
    pub status: String,
    pub players: Vec<Seat>,
    pub r#match: Option<Match>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Match {
    pub id: String,
    pub status: String,
    pub ladder: String,
    pub teams: Vec<Team>,
    #[serde(default)]
    pub accepted: Vec<String>,
    pub result: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Outcome {
    pub teams: Vec<Team>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Team {
    pub players: Vec<Seat>,
    pub rank: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Seat {
    pub id: String,
    pub ticket: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Change {
    pub id: String,
    pub rating: Movement,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Movement {
    pub before: f64,
    pub after: f64,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Event {
    pub position: u64,
    pub at: String,
    pub r#type: String,
    pub ticket: Option<Ticket>,
    pub r#match: Option<Match>,
    pub match_id: Option<String>,
    #[serde(default)]
    pub changes: Vec<Change>,
}

#[derive(Clone)]
pub struct Reading {
    pub filter: Filter,
    pub events: Vec<Event>,
    pub connections: usize,
}

#[derive(Clone, Debug)]
pub enum Filter {
    All,
    /// The events of this player's tickets and matches.
    Player(String),
}

/// The time from the loss of a queue's owner to that queue's next match.
#[derive(Clone)]
pub struct Takeover {
    pub owner_was: &'static str,
    pub took: Duration,
}

/// The ticket whose cancelling is the last event that readers wait for.
pub const LAST_MARK: &str = "last";

impl Call {
    pub fn is_acknowledged(&self) -> bool {
        matches!(self.status, Some(200..300))
    }

    pub fn is_refused(&self) -> bool {
        matches!(self.status, Some(400..500))
    }

    pub fn is_in_doubt(&self) -> bool {
        !self.is_acknowledged() && !self.is_refused()
    }
}

impl Match {
    pub fn seats(&self) -> impl Iterator<Item = &Seat> {
        self.teams.iter().flat_map(|team| &team.players)
    }

    pub fn ranks(&self) -> Vec<u32> {
        self.result.iter().flat_map(|result| &result.teams).filter_map(|team| team.rank).collect()
    }
}

impl Event {
    pub fn is_last_mark(&self) -> bool {
        self.r#type == "ticket.cancelled"
            && self.ticket.as_ref().is_some_and(|ticket| ticket.id == LAST_MARK)
    }
}

impl fmt::Display for History {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let writes = self.calls.iter().filter(|call| !matches!(call.request, Request::Look { .. }));
        write!(
            out,
            "{} faults, {} writes acknowledged and {} in doubt, {} matches, {} events, {} resumes",
            self.faults,
            writes.clone().filter(|call| call.is_acknowledged()).count(),
            writes.filter(|call| call.is_in_doubt()).count(),
            self.matches.len(),
            self.events.len(),
            self.readings.iter().map(|reading| reading.connections - 1).sum::<usize>(),
        )?;
        let mut slowest = BTreeMap::new();
        for Takeover { owner_was, took } in &self.takeovers {
            let (count, longest) = slowest.entry(owner_was).or_insert((0, *took));
            (*count, *longest) = (*count + 1, *took.max(longest));
        }
        slowest.iter().try_for_each(|(was, (count, took))| {
            write!(out, "\n  a {was} owner's queue resumed in {took:.1?} (the slowest of {count})")
        })
    }
}
