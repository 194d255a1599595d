//! From events to the facts that the health report is folded from.

use evenmatch_config::Config;
use evenmatch_ladder::Change;
use evenmatch_matcher::{Player, Seat, Team};
use evenmatch_telemetry::{
    Census, Evenness, Fact, Finisher, Formed, Rated, Settings, SpreadLimit, TierCount, Unmatched,
    Waiter, Waiters,
};
use evenmatch_terms::{MatchResult, Name, PlayerId, Points, START_RATING, Span, Time};
use foldhash::HashSet;

use crate::event::Event;
use crate::matches::MatchRecord;
use crate::ticket::TicketRecord;

/// The types of event that yield a fact. A reader may skip all others unparsed.
pub const TYPES: [&str; 9] = [
    "ticket.queued",
    "ticket.returned",
    "ticket.cancelled",
    "ticket.expired",
    "ticket.dropped",
    "match.ready",
    "match.finished",
    "backfill.filled",
    "health.census",
];

/// The parts of a config that a report is judged against.
pub fn settings(config: &Config) -> Settings {
    /// Room for a ready check and the wait for a game server, on top of a queue's timeout.
    const GRACE: Span = Span::from_secs(600);
    let spread_limits = config.queues.iter().filter_map(|(name, queue)| {
        let limit = queue.limits.spread.as_ref()?;
        let (start, max) = (limit.at(Span::ZERO), limit.at(queue.timeout));
        Some((name.clone(), SpreadLimit { start, max, match_size: queue.match_size() }))
    });
    Settings {
        alerts: config.alerts.clone(),
        spread_limits: spread_limits.collect(),
        longest_wait: config.queues.values().map(|queue| queue.timeout + GRACE).max(),
    }
}

/// What an event at this moment says about health, if anything.
pub fn fact_of(event: &Event, at: Time) -> Option<Fact> {
    let ended = |ticket, cancelled| {
        let Waiters { at, queue, region, players } = waiters(at, ticket);
        Fact::Unmatched(Unmatched { at, queue, region, cancelled, players })
    };
    Some(match event {
        Event::TicketQueued { ticket } | Event::TicketReturned { ticket } => {
            Fact::Queued(waiters(at, ticket))
        }
        Event::TicketCancelled { ticket } => ended(ticket, true),
        Event::TicketExpired { ticket } => ended(ticket, false),
        Event::TicketDropped { ticket } => Fact::Dropped(waiters(at, ticket)),
        Event::MatchReady { r#match } if r#match.private => return None,
        Event::MatchFinished(finished) if finished.unrated => return None,
        Event::MatchReady { r#match } => Fact::Formed(formed(at, r#match)),
        Event::BackfillFilled { r#match, joined, .. } => {
            let seats = r#match.people().filter(|seat| joined.contains(&seat.id));
            let (queue, region) = (r#match.queue.clone(), r#match.line_up.region.clone());
            Fact::Backfilled(Waiters { at, queue, region, players: seats.map(seated).collect() })
        }
        Event::MatchFinished(finished) => Fact::Rated(Rated {
            queue: finished.queue.clone(),
            region: finished.region.clone(),
            ..rated(at, &finished.ladder, &finished.result, &finished.changes)
        }),
        Event::Census { census } => Fact::Census(Census::clone(census)),
        _ => return None,
    })
}

/// The region that is nearest to a ticket's first player.
pub fn home_region(players: &[Player]) -> Option<&Name> {
    let player = players.first()?;
    let nearest = player.latency.iter().min_by(|a, b| a.1.total_cmp(b.1));
    nearest.map(|(region, _)| region).or(player.region.as_ref())
}

/// Narrows facts to the players whose home is one region, wherever their matches are played.
pub struct RegionFilter {
    region: Name,
    residents: HashSet<PlayerId>,
}

impl RegionFilter {
    /// A filter that has seen no ticket yet.
    pub fn new(region: Name) -> Self {
        Self { region, residents: HashSet::default() }
    }

    /// The part of the next fact that is about the region's players, if any.
    pub fn narrow(&mut self, mut fact: Fact) -> Option<Fact> {
        if let Fact::Queued(ticket) = &fact {
            for player in &ticket.players {
                if ticket.region.as_ref() == Some(&self.region) {
                    self.residents.insert(player.id.clone());
                } else {
                    self.residents.remove(&player.id);
                }
            }
        }
        let players = match &mut fact {
            Fact::Queued(some) | Fact::Backfilled(some) | Fact::Dropped(some) => &mut some.players,
            Fact::Formed(formed) => &mut formed.players,
            Fact::Unmatched(ticket) => &mut ticket.players,
            Fact::Rated(rated) => {
                rated.players.retain(|player| self.residents.contains(&player.id));
                return (!rated.players.is_empty()).then_some(fact);
            }
            _ => return Some(fact),
        };
        players.retain(|player| self.residents.contains(&player.id));
        (!players.is_empty()).then_some(fact)
    }
}

fn formed(at: Time, record: &MatchRecord) -> Formed {
    let line_up = &record.line_up;
    let strength = |team: &Team| {
        let deviations = team.players.iter().filter_map(|seat| seat.deviation);
        let variance: f64 = deviations.map(|deviation| deviation * deviation).sum();
        (team.rating, variance.sqrt() / team.players.len().max(1) as f64)
    };
    let strengths: Vec<(Points, Points)> = line_up.teams.iter().map(strength).collect();
    Formed {
        at,
        queue: record.queue.clone(),
        region: line_up.region.clone(),
        quality: line_up.quality,
        favourite: (line_up.teams.len() > 1).then_some(line_up.measures.win_chance),
        spread: line_up.measures.spread,
        evenness: Evenness::of(&strengths),
        players: record.people().map(seated).collect(),
    }
}

fn seated(seat: &Seat) -> Waiter {
    Waiter {
        id: seat.id.clone(),
        rating: seat.rating,
        deviation: seat.deviation.unwrap_or(0.0),
        role: seat.role.clone(),
        waited: Span::from_secs_f64(seat.wait),
    }
}

fn waiters(at: Time, ticket: &TicketRecord) -> Waiters {
    let players = ticket.players.iter().map(|player| Waiter {
        id: player.id.clone(),
        rating: player.rating.unwrap_or(START_RATING),
        deviation: player.deviation.unwrap_or(0.0),
        role: player.roles.first().cloned(),
        waited: ticket.waited(at),
    });
    let region = home_region(&ticket.players).cloned();
    Waiters { at, queue: ticket.queue.clone(), region, players: players.collect() }
}

/// A result, with no queue or region yet. `changes` are the ladder's, in the order of the seats.
fn rated(at: Time, ladder: &Name, result: &MatchResult, changes: &[Change]) -> Rated {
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
