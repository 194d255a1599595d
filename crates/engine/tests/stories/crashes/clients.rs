//! Backends that race for a few players, and send again whatever got no answer.

use evenmatch_engine::{MatchStatus, TicketState};
use evenmatch_testkit::history::{Call, Request};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Dice;
use super::disk::Disk;

/// The queues that a ticket may name, and the size of its party.
const TICKETS: [(&[&str], usize); 6] = [
    (&["duel"], 1),
    (&["checked"], 1),
    (&["doubles"], 1),
    (&["doubles"], 2),
    (&["duel", "checked"], 1),
    (&["doubles", "checked", "duel"], 1),
];

pub(super) struct Clients {
    pub(super) calls: Vec<Call>,
    to_send_again: Vec<Request>,
    players: usize,
}

impl Clients {
    pub(super) fn new(dice: &mut Dice) -> Self {
        Self { calls: Vec::new(), to_send_again: Vec::new(), players: dice.random_range(6..30) }
    }

    /// What is asked in one turn. After the storm, nobody new queues.
    pub(super) fn requests(
        &mut self,
        disk: &Disk,
        is_storm: bool,
        dice: &mut Dice,
    ) -> Vec<Request> {
        let mut requests = std::mem::take(&mut self.to_send_again);
        requests.extend(is_storm.then(|| self.queue_somebody(dice)));
        requests.extend(disk.tickets.values().filter_map(|ticket| tend(disk, ticket, dice)));
        requests.shuffle(dice);
        requests
    }

    pub(super) fn take_answers(&mut self, calls: Vec<Call>) {
        let in_doubt = calls.iter().filter(|call| call.is_in_doubt());
        self.to_send_again.extend(in_doubt.map(|call| call.request.clone()));
        self.calls.extend(calls);
    }

    fn queue_somebody(&self, dice: &mut Dice) -> Request {
        let ((queues, size), first) =
            (TICKETS.choose(dice).unwrap(), dice.random_range(0..self.players));
        let players = (first..first + size).map(|number| format!("p{}", number % self.players));
        let ticket = format!("t{}", self.calls.len());
        Request::Queue { ticket, queues: queues.to_vec(), players: players.collect() }
    }
}

/// What a ticket's backend does next, if anything. Each one reports, so results can disagree.
fn tend(disk: &Disk, state: &TicketState, dice: &mut Dice) -> Option<Request> {
    let cancel = || Request::Cancel { ticket: state.record.id.to_string() };
    let Some(id) = &state.record.match_id else {
        return (state.record.is_active() && dice.random_bool(0.04)).then(cancel);
    };
    let status = disk.matches[id].record.status;
    if !matches!(status, MatchStatus::Proposed | MatchStatus::Ready) {
        return None;
    }
    let players = state.record.players.iter().map(|player| player.id.to_string()).collect();
    match (status, id.to_string(), dice.random_range(0..40)) {
        (_, _, 0) => Some(cancel()),
        (MatchStatus::Proposed, id, 1) => Some(Request::Decline { id, players }),
        (MatchStatus::Proposed, id, ..20) => Some(Request::Accept { id, players }),
        (_, id, ..3) => Some(Request::Report { id, ranks: [2, 1] }),
        (_, id, ..8) => Some(Request::Report { id, ranks: [1, 2] }),
        _ => None,
    }
}
