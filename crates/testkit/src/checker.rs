//! Judges a history by the service's promises. It uses none of the product's code, and does no I/O.

#[cfg(test)]
mod doctored;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::history::{Call, Event, Filter, History, Match, Request, Seat};

/// A kind of broken promise. `docs/fault-test.md` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    LostWrite,
    RefusedWriteKept,
    TwoMatches,
    CancelledTicketMatched,
    ResultMiscounted,
    EventMissed,
    /// The events and the records tell different stories.
    EventsUntrue,
    NeverEnded,
    ServerError,
    /// The run did too little to show anything.
    TooQuiet,
}

/// A broken promise, with the evidence.
pub struct Finding(pub Breach, String);

/// Every promise that the history breaks.
pub fn check(history: &History) -> Vec<Finding> {
    type Check = fn(&History) -> Vec<String>;
    let checks: [(Breach, Check); _] = [
        (Breach::LostWrite, lost_writes),
        (Breach::RefusedWriteKept, refused_writes_kept),
        (Breach::TwoMatches, players_in_two_places),
        (Breach::TwoMatches, tickets_played_twice),
        (Breach::CancelledTicketMatched, cancelled_tickets_matched),
        (Breach::ResultMiscounted, games_miscounted),
        (Breach::ResultMiscounted, results_settled_twice),
        (Breach::EventMissed, events_missed),
        (Breach::EventsUntrue, events_untrue),
        (Breach::NeverEnded, never_ended),
        (Breach::ServerError, server_errors),
    ];
    let findings = checks.into_iter().flat_map(|(breach, check)| {
        check(history).into_iter().map(move |detail| Finding(breach, detail))
    });
    findings.collect()
}

/// A run in which nothing happened would break no promise.
pub fn check_coverage(history: &History) -> Vec<Finding> {
    let kinds = [
        "ticket.cancelled",
        "ticket.returned",
        "match.accepted",
        "match.aborted",
        "match.finished",
    ];
    let mut lacking: Vec<&str> =
        kinds.into_iter().filter(|kind| of_type(history, kind).next().is_none()).collect();
    if !history.calls.iter().any(Call::is_in_doubt) {
        lacking.push("call in doubt");
    }
    if history.readings.iter().any(|reading| reading.connections < 2) {
        lacking.push("resume");
    }
    lacking.into_iter().map(|what| Finding(Breach::TooQuiet, format!("no {what}"))).collect()
}

fn lost_writes(history: &History) -> Vec<String> {
    // A match that a client was shown counts as acknowledged too.
    let is_kept = |shown: &Match| {
        history.matches.get(&shown.id).is_some_and(|kept| kept.teams == shown.teams)
    };
    let is_lost = |call: &&Call| {
        !took_effect(history, &call.request).unwrap_or(true)
            || !call.answer.r#match.as_ref().is_none_or(is_kept)
    };
    acknowledged(history).filter(is_lost).map(|call| format!("{call:?}")).collect()
}

fn refused_writes_kept(history: &History) -> Vec<String> {
    let not_refused = history.calls.iter().filter(|call| !call.is_refused());
    let may_stand: BTreeSet<&Request> = not_refused.map(|call| &call.request).collect();
    let requests = history.calls.iter().map(|call| &call.request);
    // Only these have effects that nothing else can bring about.
    requests
        .filter(|request| matches!(request, Request::Queue { .. } | Request::Report { .. }))
        .filter(|request| {
            !may_stand.contains(request) && took_effect(history, request) == Some(true)
        })
        .map(|request| format!("{request:?}"))
        .collect()
}

/// Whether the store shows what a request asked for. `None` for one that asks for no change.
fn took_effect(history: &History, request: &Request) -> Option<bool> {
    let (tickets, matches) = (&history.tickets, &history.matches);
    Some(match request {
        Request::Look { .. } => return None,
        Request::Queue { ticket, players, .. } => tickets
            .get(ticket)
            .is_some_and(|kept| kept.players.iter().map(|seat| &seat.id).eq(players)),
        Request::Cancel { ticket } => tickets
            .get(ticket)
            .is_some_and(|kept| ["cancelled", "expired"].contains(&&*kept.status)),
        Request::Accept { id, players } => matches
            .get(id)
            .is_some_and(|kept| players.iter().all(|player| kept.accepted.contains(player))),
        Request::Decline { id, .. } => matches.get(id).is_some_and(|kept| kept.status == "aborted"),
        Request::Report { id, ranks } => matches.get(id).is_some_and(|kept| kept.ranks() == ranks),
    })
}

/// Walks the events, and keeps the one ticket that each player has in play and their one match.
fn players_in_two_places(history: &History) -> Vec<String> {
    let (mut tickets, mut matches, mut found) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for event in &history.events {
        let mut claim = |places: &mut BTreeMap<String, String>, seat: &Seat, place: &String| {
            let other =
                places.insert(seat.id.clone(), place.clone()).filter(|other| other != place);
            found.extend(other.map(|other| {
                format!("event {}: {} is in {place} and in {other}", event.position, seat.id)
            }));
        };
        match (event.r#type.as_str(), &event.ticket, &event.r#match) {
            ("ticket.queued" | "ticket.returned" | "ticket.updated", Some(ticket), _) => {
                ticket.players.iter().for_each(|seat| claim(&mut tickets, seat, &ticket.id));
            }
            (_, Some(ended), _) => tickets.retain(|_, ticket| *ticket != ended.id),
            ("match.aborted", _, Some(ended)) => matches.retain(|_, id| *id != ended.id),
            ("match.finished", ..) => matches.retain(|_, id| Some(&*id) != event.match_id.as_ref()),
            (kind, _, Some(live)) => {
                for seat in live.seats() {
                    claim(&mut matches, seat, &live.id);
                    if kind == "match.ready" {
                        tickets.remove(&seat.id);
                    }
                }
            }
            _ => {}
        }
    }
    found
}

/// The same promise, from the records rather than the events.
fn tickets_played_twice(history: &History) -> Vec<String> {
    let twice = matches_played(history).into_iter().filter(|(_, played)| played.len() > 1);
    twice.map(|(ticket, played)| format!("{ticket} was played in {played:?}")).collect()
}

fn cancelled_tickets_matched(history: &History) -> Vec<String> {
    let played = matches_played(history);
    let told = acknowledged(history).filter_map(|call| match &call.request {
        Request::Cancel { ticket } => played.get_key_value(ticket),
        _ => None,
    });
    let mut found: Vec<String> =
        told.map(|(ticket, played)| format!("{ticket} in {played:?}")).collect();
    let mut ended = BTreeSet::new();
    for event in &history.events {
        if ["ticket.cancelled", "ticket.expired", "ticket.dropped"].contains(&&*event.r#type) {
            ended.extend(event.ticket.as_ref().map(|ticket| &ticket.id));
        }
        let seated = event.r#match.iter().flat_map(Match::seats).flat_map(|seat| &seat.ticket);
        let late = seated.filter(|ticket| ended.contains(ticket));
        found.extend(
            late.map(|ticket| format!("event {} seats {ticket}, which had ended", event.position)),
        );
    }
    found
}

fn games_miscounted(history: &History) -> Vec<String> {
    let mut played = BTreeMap::new();
    for finished in history.matches.values().filter(|kept| kept.status == "finished") {
        for seat in finished.seats() {
            *played.entry((finished.ladder.clone(), seat.id.clone())).or_insert(0) += 1;
        }
    }
    let everyone: BTreeSet<_> = played.keys().chain(history.games.keys()).collect();
    let miscount = |who| {
        let [played, counted] =
            [&played, &history.games].map(|games| games.get(who).copied().unwrap_or(0));
        (played != counted)
            .then(|| format!("{who:?} finished {played} matches, and has {counted} games"))
    };
    everyone.into_iter().filter_map(miscount).collect()
}

/// However often a result is sent, it is announced once, and every answer gives the same changes.
fn results_settled_twice(history: &History) -> Vec<String> {
    let (mut announced, mut found) = (BTreeMap::new(), Vec::new());
    for event in of_type(history, "match.finished") {
        if announced.insert(event.match_id.as_ref(), &event.changes).is_some() {
            found.push(format!("event {} finishes {:?} again", event.position, event.match_id));
        }
    }
    for call in acknowledged(history) {
        if let Request::Report { id, .. } = &call.request
            && announced.get(&Some(id)).is_some_and(|changes| **changes != call.answer.changes)
        {
            found.push(format!("{call:?} differs from the changes that were announced"));
        }
    }
    found
}

fn events_missed(history: &History) -> Vec<String> {
    let end = history
        .events
        .iter()
        .position(Event::is_last_mark)
        .map_or(history.events.len(), |last| last + 1);
    let mut found = Vec::new();
    for reading in &history.readings {
        let mut due = history.events[..end].iter().filter(|event| passes(&reading.filter, event));
        let mut got = reading.events.iter();
        let mut pairs = std::iter::repeat_with(|| (due.next(), got.next()))
            .take_while(|pair| *pair != (None, None));
        if let Some((due, got)) = pairs.find(|(due, got)| due != got) {
            found.push(format!("a reader of {:?} got {got:?} in place of {due:?}", reading.filter));
        }
    }
    found
}

fn passes(filter: &Filter, event: &Event) -> bool {
    let Filter::Player(player) = filter else { return true };
    let on_ticket = event.ticket.iter().flat_map(|ticket| &ticket.players);
    let seats = on_ticket.chain(event.r#match.iter().flat_map(Match::seats)).map(|seat| &seat.id);
    seats.chain(event.changes.iter().map(|change| &change.id)).any(|id| id == player)
}

/// Nothing is announced that did not happen, and nothing happens unannounced.
fn events_untrue(history: &History) -> Vec<String> {
    let (mut told, mut found) = (BTreeMap::new(), Vec::new());
    for (event, place) in history.events.iter().zip(1..) {
        if event.position != place && found.is_empty() {
            found.push(format!("event {} stands where {place} should", event.position));
        }
        told.extend(event.ticket.iter().map(|ticket| (&ticket.id, &*ticket.status)));
        told.extend(event.r#match.iter().map(|formed| (&formed.id, &*formed.status)));
        told.extend(
            event
                .match_id
                .iter()
                .filter(|_| event.r#type == "match.finished")
                .map(|id| (id, "finished")),
        );
        let ready = event.r#match.iter().filter(|_| event.r#type == "match.ready");
        told.extend(
            ready.flat_map(Match::seats).flat_map(|seat| &seat.ticket).map(|id| (id, "matched")),
        );
    }
    let kept: BTreeMap<&String, &str> = statuses(history).collect();
    for id in told.keys().chain(kept.keys()).collect::<BTreeSet<_>>() {
        let (told, kept) = (told.get(id), kept.get(id));
        if told != kept {
            found.push(format!("{id} is {kept:?}, but its events leave it {told:?}"));
        }
    }
    found
}

fn never_ended(history: &History) -> Vec<String> {
    let live =
        statuses(history).filter(|(_, status)| ["waiting", "proposed", "ready"].contains(status));
    let counted = history.waiting.iter().filter(|(_, count)| **count != 0);
    let live = live.map(|(id, status)| format!("{id} is still {status}"));
    live.chain(counted.map(|(queue, count)| format!("{queue} counts {count} as waiting"))).collect()
}

/// Trouble with the database is a 503. Any other 5xx, and any bad request of ours, is a bug.
fn server_errors(history: &History) -> Vec<String> {
    let is_odd = |call: &&Call| !matches!(call.status, None | Some(200 | 201 | 409 | 429 | 503));
    let odd = history.calls.iter().filter(is_odd).map(|call| format!("{call:?}"));
    history.complaints.iter().cloned().chain(odd).collect()
}

fn acknowledged(history: &History) -> impl Iterator<Item = &Call> {
    history.calls.iter().filter(|call| call.is_acknowledged())
}

fn of_type<'a>(history: &'a History, kind: &'a str) -> impl Iterator<Item = &'a Event> {
    history.events.iter().filter(move |event| event.r#type == kind)
}

/// The status of every ticket and match.
fn statuses(history: &History) -> impl Iterator<Item = (&String, &str)> {
    let tickets = history.tickets.iter().map(|(id, ticket)| (id, &*ticket.status));
    tickets.chain(history.matches.iter().map(|(id, kept)| (id, &*kept.status)))
}

/// Each ticket's matches, less those that fell apart.
fn matches_played(history: &History) -> BTreeMap<&String, BTreeSet<&String>> {
    let mut played: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for kept in history.matches.values().filter(|kept| kept.status != "aborted") {
        for ticket in kept.seats().flat_map(|seat| &seat.ticket) {
            played.entry(ticket).or_default().insert(&kept.id);
        }
    }
    played
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}: {}", self.0, self.1)
    }
}
