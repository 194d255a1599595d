//! What is going to happen, soonest first.

use std::collections::BTreeMap;

use evenmatch_terms::{MatchId, PlayerId, Points, TicketId, Time};

use crate::behaviour::ReadyAnswer;

/// A person, or a party that this person leads, comes online for so many games.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Arrival {
    pub(super) at: Time,
    pub(super) leader: u32,
    pub(super) size: u16,
    pub(super) games: u16,
}

pub(super) enum ScheduledAction {
    Arrive(Arrival),
    Queue {
        leader: usize,
    },
    GiveUp(TicketId),
    Answer(MatchId, ReadyAnswer),
    Leave(MatchId, PlayerId),
    /// A match ends. `gap` is the true one between its teams as they began.
    Finish {
        match_id: MatchId,
        gap: Points,
    },
}

#[derive(Default)]
pub(super) struct Agenda {
    /// Latest first. There are many, and they would slow the tree.
    arrivals: Vec<Arrival>,
    /// By time, and then in the order in which they were added.
    actions: BTreeMap<(Time, u64), ScheduledAction>,
    added: u64,
}

impl Agenda {
    pub(super) fn plan(&mut self, arrivals: Vec<Arrival>) {
        self.arrivals.extend(arrivals);
        self.arrivals.sort_unstable_by(|a, b| b.cmp(a));
    }

    pub(super) fn add(&mut self, at: Time, action: ScheduledAction) {
        self.added += 1;
        self.actions.insert((at, self.added), action);
    }

    pub(super) fn next_time(&self) -> Option<Time> {
        let action = self.actions.first_key_value().map(|((at, _), _)| *at);
        self.arrivals.last().map(|arrival| arrival.at).into_iter().chain(action).min()
    }

    pub(super) fn pop(&mut self) -> Option<ScheduledAction> {
        let next = self.next_time()?;
        let arrival = self.arrivals.pop_if(|arrival| arrival.at == next);
        arrival.map(ScheduledAction::Arrive).or_else(|| Some(self.actions.pop_first()?.1))
    }
}
