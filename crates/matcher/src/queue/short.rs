//! Whether a match that may start short, or with bots, should wait for more players.
//!
//! One more player spares everyone an empty seat, and costs everyone the wait for that player. So a
//! match waits while players come fast enough, which is judged by when its own players came. Such a
//! match is treated as in a queue that never starts short: even when full, it forms on its merits.

use evenmatch_terms::Span;
use smallvec::SmallVec;

use crate::entry::{PoolEntry, Slot};
use crate::view::View;

/// A ticket passes up a full match only if there is time to fill so many more before it expires.
const REFILLS: f64 = 1.5;

/// Whether the anchor should pass up this roster, which is the fullest that it can have now.
pub(super) fn is_worth_waiting(
    view: &View,
    anchor: &PoolEntry,
    roster: &[Slot],
    has_surplus: bool,
) -> bool {
    let (config, seats) = (&view.rules.config, view.rules.shape.size);
    let rate = players_per_second(view, roster);
    if view.entries(roster).map(PoolEntry::size).sum::<usize>() == seats {
        let time_left = config.timeout - anchor.waited(view.now);
        let could_fill_again = rate * time_left.secs_f64() > REFILLS * seats as f64;
        if has_surplus || !could_fill_again {
            return false;
        }
    }
    let cost_of_a_seat = config.costs.empty_seats * 100.0 / seats as f64;
    rate * cost_of_a_seat > config.costs.wait
}

/// The fastest rate at which the roster has surely grown, over any stretch up to now. An old ticket
/// has seen earlier matches leave without it, so its whole wait would understate the rate.
fn players_per_second(view: &View, roster: &[Slot]) -> f64 {
    let live = view.entries(roster).filter(|entry| !entry.stored);
    let mut waits: SmallVec<[(Span, usize); 12]> =
        live.map(|entry| (entry.waited(view.now), entry.size())).collect();
    waits.sort_unstable();
    let longest = waits.last().map_or(Span::ZERO, |(wait, _)| *wait);
    let (mut tickets, mut players, mut fastest) = (0.0, 0.0, 0.0);
    for (wait, size) in waits.into_iter().take_while(|(wait, _)| *wait < longest) {
        (tickets, players) = (tickets + 1.0, players + size as f64);
        // A count of arrivals may be off by its root, and the stretch was chosen to end on one.
        let sure = (tickets - f64::sqrt(tickets) - 1.0) / tickets;
        fastest = f64::max(fastest, sure * players / wait.max(view.rules.config.tick).secs_f64());
    }
    fastest
}
