//! The moves that commands are made of. They keep tickets, players and queues in agreement.

use evenmatch_matcher::{Backfill, Vacancy};
use evenmatch_terms::{Fault, MatchId, PlayerId, TicketId, Time};

use crate::event::Event;
use crate::matches::{MatchRecord, MatchStatus};
use crate::player::PlayerRecord;
use crate::reason::Reason;
use crate::records::{LadderRequest, MatchState, Records, match_id};
use crate::refusal::Refusal;
use crate::rulebook::{QueueRules, Rulebook};
use crate::stated::Stated;
use crate::ticket::{TicketRecord, TicketStatus};

/// The records, the rules and the time that a command decides on.
pub struct Step<'a> {
    pub(crate) book: &'a Rulebook,
    pub(crate) records: &'a mut Records,
    pub(crate) now: Time,
}

/// What becomes of the tickets that are not at fault, when a match falls apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Others {
    Cancel,
    /// They wait again, from the time that they had waited.
    Return,
    /// The time in the match counts as waited too, so that endless failures end at the timeout.
    WaitOn,
}

impl<'a> Step<'a> {
    /// A step on records that meet the command's needs.
    pub fn new(book: &'a Rulebook, records: &'a mut Records, now: Time) -> Self {
        Self { book, records, now }
    }

    pub(crate) fn emit(&mut self, event: Event) {
        self.records.events.push(event);
    }

    pub(crate) fn ticket(&self, id: &TicketId) -> Result<&TicketRecord, Refusal> {
        let state = self.records.tickets.get(id).ok_or_else(|| Refusal::NoTicket(id.clone()))?;
        Ok(&state.record)
    }

    pub(crate) fn waiting_ticket(&self, id: &TicketId) -> Option<&TicketRecord> {
        let ticket = &self.records.tickets.get(id)?.record;
        (ticket.status == TicketStatus::Waiting).then_some(ticket)
    }

    pub(crate) fn r#match(&self, id: &MatchId) -> Result<&MatchRecord, Refusal> {
        let state = self.records.matches.get(id).ok_or_else(|| Refusal::NoMatch(id.clone()))?;
        Ok(&state.record)
    }

    /// Changes a ticket, and with it its deadline, its queues' counts and its players.
    pub(crate) fn change_ticket<T>(
        &mut self,
        id: &TicketId,
        change: impl FnOnce(&mut TicketRecord) -> T,
    ) -> T {
        let Records { tickets, players, queues, .. } = &mut *self.records;
        let state = tickets.get_mut(id).expect("a command finds a ticket before it changes it");
        let (was_waiting, was_active) = (state.due.is_some(), state.record.is_active());
        let outcome = change(&mut state.record);
        state.due = state.record.deadline(self.book).map(|(due, _)| due);
        let ticket = &state.record;
        if state.due.is_some() != was_waiting {
            for queue in ticket.queues() {
                let queue = queues.get_mut(queue).expect("a ticket's queues load with it");
                queue.change += if was_waiting { -1 } else { 1 };
            }
        }
        for member in ticket.players.iter().filter(|_| ticket.is_active() != was_active) {
            if let Some(player) = players.get_mut(&member.id) {
                player.is_queued = ticket.is_active();
            }
        }
        outcome
    }

    /// Ends a ticket that no match is sending back.
    pub(crate) fn end_ticket(&mut self, id: &TicketId, status: TicketStatus, reason: &Reason) {
        let now = self.now;
        let ticket = self.change_ticket(id, |ticket| {
            ticket.end(status, reason, now);
            ticket.clone()
        });
        self.emit(match status {
            TicketStatus::Expired => Event::TicketExpired { ticket },
            _ => Event::TicketCancelled { ticket },
        });
    }

    /// Fills in what the ladders of a ticket's queues now know of its players.
    pub(crate) fn rate(&self, ticket: &mut TicketRecord, stated: &[Stated]) -> Result<(), Refusal> {
        for (queue, players) in ticket.entries_mut() {
            let Some(queue) = self.book.find_queue(queue) else { continue };
            for (place, player) in players.iter_mut().enumerate() {
                let standing = self.records.standing(&queue.ladder, &player.id);
                let standing = standing.expect("a command names the standings that it reads");
                if standing.suspended {
                    return Err(Refusal::Suspended(player.id.clone()));
                }
                stated.get(place).unwrap_or(&Stated::ALL).restore(player);
                queue.fill(player, standing);
            }
        }
        Ok(())
    }

    /// A stored ticket as its players' ladders now have it. `None` if one of them is suspended.
    pub(crate) fn rerated(&self, id: &TicketId) -> Option<TicketRecord> {
        let state = self.records.tickets.get(id)?;
        let mut ticket = state.record.clone();
        self.rate(&mut ticket, &state.stated).ok().map(|()| ticket)
    }

    /// Gives waiting tickets, and their players, a match.
    pub(crate) fn seat<'t>(
        &mut self,
        record: &MatchRecord,
        tickets: impl Iterator<Item = &'t TicketId>,
    ) {
        let is_ready = record.status == MatchStatus::Ready;
        let (status, now) =
            (if is_ready { TicketStatus::Matched } else { TicketStatus::Proposed }, self.now);
        for id in tickets {
            self.change_ticket(id, |ticket| ticket.seat(&record.id, status, now));
            let Records { tickets, players, .. } = &mut *self.records;
            for member in tickets.get(id).iter().flat_map(|state| &state.record.players) {
                if let Some(player) = players.get_mut(&member.id) {
                    player.enter_match(&record.id);
                }
            }
        }
    }

    /// The tickets of a match that are still kept, and still belong to it.
    pub(crate) fn seated_tickets<'r>(
        &self,
        record: &'r MatchRecord,
    ) -> impl Iterator<Item = &TicketRecord> + use<'_, 'r> {
        let tickets = record.line_up.tickets().filter_map(|id| self.records.tickets.get(id));
        tickets
            .map(|state| &state.record)
            .filter(|ticket| ticket.match_id.as_ref() == Some(&record.id))
    }

    fn seated_ids(&self, record: &MatchRecord) -> Vec<TicketId> {
        self.seated_tickets(record).map(|ticket| ticket.id.clone()).collect()
    }

    /// Keeps a match, and announces nothing.
    pub(crate) fn save(&mut self, record: MatchRecord) -> &mut MatchState {
        let state = self.records.matches.get_mut(&record.id);
        let state = state.expect("a command finds a match before it changes it");
        state.record = record;
        state
    }

    /// Announces the stage that a match has reached.
    pub(crate) fn announce(&mut self, record: &MatchRecord) {
        let r#match = Box::new(record.clone());
        self.emit(match record.status {
            MatchStatus::Proposed => Event::MatchProposed { r#match },
            MatchStatus::Allocating => Event::MatchAllocating { r#match },
            MatchStatus::Ready => Event::MatchReady { r#match },
            MatchStatus::Disputed => Event::MatchDisputed { r#match },
            MatchStatus::Finished | MatchStatus::Aborted => Event::MatchAborted { r#match },
        });
    }

    /// Keeps and announces a match that has gone on a stage. Once it is ready, its tickets are
    /// matched.
    pub(crate) fn advance(&mut self, record: &MatchRecord) {
        if record.status == MatchStatus::Ready {
            let now = self.now;
            for id in self.seated_ids(record) {
                self.change_ticket(&id, |ticket| {
                    ticket.seat(&record.id, TicketStatus::Matched, now);
                });
            }
        }
        self.save(record.clone());
        self.announce(record);
        self.backfill_if_short(&record.id);
    }

    /// Asks for the seats that a match lacks, if it has just become ready and its queue says so.
    pub(crate) fn backfill_if_short(&mut self, id: &MatchId) {
        if let Ok(record) = self.r#match(id)
            && record.status == MatchStatus::Ready
            && let Some(queue) = self.book.find_queue(&record.queue)
            && let Some(open_for) = queue.config().auto_backfill
        {
            let wanted = queue.rules.vacancies(&record.line_up);
            if !wanted.is_empty() {
                let backfill = self.describe_backfill(queue, record, wanted, self.now + open_for);
                self.open_backfill(record.clone(), backfill);
            }
        }
    }

    /// A match's request for players, as the matcher takes it.
    pub(crate) fn describe_backfill(
        &self,
        queue: &QueueRules,
        record: &MatchRecord,
        wanted: Vec<Vacancy>,
        expires: Time,
    ) -> Backfill {
        let tickets =
            self.seated_tickets(record).filter_map(|ticket| ticket.for_queue(&record.queue));
        // A reload may have changed the rules under a running match.
        let tickets = tickets.filter(|ticket| queue.rules.check(ticket).is_ok());
        record.backfill(wanted, expires, tickets.collect())
    }

    /// Keeps a match with its request for players, and announces the request.
    pub(crate) fn open_backfill(&mut self, record: MatchRecord, backfill: Backfill) {
        let (wanted, expires) = (backfill.wanted.clone(), backfill.expires);
        self.save(record.clone()).backfill = Some(backfill);
        self.emit(Event::BackfillOpened { r#match: Box::new(record), wanted, expires });
    }

    /// Frees the players of a match that has ended, and closes its backfill.
    pub(crate) fn release(&mut self, record: &MatchRecord) {
        for seat in record.people().filter(|seat| !record.has_released(&seat.id)) {
            if let Some(player) = self.records.players.get_mut(&seat.id) {
                player.exit_match(&record.id);
            }
        }
        self.close_backfill(&record.id, "its match ended");
    }

    pub(crate) fn close_backfill(&mut self, id: &MatchId, reason: &str) {
        if self.records.matches.get(id).is_some_and(|state| state.backfill.is_some())
            && let Some(state) = self.records.matches.get_mut(id)
        {
            state.backfill = None;
            let (match_id, queue) = (id.clone(), state.record.queue.clone());
            self.emit(Event::BackfillClosed { match_id, queue, reason: reason.into() });
        }
    }

    /// Ends a match unrated, and leaves its tickets as they are.
    pub(crate) fn abort(&mut self, record: &mut MatchRecord, reason: &Reason) {
        record.abort(reason);
        self.save(record.clone());
        self.announce(record);
        self.release(record);
    }

    /// Ends a match unrated, sends back the tickets that are not at fault, and punishes the culprits.
    pub(crate) fn break_up(
        &mut self,
        record: &mut MatchRecord,
        reason: &Reason,
        culprits: &[PlayerId],
        others: Others,
    ) {
        let seats = record.line_up.seats().filter(|seat| culprits.contains(&seat.id));
        record.culprits = seats.map(|seat| seat.id.clone()).collect();
        self.abort(record, reason);
        let (book, now) = (self.book, self.now);
        let is_at_fault = |id: &PlayerId| culprits.contains(id) || record.left.contains(id);
        for id in self.seated_ids(record) {
            let returning = self.rerated(&id).filter(|ticket| {
                let mut players = ticket.players.iter().map(|player| &player.id);
                others != Others::Cancel
                    && !ticket.party_changed
                    && players.all(|player| !is_at_fault(player) && self.may_return(player, &id))
            });
            let event = self.change_ticket(&id, |ticket| {
                let Some(rerated) = returning else {
                    ticket.end(TicketStatus::Cancelled, reason, now);
                    return Event::TicketDropped { ticket: ticket.clone() };
                };
                *ticket = rerated;
                if others == Others::WaitOn {
                    ticket.wait_on(now);
                }
                ticket.send_back(reason, now);
                if ticket.deadline(book).is_some_and(|(due, _)| due < now) {
                    ticket.end(TicketStatus::Expired, reason, now);
                    return Event::TicketExpired { ticket: ticket.clone() };
                }
                Event::TicketReturned { ticket: ticket.clone() }
            });
            self.emit(event);
        }
        if record.unrated {
            return;
        }
        for seat in record.line_up.seats().filter(|seat| culprits.contains(&seat.id)) {
            let had_cooldown = record.left.contains(&seat.id) && book.is_ranked(&record.ladder);
            if !had_cooldown {
                self.give_cooldown(record, &seat.id);
            }
            if self.records.players.get(&seat.id).is_some() {
                let (ladder, player) = (record.ladder.clone(), seat.id.clone());
                self.records.ladder_requests.push(LadderRequest::Dodge { ladder, player });
            }
        }
    }

    /// Not if the player has since queued again, or got a cooldown in another match.
    fn may_return(&self, player: &PlayerId, ticket: &TicketId) -> bool {
        self.records.players.get(player).is_some_and(|player| {
            player.ticket.as_ref() == Some(ticket)
                && player.cooldown_until.is_none_or(|until| until <= self.now)
        })
    }

    /// Notes that a player is no longer in a match.
    pub(crate) fn unseat(&mut self, record: &mut MatchRecord, id: &PlayerId) {
        let Err(place) = record.left.binary_search(id) else { return };
        record.left.insert(place, id.clone());
        record.end_stint(id, self.now);
        if !record.has_released(id)
            && let Some(player) = self.records.players.get_mut(id)
        {
            player.exit_match(&record.id);
        }
    }

    /// A player's record, which is made at first sight.
    pub(crate) fn player_mut(&mut self, id: &PlayerId) -> &mut PlayerRecord {
        if self.records.players.get(id).is_none() {
            self.records.players.insert(id.clone(), PlayerRecord::default());
        }
        self.records.players.get_mut(id).expect("it has just been made")
    }

    /// Keeps and announces a new match that has no tickets, and puts its players in it.
    pub(crate) fn open_private(&mut self, record: &MatchRecord) {
        self.records.match_numbers.pop_front();
        record.people().for_each(|seat| self.player_mut(&seat.id).enter_match(&record.id));
        self.announce(record);
        let state = MatchState { record: record.clone(), backfill: None };
        self.records.matches.insert(record.id.clone(), state);
    }

    /// The id that [`Step::open_private`] uses up next.
    pub(crate) fn next_match_id(&self) -> MatchId {
        match_id(*self.records.match_numbers.front().expect("it named a new match"))
    }

    /// Notes that a player has left a running match. On a ranked ladder they get a cooldown.
    pub(crate) fn mark_left(&mut self, record: &mut MatchRecord, id: &PlayerId) {
        if record.holds(id) && record.is_ranked(self.book) {
            self.give_cooldown(record, id);
        }
        self.unseat(record, id);
        if record.host.as_ref().is_some_and(|host| host.player == *id) {
            record.choose_host();
            self.emit(Event::HostChanged { r#match: Box::new(record.clone()) });
        }
    }

    /// Frees a player who has nobody left to play against. They keep their seat in the result.
    pub(crate) fn release_abandoned(&mut self, record: &mut MatchRecord, id: &PlayerId) {
        if !record.has_released(id)
            && let Some(player) = self.records.players.get_mut(id)
        {
            player.exit_match(&record.id);
        }
        record.abandoned.push(id.clone());
    }

    /// Gives a player the next of the cooldowns of this match's queue.
    pub(crate) fn give_cooldown(&mut self, record: &MatchRecord, id: &PlayerId) {
        let Some(player) = self.records.players.get_mut(id) else { return };
        let cooldowns = &self.book.queue_config(&record.queue).cooldowns;
        let forgive_after = self.book.config().server.forgive_dodges_after;
        let Some(until) = player.count_dodge(cooldowns, forgive_after, self.now) else { return };
        let ticket = player.active_ticket().cloned();
        if let Some(ticket) = ticket.filter(|ticket| self.waiting_ticket(ticket).is_some()) {
            self.end_ticket(&ticket, TicketStatus::Cancelled, &Reason::Barred);
        }
        self.emit(Event::PlayerCooldown { player: id.clone(), queue: record.queue.clone(), until });
    }
}

/// Refuses a list, under this key of a request, that names someone who never had a seat.
pub(crate) fn check_seated(
    record: &MatchRecord,
    key: &str,
    players: &[PlayerId],
) -> Result<(), Fault> {
    match players.iter().find(|player| !record.has_seat_for(player)) {
        Some(stranger) => Err(Fault::at(key, format!("`{stranger}` is not in this match"))),
        None => Ok(()),
    }
}
