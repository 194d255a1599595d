//! A ticket's life in the service: waiting, then matched, cancelled or expired.

use evenmatch_matcher::{ByName, Player, Ticket, Value};
use evenmatch_terms::{Fault, MatchId, Name, PlayerId, Span, TicketId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::reason::{Reason, ReasonCode};
use crate::rulebook::Rulebook;

const MAX_QUEUES: usize = 8;

/// A player or a party who want a match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TicketRequest {
    /// An id of the caller's choice, which makes it safe to send the request again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<TicketId>,
    /// The queue to wait in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub queue: Option<Name>,
    /// Several queues to wait in at once. The ticket gets one match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_QUEUES))]
    pub queues: Vec<Name>,
    /// Who wants to play. They stay together on one team.
    pub players: Vec<Player>,
    /// Attributes of every player who does not give their own, such as the mode.
    #[serde(default, skip_serializing_if = "ByName::is_empty")]
    pub attributes: ByName<Value>,
}

/// Where a ticket stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TicketStatus {
    /// It is in its queues.
    Waiting,
    /// It has a match that still needs players to accept, or a game server.
    Proposed,
    /// Its match is ready to be played.
    Matched,
    /// It was withdrawn, or one of its players dodged.
    Cancelled,
    /// It waited too long, or its client went silent.
    Expired,
}

/// A ticket, as it is stored and announced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TicketRecord {
    /// Its id.
    pub id: TicketId,
    /// Where it stands.
    pub status: TicketStatus,
    /// The first queue that it names.
    pub queue: Name,
    /// Its players, with the ratings that this queue matches them by.
    pub players: Vec<Player>,
    /// Attributes that its players share.
    #[serde(default, skip_serializing_if = "ByName::is_empty")]
    pub attributes: ByName<Value>,
    /// The other queues that it waits in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_in: Vec<QueueEntry>,
    /// When its wait began. Time spent in a match that fell apart moves this on.
    pub since: Time,
    /// When it stopped waiting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<Time>,
    /// When its client was last heard from, if that is later than `since`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heard_at: Option<Time>,
    /// Its match, once it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub match_id: Option<MatchId>,
    /// Why it ended without a match, or was last sent back to wait.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The kind of that reason, for programs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason_code: Option<ReasonCode>,
    /// Whether its party has changed since it got its match, so that it will not wait again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub party_changed: bool,
}

/// A ticket's place in one queue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TicketEntry")]
pub struct QueueEntry {
    /// The queue.
    pub queue: Name,
    /// The players, with the ratings that this queue matches them by.
    pub players: Vec<Player>,
}

impl TicketRequest {
    /// Each queue that it names.
    pub fn queue_names(&self) -> impl Iterator<Item = &Name> {
        self.queue.iter().chain(&self.queues)
    }

    /// A new ticket, with its players as the request states them.
    pub(crate) fn to_record(
        &self,
        id: TicketId,
        book: &Rulebook,
        now: Time,
    ) -> Result<TicketRecord, Fault> {
        let queues: Vec<&Name> = self.queue_names().collect();
        if queues.len() > MAX_QUEUES {
            return Err(Fault::at("queues", format!("a ticket names at most {MAX_QUEUES} queues")));
        }
        let mut entries = Vec::with_capacity(queues.len());
        for (place, &queue) in queues.iter().enumerate() {
            if queues[..place].contains(&queue) {
                return Err(Fault::at("queues", format!("`{queue}` is named twice")));
            }
            let roles = &book.queue(queue).map_err(|fault| fault.within("queue"))?.roles;
            let mut players = self.players.clone();
            // Wishes that are meant for one of several queues do not bar the ticket from the others.
            for player in players.iter_mut().filter(|_| queues.len() > 1) {
                player.roles.retain(|role| roles.contains(role) || !book.has_role(&queues, role));
            }
            entries.push(QueueEntry { queue: queue.clone(), players });
        }
        let mut entries = entries.into_iter();
        let Some(QueueEntry { queue, players }) = entries.next() else {
            let fault = Fault::at("queue", "a ticket needs a queue");
            return Err(fault.suggest("", book.queues().map(|queue| queue.name.as_str())));
        };
        Ok(TicketRecord {
            id,
            status: TicketStatus::Waiting,
            queue,
            players,
            attributes: self.attributes.clone(),
            also_in: entries.collect(),
            since: now,
            until: None,
            heard_at: None,
            match_id: None,
            reason: None,
            reason_code: None,
            party_changed: false,
        })
    }
}

impl TicketRecord {
    /// Each queue that it names, with its players as that queue sees them.
    pub fn entries(&self) -> impl Iterator<Item = (&Name, &Vec<Player>)> {
        let others = self.also_in.iter().map(|entry| (&entry.queue, &entry.players));
        std::iter::once((&self.queue, &self.players)).chain(others)
    }

    /// Like [`TicketRecord::entries`], for filling in what the ladders know.
    pub fn entries_mut(&mut self) -> impl Iterator<Item = (&Name, &mut Vec<Player>)> {
        let others = self.also_in.iter_mut().map(|entry| (&entry.queue, &mut entry.players));
        std::iter::once((&self.queue, &mut self.players)).chain(others)
    }

    /// Each queue that it names.
    pub fn queues(&self) -> impl Iterator<Item = &Name> {
        self.entries().map(|(queue, _)| queue)
    }

    /// The ticket as this queue's matcher takes it.
    pub fn for_queue(&self, queue: &str) -> Option<Ticket> {
        let (_, players) = self.entries().find(|(name, _)| **name == queue)?;
        let mut ticket = Ticket::new(self.id.clone(), players.clone());
        ticket.attributes = self.attributes.clone();
        Some(ticket)
    }

    /// Whether this player is on it.
    pub fn holds(&self, player: &PlayerId) -> bool {
        self.players.iter().any(|member| member.id == *player)
    }

    /// Whether it keeps its players from having another.
    pub fn is_active(&self) -> bool {
        matches!(self.status, TicketStatus::Waiting | TicketStatus::Proposed)
    }

    /// Refuses a ticket that one of its queues could never match.
    pub fn check(&self, book: &Rulebook) -> Result<(), Fault> {
        self.verdicts(book).collect()
    }

    /// Refuses a ticket that none of its queues could ever match.
    pub fn check_any(&self, book: &Rulebook) -> Result<(), Fault> {
        self.verdicts(book).reduce(Result::or).unwrap_or(Ok(()))
    }

    fn verdicts(&self, book: &Rulebook) -> impl Iterator<Item = Result<(), Fault>> {
        self.queues().map(move |queue| {
            let rules = &book.queue(queue)?.rules;
            self.for_queue(queue).map_or(Ok(()), |ticket| rules.check(&ticket))
        })
    }

    /// How long it has waited.
    pub fn waited(&self, now: Time) -> Span {
        (self.until.unwrap_or(now) - self.since).max(Span::ZERO)
    }

    /// How long its client may be silent: the shortest that any of its queues allows.
    pub fn lapse_after(&self, book: &Rulebook) -> Option<Span> {
        self.queues().filter_map(|queue| book.find_queue(queue)?.config().lapse_after).min()
    }

    /// When a waiting ticket ends unless something happens first, and why.
    pub(crate) fn deadline(&self, book: &Rulebook) -> Option<(Time, Reason)> {
        if self.status != TicketStatus::Waiting {
            return None;
        }
        let ends = self.queues().filter_map(|queue| {
            let config = book.find_queue(queue)?.config();
            let closes = config.schedule.as_ref().and_then(|it| it.next_closing(self.since));
            let timeout = self.since + config.timeout;
            let closes = closes.filter(|at| *at < timeout).map(|at| (at, Reason::QueueClosed));
            Some(closes.unwrap_or((timeout, Reason::TimedOut)))
        });
        let expiry = ends.max_by_key(|(at, _)| *at).unwrap_or((self.since, Reason::QueueRemoved));
        let lapse = self.lapse_after(book).map(|after| self.heard_at.unwrap_or(self.since) + after);
        Some(lapse.filter(|lapse| *lapse <= expiry.0).map_or(expiry, |at| (at, Reason::Lapsed)))
    }

    /// Gives it a match, which stops its wait.
    pub(crate) fn seat(&mut self, match_id: &MatchId, status: TicketStatus, now: Time) {
        self.until.get_or_insert(now);
        (self.status, self.match_id) = (status, Some(match_id.clone()));
        if status == TicketStatus::Matched {
            (self.reason, self.reason_code) = (None, None);
        }
    }

    /// Ends it without a match.
    pub(crate) fn end(&mut self, status: TicketStatus, reason: &Reason, now: Time) {
        self.until.get_or_insert(now);
        (self.status, self.match_id) = (status, None);
        (self.reason, self.reason_code) = reason.fields();
    }

    /// Counts the time since it was given its match as time waited.
    pub(crate) fn wait_on(&mut self, now: Time) {
        self.until = Some(now);
    }

    /// Puts it back in its queues, with the time that it had waited.
    pub(crate) fn send_back(&mut self, reason: &Reason, now: Time) {
        self.since = now - self.waited(now);
        (self.until, self.heard_at) = (None, Some(now));
        (self.status, self.match_id) = (TicketStatus::Waiting, None);
        (self.reason, self.reason_code) = reason.fields();
    }
}
