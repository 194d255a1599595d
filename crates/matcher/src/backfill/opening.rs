//! Finds players for the empty seats of a match that is already running.

use evenmatch_terms::{MatchId, Name, Points, Span, Time};
use smallvec::SmallVec;

use super::request::{Backfill, Fill, FilledSeat};
use crate::config::ROUNDING;
use crate::entry::{PoolEntry, Slot};
use crate::pool::{Direction, Filter};
use crate::region::RegionId;
use crate::rules::{RoleCounts, assign_roles};
use crate::seating::{range, seat_of};
use crate::view::View;
use crate::{AttributeTest, MAX_MATCH_SIZE, Rules, Seat, Ticket, WidenBy};

/// The most tickets on each side of a team's ideal rating that are examined, and then compared.
const MOST_EXAMINED: usize = 512;
const MOST_COMPARED: usize = 16;

/// A backfill in a queue, which keeps track of who has joined.
#[derive(Debug)]
pub(crate) struct OpenBackfill {
    backfill: Backfill,
    playing: Vec<PoolEntry>,
    opened: Option<Time>,
}

/// The tickets that join a match, and their seats.
#[derive(Default)]
struct Taken {
    slots: Vec<Slot>,
    seats: Vec<FilledSeat>,
}

/// One way to place one ticket.
struct Offer {
    cost: Points,
    slot: Slot,
    team: usize,
    roles: SmallVec<[u8; 16]>,
}

impl OpenBackfill {
    pub(crate) fn new(rules: &Rules, mut backfill: Backfill) -> Self {
        let tickets = std::mem::take(&mut backfill.tickets).into_iter();
        // Their preferences had their chance to relax while they waited.
        let since = |ticket: &Ticket| {
            let seat =
                backfill.running.seats().find(|seat| seat.ticket.as_ref() == Some(&ticket.id));
            seat.map_or(Span::ZERO, |seat| Span::from_secs_f64(seat.wait))
        };
        let playing = tickets.map(|ticket| (Time::ZERO - since(&ticket), ticket));
        let playing = playing.map(|(since, ticket)| PoolEntry::new(rules, ticket, since)).collect();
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
        let mut taken = Taken::default();
        self.fill_teams(view, 0, 1, &mut taken, steps);
        while self.add_team(view, &mut taken, steps) {}
        let Taken { slots, seats } = taken;
        let still_wanted = (!seats.is_empty()).then(|| self.backfill.wanted.clone())?;
        Some((slots, Fill { match_id: self.backfill.match_id.clone(), seats, still_wanted }))
    }

    /// Adds the next team that the match lacks, if there are players enough to start one.
    fn add_team(&mut self, view: &View, taken: &mut Taken, steps: &mut u64) -> bool {
        let (rules, place) = (view.rules, self.backfill.running.teams.len());
        let Some(team) = rules.missing_teams(&self.backfill.running).into_iter().next() else {
            return false;
        };
        let (_, fewest) =
            rules.minimum(rules.shape.side_named(team.side.as_ref()), rules.config.timeout);
        let (wanted, playing) = (self.backfill.wanted.clone(), self.playing.len());
        // The cheapest tickets may be too few for a team, where one party would be enough.
        for least_party in [1, fewest] {
            let mut trial = Taken::default();
            self.backfill.running.teams.push(team.clone());
            self.fill_teams(view, place, least_party, &mut trial, steps);
            if trial.seats.len() >= fewest.max(1) {
                taken.slots.extend(trial.slots);
                taken.seats.extend(trial.seats);
                return true;
            }
            self.backfill.running.teams.pop();
            self.backfill.wanted.clone_from(&wanted);
            self.playing.truncate(playing);
        }
        false
    }

    /// Seats parties of at least `least_party` in the teams from `first_team` on.
    fn fill_teams(
        &mut self,
        view: &View,
        first_team: usize,
        least_party: usize,
        taken: &mut Taken,
        steps: &mut u64,
    ) {
        while let Some(Offer { slot, team, roles, .. }) =
            self.best_offer(view, first_team, least_party, steps)
        {
            let (entry, Backfill { running, wanted, .. }) = (view.entry(slot), &mut self.backfill);
            for (member, role) in roles.into_iter().enumerate() {
                let seat = seat_of(view, entry, member, role.into(), running.region.as_ref());
                let find = |role: &Option<Name>| {
                    wanted.iter().position(|v| v.team == team && v.role == *role)
                };
                let vacancy = find(&seat.role).or_else(|| find(&None));
                wanted.remove(vacancy.expect("an offer's roles are those of open seats"));
                running.teams[team].players.push(seat.clone());
                taken.seats.push(FilledSeat { team, side: running.teams[team].side.clone(), seat });
            }
            self.playing.push(entry.clone());
            taken.slots.push(slot);
        }
    }

    fn best_offer(
        &self,
        view: &View,
        first_team: usize,
        least_party: usize,
        steps: &mut u64,
    ) -> Option<Offer> {
        let Backfill { running, wanted, .. } = &self.backfill;
        let ratings = running.seats().map(|seat| seat.rating);
        let middle = ratings.sum::<f64>() / running.seats().count().max(1) as f64;
        let partition = view.rules.partition_of(&running.attributes);
        let origin = view.pool.above(partition, middle);
        let mut teams: Vec<usize> = wanted.iter().map(|vacancy| vacancy.team).collect();
        teams.retain(|team| (first_team..running.teams.len()).contains(team));
        teams.sort_unstable();
        teams.dedup();
        let mut best: Option<Offer> = None;
        for way in [Direction::Down, Direction::Up].into_iter().filter(|_| !teams.is_empty()) {
            let near = view.pool.walk_among(Filter::Waiting, origin, way);
            let near = near.take_while(|key| key.partition == partition);
            let offers =
                near.take(MOST_EXAMINED).filter(|key| usize::from(key.size) >= least_party);
            let offers = offers.filter_map(|key| {
                *steps += (4 + teams.len() * running.seats().count()) as u64;
                let offers = teams.iter().filter_map(|team| self.offer(view, key.slot, *team));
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
        let regional =
            view.cost_in_running_match(entry, running.region.as_deref().map(RegionId::of))?;
        if regional.worst_ms > view.rules.max_latency(waited)
            || !self.may_join(view, entry, team, waited)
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
            seated.map(|(member, role)| member.preferences.cost(role, config.costs.off_role));
        let shared =
            config.costs.spread * (spread - spread_before) + (config.costs.team_gap + 0.01) * gap;
        let own = regional.cost + for_roles.sum::<f64>() - config.costs.wait * own_wait.secs_f64();
        Some(Offer { cost: players * shared + own, slot, team, roles })
    }

    fn roles_for(&self, view: &View, entry: &PoolEntry, team: usize) -> Option<SmallVec<[u8; 16]>> {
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
    fn may_join(&self, view: &View, entry: &PoolEntry, team: usize, waited: Span) -> bool {
        let (rules, running) = (view.rules, &self.backfill.running);
        let mates = &running.teams[team].players;
        let is_mate =
            |other: &&PoolEntry| mates.iter().any(|seat| seat.id == other.ticket.players[0].id);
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
            entry.rule_inputs().all(|player| rule.goes_with(player, agreed))
        });
        let everyone = self.playing.iter().chain([entry]).flat_map(PoolEntry::rule_inputs);
        let teammates =
            self.playing.iter().filter(is_mate).chain([entry]).flat_map(PoolEntry::rule_inputs);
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
