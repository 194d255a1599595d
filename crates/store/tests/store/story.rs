//! The words in which the tests of tickets and matches are told.

use evenmatch_engine::commands::{
    Abort, Accept, Cancel, Decline, Finish, Form, Outcome, Sender, Submit, Submitted, WakeMatch,
    WakeTicket,
};
use evenmatch_engine::{MatchRecord, ResultRequest, TicketRecord, TicketRequest, TicketStatus};
use evenmatch_matcher::{Match, Seat, Team};
use evenmatch_store::{Result, ladders, matches, players, tickets};
use evenmatch_terms::{MatchId, Name, PlayerId, Span, Time};
use serde_json::{Value, json};

use crate::world::World;

pub(crate) fn id<T: std::str::FromStr<Err: std::fmt::Debug>>(text: &str) -> T {
    text.parse().unwrap()
}

/// A ticket is named after its first player, as `ana` or, for a later one, `ana-2`.
fn owner(ticket: &str) -> &str {
    ticket.split('-').next().unwrap()
}

impl World {
    pub(crate) fn submit(&self, request: Value) -> Result<Submitted> {
        let request: TicketRequest = serde_json::from_value(request).unwrap();
        self.run(Submit::new(request, Sender::Backend)?)
    }

    pub(crate) fn join(&self, queue: &str, ticket: &str) -> Result<TicketRecord> {
        let request = json!({ "id": ticket, "queue": queue, "players": [{ "id": owner(ticket) }] });
        self.submit(request).map(|submitted| submitted.ticket)
    }

    pub(crate) fn ticket(&self, ticket: &str) -> Result<TicketRecord> {
        let ticket = id(ticket);
        self.read(move |db| tickets::get(db, &ticket))
    }

    pub(crate) fn status(&self, ticket: &str) -> TicketStatus {
        self.ticket(ticket).unwrap().status
    }

    pub(crate) fn waited(&self, ticket: &str) -> Span {
        self.ticket(ticket).unwrap().waited(self.now())
    }

    pub(crate) fn cancel(&self, ticket: &str) -> Result<TicketRecord> {
        self.run(Cancel(id(ticket)))
    }

    /// Offers the store a match of these solo tickets, as a matcher would.
    pub(crate) fn propose(&self, queue: &str, teams: &[&[&str]]) -> Outcome {
        self.propose_in(queue, teams, &[])
    }

    pub(crate) fn propose_in(&self, queue: &str, teams: &[&[&str]], regions: &[&str]) -> Outcome {
        let seat = |ticket: &&str| {
            let mut seat = Seat::new(id(owner(ticket)), 1500.0);
            seat.ticket = Some(id(ticket));
            seat
        };
        let mut line_up = Match::new(
            teams.iter().map(|team| Team::new(team.iter().map(seat).collect())).collect(),
        );
        line_up.region = regions.first().map(|region| id(region));
        line_up.other_regions = regions.iter().skip(1).map(|region| id(region)).collect();
        let queue: Name = id(queue);
        self.run(Form { queue, line_up }).unwrap()
    }

    /// Queues two tickets, and matches them.
    pub(crate) fn duel(&self, queue: &str, first: &str, second: &str) -> MatchId {
        self.join(queue, first).unwrap();
        self.join(queue, second).unwrap();
        formed(self.propose(queue, &[&[first], &[second]]))
    }

    pub(crate) fn record(&self, game: &MatchId) -> MatchRecord {
        let game = game.clone();
        self.read(move |db| matches::get(db, &game)).unwrap()
    }

    pub(crate) fn accept(&self, game: &MatchId, player: &str) -> Result<MatchRecord> {
        let (match_id, players) = (game.clone(), vec![id(player)]);
        self.run(Accept { match_id, players, sender: Sender::Backend })
    }

    pub(crate) fn decline(&self, game: &MatchId, player: &str) -> Result<MatchRecord> {
        let (match_id, players) = (game.clone(), vec![id(player)]);
        self.run(Decline { match_id, players, sender: Sender::Backend })
    }

    pub(crate) fn abort(&self, game: &MatchId, why: Value) -> Result<MatchRecord> {
        self.run(Abort { match_id: game.clone(), request: serde_json::from_value(why).unwrap() })
    }

    /// Reports a result, and gives each player's new rating.
    pub(crate) fn report(&self, game: &MatchId, result: Value) -> Result<Vec<f64>> {
        let (game, result): (_, ResultRequest) =
            (game.clone(), serde_json::from_value(result).unwrap());
        let reported = self.run(Finish { match_id: game.clone(), result })?;
        let stored = self.read(move |db| ladders::changes_of(db, &reported.ladder, &game))?;
        let changes = reported.changes.unwrap_or(stored);
        Ok(changes.iter().map(|change| change.rating.after).collect())
    }

    pub(crate) fn presence(&self, player: &str) -> players::Presence {
        let player: PlayerId = id(player);
        self.read(move |db| players::presence(db, &player)).unwrap()
    }

    /// How long a player must still wait before queueing.
    pub(crate) fn cooldown(&self, player: &str) -> Option<Span> {
        self.presence(player).cooldown_until.map(|until| until - self.now())
    }

    /// Lets time pass, and deals with every deadline that it brings.
    pub(crate) fn elapse(&self, span: &str) {
        self.pass(span);
        self.sweep(Time::ZERO);
    }

    /// Deals with every deadline, as a node would that has been up since this time.
    pub(crate) fn sweep(&self, up_since: Time) {
        let book = self.book.clone();
        for ticket in self.read(|db| tickets::due(db, 100)).unwrap() {
            self.run(WakeTicket { ticket, up_since }).unwrap();
        }
        for match_id in self.read(move |db| matches::due(db, &book, 100)).unwrap() {
            self.run(WakeMatch { match_id, up_since }).unwrap();
        }
    }

    pub(crate) fn event_names(&self) -> Vec<&'static str> {
        self.events().iter().map(evenmatch_engine::Event::name).skip(1).collect()
    }
}

#[track_caller]
pub(crate) fn formed(outcome: Outcome) -> MatchId {
    match outcome {
        Outcome::Done(game) => game,
        Outcome::Stale(waiting) => panic!("no match; still waiting: {waiting:?}"),
    }
}

#[track_caller]
pub(crate) fn left_waiting(outcome: Outcome) -> Vec<String> {
    match outcome {
        Outcome::Done(game) => panic!("the match {game} was formed"),
        Outcome::Stale(waiting) => waiting.iter().map(|ticket| ticket.id.to_string()).collect(),
    }
}

/// The text of the error that a command must have ended in.
#[track_caller]
pub(crate) fn refusal<T>(outcome: Result<T>) -> String {
    outcome.err().expect("the command should have been refused").to_string()
}
