//! The players who have queued, and whose wait has not ended.

use evenmatch_terms::{Name, Points, Span, Time};
use foldhash::HashMap;

use super::players::key_of;
use crate::{Fact, Waiter, Waiters};

/// Players past this many are left out until there is room.
const MOST_FOLLOWED: usize = 1_000_000;

/// By the key of the player, who has at most one ticket at a time.
#[derive(Clone, Debug, Default)]
pub(crate) struct OpenWaits(HashMap<u64, OpenWait>);

#[derive(Clone, Debug)]
pub(super) struct OpenWait {
    pub(super) queue: Name,
    pub(super) region: Option<Name>,
    pub(super) role: Option<Name>,
    pub(super) rating: Points,
    pub(super) since: Time,
    pub(super) is_first_of_ticket: bool,
}

impl OpenWaits {
    pub(crate) fn record(&mut self, fact: &Fact) {
        match fact {
            Fact::Queued(ticket) => self.open(ticket),
            Fact::Backfilled(ticket) | Fact::Dropped(ticket) => self.close(&ticket.players),
            Fact::Formed(formed) => self.close(&formed.players),
            Fact::Unmatched(ticket) => self.close(&ticket.players),
            Fact::Rated(_) | Fact::Census(_) => {}
        }
    }

    /// Lets go of the waits that began before this moment.
    pub(crate) fn forget_before(&mut self, moment: Time) {
        self.0.retain(|_, wait| wait.since >= moment);
    }

    /// Each wait that may still last, with its length so far.
    pub(super) fn at(
        &self,
        now: Time,
        longest: Option<Span>,
    ) -> impl Iterator<Item = (&OpenWait, Span)> {
        let waits = self.0.values().map(move |wait| (wait, (now - wait.since).max(Span::ZERO)));
        waits.filter(move |(_, waited)| longest.is_none_or(|longest| *waited <= longest))
    }

    fn open(&mut self, ticket: &Waiters) {
        if self.0.len() >= MOST_FOLLOWED {
            return;
        }
        for (place, player) in ticket.players.iter().enumerate() {
            let wait = OpenWait {
                queue: ticket.queue.clone(),
                region: ticket.region.clone(),
                role: player.role.clone(),
                rating: player.rating,
                since: ticket.at - player.waited,
                is_first_of_ticket: place == 0,
            };
            self.0.insert(key_of(&player.id), wait);
        }
    }

    fn close(&mut self, players: &[Waiter]) {
        for player in players {
            self.0.remove(&key_of(&player.id));
        }
    }
}
