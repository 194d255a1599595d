//! Admitting a ticket.

use evenmatch_matcher::{ByName, MAX_MATCH_SIZE, Value};
use evenmatch_terms::{Fault, Name, PlayerId, TicketId};
use sha2::{Digest, Sha256};

use super::token_rules;
use crate::command::Command;
use crate::controls::QueueState;
use crate::event::Event;
use crate::mentions::count_words;
use crate::needs::Needs;
use crate::player::PlayerRecord;
use crate::records::{TOKEN_TICKET_PREFIX, TicketState, ticket_id};
use crate::refusal::Refusal;
use crate::stated::Stated;
use crate::step::Step;
use crate::ticket::{TicketRecord, TicketRequest};

/// A ticket's JSON for each of its players, counted once for each queue that it names. A player
/// with 30 regions, 10 attributes and 50 avoided UUIDs takes about 3 KB.
const MAX_BYTES_FROM_A_TOKEN: usize = 8 << 10;
const MAX_BYTES_FROM_A_BACKEND: usize = 64 << 10;
/// The different words in a player's attributes. Each is a row of the index that erasure searches,
/// and everyone else waits while those are written.
const MAX_WORDS_FROM_A_TOKEN: usize = 128;

/// Who sent a ticket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sender {
    /// The game's backend, which is trusted.
    Backend,
    /// A player's own device, which is not.
    Token,
}

impl Sender {
    /// The most JSON that it may state for one player.
    pub(super) fn max_bytes(self) -> usize {
        match self {
            Self::Backend => MAX_BYTES_FROM_A_BACKEND,
            Self::Token => MAX_BYTES_FROM_A_TOKEN,
        }
    }

    /// Refuses a token's attributes if they have too many words for so many players.
    pub(super) fn check_words<'a>(
        self,
        attributes: impl IntoIterator<Item = &'a ByName<Value>>,
        players: usize,
    ) -> Result<(), Fault> {
        let most = MAX_WORDS_FROM_A_TOKEN * players;
        match (self == Self::Token).then(|| count_words(attributes)) {
            Some(words) if words > most => {
                let cause = format!("{words} different words, and a player token may send {most}");
                Err(Fault::at("attributes", cause))
            }
            _ => Ok(()),
        }
    }
}

/// Puts a ticket in its queues. The same request with the same id again changes nothing.
#[derive(Clone, Debug)]
pub struct Submit {
    request: TicketRequest,
    sender: Sender,
    digest: Vec<u8>,
}

/// A ticket, and whether this request made it.
#[derive(Clone, Debug, PartialEq)]
pub struct Submitted {
    /// The ticket as it now stands.
    pub ticket: TicketRecord,
    /// False when the same request had been sent before.
    pub is_new: bool,
}

impl Submit {
    /// Refuses a request that is too large to be kept, or that has a reserved id.
    pub fn new(request: TicketRequest, sender: Sender) -> Result<Self, Fault> {
        if request.id.as_ref().is_some_and(|id| id.starts_with(TOKEN_TICKET_PREFIX)) {
            let cause =
                format!("ids that start with `{TOKEN_TICKET_PREFIX}` are the service's own");
            return Err(Fault::at("id", cause));
        }
        let json = serde_json::to_vec(&request).map_err(|error| Fault::new(error.to_string()))?;
        let bytes = json.len() * request.queue_names().count();
        let most = sender.max_bytes() * request.players.len().max(1);
        if bytes > most {
            let cause = format!("the ticket takes {bytes} bytes, and may take {most}");
            return Err(Fault::new(cause).help("shorten its attributes, latencies or avoid lists"));
        }
        let attributes = request.players.iter().map(|player| &player.attributes);
        sender
            .check_words(attributes.chain([&request.attributes]), request.players.len().max(1))?;
        let digest = request.id.as_ref().map(|_| Sha256::digest(json)[..16].to_vec());
        Ok(Self { request, sender, digest: digest.unwrap_or_default() })
    }

    /// A backend's request to a host that stores nothing. Its size has no limit, and any request
    /// with the id of a ticket that is still kept counts as a repeat.
    pub fn unstored(request: TicketRequest) -> Self {
        Self { request, sender: Sender::Backend, digest: Vec::new() }
    }

    /// The request that it was made from.
    pub fn into_request(self) -> TicketRequest {
        self.request
    }

    fn is_too_large_to_seat(&self) -> bool {
        self.request.players.len() > MAX_MATCH_SIZE
    }

    fn check_free(
        &self,
        step: &Step<'_>,
        ticket: &TicketRecord,
        id: &PlayerId,
    ) -> Result<(), Refusal> {
        let Some(player) = step.records.players.get(id) else { return Ok(()) };
        if let Some(active) = player.active_ticket() {
            return Err(Refusal::AlreadyQueued { player: id.clone(), ticket: active.clone() });
        }
        if let Some(until) = player.cooldown_until.filter(|until| *until > step.now) {
            let remaining = until - step.now;
            return Err(Refusal::CoolingDown { player: id.clone(), until, remaining });
        }
        let blocks = |queue: &Name| {
            step.book.find_queue(queue).is_some_and(|queue| {
                let by_default = self.sender == Sender::Token && step.book.is_ranked(&queue.ladder);
                queue.config().block_while_playing.unwrap_or(by_default)
            })
        };
        match player.matches.last() {
            Some(live) if ticket.queues().any(blocks) => {
                Err(Refusal::Playing { player: id.clone(), match_id: live.clone() })
            }
            _ => Ok(()),
        }
    }
}

impl Command for Submit {
    type Answer = Submitted;

    fn needs(&self, needs: &mut Needs<'_>) {
        needs.new_ticket();
        if let Some(id) = &self.request.id {
            needs.ticket(id);
        }
        if self.is_too_large_to_seat() {
            return;
        }
        for player in &self.request.players {
            needs.player(&player.id);
        }
        let book = needs.book;
        for queue in self.request.queue_names().filter(|name| book.find_queue(name).is_some()) {
            needs.queue(queue);
            self.request.players.iter().for_each(|player| needs.standing(queue, &player.id));
        }
        if token_rules::names_values(&self.request) {
            needs.known_values();
            needs.regions();
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<Submitted, Refusal> {
        if let Some(id) = &self.request.id
            && let Some(earlier) = step.records.tickets.get(id)
        {
            if earlier.digest != self.digest {
                return Err(Refusal::IdTaken(id.clone()));
            }
            return Ok(Submitted { ticket: earlier.record.clone(), is_new: false });
        }
        let number = *step.records.ticket_numbers.front().expect("it named a new ticket");
        let id = self.request.id.clone().unwrap_or_else(|| match self.sender {
            Sender::Backend => ticket_id(number),
            Sender::Token => TicketId::numbered(TOKEN_TICKET_PREFIX, number),
        });
        let mut ticket = self.request.to_record(id, step.book, step.now)?;
        if self.is_too_large_to_seat() {
            ticket.check(step.book)?;
        }
        if self.sender == Sender::Token {
            token_rules::enforce(step, &mut ticket)?;
        }
        let stated: Vec<Stated> = ticket.players.iter().map(Stated::of).collect();
        step.rate(&mut ticket, &stated)?;
        ticket.check(step.book)?;
        ticket.players.iter().try_for_each(|player| self.check_free(step, &ticket, &player.id))?;
        ticket.queues().try_for_each(|queue| check_room(step, queue))?;

        if self.sender == Sender::Backend {
            token_rules::learn(step, &ticket);
        }
        let due = ticket.deadline(step.book).map(|(due, _)| due);
        let digest = self.digest.clone();
        admit(step, TicketState { record: ticket.clone(), number, digest, stated, due });
        Ok(Submitted { ticket, is_new: true })
    }

    fn is_new_load(&self) -> bool {
        true
    }

    fn weight(&self) -> usize {
        self.request.players.len()
    }
}

/// Refuses a queue that its schedule has closed.
pub(super) fn check_open(step: &Step<'_>, name: &Name) -> Result<(), Refusal> {
    let schedule = step.book.queue_config(name).schedule.as_ref();
    schedule.filter(|schedule| !schedule.is_open(step.now)).map_or(Ok(()), |schedule| {
        Err(Refusal::Closed { queue: name.clone(), opens_at: schedule.next_opening(step.now) })
    })
}

fn check_room(step: &Step<'_>, name: &Name) -> Result<(), Refusal> {
    let (queue, max_tickets) =
        (step.records.queues[name], step.book.queue_config(name).max_tickets);
    check_open(step, name)?;
    if queue.state == QueueState::Draining {
        Err(Refusal::Draining(name.clone()))
    } else if queue.waiting + queue.change >= max_tickets as i64 {
        Err(Refusal::QueueFull { queue: name.clone(), max_tickets })
    } else {
        Ok(())
    }
}

fn admit(step: &mut Step<'_>, state: TicketState) {
    let (records, ticket) = (&mut *step.records, &state.record);
    records.ticket_numbers.pop_front();
    // The request may have chosen the id that a later number would give.
    if let Some(Ok(taken)) = ticket.id.strip_prefix("ticket-").map(str::parse::<u64>)
        && taken != state.number
    {
        records.ticket_numbers.retain(|unused| *unused != taken);
    }
    for member in &ticket.players {
        let newest = Some(ticket.id.clone());
        match records.players.get_mut(&member.id) {
            Some(player) => (player.ticket, player.is_queued) = (newest, true),
            None => {
                let player =
                    PlayerRecord { ticket: newest, is_queued: true, ..PlayerRecord::default() };
                records.players.insert(member.id.clone(), player);
            }
        }
    }
    for queue in ticket.queues() {
        records.queues.entry(queue.clone()).or_default().change += 1;
    }
    records.events.push(Event::TicketQueued { ticket: ticket.clone() });
    records.tickets.insert(ticket.id.clone(), state);
}
