//! Turns a line-up into the match that the caller sees.

use evenmatch_terms::{Name, PlayerId};
use smallvec::SmallVec;

use super::line_up::LineUp;
use super::measure::{chance_of_favourite, chance_of_team};
use super::quality::{expected_quality, quality};
use super::totals::TeamTotals;
use crate::entry::PoolEntry;
use crate::region::RegionId;
use crate::view::View;
use crate::{Match, Measures, Seat, StandIn, Team};

pub(crate) fn describe(view: &View, line_up: &LineUp) -> Match {
    let (view, rules) = (&view.by_rating(), view.rules);
    let mut roster = line_up.roster();
    roster.sort_by_key(|slot| (view.entry(*slot).stored, view.entry(*slot).since));
    let mut regions = ranked_regions(view, line_up, &roster);
    let region = regions.next();
    let totals = line_up.totals(view);
    let teams = teams(view, line_up, &totals, region.as_ref());
    let seats = teams.iter().flat_map(|team| &team.players);
    let win_chance = teams.first().and_then(|team| team.win_chance);
    let measures = Measures {
        wait: seats.clone().map(|seat| seat.wait).fold(0.0, f64::max),
        latency: seats.filter_map(|seat| seat.latency).fold(0.0, f64::max),
        win_chance: match win_chance {
            Some(chance) if teams.len() == 2 => chance.max(1.0 - chance),
            _ => chance_of_favourite(view, &totals),
        },
        ..line_up.measures(view, &totals, true)
    };
    let scale = rules.config.quality_scale;
    let mut formed = Match {
        region,
        other_regions: regions.collect(),
        attributes: rules
            .agreed_values(&SmallVec::<[_; 12]>::from_iter(view.entries(&roster)), view.now),
        win_chance,
        quality: quality(&totals, scale),
        expected_quality: expected_quality(&totals, scale),
        measures,
        teams,
    };
    shuffle_sides(&mut formed, view.entries(&roster).map(|entry| entry.number).sum());
    formed
}

/// The strongest ticket is always seated first, and must not always get the first side.
fn shuffle_sides(formed: &mut Match, seed: u64) {
    let draw = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48;
    for alike in formed.teams.chunk_by_mut(|a, b| a.side == b.side) {
        alike.rotate_left((draw as usize * alike.len()) >> 16);
    }
    formed.win_chance = formed.teams.first().and_then(|team| team.win_chance);
}

fn ranked_regions(view: &View, line_up: &LineUp, roster: &[u32]) -> impl Iterator<Item = Name> {
    let mut regions: SmallVec<[_; 4]> = view.shared_regions(roster, line_up.waited).collect();
    regions.sort_by(|(_, a), (_, b)| {
        a.cost.total_cmp(&b.cost).then(a.total_ms.total_cmp(&b.total_ms))
    });
    regions.into_iter().filter_map(move |(region, _)| {
        let region = region?;
        let players = view.entries(roster).flat_map(|entry| &entry.ticket.players);
        players
            .flat_map(|player| player.regions())
            .find(|name| RegionId::of(name) == region)
            .cloned()
    })
}

fn teams(view: &View, line_up: &LineUp, totals: &[TeamTotals], region: Option<&Name>) -> Vec<Team> {
    let shape = &view.rules.shape;
    let mut bots = 0;
    let mut teams: Vec<Team> = Vec::with_capacity(totals.len());
    for (team, sums) in totals.iter().enumerate() {
        let side = shape.side_of(&line_up.layout, team);
        let mut free = side.seats;
        let mut players = Vec::with_capacity(sums.players + sums.bots);
        for place in line_up.places.iter().filter(|place| usize::from(place.team) == team) {
            free[usize::from(place.role)] -= 1;
            let entry = view.entry(place.slot);
            players.push(seat_of(view, entry, place.member.into(), place.role.into(), region));
        }
        let empty = free.iter().enumerate().flat_map(|(role, n)| (0..*n).map(move |_| role));
        for role in empty.take(sums.bots) {
            let id = bot_id(view, line_up, &mut bots);
            let (role, stand_in) = (shape.roles.get(role).cloned(), Some(StandIn::Bot));
            players.push(Seat { role, stand_in, ..Seat::new(id, sums.bot_rating) });
        }
        let win_chance = match &teams[..] {
            [first] if totals.len() == 2 => first.win_chance.map(|chance| 1.0 - chance),
            _ => chance_of_team(view, totals, team),
        };
        teams.push(Team { side: side.name.clone(), players, rating: sums.mean(), win_chance });
    }
    teams
}

/// The next of `bot-1`, `bot-2` and so on that no player of the match has as their id.
fn bot_id(view: &View, line_up: &LineUp, bots: &mut u64) -> PlayerId {
    loop {
        *bots += 1;
        let id = PlayerId::numbered("bot-", *bots);
        let mut players = line_up.parties().flat_map(|p| &view.entry(p[0].slot).ticket.players);
        if players.all(|player| player.id != id) {
            return id;
        }
    }
}

pub(crate) fn seat_of(
    view: &View,
    entry: &PoolEntry,
    member: usize,
    role: usize,
    region: Option<&Name>,
) -> Seat {
    let (player, member) = (&entry.ticket.players[member], &entry.members[member]);
    Seat {
        id: player.id.clone(),
        ticket: (!entry.stored).then(|| entry.ticket.id.clone()),
        role: view.rules.shape.roles.get(role).cloned(),
        character: player.character.clone(),
        rating: member.rating_in(role),
        deviation: player.deviation,
        stand_in: entry.stored.then_some(StandIn::Stored),
        wait: entry.waited(view.now).secs_f64(),
        party_size: entry.size() as u32,
        latency: region
            .filter(|_| !entry.stored)
            .and_then(|name| player.latency.get(name))
            .copied(),
        off_role: !member.preferences.is_first(role),
        autofilled: !member.preferences.accepts(role),
        platform: player.platform.clone(),
        attributes: (entry.ticket.attributes.iter().chain(player.attributes.iter()))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect(),
    }
}
