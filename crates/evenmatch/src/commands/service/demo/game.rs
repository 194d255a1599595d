//! The game's backend: it queues its players, follows the events, and reports results.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use evenmatch_engine::{Event, MatchRecord, Recorded};
use evenmatch_matcher::{Seat, Team};
use evenmatch_terms::{MatchId, PlayerId, TicketId};
use rand::RngExt;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Dice;
use super::api::Api;
use super::crowd::Crowd;
use super::scoreboard::Scoreboard;
use crate::failure::Outcome;

// In seconds. Matches are short, so that there is always something to see.
const ARRIVAL: Range<f64> = 0.0..3.0;
const PATIENCE: Range<f64> = 45.0..150.0;
const ANSWER: Range<f64> = 0.1..1.0;
const MATCH: Range<f64> = 3.0..12.0;
const REST: Range<f64> = 1.0..10.0;

const DODGE_CHANCE: f64 = 0.003;
/// A step makes no more calls than this, so that a crowded demo still draws and stops promptly.
const CALLS_AT_ONCE: usize = 50;

pub(super) struct Game<'a> {
    api: &'a Api,
    crowd: &'a Crowd,
    matches: evenmatch_sim::Game,
    dice: Dice,
    /// The position of the last event that was read.
    after: u64,
    /// What is to be done, by time and then in the order that it was planned.
    agenda: BTreeMap<(Instant, u64), Action>,
    planned: u64,
}

enum Action {
    Queue { party: usize },
    GiveUp(TicketId),
    Answer(MatchId, Vec<PlayerId>),
    Report(Box<MatchRecord>),
}

#[derive(Deserialize)]
struct Page {
    events: Vec<Recorded>,
    next: u64,
}

impl<'a> Game<'a> {
    pub(super) fn open(
        api: &'a Api,
        crowd: &'a Crowd,
        matches: evenmatch_sim::Game,
        dice: Dice,
    ) -> Self {
        let mut game =
            Self { api, crowd, matches, dice, after: 0, agenda: BTreeMap::new(), planned: 0 };
        (0..crowd.parties.len()).for_each(|party| game.plan(ARRIVAL, Action::Queue { party }));
        game
    }

    /// Does what is due, and takes in the news. It waits a moment if there is none.
    pub(super) fn step(&mut self, scoreboard: &mut Scoreboard) -> Outcome {
        for _ in 0..CALLS_AT_ONCE {
            let due = self.agenda.first_entry().filter(|next| next.key().0 <= Instant::now());
            let Some(action) = due.map(|due| due.remove()) else { break };
            self.carry_out(action)?;
        }
        self.read_events(scoreboard).map(drop)
    }

    /// Takes in all that has happened, so that nothing goes untold when the demo stops.
    pub(super) fn catch_up(&mut self, scoreboard: &mut Scoreboard) -> Outcome {
        /// The matcher goes on with those who still wait, so the events may never quite end.
        const MOST_PAGES: usize = 20;
        for _ in 0..MOST_PAGES {
            if self.read_events(scoreboard)? == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Gives how many there were.
    fn read_events(&mut self, scoreboard: &mut Scoreboard) -> Outcome<usize> {
        let page: Page = self.api.get(&format!("/v1/events?after={}&wait=50ms", self.after))?;
        let count = page.events.len();
        self.after = page.next;
        for Recorded { event, .. } in page.events {
            scoreboard.note(&event, self.crowd);
            self.react(event);
        }
        Ok(count)
    }

    fn react(&mut self, event: Event) {
        match event {
            Event::TicketQueued { ticket }
                if ticket
                    .players
                    .iter()
                    .all(|player| self.crowd.party_of(&player.id).is_some()) =>
            {
                self.plan(PATIENCE, Action::GiveUp(ticket.id));
            }
            Event::MatchProposed { r#match } => {
                for team in &r#match.line_up.teams {
                    let players = team.players.iter().map(|seat| seat.id.clone()).collect();
                    self.plan(ANSWER, Action::Answer(r#match.id.clone(), players));
                }
            }
            Event::MatchReady { r#match } if !r#match.private => {
                self.plan(MATCH, Action::Report(r#match));
            }
            Event::MatchFinished(finished) if finished.queue.is_some() => {
                self.rest(finished.result.players().map(|player| &player.id));
            }
            Event::TicketCancelled { ticket }
            | Event::TicketExpired { ticket }
            | Event::TicketDropped { ticket } => {
                self.rest(ticket.players.iter().map(|player| &player.id));
            }
            _ => {}
        }
    }

    fn rest<'b>(&mut self, players: impl Iterator<Item = &'b PlayerId>) {
        let mut parties: Vec<usize> = players.filter_map(|id| self.crowd.party_of(id)).collect();
        parties.sort_unstable();
        parties.dedup();
        parties.into_iter().for_each(|party| self.plan(REST, Action::Queue { party }));
    }

    fn plan(&mut self, seconds: Range<f64>, action: Action) {
        let at = Instant::now() + Duration::from_secs_f64(self.dice.random_range(seconds));
        self.planned += 1;
        self.agenda.insert((at, self.planned), action);
    }

    fn carry_out(&mut self, action: Action) -> Outcome {
        let (method, path, body) = match &action {
            Action::Queue { party } => {
                ("POST", "/v1/tickets".into(), self.crowd.parties[*party].ticket())
            }
            Action::GiveUp(ticket) => ("DELETE", format!("/v1/tickets/{ticket}"), Value::Null),
            Action::Answer(id, team) if self.dice.random_bool(DODGE_CHANCE * team.len() as f64) => {
                ("POST", format!("/v1/matches/{id}/decline"), json!({"players": [team.first()]}))
            }
            Action::Answer(id, team) => {
                ("POST", format!("/v1/matches/{id}/accept"), json!({"players": team}))
            }
            Action::Report(record) => {
                ("POST", format!("/v1/matches/{}/result", record.id), self.play(record))
            }
        };
        if self.api.ask(method, &path, &body)?.is_none() && matches!(action, Action::Queue { .. }) {
            self.plan(REST, action);
        }
        Ok(())
    }

    fn play(&mut self, record: &MatchRecord) -> Value {
        let skill = |seat: &Seat| self.crowd.skill_of(&seat.id).unwrap_or(seat.rating);
        let skills = |team: &Team| team.players.iter().map(skill).collect();
        let teams: Vec<_> = record.line_up.teams.iter().map(skills).collect();
        let outcomes = self.matches.play(&teams);
        let stats = outcomes.iter().flat_map(|outcome| &outcome.stats);
        let report = |(seat, stats): (&Seat, _)| json!({"id": seat.id, "stats": stats});
        json!({
            "ranks": Vec::from_iter(outcomes.iter().map(|outcome| outcome.rank)),
            "players": Vec::from_iter(record.line_up.seats().zip(stats).map(report)),
        })
    }
}
