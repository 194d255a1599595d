//! Loading and locking the records that commands name.

use std::collections::BTreeSet;
use std::mem::take;

use evenmatch_engine::{
    KnownValues, Missing, Needs, QueueLoad, Records, Rulebook, Table, match_id, match_number,
    ticket_id,
};
use evenmatch_terms::{Name, PlayerId, TicketId};
use foldhash::HashMap;

use crate::numbers::Sequence;
use crate::sql::{Query, Row, Value, params};
use crate::{Result, Tx, erased_suspensions, ladders, matches, players, queues, rooms, tickets};

/// A batch's records, with what the store alone knows of them.
pub(super) struct Loaded {
    pub(super) records: Records,
    /// The keys that ladders know the stored players by.
    pub(super) keys: HashMap<PlayerId, u64>,
    /// Keys for players who may be about to get their first ticket.
    pub(super) spare_keys: Vec<u64>,
    /// How many of the players who were looked for are not stored.
    strangers: usize,
    /// Ticket numbers whose ids a caller may have chosen for a ticket of their own.
    unchecked_numbers: Vec<u64>,
}

impl Loaded {
    pub(super) fn new() -> Self {
        Self {
            records: Records::unloaded(),
            keys: HashMap::default(),
            spare_keys: Vec::new(),
            strangers: 0,
            unchecked_numbers: Vec::new(),
        }
    }

    /// Loads until `name` names nothing that is missing.
    pub(super) fn meet(
        &mut self,
        tx: &mut Tx<'_>,
        book: &Rulebook,
        name: impl Fn(&mut Needs<'_>),
    ) -> Result<()> {
        loop {
            let mut needs = Needs::new(book, &self.records);
            name(&mut needs);
            let missing = needs.into_missing();
            if missing.is_met_by(&self.records) {
                return Ok(());
            }
            self.load(tx, missing)?;
        }
    }

    /// Loads as much as the order of locks allows.
    fn load(&mut self, tx: &mut Tx<'_>, mut missing: Missing) -> Result<()> {
        if !missing.rooms.is_empty() {
            let found = tx.ask_keys(rooms::LOCK, params![], missing.rooms.iter().map(Value::of))?;
            return fill(tx, found, missing.rooms, &mut self.records.rooms, rooms::read_state)
                .map(drop);
        }
        if !missing.matches.is_empty() {
            missing.tickets.clear();
        }
        if !missing.matches.is_empty() || missing.tickets_name_players {
            missing.players.clear();
            missing.standings.clear();
        }
        // A standing is read only once its player is locked, so that no result slips between.
        if !missing.players.is_empty() {
            missing.standings.clear();
        }

        let numbers = missing.matches.iter().filter_map(match_number);
        let found_matches =
            tx.ask_keys(matches::LOCK, params![], numbers.map(|n| Value::Int(n.cast_signed())))?;
        let found_tickets =
            tx.ask_keys(tickets::LOCK, params![], missing.tickets.iter().map(Value::of))?;
        let found_players =
            tx.ask_keys(players::LOCK, params![], missing.players.iter().map(Value::of))?;
        let shared = UnlockedRecords::ask(tx, &missing)?;
        let candidates = take(&mut self.unchecked_numbers);
        let ids: Vec<TicketId> = candidates.iter().copied().map(ticket_id).collect();
        let sql = "SELECT id FROM tickets WHERE id = ANY($1)";
        let taken = tx.ask_keys(sql, params![], ids.iter().map(Value::of))?;
        let have_tickets = self.records.ticket_numbers.len() + candidates.len();
        let new_tickets =
            tx.reserve(Sequence::Tickets, missing.new_tickets.saturating_sub(have_tickets))?;
        let have_matches = self.records.match_numbers.len();
        let new_matches =
            tx.reserve(Sequence::Matches, missing.new_matches.saturating_sub(have_matches))?;
        let strangers = if missing.new_tickets > 0 { take(&mut self.strangers) } else { 0 };
        let new_keys = tx.reserve(Sequence::Players, strangers)?;

        self.load_standings(tx, &missing)?;
        let Self { records, keys, .. } = self;
        fill(tx, found_matches, missing.matches, &mut records.matches, |row| {
            Ok((match_id(row.get(0)?), matches::read_state(row)?))
        })?;
        fill(tx, found_tickets, missing.tickets, &mut records.tickets, |row| {
            tickets::read_state(row).map(|state| (state.record.id.clone(), state))
        })?;
        self.strangers += fill(tx, found_players, missing.players, &mut records.players, |row| {
            let (id, key, record) = players::read(row)?;
            keys.insert(id.clone(), key);
            Ok((id, record))
        })?;
        shared.collect(tx, missing.queues, records)?;
        let taken: BTreeSet<TicketId> = tx.collect(taken, |row| row.get(0))?.into_iter().collect();
        for (number, id) in candidates.into_iter().zip(ids) {
            let is_in_this_batch =
                records.tickets.is_loaded(&id) && records.tickets.get(&id).is_some();
            if !is_in_this_batch && !taken.contains(&id) {
                records.ticket_numbers.push_back(number);
            }
        }
        records.match_numbers.extend(tx.numbers(new_matches)?);
        self.unchecked_numbers = tx.numbers(new_tickets)?;
        self.spare_keys.extend(tx.numbers(new_keys)?);
        Ok(())
    }

    fn load_standings(&mut self, tx: &mut Tx<'_>, missing: &Missing) -> Result<()> {
        if missing.standings.is_empty() {
            return Ok(());
        }
        let erased = erased_suspensions::Lookup::begin(tx)?;
        for (ladder, ids) in &missing.standings {
            let keys: Vec<Option<u64>> = ids.iter().map(|id| self.keys.get(id).copied()).collect();
            let standings = ids.iter().cloned().zip(ladders::matchable(tx, ladder, &keys)?);
            self.records.standings.entry(ladder.clone()).or_default().extend(standings);
        }
        for (ladder, id) in erased.among(tx, missing.standings.values().flatten())? {
            let standing = self.records.standings.get_mut(&ladder).and_then(|all| all.get_mut(id));
            standing.into_iter().for_each(|standing| standing.suspended = true);
        }
        Ok(())
    }
}

/// Puts a query's rows in a table, and gives how many of the wanted keys had none.
fn fill<K: Clone + Ord + std::hash::Hash, V>(
    tx: &mut Tx<'_>,
    query: Query,
    wanted: BTreeSet<K>,
    table: &mut Table<K, V>,
    mut read: impl FnMut(Row<'_>) -> Result<(K, V)>,
) -> Result<usize> {
    tx.visit(query, |row| read(row).map(|(key, value)| table.load(key, Some(value))))?;
    let absent: Vec<K> = wanted.into_iter().filter(|key| !table.is_loaded(key)).collect();
    let count = absent.len();
    absent.into_iter().for_each(|key| table.load(key, None));
    Ok(count)
}

/// What many transactions read at once, and none locks. So `max_tickets` may be passed by a batch
/// for each node, and a match may commit a moment after its queue was paused on another node.
struct UnlockedRecords {
    states: Query,
    waiting: Query,
    regions: Option<Query>,
    known_values: Option<Query>,
}

impl UnlockedRecords {
    fn ask(tx: &mut Tx<'_>, missing: &Missing) -> Result<Self> {
        let counters: Vec<String> = missing.queues.iter().map(queues::waiting_counter).collect();
        let (states, waiting) = (
            "SELECT name, state FROM queues WHERE name = ANY($1)",
            "SELECT name, value FROM counters WHERE name = ANY($1)",
        );
        let known_values = "SELECT kind, digest FROM known_values";
        Ok(Self {
            states: tx.ask_keys(states, params![], missing.queues.iter().map(Value::of))?,
            waiting: tx.ask_keys(waiting, params![], counters.iter().map(Value::of))?,
            regions: missing.regions.then(|| tx.ask(queues::REGIONS, params![])).transpose()?,
            known_values: (missing.known_values.then(|| tx.ask(known_values, params![])))
                .transpose()?,
        })
    }

    fn collect(self, tx: &mut Tx<'_>, names: BTreeSet<Name>, records: &mut Records) -> Result<()> {
        let states = tx.collect(self.states, |row| Ok((row.get::<Name>(0)?, row.json(1)?)))?;
        let states: HashMap<Name, Option<_>> = states.into_iter().collect();
        let counts = tx.collect(self.waiting, |row| Ok((row.get(0)?, row.get(1)?)))?;
        let counts: HashMap<String, i64> = counts.into_iter().collect();
        for name in names {
            let counter = queues::waiting_counter(&name);
            let state = states.get(&name).copied().flatten().unwrap_or_default();
            let waiting = counts.get(&counter).unwrap_or(&0) + tx.change_of(&counter);
            records.queues.insert(name, QueueLoad { state, waiting, change: 0 });
        }
        if let Some(query) = self.regions {
            records.regions = Some(tx.collect(query, queues::read_region)?.into_iter().collect());
        }
        if let Some(query) = self.known_values {
            let known = records.known_values.insert(KnownValues::default());
            tx.visit(query, |row| {
                known.load(row.get(0)?, row.get(1)?);
                Ok(())
            })?;
        }
        Ok(())
    }
}
