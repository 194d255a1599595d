//! A node: it keeps a pool for each queue, and decides one batch in each turn.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_engine::commands::{
    Accept, Cancel, Decline, Finish, Sender, Submit, WakeMatch, WakeTicket,
};
use evenmatch_engine::{Event, Pool, QueueState, Records, Refusal, Rulebook, TicketStatus};
use evenmatch_terms::{Name, Span, Time};
use evenmatch_testkit::history::{Answer, Call, Request};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{from_value, json};

use super::Dice;
use super::disk::{Disk, as_read};
use crate::world::{START, id, rulebook};

const TURN: Span = Span::from_millis(250);

/// Where in a turn the node dies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Crash {
    /// The batch is decided, and neither saved nor answered.
    BeforeSaving,
    /// The batch is saved, and nobody is told.
    BeforeAnswering,
    /// The batch is answered and never saved, which only a broken node does.
    AfterAnswering,
}

impl Crash {
    pub(super) const HARMLESS: [Self; 2] = [Self::BeforeSaving, Self::BeforeAnswering];
}

pub(super) struct Node {
    pub(super) disk: Disk,
    book: Rulebook,
    /// Each pool, and how many events it has taken in.
    pools: BTreeMap<Name, (Pool, usize)>,
    now: Time,
    up_since: Time,
}

/// Nobody may queue while they play, so nobody should ever be in two matches.
fn random_config(dice: &mut Dice) -> String {
    let queues = [("duel", "duel", 1), ("checked", "duel", 1), ("doubles", "doubles", 2)];
    let tables = queues.map(|(name, ladder, size)| {
        let policy = ["eager", "lookahead"].choose(dice).unwrap();
        let [timeout, cooldown] = [dice.random_range(2..9), dice.random_range(1..4)];
        let is_checked = name == "checked" || dice.random_bool(0.4);
        let ready_check = if is_checked { "ready_check = '2s'" } else { "" };
        format!(
            "[queues.{name}]\nladder = '{ladder}'\nteam_size = {size}\npolicy = '{policy}'\n\
             tick = '250ms'\ntimeout = '{timeout}s'\ncooldowns = ['{cooldown}s']\n{ready_check}\n\
             result_timeout = '6s'\nblock_while_playing = true\n"
        )
    });
    tables.concat()
}

impl Node {
    pub(super) fn start(dice: &mut Dice) -> Self {
        let book = rulebook(&random_config(dice), 1);
        let disk = Disk::new(&book);
        let mut node = Self { disk, book, pools: BTreeMap::new(), now: START, up_since: START };
        node.load_pools();
        node
    }

    pub(super) fn reload(&mut self, dice: &mut Dice) {
        self.book = rulebook(&random_config(dice), self.book.version() + 1);
        self.load_pools();
    }

    fn load_pools(&mut self) {
        for rules in self.book.queues() {
            let mut pool = Pool::new(rules, QueueState::Open);
            let waiting = self.disk.tickets.values().filter(|ticket| ticket.due.is_some());
            waiting.for_each(|ticket| pool.join(&ticket.record));
            self.pools.insert(rules.name.clone(), (pool, self.disk.events.len()));
        }
    }

    /// Decides the clients' requests, the deadlines and the matchers' proposals as one batch.
    pub(super) fn turn(
        &mut self,
        requests: Vec<Request>,
        crash: Option<Crash>,
        dice: &mut Dice,
    ) -> Vec<Call> {
        self.now += TURN;
        self.follow_events(dice);
        let mut batch = Records::unloaded();
        let statuses: Vec<u16> = requests.iter().map(|it| self.serve(it, &mut batch)).collect();
        self.wake(&mut batch);
        self.tick(&mut batch);
        if matches!(crash, None | Some(Crash::BeforeAnswering)) {
            self.disk.save(batch, self.now);
        }
        if crash.is_some() {
            self.up_since = self.now;
            self.load_pools();
        }
        let is_answered = matches!(crash, None | Some(Crash::AfterAnswering));
        let call = |(request, status): (Request, u16)| {
            let answer = self.answer(&request);
            Call { request, status: is_answered.then_some(status), answer }
        };
        requests.into_iter().zip(statuses).map(call).collect()
    }

    /// A pool often lags behind the events, so that it proposes what no longer holds. One that has
    /// caught up must have every ticket that its queue could still match.
    fn follow_events(&mut self, dice: &mut Dice) {
        for (name, (pool, position)) in self.pools.iter_mut().filter(|_| dice.random_bool(0.6)) {
            let unread = &self.disk.events[*position..];
            unread.iter().for_each(|recorded| pool.follow(&recorded.event, recorded.at));
            *position = self.disk.events.len();
            let timeout = self.book.queue_config(name).timeout;
            let waiting = self.disk.tickets.values().map(|ticket| &ticket.record).filter(|it| {
                it.status == TicketStatus::Waiting && it.queues().any(|queue| queue == name)
            });
            let in_time = waiting.clone().filter(|ticket| ticket.waited(self.now) < timeout);
            let lost: Vec<_> = in_time.filter(|it| !pool.matcher().contains(&it.id)).collect();
            assert!(lost.is_empty(), "the pool of {name} has lost {lost:?}");
            let waiting: BTreeSet<_> = waiting.map(|ticket| &ticket.id).collect();
            let ghost = pool.matcher().tickets().find(|(ticket, _)| !waiting.contains(&ticket.id));
            assert!(ghost.is_none(), "the pool of {name} has kept {ghost:?}");
        }
    }

    fn serve(&mut self, request: &Request, batch: &mut Records) -> u16 {
        let (disk, on, sender) = (&mut self.disk, (&self.book, batch, self.now), Sender::Backend);
        let ids = |players: &[String]| players.iter().map(|player| id(player)).collect();
        let outcome = match request {
            Request::Look { .. } => Ok(()),
            Request::Queue { ticket, queues, players } => {
                let players: Vec<_> = players.iter().map(|id| json!({ "id": id })).collect();
                let body = json!({ "id": ticket, "queues": queues, "players": players });
                disk.decide(on, &Submit::new(from_value(body).unwrap(), sender).unwrap()).map(drop)
            }
            Request::Cancel { ticket } => disk.decide(on, &Cancel(id(ticket))).map(drop),
            Request::Accept { id: game, players } => disk
                .decide(on, &Accept { match_id: id(game), players: ids(players), sender })
                .map(drop),
            Request::Decline { id: game, players } => disk
                .decide(on, &Decline { match_id: id(game), players: ids(players), sender })
                .map(drop),
            Request::Report { id: game, ranks } => {
                let result = from_value(json!({ "ranks": ranks })).unwrap();
                disk.decide(on, &Finish { match_id: id(game), result }).map(drop)
            }
        };
        match outcome {
            Ok(()) => 200,
            Err(Refusal::Invalid(_) | Refusal::NoTicket(_) | Refusal::NoMatch(_)) => 400,
            Err(_) => 409,
        }
    }

    fn answer(&self, request: &Request) -> Answer {
        let Request::Report { id, .. } = request else { return Answer::default() };
        let changes = self.disk.events.iter().rev().find_map(|recorded| match &recorded.event {
            Event::MatchFinished(it) if it.match_id == id.as_str() => Some(as_read(&it.changes)),
            _ => None,
        });
        Answer { changes: changes.unwrap_or_default(), ..Answer::default() }
    }

    fn wake(&mut self, batch: &mut Records) {
        let (now, up_since) = (self.now, self.up_since);
        let is_due = |due: Option<Time>| due.is_some_and(|due| due <= now);
        let tickets = self.disk.tickets.iter().filter(|(_, ticket)| is_due(ticket.due));
        for ticket in tickets.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.disk.decide((&self.book, batch, now), &WakeTicket { ticket, up_since }).unwrap();
        }
        let matches = self.disk.matches.iter().filter(|(_, state)| is_due(state.due()));
        for match_id in matches.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.disk.decide((&self.book, batch, now), &WakeMatch { match_id, up_since }).unwrap();
        }
    }

    fn tick(&mut self, batch: &mut Records) {
        for (pool, _) in self.pools.values_mut() {
            let proposals = pool.tick(self.now);
            for form in proposals.matches {
                pool.settle(&self.disk.decide((&self.book, batch, self.now), &form).unwrap(), None);
            }
            for give_up in proposals.given_up {
                self.disk.decide((&self.book, batch, self.now), &give_up).unwrap();
            }
        }
    }
}
