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
    /// The match of the party that this person leads ends.
    Finish {
        leader: u32,
        lopsided: bool,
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

    /// The people who plan to come online after one moment, and up to another.
    pub(super) fn arriving(&self, after: Time, until: Time) -> impl Iterator<Item = usize> {
        let steps = self.planned.iter().rev().skip_while(move |step| step.0 <= after);
        steps.take_while(move |step| step.0 <= until).flat_map(|step| match step.1 {
            Step::Arrive { leader, size, .. } => {
                leader as usize..leader as usize + usize::from(size)
            }
            _ => 0..0,
        })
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
