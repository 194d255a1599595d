//! The game's backend: it queues its players, follows the events, and reports results.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use evenmatch_engine::{Event, MatchRecord, Recorded};
use evenmatch_matcher::{Seat, Team};
use evenmatch_sim::{Behaviour, ReadyAnswer};
use evenmatch_terms::{MatchId, PlayerId, Span, TicketId, Time};
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::Api;
use super::crowd::Crowd;
use super::scoreboard::Scoreboard;
use crate::failure::Outcome;

/// A party whose ticket is refused, as during a cooldown, tries again after this.
const RETRY_AFTER: Span = Span::from_secs(5);
/// A step makes no more calls than this, so that a crowded demo still draws and stops promptly.
const CALLS_AT_ONCE: usize = 50;

pub(super) struct Game<'a> {
    api: &'a Api,
    crowd: &'a Crowd,
    matches: evenmatch_sim::Game,
    behaviour: Behaviour,
    /// The position of the last event that was read.
    after: u64,
    /// What is to be done, by time and then in the order that it was planned.
    agenda: BTreeMap<(Instant, u64), BotAction>,
    planned: u64,
}

enum BotAction {
    Queue { party: usize },
    GiveUp(TicketId),
    Answer(MatchId, ReadyAnswer),
    Report(Box<MatchRecord>),
}

#[derive(Deserialize)]
struct EventPage {
    events: Vec<Recorded>,
    next: u64,
}

impl<'a> Game<'a> {
    pub(super) fn open(
        api: &'a Api,
        crowd: &'a Crowd,
        matches: evenmatch_sim::Game,
        behaviour: Behaviour,
    ) -> Self {
        let agenda = BTreeMap::new();
        let mut game = Self { api, crowd, matches, behaviour, after: 0, agenda, planned: 0 };
        (0..crowd.parties.len()).for_each(|party| game.queue_after_a_pause(party));
        game
    }

    /// Does what is due, and reads the new events. It waits a moment if there is none.
    pub(super) fn step(&mut self, scoreboard: &mut Scoreboard) -> Outcome {
        for _ in 0..CALLS_AT_ONCE {
            let due = self.agenda.first_entry().filter(|next| next.key().0 <= Instant::now());
            let Some(action) = due.map(|due| due.remove()) else { break };
            self.carry_out(action)?;
        }
        self.read_events(scoreboard).map(drop)
    }

    /// Takes in all that has happened, so that all of it is printed when the demo stops.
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
        let page: EventPage =
            self.api.get(&format!("/v1/events?after={}&wait=50ms", self.after))?;
        let count = page.events.len();
        self.after = page.next;
        for Recorded { event, at, .. } in page.events {
            scoreboard.note(&event, self.crowd);
            self.react(event, at);
        }
        Ok(count)
    }

    fn react(&mut self, event: Event, at: Time) {
        match event {
            Event::TicketQueued { ticket }
                if ticket
                    .players
                    .iter()
                    .all(|player| self.crowd.party_of(&player.id).is_some()) =>
            {
                let patience = self.behaviour.patience();
                self.plan(patience, BotAction::GiveUp(ticket.id));
            }
            Event::MatchProposed { r#match } => {
                let (delay, answer) = self.behaviour.ready_answer(&r#match, at);
                self.plan(delay, BotAction::Answer(r#match.id, answer));
            }
            Event::MatchReady { r#match } if !r#match.private => {
                let length = self.behaviour.match_length();
                self.plan(length, BotAction::Report(r#match));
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
        parties.into_iter().for_each(|party| self.queue_after_a_pause(party));
    }

    fn queue_after_a_pause(&mut self, party: usize) {
        let pause = self.behaviour.pause();
        self.plan(pause, BotAction::Queue { party });
    }

    fn plan(&mut self, delay: Span, action: BotAction) {
        let at = Instant::now() + Duration::from(delay);
        self.planned += 1;
        self.agenda.insert((at, self.planned), action);
    }

    fn carry_out(&mut self, action: BotAction) -> Outcome {
        let (method, path, body) = match &action {
            BotAction::Queue { party } => {
                ("POST", "/v1/tickets".into(), self.crowd.parties[*party].ticket())
            }
            BotAction::GiveUp(ticket) => ("DELETE", format!("/v1/tickets/{ticket}"), Value::Null),
            BotAction::Answer(id, ReadyAnswer::Decline(player)) => {
                ("POST", format!("/v1/matches/{id}/decline"), json!({"players": [player]}))
            }
            BotAction::Answer(id, ReadyAnswer::Accept(players)) => {
                ("POST", format!("/v1/matches/{id}/accept"), json!({"players": players}))
            }
            BotAction::Report(record) => {
                ("POST", format!("/v1/matches/{}/result", record.id), self.play(record))
            }
        };
        if self.api.ask(method, &path, &body)?.is_none()
            && matches!(action, BotAction::Queue { .. })
        {
            self.plan(RETRY_AFTER, action);
        }
        Ok(())
    }

    fn play(&mut self, record: &MatchRecord) -> Value {
        let skill = |seat: &Seat| self.crowd.bot(&seat.id).map_or(seat.rating, |bot| bot.skill);
        let skills = |team: &Team| team.players.iter().map(skill).collect();
        let teams: Vec<_> = record.line_up.teams.iter().map(skills).collect();
        json!(self.matches.result(&record.line_up, &teams))
    }
}
