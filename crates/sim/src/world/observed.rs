//! Players and arrivals that are drawn from what an export showed.

use std::collections::VecDeque;

use evenmatch_terms::{Points, START_RATING, Span, Time};

use super::agenda::{Agenda, Arrival};
use super::people::{FriendGroup, People, Person};
use crate::population::{Observed, ObservedRegion, Population};
use crate::random::{Purpose, Random};
use crate::scenario::Scenario;

/// A drawn rating is moved by this share of `skill.spread`, so that no two copies of one recorded
/// ticket make a perfect match. It widens the ratings by half a percent.
const JITTER: f64 = 0.1;

/// Invents the players, and plans every ticket. Both depend on the seed alone.
pub(super) fn plan(scenario: &Scenario, observed: &Observed, agenda: &mut Agenda) -> People {
    let (mut people, mut arrivals) = (People::default(), Vec::new());
    let scale = f64::from(scenario.players()) / f64::from(observed.players);
    for (place, region) in observed.regions.iter().enumerate() {
        let mut random = Random::new(scenario.seed, Purpose::Plans { group: place, day: 0 });
        // Groups that may still be in their last match, oldest first, and those that are free.
        let (mut playing, mut free) = (VecDeque::<(Time, usize)>::new(), Vec::new());
        let mut drawn = (random.uniform() * region.tickets.len() as f64) as usize;
        for at in times(scenario, observed, region, scale, &mut random) {
            while let Some((_, group)) =
                playing.pop_front_if(|(since, _)| *since + observed.again_after <= at)
            {
                free.push(group);
            }
            let roll = random.uniform();
            let known = if roll < observed.again {
                free.pop()
            } else if roll < observed.again + observed.returning && !free.is_empty() {
                Some(free.swap_remove((random.uniform() * free.len() as f64) as usize))
            } else {
                None
            };
            let group = known.unwrap_or_else(|| {
                drawn = (drawn + 1) % region.tickets.len();
                add_group(&mut people, &scenario.population, (place, region), drawn, &mut random)
            });
            playing.push_back((at, group));
            let members = &people.friend_groups[group].members;
            arrivals.push(Arrival {
                at,
                leader: members.start as u32,
                size: members.len() as u16,
                games: 1,
            });
        }
    }
    agenda.plan(arrivals);
    people
}

/// Random arrivals, at the rate of each part of the cycle in turn.
fn times(
    scenario: &Scenario,
    observed: &Observed,
    region: &ObservedRegion,
    scale: f64,
    random: &mut Random,
) -> Vec<Time> {
    let (start, rates) = (scenario.day_starts(0), &region.tickets_per_hour);
    let (length, part) =
        ((scenario.end() - start).secs_f64(), observed.cycle.secs_f64() / rates.len() as f64);
    let mut times = Vec::new();
    for (number, per_hour) in rates.iter().cycle().enumerate().take((length / part).ceil() as usize)
    {
        let mut secs = number as f64 * part;
        let end = length.min(secs + part);
        loop {
            secs -= libm::log(random.uniform()) * 3600.0 / (per_hour * scale);
            if secs >= end {
                break;
            }
            times.push(start + Span::from_secs_f64(secs));
        }
    }
    times
}

fn add_group(
    people: &mut People,
    population: &Population,
    (place, region): (usize, &ObservedRegion),
    ticket: usize,
    random: &mut Random,
) -> usize {
    let (first, shift) = (people.all.len(), random.normal(JITTER * population.skill.spread));
    for (member, player) in region.tickets[ticket].iter().enumerate() {
        // Newcomers all start at one rating, and their skill is anybody's.
        let is_new = player.games == Some(0);
        let rating: Points =
            player.rating.unwrap_or(START_RATING) + if is_new { 0.0 } else { shift };
        let error = player.deviation.unwrap_or(population.skill.rating_error);
        people.all.push(Person {
            talent: rating + random.normal(error),
            first_rating: (!is_new).then_some(rating as f32),
            region: place as u8,
            recorded: Some((ticket as u16, member as u8)),
            ..Person::default()
        });
    }
    people.friend_groups.push(FriendGroup {
        members: first..people.all.len(),
        first_day: 0,
        play_chance: 0.0,
    });
    people.friend_groups.len() - 1
}
