//! Finding the events, tickets and matches that name a player.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_engine::{Event, MatchRecord, Recorded, TicketRecord, match_number};
use evenmatch_terms::{PlayerId, TicketId};

use crate::sql::{Db, Value, params};
use crate::{Result, events, mentions};

const READ_AT_ONCE: usize = 500;

/// What may name a player. Retention keeps events for as long as their tickets and matches, so the
/// index of events leads to all of them.
#[derive(Default)]
pub(super) struct PlayerRecords {
    /// The positions of events.
    pub(super) events: Vec<u64>,
    /// The ids of the player's own tickets, whether or not they are still kept.
    pub(super) own_tickets: BTreeSet<TicketId>,
    /// The tickets that are kept, by number.
    pub(super) tickets: BTreeMap<u64, TicketRecord>,
    /// The numbers of matches.
    pub(super) matches: BTreeSet<u64>,
}

impl PlayerRecords {
    /// It also visits each event, in order.
    pub(super) fn find(
        db: &mut Db,
        player: &PlayerId,
        mut visit: impl FnMut(Recorded) -> Result<()>,
    ) -> Result<Self> {
        let (positions, mut records) = (mentions::anywhere(db, player)?, Self::default());
        let mut tickets = BTreeSet::new();
        for positions in positions.chunks(READ_AT_ONCE) {
            for recorded in events::at(db, positions)? {
                tickets.extend(recorded.event.ticket().map(|ticket| ticket.id.clone()));
                records.note(player, &recorded.event);
                visit(recorded)?;
            }
        }
        let sql = "SELECT number, body FROM tickets WHERE id = ANY($1)";
        let ids = tickets.iter().chain(&records.own_tickets).map(Value::of);
        let query = db.ask_keys(sql, params![], ids)?;
        records.tickets.extend(db.collect(query, |row| Ok((row.get(0)?, row.json(1)?)))?);
        // A match's backfill holds the avoid lists of its tickets.
        let of_tickets = records.tickets.values().filter_map(|ticket| ticket.match_id.as_ref());
        records.matches.extend(of_tickets.filter_map(match_number));
        Ok(Self { events: positions, ..records })
    }

    fn note(&mut self, player: &PlayerId, event: &Event) {
        let own = event.ticket().filter(|ticket| ticket.holds(player));
        self.own_tickets.extend(own.map(|ticket| ticket.id.clone()));
        if let Some(record) = event.r#match() {
            let seats = record.line_up.seats().filter(|seat| seat.id == *player);
            self.own_tickets.extend(seats.filter_map(|seat| seat.ticket.clone()));
            self.matches.extend(match_number(&record.id));
        }
        if let Event::MatchFinished(finished) = event {
            self.matches.extend(match_number(&finished.match_id));
        }
    }

    /// The matches that are kept and have a seat in the player's name, oldest first.
    pub(super) fn seated_in(&self, db: &mut Db, player: &PlayerId) -> Result<Vec<MatchRecord>> {
        let sql = "SELECT body FROM matches WHERE number = ANY($1) ORDER BY number";
        let query = db.ask_keys(sql, params![], self.matches.iter().map(Value::of))?;
        let mut records: Vec<MatchRecord> = db.collect(query, |row| row.json(0))?;
        records.retain(|record| record.line_up.seats().any(|seat| seat.id == *player));
        Ok(records)
    }
}
