//! The engine in memory, and the words in which stories are told.

use std::fmt::Debug;
use std::str::FromStr;

use evenmatch_config::Config;
use evenmatch_engine::commands::{Accept, Decline, Finish, Form, Outcome, Sender, Submit};
use evenmatch_engine::{
    Command, Event, InMemory, MatchRecord, Refusal, Rulebook, TicketRecord, TicketStatus,
};
use evenmatch_matcher::{Match, Seat, Team};
use evenmatch_terms::{MatchId, Span, Time};
use serde_json::{Value, json};

pub(crate) const START: Time = Time::from_millis(1_800_000_000_000);

pub(crate) struct World {
    pub(crate) engine: InMemory,
}

pub(crate) fn id<T: FromStr<Err: Debug>>(text: &str) -> T {
    text.parse().unwrap()
}

pub(crate) fn rulebook(config: &str, version: u64) -> Rulebook {
    Rulebook::new(Config::parse(config, "test.toml").unwrap(), version).unwrap()
}

/// A ticket is named after its first player, as `ana` or, for a later one, `ana-2`.
fn owner(ticket: &str) -> &str {
    ticket.split('-').next().unwrap()
}

impl World {
    pub(crate) fn new(config: &str) -> Self {
        Self { engine: InMemory::new(rulebook(config, 1), START) }
    }

    pub(crate) fn run<C: Command>(&mut self, command: C) -> Result<C::Answer, Refusal> {
        self.engine.run(&command)
    }

    /// Lets a span such as `"90s"` pass, with every deadline that it brings.
    pub(crate) fn pass(&mut self, span: &str) {
        self.engine.advance_to(self.engine.now() + id::<Span>(span));
    }

    pub(crate) fn submit(&mut self, sender: Sender, body: Value) -> Result<TicketRecord, Refusal> {
        let submit = Submit::new(serde_json::from_value(body).unwrap(), sender)?;
        self.run(submit).map(|submitted| submitted.ticket)
    }

    /// Queues one player from a backend.
    pub(crate) fn join(&mut self, queue: &str, ticket: &str) -> Result<TicketRecord, Refusal> {
        self.submit(Sender::Backend, solo(queue, ticket))
    }

    /// Queues one player from their own device.
    pub(crate) fn tap(&mut self, queue: &str, ticket: &str) -> Result<TicketRecord, Refusal> {
        self.submit(Sender::Token, solo(queue, ticket))
    }

    /// Proposes a match of these solo tickets, as a matcher would.
    pub(crate) fn propose(&mut self, queue: &str, teams: &[&[&str]]) -> Outcome {
        let seat = |ticket: &&str| {
            let mut seat = Seat::new(id(owner(ticket)), 1500.0);
            seat.ticket = Some(id(ticket));
            seat
        };
        let teams = teams.iter().map(|team| Team::new(team.iter().map(seat).collect()));
        self.run(Form { queue: id(queue), line_up: Match::new(teams.collect()) }).unwrap()
    }

    /// Queues two tickets, and matches them.
    pub(crate) fn duel(&mut self, queue: &str, first: &str, second: &str) -> MatchId {
        self.join(queue, first).unwrap();
        self.join(queue, second).unwrap();
        formed(self.propose(queue, &[&[first], &[second]]))
    }

    pub(crate) fn accept(&mut self, game: &MatchId, player: &str) -> Result<MatchRecord, Refusal> {
        let (match_id, players) = (game.clone(), vec![id(player)]);
        self.run(Accept { match_id, players, sender: Sender::Token })
    }

    pub(crate) fn decline(&mut self, game: &MatchId, player: &str) -> Result<MatchRecord, Refusal> {
        let (match_id, players) = (game.clone(), vec![id(player)]);
        self.run(Decline { match_id, players, sender: Sender::Token })
    }

    /// Reports a result from a backend.
    pub(crate) fn report(&mut self, game: &MatchId, result: Value) -> Result<(), Refusal> {
        let result = serde_json::from_value(result).unwrap();
        self.run(Finish { match_id: game.clone(), result }).map(drop)
    }

    pub(crate) fn ticket(&self, ticket: &str) -> &TicketRecord {
        &self.engine.records.tickets.get(&id(ticket)).unwrap().record
    }

    pub(crate) fn status(&self, ticket: &str) -> TicketStatus {
        self.ticket(ticket).status
    }

    pub(crate) fn waited(&self, ticket: &str) -> Span {
        self.ticket(ticket).waited(self.engine.now())
    }

    pub(crate) fn record(&self, game: &MatchId) -> &MatchRecord {
        &self.engine.records.matches.get(game).unwrap().record
    }

    /// How long a player must still wait before queueing.
    pub(crate) fn cooldown(&self, player: &str) -> Option<Span> {
        let (player, now) = (self.engine.records.players.get(&id(player))?, self.engine.now());
        player.cooldown_until.filter(|until| *until > now).map(|until| until - now)
    }

    /// The types of the events since the last call.
    pub(crate) fn news(&mut self) -> Vec<&'static str> {
        self.engine.take_events().iter().map(Event::name).collect()
    }
}

fn solo(queue: &str, ticket: &str) -> Value {
    json!({ "id": ticket, "queue": queue, "players": [{ "id": owner(ticket) }] })
}

#[track_caller]
pub(crate) fn formed(outcome: Outcome) -> MatchId {
    match outcome {
        Outcome::Done(game) => game,
        Outcome::Stale(waiting) => panic!("no match; still waiting: {waiting:?}"),
    }
}

/// The text of the refusal that a command must have ended in.
#[track_caller]
pub(crate) fn refusal<T>(outcome: Result<T, Refusal>) -> String {
    outcome.err().expect("the command should have been refused").to_string()
}
