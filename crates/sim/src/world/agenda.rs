//! What is going to happen, soonest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use evenmatch_terms::Time;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Step {
    /// A person, or a party that this person leads, comes online.
    Arrive {
        leader: u32,
        size: u16,
        games: u16,
    },
    Queue {
        leader: u32,
    },
    /// Patience runs out for the ticket that began to wait this long ago.
    GiveUp {
        leader: u32,
        waited_ms: u32,
    },
    /// The match at this place among those being played ends.
    Finish {
        game: u32,
    },
}

#[derive(Default)]
pub(super) struct Agenda {
    /// The day's arrivals, latest first. There are many, and they would slow the heap.
    planned: Vec<(Time, Step)>,
    added: BinaryHeap<Reverse<(Time, Step)>>,
}

impl Agenda {
    pub(super) fn plan(&mut self, steps: impl IntoIterator<Item = (Time, Step)>) {
        self.planned.extend(steps);
        self.planned.sort_unstable_by_key(|step| Reverse(*step));
    }

    pub(super) fn add(&mut self, at: Time, step: Step) {
        self.added.push(Reverse((at, step)));
    }

    pub(super) fn next_time(&self) -> Option<Time> {
        let added = self.added.peek().map(|step| step.0.0);
        self.planned.last().map(|step| step.0).into_iter().chain(added).min()
    }

    pub(super) fn take_due(&mut self, now: Time) -> Option<(Time, Step)> {
        let next = self.next_time().filter(|next| *next <= now)?;
        self.planned.pop_if(|step| step.0 == next).or_else(|| self.added.pop().map(|step| step.0))
    }
}
