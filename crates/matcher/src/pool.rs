//! The waiting tickets, in order of rating.

use std::cell::{Cell, OnceCell};
use std::cmp::Ordering;

use evenmatch_terms::{PlayerId, Points, Span, TicketId, Time};
use foldhash::HashMap;

use crate::MAX_ROLES;
use crate::entry::{PoolEntry, Slot};
use crate::rules::{RoleCounts, RoleSet, each_role};

/// Joining and leaving take constant time. [`Pool::reindex`] then brings the order up to date.
#[derive(Debug, Default)]
pub(crate) struct Pool {
    /// Waiting tickets and stored opponents, by slot.
    pub(crate) entries: Vec<PoolEntry>,
    statuses: Vec<SlotState>,
    dormant: usize,
    free: Vec<Slot>,
    /// Slots that are empty, but that `order` may still point at.
    vacated: Vec<Slot>,
    order: Vec<PoolKey>,
    sorted: usize,
    /// By direction, kind and position: how many more keys a walk is known to pass from there.
    skips: [[OnceCell<Vec<Cell<u32>>>; MAX_ROLES + 3]; 2],
    by_ticket: HashMap<TicketId, Slot>,
    by_player: HashMap<PlayerId, Slot>,
    /// How many waiting players could take each role.
    able: [usize; MAX_ROLES],
    located: usize,
    is_selective: usize,
    entries_made: u64,
    /// No waiting ticket is older than this, none has a wider window, and none more leeway.
    oldest: Option<Time>,
    pub(crate) extra_window: Points,
    pub(crate) leeway: Points,
}

/// What a scan needs to know of an entry, kept small so that a scan stays in the cache.
#[derive(Debug)]
pub(crate) struct PoolKey {
    pub(crate) partition: u64,
    pub(crate) rating: Points,
    pub(crate) since: Time,
    pub(crate) slot: Slot,
    pub(crate) roles: RoleSet,
    pub(crate) size: u8,
    extra_window: f32,
    leeway: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SlotState {
    /// The slot is empty, or holds a stored opponent.
    Absent,
    Active,
    /// It waits, but could meet too few of the others for searches to look at it.
    Dormant,
}

/// Which tickets a walk stops at.
#[derive(Clone, Copy)]
pub(crate) enum Filter {
    /// Dormant ones too.
    Waiting,
    Any,
    Single,
    Able(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Down,
    Up,
}

impl PoolKey {
    /// Of equal ratings the oldest is on top, where a walk down meets it first.
    fn compare(&self, other: &Self) -> Ordering {
        let by_rating = || self.rating.total_cmp(&other.rating);
        let by_age = || (other.since, other.slot).cmp(&(self.since, self.slot));
        self.partition.cmp(&other.partition).then_with(by_rating).then_with(by_age)
    }
}

impl Pool {
    pub(crate) fn len(&self) -> usize {
        self.by_ticket.len()
    }

    pub(crate) fn players(&self) -> usize {
        self.by_player.len()
    }

    pub(crate) fn slot_of(&self, ticket: &str) -> Option<Slot> {
        self.by_ticket.get(ticket).copied()
    }

    pub(crate) fn slot_of_player(&self, player: &str) -> Option<Slot> {
        self.by_player.get(player).copied()
    }

    pub(crate) fn entry(&self, slot: Slot) -> &PoolEntry {
        &self.entries[slot as usize]
    }

    /// Whether the ticket waits, and is not dormant.
    pub(crate) fn is_active(&self, slot: Slot) -> bool {
        self.statuses[slot as usize] == SlotState::Active
    }

    fn is_waiting(&self, slot: Slot) -> bool {
        self.statuses[slot as usize] != SlotState::Absent
    }

    pub(crate) fn active(&self) -> usize {
        self.len() - self.dormant
    }

    pub(crate) fn make_dormant(&mut self, slot: Slot) {
        self.statuses[slot as usize] = SlotState::Dormant;
        self.dormant += 1;
    }

    pub(crate) fn wake(&mut self, slot: Slot) {
        self.statuses[slot as usize] = SlotState::Active;
        self.dormant -= 1;
        self.skips = Default::default();
    }

    /// At least as long as any ticket has waited.
    pub(crate) fn longest_wait(&self, now: Time) -> Span {
        self.oldest.map_or(Span::ZERO, |since| (now - since).max(Span::ZERO))
    }

    pub(crate) fn could_fill(&self, seats: &RoleCounts) -> bool {
        seats.iter().zip(self.able).all(|(seats, able)| usize::from(*seats) <= able)
    }

    pub(crate) fn any_located(&self) -> bool {
        self.located > 0
    }

    pub(crate) fn any_selective(&self) -> bool {
        self.is_selective > 0
    }

    /// Stores an entry that does not wait.
    pub(crate) fn store(&mut self, mut entry: PoolEntry) -> Slot {
        self.entries_made += 1;
        entry.number = self.entries_made;
        if let Some(slot) = self.free.pop() {
            self.entries[slot as usize] = entry;
            return slot;
        }
        self.entries.push(entry);
        self.statuses.push(SlotState::Absent);
        (self.entries.len() - 1) as Slot
    }

    pub(crate) fn take(&mut self, slot: Slot) -> PoolEntry {
        self.vacated.push(slot);
        std::mem::take(&mut self.entries[slot as usize])
    }

    pub(crate) fn insert(&mut self, entry: PoolEntry) -> Slot {
        // A queue that is paused gets no ticks, and must not grow as tickets come and go.
        if self.vacated.len() > 1024 + self.len() {
            self.reindex();
        }
        let slot = self.store(entry);
        self.count(slot, usize::wrapping_add);
        let entry = &self.entries[slot as usize];
        self.statuses[slot as usize] = SlotState::Active;
        self.by_ticket.insert(entry.ticket.id.clone(), slot);
        for player in &entry.ticket.players {
            self.by_player.insert(player.id.clone(), slot);
        }
        self.order.push(PoolKey {
            partition: entry.partition,
            rating: entry.rating,
            since: entry.since,
            slot,
            roles: entry.roles(),
            size: entry.size() as u8,
            extra_window: rounded_up(entry.extra_window),
            leeway: rounded_up(entry.leeway),
        });
        slot
    }

    pub(crate) fn remove(&mut self, slot: Slot) -> PoolEntry {
        self.count(slot, usize::wrapping_sub);
        let entry = self.take(slot);
        let status = std::mem::replace(&mut self.statuses[slot as usize], SlotState::Absent);
        self.dormant -= usize::from(status == SlotState::Dormant);
        self.by_ticket.remove(&entry.ticket.id);
        for player in &entry.ticket.players {
            self.by_player.remove(&player.id);
        }
        entry
    }

    /// Changes an entry in any way but its rating, its partition or its players.
    pub(crate) fn amend(&mut self, slot: Slot, change: impl FnOnce(&mut PoolEntry)) {
        self.count(slot, usize::wrapping_sub);
        change(&mut self.entries[slot as usize]);
        self.count(slot, usize::wrapping_add);
    }

    /// Adds an entry to the counts, or takes it out of them.
    fn count(&mut self, slot: Slot, apply: impl Fn(usize, usize) -> usize) {
        let entry = &self.entries[slot as usize];
        self.located = apply(self.located, entry.located.into());
        self.is_selective = apply(self.is_selective, entry.is_selective.into());
        for role in entry.members.iter().flat_map(|member| each_role(member.widest)) {
            self.able[role] = apply(self.able[role], (!entry.stored).into());
        }
    }

    /// Drops the keys of tickets that have gone, and sorts in those of new ones.
    pub(crate) fn reindex(&mut self) {
        let grown = self.sorted < self.order.len();
        if !grown && self.vacated.is_empty() {
            return;
        }
        let (mut oldest, mut extra_window, mut leeway) = (Time::from_millis(i64::MAX), 0f32, 0f32);
        self.order.retain(|key| {
            let stays = self.statuses[key.slot as usize] != SlotState::Absent;
            if stays {
                oldest = oldest.min(key.since);
                extra_window = extra_window.max(key.extra_window);
                leeway = leeway.max(key.leeway);
            }
            stays
        });
        if grown {
            self.order.sort_by(PoolKey::compare);
        }
        self.free.append(&mut self.vacated);
        self.skips = Default::default();
        self.sorted = self.order.len();
        self.oldest = (!self.order.is_empty()).then_some(oldest);
        (self.extra_window, self.leeway) = (extra_window.into(), leeway.into());
    }

    /// Every key as of the last reindexing, and after them any that are newer.
    pub(crate) fn order(&self) -> &[PoolKey] {
        &self.order
    }

    /// The keys of the active tickets.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &PoolKey> {
        self.order.iter().filter(|key| self.is_active(key.slot))
    }

    pub(crate) fn waiting_keys(&self) -> impl Iterator<Item = &PoolKey> {
        self.order.iter().filter(|key| self.is_waiting(key.slot))
    }

    /// The position just above every key of this rating.
    pub(crate) fn above(&self, partition: u64, rating: Points) -> usize {
        self.order[..self.sorted]
            .partition_point(|s| (s.partition, s.rating) <= (partition, rating))
    }

    /// Where the walks for a ticket start: next to the oldest of its rating. If they all came
    /// within `moment`, it is the ticket's own place, so that each search meets different ones.
    pub(crate) fn origin(&self, slot: Slot, moment: Span) -> usize {
        let entry = self.entry(slot);
        let top = self.above(entry.partition, entry.rating);
        let below = &self.order[..top];
        if below.last().is_none_or(|oldest| oldest.since + moment < entry.since) {
            return top;
        }
        below.partition_point(|key| {
            (key.partition, key.rating) < (entry.partition, entry.rating)
                || (key.since, key.slot) >= (entry.since, slot)
        })
    }

    /// How many tickets waited within this distance of a rating, at the last reindexing.
    pub(crate) fn crowd_at(&self, partition: u64, rating: Points, distance: Points) -> usize {
        let lowest = (rating - distance).next_down();
        self.above(partition, rating + distance).saturating_sub(self.above(partition, lowest))
    }

    /// The active tickets below `position`, or from it upward, nearest first.
    pub(crate) fn walk(&self, position: usize, way: Direction) -> impl Iterator<Item = &PoolKey> {
        self.walk_among(Filter::Any, position, way)
    }

    pub(crate) fn walk_among(
        &self,
        filter: Filter,
        mut position: usize,
        way: Direction,
    ) -> impl Iterator<Item = &PoolKey> {
        std::iter::from_fn(move || {
            let key;
            (key, position) = self.step(position, way, filter)?;
            Some(key)
        })
    }

    /// A walk's first ticket of this kind, and the position from which it would go on.
    pub(crate) fn step(
        &self,
        from: usize,
        way: Direction,
        filter: Filter,
    ) -> Option<(&PoolKey, usize)> {
        let order = &self.order[..self.sorted];
        let ahead = |at: usize, by: usize| match way {
            Direction::Down => at.wrapping_sub(by),
            Direction::Up => at + by,
        };
        let table = match filter {
            Filter::Waiting => 0,
            Filter::Any => 1,
            Filter::Single => 2,
            Filter::Able(role) => 3 + role,
        };
        let is_wanted = |key: &PoolKey| match filter {
            Filter::Waiting => self.is_waiting(key.slot),
            Filter::Any => self.is_active(key.slot),
            Filter::Single => key.size == 1 && self.is_active(key.slot),
            Filter::Able(role) => key.roles >> role & 1 == 1 && self.is_active(key.slot),
        };
        let passes = |at| order.get(at).is_some_and(|key| !is_wanted(key));
        let mut at = ahead(from, usize::from(way == Direction::Down));
        // Each gap that is crossed learns the skip of the next, so long gaps soon cost little.
        while passes(at) {
            let skips = &self.skips[way as usize][table];
            let skips = skips.get_or_init(|| vec![Cell::new(0); order.len()]);
            let next = ahead(at, 1 + skips[at].get() as usize);
            if passes(next) {
                skips[at].update(|skip| skip + 1 + skips[next].get());
            }
            at = ahead(at, 1 + skips[at].get() as usize);
        }
        Some((order.get(at)?, at + usize::from(way == Direction::Up)))
    }
}

fn rounded_up(points: Points) -> f32 {
    if points == 0.0 { 0.0 } else { (points as f32).next_up() }
}
