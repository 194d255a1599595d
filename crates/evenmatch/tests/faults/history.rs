//! All that a run saw. These types read the API's JSON, and share nothing with the product's own.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::Deserialize;

#[derive(Clone, Default)]
pub(crate) struct History {
    /// What clients asked during the run, and what they were told.
    pub(crate) calls: Vec<Call>,
    /// What each reader of the stream got, over all its connections.
    pub(crate) readings: Vec<Reading>,
    pub(crate) takeovers: Vec<Takeover>,
    pub(crate) faults: usize,
    /// Panics and errors in the nodes' logs.
    pub(crate) complaints: Vec<String>,

    // What the store holds once all is at rest.
    pub(crate) events: Vec<Event>,
    pub(crate) tickets: BTreeMap<String, Ticket>,
    pub(crate) matches: BTreeMap<String, Match>,
    /// Games played, by ladder and player.
    pub(crate) games: BTreeMap<(String, String), usize>,
    /// The count of waiting tickets, by queue.
    pub(crate) waiting: BTreeMap<String, u64>,
}

/// One attempt at one request.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) request: Request,
    /// `None` if no answer came. Then, as after a 503, it may or may not have happened.
    pub(crate) status: Option<u16>,
    pub(crate) answer: Answer,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Request {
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
pub(crate) struct Answer {
    pub(crate) status: String,
    pub(crate) r#match: Option<Match>,
    pub(crate) changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Ticket {
    pub(crate) id: String,
    pub(crate) status: String,
    pub(crate) players: Vec<Seat>,
    pub(crate) r#match: Option<Match>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Match {
    pub(crate) id: String,
    pub(crate) status: String,
    pub(crate) ladder: String,
    pub(crate) teams: Vec<Team>,
    #[serde(default)]
    pub(crate) accepted: Vec<String>,
    pub(crate) result: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) teams: Vec<Team>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Team {
    pub(crate) players: Vec<Seat>,
    pub(crate) rank: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Seat {
    pub(crate) id: String,
    pub(crate) ticket: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Change {
    pub(crate) id: String,
    pub(crate) rating: Movement,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Movement {
    pub(crate) before: f64,
    pub(crate) after: f64,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Event {
    pub(crate) position: u64,
    pub(crate) at: String,
    pub(crate) r#type: String,
    pub(crate) ticket: Option<Ticket>,
    pub(crate) r#match: Option<Match>,
    pub(crate) match_id: Option<String>,
    #[serde(default)]
    pub(crate) changes: Vec<Change>,
}

#[derive(Clone)]
pub(crate) struct Reading {
    pub(crate) filter: Filter,
    pub(crate) events: Vec<Event>,
    pub(crate) connections: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Filter {
    All,
    /// The events of this player's tickets and matches.
    Player(String),
}

/// The time from the loss of a queue's owner to that queue's next match.
#[derive(Clone)]
pub(crate) struct Takeover {
    pub(crate) owner_was: &'static str,
    pub(crate) took: Duration,
}

/// The ticket whose cancelling is the last event that readers wait for.
pub(crate) const LAST_MARK: &str = "last";

impl Call {
    pub(crate) fn is_acknowledged(&self) -> bool {
        matches!(self.status, Some(200..300))
    }

    pub(crate) fn is_refused(&self) -> bool {
        matches!(self.status, Some(400..500))
    }

    pub(crate) fn is_in_doubt(&self) -> bool {
        !self.is_acknowledged() && !self.is_refused()
    }
}

impl Match {
    pub(crate) fn seats(&self) -> impl Iterator<Item = &Seat> {
        self.teams.iter().flat_map(|team| &team.players)
    }

    pub(crate) fn ranks(&self) -> Vec<u32> {
        self.result.iter().flat_map(|result| &result.teams).filter_map(|team| team.rank).collect()
    }
}

impl Event {
    pub(crate) fn is_last_mark(&self) -> bool {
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
