//! Finds players for the empty seats of a match that is already running.

use evenmatch_terms::{Fault, MatchId, Name, PlayerId, Points, Span, TicketId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::entry::{Entry, Slot};
use crate::pool::{Direction, Kind};
use crate::region::RegionId;
use crate::rules::{ROUNDING, RoleCounts, assign_roles};
use crate::seating::{range, seat_of};
use crate::view::View;
use crate::{AttributeTest, MAX_MATCH_SIZE, Match, Rules, Seat, Ticket, WidenBy};

/// The most tickets on each side of a team's ideal rating that are examined, and then compared.
const MOST_EXAMINED: usize = 512;
const MOST_COMPARED: usize = 16;

/// A running match's request for players.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Backfill {
    /// The match that asks.
    pub match_id: MatchId,
    /// Its region, its agreed attributes, and the seats that are still taken.
    pub running: Match,
    /// The seats to fill.
    pub wanted: Vec<Vacancy>,
    /// When the request lapses.
    pub expires: Time,
    /// The tickets of those still playing. If given, their own wishes and attributes hold too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tickets: Vec<Ticket>,
    /// Players who may not join, such as those who have left.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub barred: Vec<PlayerId>,
}

/// One empty seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Vacancy {
    /// The team's place in the match, from 0.
    pub team: usize,
    /// The role. Left out, it is any that the team lacks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Name>,
}

/// Players who join a running match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fill {
    /// The match that asked.
    pub match_id: MatchId,
    /// Who joins, and where.
    pub seats: Vec<FilledSeat>,
    /// The seats that are still open.
    pub still_wanted: Vec<Vacancy>,
}

/// A seat that a backfill has filled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FilledSeat {
    /// The team's place in the match, from 0.
    pub team: usize,
    /// Who takes it.
    pub seat: Seat,
}

impl Backfill {
    /// A request for these seats.
    pub fn new(match_id: MatchId, running: Match, wanted: Vec<Vacancy>, expires: Time) -> Self {
        Self { match_id, running, wanted, expires, tickets: Vec::new(), barred: Vec::new() }
    }
}

impl Fill {
    /// Each ticket that joins, once.
    pub fn tickets(&self) -> impl Iterator<Item = &TicketId> {
        let parties = self.seats.chunk_by(|a, b| a.seat.ticket == b.seat.ticket);
        parties.filter_map(|party| party[0].seat.ticket.as_ref())
    }
}

impl Rules {
    /// Refuses a request for a team or a role that does not exist, or for more seats than fit.
    pub fn check_backfill(&self, backfill: &Backfill) -> Result<(), Fault> {
        let teams = &backfill.running.teams;
        if backfill.wanted.is_empty() {
            return Err(Fault::at("wanted", "a backfill needs at least one seat"));
        }
        let sizes = [backfill.wanted.len(), teams.len(), backfill.tickets.len()];
        if sizes.into_iter().chain([backfill.running.seats().count()]).any(|n| n > MAX_MATCH_SIZE) {
            return Err(Fault::new(format!("a match holds at most {MAX_MATCH_SIZE} players")));
        }
        for (place, vacancy) in backfill.wanted.iter().enumerate() {
            self.check_vacancy(backfill, vacancy).map_err(|f| f.within(place).within("wanted"))?;
        }
        backfill.tickets.iter().enumerate().try_for_each(|(place, ticket)| {
            self.check_players(ticket).map_err(|fault| fault.within(place).within("tickets"))
        })
    }

    fn check_vacancy(&self, backfill: &Backfill, vacancy: &Vacancy) -> Result<(), Fault> {
        let Some(team) = backfill.running.teams.get(vacancy.team) else {
            let cause =
                format!("the match has {} teams, counted from 0", backfill.running.teams.len());
            return Err(Fault::at("team", cause));
        };
        let side = self.shape.side_named(team.side.as_ref());
        let wanted = backfill.wanted.iter().filter(|other| other.team == vacancy.team);
        if team.players.len() + wanted.count() > side.size {
            let cause = format!("team {} would have more than {} players", vacancy.team, side.size);
            return Err(Fault::at("team", cause));
        }
        match &vacancy.role {
            Some(name) if self.shape.role(name).is_none_or(|role| side.seats[role] == 0) => {
                let fault = Fault::at("role", format!("the team has no role `{name}`"));
                Err(fault.suggest(name, self.shape.roles.iter().map(Name::as_str)))
            }
            _ => Ok(()),
        }
    }
}

/// A backfill in a queue, which keeps track of who has joined.
#[derive(Debug)]
pub(crate) struct Opening {
    backfill: Backfill,
    playing: Vec<Entry>,
    opened: Option<Time>,
}

/// One way to place one ticket.
struct Offer {
    cost: Points,
    slot: Slot,
    team: usize,
    roles: SmallVec<[u8; 16]>,
}

impl Opening {
    pub(crate) fn new(rules: &Rules, mut backfill: Backfill) -> Self {
        let tickets = std::mem::take(&mut backfill.tickets).into_iter();
        // Their wishes had their chance to relax while they waited.
        let since = |ticket: &Ticket| {
            let seat =
                backfill.running.seats().find(|seat| seat.ticket.as_ref() == Some(&ticket.id));
            seat.map_or(Span::ZERO, |seat| Span::from_secs_f64(seat.wait))
        };
        let playing = tickets.map(|ticket| (Time::ZERO - since(&ticket), ticket));
        let playing = playing.map(|(since, ticket)| Entry::new(rules, ticket, since)).collect();
        Self { playing, backfill, opened: None }
    }

    pub(crate) fn match_id(&self) -> &MatchId {
        &self.backfill.match_id
    }

    pub(crate) fn is_open(&self, now: Time) -> bool {
        now < self.backfill.expires && !self.backfill.wanted.is_empty()
    }

    /// Takes the cheapest legal ticket, again and again, until no seat or no ticket is left.
    pub(crate) fn fill(&mut self, view: &View, steps: &mut u64) -> Option<(Vec<Slot>, Fill)> {
        if self.opened.is_none() {
            self.opened = Some(view.now);
            self.playing.iter_mut().for_each(|entry| entry.since += view.now - Time::ZERO);
        }
        let (mut slots, mut seats) = (Vec::new(), Vec::new());
        while let Some(Offer { slot, team, roles, .. }) = self.best_offer(view, steps) {
            let (entry, Backfill { running, wanted, .. }) = (view.entry(slot), &mut self.backfill);
            for (member, role) in roles.into_iter().enumerate() {
                let seat = seat_of(view, entry, member, role.into(), running.region.as_ref());
                let find = |role: &Option<Name>| {
                    wanted.iter().position(|v| v.team == team && v.role == *role)
                };
                wanted.remove(find(&seat.role).or_else(|| find(&None))?);
                running.teams[team].players.push(seat.clone());
                seats.push(FilledSeat { team, seat });
            }
            self.playing.push(entry.clone());
            slots.push(slot);
        }
        let still_wanted = (!seats.is_empty()).then(|| self.backfill.wanted.clone())?;
        Some((slots, Fill { match_id: self.backfill.match_id.clone(), seats, still_wanted }))
    }

    fn best_offer(&self, view: &View, steps: &mut u64) -> Option<Offer> {
        let Backfill { running, wanted, .. } = &self.backfill;
        let ratings = running.seats().map(|seat| seat.rating);
        let middle = ratings.sum::<f64>() / running.seats().count().max(1) as f64;
        let partition = view.rules.partition_of(&running.attributes);
        let origin = view.pool.above(partition, middle);
        let mut teams: Vec<usize> = wanted.iter().map(|vacancy| vacancy.team).collect();
        teams.sort_unstable();
        teams.dedup();
        let mut best: Option<Offer> = None;
        for way in [Direction::Down, Direction::Up].into_iter().filter(|_| !teams.is_empty()) {
            let near = view.pool.walk_among(Kind::Waiting, origin, way);
            let near = near.take_while(|spot| spot.partition == partition);
            let offers = near.take(MOST_EXAMINED).filter_map(|spot| {
                *steps += (4 + teams.len() * running.seats().count()) as u64;
                let offers = teams.iter().filter_map(|team| self.offer(view, spot.slot, *team));
                offers.min_by(|a, b| a.cost.total_cmp(&b.cost))
            });
            best = best
                .into_iter()
                .chain(offers.take(MOST_COMPARED))
                .min_by(|a, b| a.cost.total_cmp(&b.cost));
        }
        best
    }

    /// `None` if a rule keeps the ticket out of this team.
    fn offer(&self, view: &View, slot: Slot, team: usize) -> Option<Offer> {
        let (config, entry, running) =
            (&view.rules.config, view.entry(slot), &self.backfill.running);
        let (own_wait, open_for) = (entry.waited(view.now), view.now - self.opened?);
        let waited =
            if config.widen_by == WidenBy::Oldest { own_wait.max(open_for) } else { own_wait };
        let roles = self.roles_for(view, entry, team)?;
        let trip = view.running_trip(entry, running.region.as_deref().map(RegionId::of))?;
        if trip.worst_ms > view.rules.max_latency(waited)
            || !self.welcomes(view, entry, team, waited)
        {
            return None;
        }
        let seated = entry.members.iter().zip(&roles).map(|(m, role)| (m, usize::from(*role)));
        let joining: f64 = seated.clone().map(|(member, role)| member.rating_in(role)).sum();
        let (spread_before, gap_before) = (self.spread(None), self.team_gap(team, 0.0, 0));
        let spread = self.spread(Some(joining / entry.size() as f64));
        let gap = self.team_gap(team, joining, entry.size());
        // A match that is already over a limit may still take a player who makes it no worse.
        let max_spread =
            view.rules.max_spread(waited, entry.extra_window) + entry.uncertainty_window + ROUNDING;
        if spread > max_spread.max(spread_before)
            || gap > view.rules.max_team_gap(waited).max(gap_before)
        {
            return None;
        }
        let players = (running.seats().count() + entry.size()) as f64;
        let for_roles =
            seated.map(|(member, role)| member.wishes.cost(role, config.costs.off_role));
        let shared =
            config.costs.spread * (spread - spread_before) + (config.costs.team_gap + 0.01) * gap;
        let own = trip.cost + for_roles.sum::<f64>() - config.costs.wait * own_wait.secs_f64();
        Some(Offer { cost: players * shared + own, slot, team, roles })
    }

    fn roles_for(&self, view: &View, entry: &Entry, team: usize) -> Option<SmallVec<[u8; 16]>> {
        let (shape, sitting) = (&view.rules.shape, &self.backfill.running.teams[team]);
        let index = |role: &Option<Name>| role.as_ref().and_then(|name| shape.role(name));
        let wanted = self.backfill.wanted.iter().filter(|vacancy| vacancy.team == team);
        let (mut named, mut lacking) =
            (RoleCounts::default(), shape.side_named(sitting.side.as_ref()).seats);
        wanted.clone().filter_map(|vacancy| index(&vacancy.role)).for_each(|role| named[role] += 1);
        for role in sitting.players.iter().filter_map(|seat| index(&seat.role)) {
            lacking[role] = lacking[role].saturating_sub(1);
        }
        let unnamed = wanted.filter(|vacancy| vacancy.role.is_none()).count();
        let either = std::array::from_fn(|role| named[role].max(lacking[role]));
        let players: SmallVec<[_; 8]> = entry.choices(view.rules, view.now).collect();
        [either, named].into_iter().find_map(|seats| {
            let roles = assign_roles(&players, seats, view.rules.config.costs.off_role)?;
            let taken =
                |role: usize| roles.iter().filter(|given| usize::from(**given) == role).count();
            let beyond =
                named.iter().enumerate().map(|(role, n)| taken(role).saturating_sub((*n).into()));
            (beyond.sum::<usize>() <= unnamed).then_some(roles)
        })
    }

    /// Whether the ticket and those who are playing may meet.
    fn welcomes(&self, view: &View, entry: &Entry, team: usize, waited: Span) -> bool {
        let (rules, running) = (view.rules, &self.backfill.running);
        let mates = &running.teams[team].players;
        let is_mate =
            |other: &&Entry| mates.iter().any(|seat| seat.id == other.ticket.players[0].id);
        let content = entry.ticket.players.iter().all(|player| {
            let ranged =
                rules.config.rating_range_until.is_none_or(|until| entry.waited(view.now) < until);
            let suits = |seat: &Seat| {
                !ranged
                    || player
                        .has_in_range(seat.rating - rules.config.bonus(seat.party_size as usize))
            };
            running
                .seats()
                .all(|seat| seat.id != player.id && !player.avoid.contains(&seat.id) && suits(seat))
                && mates.iter().all(|seat| !player.avoid_as_teammate.contains(&seat.id))
                && !self.backfill.barred.contains(&player.id)
        });
        let agrees = rules.attributes.iter().all(|rule| {
            let binds = matches!(rule.rule, AttributeTest::Equal | AttributeTest::Overlap)
                && rule.is_match_wide()
                && rule.until.is_none_or(|until| waited < until);
            let Some(agreed) = running.attributes.get(&rule.name).filter(|_| binds) else {
                return true;
            };
            entry.holders().all(|player| rule.goes_with(player, agreed))
        });
        let everyone = self.playing.iter().chain([entry]).flat_map(Entry::holders);
        let teammates = self.playing.iter().filter(is_mate).chain([entry]).flat_map(Entry::holders);
        let side = &running.teams[team].side;
        let mut team_rules = rules.attributes.iter().filter(|rule| !rule.is_match_wide());
        content
            && agrees
            && rules.broken_rule(everyone, waited, MAX_MATCH_SIZE).is_none()
            && team_rules.all(|rule| {
                let applies = rule.side.is_none() || rule.side == *side;
                !applies || rule.holds(teammates.clone(), [].into_iter(), waited, MAX_MATCH_SIZE)
            })
            && self
                .playing
                .iter()
                .all(|other| rules.objection(entry, other, view.now, waited).is_none())
            && !self.playing.iter().filter(is_mate).any(|mate| entry.refuses_as_teammate(mate))
    }

    fn spread(&self, joining: Option<Points>) -> Points {
        let together = |a: &Seat, b: &Seat| a.ticket.is_some() && a.ticket == b.ticket;
        let parties = self.backfill.running.teams.iter().flat_map(|t| t.players.chunk_by(together));
        let mean =
            |party: &[Seat]| party.iter().map(|s| s.rating).sum::<f64>() / party.len() as f64;
        range(parties.map(mean).chain(joining))
    }

    /// The team gap, once `players` whose ratings add up to `joining` are in `team`.
    fn team_gap(&self, team: usize, joining: Points, players: usize) -> Points {
        range(self.backfill.running.teams.iter().enumerate().filter_map(|(place, sitting)| {
            let (extra, more) = if place == team { (joining, players) } else { (0.0, 0) };
            let total = sitting.players.iter().map(|seat| seat.rating).sum::<f64>() + extra;
            let heads = sitting.players.len() + more;
            (heads > 0).then(|| total / heads as f64)
        }))
    }
}
