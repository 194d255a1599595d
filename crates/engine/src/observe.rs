//! From events to the facts that the health report is folded from.
//!
//! The simulator has no events, and calls the same builders directly.

use evenmatch_ladder::Change;
use evenmatch_matcher::{Match, Player};
use evenmatch_telemetry::{Census, Fact, Finisher, Formed, Rated, TierCount, Unmatched, Waiter};
use evenmatch_terms::{MatchResult, Name, START_RATING, Span, Time};

use crate::{Event, Recorded, TicketRecord};

/// The types of event that yield a fact. A reader may skip all others unparsed.
pub const TYPES: [&str; 5] =
    ["ticket.cancelled", "ticket.expired", "match.ready", "match.finished", "health.census"];

/// What an event says about health, if anything.
pub fn fact_of(recorded: &Recorded) -> Option<Fact> {
    let at = recorded.at;
    let ended = |ticket: &TicketRecord, cancelled| {
        Fact::Unmatched(unmatched(at, &ticket.queue, &ticket.players, ticket.waited(at), cancelled))
    };
    Some(match &recorded.event {
        Event::TicketCancelled { ticket } => ended(ticket, true),
        Event::TicketExpired { ticket } => ended(ticket, false),
        Event::MatchReady { r#match } => Fact::Formed(formed(at, &r#match.queue, &r#match.line_up)),
        Event::MatchFinished(finished) => Fact::Rated(Rated {
            queue: finished.queue.clone(),
            region: finished.region.clone(),
            ..rated(at, &finished.ladder, &finished.result, &finished.changes)
        }),
        Event::Census { census } => Fact::Census(Census::clone(census)),
        _ => return None,
    })
}

/// A match that is going ahead.
pub fn formed(at: Time, queue: &Name, line_up: &Match) -> Formed {
    let people = line_up.seats().filter(|seat| seat.stand_in.is_none());
    let players = people.map(|seat| Waiter {
        id: seat.id.clone(),
        rating: seat.rating,
        role: seat.role.clone(),
        waited: Span::from_secs_f64(seat.wait),
    });
    Formed {
        at,
        queue: queue.clone(),
        region: line_up.region.clone(),
        quality: line_up.quality,
        favourite: (line_up.teams.len() > 1).then_some(line_up.measures.win_chance),
        players: players.collect(),
    }
}

/// A ticket that ended without a match.
pub fn unmatched(
    at: Time,
    queue: &Name,
    players: &[Player],
    waited: Span,
    cancelled: bool,
) -> Unmatched {
    let waiters = players.iter().map(|player| Waiter {
        id: player.id.clone(),
        rating: player.rating.unwrap_or(START_RATING),
        role: player.roles.first().cloned(),
        waited,
    });
    let region = players.first().and_then(nearest_region).cloned();
    Unmatched { at, queue: queue.clone(), region, cancelled, players: waiters.collect() }
}

fn nearest_region(player: &Player) -> Option<&Name> {
    let nearest = player.latency.iter().min_by(|a, b| a.1.total_cmp(b.1));
    nearest.map(|(region, _)| region).or(player.region.as_ref())
}

/// A result, with no queue or region yet. `changes` are the ladder's, in the order of the seats.
pub fn rated(at: Time, ladder: &Name, result: &MatchResult, changes: &[Change]) -> Rated {
    let mut changes = changes.iter().filter(|change| change.is_game()).peekable();
    let mut players = Vec::with_capacity(result.players().count());
    for (place, team) in result.teams.iter().enumerate() {
        for player in &team.players {
            let Some(change) = changes.next_if(|change| change.id == player.id) else { continue };
            players.push(Finisher {
                id: player.id.clone(),
                team: place,
                rating: change.rating.before,
                role: player.role.clone(),
                party_size: team.party_size(player),
                score: change.rating.actual,
                predicted: change.rating.expected,
                placed: change.rank.placed,
            });
        }
    }
    Rated {
        at,
        queue: None,
        ladder: ladder.clone(),
        region: None,
        teams: result.teams.len(),
        players,
    }
}

/// A count of a ladder's players.
pub fn census(at: Time, ladder: &Name, counted: &evenmatch_ladder::Census) -> Census {
    let tiers = counted.tiers.iter();
    let mut census = Census::new(at, ladder.clone(), counted.opened);
    census.players = counted.players;
    census.mean_rating = counted.mean_rating.unwrap_or_default();
    census.tiers =
        tiers.map(|tier| TierCount::new(tier.name.clone(), tier.players, tier.target)).collect();
    census
}
